/* The time of a launch that has a profile, alone on a device, and its causes.
 * docs/kernels.md gives the formulas. */
#ifndef MODELS_ESTIMATE_H
#define MODELS_ESTIMATE_H

#include "models/phase.h"

struct estimate_launch {
    const struct trace *trace;
    const struct trace_profile *profile;
    uint64_t groups, group_size;
    uint64_t residency;   /* the groups that fit a unit */
    uint64_t local_bytes; /* that each holds there */
};

/* The shares of a work-group's life. */
struct estimate_phase {
    double time, stall; /* the second is for an average warp, at the barrier */
};

struct estimate {
    double time_ns;
    /* A group's life in a full wave, and in the last one. */
    double full_ns, last_ns;
    double tail_ns; /* at the end, for groups that are slower than the rest */
    /* How busy each resource is in the first wave, and the busiest. */
    double utilisations[PHASE_RESOURCES];
    enum phase_resource busiest;
    double memory_wait; /* the share of a group's life that awaits loads */
    double stall;       /* and that an average warp spends at barriers */
    double unit_ns,
        memory_bytes; /* what one group uses of its unit and the memory */
};

/* `phases` has room for those of the profile, or is NULL. */
struct estimate estimate_launch(const struct device *device,
                                const struct estimate_launch *launch,
                                struct estimate_phase *phases);

#endif
