#include "analysis/sweep/values.h"

#include "devices/device.h"
#include "devices/keys.h"

#include <math.h>
#include <string.h>

#define MAX_LIST 100000
/* Keeps the end of a range that rounding has missed. */
#define SLACK 1e-9

struct reader {
    struct grid_axis *axis;
    const struct device_key *key;
    struct device *probe; /* checks each value */
    GHashTable *seen;     /* numbers, if none may come twice */
};

struct range {
    double from, to;
    double scale; /* of `unit` */
    const char *unit, *step;
    GStrv parts;
};

static const struct device_key *find_key(const char *name)
{
    if (g_ascii_strcasecmp(name, "link.bandwidth") == 0)
        name = "link.write_bandwidth";
    for (size_t i = 0; i < device_key_count; i++)
        if (g_ascii_strcasecmp(name, device_keys[i].name) == 0)
            return &device_keys[i];
    return NULL;
}

struct grid_axis *values_add_axis(struct grid *grid, const char *key,
                                  bool is_sampled, GError **error)
{
    static const char *const units[] = {
        [QUANTITY_COUNT] = "",       [QUANTITY_NUMBER] = "",
        [QUANTITY_TIME] = "ns",      [QUANTITY_SIZE] = "B",
        [QUANTITY_RATE] = "GB/s",    [QUANTITY_FREQUENCY] = "GHz",
        [QUANTITY_CYCLES] = "cycles"};
    const struct device_key *found = find_key(key);
    g_autoptr(Device) probe = device_new();

    if (found)
        return grid_add_axis(grid, key,
                             found->choices[0] ? NULL : units[found->quantity],
                             is_sampled);
    /* It fails, and guesses what was meant. */
    device_set(probe, (struct device_setting){.key = key}, error);
    return NULL;
}

static const struct device_key *key_of(const struct grid_axis *axis)
{
    const struct device_key *key = find_key(axis->name);

    g_assert(key);
    return key;
}

bool values_parse(const struct grid_axis *axis, const char *text,
                  double *number)
{
    const struct device_key *key = find_key(axis->name);

    return key && quantity_parse(text, key->quantity, number);
}

static bool is_whole(const struct reader *reader)
{
    return reader->key->quantity == QUANTITY_COUNT ||
           reader->key->quantity == QUANTITY_SIZE;
}

static bool check(const struct reader *reader, const char *text, double *number,
                  GError **error)
{
    if (text[0] == '0' && g_ascii_isdigit(text[1]))
        return FAIL(error,
                    "found the value %s; expected numbers with no separator "
                    "of thousands",
                    text);
    if (!device_set(reader->probe,
                    (struct device_setting){reader->axis->name, text, "", ""},
                    error))
        return false;
    *number = device_figure(reader->probe, (size_t)(reader->key - device_keys));
    return true;
}

/* g_double_hash drops the fraction, and so crowds a fine range. */
static guint hash_number(const void *number)
{
    uint64_t bits;

    memcpy(&bits, number, sizeof bits);
    return (guint)(bits ^ bits >> 32);
}

static bool add(const struct reader *reader, const char *text, GError **error)
{
    double number;

    if (!check(reader, text, &number, error))
        return false;
    if (!reader->seen ||
        g_hash_table_add(reader->seen, g_memdup2(&number, sizeof number)))
        grid_add_level(reader->axis,
                       reader->axis->unit ? text
                                          : reader->key->choices[number != 0],
                       number);
    return true;
}

static bool add_number(const struct reader *reader, const struct range *range,
                       double number, GError **error)
{
    g_autofree char *text = NULL;

    /* A size with a unit is rounded to bytes when it is read. */
    if (is_whole(reader) && range->scale == 1)
        number = round(number);
    text = is_whole(reader) && strchr(range->unit, 'i') &&
                   fmod(number, range->scale) == 0
               ? g_strdup(quantity_format_size((uint64_t)number).text)
               : g_strdup_printf("%.12g%s", number / range->scale, range->unit);
    return add(reader, text, error);
}

static const char *unit_of(const char *value)
{
    char *unit;

    g_ascii_strtod(value, &unit);
    return unit;
}

/* In "8,16,32GB/s" one unit serves all. A bare size is bytes already. */
static bool give_unit(const struct reader *reader, char **value,
                      const char *unit, GError **error)
{
    g_autofree char *bare = NULL;

    if (!**value || *unit_of(*value) || !quantity_is_unit(unit))
        return true;
    if (reader->key->quantity == QUANTITY_SIZE && strcmp(*value, "0") != 0)
        return FAIL(error,
                    "%s may be %sB or %s%s; expected a unit on each size",
                    *value, *value, *value, unit);
    bare = *value;
    *value = g_strconcat(bare, unit, NULL);
    return true;
}

static GStrv split_items(const struct reader *reader, const char *typed)
{
    /* Spaces part values, unless they are inside "8 .. 32 GB/s : x 2". */
    g_autoptr(GRegex) inner = g_regex_new(
        "(?<=[.:+*]|:x|: x)\\s+|\\s+(?=[\\pL:]|\\.\\.)", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(typed, -1);
    g_autofree char *text =
        reader->axis->unit
            ? g_regex_replace_literal(inner, valid, -1, 0, "", 0, NULL)
            : g_strdup(valid);
    GStrv items = g_regex_split_simple("[][\\s,;{}()\"']+", text, 0, 0);
    char **kept = items;

    for (char **item = items; *item; item++) {
        if (**item)
            *kept++ = *item;
        else
            g_free(*item);
    }
    *kept = NULL;
    return items;
}

static void clear_range(struct range *range)
{
    g_strfreev(range->parts);
}
typedef struct range Range;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Range, clear_range)

/* `unit` is that of the values that follow, if any. */
static bool read_range(const struct reader *reader, const char *item,
                       const char *unit, struct range *range, GError **error)
{
    char **parts = g_regex_split_simple("\\.{2,}|:", item, 0, 0);
    g_autofree char *one = NULL;

    range->parts = parts;
    if (!reader->axis->unit || g_strv_length(parts) < 2 ||
        g_strv_length(parts) > 3)
        return FAIL(error, "found \"%s\"; expected %s", item,
                    reader->axis->unit ? "FROM..TO, with one step at most"
                                       : "a list, for this key has no order");
    if (!give_unit(reader, &parts[1], unit, error) ||
        !give_unit(reader, &parts[0], unit_of(parts[1]), error) ||
        !check(reader, parts[0], &range->from, error) ||
        !check(reader, parts[1], &range->to, error))
        return false;
    range->step = parts[2];
    range->unit = unit_of(parts[range->from == 0]);
    one = g_strconcat("1", range->unit, NULL);
    return (range->from < range->to &&
            quantity_parse(one, reader->key->quantity, &range->scale)) ||
           FAIL(error, "found \"%s\"; expected a range that rises", item);
}

/* Each value is `step` more than the one before, or `factor` times it. */
static bool read_step(const struct reader *reader, struct range *range,
                      double *step, double *factor, GError **error)
{
    const char *text = range->step;
    g_autofree char *sum = NULL;

    if (!text) {
        *step = 1;
        return reader->key->quantity == QUANTITY_COUNT ||
               FAIL(error, "the range has no step; expected such as "
                           "FROM..TO:+STEP or FROM..TO:x2");
    }
    if (*text && strchr("xX*", *text))
        return (quantity_parse(text + 1, QUANTITY_NUMBER, factor) &&
                *factor > 1 && range->from > 0) ||
               FAIL(error,
                    "found the step \"%s\"; expected a factor above 1, "
                    "in a range that starts above 0",
                    text);
    sum = g_strdup(text + (*text == '+'));
    return give_unit(reader, &sum, unit_of(range->parts[1]), error) &&
           ((quantity_parse(sum, reader->key->quantity, step) && *step > 0) ||
            FAIL(error,
                 "found the step \"%s\"; expected +STEP or xFACTOR, "
                 "with a step above 0 that is %s",
                 text, quantity_expected(reader->key->quantity)));
}

static bool add_range(const struct reader *reader, struct range *range,
                      GError **error)
{
    guint room = MAX_LIST - MIN(reader->axis->levels->len, MAX_LIST);
    double step = 0, factor = 1;

    if (!read_step(reader, range, &step, &factor, error))
        return false;
    for (guint i = 0; i <= room; i++) {
        double number = range->from * pow(factor, i) + step * i;

        if (number > range->to * (1 + SLACK))
            return true;
        if (!add_number(reader, range, fmin(number, range->to), error))
            return false;
    }
    return FAIL(error, "the key has over %d values; expected a longer step",
                MAX_LIST);
}

/* The first in `items`, or "". The caller frees it. */
static char *find_unit(GStrv items)
{
    for (; *items; items++) {
        const char *dots = g_strrstr(*items, "..");
        const char *unit = unit_of(dots ? dots + 2 : *items);

        if (*unit && *unit != ':')
            return g_strndup(unit, strcspn(unit, ":"));
    }
    return g_strdup("");
}

static bool add_items(const struct reader *reader, GStrv items, GError **error)
{
    bool has_units = reader->axis->unit && *reader->axis->unit;
    guint count = g_strv_length(items);

    for (guint i = 0; i < count; i++) {
        g_auto(Range) range = {0};
        g_autofree char *unit = has_units ? find_unit(items + i) : g_strdup("");

        if (strstr(items[i], "..")
                ? !read_range(reader, items[i], unit, &range, error) ||
                      !add_range(reader, &range, error)
                : !give_unit(reader, &items[i], unit, error) ||
                      !add(reader, items[i], error))
            return false;
    }
    return count > 0 || FAIL(error, "found no value; expected such as 1,2,4");
}

bool values_add_list(struct grid_axis *axis, const char *text, GError **error)
{
    g_autoptr(Device) probe = device_new();
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(hash_number, g_double_equal, g_free, NULL);
    struct reader reader = {axis, key_of(axis), probe, seen};
    g_auto(GStrv) items = split_items(&reader, text);

    return add_items(&reader, items, error);
}

/* Shares from 0 to 1, one in each of `count` equal parts. */
static double *draw_shares(guint count, GRand *random)
{
    double *shares = g_new0(double, count);

    for (guint i = 0; i < count; i++) {
        gint32 other = g_rand_int_range(random, 0, (gint32)i + 1);

        shares[i] = shares[other];
        shares[other] = (i + g_rand_double(random)) / count;
    }
    return shares;
}

static double pick(const struct reader *reader, const struct range *range,
                   double share)
{
    bool is_count = reader->key->quantity == QUANTITY_COUNT;
    double end = range->to + is_count, digit;
    double number = range->step ? range->from * pow(end / range->from, share)
                                : range->from + (end - range->from) * share;

    if (is_count)
        return fmin(floor(number), range->to);
    /* Short to read, and still finer than a 10,000th of the range. */
    digit = fmin(number, range->to - range->from) / range->scale;
    digit = range->scale * pow(10, floor(log10(fmax(digit, SLACK))) - 4);
    return CLAMP(round(number / digit) * digit, range->from, range->to);
}

static bool sample_range(const struct reader *reader, const char *item,
                         const double *shares, guint count, GError **error)
{
    g_auto(Range) range = {0};

    if (!read_range(reader, item, "", &range, error))
        return false;
    if (range.step && range.from == 0)
        return FAIL(error, "found \"%s\"; expected it to start above 0", item);
    for (guint i = 0; i < count; i++)
        if (!add_number(reader, &range, pick(reader, &range, shares[i]), error))
            return false;
    return true;
}

bool values_add_samples(struct grid_axis *axis, const char *text, guint count,
                        GRand *random, GError **error)
{
    g_autoptr(Device) probe = device_new();
    struct reader reader = {axis, key_of(axis), probe, NULL};
    g_auto(GStrv) items = split_items(&reader, text);
    g_autofree double *shares = draw_shares(count, random);
    guint listed;

    if (g_strv_length(items) == 1 && strstr(*items, "..") &&
        (!strchr(*items, ':') || g_str_has_suffix(*items, ":log")))
        return sample_range(&reader, *items, shares, count, error);
    if (!values_add_list(axis, text, error))
        return false;
    listed = axis->levels->len;
    for (guint i = 0; i < count; i++) {
        const struct grid_level *level =
            grid_level(axis, (size_t)(shares[i] * listed));

        grid_add_level(axis, level->text, level->number);
    }
    g_array_remove_range(axis->levels, 0, listed);
    return true;
}
