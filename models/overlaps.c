/* A kernel that found half its slots taken may have needed twice the waves, or
 * not one more. So each cluster of overlapping kernels is dispatched from its
 * recorded starts, and their times are corrected until they end as recorded. */
#include "models/overlaps.h"

#include "models/units.h"

#include <math.h>

#define MAX_ROUNDS 12
#define TOLERANCE 0.002
/* Several times the usual gap between two kernels. */
#define LEAST_OVERTAKING_NS 10000

struct run {
    const struct measured_launch *launch;
    double start_ns, end_ns; /* as recorded */
    double began_ns, ended_ns;
    double *alone_ns;
    struct units_launch placed;
    uint32_t device;
};

struct rehearsal {
    struct run *runs;
    size_t count, first_unplaced;
    struct units *units;
    GPtrArray *resident;
    double now_ns;
};

/* Returns the launch that is left with groups to place, if any. */
static struct units_launch *place(struct rehearsal *rehearsal)
{
    for (; rehearsal->first_unplaced < rehearsal->count;
         rehearsal->first_unplaced++) {
        struct run *run = &rehearsal->runs[rehearsal->first_unplaced];

        if (run->start_ns > rehearsal->now_ns)
            break;
        units_place(rehearsal->units, &run->placed);
        if (isnan(run->began_ns) && run->placed.resident > 0) {
            run->began_ns = rehearsal->now_ns;
            g_ptr_array_add(rehearsal->resident, run);
        }
        if (run->placed.unplaced > 0)
            return &run->placed;
    }
    return NULL;
}

static void step(struct rehearsal *rehearsal)
{
    struct units_launch *placing = place(rehearsal);
    double then_ns = rehearsal->now_ns;

    units_measure(rehearsal->units);
    rehearsal->now_ns += units_next_change_ns(rehearsal->units, placing);
    if (!placing && rehearsal->first_unplaced < rehearsal->count)
        rehearsal->now_ns =
            fmin(rehearsal->now_ns,
                 rehearsal->runs[rehearsal->first_unplaced].start_ns);
    units_run(rehearsal->units, placing, then_ns, rehearsal->now_ns);
    rehearsal->first_unplaced += placing && placing->unplaced == 0;
    for (guint i = rehearsal->resident->len; i-- > 0;) {
        struct run *run = rehearsal->resident->pdata[i];

        if (run->placed.unplaced == 0 && run->placed.resident == 0) {
            run->ended_ns = rehearsal->now_ns;
            g_ptr_array_remove_index_fast(rehearsal->resident, i);
        }
    }
}

/* Returns whether any time still changed by much. */
static bool correct(struct run *runs, size_t count)
{
    const struct device *device = runs->launch->works->device;
    g_autoptr(Units) units = units_new(&device->compute);
    g_autoptr(GPtrArray) resident = g_ptr_array_new();
    struct rehearsal rehearsal = {runs,  count,    0,
                                  units, resident, runs->start_ns};
    bool has_changed = false;

    for (struct run *run = runs; run < runs + count; run++) {
        run->placed = (struct units_launch){.work = measured_work(run->launch)};
        kernel_spread_time(device, &run->placed.work, *run->alone_ns);
        run->placed.unplaced = run->placed.work.groups;
        run->began_ns = NAN;
    }
    while (rehearsal.first_unplaced < count || resident->len > 0)
        step(&rehearsal);
    for (struct run *run = runs; run < runs + count; run++) {
        double time_ns = *run->alone_ns * (run->end_ns - run->began_ns) /
                         (run->ended_ns - run->began_ns);

        time_ns = fmax(KERNEL_SHORTEST_GROUP_NS,
                       fmin(time_ns, run->end_ns - run->start_ns));
        has_changed |= fabs(time_ns - *run->alone_ns) >
                       TOLERANCE * (run->end_ns - run->start_ns);
        *run->alone_ns = time_ns;
    }
    return has_changed;
}

/* Takes out those that started well before the dispatcher would have let them,
 * and returns how many are left. */
static size_t drop_overtakers(struct run *runs, size_t count, bool *overtakes)
{
    size_t kept = 0;

    for (const struct run *run = runs; run < runs + count; run++) {
        if (run->began_ns - run->start_ns < LEAST_OVERTAKING_NS) {
            runs[kept++] = *run;
        } else {
            *run->alone_ns = run->end_ns - run->start_ns;
            overtakes[run->launch->call] = true;
        }
    }
    return kept;
}

static void settle(struct run *runs, size_t count)
{
    for (int round = 0; round < MAX_ROUNDS; round++)
        if (!correct(runs, count))
            break;
}

static void undo_cluster(struct run *runs, size_t count, bool *overtakes)
{
    size_t kept;

    settle(runs, count);
    kept = drop_overtakers(runs, count, overtakes);
    if (kept < count)
        settle(runs, kept);
}

static int by_start(const void *a, const void *b)
{
    const struct run *one = a, *other = b;

    if (one->device != other->device)
        return one->device < other->device ? -1 : 1;
    return (one->start_ns > other->start_ns) -
           (one->start_ns < other->start_ns);
}

void overlaps_undo(const struct trace *trace, const GArray *launches,
                   double *alone_ns, bool *overtakes)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct run));

    for (guint i = 0; i < launches->len; i++) {
        const struct measured_launch *launch =
            &g_array_index(launches, struct measured_launch, i);
        const struct trace_call *call = TRACE_AT(trace, call, launch->call);
        double end_ns = (double)(call->ran_start_ns + call->ran_ns);
        struct run run = {launch, end_ns - alone_ns[launch->call], end_ns,
                          .alone_ns = &alone_ns[launch->call],
                          .device = trace_device_of(trace, call)};

        if (measured_work(launch).groups > 0 && run.start_ns < end_ns)
            g_array_append_val(all, run);
    }
    g_array_sort(all, by_start);
    for (guint first = 0, count; first < all->len; first += count) {
        struct run *runs = &g_array_index(all, struct run, first);
        double end_ns = runs->end_ns;

        for (count = 1;
             first + count < all->len && runs[count].device == runs->device &&
             runs[count].start_ns < end_ns;
             count++)
            end_ns = fmax(end_ns, runs[count].end_ns);
        if (count > 1)
            undo_cluster(runs, count, overtakes);
    }
}
