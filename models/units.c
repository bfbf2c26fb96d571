#include "models/units.h"

#include <math.h>

/* Groups of one launch that started together on each unit of a cell. */
struct batch {
    struct units_launch *launch;
    uint64_t groups; /* on each unit */
    double left_ns;  /* at full speed */
};

/* Units that are in the same state. */
struct cell {
    uint64_t units;
    uint64_t room; /* for the launch being placed */
    struct kernel_footprint used;
    double speed;
    GArray *batches;
};

struct units {
    const struct device_compute *compute;
    GArray *cells; /* those from `count` on are spare, and keep their arrays */
    guint count;
};

static struct cell *cell_at(const struct units *units, guint index)
{
    return &g_array_index(units->cells, struct cell, index);
}

static struct batch *batch_at(const struct cell *cell, guint index)
{
    return &g_array_index(cell->batches, struct batch, index);
}

static struct cell *add_cell(struct units *units, uint64_t size)
{
    struct cell *cell;

    if (units->count == units->cells->len) {
        struct cell spare = {
            .batches = g_array_new(FALSE, FALSE, sizeof(struct batch))};

        g_array_append_val(units->cells, spare);
    }
    cell = cell_at(units, units->count++);
    *cell = (struct cell){.units = size, .speed = 1, .batches = cell->batches};
    return cell;
}

struct units *units_new(const struct device_compute *compute)
{
    struct units *units = g_new0(struct units, 1);

    units->compute = compute;
    units->cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
    add_cell(units, compute->units);
    return units;
}

void units_free(struct units *units)
{
    if (!units)
        return;
    for (guint i = 0; i < units->cells->len; i++)
        g_array_unref(cell_at(units, i)->batches);
    g_array_unref(units->cells);
    g_free(units);
}

/* Groups hide each other's latency until the unit's throughput is used up, and
 * from then on slow each other in proportion. */
static void recount(struct cell *cell)
{
    double load = 0;

    cell->used = (struct kernel_footprint){0};
    for (guint i = 0; i < cell->batches->len; i++) {
        const struct kernel_work *work = &batch_at(cell, i)->launch->work;
        uint64_t groups = batch_at(cell, i)->groups;

        cell->used.groups += groups * work->footprint.groups;
        cell->used.items += groups * work->footprint.items;
        cell->used.registers += groups * work->footprint.registers;
        cell->used.local_bytes += groups * work->footprint.local_bytes;
        load += (double)groups * work->unit_share;
    }
    cell->speed = 1 / MAX(1, load);
}

static void admit(struct cell *cell, struct units_launch *launch,
                  uint64_t groups)
{
    struct batch batch = {launch, groups, launch->work.group_ns};

    if (groups == 0)
        return;
    g_array_append_val(cell->batches, batch);
    recount(cell);
    launch->unplaced -= groups * cell->units;
    launch->resident += groups * cell->units;
}

/* Leaves `kept` units in the cell, and moves the rest to a new last one. */
static void split_cell(struct units *units, guint index, uint64_t kept)
{
    struct cell *rest = add_cell(units, cell_at(units, index)->units - kept);
    struct cell *cell = cell_at(units, index);

    cell->units = kept;
    rest->room = cell->room;
    g_array_append_vals(rest->batches, cell->batches->data, cell->batches->len);
    recount(rest);
}

/* The groups that it takes to bring every unit's room down to `level`. */
static uint64_t groups_above(const struct units *units, uint64_t level)
{
    uint64_t groups = 0;

    for (guint i = 0; i < units->count; i++) {
        const struct cell *cell = cell_at(units, i);

        groups += (cell->room - MIN(cell->room, level)) * cell->units;
    }
    return groups;
}

void units_place(struct units *units, struct units_launch *launch)
{
    uint64_t level = 0, extra;

    for (guint i = 0; i < units->count; i++) {
        struct cell *cell = cell_at(units, i);

        cell->room =
            kernel_room(units->compute, &cell->used, &launch->work.footprint);
        level = MAX(level, cell->room);
    }
    while (level > 0 && groups_above(units, level - 1) <= launch->unplaced)
        level--;
    /* These go one to a unit, below the level. */
    extra = level > 0 ? launch->unplaced - groups_above(units, level) : 0;
    for (guint i = 0; i < units->count; i++) {
        uint64_t room = cell_at(units, i)->room;
        bool takes_extra = extra > 0 && room >= level;

        if (takes_extra && extra < cell_at(units, i)->units)
            split_cell(units, i, extra);
        if (takes_extra)
            extra -= cell_at(units, i)->units;
        admit(cell_at(units, i), launch, room - MIN(room, level) + takes_extra);
    }
}

bool units_lack_only_local_memory(const struct units *units,
                                  const struct units_launch *launch)
{
    struct kernel_footprint rest = launch->work.footprint;

    rest.local_bytes = 0;
    for (guint i = 0; i < units->count; i++)
        if (kernel_room(units->compute, &cell_at(units, i)->used, &rest) > 0)
            return true;
    return false;
}

void units_measure(struct units *units)
{
    for (guint i = 0; i < units->count; i++)
        for (guint j = 0; j < cell_at(units, i)->batches->len; j++)
            batch_at(cell_at(units, i), j)->launch->groups_per_ns = 0;
    for (guint i = 0; i < units->count; i++) {
        const struct cell *cell = cell_at(units, i);

        for (guint j = 0; j < cell->batches->len; j++) {
            const struct batch *batch = batch_at(cell, j);
            struct units_launch *launch = batch->launch;

            if (launch->work.group_ns > 0)
                launch->groups_per_ns += (double)(batch->groups * cell->units) *
                                         cell->speed / launch->work.group_ns;
            launch->pace =
                1 / MAX(1, launch->groups_per_ns * launch->work.interval_ns);
        }
    }
}

double units_bytes_per_ns(const struct units_launch *launch)
{
    return launch->groups_per_ns * launch->pace * launch->work.group_bytes;
}

double units_next_change_ns(const struct units *units,
                            const struct units_launch *placing)
{
    double next_ns = INFINITY, steady_ns = 0;

    /* Each slot is refilled at most once more than its rate accounts for, so
     * for this long there is a group for every refill. */
    if (placing && placing->resident && placing->unplaced > placing->resident)
        steady_ns = (double)(placing->unplaced - placing->resident) /
                    (placing->groups_per_ns * placing->pace);
    for (guint i = 0; i < units->count; i++) {
        const struct cell *cell = cell_at(units, i);

        for (guint j = 0; j < cell->batches->len; j++) {
            const struct batch *batch = batch_at(cell, j);
            double end_ns =
                batch->left_ns / (cell->speed * batch->launch->pace);

            if (batch->launch == placing)
                end_ns = MAX(end_ns, steady_ns);
            next_ns = MIN(next_ns, end_ns);
        }
    }
    return next_ns;
}

static void refill(struct batch *batch, uint64_t slots, double tolerance_ns)
{
    struct units_launch *launch = batch->launch;
    uint64_t waves_left = launch->unplaced / slots;
    double waves =
        fmin(ceil((-batch->left_ns - tolerance_ns) / launch->work.group_ns),
             (double)waves_left);

    launch->unplaced -= (uint64_t)waves * slots;
    batch->left_ns += waves * launch->work.group_ns;
}

static void run_cell(struct cell *cell, const struct units_launch *placing,
                     double elapsed_ns, double tolerance_ns)
{
    guint kept = 0;

    for (guint i = 0; i < cell->batches->len; i++) {
        struct batch batch = *batch_at(cell, i);
        uint64_t slots = batch.groups * cell->units;

        batch.left_ns -= elapsed_ns * cell->speed * batch.launch->pace;
        if (batch.launch == placing && batch.left_ns < -tolerance_ns)
            refill(&batch, slots, tolerance_ns);
        if (batch.left_ns > tolerance_ns * cell->speed * batch.launch->pace)
            *batch_at(cell, kept++) = batch;
        else
            batch.launch->resident -= slots;
    }
    if (kept < cell->batches->len) {
        g_array_set_size(cell->batches, kept);
        recount(cell);
    }
}

static void merge_empty_cells(struct units *units)
{
    struct cell *empty = NULL;
    guint kept = 0;

    for (guint i = 0; i < units->count; i++) {
        struct cell cell = *cell_at(units, i);

        if (empty && cell.batches->len == 0) {
            empty->units += cell.units;
            continue;
        }
        *cell_at(units, i) = *cell_at(units, kept);
        *cell_at(units, kept) = cell;
        if (cell.batches->len == 0)
            empty = cell_at(units, kept);
        kept++;
    }
    units->count = kept;
}

void units_run(struct units *units, struct units_launch *placing,
               double from_ns, double to_ns)
{
    /* A few times the rounding error of the date. */
    double tolerance_ns = 1e-6 + to_ns * 0x1p-50;

    for (guint i = 0; i < units->count; i++)
        run_cell(cell_at(units, i), placing, to_ns - from_ns, tolerance_ns);
    merge_empty_cells(units);
}

double units_alone_ns(const struct device *device,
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

void units_follow_estimate(const struct device *device,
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
                      units_alone_ns(device, work);
    most_per_ns =
        fmax(last_groups, (double)MIN(work->groups, slots) / crowding) /
        work->group_ns;
    work->group_bytes =
        fmin(estimate->memory_bytes, device->memory.bytes_per_ns / most_per_ns);
}
