/* Writes out the edited calls, with the events, flushes and waits that they
 * lack. */
#include "analysis/check/check.h"
#include "analysis/what_if/plan.h"
#include "traces/prefetch.h"

struct emitter {
    struct plan *plan;
    struct trace *trace;
    struct plan_repairs repairs;
    GArray *calls;
    uint32_t *indices; /* by edited call: its place in `calls`, */
    uint32_t *returns; /* and that of the last wait added after it */
    uint32_t *latest;  /* by queue: its last edited command so far */
    uint32_t
        *listers; /* by edited call: the last to list it, in each version */
    uint32_t *old_listers;
    bool *is_listed; /* by edited call */
};

static void need_flush(const struct plan *plan, uint32_t event,
                       const struct trace_call *user,
                       const uint32_t *flushed_until)
{
    uint32_t queue = plan_edited(plan, event)->queue;

    if (queue != TRACE_NONE && queue != user->queue &&
        event >= flushed_until[queue])
        plan->flags[event] |= PLAN_FLUSHED;
}

/* Another queue, a poll or a callback needs an event's queue flushed. A flush
 * that the program makes later may now be too late. */
static void plan_flushes(const struct plan *plan, const struct order *events)
{
    struct trace loose = *plan->trace;
    g_autofree uint32_t *flushed_until = g_new0(uint32_t, loose.queues->len);

    loose.calls = plan->edited;
    for (uint32_t i = 0; i < plan->edited->len; i++) {
        const struct trace_call *call = plan_edited(plan, i);

        for (uint32_t j = 0; j <= call->waits.count; j++)
            if (check_flushed_queue(&loose, call, j) != TRACE_NONE)
                flushed_until[check_flushed_queue(&loose, call, j)] = i + 1;
        for (uint32_t j = events->firsts[i]; j < events->firsts[i + 1]; j++)
            need_flush(plan, events->edges[j].from, call, flushed_until);
        for (uint32_t j = 0; j < call->waits.count; j++)
            need_flush(plan, trace_listed(&loose, call->waits, j), call,
                       flushed_until);
    }
}

/* `call` has the last list that was begun. */
static void list_event(const struct emitter *emitter, struct trace_call *call,
                       uint32_t event)
{
    emitter->is_listed[event] = true;
    if (call->waits.count++ == 0)
        call->waits.first = emitter->trace->lists->len;
    call->flags |= TRACE_LISTED;
    g_array_append_val(emitter->trace->lists, emitter->indices[event]);
}

/* A list on a marker or barrier would replace "all earlier commands". */
static void add_events(const struct emitter *emitter, uint32_t index,
                       struct trace_call *call)
{
    const struct order *events = emitter->repairs.events;
    bool is_aside = call->op >= TRACE_MARKER && !(call->flags & TRACE_LISTED);
    struct trace_call barrier;

    if (events->firsts[index] == events->firsts[index + 1])
        return;
    if (is_aside)
        barrier = rewrite_call_beside(call, TRACE_BARRIER, call->queue);
    for (uint32_t i = events->firsts[index + 1]; i-- > events->firsts[index];) {
        uint32_t event = events->edges[i].from;

        list_event(emitter, is_aside ? &barrier : call, event);
        emitter->listers[event] = index;
        if (emitter->old_listers[event] != index)
            rewrite_note(
                emitter->plan->rewrite,
                "make {0} wait for the event of {1}, the last to use its data",
                index, event);
    }
    if (is_aside)
        g_array_append_val(emitter->calls, barrier);
}

static void copy_lists(const struct emitter *emitter, uint32_t index,
                       struct trace_call *call)
{
    struct trace *trace = emitter->trace;
    struct trace_span from = trace_think_from(trace, call), waits = call->waits;
    struct trace_span old = TRACE_AT(trace, call, index)->waits;

    if (from.count > 0)
        trace_edit_aside(trace, call)->think_from.first = trace->lists->len;
    for (uint32_t i = 0; i < from.count; i++)
        g_array_append_val(trace->lists,
                           emitter->returns[trace_listed(trace, from, i)]);
    call->waits.count = 0;
    if (call->op < TRACE_MARKER)
        call->flags &= (uint16_t)~TRACE_LISTED;
    for (uint32_t i = 0; i < waits.count; i++) {
        list_event(emitter, call, trace_listed(trace, waits, i));
        emitter->listers[trace_listed(trace, waits, i)] = index;
    }
    if (!trace_is_command(call->op))
        return;
    for (uint32_t i = 0; i < old.count; i++)
        emitter->old_listers[trace_listed(trace, old, i)] = index;
    add_events(emitter, index, call);
    for (uint32_t i = 0; i < old.count; i++)
        if (emitter->listers[trace_listed(trace, old, i)] != index)
            rewrite_note(emitter->plan->rewrite,
                         "take {1} out of the wait list of {0}", index,
                         trace_listed(trace, old, i));
}

/* A finish needs no event, so it is used where it waits for no more. */
static void add_waits(const struct emitter *emitter, uint32_t index)
{
    const struct order *waits = emitter->repairs.waits;
    const struct trace_call *call = plan_edited(emitter->plan, index);
    struct trace_call wait = rewrite_call_beside(call, TRACE_WAIT, TRACE_NONE);

    for (uint32_t i = waits->firsts[index + 1]; i-- > waits->firsts[index];) {
        uint32_t event = waits->edges[i].from;
        uint32_t queue = plan_edited(emitter->plan, event)->queue;
        struct trace_call finish =
            rewrite_call_beside(call, TRACE_FINISH, queue);

        if (emitter->latest[queue] == event &&
            !trace_is_out_of_order(emitter->trace, queue))
            g_array_append_val(emitter->calls, finish);
        else
            list_event(emitter, &wait, event);
        rewrite_note(emitter->plan->rewrite,
                     "after {0}, have the host wait for the earlier {1} too",
                     index, event);
    }
    if (wait.waits.count)
        g_array_append_val(emitter->calls, wait);
}

static void add_flush(const struct emitter *emitter, uint32_t index)
{
    const struct plan *plan = emitter->plan;
    const struct trace_call *call = plan_edited(plan, index);
    const struct trace_call *next =
        index + 1 < plan->edited->len ? plan_edited(plan, index + 1) : call;
    struct trace_call flush;

    if (!(plan->flags[index] & PLAN_FLUSHED) ||
        (next->queue == call->queue && next->thread == call->thread &&
         !trace_is_command(next->op)))
        return;
    flush = rewrite_call_beside(call, TRACE_FLUSH, call->queue);
    g_array_append_val(emitter->calls, flush);
    rewrite_note(plan->rewrite, "flush the queue of {0} after it", index,
                 TRACE_NONE);
}

static void emit_call(const struct emitter *emitter, uint32_t index)
{
    const struct plan *plan = emitter->plan;
    struct trace_call call = *plan_edited(plan, index);

    if ((plan->flags[index] & PLAN_REMOVED) && !call.think_ns &&
        !call.other_calls && !trace_think_from(emitter->trace, &call).count)
        return;
    /* An event that lists alone used comes back if one still does. */
    if (trace_is_command(call.op) && (plan->flags[index] & PLAN_NAMED) &&
        !(TRACE_AT(emitter->trace, queue, call.queue)->flags & TRACE_PROFILING))
        call.flags &= (uint16_t)~TRACE_EVENT;
    copy_lists(emitter, index, &call);
    emitter->indices[index] = emitter->calls->len;
    g_array_append_val(emitter->calls, call);
    if (trace_is_command(call.op))
        emitter->latest[call.queue] = index;
    add_flush(emitter, index);
    if (emitter->repairs.waits->firsts[index] <
        emitter->repairs.waits->firsts[index + 1])
        add_waits(emitter, index);
    emitter->returns[index] = emitter->calls->len - 1;
}

/* A note on an event names its kernel, which is found through its call. */
static void fetch_ahead(const struct emitter *emitter, uint32_t index)
{
    const struct order *events = emitter->repairs.events;
    const struct trace *trace = emitter->trace;
    const uint32_t *later =
        plan_edges_ahead(emitter->plan, events, index, PLAN_CALLS_AHEAD);
    const uint32_t *soon =
        plan_edges_ahead(emitter->plan, events, index, PLAN_CALLS_AHEAD / 2);

    for (uint32_t i = later[0]; i < later[1]; i++) {
        uint32_t from = events->edges[i].from;

        prefetch(&TRACE_AT(trace, call, from)->queue);
        prefetch(&TRACE_AT(trace, call, from)->flags);
        prefetch(&emitter->indices[from]);
        prefetch(&emitter->old_listers[from]);
    }
    for (uint32_t i = soon[0]; i < soon[1]; i++) {
        const struct trace_call *source =
            TRACE_AT(trace, call, events->edges[i].from);

        if (source->op == TRACE_LAUNCH)
            prefetch(&trace_launch_of(trace, source)->kernel);
    }
}

static void give_events(const struct emitter *emitter)
{
    for (uint32_t i = 0; i < emitter->plan->edited->len; i++) {
        struct trace_call *call = &g_array_index(
            emitter->calls, struct trace_call, emitter->indices[i]);

        if (emitter->is_listed[i] && trace_is_command(call->op))
            call->flags |= TRACE_EVENT;
    }
}

void plan_emit(struct plan *plan, struct plan_repairs repairs)
{
    struct trace *trace = plan->trace;
    uint32_t count = plan->edited->len;
    g_autofree uint32_t *indices = g_new0(uint32_t, count);
    g_autofree uint32_t *returns = g_new(uint32_t, count);
    g_autofree uint32_t *latest = trace_new_indices(trace->queues->len);
    g_autofree uint32_t *listers = trace_new_indices(count);
    g_autofree uint32_t *old_listers = trace_new_indices(count);
    g_autofree bool *is_listed = g_new0(bool, count);
    struct emitter emitter = {
        plan,
        trace,
        repairs,
        g_array_sized_new(FALSE, FALSE, sizeof(struct trace_call), count),
        indices,
        returns,
        latest,
        listers,
        old_listers,
        is_listed};

    plan_flushes(plan, repairs.events);
    for (uint32_t i = 0; i < count; i++) {
        fetch_ahead(&emitter, i);
        emit_call(&emitter, i);
    }
    give_events(&emitter);
    g_array_unref(trace->calls);
    trace->calls = emitter.calls;
    order_free(repairs.events);
    order_free(repairs.waits);
}
