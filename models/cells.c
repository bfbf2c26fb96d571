/* Places work-groups unit by unit, with units in the same state kept as one. */
#include "models/cells.h"

struct cell *cells_add(struct units *units, uint64_t size)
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

static void admit(struct units *units, struct cell *cell,
                  struct units_launch *launch, uint64_t groups)
{
    if (groups == 0)
        return;
    cells_count_placed(units, launch, groups * cell->units);
    cells_add_batch(cell,
                    (struct batch){launch, groups, launch->work.group_ns});
    cells_occupy(units, cell, &launch->work, (int64_t)groups);
}

/* Leaves `kept` units in the cell, and moves the rest to a new last one. */
static void split_cell(struct units *units, guint index, uint64_t kept)
{
    struct cell *rest = cells_add(units, units->cells[index].units - kept);
    struct cell *cell = &units->cells[index];

    cell->units = kept;
    rest->room = cell->room;
    rest->used = cell->used;
    rest->load = cell->load;
    rest->speed = cell->speed;
    for (guint i = 0; i < cell->count; i++)
        cells_add_batch(rest, cell->batches[i]);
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

void cells_place(struct units *units, struct units_launch *launch)
{
    uint64_t level = 0, highest = 0, extra;

    for (struct cell *cell = units->cells; cell < units->cells + units->count;
         cell++) {
        cell->room = units->held == launch && !cell->has_lost_groups
                         ? 0
                         : kernel_room(units->compute, &cell->used,
                                       &launch->work.footprint);
        cell->has_lost_groups = false;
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

        if (room == 0)
            continue;
        if (takes_extra && extra < units->cells[i].units)
            split_cell(units, i, extra);
        if (takes_extra)
            extra -= units->cells[i].units;
        admit(units, &units->cells[i], launch,
              room - MIN(room, level) + takes_extra);
    }
}

void cells_merge_empty(struct units *units)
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
