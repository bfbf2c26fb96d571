/* Walks back in time. Each step accounts for the time up to the date that the
 * walk has reached, so the segments cannot leave a gap or overlap. */
#include "analysis/explain/path.h"

#include "analysis/check/check.h"
#include "analysis/explain/marks.h"
#include "models/driver.h"

/* The points in the life of a call, and then of a move. */
enum point {
    CALLED,
    ENQUEUED,
    SENT,    /* past its prerequisites, the driver and its channel */
    ARRIVED, /* at the command processor */
    STARTED,
    RUNNING,
    COMPLETE,
    RETURNED,
    MOVING
};

struct walk {
    const struct explain_run *run;
    const struct jobs *jobs;
    const uint32_t *driver_edges, *previous_in_thread, *previous_in_queue;
    const GArray *flushes;
    GHashTable *flushed; /* the calls whose flush the walk has gone to */
    GArray *segments;
    int64_t date_ns;
    uint32_t at; /* a job or any call */
    enum point point;
    unsigned link;
};

static const struct trace_call *call_at(const struct walk *walk, uint32_t call)
{
    return TRACE_AT(walk->run->trace, call, call);
}

static const struct timeline_call *times_of(const struct walk *walk,
                                            uint32_t call)
{
    return &walk->run->timeline->calls[call];
}

/* Puts the time since a date down to what the walk is at. */
static void account(struct walk *walk, enum path_activity activity,
                    int64_t since_ns)
{
    const struct timeline_move *move = jobs_move(walk->jobs, walk->at);
    struct path_segment segment = {
        since_ns,
        walk->date_ns,
        move ? move->call : walk->at,
        move ? walk->at - walk->run->trace->calls->len : TRACE_NONE,
        activity,
        walk->link};

    if (since_ns >= walk->date_ns)
        return;
    g_array_append_val(walk->segments, segment);
    walk->date_ns = since_ns;
}

static void go(struct walk *walk, uint32_t to, enum point point, unsigned link)
{
    walk->at = to;
    walk->point =
        point == RUNNING && jobs_move(walk->jobs, to) ? MOVING : point;
    walk->link = link;
}

/* Another thread's call that this one had to come after. */
static uint32_t find_followed(const struct walk *walk)
{
    const struct trace_call *call = call_at(walk, walk->at);

    for (uint32_t i = 0; i <= call->waits.count; i++) {
        uint32_t other = i < call->waits.count
                             ? trace_listed(walk->run->trace, call->waits, i)
                             : walk->previous_in_queue[walk->at];

        if (other != TRACE_NONE &&
            call_at(walk, other)->thread != call->thread &&
            times_of(walk, other)->enqueued_ns == walk->date_ns)
            return other;
    }
    return TRACE_NONE;
}

static int64_t returned_ns(const struct walk *walk, uint32_t call)
{
    return call == TRACE_NONE ? 0 : times_of(walk, call)->returned_ns;
}

static void leave_called(struct walk *walk)
{
    const struct trace_call *call = call_at(walk, walk->at);
    uint32_t own = walk->previous_in_thread[walk->at], followed;
    struct trace_span from = trace_think_from(walk->run->trace, call);
    uint32_t source = from.count ? TRACE_NONE : own;
    int64_t thought_ns;

    for (uint32_t i = 0; i < from.count; i++) {
        uint32_t other = trace_listed(walk->run->trace, from, i);

        if (returned_ns(walk, other) >= returned_ns(walk, source))
            source = other;
    }
    thought_ns = returned_ns(walk, source) + call->think_ns;
    if (thought_ns < returned_ns(walk, own)) {
        source = own;
        thought_ns = returned_ns(walk, own);
    }
    if (thought_ns < walk->date_ns &&
        (followed = find_followed(walk)) != TRACE_NONE) {
        go(walk, followed, ENQUEUED, PATH_HOST);
        return;
    }
    /* The calls that order nothing. */
    account(walk, PATH_CALL, thought_ns);
    account(walk, PATH_THINK, returned_ns(walk, source));
    go(walk, source, RETURNED, PATH_HOST);
}

/* A marker or a finish only hands on the reason for which it is awaited. */
static void go_to_prerequisite(struct walk *walk)
{
    static const unsigned reasons[] = {[ORDER_QUEUE] = TIMELINE_QUEUE_ORDER,
                                       [ORDER_EVENT] = TIMELINE_EVENT,
                                       [ORDER_BARRIER] = TIMELINE_BARRIER};
    const struct order_edge *edge = explain_last_edge(walk->run, walk->at);
    bool hands_on = call_at(walk, walk->at)->op >= TRACE_MARKER &&
                    walk->link != PATH_END &&
                    (edge->kind == ORDER_QUEUE || walk->link == PATH_BLOCKED);

    go(walk, edge->from, COMPLETE, hands_on ? walk->link : reasons[edge->kind]);
}

/* Of the flushes at one date the first in the trace counts. Where calls take no
 * time, it may still be one that follows a poll of this very command, and so
 * lead back here. */
static void go_to_flush(struct walk *walk)
{
    const struct mark *first = (const struct mark *)walk->flushes->data;
    const struct mark *flush = marks_find(
        walk->flushes, call_at(walk, walk->at)->queue, walk->date_ns);

    if (!flush ||
        !g_hash_table_add(walk->flushed, GUINT_TO_POINTER(walk->at))) {
        account(walk, PATH_WAIT, times_of(walk, walk->at)->enqueued_ns);
        return;
    }
    while (flush > first && flush[-1].group == flush->group &&
           flush[-1].date_ns == flush->date_ns)
        flush--;
    go(walk, flush->id, ENQUEUED, TIMELINE_FLUSH);
}

/* The stages come in this order, so the last that took any time let it go. */
static void leave_sent(struct walk *walk)
{
    const struct timeline_call *times = times_of(walk, walk->at);

    if (walk->date_ns <= times->enqueued_ns)
        go(walk, walk->at, ENQUEUED, walk->link);
    else if (timeline_wait_ns(times, TIMELINE_CHANNEL))
        go(walk, walk->run->timeline->previous_in_channel[walk->at], SENT,
           TIMELINE_CHANNEL);
    else if (timeline_wait_ns(times, TIMELINE_FLUSH))
        go_to_flush(walk);
    else if (timeline_wait_ns(times, TIMELINE_DRIVER))
        go(walk, walk->driver_edges[walk->at], COMPLETE, TIMELINE_DRIVER);
    else
        go_to_prerequisite(walk);
}

static int64_t arrived_ns(const struct timeline_call *times)
{
    return timeline_sent_ns(times) + timeline_wait_ns(times, TIMELINE_LATENCY);
}

static void leave_started(struct walk *walk)
{
    const struct timeline_call *times = times_of(walk, walk->at);
    int64_t moved_ns =
        arrived_ns(times) + timeline_wait_ns(times, TIMELINE_MOVE);
    uint32_t job;

    if (walk->date_ns > moved_ns &&
        (job = jobs_holder(walk->jobs, walk->at)) != TRACE_NONE) {
        go(walk, job, RUNNING,
           timeline_wait_ns(times, TIMELINE_COPY_ENGINE) ? TIMELINE_COPY_ENGINE
           : timeline_wait_ns(times, TIMELINE_LOCAL_MEMORY) >
                   timeline_wait_ns(times, TIMELINE_SLOTS)
               ? TIMELINE_LOCAL_MEMORY
               : TIMELINE_SLOTS);
        return;
    }
    account(walk, PATH_WAIT, moved_ns);
    if (timeline_wait_ns(times, TIMELINE_MOVE) &&
        (job = jobs_move_ending(walk->jobs, walk->date_ns)) != TRACE_NONE)
        go(walk, job, MOVING, TIMELINE_MOVE);
    else
        go(walk, walk->at, ARRIVED, walk->link);
}

/* A move starts when its command arrives, an engine is free, or the first half
 * of its way between two devices is over. */
static void leave_moving(struct walk *walk)
{
    const struct timeline_move *move = jobs_move(walk->jobs, walk->at);
    uint32_t job;

    account(walk, PATH_MOVE, move->start_ns);
    if (walk->date_ns > arrived_ns(times_of(walk, move->call))) {
        if ((job = jobs_holder(walk->jobs, walk->at)) != TRACE_NONE) {
            go(walk, job, RUNNING,
               jobs_move(walk->jobs, job) ? walk->link : TIMELINE_COPY_ENGINE);
            return;
        }
        if ((job = jobs_move_ending(walk->jobs, walk->date_ns)) != TRACE_NONE) {
            go(walk, job, MOVING, walk->link);
            return;
        }
    }
    go(walk, move->call, ARRIVED, walk->link);
}

static bool is_host_wait(const struct trace_call *call)
{
    return !trace_is_command(call->op) && trace_blocks_host(call);
}

static void leave_returned(struct walk *walk)
{
    const struct trace_call *call = call_at(walk, walk->at);
    int64_t enqueued_ns = times_of(walk, walk->at)->enqueued_ns;
    uint32_t awaited = walk->at;

    /* A launch can keep its thread until its buffers have moved. */
    if (call->op == TRACE_LAUNCH && walk->date_ns > enqueued_ns) {
        go(walk, walk->at, STARTED, PATH_BLOCKED);
        return;
    }
    if (!trace_blocks_host(call))
        awaited = trace_is_command(call->op) ? TRACE_NONE
                                             : walk->driver_edges[walk->at];
    else if (is_host_wait(call) && !explain_last_edge(walk->run, walk->at))
        awaited = TRACE_NONE;
    if (walk->date_ns > enqueued_ns && awaited != TRACE_NONE &&
        times_of(walk, awaited)->complete_ns <= walk->date_ns) {
        account(walk, PATH_WAKE, times_of(walk, awaited)->complete_ns);
        go(walk, awaited, COMPLETE, PATH_BLOCKED);
    } else {
        go(walk, walk->at, ENQUEUED, walk->link);
    }
}

/* A finish is complete as soon as its prerequisites are. */
static void leave_complete(struct walk *walk)
{
    if (!is_host_wait(call_at(walk, walk->at))) {
        account(walk, PATH_LATENCY, times_of(walk, walk->at)->end_ns);
        go(walk, walk->at, RUNNING, walk->link);
    } else if (explain_last_edge(walk->run, walk->at)) {
        go_to_prerequisite(walk);
    } else {
        account(walk, PATH_WAKE, 0);
    }
}

static void step(struct walk *walk)
{
    const struct timeline_call *times =
        walk->point == MOVING ? NULL : times_of(walk, walk->at);

    switch (walk->point) {
    case CALLED:
        leave_called(walk);
        break;
    case ENQUEUED:
        account(walk, PATH_CALL, times->called_ns);
        walk->point = CALLED;
        break;
    case SENT:
        leave_sent(walk);
        break;
    case ARRIVED:
        account(walk, PATH_WAIT, arrived_ns(times));
        account(walk, PATH_LATENCY, timeline_sent_ns(times));
        walk->point = SENT;
        break;
    case STARTED:
        leave_started(walk);
        break;
    case RUNNING:
        account(walk, PATH_SHARING, times->start_ns + times->alone_ns);
        account(walk, PATH_RUN, times->start_ns);
        walk->point = STARTED;
        break;
    case COMPLETE:
        leave_complete(walk);
        break;
    case RETURNED:
        leave_returned(walk);
        break;
    case MOVING:
        leave_moving(walk);
        break;
    }
}

static void start_at_the_end(struct walk *walk)
{
    walk->date_ns = walk->run->timeline->makespan_ns;
    for (uint32_t i = walk->run->trace->calls->len; i-- > 0;) {
        const struct timeline_call *times = times_of(walk, i);

        if (times->returned_ns == walk->date_ns ||
            times->end_ns == walk->date_ns) {
            go(walk, i,
               times->returned_ns == walk->date_ns ? RETURNED : RUNNING,
               PATH_END);
            return;
        }
    }
}

static GArray *list_flushes(const struct explain_run *run)
{
    const struct trace *trace = run->trace;
    GArray *flushes = marks_new();

    for (uint32_t i = 0;
         run->launches->device->driver.waits_for_flush && i < trace->calls->len;
         i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        int64_t date_ns = run->timeline->calls[i].enqueued_ns;

        if (check_flushes_own_queue(call))
            marks_add(flushes, call->queue, date_ns, i);
        for (uint32_t n = 0; call->op == TRACE_WAIT && n < call->waits.count;
             n++)
            marks_add(flushes,
                      TRACE_AT(trace, call, trace_listed(trace, call->waits, n))
                          ->queue,
                      date_ns, i);
    }
    marks_sort(flushes);
    return flushes;
}

static void reverse(GArray *segments)
{
    struct path_segment *all = (struct path_segment *)segments->data;

    for (guint i = 0; i < segments->len / 2; i++) {
        struct path_segment first = all[i];

        all[i] = all[segments->len - 1 - i];
        all[segments->len - 1 - i] = first;
    }
}

GArray *path_find(const struct explain_run *run, const struct jobs *jobs,
                  uint32_t goal)
{
    g_autofree uint32_t *edges =
        driver_edges(run->launches->device, run->trace);
    g_autofree uint32_t *in_thread =
        trace_link_calls(run->trace, TRACE_PREVIOUS_IN_THREAD);
    g_autofree uint32_t *in_queue =
        trace_link_calls(run->trace, TRACE_PREVIOUS_IN_QUEUE);
    g_autoptr(GArray) flushes = list_flushes(run);
    g_autoptr(GHashTable) flushed = g_hash_table_new(NULL, NULL);
    struct walk walk = {
        .run = run,
        .jobs = jobs,
        .driver_edges = edges,
        .previous_in_thread = in_thread,
        .previous_in_queue = in_queue,
        .flushes = flushes,
        .flushed = flushed,
        .segments = g_array_new(FALSE, FALSE, sizeof(struct path_segment)),
        .at = goal,
        .point = STARTED,
        .link = PATH_END};

    if (goal == TRACE_NONE)
        start_at_the_end(&walk);
    else
        walk.date_ns = run->timeline->calls[goal].start_ns;
    while (walk.date_ns > 0)
        step(&walk);
    reverse(walk.segments);
    return walk.segments;
}
