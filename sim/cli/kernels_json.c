#include "sim/cli/kernels_report.h"
#include "sim/cli/report.h"

static void set_real(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, json_real(value));
}

static json_t *describe_phases(const struct trace *trace,
                               const struct kernels_entry *entry)
{
    json_t *phases = json_array();

    for (uint32_t i = 0; i < entry->profile->phases.count; i++) {
        const struct trace_phase *phase =
            TRACE_AT(trace, phase, entry->profile->phases.first + i);

        json_array_append_new(
            phases,
            json_pack("{ss? sI sf sf sf}", "fence",
                      phase->fence ? work_fence_words[phase->fence / 2] : NULL,
                      "line", (json_int_t)phase->line, "passes", phase->repeat,
                      "time", entry->phases[i].time, "stall",
                      entry->phases[i].stall));
    }
    return phases;
}

static void add_profile(json_t *launch, const struct trace *trace,
                        const struct kernels_entry *entry)
{
    json_t *busy = report_add_object(launch, "busy");
    json_t *ops = report_add_object(launch, "ops");

    json_object_set_new(launch, "bottleneck",
                        json_string(estimate_limit_key(entry->estimate.limit)));
    for (int i = 0; i < PHASE_RESOURCES; i++)
        set_real(busy, estimate_limit_key(i), entry->estimate.utilisations[i]);
    for (int i = 0; i < WORK_CLASSES; i++)
        if (entry->total.ops[i] > 0)
            set_real(ops, work_class_words[i], entry->total.ops[i]);
    set_real(launch, "modelled_ns", entry->estimate.time_ns);
    set_real(launch, "global_bytes", entry->total.figures[WORK_GLOBAL_BYTES]);
    set_real(launch, "local_bytes", entry->total.figures[WORK_LOCAL_BYTES]);
    set_real(launch, "barrier_stall", entry->estimate.stall);
    json_object_set_new(launch, "depends_on_data",
                        json_boolean(entry->profile->depends_on_data));
    json_object_set_new(launch, "phases", describe_phases(trace, entry));
}

static json_t *describe_faults(const struct trace *trace, uint32_t kernel)
{
    json_t *faults = json_array();

    for (guint i = 0; i < trace->faults->len; i++) {
        const struct trace_fault *fault = TRACE_AT(trace, fault, i);

        if (fault->kernel == kernel)
            json_array_append_new(
                faults, json_pack("{ss ss? sI ss}", "kind",
                                  work_fault_words[fault->kind], "file",
                                  fault->file, "line", (json_int_t)fault->line,
                                  "text", fault->text));
    }
    return faults;
}

static json_t *describe_kernel(const struct trace *trace,
                               const struct kernels_entry *entry)
{
    const struct trace_kernel *kernel = TRACE_AT(trace, kernel, entry->kernel);
    const struct kernel_work *work = &entry->work;
    json_t *root = json_pack(
        "{ss sI sf ss? so}", "name", kernel->function, "launches",
        (json_int_t)entry->launch_count, "time_ns", entry->total_ns, "access",
        kernel->access, "faults", describe_faults(trace, entry->kernel));
    json_t *launch;

    report_add_sources(report_add_object(root, "sources"),
                       entry->source_counts);
    if (work->groups == 0)
        return root;
    launch = json_pack(
        "{sf sI sI sf sI sf ss sI}", "time_ns", entry->longest_ns,
        "work_groups", (json_int_t)work->groups, "group_size",
        (json_int_t)work->group_size, "waves", entry->waves, "groups_per_unit",
        (json_int_t)entry->residency, "occupancy", entry->occupancy,
        "limited_by", entry->scarcest, "registers",
        (json_int_t)(work->footprint.registers / work->footprint.items));
    if (entry->profile)
        add_profile(launch, trace, entry);
    json_object_set_new(root, "longest", launch);
    return root;
}

void kernels_report_as_json(const struct launches *launches,
                            const GArray *entries, const char *options)
{
    json_t *root = report_new_json(launches, options), *kernels = json_array();

    for (guint i = 0; i < entries->len; i++)
        json_array_append_new(
            kernels,
            describe_kernel(launches->trace,
                            &g_array_index(entries, struct kernels_entry, i)));
    json_object_set_new(root, "kernels", kernels);
    report_print_json(root);
}
