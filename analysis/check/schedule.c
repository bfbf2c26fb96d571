#include "analysis/check/schedule.h"

struct point {
    uint32_t previous; /* the call before, in the thread or a serial queue */
    uint32_t inputs_reached;
    uint32_t first_waiter, next_waiter;
    bool is_reached;
};

struct scheduler {
    const struct trace *trace;
    const struct order *order;
    struct schedule *schedule;
    struct point *points;
};

static uint32_t return_of(const struct trace *trace, uint32_t call)
{
    if (call == TRACE_NONE)
        return TRACE_NONE;
    return trace_blocks_host(TRACE_AT(trace, call, call))
               ? SCHEDULE_READY(call)
               : SCHEDULE_CALLED(call);
}

/* False past the last input. An input that exists may be TRACE_NONE. */
static bool find_input(const struct scheduler *scheduler, uint32_t point,
                       uint32_t *input)
{
    const struct trace *trace = scheduler->trace;
    uint32_t index = SCHEDULE_CALL_OF(point);
    const struct trace_call *call = TRACE_AT(trace, call, index);
    uint32_t number = scheduler->points[point].inputs_reached;
    uint32_t previous = scheduler->points[point].previous;
    const uint32_t *firsts = &scheduler->order->firsts[index];

    if (!SCHEDULE_IS_READY(point)) {
        if (number > trace_think_from(trace, call).count)
            return false;
        *input = return_of(
            trace, number ? trace_listed(trace, trace_think_from(trace, call),
                                         number - 1)
                          : previous);
    } else if (number == 0) {
        *input = SCHEDULE_CALLED(index);
    } else if (number == 1) {
        if (call->op == TRACE_USER_EVENT && firsts[0] == firsts[1])
            previous = index;
        *input = previous == TRACE_NONE ? TRACE_NONE : SCHEDULE_READY(previous);
    } else if (firsts[0] + number - 2 < firsts[1]) {
        *input = SCHEDULE_READY(
            scheduler->order->edges[firsts[0] + number - 2].from);
    } else {
        return false;
    }
    return true;
}

static void try_to_reach(struct scheduler *scheduler, uint32_t point)
{
    struct schedule *schedule = scheduler->schedule;
    struct point *points = scheduler->points;
    uint32_t input;

    for (; find_input(scheduler, point, &input);
         points[point].inputs_reached++) {
        if (input != TRACE_NONE && !points[input].is_reached) {
            schedule->blockers[point] = input;
            points[point].next_waiter = points[input].first_waiter;
            points[input].first_waiter = point;
            return;
        }
    }
    schedule->blockers[point] = TRACE_NONE;
    points[point].is_reached = true;
    schedule->points[schedule->count++] = point;
}

static void reach_all(struct scheduler *scheduler, uint32_t count)
{
    struct schedule *schedule = scheduler->schedule;
    uint32_t woken = 0;

    for (uint32_t point = 0; point < count; point++) {
        try_to_reach(scheduler, point);
        for (; woken < schedule->count; woken++) {
            uint32_t next =
                scheduler->points[schedule->points[woken]].first_waiter;

            while (next != TRACE_NONE) {
                uint32_t waiter = next;

                next = scheduler->points[waiter].next_waiter;
                try_to_reach(scheduler, waiter);
            }
        }
    }
}

static struct point *link_points(const struct trace *trace, bool is_serial)
{
    struct point *points = g_new(struct point, 2 * (size_t)trace->calls->len);
    g_autofree uint32_t *in_thread = trace_new_indices(trace->threads->len);
    g_autofree uint32_t *in_queue = trace_new_indices(trace->queues->len);

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        struct point *pair = &points[SCHEDULE_CALLED((size_t)i)];

        pair[0] = pair[1] =
            (struct point){.previous = TRACE_NONE, .first_waiter = TRACE_NONE};
        pair[0].previous = in_thread[call->thread];
        in_thread[call->thread] = i;
        if (is_serial && trace_is_command(call->op)) {
            pair[1].previous = in_queue[call->queue];
            in_queue[call->queue] = i;
        }
    }
    return points;
}

static bool has_user_events(const struct trace *trace)
{
    for (uint32_t i = 0; i < trace->calls->len; i++)
        if (TRACE_AT(trace, call, i)->op == TRACE_USER_EVENT)
            return true;
    return false;
}

struct schedule *schedule_new(const struct trace *trace,
                              const struct order *order, bool is_serial)
{
    uint32_t count = 2 * trace->calls->len;
    struct schedule *schedule = g_new0(struct schedule, 1);
    g_autofree struct point *points = NULL;

    schedule->points = g_new(uint32_t, count);
    if (!has_user_events(trace)) {
        for (; schedule->count < count; schedule->count++)
            schedule->points[schedule->count] = schedule->count;
        return schedule;
    }
    points = link_points(trace, is_serial);
    schedule->blockers = g_new(uint32_t, count);
    reach_all(&(struct scheduler){trace, order, schedule, points}, count);
    if (schedule->count == count)
        g_clear_pointer(&schedule->blockers, g_free);
    return schedule;
}

void schedule_free(struct schedule *schedule)
{
    if (!schedule)
        return;
    g_free(schedule->points);
    g_free(schedule->blockers);
    g_free(schedule);
}
