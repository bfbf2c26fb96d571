#include "analysis/store_calls.h"

#include "analysis/explain/explanation.h"

/* Texts that many rows share. */
struct names {
    GPtrArray *sites, *engines;
};

static const char *engine_name(const struct names *names, uint32_t device,
                               unsigned engine)
{
    return names->engines->pdata[device * SUMMARY_ENGINES_PER_DEVICE + engine];
}

static void put_identity(struct table *table, const struct trace *trace,
                         uint32_t index)
{
    const struct trace_call *call = TRACE_AT(trace, call, index);

    table_put_integer(table, index);
    table_put_text(table, call->queue == TRACE_NONE
                              ? NULL
                              : TRACE_AT(trace, queue, call->queue)->name);
    table_put_text(table, call->op == TRACE_LAUNCH ? "kernel"
                                                   : trace_op_word(call->op));
}

static void put_host_side(struct table *table, const struct store_run *run,
                          uint32_t index)
{
    const struct trace *trace = run->launches->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    const struct timeline_call *times = &run->timeline->calls[index];

    table_put_text(table, trace->threads->pdata[call->thread]);
    table_put_text(table, trace_label_of(trace, call));
    table_put_integer(table, call->line);
    if (run->kind == STORE_MEASURED) {
        table_put_nulls(table, 3);
        return;
    }
    table_put_integer(table, times->called_ns);
    table_put_integer(table, times->enqueued_ns);
    table_put_integer(table, times->returned_ns);
}

static void put_work(struct table *table, const struct launches *launches,
                     uint32_t index)
{
    const struct trace_call *call = TRACE_AT(launches->trace, call, index);
    struct kernel_work work;

    if (trace_is_transfer(call->op) && call->op != TRACE_MIGRATE)
        table_put_integer(
            table, (int64_t)trace_transfer_of(launches->trace, call).bytes);
    else
        table_put_nulls(table, 1);
    if (call->op != TRACE_LAUNCH) {
        table_put_nulls(table, 4);
        return;
    }
    work = launches_shared_work(launches, call);
    table_put_text(table, launch_source_key(launches->times[index].source));
    table_put_integer(table, (int64_t)work.groups);
    table_put_integer(
        table, (int64_t)kernel_residency(&launches->device->compute, &work));
    if (trace_launch_of(launches->trace, call)->profile != TRACE_NONE)
        table_put_real(table, work.stall);
    else
        table_put_nulls(table, 1);
}

static void put_site(struct table *table, const struct trace *trace,
                     const struct names *names, uint32_t index)
{
    uint32_t site = TRACE_AT(trace, call, index)->site;

    table_put_text(table,
                   site == TRACE_NONE ? NULL : names->sites->pdata[site]);
}

static void store_command(struct table *table, const struct store_run *run,
                          const struct names *names, uint32_t index)
{
    static const char *const outcomes[] = {[TIMELINE_NEVER_RAN] = "never ran",
                                           [TIMELINE_COMPLETE] = "complete",
                                           [TIMELINE_TERMINATED] =
                                               "terminated"};
    const struct trace *trace = run->launches->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    const struct timeline_call *times = &run->timeline->calls[index];
    struct timeline_waits waits = timeline_waits_of(times);

    put_identity(table, trace, index);
    table_put_text(table, trace_call_subject(trace, call));
    if (times->outcome == TIMELINE_NEVER_RAN) {
        table_put_nulls(table, 2);
    } else {
        table_put_integer(table, times->start_ns);
        table_put_integer(table, times->end_ns);
    }
    put_host_side(table, run, index);
    table_put_text(table, outcomes[times->outcome]);
    table_put_text(
        table, engine_name(names, trace_device_of(trace, call), times->engine));
    table_put_integer(table, times->alone_ns);
    put_work(table, run->launches, index);
    if (run->kind == STORE_MEASURED)
        table_put_nulls(table, TIMELINE_REASONS);
    for (int i = 0; run->kind != STORE_MEASURED && i < TIMELINE_REASONS; i++)
        table_put_integer(table, waits.ns[i]);
    if (run->explanation)
        table_put_integer(table, run->explanation->host_waits_ns[index]);
    else
        table_put_nulls(table, 1);
    put_site(table, trace, names, index);
    table_end_row(table);
}

static void store_commands_and_host_calls(struct table *table,
                                          const struct store_run *run,
                                          const struct names *names)
{
    const struct trace *trace = run->launches->trace;
    uint32_t commands = 0;

    for (uint32_t i = 0; i < trace->calls->len; i++)
        commands += trace_is_command(TRACE_AT(trace, call, i)->op);
    table_open_many(table, "commands", 23 + TIMELINE_REASONS, commands);
    for (uint32_t i = 0; i < trace->calls->len && !table->error; i++)
        if (trace_is_command(TRACE_AT(trace, call, i)->op))
            store_command(table, run, names, i);
    table_close(table);
    table_open_many(table, "host_calls", 11, trace->calls->len - commands);
    for (uint32_t i = 0; i < trace->calls->len && !table->error; i++) {
        if (!trace_is_command(TRACE_AT(trace, call, i)->op)) {
            put_identity(table, trace, i);
            put_host_side(table, run, i);
            put_site(table, trace, names, i);
            table_end_row(table);
        }
    }
    table_close(table);
}

static void store_moves(struct table *table, const struct store_run *run,
                        const struct names *names)
{
    const struct trace *trace = run->launches->trace;
    const GArray *moves = run->timeline->moves;

    table_open(table, "moves", 9);
    for (guint i = 0; i < moves->len; i++) {
        const struct timeline_move *move =
            &g_array_index(moves, struct timeline_move, i);

        table_put_integer(table, i);
        table_put_integer(table, move->call);
        table_put_text(table, TRACE_AT(trace, buffer, move->buffer)->name);
        table_put_integer(table, (int64_t)move->bytes);
        table_put_text(table, move->is_to_host ? "to host" : "to device");
        table_put_text(table, engine_name(names, move->device, move->engine));
        table_put_integer(table, move->start_ns);
        table_put_integer(table, move->end_ns);
        table_end_row(table);
    }
    table_close(table);
}

void store_calls(struct table *table, const struct store_run *run)
{
    const struct trace *trace = run->launches->trace;
    g_autoptr(GPtrArray) sites = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) engines = g_ptr_array_new_with_free_func(g_free);
    struct names names = {sites, engines};

    for (guint i = 0; i < trace->sites->len; i++)
        g_ptr_array_add(sites, trace_describe_site(TRACE_AT(trace, site, i)));
    for (guint i = 0; i < trace->devices->len * SUMMARY_ENGINES_PER_DEVICE; i++)
        g_ptr_array_add(
            engines, timeline_engine_name(trace, i / SUMMARY_ENGINES_PER_DEVICE,
                                          i % SUMMARY_ENGINES_PER_DEVICE));
    store_commands_and_host_calls(table, run, &names);
    store_moves(table, run, &names);
}
