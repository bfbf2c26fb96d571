/* Adds profiles to a trace. */
#ifndef TRACES_PROFILE_ANNOTATE_H
#define TRACES_PROFILE_ANNOTATE_H

#include "traces/inputs.h"

/* Replaces the profiles and faults that it has. A kernel that cannot be
 * profiled gets a fault that says why. */
void annotate_trace(struct trace *trace, struct inputs *inputs,
                    uint64_t effort_limit);

#endif
