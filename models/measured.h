/* What the launches of a trace recorded on a GPU would have taken there alone
 * and unobserved. */
#ifndef MODELS_MEASURED_H
#define MODELS_MEASURED_H

#include "models/works.h"

struct measured_launch {
    uint32_t call, detail;
    const struct works *works; /* of the device that it ran on */
};

/* No groups if that is unknown. */
static inline struct kernel_work
measured_work(const struct measured_launch *launch)
{
    return works_of(launch->works, launch->detail);
}

/* Sets alone_ns[call] for each of the launches, and for a CUDA trace
 * overtakes[call]. */
void measured_find_alone(const struct trace *trace, const GArray *launches,
                         double *alone_ns, bool *overtakes);

/* By call: the same for each copy and fill of a CUDA trace that ran on `basis`,
 * or 0. The caller frees the array. */
double *measured_copies_ns(const struct trace *trace,
                           const struct device *basis);

/* How a launch's time changes from `target->original` to `target`, if all that
 * limits it is: */
struct measured_factors {
    double waves;  /* the latency of each work-group */
    double load;   /* the throughput of the busiest unit */
    double memory; /* the memory's bandwidth */
};

/* The launch must fit both. */
struct measured_factors measured_scale(const struct device *target,
                                       const struct trace *trace,
                                       uint32_t detail);

#endif
