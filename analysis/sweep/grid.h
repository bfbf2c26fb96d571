/* The axes of a sweep, and the numbering of its points. */
#ifndef ANALYSIS_SWEEP_GRID_H
#define ANALYSIS_SWEEP_GRID_H

#include "traces/error.h"

#define GRID_TRACE "trace"
#define GRID_WHAT_IF "what-if"
#define GRID_DEVICE "device"
#define GRID_MAX_POINTS 10000000

struct grid_level {
    char *text;
    double number; /* in the axis's unit, if it has one */
};

struct grid_axis {
    char *name; /* one of the three above, or a device's key */
    /* "ns", "B", "GB/s", "GHz", "cycles" or ""; NULL if the values are names */
    char *unit;
    GArray *levels; /* in the order given */
    size_t stride;  /* points between one level and the next */
    /* Sampled axes come last and step together: level N is that of sample N. */
    bool is_sampled;
};

/* The first axis is the trace, and there is always one for the device. */
struct grid {
    GPtrArray *axes;
    size_t point_count;
};

struct grid *grid_new(void);
void grid_free(struct grid *grid);

/* Both copy their texts. The grid owns the axis. */
struct grid_axis *grid_add_axis(struct grid *grid, const char *name,
                                const char *unit, bool is_sampled);
void grid_add_level(struct grid_axis *axis, const char *text, double number);
/* Fails if that is over the limit. */
bool grid_check_count(size_t point_count, GError **error);
/* Sets the strides and the count for the axes so far, and checks the count. */
bool grid_number_points(struct grid *grid, GError **error);

/* NULL if there is none. Case is free. */
struct grid_axis *grid_find_axis(const struct grid *grid, const char *name);

static inline const struct grid_axis *grid_axis(const struct grid *grid,
                                                size_t position)
{
    return grid->axes->pdata[position];
}

static inline const struct grid_level *grid_level(const struct grid_axis *axis,
                                                  size_t level)
{
    return &g_array_index(axis->levels, struct grid_level, level);
}

static inline size_t grid_level_of(const struct grid_axis *axis, size_t point)
{
    return point / axis->stride % axis->levels->len;
}

static inline const char *grid_text_of(const struct grid_axis *axis,
                                       size_t point)
{
    return grid_level(axis, grid_level_of(axis, point))->text;
}

/* Such as "h100 with copy.engines=1", and that after "a.trace on". The caller
 * frees them. */
char *grid_describe_combination(const struct grid *grid, size_t point);
char *grid_describe_point(const struct grid *grid, size_t point);

#endif
