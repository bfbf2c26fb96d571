/* What the work-groups of a launch need from a compute unit, and how long one
 * takes there. */
#ifndef MODELS_KERNEL_H
#define MODELS_KERNEL_H

#include "devices/device.h"
#include "traces/trace.h"

/* What work-groups hold while they are resident on a unit. */
struct kernel_footprint {
    uint64_t groups, items, registers, local_bytes;
};

struct kernel_work {
    uint64_t groups;
    struct kernel_footprint footprint; /* of one group */
    double group_ns;                   /* one group with a unit to itself */
    double stall_ns;    /* the part of it that an average warp is at barriers */
    double unit_share;  /* of the unit's throughput, which it uses meanwhile */
    double group_bytes; /* its global traffic */
    double interval_ns; /* the least time between two groups' starts */
};

/* Fails, naming the limit, if not even one group fits. The times are filled in
 * if the kernel has phases or a group time. */
bool kernel_work_of(const struct device *device, const struct trace *trace,
                    const struct trace_launch *launch, struct kernel_work *work,
                    GError **error);

/* Divides a whole launch's time among its waves. */
void kernel_spread_time(const struct device *device, struct kernel_work *work,
                        double time_ns);

/* How many more groups fit on a unit beside `used`; at most a unit's slots. */
uint64_t kernel_room(const struct device_compute *compute,
                     const struct kernel_footprint *used,
                     const struct kernel_footprint *group);

/* How many of its groups fit on an empty unit. */
uint64_t kernel_residency(const struct device_compute *compute,
                          const struct kernel_work *work);

#endif
