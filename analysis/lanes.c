#include "analysis/lanes.h"

#include <inttypes.h>
#include <string.h>

#define MAX_LANES_IN_SECTION 32
#define MAX_ROWS 8

/* Each gives a lane, a kind, a label, a start and an end. */
static const struct {
    enum lanes_section section;
    const char *sql;
} queries[] = {
    {LANES_HOST,
     "SELECT 'thread ' || thread, 'call', NULL, called_ns, enqueued_ns"
     " FROM commands WHERE run = ?1 UNION ALL"
     " SELECT 'thread ' || thread, 'call', NULL, called_ns, enqueued_ns"
     " FROM host_calls WHERE run = ?1 AND kind <> 'callback'"},
    {LANES_HOST,
     "SELECT 'thread ' || thread, 'blocked', kind, enqueued_ns, returned_ns"
     " FROM commands WHERE run = ?1 AND returned_ns > enqueued_ns UNION ALL"
     " SELECT 'thread ' || thread, 'blocked', kind, enqueued_ns, returned_ns"
     " FROM host_calls"
     " WHERE run = ?1 AND returned_ns > enqueued_ns AND kind <> 'callback'"},
    {LANES_QUEUES,
     "SELECT 'queue ' || queue, kind, name, start_ns, end_ns FROM commands"
     " WHERE run = ?1 AND outcome = 'complete'"
     " AND (alone_ns > 0 OR kind IN ('marker', 'barrier'))"},
    {LANES_ENGINES, "SELECT engine, kind, name, start_ns, end_ns FROM commands"
                    " WHERE run = ?1 AND engine IS NOT NULL UNION ALL"
                    " SELECT engine, 'move', buffer, start_ns, end_ns"
                    " FROM moves WHERE run = ?1"},
};

static enum lanes_style style_of(const char *kind)
{
    static const struct {
        const char *kind;
        enum lanes_style style;
    } styles[] = {{"call", LANES_CALL},      {"blocked", LANES_BLOCKED},
                  {"kernel", LANES_KERNEL},  {"write", LANES_WRITE},
                  {"unmap", LANES_WRITE},    {"read", LANES_READ},
                  {"map", LANES_READ},       {"move", LANES_MOVE},
                  {"migrate", LANES_MOVE},   {"marker", LANES_MARKER},
                  {"barrier", LANES_BARRIER}};

    for (size_t i = 0; i < G_N_ELEMENTS(styles); i++)
        if (g_strcmp0(kind, styles[i].kind) == 0)
            return styles[i].style;
    return LANES_ON_DEVICE;
}

static void free_lane(void *data)
{
    struct lane *lane = data;

    g_array_unref(lane->bars);
    g_free(lane);
}

void lanes_free(struct lanes *lanes)
{
    if (!lanes)
        return;
    for (int i = 0; i < LANES_SECTIONS; i++)
        g_ptr_array_unref(lanes->sections[i]);
    g_string_chunk_free(lanes->strings);
    g_free(lanes->title);
    g_free(lanes);
}

static const char *text_at(struct lanes *lanes, sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);

    return g_string_chunk_insert_const(lanes->strings, text ? text : "");
}

/* `name` is interned. */
static struct lane *find_lane(GPtrArray *section, const char *name)
{
    struct lane *lane;

    for (guint i = 0; i < section->len; i++) {
        lane = section->pdata[i];
        if (lane->name == name || i == MAX_LANES_IN_SECTION)
            return lane;
    }
    lane = g_new0(struct lane, 1);
    lane->name = section->len < MAX_LANES_IN_SECTION ? name : "the others";
    lane->bars = g_array_new(FALSE, FALSE, sizeof(struct lanes_bar));
    g_ptr_array_add(section, lane);
    return lane;
}

static bool load_bars(struct lanes *lanes, sqlite3 *database, int64_t run,
                      size_t query)
{
    g_autoptr(sqlite3_stmt) row = NULL;
    int status =
        sqlite3_prepare_v2(database, queries[query].sql, -1, &row, NULL);

    if (status != SQLITE_OK)
        return false;
    sqlite3_bind_int64(row, 1, run);
    while ((status = sqlite3_step(row)) == SQLITE_ROW) {
        struct lane *lane = find_lane(lanes->sections[queries[query].section],
                                      text_at(lanes, row, 0));
        struct lanes_bar bar = {
            sqlite3_column_double(row, 3), sqlite3_column_double(row, 4),
            text_at(lanes, row, 2),
            style_of((const char *)sqlite3_column_text(row, 1)), 0};

        g_array_append_val(lane->bars, bar);
    }
    return status == SQLITE_DONE;
}

static bool load_outline(struct lanes *lanes, sqlite3 *database, int64_t *run,
                         GError **error)
{
    g_autoptr(sqlite3_stmt) row = NULL;
    g_autofree char *trace = NULL;
    const char *options;

    if (sqlite3_prepare_v2(
            database,
            "SELECT id, makespan_ns, trace, device, options,"
            " (SELECT min(called_ns) FROM commands"
            "  WHERE run = runs.id AND engine IS NOT NULL)"
            " FROM runs WHERE ?1 IN (0, id) ORDER BY id DESC LIMIT 1",
            -1, &row, NULL) != SQLITE_OK)
        return database_fail(database, error);
    sqlite3_bind_int64(row, 1, *run);
    if (sqlite3_step(row) != SQLITE_ROW)
        return FAIL(error,
                    "there is no run %" PRId64 "; expected an id from the "
                    "table \"runs\"",
                    *run);
    *run = sqlite3_column_int64(row, 0);
    lanes->makespan_ns = sqlite3_column_double(row, 1);
    lanes->first_command_ns = sqlite3_column_double(row, 5);
    trace = g_path_get_basename(text_at(lanes, row, 2));
    options = text_at(lanes, row, 4);
    lanes->title =
        g_strdup_printf("%s on %s%s%s", trace, text_at(lanes, row, 3),
                        *options ? " with " : "", options);
    return true;
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(struct lane *const *)a)->name,
                  (*(struct lane *const *)b)->name);
}

struct lanes *lanes_load(sqlite3 *database, int64_t run, GError **error)
{
    struct lanes *lanes = g_new0(struct lanes, 1);
    bool is_loaded;

    lanes->strings = g_string_chunk_new(4096);
    for (int i = 0; i < LANES_SECTIONS; i++)
        lanes->sections[i] = g_ptr_array_new_with_free_func(free_lane);
    is_loaded = load_outline(lanes, database, &run, error);
    for (size_t i = 0; is_loaded && i < G_N_ELEMENTS(queries); i++)
        is_loaded = load_bars(lanes, database, run, i) ||
                    database_fail(database, error);
    g_ptr_array_sort(lanes->sections[LANES_ENGINES], by_name);
    if (!is_loaded)
        g_clear_pointer(&lanes, lanes_free);
    return lanes;
}

static int by_start(const void *a, const void *b)
{
    const struct lanes_bar *one = a, *other = b;

    return (one->start_ns > other->start_ns) -
           (one->start_ns < other->start_ns);
}

/* The first row that is free, or else the last. */
static unsigned take_row(double *ends_ns, const struct lanes_bar *bar)
{
    unsigned row = 0;

    if (bar->style >= LANES_MARKER)
        return 0;
    while (row + 1 < MAX_ROWS && ends_ns[row] > bar->start_ns)
        row++;
    ends_ns[row] = MAX(ends_ns[row], bar->end_ns);
    return row;
}

static void arrange_lane(struct lane *lane, double from_ns, double to_ns,
                         double least_ns)
{
    struct lanes_bar *bars = (struct lanes_bar *)lane->bars->data;
    struct lanes_bar *thin[MAX_ROWS][LANES_STYLES] = {{NULL}};
    double ends_ns[MAX_ROWS] = {0};
    guint kept = 0;

    g_array_sort(lane->bars, by_start);
    lane->rows = 1;
    for (guint i = 0; i < lane->bars->len; i++) {
        struct lanes_bar bar = bars[i];
        bool is_point = bar.style >= LANES_MARKER;
        struct lanes_bar **last;

        if (bar.end_ns < from_ns || bar.start_ns > to_ns ||
            (!is_point && bar.end_ns == bar.start_ns))
            continue;
        bar.row = take_row(ends_ns, &bar);
        lane->rows = MAX(lane->rows, bar.row + 1);
        bar.start_ns = MAX(bar.start_ns, from_ns);
        bar.end_ns = MIN(bar.end_ns, to_ns);
        last = &thin[bar.row][bar.style];
        if (bar.end_ns - bar.start_ns < least_ns) {
            bar.end_ns = bar.start_ns + least_ns;
            bar.label = NULL;
            if (*last && bar.start_ns <= (*last)->end_ns) {
                (*last)->end_ns = is_point ? (*last)->end_ns : bar.end_ns;
                continue;
            }
            *last = &bars[kept];
        }
        bars[kept++] = bar;
    }
    g_array_set_size(lane->bars, kept);
}

void lanes_arrange(struct lanes *lanes, double from_ns, double to_ns,
                   double least_ns)
{
    for (int i = 0; i < LANES_SECTIONS; i++)
        for (guint j = 0; j < lanes->sections[i]->len; j++)
            arrange_lane(lanes->sections[i]->pdata[j], from_ns, to_ns,
                         least_ns);
}
