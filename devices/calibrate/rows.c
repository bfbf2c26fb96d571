#include "devices/calibrate/rows.h"

#include "traces/lines.h"
#include "traces/quantity.h"

#include <string.h>

#define HEADER "experiment,setting,value,unit"
#define TEXT "text"

enum {
    COLUMNS = 4
};

static void free_row(void *data)
{
    struct row *row = data;

    g_free(row->experiment);
    g_free(row->setting);
    g_free(row->unit);
    g_free(row->text);
    g_free(row);
}

struct rows *rows_new(void)
{
    struct rows *rows = g_new(struct rows, 1);

    rows->all = g_ptr_array_new_with_free_func(free_row);
    return rows;
}

void rows_free(struct rows *rows)
{
    if (rows)
        g_ptr_array_unref(rows->all);
    g_free(rows);
}

/* One line of UTF-8, whatever a driver gave. */
static char *one_line(const char *text)
{
    char *line = g_utf8_make_valid(text, -1);

    for (char *at = line; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    return g_strstrip(line);
}

/* False if `text` should be a number and is not. The value comes from the text,
 * so that saved rows give the same file as fresh ones. */
static bool add(struct rows *rows, const char *experiment, const char *setting,
                const char *text, const char *unit)
{
    struct row row = {one_line(experiment), one_line(setting), one_line(unit),
                      one_line(text), NAN};
    bool is_text = g_str_equal(row.unit, TEXT);
    char *end = row.text;

    if (!is_text)
        row.value = g_ascii_strtod(row.text, &end);
    g_ptr_array_add(rows->all, g_memdup2(&row, sizeof row));
    return is_text || (end != row.text && !*end && isfinite(row.value));
}

void rows_add(struct rows *rows, const char *experiment, const char *setting,
              double value, const char *unit)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    bool is_whole = value == floor(value) && fabs(value) <= QUANTITY_MAX;

    if (isfinite(value))
        add(rows, experiment, setting,
            g_ascii_formatd(text, sizeof text, is_whole ? "%.0f" : "%.5g",
                            value),
            unit);
}

void rows_add_text(struct rows *rows, const char *experiment,
                   const char *setting, const char *text)
{
    add(rows, experiment, setting, text, TEXT);
}

static void append_cell(GString *csv, const char *cell, char end)
{
    g_autoptr(GString) quoted = g_string_new(cell);

    g_string_replace(quoted, "\"", "\"\"", 0);
    g_string_append_printf(csv, strpbrk(cell, ",\"") ? "\"%s\"%c" : "%s%c",
                           quoted->str, end);
}

char *rows_format(const struct rows *rows)
{
    GString *csv = g_string_new(HEADER "\n");

    for (guint i = 0; i < rows->all->len; i++) {
        const struct row *row = rows->all->pdata[i];

        append_cell(csv, row->experiment, ',');
        append_cell(csv, row->setting, ',');
        append_cell(csv, row->text, ',');
        append_cell(csv, row->unit, '\n');
    }
    return g_string_free(csv, false);
}

/* In place. Returns the number of cells, of which it keeps COLUMNS. */
static size_t split(char *line, char **cells)
{
    bool is_quoted = false;
    size_t count = 1;
    char *kept = cells[0] = line;

    for (const char *at = line; *at; at++) {
        if (*at == '"' && !(is_quoted && at[1] == '"')) {
            is_quoted = !is_quoted;
        } else if (*at == ',' && !is_quoted) {
            *kept++ = '\0';
            if (count++ < COLUMNS)
                cells[count - 1] = kept;
        } else {
            at += *at == '"';
            *kept++ = *at;
        }
    }
    *kept = '\0';
    return count;
}

static bool read_line(struct rows *rows, struct line line, GError **error)
{
    char *cells[COLUMNS];
    size_t count;

    if (!*g_strstrip(line.text))
        return true;
    count = split(line.text, cells);
    if (line.number == 1)
        return (count == COLUMNS && g_str_equal(cells[0], "experiment")) ||
               FAIL(error, "expected the header " HEADER);
    if (count != COLUMNS)
        return FAIL(error, "found %zu cells; expected " HEADER, count);
    return add(rows, cells[0], cells[1], cells[2], cells[3]) ||
           FAIL(error, "the value is \"%s\"; expected a number", cells[2]);
}

static struct rows *read_file(const char *path, GError **error)
{
    g_autoptr(Lines) lines = lines_open(path, NULL, error);
    g_autoptr(Rows) rows = rows_new();
    GError *problem = NULL;
    struct line line;

    if (!lines)
        return NULL;
    while (!problem && lines_next(lines, &line, &problem))
        if (!read_line(rows, line, &problem))
            g_prefix_error(&problem, "%s:%u: ", path, line.number);
    if (!problem && lines_were_truncated(lines))
        (void)FAIL(&problem, "%s is cut short", path);
    if (!problem && !rows_text(rows, "device", "name"))
        (void)FAIL(&problem,
                   "%s names no device; expected a file that --rows wrote",
                   path);
    if (!problem)
        return g_steal_pointer(&rows);
    g_propagate_error(error, problem);
    return NULL;
}

bool rows_read(struct rows *rows, const char *path, GError **error)
{
    g_autoptr(Rows) more = read_file(path, error);
    const char *name = rows_text(rows, "device", "name");

    if (!more)
        return false;
    if (name && !g_str_equal(name, rows_text(more, "device", "name")))
        return FAIL(error, "%s is of %s; expected %s, as in the first file",
                    path, rows_text(more, "device", "name"), name);
    g_ptr_array_extend_and_steal(rows->all, g_steal_pointer(&more->all));
    more->all = g_ptr_array_new();
    return true;
}

static int by_value(const void *a, const void *b)
{
    const struct row *const *one = a, *const *other = b;

    return ((*one)->value > (*other)->value) -
           ((*one)->value < (*other)->value);
}

static void add_median(struct rows *rows, GPtrArray *alike)
{
    const struct row *low = alike->pdata[0], *high = low;

    if (!isnan(low->value)) {
        g_ptr_array_sort(alike, by_value);
        low = alike->pdata[(alike->len - 1) / 2];
        high = alike->pdata[alike->len / 2];
    }
    if (low == high)
        add(rows, low->experiment, low->setting, low->text, low->unit);
    else
        rows_add(rows, low->experiment, low->setting,
                 low->value / 2 + high->value / 2, low->unit);
}

struct rows *rows_medians(const struct rows *rows)
{
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) groups =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    struct rows *medians = rows_new();

    for (guint i = 0; i < rows->all->len; i++) {
        struct row *row = rows->all->pdata[i];
        char *name =
            g_strjoin("\n", row->experiment, row->setting, row->unit, NULL);
        GPtrArray *alike = g_hash_table_lookup(by_name, name);

        if (!alike)
            g_ptr_array_add(groups, alike = g_ptr_array_new());
        g_hash_table_insert(by_name, name, alike);
        g_ptr_array_add(alike, row);
    }
    for (guint i = 0; i < groups->len; i++)
        add_median(medians, groups->pdata[i]);
    return medians;
}

/* The next match from `*index` on. */
static const struct row *next_match(const struct rows *rows, guint *index,
                                    const char *experiment, const char *unit,
                                    const char *words)
{
    g_auto(GStrv) wanted = g_strsplit(words, " ", -1);

    while (*index < rows->all->len) {
        const struct row *row = rows->all->pdata[(*index)++];
        g_auto(GStrv) given = NULL;
        char **word = wanted;

        if (!g_str_equal(row->experiment, experiment) ||
            (unit && !g_str_equal(row->unit, unit)))
            continue;
        given = g_strsplit(row->setting, " ", -1);
        while (*word && g_strv_contains((const char *const *)given, *word))
            word++;
        if (!*word)
            return row;
    }
    return NULL;
}

double rows_value(const struct rows *rows, const char *experiment,
                  const char *unit, const char *words, ...)
{
    g_autofree char *text = NULL;
    const struct row *row;
    va_list values;

    va_start(values, words);
    text = g_strdup_vprintf(words, values);
    va_end(values);
    row = next_match(rows, &(guint){0}, experiment, unit, text);
    return row ? row->value : NAN;
}

const char *rows_text(const struct rows *rows, const char *experiment,
                      const char *words)
{
    const struct row *row =
        next_match(rows, &(guint){0}, experiment, TEXT, words);

    return row && *row->text ? row->text : NULL;
}

static bool find_place(const struct row *row, const char *axis, double *place)
{
    g_auto(GStrv) words = g_strsplit(row->setting, " ", -1);
    size_t length = strlen(axis);

    for (char **word = words; *word; word++)
        if (g_str_has_prefix(*word, axis) && (*word)[length] == '=')
            return quantity_parse(*word + length + 1, QUANTITY_SIZE, place);
    return false;
}

struct curve rows_curve(const struct rows *rows, const char *experiment,
                        const char *unit, const char *axis, const char *words,
                        ...)
{
    g_autofree char *text = NULL;
    struct curve curve = {0};
    const struct row *row;
    va_list values;
    guint index = 0;
    double place;

    va_start(values, words);
    text = g_strdup_vprintf(words, values);
    va_end(values);
    while ((row = next_match(rows, &index, experiment, unit, text)))
        if (find_place(row, axis, &place))
            curve_add(&curve, place, row->value);
    return curve;
}
