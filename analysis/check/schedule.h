/* One order in which a trace's calls could happen. It is the trace's own,
 * except that what waits for a user event comes after the call that sets it. */
#ifndef ANALYSIS_CHECK_SCHEDULE_H
#define ANALYSIS_CHECK_SCHEDULE_H

#include "traces/order.h"

/* Each call has two points: its thread makes it, and its prerequisites are
 * complete. */
#define SCHEDULE_CALLED(call) (2U * (call))
#define SCHEDULE_READY(call) (2U * (call) + 1)
#define SCHEDULE_CALL_OF(point) ((point) / 2)
#define SCHEDULE_IS_READY(point) ((point) % 2 == 1)

struct schedule {
    uint32_t *points; /* NULL if they are in the trace's order */
    uint32_t count;
    /* By point: TRACE_NONE if it is reached, or else one that it waits for.
     * A user event that is never set waits for itself. NULL if all are
     * reached. */
    uint32_t *blockers;
};

/* With `is_serial`, no command overtakes an earlier one of its queue. */
struct schedule *schedule_new(const struct trace *trace,
                              const struct order *order, bool is_serial);
void schedule_free(struct schedule *schedule);
typedef struct schedule Schedule;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)

static inline uint32_t schedule_point(const struct schedule *schedule,
                                      uint32_t position)
{
    return schedule->points ? schedule->points[position] : position;
}

#endif
