/* The shapes of launches, which in a compact trace may be a call's own. */
#ifndef TRACES_SHAPES_H
#define TRACES_SHAPES_H

#include "traces/trace.h"

#include <string.h>

/* With any shape and time of its own, for which it is copied to `room`. */
static inline const struct trace_launch *
shapes_whole_launch(const struct trace *trace, uint32_t detail,
                    struct trace_launch *room)
{
    const struct trace_launch *launch = trace_launch_at(trace, detail);

    for (uint32_t i = trace_first_scalar(detail); detail & TRACE_VARIED; i++) {
        const struct trace_scalar *scalar = TRACE_AT(trace, scalar, i);

        if (scalar->slot >= TRACE_FIRST_ARG_SLOT)
            break;
        if (launch != room)
            launch = memcpy(room, launch, sizeof *room);
        memcpy((char *)room + scalar->slot * sizeof scalar->value,
               &scalar->value, sizeof scalar->value);
        if (scalar->is_last)
            break;
    }
    return launch;
}

static inline uint32_t shapes_count_works(const struct trace *trace)
{
    return trace->launches->len + trace->scalars->len;
}

/* Below that count. Launches with the same number have equal work-groups. */
static inline uint32_t shapes_work_number(const struct trace *trace,
                                          uint32_t detail)
{
    return detail & TRACE_RESHAPED
               ? trace->launches->len + trace_first_scalar(detail)
               : trace_launch_index(trace, detail);
}

#endif
