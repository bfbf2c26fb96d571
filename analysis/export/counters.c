#include "analysis/export/counters.h"

#include "analysis/radix.h"

#include <math.h>

#define ONE 1000

const char *counters_name(enum counters_kind kind)
{
    static const char *const names[COUNTERS_KINDS] = {
        "kernels running", "occupancy %", "copy engines busy"};

    return names[kind];
}

static void add_use(GArray *changes, struct counters_sample use, int64_t end_ns)
{
    g_array_append_val(changes, use);
    use.date_ns = end_ns;
    use.thousandths = -use.thousandths;
    g_array_append_val(changes, use);
}

static double occupancy_of(const struct launches *launches,
                           const struct trace_call *call)
{
    const struct device_compute *compute = &launches->device->compute;
    struct kernel_work work = launches_shared_work(launches, call);
    uint64_t resident =
        MIN(work.groups, compute->units * kernel_residency(compute, &work));

    return (double)(resident * work.footprint.items) /
           (double)(compute->units * compute->items_per_unit);
}

static void add_command(const struct export_source *source, uint32_t index,
                        GArray *changes)
{
    const struct trace_call *call = TRACE_AT(source->trace, call, index);
    const struct timeline_call *times = &source->timeline->calls[index];
    struct counters_sample use = {times->start_ns, ONE,
                                  trace_device_of(source->trace, call),
                                  COUNTERS_COPY_ENGINES};

    if (times->engine >= TIMELINE_FIRST_COPY_ENGINE)
        add_use(changes, use, times->end_ns);
    if (call->op != TRACE_LAUNCH)
        return;
    use.kind = COUNTERS_KERNELS;
    add_use(changes, use, times->end_ns);
    use.kind = COUNTERS_OCCUPANCY;
    use.thousandths = llround(100 * ONE * occupancy_of(source->launches, call));
    add_use(changes, use, times->end_ns);
}

static uint64_t counter_of(const void *data)
{
    const struct counters_sample *sample = data;

    return sample->device * COUNTERS_KINDS + sample->kind;
}

static uint64_t date_of(const void *sample)
{
    return radix_key_of_date(((const struct counters_sample *)sample)->date_ns);
}

/* Each counter's changes add up to nothing, so one sum serves them all. */
static void add_up(GArray *changes)
{
    int64_t sum = 0;
    guint kept = 0;

    radix_sort_in_groups(changes, sizeof(struct counters_sample), counter_of,
                         date_of);
    for (guint i = 0; i < changes->len; i++) {
        struct counters_sample *change =
            &g_array_index(changes, struct counters_sample, i);

        sum += change->thousandths;
        change->thousandths =
            change->kind == COUNTERS_OCCUPANCY ? MIN(sum, 100L * ONE) : sum;
        if (i + 1 == changes->len || change[1].date_ns != change->date_ns ||
            counter_of(change + 1) != counter_of(change))
            g_array_index(changes, struct counters_sample, kept++) = *change;
    }
    g_array_set_size(changes, kept);
}

GArray *counters_new(const struct export_source *source)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(struct counters_sample));
    const GArray *moves = source->timeline->moves;

    for (uint32_t i = source->first; i < source->end; i++)
        if (source->timeline->calls[i].engine != TIMELINE_NO_ENGINE)
            add_command(source, i, changes);
    for (guint i = 0; i < moves->len; i++) {
        const struct timeline_move *move =
            &g_array_index(moves, struct timeline_move, i);

        if (move->call >= source->first && move->call < source->end &&
            move->engine >= TIMELINE_FIRST_COPY_ENGINE)
            add_use(changes,
                    (struct counters_sample){move->start_ns, ONE, move->device,
                                             COUNTERS_COPY_ENGINES},
                    move->end_ns);
    }
    add_up(changes);
    return changes;
}
