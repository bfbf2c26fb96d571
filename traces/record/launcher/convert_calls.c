/* Converts one recorded call, and at the end the device's times. */
#include "traces/record/launcher/converter.h"

static const enum trace_op ops[SPOOL_OPS] = {
    [SPOOL_LAUNCH] = TRACE_LAUNCH,
    [SPOOL_WRITE] = TRACE_WRITE,
    [SPOOL_READ] = TRACE_READ,
    [SPOOL_COPY] = TRACE_COPY,
    [SPOOL_FILL] = TRACE_FILL,
    [SPOOL_MAP] = TRACE_MAP,
    [SPOOL_UNMAP] = TRACE_UNMAP,
    [SPOOL_MIGRATE] = TRACE_MIGRATE,
    [SPOOL_SVM_COPY] = TRACE_COPY,
    [SPOOL_SVM_FREE] = TRACE_OTHER,
    [SPOOL_OTHER] = TRACE_OTHER,
    [SPOOL_MARKER] = TRACE_MARKER,
    [SPOOL_BARRIER] = TRACE_BARRIER,
    [SPOOL_FLUSH] = TRACE_FLUSH,
    [SPOOL_FINISH] = TRACE_FINISH,
    [SPOOL_RELEASE] = TRACE_RELEASE,
    [SPOOL_WAIT] = TRACE_WAIT,
    [SPOOL_POLL] = TRACE_POLL,
    [SPOOL_OPEN_POLL] = TRACE_POLL,
    [SPOOL_CALLBACK] = TRACE_CALLBACK,
    [SPOOL_EARLY_CALLBACK] = TRACE_CALLBACK,
    [SPOOL_USER_EVENT] = TRACE_USER_EVENT,
    [SPOOL_SET] = TRACE_SET,
    [SPOOL_CREATE] = TRACE_CREATE,
    [SPOOL_FREE] = TRACE_FREE,
    [SPOOL_BUILD] = TRACE_BUILD,
};

static void fill_command(struct converter *converter,
                         const struct spool_call *record,
                         struct trace_call *call)
{
    bool is_known = true;

    call->flags |= (record->event ? TRACE_EVENT : 0) |
                   (record->is_blocking ? TRACE_BLOCKING : 0U);
    /* Until converter_add_timings finds its times. */
    call->flags |= call->op == TRACE_LAUNCH ? TRACE_UNFINISHED : 0;
    if (call->op == TRACE_LAUNCH)
        is_known = converter_fill_launch(converter, record, call);
    else if (trace_is_transfer(call->op))
        is_known = converter_fill_transfer(converter, record, call);
    else if (record->op == SPOOL_OTHER)
        trace_add_note(converter->trace, (const char *)(record + 1), 1);
    else if (record->op == SPOOL_SVM_FREE)
        converter_fill_lifetime(converter, record, call);
    if (!is_known) {
        call->op = TRACE_OTHER;
        trace_add_note(
            converter->trace,
            "the time of commands on objects that core OpenCL calls did "
            "not create, such as system SVM",
            1);
    }
}

/* Some drivers let an event of another context through; a trace does not. */
static bool may_wait_for(const struct trace *trace,
                         const struct trace_call *call, uint32_t event)
{
    const struct trace_call *source;

    if (event == TRACE_NONE)
        return false;
    source = TRACE_AT(trace, call, event);
    if (call->op == TRACE_SET)
        return source->op == TRACE_USER_EVENT;
    return call->queue == TRACE_NONE || source->queue == TRACE_NONE ||
           TRACE_AT(trace, queue, call->queue)->context ==
               TRACE_AT(trace, queue, source->queue)->context;
}

static void fill_waits(struct converter *converter,
                       const struct spool_call *record, struct trace_call *call)
{
    struct trace *trace = converter->trace;

    call->waits.first = trace->lists->len;
    for (uint32_t i = 0; i < record->wait_count; i++) {
        uint32_t event = converter_lookup(converter->process->events,
                                          converter_lists(record)[i]);

        call->flags |= TRACE_LISTED;
        if (!may_wait_for(trace, call, event)) {
            trace_add_note(
                trace, "waits for events of extensions or of other contexts",
                1);
        } else if (record->op == SPOOL_EARLY_CALLBACK) {
            converter_think_from(converter, call, event);
        } else {
            g_array_append_val(trace->lists, event);
            call->waits.count++;
        }
    }
}

void converter_add_call(struct converter *converter,
                        const struct spool_call *record)
{
    struct trace_call call = trace_blank_call(ops[record->op]);
    bool needs_queue = call.op <= TRACE_RELEASE;

    /* A program that ended by itself had given the loop up. */
    if (record->op == SPOOL_OPEN_POLL && !converter->process->was_killed)
        return;
    converter_advance(converter, record->entered_ns);
    if (needs_queue)
        call.queue =
            converter_lookup(converter->process->queues, record->queue);
    if (needs_queue && call.queue == TRACE_NONE && !record->has_failed)
        trace_add_note(
            converter->trace,
            "commands in queues that an extension or a parent process created",
            1);
    if (record->has_failed || (needs_queue && call.queue == TRACE_NONE) ||
        (call.op == TRACE_WAIT && record->wait_count == 0) ||
        ((call.op == TRACE_CREATE || call.op == TRACE_FREE) &&
         !converter_fill_lifetime(converter, record, &call))) {
        converter_skip_call(converter, record);
        return;
    }
    if (trace_is_command(call.op))
        fill_command(converter, record, &call);
    fill_waits(converter, record, &call);
    if (call.op == TRACE_SET && record->flags)
        call.flags |= TRACE_FAILED;
    if (call.op == TRACE_BUILD)
        call.ran_ns = MAX(0, record->returned_ns - record->entered_ns);
    converter_append_call(converter, record, call);
}

/* The command whose times a record holds: its own, or a callback's event. */
static struct trace_call *timed_command(const struct converter *converter,
                                        uint32_t index)
{
    const struct trace *trace = converter->trace;
    const struct spool_call *record =
        g_array_index(converter->sources, struct source, index).record;
    struct trace_call *call = TRACE_AT(trace, call, index);

    if (record->started_ns == 0 || record->ended_ns < record->started_ns)
        return NULL;
    if (call->op == TRACE_CALLBACK && call->waits.count)
        call = TRACE_AT(trace, call, trace_listed(trace, call->waits, 0));
    return call->op <= TRACE_OTHER ? call : NULL;
}

/* Each device's dates count from its first command, which keeps them short. */
void converter_add_timings(struct converter *converter)
{
    const struct trace *trace = converter->trace;
    const struct source *sources = (struct source *)converter->sources->data;
    uint64_t origins_ns[TRACE_MAX_DEVICES] = {0};

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = timed_command(converter, i);

        if (call) {
            uint64_t *origin_ns = &origins_ns[trace_device_of(trace, call)];

            if (*origin_ns == 0 || sources[i].record->started_ns < *origin_ns)
                *origin_ns = sources[i].record->started_ns;
        }
    }
    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct spool_call *record = sources[i].record;
        struct trace_call *call = timed_command(converter, i);

        if (call) {
            call->ran_start_ns =
                (int64_t)(record->started_ns -
                          origins_ns[trace_device_of(trace, call)]);
            call->ran_ns = (int64_t)(record->ended_ns - record->started_ns);
            call->flags &= (uint16_t)~TRACE_UNFINISHED;
        }
    }
}
