/* All the units as one, for when so many kernels have competed that their
 * groups are well mixed. Only the total of each launch's groups is then
 * followed. */
#include "models/cells.h"

/* Groups that start within this share of their time end together. */
#define POOL_WINDOW 0.25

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

struct amounts {
    uint64_t of[UNITS_RESOURCES];
};

static struct amounts amounts_of(const struct kernel_footprint *footprint)
{
    return (struct amounts){{footprint->groups, footprint->items,
                             footprint->registers, footprint->local_bytes}};
}

/* Resource by resource: how many groups of a launch fit a unit, and how many of
 * those each resident group keeps out on a unit that is full of its kind. */
static void weigh(struct units *units, struct units_launch *launch)
{
    const struct device_compute *compute = units->compute;
    struct amounts all = {{compute->groups_per_unit, compute->items_per_unit,
                           compute->registers_per_unit,
                           compute->local_per_unit_bytes}};
    struct amounts needs = amounts_of(&launch->work.footprint);
    uint64_t fits[UNITS_RESOURCES];

    for (int i = 0; i < UNITS_RESOURCES; i++) {
        fits[i] =
            needs.of[i] ? all.of[i] / needs.of[i] : compute->groups_per_unit;
        units->slots[i] = (double)fits[i] * (double)compute->units;
        launch->slots_blocked[i] = 1;
    }
    for (struct units_launch *other = units->first_resident; other;
         other = other->next_resident) {
        uint64_t residency = kernel_residency(compute, &other->work);
        struct amounts holds = amounts_of(&other->work.footprint);

        for (int i = 0; i < UNITS_RESOURCES && other != launch; i++) {
            uint64_t left = all.of[i] - residency * holds.of[i];
            uint64_t kept_out = needs.of[i] ? fits[i] - left / needs.of[i] : 0;

            other->slots_blocked[i] = (double)kept_out / (double)residency;
        }
    }
}

static uint64_t groups_for_pool(struct units *units,
                                struct units_launch *launch)
{
    double room = (double)launch->unplaced;

    if (units->held != launch)
        weigh(units, launch);
    for (int i = 0; i < UNITS_RESOURCES; i++) {
        double left = units->slots[i] + 1e-6;

        for (const struct units_launch *other = units->first_resident; other;
             other = other->next_resident)
            left -= other->slots_blocked[i] * (double)other->resident;
        room = MIN(room, left);
    }
    return room > 0 ? (uint64_t)room : 0;
}

void pool_place(struct units *units, struct units_launch *launch)
{
    struct batch batch = {launch, groups_for_pool(units, launch),
                          launch->work.group_ns};

    if (batch.groups == 0)
        return;
    cells_count_placed(units, launch, batch.groups);
    if (!join_latest(units->cells, batch))
        cells_add_batch(units->cells, batch);
    cells_occupy(units, units->cells, &launch->work, (int64_t)batch.groups);
}

struct kernel_footprint pool_average(const struct units *units)
{
    const struct device_compute *compute = units->compute;
    const struct kernel_footprint *all = &units->cells->used;

    return (struct kernel_footprint){
        MIN(all->groups / compute->units, compute->groups_per_unit),
        MIN(all->items / compute->units, compute->items_per_unit),
        MIN(all->registers / compute->units, compute->registers_per_unit), 0};
}

void pool_form(struct units *units)
{
    guint count = units->count;
    struct cell *all = cells_add(units, 1), spare;

    units->is_pooled = true;
    units->held = NULL;
    for (const struct cell *cell = units->cells; cell < units->cells + count;
         cell++) {
        for (guint i = 0; i < cell->count; i++) {
            struct batch batch = cell->batches[i];
            struct batch *twin = all->batches;

            batch.groups *= cell->units;
            cells_occupy(units, all, &batch.launch->work,
                         (int64_t)batch.groups);
            while (twin < all->batches + all->count &&
                   (twin->launch != batch.launch ||
                    twin->left_ns != batch.left_ns))
                twin++;
            if (twin < all->batches + all->count)
                twin->groups += batch.groups;
            else
                cells_add_batch(all, batch);
        }
    }
    spare = units->cells[0];
    units->cells[0] = *all;
    *all = spare;
    units->count = 1;
}

void pool_dissolve(struct units *units)
{
    struct batch last =
        units->cells->count ? units->cells->batches[0] : (struct batch){0};
    struct units_launch *launch = last.launch;
    uint64_t unplaced;

    units->is_pooled = false;
    units->count = 0;
    units->first_resident = NULL;
    units->held = NULL;
    cells_add(units, units->compute->units);
    if (!launch)
        return;
    unplaced = launch->unplaced;
    launch->unplaced = last.groups;
    launch->resident = 0;
    cells_place(units, launch);
    launch->unplaced = unplaced;
    for (struct cell *cell = units->cells; cell < units->cells + units->count;
         cell++)
        if (cell->count > 0)
            cell->batches[0].left_ns = last.left_ns;
}
