/* The state of a device's units. Private to units.c, cells.c and pool.c. */
#ifndef MODELS_CELLS_H
#define MODELS_CELLS_H

#include "models/units.h"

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
    bool has_lost_groups; /* since the last placing */
};

struct units {
    const struct device_compute *compute;
    struct cell *cells; /* those from `count` on are spare, with their arrays */
    guint count, capacity;
    struct units_launch *first_resident;
    /* The launch that last found too little room. What was worked out for it
     * still holds, where no groups have ended. */
    const struct units_launch *held;
    double slots[UNITS_RESOURCES]; /* of an empty pool, for that launch */
    uint64_t crowded_steps;
    bool is_pooled;
};

/* How many real units one of a cell's stands for. */
static inline double cells_weight(const struct units *units)
{
    return units->is_pooled ? (double)units->compute->units : 1;
}

/* Groups hide each other's latency until the unit's throughput is used up, and
 * from then on slow each other in proportion. */
static inline void cells_occupy(const struct units *units, struct cell *cell,
                                const struct kernel_work *work, int64_t groups)
{
    double throughput = cells_weight(units);

    kernel_occupy(&cell->used, &work->footprint, (uint64_t)groups);
    cell->load += (double)groups * work->unit_share;
    cell->speed = cell->load > throughput ? throughput / cell->load : 1;
}

static inline void cells_add_batch(struct cell *cell, struct batch batch)
{
    if (cell->count == cell->capacity) {
        cell->capacity = 2 * cell->capacity + 4;
        cell->batches = g_renew(struct batch, cell->batches, cell->capacity);
    }
    cell->batches[cell->count++] = batch;
}

/* Counts groups of a launch as placed. */
static inline void cells_count_placed(struct units *units,
                                      struct units_launch *launch,
                                      uint64_t groups)
{
    if (launch->resident == 0) {
        launch->next_resident = units->first_resident;
        units->first_resident = launch;
    }
    launch->unplaced -= groups;
    launch->resident += groups;
}

/* cells.c. Adding a cell may move the others. */
struct cell *cells_add(struct units *units, uint64_t size);
void cells_place(struct units *units, struct units_launch *launch);
void cells_merge_empty(struct units *units);

/* pool.c */
void pool_form(struct units *units);
void pool_place(struct units *units, struct units_launch *launch);
/* What a unit holds, apart from local memory. */
struct kernel_footprint pool_average(const struct units *units);
/* For a pool of one batch at most, which is sure to fit the units. */
void pool_dissolve(struct units *units);

#endif
