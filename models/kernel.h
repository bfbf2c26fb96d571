/* What the work-groups of a launch need from a compute unit, and how long one
 * takes there. */
#ifndef MODELS_KERNEL_H
#define MODELS_KERNEL_H

#include "models/estimate.h"

/* Shorter groups would fall below the precision of late dates. */
#define KERNEL_SHORTEST_GROUP_NS 1.0

/* What work-groups hold while they are resident on a unit. */
struct kernel_footprint {
    uint64_t groups, items, registers, local_bytes;
};

struct kernel_work {
    uint64_t groups, group_size;
    struct kernel_footprint footprint; /* of one group */
    double group_ns;                   /* one group with a unit to itself */
    double stall;      /* the share of it that an average warp is at barriers */
    double unit_share; /* of the unit's throughput, which it uses meanwhile */
    double group_bytes; /* its global traffic */
    double interval_ns; /* the least time between two groups' starts */
};

/* Fails, naming the limit, if not even one group fits. Of the times, only a
 * kernel's own group time is filled in. `detail` is that of a launch. */
bool kernel_work_of(const struct device *device, const struct trace *trace,
                    uint32_t detail, struct kernel_work *work, GError **error);

/* For a launch that has a profile. `phases` has room for its phases, or is
 * NULL. */
struct estimate kernel_estimate(const struct device *device,
                                const struct trace *trace, uint32_t profile,
                                const struct kernel_work *work,
                                struct estimate_phase *phases);

/* The resource of which a unit has least for the groups, such as "registers".
 */
const char *kernel_scarcest(const struct device_compute *compute,
                            const struct kernel_work *work);

/* Divides a whole launch's time among its waves. */
void kernel_spread_time(const struct device *device, struct kernel_work *work,
                        double time_ns);

static inline uint64_t kernel_fit(uint64_t room, uint64_t free_amount,
                                  uint64_t need)
{
    /* Dividing is slow, and mostly needless. */
    if (free_amount < need)
        return 0;
    return free_amount < (__uint128_t)room * need ? free_amount / need : room;
}

/* How many more groups fit on a unit beside `used`; at most a unit's slots. */
static inline uint64_t kernel_room(const struct device_compute *compute,
                                   const struct kernel_footprint *used,
                                   const struct kernel_footprint *group)
{
    uint64_t room =
        compute->groups_per_unit - (group->groups ? used->groups : 0);

    room =
        kernel_fit(room, compute->items_per_unit - used->items, group->items);
    room = kernel_fit(room, compute->registers_per_unit - used->registers,
                      group->registers);
    return kernel_fit(room, compute->local_per_unit_bytes - used->local_bytes,
                      group->local_bytes);
}

/* A count that has wrapped below zero takes groups away. */
static inline void kernel_occupy(struct kernel_footprint *used,
                                 const struct kernel_footprint *group,
                                 uint64_t count)
{
    used->groups += count * group->groups;
    used->items += count * group->items;
    used->registers += count * group->registers;
    used->local_bytes += count * group->local_bytes;
}

/* How many of its groups fit on an empty unit. */
uint64_t kernel_residency(const struct device_compute *compute,
                          const struct kernel_work *work);

#endif
