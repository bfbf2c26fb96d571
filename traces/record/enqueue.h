/* What the wrappers of enqueue calls have in common. */
#ifndef TRACES_RECORD_ENQUEUE_H
#define TRACES_RECORD_ENQUEUE_H

#include "traces/record/recorder.h"

/* Nearly every enqueue call ends with these parameters, */
#define WAITS_AND_EVENT                                                        \
    cl_uint wait_count, const cl_event *waits, cl_event *event

/* and has a `queue`. The arguments fill in the rest of the plan. */
#define PLAN(...)                                                              \
    &(struct call_plan)                                                        \
    {                                                                          \
        .queue = queue, .wait_count = wait_count, .waits = waits,              \
        .event = event, .op = __VA_ARGS__                                      \
    }

/* The body of a wrapper. The arguments are those between the queue and the wait
 * list. */
#define ENQUEUE(plan, function, ...)                                           \
    struct call call;                                                          \
    call_begin(&call, plan);                                                   \
    return call_end(&call,                                                     \
                    recorder_real.function(queue, ##__VA_ARGS__, wait_count,   \
                                           waits, call.event))

#endif
