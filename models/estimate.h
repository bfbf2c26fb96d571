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

/* What holds a launch back: a phase_resource, or one of these. */
enum estimate_limit {
    ESTIMATE_LOADS = PHASE_RESOURCES,
    ESTIMATE_STALLS,
    ESTIMATE_CHAINS,
    ESTIMATE_TURNAROUND,
    ESTIMATE_TAIL,
    ESTIMATE_LIMITS
};

struct estimate {
    double time_ns;
    /* A group's life in a full wave, and in the last one. */
    double full_ns, last_ns;
    double tail_ns; /* at the end, for groups that are slower than the rest */
    double utilisations[PHASE_RESOURCES]; /* in the first wave */
    int limit;
    double
        stall; /* the share of its life that an average warp is at barriers */
    double unit_ns,
        memory_bytes; /* what one group uses of its unit and the memory */
};

/* `phases` has room for those of the profile, or is NULL. */
struct estimate estimate_launch(const struct device *device,
                                const struct estimate_launch *launch,
                                struct estimate_phase *phases);

/* A name such as "fp64", for JSON; and words for people. */
const char *estimate_limit_key(int limit);
const char *estimate_limit_words(int limit);

#endif
