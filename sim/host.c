/* The actor of a host thread: it thinks, pays for each call and blocks. It
 * keeps its own date, and sleeps only when it needs a date not yet known. */
#include "models/call_cost.h"
#include "sim/state.h"

/* A lone thread lets the engines catch up this often. Where they keep pace, the
 * calls under way then fit in the cache. */
#define CALLS_IN_A_STRIDE 512

static bool await_progress(struct host_thread *thread, uint32_t call)
{
    progress_watch(thread->sim, thread, call);
    return agenda_sleep(thread->actor);
}

static bool await_stage(struct host_thread *thread, uint32_t call,
                        enum stage stage)
{
    while (thread->sim->nodes[call].stage < stage)
        if (!await_progress(thread, call))
            return false;
    return true;
}

static bool think(struct host_thread *thread, const struct trace_call *call,
                  int64_t *date_ns)
{
    const struct sim *sim = thread->sim;
    struct trace_span from = trace_think_from(sim->trace, call);
    int64_t from_ns = from.count ? 0 : *date_ns;

    for (uint32_t i = 0; i < from.count; i++) {
        uint32_t other = trace_listed(sim->trace, from, i);

        while (!sim->nodes[other].has_returned)
            if (!await_progress(thread, other))
                return false;
        from_ns = MAX(from_ns, sim->timeline->calls[other].returned_ns);
    }
    *date_ns = sim_date((double)MAX(*date_ns, from_ns + call->think_ns) +
                        call_cost_of_others_ns(sim->device, sim->trace, call));
    return true;
}

static bool follow(struct host_thread *thread, uint32_t earlier,
                   int64_t *date_ns)
{
    if (earlier == TRACE_NONE)
        return true;
    if (!await_stage(thread, earlier, STAGE_ENQUEUED))
        return false;
    *date_ns = MAX(*date_ns, thread->sim->timeline->calls[earlier].enqueued_ns);
    return true;
}

/* A trace shows no mutexes, but a queue got its calls in the trace's order, and
 * an event existed before it was used. */
static bool follow_other_threads(struct host_thread *thread,
                                 const struct trace_call *call,
                                 int64_t *date_ns)
{
    const struct sim *sim = thread->sim;

    if (sim->trace->threads->len == 1)
        return true;
    for (uint32_t i = 0; i < call->waits.count; i++)
        if (!follow(thread, trace_listed(sim->trace, call->waits, i), date_ns))
            return false;
    return follow(thread, sim->previous_in_queue[thread->call], date_ns);
}

/* Section 5.16 of the specification lists the calls that flush. */
static void flush(struct sim *sim, const struct trace_call *call,
                  int64_t date_ns)
{
    if (call->queue != TRACE_NONE &&
        (!trace_is_command(call->op) || (call->flags & TRACE_BLOCKING)))
        progress_flush(sim, call->queue, date_ns);
    for (uint32_t i = 0; call->op == TRACE_WAIT && i < call->waits.count; i++) {
        uint32_t event = trace_listed(sim->trace, call->waits, i);
        uint32_t queue = TRACE_AT(sim->trace, call, event)->queue;

        if (queue != TRACE_NONE)
            progress_flush(sim, queue, date_ns);
    }
}

void host_keep_step(struct host_thread *thread, int64_t date_ns)
{
    agenda_wake(thread->actor, (double)date_ns);
    agenda_sleep(thread->actor);
}

static bool holds_lock(const struct host_thread *thread,
                       const struct trace_call *call)
{
    return thread->sim->holds_lock &&
           (sim_uploads(thread->sim, thread->call) ||
            ((call->flags & TRACE_BLOCKING) &&
             (call->op == TRACE_READ || call->op == TRACE_WRITE)));
}

/* Moves the date on by a cost of the call, and by any wait for the lock. */
static bool pay(struct host_thread *thread, const struct trace_call *call,
                double cost_ns, int64_t *date_ns)
{
    bool needs_lock = thread->sim->shares_lock && call->queue != TRACE_NONE;

    if (needs_lock && !lock_take(thread, date_ns))
        return false;
    *date_ns = sim_date((double)*date_ns + cost_ns);
    if (needs_lock && !holds_lock(thread, call))
        lock_release(thread, *date_ns, false);
    return true;
}

static double cost_ns_of(const struct sim *sim, uint32_t index)
{
    double cost_ns =
        replay_call_ns(sim->launches, TRACE_AT(sim->trace, call, index));

    return sim_is_held(sim, index) ? MIN(cost_ns, sim->device->host.held_ns)
                                   : cost_ns;
}

/* The command processor wakes the thread when the buffers have moved. */
static bool await_upload(struct host_thread *thread, int64_t *date_ns)
{
    thread->blocked_on = thread->call;
    for (thread->awaits_upload = true; thread->awaits_upload;)
        if (!agenda_sleep(thread->actor))
            return false;
    *date_ns = sim_now_ns(thread->sim);
    return true;
}

/* Moves the date on to when the thread leaves a call that it has paid for. */
static bool block(struct host_thread *thread, const struct trace_call *call,
                  int64_t *date_ns)
{
    const struct sim *sim = thread->sim;
    uint32_t awaited = call->op == TRACE_FREE
                           ? sim_link(sim->driver_edges, thread->call)
                       : trace_blocks_host(call) ? thread->call
                                                 : TRACE_NONE;
    bool is_blocking = call->flags & TRACE_BLOCKING;
    bool stirs = sim->has_late_callbacks && call->op != TRACE_CALLBACK;
    int64_t noticed_ns;

    if (awaited == TRACE_NONE)
        return !sim_uploads(sim, thread->call) || await_upload(thread, date_ns);
    /* The wait within a blocking command takes the lock again. */
    if (is_blocking && sim->shares_lock && !holds_lock(thread, call) &&
        !pay(thread, call, sim->device->host.finish_ns, date_ns))
        return false;
    if (stirs)
        callbacks_note_wait(thread->sim, *date_ns);
    if (!await_stage(thread, awaited, STAGE_COMPLETE))
        return false;
    noticed_ns = sim->nodes[awaited].noticed_ns;
    if (call->op == TRACE_CALLBACK && sim->has_late_callbacks)
        noticed_ns = callbacks_await(thread, noticed_ns);
    /* A CUDA trace has that cost in its think times. */
    *date_ns = sim_date((double)MAX(*date_ns, noticed_ns) +
                        (is_blocking && !trace_is_cuda(sim->trace)
                             ? sim->device->host.blocking_ns
                             : 0));
    if (stirs)
        callbacks_note_return(thread->sim, *date_ns);
    return true;
}

static bool make_call(struct host_thread *thread, int64_t *date_ns)
{
    struct sim *sim = thread->sim;
    uint32_t index = thread->call;
    const struct trace_call *call = TRACE_AT(sim->trace, call, index);
    struct timeline_call *times = &sim->timeline->calls[index];

    if (!think(thread, call, date_ns) ||
        !follow_other_threads(thread, call, date_ns))
        return false;
    times->called_ns = *date_ns;
    if (!pay(thread, call, cost_ns_of(sim, index), date_ns))
        return false;
    times->enqueued_ns = *date_ns;
    if (sim->is_lock_step)
        host_keep_step(thread, *date_ns);
    progress_publish(sim, index);
    if (sim->has_late_callbacks && trace_is_command(call->op))
        callbacks_stir(sim, *date_ns);
    if (sim->device->driver.waits_for_flush)
        flush(sim, call, *date_ns);
    if (!block(thread, call, date_ns))
        return false;
    if (holds_lock(thread, call))
        lock_release(thread, *date_ns, true);
    times->returned_ns = *date_ns;
    progress_note_return(sim, index);
    return true;
}

static uint32_t next_call(const struct sim *sim, uint32_t call)
{
    if (sim->next_in_thread)
        return sim->next_in_thread[call];
    return call + 1 < sim->trace->calls->len ? call + 1 : TRACE_NONE;
}

void host_run(void *data)
{
    struct host_thread *thread = data;
    int64_t date_ns = 0;

    while (thread->call != TRACE_NONE && make_call(thread, &date_ns)) {
        thread->call = next_call(thread->sim, thread->call);
        if (thread->call % CALLS_IN_A_STRIDE == 0 &&
            !thread->sim->next_in_thread)
            host_keep_step(thread, date_ns);
    }
}
