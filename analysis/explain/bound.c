/* Each load is a sum of demands, divided by a capacity that the simulator never
 * exceeds. */
#include "analysis/explain/bound.h"

#include "models/copy.h"
#include "models/replay.h"

#include <math.h>

/* These follow the copy_resources. */
enum {
    EVEN_ENGINES = COPY_RESOURCES,
    ODD_ENGINES,
    THROUGHPUT,
    GROUP_SLOTS,
    ITEM_SLOTS,
    REGISTERS,
    LOCAL_MEMORY,
    KERNEL_SLOTS,
    LONGEST,
    RESOURCES
};

static const char *name_resource(const struct device *device, int resource)
{
    static const char *const names[RESOURCES] = {
        [COPY_MEMORY] = "memory bandwidth",
        [COPY_LINK_WRITES] = "the link to the device",
        [COPY_LINK_READS] = "the link to the host",
        [COPY_LINK_BOTH_WAYS] = "the link, both ways",
        [EVEN_ENGINES] = "the copy engines that write",
        [ODD_ENGINES] = "the copy engines that read",
        [THROUGHPUT] = "the compute units",
        [GROUP_SLOTS] = "work-group slots",
        [ITEM_SLOTS] = "work-item slots",
        [REGISTERS] = "registers",
        [LOCAL_MEMORY] = "local memory",
        [KERNEL_SLOTS] = "the limit on concurrent kernels",
        [LONGEST] = "the longest command"};

    if (resource == EVEN_ENGINES && device->copy_engines == 1)
        return "the copy engine";
    return names[resource];
}

static double share(uint64_t need, uint64_t capacity)
{
    return need ? (double)need / (double)capacity : 0;
}

/* No work-group is faster than with a unit to itself. */
static void add_launch(double *loads_ns, const struct launches *launches,
                       uint32_t call)
{
    const struct device *device = launches->device;
    const struct device_compute *compute = &device->compute;
    struct kernel_work work = launches_work(launches, call);
    const struct kernel_footprint *held = &work.footprint;
    double each_ns =
        (double)work.groups * work.group_ns / (double)compute->units;

    loads_ns[THROUGHPUT] += each_ns * work.unit_share;
    loads_ns[GROUP_SLOTS] +=
        each_ns * share(held->groups, compute->groups_per_unit);
    loads_ns[ITEM_SLOTS] +=
        each_ns * share(held->items, compute->items_per_unit);
    loads_ns[REGISTERS] +=
        each_ns * share(held->registers, compute->registers_per_unit);
    loads_ns[LOCAL_MEMORY] +=
        each_ns * share(held->local_bytes, compute->local_per_unit_bytes);
    loads_ns[KERNEL_SLOTS] +=
        launches->times[call].alone_ns / (double)compute->concurrent_kernels;
    loads_ns[COPY_MEMORY] +=
        (double)work.groups * work.group_bytes / device->memory.bytes_per_ns;
}

static void add_copy(double *loads_ns, const struct device *device,
                     struct copy_plan plan, unsigned engine, double alone_ns)
{
    for (enum copy_resource i = 0; i < COPY_RESOURCES; i++)
        if (copy_route_uses(plan.route, i))
            loads_ns[i] += plan.bytes / copy_capacity_bytes_per_ns(device, i);
    if (engine >= TIMELINE_FIRST_COPY_ENGINE) {
        unsigned side = (engine - TIMELINE_FIRST_COPY_ENGINE) % 2;
        uint64_t engines = (device->copy_engines + 1 - side) / 2;

        loads_ns[EVEN_ENGINES + side] += alone_ns / (double)engines;
    }
}

static void add_command(double *loads_ns, const struct explain_run *run,
                        uint32_t index)
{
    const struct device *device = run->launches->device;
    const struct trace_call *call = TRACE_AT(run->trace, call, index);
    const struct timeline_call *times = &run->timeline->calls[index];
    double alone_ns = call->op == TRACE_LAUNCH
                          ? run->launches->times[index].alone_ns
                          : (double)times->alone_ns;

    loads_ns[LONGEST] = MAX(loads_ns[LONGEST], alone_ns);
    if (!device->has_contention || run->launches->overtakes[index])
        return;
    if (call->op == TRACE_LAUNCH)
        add_launch(loads_ns, run->launches, index);
    else
        add_copy(loads_ns, device,
                 replay_copy(run->launches, index,
                             copy_plan_of(device, run->trace, call)),
                 times->engine, alone_ns);
}

/* The loads of each device, and after them that of each thread. */
static void add_loads(double *loads_ns, const struct explain_run *run)
{
    const struct trace *trace = run->trace;
    const struct device *device = run->launches->device;
    double *threads_ns = loads_ns + (size_t)RESOURCES * trace->devices->len;

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        /* Time that counts from another thread may have passed already. */
        threads_ns[call->thread] +=
            (trace_think_from(trace, call).count ? 0 : (double)call->think_ns) +
            round(call->other_calls * device->host.other_ns) +
            round(replay_call_ns(run->launches, call));
        if (run->timeline->calls[i].engine != TIMELINE_NO_ENGINE)
            add_command(loads_ns +
                            (size_t)RESOURCES * trace_device_of(trace, call),
                        run, i);
    }
    for (guint i = 0; i < run->timeline->moves->len; i++) {
        const struct timeline_move *move =
            &g_array_index(run->timeline->moves, struct timeline_move, i);
        /* The timeline does not say if it was pinned, so it is taken to be. */
        struct copy_plan plan =
            copy_over_link(device, move->bytes, move->is_to_host, true);

        add_copy(loads_ns + (size_t)RESOURCES * move->device, device, plan,
                 move->engine, plan.bytes / plan.bytes_per_ns);
    }
}

int64_t bound_ns(const struct explain_run *run, char **resource)
{
    const struct trace *trace = run->trace;
    guint of_devices = RESOURCES * trace->devices->len;
    guint count = of_devices + trace->threads->len, top = 0;
    g_autofree double *loads_ns = g_new0(double, count + 1);

    add_loads(loads_ns, run);
    /* Of loads that differ only by rounding, the first is named. */
    for (guint i = 0; i < count; i++)
        top = loads_ns[i] > loads_ns[top] + 0.5 ? i : top;
    if (loads_ns[top] == 0)
        *resource = g_strdup("nothing");
    else if (top >= of_devices)
        *resource = g_strconcat("host thread ",
                                trace->threads->pdata[top - of_devices], NULL);
    else
        *resource = g_strconcat(
            name_resource(run->launches->device, (int)(top % RESOURCES)),
            trace->devices->len > 1 ? " of " : NULL,
            TRACE_AT(trace, device, top / RESOURCES)->name, NULL);
    return llround(loads_ns[top]);
}
