#include "analysis/check/schedule.h"

/* A point on its way to being reached. */
struct waiter {
    uint32_t point;
    uint32_t previous; /* the call before, in the thread or a serial queue */
    uint32_t inputs_reached;
    uint32_t next; /* that waits for the same point, plus 1 */
};

struct scheduler {
    const struct trace *trace;
    const struct order *order;
    struct schedule *schedule;
    GArray *waiters;         /* only those that had to wait */
    uint32_t *first_waiters; /* by point, plus 1 */
    bool *is_reached;        /* by point */
    uint32_t woken;          /* the points so far that have no waiter left */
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
static bool find_input(const struct scheduler *scheduler,
                       const struct waiter *waiter, uint32_t *input)
{
    const struct trace *trace = scheduler->trace;
    uint32_t index = SCHEDULE_CALL_OF(waiter->point);
    const struct trace_call *call = TRACE_AT(trace, call, index);
    uint32_t number = waiter->inputs_reached;
    uint32_t previous = waiter->previous;
    const uint32_t *firsts = &scheduler->order->firsts[index];

    if (!SCHEDULE_IS_READY(waiter->point)) {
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

/* Returns the point that it must wait for, or TRACE_NONE if it is reached. */
static uint32_t try_to_reach(struct scheduler *scheduler, struct waiter *waiter)
{
    struct schedule *schedule = scheduler->schedule;
    uint32_t input;

    for (; find_input(scheduler, waiter, &input); waiter->inputs_reached++) {
        if (input != TRACE_NONE && !scheduler->is_reached[input]) {
            waiter->next = scheduler->first_waiters[input];
            return input;
        }
    }
    scheduler->is_reached[waiter->point] = true;
    schedule->points[schedule->count++] = waiter->point;
    return TRACE_NONE;
}

static struct waiter *waiter_at(const struct scheduler *scheduler,
                                uint32_t number)
{
    return &g_array_index(scheduler->waiters, struct waiter, number - 1);
}

static void start(struct scheduler *scheduler, uint32_t point,
                  uint32_t previous)
{
    const struct schedule *schedule = scheduler->schedule;
    struct waiter waiter = {point, .previous = previous};
    uint32_t input = try_to_reach(scheduler, &waiter);

    if (input != TRACE_NONE)
        scheduler->first_waiters[input] =
            g_array_append_val(scheduler->waiters, waiter)->len;
    while (scheduler->woken < schedule->count) {
        uint32_t next =
            scheduler->first_waiters[schedule->points[scheduler->woken++]];

        while (next) {
            uint32_t number = next;

            next = waiter_at(scheduler, number)->next;
            input = try_to_reach(scheduler, waiter_at(scheduler, number));
            if (input != TRACE_NONE)
                scheduler->first_waiters[input] = number;
        }
    }
}

static void reach_all(struct scheduler *scheduler, bool is_serial)
{
    const struct trace *trace = scheduler->trace;
    g_autofree uint32_t *in_thread = trace_new_indices(trace->threads->len);
    g_autofree uint32_t *in_queue = trace_new_indices(trace->queues->len);

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        bool is_held = is_serial && trace_is_command(call->op);

        start(scheduler, SCHEDULE_CALLED(i), in_thread[call->thread]);
        start(scheduler, SCHEDULE_READY(i),
              is_held ? in_queue[call->queue] : TRACE_NONE);
        in_thread[call->thread] = i;
        if (is_held)
            in_queue[call->queue] = i;
    }
}

static uint32_t *list_blockers(const struct scheduler *scheduler,
                               uint32_t count)
{
    uint32_t *blockers = trace_new_indices(count);

    for (uint32_t point = 0; point < count; point++)
        for (uint32_t next = scheduler->first_waiters[point];
             next && !scheduler->is_reached[point];
             next = waiter_at(scheduler, next)->next)
            blockers[waiter_at(scheduler, next)->point] = point;
    return blockers;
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
    struct scheduler scheduler = {trace, order, .schedule = schedule};

    if (!has_user_events(trace)) {
        schedule->count = count;
        return schedule;
    }
    schedule->points = g_new(uint32_t, count);
    scheduler.waiters = g_array_new(FALSE, FALSE, sizeof(struct waiter));
    scheduler.first_waiters = g_new0(uint32_t, count);
    scheduler.is_reached = g_new0(bool, count);
    reach_all(&scheduler, is_serial);
    if (schedule->count < count)
        schedule->blockers = list_blockers(&scheduler, count);
    g_array_unref(scheduler.waiters);
    g_free(scheduler.first_waiters);
    g_free(scheduler.is_reached);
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
