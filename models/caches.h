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

/* Of one work-group. */
struct caches_traffic {
    double port_cycles; /* on the way from and to its unit */
    double cache_ns, memory_ns, atomics_ns; /* for which it occupies each */
    double memory_bytes;
    /* The mean wait for what the group has not touched before, with the memory
     * idle; and the share of such waits that reach the memory. */
    double fetch_cycles, fetch_misses;
    double queue_cycles, queue_spread_cycles;
    double spread_cycles; /* the slowest of its warps waits this much longer */
    double reload_cycles, reload_misses; /* the same, for what it has touched */
};

struct caches_traffic caches_traffic_of(const struct device *device,
                                        const struct caches_launch *launch);

#endif
