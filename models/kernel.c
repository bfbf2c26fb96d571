#include "models/kernel.h"

#include <inttypes.h>
#include <math.h>

/* Shorter groups would fall below the precision of late dates. */
#define SHORTEST_GROUP_NS 1.0

static uint64_t divide_up(uint64_t total, uint64_t part)
{
    return (total + part - 1) / part;
}

static uint64_t fit(uint64_t room, uint64_t free_amount, uint64_t need)
{
    return need ? MIN(room, free_amount / need) : room;
}

uint64_t kernel_room(const struct device_compute *compute,
                     const struct kernel_footprint *used,
                     const struct kernel_footprint *group)
{
    uint64_t room =
        compute->groups_per_unit - (group->groups ? used->groups : 0);

    room = fit(room, compute->items_per_unit - used->items, group->items);
    room = fit(room, compute->registers_per_unit - used->registers,
               group->registers);
    return fit(room, compute->local_per_unit_bytes - used->local_bytes,
               group->local_bytes);
}

uint64_t kernel_residency(const struct device_compute *compute,
                          const struct kernel_work *work)
{
    return kernel_room(compute, &(struct kernel_footprint){0},
                       &work->footprint);
}

/* Returns the size of a group. A launch with no global size is one group. */
static uint64_t count_groups(const struct device *device,
                             const struct trace_shape *shape, uint64_t *groups)
{
    uint64_t items =
        MAX(1, shape->global[0] * shape->global[1] * shape->global[2]);

    if (shape->group[0] == 0) {
        uint64_t size =
            MIN(device->driver.group_size, device->compute.max_group_size);

        *groups = divide_up(items, size);
        return MIN(size, items);
    }
    *groups = 1;
    for (int i = 0; i < 3; i++)
        *groups *= MAX(1, divide_up(shape->global[i], shape->group[i]));
    return shape->group[0] * shape->group[1] * shape->group[2];
}

static double local_bytes_of(const struct trace *trace,
                             const struct trace_launch *launch)
{
    double bytes = (double)TRACE_AT(trace, kernel, launch->kernel)->local_bytes;

    for (uint32_t i = 0; i < launch->args.count; i++) {
        const struct trace_arg *arg =
            TRACE_AT(trace, arg, launch->args.first + i);

        if (arg->kind == TRACE_ARG_LOCAL)
            bytes += (double)arg->value;
    }
    return bytes;
}

struct demand {
    double need;
    uint64_t limit;
    const char *what, *key;
};

static bool check_demands(const struct demand *demands, size_t count,
                          GError **error)
{
    for (size_t i = 0; i < count; i++)
        if (demands[i].need > (double)demands[i].limit)
            return FAIL(error, "a work-group needs %.0f %s, but %s is %" PRIu64,
                        demands[i].need, demands[i].what, demands[i].key,
                        demands[i].limit);
    return true;
}

static bool find_footprint(const struct device_compute *compute,
                           const struct trace *trace,
                           const struct trace_launch *launch, uint64_t size,
                           struct kernel_footprint *footprint, GError **error)
{
    /* A unit hands out whole warps. */
    uint64_t items = divide_up(size, compute->simd_width) * compute->simd_width;
    double registers =
        (double)items *
        (double)TRACE_AT(trace, kernel, launch->kernel)->registers;
    double own_bytes = local_bytes_of(trace, launch);
    double held_bytes = own_bytes + (double)compute->local_overhead_bytes;
    const struct demand demands[] = {
        {(double)size, compute->max_group_size, "work-items",
         "compute.max_group_size"},
        {(double)launch->shape.group[2], compute->max_group_depth,
         "work-items in its third dimension", "compute.max_group_depth"},
        {own_bytes, compute->max_local_bytes, "bytes of local memory",
         "compute.max_local"},
        {(double)items, compute->items_per_unit, "work-item slots",
         "compute.items_per_unit"},
        {registers, compute->registers_per_unit, "registers",
         "compute.registers_per_unit"},
        {held_bytes, compute->local_per_unit_bytes,
         "bytes of local memory with the overhead", "compute.local_per_unit"},
    };

    if (!check_demands(demands, G_N_ELEMENTS(demands), error))
        return false;
    *footprint = (struct kernel_footprint){1, items, (uint64_t)registers,
                                           (uint64_t)held_bytes};
    return true;
}

struct phase_cycles {
    double path;  /* with the unit to itself */
    double issue; /* for which it occupies the unit */
    double stall;
};

static struct phase_cycles time_phase(const struct device *device,
                                      const struct trace_phase *phase,
                                      double items)
{
    const struct device_compute *compute = &device->compute;
    double issue =
        items * fmax(phase->ops / (double)compute->lanes,
                     phase->local_bytes / (double)compute->local_width_bytes);
    double load = phase->global_bytes > 0 ? device->memory.latency_cycles : 0;
    /* A warp starts at most one operation a cycle. */
    double warp = fmax(phase->chain_ops * compute->op_cycles, phase->ops);
    double even = fmax(warp, issue) + load;
    double slowest =
        phase->ops > 0 ? warp * phase->slowest_ops / phase->ops : 0;
    double arrivals =
        items / (double)compute->simd_width * compute->barrier_per_warp_cycles;
    double path;

    /* With no barrier, a warp that was slow in one phase catches up later. */
    if (phase->fence == TRACE_NO_BARRIER)
        return (struct phase_cycles){even, issue, 0};
    path = fmax(slowest, issue) + load + compute->barrier_cycles + arrivals;
    if (phase->fence == TRACE_FENCE_GLOBAL)
        path += compute->global_fence_cycles;
    return (struct phase_cycles){path, issue + arrivals, path - even};
}

static void time_phases(const struct device *device, const struct trace *trace,
                        struct trace_span phases, uint64_t size,
                        struct kernel_work *work)
{
    struct phase_cycles total = {.path = device->compute.turnaround_cycles};

    for (uint32_t i = 0; i < phases.count; i++) {
        const struct trace_phase *phase =
            TRACE_AT(trace, phase, phases.first + i);
        struct phase_cycles cycles =
            time_phase(device, phase, (double)work->footprint.items);

        total.path += phase->repeat * cycles.path;
        total.issue += phase->repeat * cycles.issue;
        total.stall += phase->repeat * cycles.stall;
        work->group_bytes += phase->repeat * phase->global_bytes * (double)size;
    }
    work->group_ns = total.path / device->compute.clock_ghz;
    work->stall_ns = total.stall / device->compute.clock_ghz;
    work->unit_share = total.path > 0 ? total.issue / total.path : 0;
}

bool kernel_work_of(const struct device *device, const struct trace *trace,
                    const struct trace_launch *launch, struct kernel_work *work,
                    GError **error)
{
    const struct trace_kernel *kernel = TRACE_AT(trace, kernel, launch->kernel);
    uint64_t size;

    *work = (struct kernel_work){0};
    if (launch->shape.is_empty)
        return true;
    size = count_groups(device, &launch->shape, &work->groups);
    if (!find_footprint(&device->compute, trace, launch, size, &work->footprint,
                        error))
        return false;
    if (kernel->phases.count > 0)
        time_phases(device, trace, kernel->phases, size, work);
    else
        work->group_ns = (double)kernel->group_time_ns;
    work->group_ns = fmax(work->group_ns, SHORTEST_GROUP_NS);
    work->interval_ns = device->compute.dispatch_interval_ns;
    return true;
}

void kernel_spread_time(const struct device *device, struct kernel_work *work,
                        double time_ns)
{
    uint64_t slots =
        device->compute.units * kernel_residency(&device->compute, work);
    uint64_t waves = divide_up(work->groups, slots);
    uint64_t most_waves = (uint64_t)fmax(1, time_ns / SHORTEST_GROUP_NS);

    *work = (struct kernel_work){
        .groups = waves > most_waves ? most_waves * slots : work->groups,
        .footprint = work->footprint,
        .group_ns = time_ns / (double)CLAMP(waves, 1, most_waves)};
}
