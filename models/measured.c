/* An event's times enclose more than a kernel's work: the way to the units and
 * back, and any wait for kernels of other queues. The simulation adds all that
 * again, so it comes off here. */
#include "models/measured.h"

#include "models/copy.h"
#include "models/overlaps.h"
#include "models/steady.h"

#include <math.h>

struct run {
    double start_ns, end_ns;
    double slots, load; /* the shares of the device that it would take alone */
    double *alone_ns;
    uint32_t device;
};

static int64_t end_of(const struct trace_call *call)
{
    return call->ran_start_ns + call->ran_ns;
}

/* Whether `call` was already waiting when `earlier` ended. */
static bool follows_at_once(const struct device_driver *driver,
                            const struct trace_call *earlier,
                            const struct trace_call *call)
{
    /* A timestamp lies between two kernels, and a change of engine otherwise.
     */
    double gap_ns = earlier->op == TRACE_LAUNCH
                        ? driver->timing_overhead_ns / 2
                        : driver->idle_timing_overhead_ns * 2;

    return earlier->ran_ns >= 0 &&
           (double)(call->ran_start_ns - end_of(earlier)) < gap_ns;
}

static double overhead_ns(const struct trace *trace,
                          const struct measured_launch *launch,
                          uint32_t previous)
{
    const struct device_driver *driver = &launch->works->device->driver;
    const struct trace_call *call = TRACE_AT(trace, call, launch->call);
    bool is_busy =
        previous != TRACE_NONE &&
        follows_at_once(driver, TRACE_AT(trace, call, previous), call);

    /* CUPTI times the work itself, but a kernel may be let in early, to wait
     * there for the one before. */
    if (trace_is_cuda(trace))
        return previous == TRACE_NONE
                   ? 0
                   : (double)MAX(0, end_of(TRACE_AT(trace, call, previous)) -
                                        call->ran_start_ns);
    for (uint32_t i = 0; i < call->waits.count && !is_busy; i++)
        is_busy = follows_at_once(
            driver, TRACE_AT(trace, call, trace_listed(trace, call->waits, i)),
            call);
    return is_busy ? driver->timing_overhead_ns
                   : driver->idle_timing_overhead_ns;
}

static struct run describe_run(const struct trace *trace,
                               const struct measured_launch *launch,
                               uint32_t previous)
{
    const struct trace_call *call = TRACE_AT(trace, call, launch->call);
    const struct device *device = launch->works->device;
    struct kernel_work work = measured_work(launch);
    double units = (double)device->compute.units;
    double slots = units * (double)kernel_residency(&device->compute, &work);
    double resident = MIN((double)work.groups, slots);
    struct run run = {.end_ns = (double)end_of(call),
                      .slots = resident / slots,
                      .device = trace_device_of(trace, call)};

    run.start_ns = fmin(run.end_ns, (double)call->ran_start_ns +
                                        overhead_ns(trace, launch, previous));
    if (work.groups > 0)
        run.load = fmin(1, fmax(resident * work.unit_share / units,
                                resident * work.group_bytes / work.group_ns /
                                    device->memory.bytes_per_ns));
    return run;
}

static int by_start(const void *a, const void *b)
{
    const struct run *one = a, *other = b;

    if (one->device != other->device)
        return one->device < other->device ? -1 : 1;
    return (one->start_ns > other->start_ns) -
           (one->start_ns < other->start_ns);
}

/* As the dispatcher has it: slots go to the earliest, and those that have slots
 * share the throughput. */
static void credit(GPtrArray *running, double length_ns)
{
    double parts[DEVICE_MAX_CONCURRENT_KERNELS], free_slots = 1, load = 0;
    guint count = MIN(running->len, G_N_ELEMENTS(parts));

    for (guint i = 0; i < count; i++) {
        const struct run *run = running->pdata[i];

        parts[i] = run->slots > free_slots ? free_slots / run->slots : 1;
        free_slots = MAX(0, free_slots - run->slots);
        load += parts[i] * run->load;
    }
    for (guint i = 0; i < count; i++)
        *((struct run *)running->pdata[i])->alone_ns +=
            length_ns * parts[i] / MAX(1, load);
}

static void run_until(GPtrArray *running, double from_ns, double to_ns)
{
    while (running->len > 0 && from_ns < to_ns) {
        double next_ns = to_ns;

        for (guint i = 0; i < running->len; i++)
            next_ns = MIN(next_ns, ((struct run *)running->pdata[i])->end_ns);
        credit(running, next_ns - from_ns);
        for (guint i = running->len; i-- > 0;)
            if (((struct run *)running->pdata[i])->end_ns <= next_ns)
                g_ptr_array_remove_index(running, i);
        from_ns = next_ns;
    }
}

static void share_out(GArray *runs)
{
    g_autoptr(GPtrArray) running = g_ptr_array_new();

    for (guint i = 1; i < runs->len; i++) {
        const struct run *run = &g_array_index(runs, struct run, i);

        if (by_start(run - 1, run) > 0) {
            g_array_sort(runs, by_start);
            break;
        }
    }
    for (guint i = 0; i < runs->len; i++) {
        struct run *run = &g_array_index(runs, struct run, i);
        bool is_last = i + 1 == runs->len || run[1].device != run->device;

        g_ptr_array_add(running, run);
        run_until(running, run->start_ns, is_last ? INFINITY : run[1].start_ns);
    }
}

void measured_find_alone(const struct trace *trace, const GArray *launches,
                         double *alone_ns, bool *overtakes)
{
    g_autoptr(GArray) runs =
        g_array_sized_new(FALSE, FALSE, sizeof(struct run), launches->len);
    g_autofree uint32_t *latest = trace_new_indices(trace->queues->len);

    for (uint32_t i = 0; runs->len < launches->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        const struct measured_launch *launch =
            &g_array_index(launches, struct measured_launch, runs->len);

        if (launch->call == i) {
            struct run run = describe_run(trace, launch, latest[call->queue]);

            run.alone_ns = &alone_ns[i];
            alone_ns[i] = trace_is_cuda(trace) ? run.end_ns - run.start_ns : 0;
            g_array_append_val(runs, run);
        }
        if (trace_is_command(call->op) && call->ran_ns >= 0)
            latest[call->queue] = i;
    }
    if (trace_is_cuda(trace)) {
        overlaps_undo(trace, launches, alone_ns, overtakes);
    } else {
        share_out(runs);
        g_clear_pointer(&runs, g_array_unref);
        steady_launches(launches, alone_ns);
    }
    for (guint i = 0; i < launches->len; i++) {
        const struct measured_launch *launch =
            &g_array_index(launches, struct measured_launch, i);
        const struct device_compute *compute = &launch->works->device->compute;
        double least_ns = compute->turnaround_cycles / compute->clock_ghz +
                          (double)measured_work(launch).groups *
                              compute->dispatch_interval_ns;

        /* The overhead varies by more than the shortest kernels take. */
        if (alone_ns[launch->call] < least_ns)
            alone_ns[launch->call] =
                fmax(alone_ns[launch->call],
                     fmin((double)TRACE_AT(trace, call, launch->call)->ran_ns,
                          least_ns));
    }
}

double *measured_copies_ns(const struct trace *trace,
                           const struct device *basis)
{
    double *alone_ns = g_new0(double, trace->calls->len);
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(struct run));

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        struct run run = {(double)call->ran_start_ns, (double)end_of(call),
                          .alone_ns = &alone_ns[i]};

        if (!trace_is_transfer(call->op) || call->ran_ns < 0)
            continue;
        if (call->op != TRACE_WRITE && call->op != TRACE_READ) {
            alone_ns[i] = (double)call->ran_ns;
            continue;
        }
        run.device = trace_device_of(trace, call);
        run.load = copy_plan_of(basis, trace, call).bytes_per_ns /
                   copy_capacity_bytes_per_ns(basis, COPY_LINK_BOTH_WAYS);
        g_array_append_val(runs, run);
    }
    share_out(runs);
    return alone_ns;
}

static struct measured_factors weigh(const struct device *device,
                                     const struct trace *trace, uint32_t detail)
{
    const struct device_compute *compute = &device->compute;
    struct kernel_work work;
    double per_unit;

    kernel_work_of(device, trace, detail, &work, NULL);
    per_unit = ceil((double)work.groups / (double)compute->units);
    return (struct measured_factors){
        ceil(per_unit / (double)kernel_residency(compute, &work)) /
            compute->clock_ghz,
        per_unit / (double)compute->lanes / compute->clock_ghz,
        1 / device->memory.bytes_per_ns};
}

struct measured_factors measured_scale(const struct device *target,
                                       const struct trace *trace,
                                       uint32_t detail)
{
    struct measured_factors now = weigh(target, trace, detail);
    struct measured_factors then = weigh(target->original, trace, detail);

    return (struct measured_factors){
        now.waves / then.waves, now.load / then.load, now.memory / then.memory};
}
