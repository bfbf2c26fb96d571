/* Replays the stretch of calls after each synchronisation three times, from the
 * real dates of everything before it: with the call holding back all that it
 * could, what it does, and nothing. A call lies in at most three stretches, so
 * the whole is linear. */
#include "analysis/explain/syncs.h"

#include "analysis/summary.h"

#include <string.h>

enum hold {
    HOLDS_ALL,
    HOLDS_ITS_OWN,
    HOLDS_NOTHING,
    HOLDS
};

/* What the calls so far have done, in a queue or in the whole trace. */
struct past {
    int64_t complete_ns;
    int64_t *room_ns; /* by engine: when another command could start */
};

struct replay {
    const struct explain_run *run;
    const struct order *needs;
    const uint32_t *next_in_thread, *next_in_queue;
    uint32_t *last_commands; /* by thread */
    struct past *pasts;      /* by queue, and then the whole trace's */
    uint32_t engine_count;
    /* Of the replay in progress. */
    uint32_t sync;
    bool blocks_host;
    int64_t gate_ns;  /* when the stretch sees the call as complete */
    int64_t floor_ns; /* before which nothing starts */
    int64_t shift_ns; /* of the host's calls */
    int64_t *room_ns;
    int64_t *complete_ns; /* by call, where `stamps` has `stamp` */
    uint32_t *stamps, stamp;
};

static const struct trace_call *call_at(const struct replay *replay,
                                        uint32_t call)
{
    return TRACE_AT(replay->run->trace, call, call);
}

static const struct timeline_call *times_of(const struct replay *replay,
                                            uint32_t call)
{
    return &replay->run->timeline->calls[call];
}

/* TRACE_NONE stands for all queues. */
static struct past *past_of(const struct replay *replay, uint32_t queue)
{
    return &replay->pasts[MIN(queue, replay->run->trace->queues->len)];
}

static uint32_t engine_of(const struct replay *replay, uint32_t call)
{
    return trace_device_of(replay->run->trace, call_at(replay, call)) *
               SUMMARY_ENGINES_PER_DEVICE +
           times_of(replay, call)->engine;
}

/* For how long it leaves no room on its engine. A kernel that fills a tenth of
 * the slots counts for a tenth of its time. */
static int64_t occupancy_ns(const struct replay *replay, uint32_t index)
{
    const struct launches *launches = replay->run->launches;
    const struct device_compute *compute = &launches->device->compute;
    const struct trace_call *call = call_at(replay, index);
    const struct timeline_call *times = times_of(replay, index);
    struct kernel_work work;
    uint64_t slots;

    if (times->engine == TIMELINE_NO_ENGINE ||
        !launches->device->has_contention)
        return 0;
    if (call->op != TRACE_LAUNCH)
        return times->alone_ns;
    work = launches_shared_work(launches, call);
    slots = compute->units * kernel_residency(compute, &work);
    return (int64_t)((double)times->alone_ns *
                     MIN(1, (double)work.groups / (double)slots));
}

static int64_t ready_ns(const struct replay *replay, const struct order *order,
                        uint32_t call)
{
    int64_t date_ns = 0;

    for (uint32_t i = order->firsts[call]; i < order->firsts[call + 1]; i++) {
        uint32_t from = order->edges[i].from;

        if (from == replay->sync && !replay->blocks_host)
            date_ns = MAX(date_ns, replay->gate_ns);
        else if (replay->stamps[from] == replay->stamp)
            date_ns = MAX(date_ns, replay->complete_ns[from]);
        else
            date_ns = MAX(date_ns, times_of(replay, from)->complete_ns);
    }
    return date_ns;
}

/* Returns when it is complete. */
static int64_t replay_command(struct replay *replay, uint32_t call)
{
    const struct timeline_call *times = times_of(replay, call);
    int64_t date_ns =
        MAX(times->enqueued_ns + replay->shift_ns, replay->floor_ns);
    int64_t held_ns = occupancy_ns(replay, call);

    date_ns = MAX(date_ns, MAX(ready_ns(replay, replay->run->order, call),
                               ready_ns(replay, replay->needs, call)));
    date_ns += timeline_wait_ns(times, TIMELINE_LATENCY) +
               timeline_wait_ns(times, TIMELINE_MOVE);
    if (held_ns > 0) {
        int64_t *room_ns = &replay->room_ns[engine_of(replay, call)];

        date_ns = MAX(date_ns, *room_ns);
        *room_ns = date_ns + held_ns;
    }
    replay->stamps[call] = replay->stamp;
    return replay->complete_ns[call] =
               date_ns + times->alone_ns + times->complete_ns - times->end_ns;
}

static bool ends_stretch(const struct replay *replay,
                         const struct trace_call *call)
{
    if (replay->blocks_host)
        return trace_blocks_host(call);
    return call->op == TRACE_BARRIER || call->op == TRACE_FINISH ||
           call->op == call_at(replay, replay->sync)->op;
}

/* Returns when the stretch and all that the call could wait for are over. */
static int64_t replay_stretch(struct replay *replay, const struct past *past,
                              int64_t everything_ns)
{
    const uint32_t *next =
        replay->blocks_host ? replay->next_in_thread : replay->next_in_queue;
    int64_t end_ns = everything_ns;

    replay->stamp++;
    memcpy(replay->room_ns, past->room_ns,
           replay->engine_count * sizeof *past->room_ns);
    for (uint32_t i = next[replay->sync]; i != TRACE_NONE; i = next[i]) {
        const struct trace_call *call = call_at(replay, i);
        const struct timeline_call *times = times_of(replay, i);
        bool is_last = ends_stretch(replay, call);

        if (replay->blocks_host)
            end_ns = MAX(end_ns, times->enqueued_ns + replay->shift_ns);
        else if (is_last)
            break;
        if (trace_is_command(call->op) && times->outcome == TIMELINE_COMPLETE) {
            int64_t complete_ns = replay_command(replay, i);

            end_ns = MAX(end_ns, complete_ns);
        }
        if (is_last)
            break;
    }
    return end_ns;
}

/* What the queue would hold its commands back for without the call. */
static int64_t queue_floor_ns(const struct replay *replay)
{
    const struct order *order = replay->run->order;
    bool is_in_order = !trace_is_out_of_order(
        replay->run->trace, call_at(replay, replay->sync)->queue);
    int64_t date_ns = 0;

    for (uint32_t i = order->firsts[replay->sync];
         i < order->firsts[replay->sync + 1]; i++)
        if (order->edges[i].kind == (is_in_order ? ORDER_QUEUE : ORDER_BARRIER))
            date_ns = MAX(date_ns,
                          times_of(replay, order->edges[i].from)->complete_ns);
    return date_ns;
}

static void set_hold(struct replay *replay, enum hold hold,
                     int64_t everything_ns)
{
    const struct timeline_call *times = times_of(replay, replay->sync);

    replay->floor_ns = replay->shift_ns = 0;
    replay->gate_ns = times->complete_ns;
    if (hold == HOLDS_ALL && replay->blocks_host)
        replay->shift_ns =
            MAX(0, everything_ns - MAX(times->complete_ns, times->enqueued_ns));
    else if (hold == HOLDS_ALL)
        replay->floor_ns = MAX(everything_ns, times->complete_ns);
    else if (hold == HOLDS_NOTHING && replay->blocks_host)
        replay->shift_ns = times->enqueued_ns - times->returned_ns;
    else if (hold == HOLDS_NOTHING)
        replay->gate_ns = queue_floor_ns(replay);
}

static struct sync weigh(struct replay *replay, uint32_t index)
{
    const struct trace_call *call = call_at(replay, index);
    const struct past *own = past_of(replay, call->queue);
    int64_t ends_ns[HOLDS];

    replay->sync = index;
    replay->blocks_host = trace_blocks_host(call);
    if (replay->blocks_host && replay->last_commands[call->thread] <= index)
        return (struct sync){.call = index};
    for (enum hold hold = 0; hold < HOLDS; hold++) {
        set_hold(replay, hold, own->complete_ns);
        ends_ns[hold] = replay_stretch(
            replay, replay->blocks_host ? past_of(replay, TRACE_NONE) : own,
            own->complete_ns);
    }
    return (struct sync){ends_ns[HOLDS_ALL] - ends_ns[HOLDS_ITS_OWN],
                         ends_ns[HOLDS_ITS_OWN] - ends_ns[HOLDS_NOTHING], index,
                         false};
}

static void remember(const struct replay *replay, struct past *past,
                     uint32_t call)
{
    const struct timeline_call *times = times_of(replay, call);
    int64_t *room_ns = &past->room_ns[engine_of(replay, call)];

    past->complete_ns = MAX(past->complete_ns, times->complete_ns);
    *room_ns = MAX(*room_ns, times->end_ns - times->alone_ns +
                                 occupancy_ns(replay, call));
}

static GArray *weigh_all(struct replay *replay, const bool *is_needed)
{
    const struct trace *trace = replay->run->trace;
    GArray *syncs = g_array_new(FALSE, FALSE, sizeof(struct sync));

    for (uint32_t i = 0; i < trace->calls->len; i++)
        if (trace_is_command(call_at(replay, i)->op))
            replay->last_commands[call_at(replay, i)->thread] = i;
    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = call_at(replay, i);

        if (times_of(replay, i)->outcome != TIMELINE_COMPLETE)
            continue;
        if (trace_is_command(call->op)) {
            remember(replay, past_of(replay, TRACE_NONE), i);
            remember(replay, past_of(replay, call->queue), i);
        }
        /* A callback's thread exists only to wait. */
        if (call->op == TRACE_MARKER || call->op == TRACE_BARRIER ||
            (trace_blocks_host(call) && call->op != TRACE_CALLBACK)) {
            struct sync sync = weigh(replay, i);

            sync.is_needed = is_needed[i];
            g_array_append_val(syncs, sync);
        }
    }
    return syncs;
}

GArray *syncs_find(const struct explain_run *run, const struct order *needs,
                   const bool *is_needed)
{
    const struct trace *trace = run->trace;
    uint32_t engines = SUMMARY_ENGINES_PER_DEVICE * MAX(1, trace->devices->len);
    g_autofree uint32_t *in_thread =
        trace_link_calls(trace, TRACE_NEXT_IN_THREAD);
    g_autofree uint32_t *in_queue =
        trace_link_calls(trace, TRACE_NEXT_IN_QUEUE);
    g_autofree uint32_t *last_commands = g_new0(uint32_t, trace->threads->len);
    g_autofree struct past *pasts = g_new(struct past, trace->queues->len + 1);
    g_autofree int64_t *rooms_ns =
        g_new0(int64_t, ((size_t)trace->queues->len + 2) * engines);
    g_autofree int64_t *complete_ns = g_new(int64_t, trace->calls->len);
    g_autofree uint32_t *stamps = g_new0(uint32_t, trace->calls->len);
    struct replay replay = {.run = run,
                            .needs = needs,
                            .next_in_thread = in_thread,
                            .next_in_queue = in_queue,
                            .last_commands = last_commands,
                            .pasts = pasts,
                            .engine_count = engines,
                            .room_ns = rooms_ns,
                            .complete_ns = complete_ns,
                            .stamps = stamps};

    for (size_t i = 0; i <= trace->queues->len; i++)
        pasts[i] = (struct past){0, rooms_ns + (i + 1) * engines};
    return weigh_all(&replay, is_needed);
}
