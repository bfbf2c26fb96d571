#include "models/units.h"

#include <math.h>

#define MOST_BATCHES 32
/* In a pool, groups that start within this share of their time end together. */
#define POOL_WINDOW 0.25

/* Groups of one launch that started together on each unit of a cell. */
struct batch {
    struct units_launch *launch;
    uint64_t groups; /* on each unit */
    double left_ns;  /* at full speed */
};

/* Units that are in the same state. A pool counts as one unit. */
struct cell {
    uint64_t units;
    uint64_t room; /* for the launch being placed */
    struct kernel_footprint used;
    double load, speed;
    struct batch *batches;
    guint count, capacity;
};

struct units {
    const struct device_compute *compute;
    struct cell *cells; /* those from `count` on are spare, with their arrays */
    guint count, capacity;
    struct units_launch *first_resident;
    const struct units_launch *weighed; /* that slots_blocked is for */
    bool is_pooled;
};

static struct cell *add_cell(struct units *units, uint64_t size)
{
    struct cell *cell;

    if (units->count == units->capacity) {
        units->cells = g_renew(struct cell, units->cells, ++units->capacity);
        units->cells[units->count] = (struct cell){0};
    }
    cell = &units->cells[units->count++];
    *cell = (struct cell){.units = size,
                          .speed = 1,
                          .batches = cell->batches,
                          .capacity = cell->capacity};
    return cell;
}

static void add_batch(struct cell *cell, struct batch batch)
{
    if (cell->count == cell->capacity) {
        cell->capacity = 2 * cell->capacity + 4;
        cell->batches = g_renew(struct batch, cell->batches, cell->capacity);
    }
    cell->batches[cell->count++] = batch;
}

struct units *units_new(const struct device_compute *compute)
{
    struct units *units = g_new0(struct units, 1);

    units->compute = compute;
    add_cell(units, compute->units);
    return units;
}

void units_free(struct units *units)
{
    if (!units)
        return;
    for (guint i = 0; i < units->capacity; i++)
        g_free(units->cells[i].batches);
    g_free(units->cells);
    g_free(units);
}

/* How many real units one of a cell's stands for. */
static double unit_count(const struct units *units)
{
    return units->is_pooled ? (double)units->compute->units : 1;
}

/* Groups hide each other's latency until the unit's throughput is used up, and
 * from then on slow each other in proportion. */
static void occupy(const struct units *units, struct cell *cell,
                   const struct kernel_work *work, int64_t groups)
{
    double throughput = unit_count(units);

    kernel_occupy(&cell->used, &work->footprint, (uint64_t)groups);
    cell->load += (double)groups * work->unit_share;
    cell->speed = cell->load > throughput ? throughput / cell->load : 1;
}

/* The batch that holds a launch's last groups stays apart, since it says when
 * the launch ends. */
static bool join_latest(struct cell *pool, struct batch batch)
{
    struct batch *latest = pool->count ? &pool->batches[pool->count - 1] : NULL;

    if (!latest || latest->launch != batch.launch ||
        batch.launch->unplaced == 0 ||
        latest->left_ns < (1 - POOL_WINDOW) * batch.left_ns)
        return false;
    latest->groups += batch.groups;
    latest->left_ns += (batch.left_ns - latest->left_ns) *
                       (double)batch.groups / (double)latest->groups;
    return true;
}

static void admit(struct units *units, struct cell *cell,
                  struct units_launch *launch, uint64_t groups)
{
    struct batch batch = {launch, groups, launch->work.group_ns};

    if (groups == 0)
        return;
    if (launch->resident == 0) {
        launch->next_resident = units->first_resident;
        units->first_resident = launch;
    }
    launch->unplaced -= groups * cell->units;
    launch->resident += groups * cell->units;
    if (!units->is_pooled || !join_latest(cell, batch))
        add_batch(cell, batch);
    occupy(units, cell, &launch->work, (int64_t)groups);
}

/* Leaves `kept` units in the cell, and moves the rest to a new last one. */
static void split_cell(struct units *units, guint index, uint64_t kept)
{
    struct cell *rest = add_cell(units, units->cells[index].units - kept);
    struct cell *cell = &units->cells[index];

    cell->units = kept;
    rest->room = cell->room;
    rest->used = cell->used;
    rest->load = cell->load;
    rest->speed = cell->speed;
    for (guint i = 0; i < cell->count; i++)
        add_batch(rest, cell->batches[i]);
}

/* The groups that it takes to bring every unit's room down to `level`. */
static uint64_t groups_above(const struct units *units, uint64_t level)
{
    uint64_t groups = 0;

    for (const struct cell *cell = units->cells;
         cell < units->cells + units->count; cell++)
        groups += (cell->room - MIN(cell->room, level)) * cell->units;
    return groups;
}

static void place_in_cells(struct units *units, struct units_launch *launch)
{
    uint64_t level = 0, highest = 0, extra;

    for (struct cell *cell = units->cells; cell < units->cells + units->count;
         cell++) {
        cell->room =
            kernel_room(units->compute, &cell->used, &launch->work.footprint);
        highest = MAX(highest, cell->room);
    }
    /* The lowest level that the groups can fill. */
    for (uint64_t middle = 0; level < highest; middle = (level + highest) / 2) {
        if (groups_above(units, middle) <= launch->unplaced)
            highest = middle;
        else
            level = middle + 1;
    }
    /* These go one to a unit, below the level. */
    extra = level > 0 ? launch->unplaced - groups_above(units, level) : 0;
    for (guint i = 0; i < units->count; i++) {
        uint64_t room = units->cells[i].room;
        bool takes_extra = extra > 0 && room >= level;

        if (takes_extra && extra < units->cells[i].units)
            split_cell(units, i, extra);
        if (takes_extra)
            extra -= units->cells[i].units;
        admit(units, &units->cells[i], launch,
              room - MIN(room, level) + takes_extra);
    }
}

static uint64_t room_in_pool(struct units *units, struct units_launch *launch)
{
    const struct device_compute *compute = units->compute;
    double room =
        (double)(compute->units * kernel_residency(compute, &launch->work));

    for (struct units_launch *other = units->first_resident; other;
         other = other->next_resident) {
        if (units->weighed != launch)
            other->slots_blocked =
                kernel_slots_blocked(compute, &other->work, &launch->work);
        room -= other->slots_blocked * (double)other->resident;
    }
    launch->slots_blocked = 1;
    units->weighed = launch;
    return room > 0 ? (uint64_t)(room + 1e-6) : 0;
}

void units_place(struct units *units, struct units_launch *launch)
{
    uint64_t room;

    if (!units->is_pooled) {
        place_in_cells(units, launch);
        return;
    }
    room = room_in_pool(units, launch);
    admit(units, units->cells, launch, MIN(room, launch->unplaced));
    if (launch->unplaced == 0)
        units->weighed = NULL;
}

static struct kernel_footprint average_of_pool(const struct units *units)
{
    const struct device_compute *compute = units->compute;
    const struct kernel_footprint *all = &units->cells->used;

    return (struct kernel_footprint){
        MIN(all->groups / compute->units, compute->groups_per_unit),
        MIN(all->items / compute->units, compute->items_per_unit),
        MIN(all->registers / compute->units, compute->registers_per_unit), 0};
}

bool units_lack_only_local_memory(const struct units *units,
                                  const struct units_launch *launch)
{
    const struct device_compute *compute = units->compute;
    struct kernel_footprint rest = launch->work.footprint;
    double enough_bytes =
        (double)(compute->local_per_unit_bytes - rest.local_bytes) *
        unit_count(units);

    rest.local_bytes = 0;
    for (guint i = 0; i < units->count; i++) {
        struct kernel_footprint used = units->cells[i].used;

        if ((double)used.local_bytes <= enough_bytes)
            continue;
        if (units->is_pooled)
            used = average_of_pool(units);
        if (kernel_room(compute, &used, &rest) > 0)
            return true;
    }
    return false;
}

void units_measure(struct units *units)
{
    struct units_launch *launch;

    for (launch = units->first_resident; launch; launch = launch->next_resident)
        launch->running = 0;
    for (const struct cell *cell = units->cells;
         cell < units->cells + units->count; cell++)
        for (guint i = 0; i < cell->count && !units->is_pooled; i++)
            cell->batches[i].launch->running +=
                (double)(int64_t)(cell->batches[i].groups * cell->units) *
                cell->speed;
    for (launch = units->first_resident; launch;
         launch = launch->next_resident) {
        double starts_ns;

        if (units->is_pooled)
            launch->running = (double)launch->resident * units->cells->speed;
        starts_ns = launch->running * launch->work.interval_ns;
        launch->pace = starts_ns > launch->work.group_ns
                           ? launch->work.group_ns / starts_ns
                           : 1;
    }
}

double units_bytes_per_ns(const struct units_launch *launch)
{
    return launch->work.group_bytes == 0
               ? 0
               : launch->running / launch->work.group_ns * launch->pace *
                     launch->work.group_bytes;
}

double units_next_change_ns(const struct units *units,
                            const struct units_launch *placing)
{
    double next_ns = INFINITY, steady_ns = 0;

    /* Each slot is refilled at most once more than its rate accounts for, so
     * for this long there is a group for every refill. */
    if (placing && placing->resident && placing->unplaced > placing->resident)
        steady_ns = (double)(placing->unplaced - placing->resident) /
                    (placing->running * placing->pace) * placing->work.group_ns;
    for (const struct cell *cell = units->cells;
         cell < units->cells + units->count; cell++) {
        for (const struct batch *batch = cell->batches;
             batch < cell->batches + cell->count; batch++) {
            double rate = cell->speed * batch->launch->pace;
            double end_ns = batch->left_ns / rate;

            if (batch->launch == placing && end_ns < steady_ns) {
                double wave_ns = placing->work.group_ns / rate;

                end_ns += ceil((steady_ns - end_ns) / wave_ns) * wave_ns;
            }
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
        ceil((-batch->left_ns - tolerance_ns) / launch->work.group_ns);

    waves = MIN(waves, (double)waves_left);
    launch->unplaced -= (uint64_t)waves * slots;
    batch->left_ns += waves * launch->work.group_ns;
}

static void run_cell(const struct units *units, struct cell *cell,
                     const struct units_launch *placing, double elapsed_ns,
                     double tolerance_ns)
{
    double speed = cell->speed;
    guint kept = 0;

    for (guint i = 0; i < cell->count; i++) {
        struct batch batch = cell->batches[i];

        batch.left_ns -= elapsed_ns * speed * batch.launch->pace;
        if (batch.left_ns < -tolerance_ns && batch.launch == placing)
            refill(&batch, batch.groups * cell->units, tolerance_ns);
        if (batch.left_ns > tolerance_ns * speed * batch.launch->pace) {
            cell->batches[kept++] = batch;
        } else {
            batch.launch->resident -= batch.groups * cell->units;
            occupy(units, cell, &batch.launch->work, -(int64_t)batch.groups);
        }
    }
    cell->count = kept;
    if (kept == 0)
        cell->load = 0;
}

static void merge_empty_cells(struct units *units)
{
    struct cell *empty = NULL, *kept = units->cells;

    for (struct cell *cell = units->cells; cell < units->cells + units->count;
         cell++) {
        if (empty && cell->count == 0) {
            empty->units += cell->units;
            continue;
        }
        if (cell != kept) {
            struct cell spare = *kept;

            *kept = *cell;
            *cell = spare;
        }
        if (kept->count == 0)
            empty = kept;
        kept++;
    }
    units->count = (guint)(kept - units->cells);
}

static void pool(struct units *units)
{
    guint count = units->count;
    struct cell *all = add_cell(units, 1), spare;

    units->is_pooled = true;
    units->weighed = NULL;
    for (const struct cell *cell = units->cells; cell < units->cells + count;
         cell++) {
        for (guint i = 0; i < cell->count; i++) {
            struct batch batch = cell->batches[i];
            struct batch *twin = all->batches;

            batch.groups *= cell->units;
            occupy(units, all, &batch.launch->work, (int64_t)batch.groups);
            while (twin < all->batches + all->count &&
                   (twin->launch != batch.launch ||
                    twin->left_ns != batch.left_ns))
                twin++;
            if (twin < all->batches + all->count)
                twin->groups += batch.groups;
            else
                add_batch(all, batch);
        }
    }
    spare = units->cells[0];
    units->cells[0] = *all;
    *all = spare;
    units->count = 1;
}

/* For a pool of one batch at most, which is sure to fit the units. */
static void dissolve_pool(struct units *units)
{
    struct batch last =
        units->cells->count ? units->cells->batches[0] : (struct batch){0};
    struct units_launch *launch = last.launch;
    uint64_t unplaced;

    units->is_pooled = false;
    units->count = 0;
    units->first_resident = NULL;
    add_cell(units, units->compute->units);
    if (!launch)
        return;
    unplaced = launch->unplaced;
    launch->unplaced = last.groups;
    launch->resident = 0;
    place_in_cells(units, launch);
    launch->unplaced = unplaced;
    for (struct cell *cell = units->cells; cell < units->cells + units->count;
         cell++)
        if (cell->count > 0)
            cell->batches[0].left_ns = last.left_ns;
}

void units_run(struct units *units, struct units_launch *placing,
               double from_ns, double to_ns)
{
    /* A few times the rounding error of the date. */
    double tolerance_ns = 1e-6 + to_ns * 0x1p-50;
    guint batches = 0;

    for (struct cell *cell = units->cells; cell < units->cells + units->count;
         cell++) {
        run_cell(units, cell, placing, to_ns - from_ns, tolerance_ns);
        batches += cell->count;
    }
    for (struct units_launch **link = &units->first_resident; *link;)
        if ((*link)->resident == 0)
            *link = (*link)->next_resident;
        else
            link = &(*link)->next_resident;
    if (placing && placing->unplaced == 0)
        units->weighed = NULL;
    if (!units->is_pooled && batches > MOST_BATCHES)
        pool(units);
    else if (!units->is_pooled)
        merge_empty_cells(units);
    else if (batches <= 1)
        dissolve_pool(units);
}
