/* What each kernel of a trace comes to on a device, with each launch alone. */
#ifndef ANALYSIS_KERNELS_H
#define ANALYSIS_KERNELS_H

#include "models/launches.h"

struct kernels_entry {
    uint32_t kernel;
    uint64_t launch_count, source_counts[LAUNCH_SOURCES];
    double total_ns;
    /* The rest is about its longest launch. */
    const struct trace_launch *launch;
    double longest_ns;
    struct kernel_work work;
    uint64_t residency;
    double occupancy, waves; /* the first is the share of a unit's work-items */
    const char *scarcest;
    /* These only if that launch has a profile. */
    const struct trace_profile *profile;
    struct estimate estimate;
    struct estimate_phase *phases;
    struct trace_phase total; /* its phases' ops and figures, summed */
};

/* An array of struct kernels_entry for those that are launched, the costliest
 * first. It borrows the trace. */
GArray *kernels_list(const struct launches *launches);

#endif
