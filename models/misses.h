/* Which caches of a device have what a profiled work-group asks for. */
#ifndef MODELS_MISSES_H
#define MODELS_MISSES_H

#include "devices/device.h"
#include "traces/trace.h"

/* A launch as the caches see it. Its profile has streams. */
struct misses_launch {
    const struct device *device;
    const struct trace_stream *streams;
    uint32_t stream_count;
    double groups;
    double resident;     /* groups on a unit */
    double group_scale;  /* the size of its groups over that of the profile's */
    double launch_scale; /* the same for the whole launch */
    double local_bytes;  /* that a unit sets aside */
};

struct misses {
    double unit, shared; /* that pass each cache */
    double far;          /* that pass the near part of the shared one */
    double unit_awaited; /* `unit`, as the warps that wait see it */
    double awaited;      /* that wait for the memory, if for another's miss */
    double of_reuse; /* that pass both, of what another group touched before */
};

/* As shares of what a group touches for the first time. */
struct misses misses_at_first(const struct misses_launch *launch,
                              const struct trace_stream *stream);

/* In sectors that a group reads again. Only `unit` and `shared` are set. */
struct misses misses_later(const struct misses_launch *launch,
                           const struct trace_stream *stream);

double misses_groups_at_once(const struct misses_launch *launch);

/* What one group touches, and what they all do. */
double misses_own_bytes(const struct misses_launch *launch,
                        const struct trace_stream *stream);
double misses_footprint_bytes(const struct misses_launch *launch,
                              const struct trace_stream *stream);

static inline double misses_ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

#endif
