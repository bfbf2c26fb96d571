#include "analysis/sweep/grid.h"

static void clear_level(void *level)
{
    g_free(((struct grid_level *)level)->text);
}

static void free_axis(void *data)
{
    struct grid_axis *axis = data;

    g_free(axis->name);
    g_free(axis->unit);
    g_array_unref(axis->levels);
    g_free(axis);
}

struct grid *grid_new(void)
{
    struct grid *grid = g_new0(struct grid, 1);

    grid->axes = g_ptr_array_new_with_free_func(free_axis);
    return grid;
}

void grid_free(struct grid *grid)
{
    if (!grid)
        return;
    g_ptr_array_unref(grid->axes);
    g_free(grid);
}

struct grid_axis *grid_add_axis(struct grid *grid, const char *name,
                                const char *unit, bool is_sampled)
{
    struct grid_axis *axis = g_new(struct grid_axis, 1);

    *axis = (struct grid_axis){
        g_strdup(name), g_strdup(unit),
        g_array_new(FALSE, FALSE, sizeof(struct grid_level)), 1, is_sampled};
    g_array_set_clear_func(axis->levels, clear_level);
    g_ptr_array_add(grid->axes, axis);
    return axis;
}

void grid_add_level(struct grid_axis *axis, const char *text, double number)
{
    struct grid_level level = {g_strdup(text), number};

    g_array_append_val(axis->levels, level);
}

bool grid_check_count(size_t point_count, GError **error)
{
    return point_count <= GRID_MAX_POINTS ||
           FAIL(error,
                "the sweep has over %d points; expected fewer values or "
                "samples, or --sample in place of --vary",
                GRID_MAX_POINTS);
}

bool grid_number_points(struct grid *grid, GError **error)
{
    grid->point_count = 1;
    for (guint i = grid->axes->len; i-- > 0;) {
        struct grid_axis *axis = grid->axes->pdata[i];

        axis->stride = axis->is_sampled ? 1 : grid->point_count;
        grid->point_count = axis->stride * axis->levels->len;
        if (!grid_check_count(grid->point_count, error))
            return false;
    }
    return true;
}

struct grid_axis *grid_find_axis(const struct grid *grid, const char *name)
{
    for (guint i = 0; i < grid->axes->len; i++)
        if (g_ascii_strcasecmp(grid_axis(grid, i)->name, name) == 0)
            return grid->axes->pdata[i];
    return NULL;
}

char *grid_describe_combination(const struct grid *grid, size_t point)
{
    const struct grid_axis *device = grid_find_axis(grid, GRID_DEVICE);
    GString *text = g_string_new(grid_text_of(device, point));
    const char *joint = " with ";

    for (guint i = 1; i < grid->axes->len; i++) {
        const struct grid_axis *axis = grid_axis(grid, i);

        if (axis == device)
            continue;
        g_string_append_printf(text, "%s%s=%s", joint, axis->name,
                               grid_text_of(axis, point));
        joint = " ";
    }
    return g_string_free(text, FALSE);
}

char *grid_describe_point(const struct grid *grid, size_t point)
{
    g_autofree char *rest = grid_describe_combination(grid, point);

    return g_strconcat(grid_text_of(grid_axis(grid, 0), point), " on ", rest,
                       NULL);
}
