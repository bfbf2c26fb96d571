#include "models/alone.h"

#include "models/units.h"

#include <math.h>

double alone_time_ns(const struct device *device,
                     const struct kernel_work *work)
{
    g_autoptr(Units) units = units_new(&device->compute);
    struct units_launch launch = {.work = *work, .unplaced = work->groups};
    double now_ns = 0;

    while (launch.unplaced || launch.resident) {
        double then_ns = now_ns;

        units_place(units, &launch);
        units_measure(units);
        launch.pace /=
            fmax(1, units_bytes_per_ns(&launch) / device->memory.bytes_per_ns);
        now_ns += units_next_change_ns(units, &launch);
        units_run(units, &launch, then_ns, now_ns);
    }
    return now_ns;
}

void alone_follow_estimate(const struct device *device,
                           const struct estimate *estimate,
                           struct kernel_work *work)
{
    uint64_t residency = kernel_residency(&device->compute, work);
    uint64_t slots = residency * device->compute.units;
    double last_groups = (double)((work->groups - 1) % slots + 1);
    double last_ns = fmax(estimate->last_ns, KERNEL_SHORTEST_GROUP_NS);
    /* Only a crowded unit can make a full wave slower than the last. */
    double crowding = fmax(1, estimate->full_ns / last_ns);
    double most_per_ns;

    work->interval_ns = 0;
    work->stall = estimate->stall;
    work->group_ns = last_ns;
    work->unit_share = crowding > 1 ? crowding / (double)residency
                                    : estimate->unit_ns / last_ns;
    work->group_ns *= fmax(estimate->time_ns, KERNEL_SHORTEST_GROUP_NS) /
                      alone_time_ns(device, work);
    most_per_ns =
        fmax(last_groups, (double)MIN(work->groups, slots) / crowding) /
        work->group_ns;
    work->group_bytes =
        fmin(estimate->memory_bytes, device->memory.bytes_per_ns / most_per_ns);
}
