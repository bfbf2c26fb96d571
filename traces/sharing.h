/* Stores launches and transfers so that those of a loop share their details.
 * Each function that stores one returns a `detail` for a call. */
#ifndef TRACES_SHARING_H
#define TRACES_SHARING_H

#include "traces/trace.h"

/* Stores a launch and its arguments, unless they repeat element `previous` of
 * trace->launches, which may be TRACE_NONE. */
uint32_t sharing_follow_launch(struct trace *trace, struct trace_launch launch,
                               const GArray *args, uint32_t previous);

#define SHARING_BITS 12

/* Lately stored launches, or transfers, by a hash of all their contents and of
 * all but their scalars, or size and offsets; launches also by their kernel and
 * buffers. It starts as zeros. */
struct sharing {
    uint32_t equal[1 << SHARING_BITS], alike[1 << SHARING_BITS],
        akin[1 << SHARING_BITS];
};

/* Both store as little as they can: nothing, or else only what differs. */
uint32_t sharing_add_launch(struct sharing *sharing, struct trace *trace,
                            struct trace_launch launch, const GArray *args);
uint32_t sharing_add_transfer(struct sharing *sharing, struct trace *trace,
                              const struct trace_transfer *transfer);

/* Replaces the contents of `args` with those of a launch. */
void sharing_list_args(const struct trace *trace, uint32_t detail,
                       GArray *args);

/* Lets `edit` change the time or the profile of each call's launch. It may not
 * look at the trace's launches. */
void sharing_edit_launches(struct trace *trace,
                           void (*edit)(void *data, uint32_t call,
                                        struct trace_launch *launch),
                           void *data);

#endif
