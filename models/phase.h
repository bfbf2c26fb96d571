/* What one phase of a work-group asks of a compute unit. */
#ifndef MODELS_PHASE_H
#define MODELS_PHASE_H

#include "models/caches.h"

/* What work-groups compete for. */
enum phase_resource {
    PHASE_ISSUE,
    PHASE_REGISTERS,
    PHASE_LOGIC,
    PHASE_MULTIPLY,
    PHASE_FP64,
    PHASE_SPECIAL,
    /* From here on, a unit has one and not one for each scheduler. */
    PHASE_LOAD_STORE,
    PHASE_CONSTANTS,
    PHASE_IMAGES,
    PHASE_BARRIERS,
    PHASE_PORT,
    /* From here on, the device has one. */
    PHASE_CACHE,
    PHASE_MEMORY,
    PHASE_ATOMICS,
    PHASE_DISPATCH,
    PHASE_RESOURCES
};

/* In cycles, for one pass through the phase. */
struct phase_cost {
    double demands[PHASE_PORT]; /* of the whole group */
    double path;                /* of its slowest warp, with the memory idle */
    double loads;    /* the part of it that awaits memory of any kind */
    double queueing; /* what it grows by with the memory half busy */
    double barrier, arrivals; /* what the barrier adds to the path */
    double idle; /* the share of the path that an average warp has left over */
};

struct phase_cost phase_cost_of(const struct device *device,
                                const struct trace_profile *profile,
                                const struct trace_phase *phase, double warps,
                                const struct caches_traffic *traffic);

/* A figure of the profile for the device's SIMD width, over that for
 * WORK_LANES. */
double phase_width_scale(const struct device *device,
                         const struct trace_profile *profile,
                         enum work_width_figure figure);

#endif
