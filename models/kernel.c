#include "models/kernel.h"

#include "traces/shapes.h"

#include <inttypes.h>
#include <math.h>

static uint64_t divide_up(uint64_t total, uint64_t part)
{
    return (total + part - 1) / part;
}

uint64_t kernel_residency(const struct device_compute *compute,
                          const struct kernel_work *work)
{
    return kernel_room(compute, &(struct kernel_footprint){0},
                       &work->footprint);
}

const char *kernel_scarcest(const struct device_compute *compute,
                            const struct kernel_work *work)
{
    const struct kernel_footprint *group = &work->footprint;
    uint64_t residency = kernel_residency(compute, work);

    if (kernel_fit(residency + 1, compute->items_per_unit, group->items) ==
        residency)
        return "work-items";
    if (compute->groups_per_unit == residency)
        return "work-groups";
    return kernel_fit(residency + 1, compute->registers_per_unit,
                      group->registers) == residency
               ? "registers"
               : "local memory";
}

/* A launch with no global size is one group. */
static void count_groups(const struct device *device,
                         const struct trace_shape *given,
                         struct kernel_work *work)
{
    struct trace_shape shape = trace_choose_group(
        *given, MIN(device->driver.group_size, device->compute.max_group_size));

    work->groups = work->group_size = 1;
    for (int i = 0; i < 3; i++) {
        work->groups *= MAX(1, divide_up(shape.global[i], shape.group[i]));
        work->group_size *= shape.group[i];
    }
}

/* A profile only estimates them, and a compiler would make a group fit. */
static uint64_t registers_of(const struct device_compute *compute,
                             const struct trace *trace,
                             const struct trace_launch *launch, uint64_t items)
{
    uint64_t step = compute->register_step;
    uint64_t given = TRACE_AT(trace, kernel, launch->kernel)->registers;

    if (given > 0 || launch->profile == TRACE_NONE)
        return divide_up(given, step) * step;
    return step *
           MIN(divide_up(TRACE_AT(trace, profile, launch->profile)->registers,
                         step),
               compute->registers_per_unit / items / step);
}

static double local_bytes_of(const struct trace *trace, uint32_t detail)
{
    const struct trace_launch *launch = trace_launch_at(trace, detail);
    double bytes = (double)TRACE_AT(trace, kernel, launch->kernel)->local_bytes;

    for (uint32_t i = 0; i < launch->args.count; i++)
        if (TRACE_AT(trace, arg, launch->args.first + i)->kind ==
            TRACE_ARG_LOCAL)
            bytes += (double)*trace_arg_value(trace, detail, i);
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
                           const struct trace_launch *launch, double own_bytes,
                           struct kernel_work *work, GError **error)
{
    uint64_t size = work->group_size;
    /* A unit hands out whole warps. */
    uint64_t items = divide_up(size, compute->simd_width) * compute->simd_width;
    double registers =
        (double)items * (double)registers_of(compute, trace, launch, items);
    double held_bytes = own_bytes + (double)compute->local_overhead_bytes;
    const struct demand demands[] = {
        {(double)size, compute->max_group_size, "work-items",
         "compute.max_group_size"},
        {(double)launch->shape.group[2], compute->max_group_depth,
         "work-items in its third dimension", "compute.max_group_depth"},
        /* That limit is OpenCL's. */
        {trace_is_cuda(trace) ? 0 : own_bytes, compute->max_local_bytes,
         "bytes of local memory", "compute.max_local"},
        {(double)items, compute->items_per_unit, "work-item slots",
         "compute.items_per_unit"},
        {registers, compute->registers_per_unit, "registers",
         "compute.registers_per_unit"},
        {held_bytes, compute->local_per_unit_bytes,
         "bytes of local memory with the overhead", "compute.local_per_unit"},
    };

    if (!check_demands(demands, G_N_ELEMENTS(demands), error))
        return false;
    work->footprint = (struct kernel_footprint){1, items, (uint64_t)registers,
                                                (uint64_t)held_bytes};
    return true;
}

bool kernel_work_of(const struct device *device, const struct trace *trace,
                    uint32_t detail, struct kernel_work *work, GError **error)
{
    struct trace_launch room;
    const struct trace_launch *launch =
        shapes_whole_launch(trace, detail, &room);
    const struct trace_kernel *kernel = TRACE_AT(trace, kernel, launch->kernel);

    *work = (struct kernel_work){0};
    if (launch->shape.is_empty)
        return true;
    count_groups(device, &launch->shape, work);
    work->group_ns =
        fmax((double)kernel->group_time_ns, KERNEL_SHORTEST_GROUP_NS);
    work->interval_ns = device->compute.dispatch_interval_ns;
    return find_footprint(&device->compute, trace, launch,
                          local_bytes_of(trace, detail), work, error);
}

struct estimate kernel_estimate(const struct device *device,
                                const struct trace *trace, uint32_t profile,
                                const struct kernel_work *work,
                                struct estimate_phase *phases)
{
    struct estimate_launch launch = {trace,
                                     TRACE_AT(trace, profile, profile),
                                     work->groups,
                                     work->group_size,
                                     kernel_residency(&device->compute, work),
                                     work->footprint.local_bytes};

    return estimate_launch(device, &launch, phases);
}

void kernel_spread_time(const struct device *device, struct kernel_work *work,
                        double time_ns)
{
    uint64_t slots =
        device->compute.units * kernel_residency(&device->compute, work);
    uint64_t waves = divide_up(work->groups, MAX(1, slots));
    uint64_t most_waves = (uint64_t)fmax(1, time_ns / KERNEL_SHORTEST_GROUP_NS);

    *work = (struct kernel_work){
        .groups = waves > most_waves ? most_waves * slots : work->groups,
        .group_size = work->group_size,
        .footprint = work->footprint,
        .group_ns = time_ns / (double)CLAMP(waves, 1, most_waves)};
}
