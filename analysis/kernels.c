#include "analysis/kernels.h"

static void clear_entry(void *entry)
{
    g_free(((struct kernels_entry *)entry)->phases);
}

static void add_launch(struct kernels_entry *entry,
                       const struct launches *launches, uint32_t index)
{
    const struct trace_call *call = TRACE_AT(launches->trace, call, index);
    const struct launch_time *time = &launches->times[index];

    if (entry->work.groups == 0 || time->alone_ns > entry->longest_ns) {
        entry->launch = trace_launch_of(launches->trace, call);
        entry->kernel = entry->launch->kernel;
        entry->longest_ns = time->alone_ns;
        entry->work = launches_shared_work(launches, call);
    }
    entry->launch_count++;
    entry->source_counts[time->source]++;
    entry->total_ns += time->alone_ns;
}

static void add_profile(struct kernels_entry *entry,
                        const struct launches *launches)
{
    const struct trace *trace = launches->trace;
    const struct trace_profile *profile =
        TRACE_AT(trace, profile, entry->launch->profile);

    entry->profile = profile;
    entry->phases = g_new0(struct estimate_phase, profile->phases.count);
    entry->estimate =
        kernel_estimate(launches->device, trace, entry->launch->profile,
                        &entry->work, entry->phases);
    for (uint32_t i = 0; i < profile->phases.count; i++) {
        const struct trace_phase *phase =
            TRACE_AT(trace, phase, profile->phases.first + i);

        for (int j = 0; j < WORK_CLASSES; j++)
            entry->total.ops[j] += phase->repeat * phase->ops[j];
        for (int j = 0; j < WORK_FIGURES; j++)
            entry->total.figures[j] += phase->repeat * phase->figures[j];
    }
}

static void complete(struct kernels_entry *entry,
                     const struct launches *launches)
{
    const struct device_compute *compute = &launches->device->compute;

    if (entry->work.groups == 0)
        return;
    entry->residency = kernel_residency(compute, &entry->work);
    entry->scarcest = kernel_scarcest(compute, &entry->work);
    entry->occupancy =
        (double)(entry->residency * entry->work.footprint.items) /
        (double)compute->items_per_unit;
    entry->waves = (double)entry->work.groups /
                   (double)(entry->residency * compute->units);
    if (entry->launch->profile != TRACE_NONE)
        add_profile(entry, launches);
}

static int by_time(const void *a, const void *b)
{
    const struct kernels_entry *one = a, *other = b;

    return (one->total_ns < other->total_ns) -
           (one->total_ns > other->total_ns);
}

GArray *kernels_list(const struct launches *launches)
{
    const struct trace *trace = launches->trace;
    g_autofree struct kernels_entry *all =
        g_new0(struct kernels_entry, trace->kernels->len);
    GArray *entries = g_array_new(FALSE, FALSE, sizeof *all);

    g_array_set_clear_func(entries, clear_entry);
    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        if (call->op == TRACE_LAUNCH)
            add_launch(&all[trace_launch_of(trace, call)->kernel], launches, i);
    }
    for (guint i = 0; i < trace->kernels->len; i++) {
        complete(&all[i], launches);
        if (all[i].launch_count > 0)
            g_array_append_val(entries, all[i]);
    }
    g_array_sort(entries, by_time);
    return entries;
}
