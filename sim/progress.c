/* Takes calls through their stages.
 *
 * A call that cannot go on waits for one other call at a time, and resumes its
 * list of prerequisites where it stopped, so the work is linear in the edges.
 * Dates follow from earlier dates, so none of this needs a turn on the
 * agenda. */
#include "sim/state.h"
#include "traces/prefetch.h"

#define CALLS_AHEAD 16
#define EDGES_AHEAD 16

void progress_watch(struct sim *sim, struct host_thread *thread, uint32_t call)
{
    thread->blocked_on = call;
    thread->next_waiter = sim->nodes[call].first_waiter;
    sim->nodes[call].first_waiter =
        sim->trace->calls->len + (uint32_t)(thread - sim->threads);
}

static void wake_waiters(struct sim *sim, uint32_t call)
{
    uint32_t call_count = sim->trace->calls->len;
    uint32_t waiter = sim->nodes[call].first_waiter;

    sim->nodes[call].first_waiter = TRACE_NONE;
    while (waiter != TRACE_NONE) {
        uint32_t next;

        if (waiter >= call_count) {
            next = sim->threads[waiter - call_count].next_waiter;
            agenda_notify(sim->threads[waiter - call_count].actor);
        } else {
            next = sim->nodes[waiter].next_waiter;
            sim->nodes[waiter].next_waiter = sim->first_woken;
            sim->first_woken = waiter;
        }
        waiter = next;
    }
}

static void reach(struct sim *sim, uint32_t call, enum stage stage)
{
    sim->nodes[call].stage = (uint8_t)stage;
    if (stage != STAGE_COMPLETE)
        sim->nodes[call].next_waiter = sim->nodes[call].checked = 0;
    /* Only a shared channel makes anything wait for the stages in between. */
    if (sim->channels || stage == STAGE_ENQUEUED || stage == STAGE_COMPLETE)
        wake_waiters(sim, call);
}

/* If `other` has not reached the stage, `call` now waits for it. */
static bool has_reached(struct sim *sim, uint32_t call, uint32_t other,
                        enum stage stage)
{
    if (other == TRACE_NONE || sim->nodes[other].stage >= stage)
        return true;
    sim->nodes[call].next_waiter = sim->nodes[other].first_waiter;
    sim->nodes[other].first_waiter = call;
    return false;
}

static bool prerequisites_reached(struct sim *sim, uint32_t call,
                                  enum stage stage)
{
    const struct order *order = sim->order;
    uint32_t first = order->firsts[call];
    uint32_t count = order->firsts[call + 1] - first;
    uint32_t *checked = &sim->nodes[call].checked;

    if (count == 0 && TRACE_AT(sim->trace, call, call)->op == TRACE_USER_EVENT)
        return false;
    for (; *checked < count; ++*checked)
        if (!has_reached(sim, call, order->edges[first + *checked].from, stage))
            return false;
    return has_reached(sim, call, sim_link(sim->driver_edges, call), stage);
}

/* The driver keeps back a command that depends on an unset user event or on a
 * command that it still keeps back. A channel therefore never holds a command
 * ahead of one that it needs. */
static bool submit(struct sim *sim, uint32_t index)
{
    const struct trace_call *call = TRACE_AT(sim->trace, call, index);

    if (!sim->nodes[index].is_flushed ||
        (sim->channels && !prerequisites_reached(sim, index, STAGE_SUBMITTED)))
        return false;
    if (sim->channels && trace_is_command(call->op) &&
        sim->channels[call->queue] != TRACE_NONE) {
        uint32_t *last = &sim->last_in_channel[sim->channels[call->queue]];

        sim->timeline->previous_in_channel[index] = *last;
        *last = index;
    }
    reach(sim, index, STAGE_SUBMITTED);
    return true;
}

static int64_t complete_ns(const struct sim *sim, uint32_t call)
{
    return sim->timeline->calls[call].complete_ns;
}

/* The last prerequisite to complete is given the blame. */
static void charge_prerequisite(struct sim *sim, uint32_t call, uint32_t last,
                                enum timeline_reason reason)
{
    if (last == TRACE_NONE ||
        complete_ns(sim, last) <= sim->timeline->calls[call].start_ns)
        return;
    sim->nodes[call].lane = sim->nodes[last].lane;
    progress_charge(sim, call, reason, complete_ns(sim, last));
}

/* Returns the last prerequisite, if there is one. */
static uint32_t charge_prerequisites(struct sim *sim, uint32_t call)
{
    static const enum timeline_reason reasons[] = {
        [ORDER_QUEUE] = TIMELINE_QUEUE_ORDER,
        [ORDER_EVENT] = TIMELINE_EVENT,
        [ORDER_BARRIER] = TIMELINE_BARRIER};
    const struct order *order = sim->order;
    uint32_t last = TRACE_NONE;
    enum order_kind kind = ORDER_QUEUE;

    for (uint32_t i = order->firsts[call]; i < order->firsts[call + 1]; i++) {
        struct order_edge edge = order->edges[i];

        if (edge.kind == ORDER_EVENT && sim->nodes[edge.from].has_failed)
            sim->nodes[call].has_failed = true;
        if (last == TRACE_NONE ||
            complete_ns(sim, edge.from) > complete_ns(sim, last)) {
            last = edge.from;
            kind = edge.kind;
        }
    }
    charge_prerequisite(sim, call, last, reasons[kind]);
    charge_prerequisite(sim, call, sim_link(sim->driver_edges, call),
                        TIMELINE_DRIVER);
    return last;
}

static int64_t prerequisites_noticed_ns(const struct sim *sim, uint32_t call)
{
    const struct order *order = sim->order;
    int64_t date_ns = 0;

    for (uint32_t i = order->firsts[call]; i < order->firsts[call + 1]; i++)
        date_ns = MAX(date_ns, sim->nodes[order->edges[i].from].noticed_ns);
    return date_ns;
}

static void end(struct sim *sim, uint32_t index, int64_t end_ns)
{
    struct timeline_call *times = &sim->timeline->calls[index];

    times->end_ns = end_ns;
    times->outcome =
        sim->nodes[index].has_failed ? TIMELINE_TERMINATED : TIMELINE_COMPLETE;
    if (sim->actives_ns)
        sim->actives_ns[index] = sim->active_ns;
}

static void complete(struct sim *sim, uint32_t index, int64_t end_ns)
{
    const struct trace_call *call = TRACE_AT(sim->trace, call, index);
    struct timeline_call *times = &sim->timeline->calls[index];
    /* The way back to the host includes the signal. A map with nothing to copy
     * never leaves the host. */
    int64_t noticed_ns = call->op != TRACE_MAP || times->alone_ns > 0
                             ? sim_date((double)end_ns + sim->wake_ns)
                             : prerequisites_noticed_ns(sim, index);

    end(sim, index, end_ns);
    times->complete_ns =
        sim_date((double)end_ns + replay_signal_ns(sim->launches, call));
    sim->nodes[index].noticed_ns = MAX(noticed_ns, times->complete_ns);
    processor_note_report(sim, index);
    reach(sim, index, STAGE_COMPLETE);
}

static int64_t callback_date_ns(const struct sim *sim, uint32_t event)
{
    int64_t active_ns = sim->actives_ns
                            ? sim->actives_ns[event]
                            : sim->timeline->calls[event].enqueued_ns;

    return sim_date(latency_callback_date_ns(sim->device, (double)active_ns,
                                             (double)complete_ns(sim, event)));
}

/* A host wait is woken by its prerequisites, however early they were. */
static void end_host_wait(struct sim *sim, uint32_t index, uint32_t last)
{
    struct timeline_call *times = &sim->timeline->calls[index];
    struct node *node = &sim->nodes[index];

    end(sim, index, times->start_ns);
    times->complete_ns = last == TRACE_NONE ? -1 : complete_ns(sim, last);
    node->noticed_ns = prerequisites_noticed_ns(sim, index);
    if (TRACE_AT(sim->trace, call, index)->op == TRACE_CALLBACK &&
        last != TRACE_NONE)
        node->noticed_ns = MAX(node->noticed_ns, callback_date_ns(sim, last));
    reach(sim, index, STAGE_COMPLETE);
}

/* Calls are mostly sent in about the trace's order, but too slowly for the
 * processor to see that and fetch them. Their prerequisites may lie anywhere.
 */
static void look_ahead(const struct sim *sim, uint32_t index)
{
    const struct order *order = sim->order;
    uint32_t later = MIN(index + CALLS_AHEAD, sim->trace->calls->len - 1);
    uint32_t end =
        MIN(order->firsts[later + 1], order->firsts[later] + EDGES_AHEAD);

    prefetch(TRACE_AT(sim->trace, call, later));
    prefetch(&sim->timeline->calls[later]);
    for (uint32_t i = order->firsts[later]; i < end; i++) {
        uint32_t from = order->edges[i].from;

        prefetch(&sim->nodes[from]);
        prefetch(&sim->timeline->calls[from].complete_ns);
    }
}

static void send(struct sim *sim, uint32_t index, uint32_t previous_in_channel)
{
    const struct trace_call *call = TRACE_AT(sim->trace, call, index);
    struct node *node = &sim->nodes[index];
    uint32_t last = charge_prerequisites(sim, index);

    look_ahead(sim, index);
    if (sim->flushed_ns)
        progress_charge(sim, index, TIMELINE_FLUSH, sim->flushed_ns[index]);
    if (previous_in_channel != TRACE_NONE)
        progress_charge(
            sim, index, TIMELINE_CHANNEL,
            timeline_sent_ns(&sim->timeline->calls[previous_in_channel]));
    if (call->flags & TRACE_FAILED)
        node->has_failed = true;
    if (call->op == TRACE_USER_EVENT) {
        node->lane = LATENCY_USER;
        if (sim->holds)
            processor_let_go(sim, index);
    }
    if (call->op < TRACE_OTHER && !node->has_failed) {
        reach(sim, index, STAGE_SENT);
        processor_receive(sim, index);
    } else if (!trace_is_command(call->op) && trace_blocks_host(call)) {
        end_host_wait(sim, index, last);
    } else {
        complete(sim, index, sim->timeline->calls[index].start_ns);
    }
}

static void advance(struct sim *sim, uint32_t call)
{
    uint32_t previous;

    if (sim->nodes[call].stage == STAGE_ENQUEUED && !submit(sim, call))
        return;
    previous = sim_link(sim->timeline->previous_in_channel, call);
    if (prerequisites_reached(sim, call, STAGE_COMPLETE) &&
        has_reached(sim, call, previous, STAGE_SENT))
        send(sim, call, previous);
}

static void advance_woken(struct sim *sim)
{
    while (sim->first_woken != TRACE_NONE) {
        uint32_t call = sim->first_woken;

        sim->first_woken = sim->nodes[call].next_waiter;
        advance(sim, call);
    }
}

void progress_publish(struct sim *sim, uint32_t call)
{
    sim->timeline->calls[call].start_ns =
        sim->timeline->calls[call].enqueued_ns;
    if (trace_is_command(TRACE_AT(sim->trace, call, call)->op))
        sim->active_ns = sim->timeline->calls[call].enqueued_ns;
    reach(sim, call, STAGE_ENQUEUED);
    advance(sim, call);
    advance_woken(sim);
}

void progress_flush(struct sim *sim, uint32_t queue, int64_t date_ns)
{
    uint32_t *first = &sim->first_unflushed[queue];

    for (; *first != TRACE_NONE && sim->nodes[*first].stage >= STAGE_ENQUEUED;
         *first = sim->next_in_queue[*first]) {
        struct node *node = &sim->nodes[*first];

        if (!node->is_flushed) {
            node->is_flushed = true;
            sim->flushed_ns[*first] = date_ns;
            advance(sim, *first);
            advance_woken(sim);
        }
    }
}

void progress_end(struct sim *sim, uint32_t call, int64_t end_ns)
{
    complete(sim, call, end_ns);
    advance_woken(sim);
}

void progress_note_return(struct sim *sim, uint32_t call)
{
    sim->nodes[call].has_returned = true;
    if (sim->trace->threads->len > 1) {
        wake_waiters(sim, call);
        advance_woken(sim);
    }
}
