#include "sim/cli/kernels_report.h"

#include "traces/quantity.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define HEADING "  %-12s"
#define MAX_RESOURCES 3
#define MAX_CLASSES 4
#define PLURAL(count, ending) (count), (count) == 1 ? "" : (ending)

/* Takes the greatest out of `values`, and returns its index. */
static int take_greatest(double *values, int count, double *value)
{
    int greatest = 0;

    for (int i = 1; i < count; i++)
        greatest = values[i] > values[greatest] ? i : greatest;
    *value = values[greatest];
    values[greatest] = 0;
    return greatest;
}

static void print_time(const struct trace *trace,
                       const struct kernels_entry *entry, double all_ns)
{
    printf("\n%s\n" HEADING, TRACE_AT(trace, kernel, entry->kernel)->function,
           "Time");
    if (entry->source_counts[LAUNCH_UNKNOWN] == entry->launch_count)
        printf("unknown for");
    else
        printf("%s, %.0f%% of the kernels' total, for",
               quantity_format_time(entry->total_ns).text,
               all_ns > 0 ? 100 * entry->total_ns / all_ns : 0);
    printf(" %" PRIu64 " launch%s\n", PLURAL(entry->launch_count, "es"));
    for (enum launch_source i = 0, shown = 0; i < LAUNCH_SOURCES; i++) {
        if (entry->source_counts[i] == 0)
            continue;
        printf(HEADING "%s", shown++ ? "" : "Source", launch_source_words(i));
        if (entry->source_counts[i] < entry->launch_count)
            printf(" (%" PRIu64 ")", entry->source_counts[i]);
        putchar('\n');
    }
}

static void print_occupancy(const struct kernels_entry *entry)
{
    const struct kernel_work *work = &entry->work;

    printf(HEADING, entry->launch_count > 1 ? "Longest" : "Launch");
    if (entry->launch_count > 1)
        printf("%s, ", quantity_format_time(entry->longest_ns).text);
    printf("%" PRIu64 " work-group%s of %" PRIu64 ", %.3g waves\n",
           PLURAL(work->groups, "s"), work->group_size, entry->waves);
    printf(HEADING "%.0f%%, %" PRIu64
                   " work-group%s on a unit, limited by %s\n",
           "Occupancy", 100 * entry->occupancy, PLURAL(entry->residency, "s"),
           entry->scarcest);
    printf(HEADING "each takes %s of local memory with the overhead", "",
           quantity_format_size(work->footprint.local_bytes).text);
    if (work->footprint.registers > 0)
        printf(", and about %" PRIu64 " registers a work-item",
               work->footprint.registers / work->footprint.items);
    putchar('\n');
}

static void print_bottleneck(struct estimate estimate)
{
    printf(HEADING "%s\n" HEADING, "Bottleneck",
           estimate_limit_words(estimate.limit), "Busy");
    for (int rank = 0; rank < MAX_RESOURCES; rank++) {
        double share;
        int resource =
            take_greatest(estimate.utilisations, PHASE_RESOURCES, &share);

        if (rank == 0 || share >= 0.005)
            printf("%s%s %.0f%%", rank ? ", " : "",
                   estimate_limit_words(resource), 100 * share);
    }
    putchar('\n');
}

static void print_work(const struct kernels_entry *entry)
{
    struct trace_phase total = entry->total;
    const double *figures = total.figures;
    double active = entry->profile->widths[WORK_USUAL_WIDTH][WORK_ACTIVE];

    printf(HEADING "%.0f operations a warp", "Work", work_total(total.ops));
    for (int rank = 0; rank < MAX_CLASSES; rank++) {
        double count;
        int class = take_greatest(total.ops, WORK_CLASSES, &count);

        if (count >= 0.5)
            printf("%s%.0f %s", rank ? ", " : ": ", count,
                   work_class_words[class]);
    }
    printf("\n" HEADING "%.0f global and %.0f local bytes a work-item", "",
           figures[WORK_GLOBAL_BYTES], figures[WORK_LOCAL_BYTES]);
    if (figures[WORK_CONFLICTS] > 0)
        printf("; bank conflicts are %.0f%% of local passes",
               100 * figures[WORK_CONFLICTS] /
                   fmax(figures[WORK_CONFLICTS], figures[WORK_LOCAL_PASSES]));
    if (active > 0)
        printf("; %.0f%% of lanes active", 100 * active);
    putchar('\n');
    if (entry->profile->sampled_groups > 0)
        printf(HEADING "%" PRIu64 " of %" PRIu64
                       " work-groups, standard error %.1f%%%s\n",
               "Sample", entry->profile->sampled_groups, entry->profile->groups,
               100 * entry->profile->spread,
               entry->profile->depends_on_data
                   ? "; the work depends on the data"
                   : "");
}

static void print_barriers(const struct trace *trace,
                           const struct kernels_entry *entry)
{
    struct trace_span phases = entry->profile->phases;

    if (entry->estimate.stall == 0)
        return;
    printf(HEADING "warps stall at them for %.0f%% of a work-group's time\n",
           "Barriers", 100 * entry->estimate.stall);
    printf(HEADING "%-12s %-7s %8s %6s %6s\n", "", "phase up to", "fence",
           "passes", "time", "stall");
    for (uint32_t i = 0; i < phases.count; i++) {
        const struct trace_phase *phase =
            TRACE_AT(trace, phase, phases.first + i);
        g_autofree char *end =
            phase->line ? g_strdup_printf("line %u", phase->line)
            : phase->fence
                ? g_strdup_printf("barrier %u", i + 1)
                : g_strdup(i + 1 < phases.count ? "the next" : "the end");

        printf(HEADING "%-12s %-7s %8.6g %5.0f%% %5.0f%%\n", "", end,
               phase->fence ? work_fence_words[phase->fence / 2] : "",
               phase->repeat, 100 * entry->phases[i].time,
               100 * entry->phases[i].stall);
    }
}

void kernels_report_as_text(const struct launches *launches,
                            const GArray *entries, const char *options)
{
    const struct trace *trace = launches->trace;
    double all_ns = 0;

    printf("%s on %s%s%s%s\n", trace->path, launches->device->name,
           *options ? " with " : "", options,
           entries->len ? "" : " launches no kernel");
    for (guint i = 0; i < entries->len; i++)
        all_ns += g_array_index(entries, struct kernels_entry, i).total_ns;
    for (guint i = 0; i < entries->len; i++) {
        const struct kernels_entry *entry =
            &g_array_index(entries, struct kernels_entry, i);

        print_time(trace, entry, all_ns);
        if (entry->work.groups > 0)
            print_occupancy(entry);
        if (entry->profile) {
            print_bottleneck(entry->estimate);
            print_work(entry);
            print_barriers(trace, entry);
        }
        for (guint j = 0; j < trace->faults->len; j++) {
            g_autofree char *text =
                trace_describe_fault(trace, TRACE_AT(trace, fault, j));

            if (TRACE_AT(trace, fault, j)->kernel == entry->kernel)
                printf(HEADING "%s\n", "FAULT", text);
        }
    }
}
