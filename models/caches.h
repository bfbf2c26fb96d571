/* Where the global traffic of a profiled work-group is served on a device: by
 * its unit's cache, by the cache that all units share, or by the memory. */
#ifndef MODELS_CACHES_H
#define MODELS_CACHES_H

#include "devices/device.h"
#include "traces/trace.h"

/* A launch as the caches see it. */
struct caches_launch {
    const struct trace *trace;
    const struct trace_profile *profile;
    double groups, group_size;
    double resident;      /* groups on a unit */
    double local_bytes;   /* that they take together */
    double request_scale; /* for the device's SIMD width */
};

struct caches_wait {
    double cycles;   /* with the memory idle */
    double queueing; /* what that grows by with the memory half busy */
};

/* Of one work-group. */
struct caches_traffic {
    double port_cycles;  /* on the way from and to its unit */
    double store_cycles; /* the part of those that writes take */
    double cache_ns, memory_ns, atomics_ns; /* for which it occupies each */
    double memory_bytes;
    /* A warp's mean wait for what the group has not touched before, and for
     * what it has; and how much longer the slowest warp's first kind is. */
    struct caches_wait fetch, reload, spread;
};

struct caches_traffic caches_traffic_of(const struct device *device,
                                        const struct caches_launch *launch);

#endif
