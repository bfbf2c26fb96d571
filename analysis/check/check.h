/* Finds faults of synchronisation in a trace, with no device. docs/check.md
 * lists them. */
#ifndef ANALYSIS_CHECK_CHECK_H
#define ANALYSIS_CHECK_CHECK_H

#include "analysis/check/findings.h"
#include "traces/order.h"

struct check {
    const struct trace *trace;
    const struct order *order;
    bool has_early_writes; /* see struct precedence_options */
};

/* Both return sorted findings. The second has only the certain races of the
 * first command that has any, and costs one pass if no two queues share memory
 * that is written. */
struct findings *check_all(const struct check *check);
struct findings *check_races_only(const struct check *check);

/* If a race is certain, adds a text that says so, which the array must free. */
void check_warn_of_races(const struct findings *races, GPtrArray *warnings);

/* The parts. */
void check_races(const struct check *check, struct findings *findings,
                 bool wants_one_error);
void check_lifetimes(const struct check *check, struct findings *findings);
void check_progress(const struct check *check, struct findings *findings);
void check_flushes(const struct check *check, struct findings *findings);
void check_needless(const struct check *check, struct findings *findings);

/* Whether a call flushes its own queue. A wait flushes those of its events. */
static inline bool check_flushes_own_queue(const struct trace_call *call)
{
    return call->queue != TRACE_NONE &&
           (!trace_is_command(call->op) || (call->flags & TRACE_BLOCKING));
}

/* The queues that a call flushes are among the results for each `number` from
 * 0 to the length of its wait list, inclusive. The rest are TRACE_NONE. */
uint32_t check_flushed_queue(const struct trace *trace,
                             const struct trace_call *call, uint32_t number);

#endif
