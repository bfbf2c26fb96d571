/* Profiles one launch from a sample of its work-groups. */
#ifndef TRACES_PROFILE_SAMPLE_H
#define TRACES_PROFILE_SAMPLE_H

#include "traces/profile/machine.h"

struct sample_job {
    const struct code *code;
    const struct trace_shape *shape;
    const struct inputs_arg *args;
    /* In the machine's effort: for the whole sample, and for any one group. */
    uint64_t budget, effort_limit;
};

/* Adds the profile, with no name, and its phases and streams to `trace`. Adds
 * what is wrong to `faults`, and is false if that leaves no profile. */
bool sample_launch(const struct sample_job *job, struct trace *trace,
                   GArray *faults, uint64_t *effort);

#endif
