#include "analysis/sweep/axes.h"

#include "analysis/sweep/typed.h"
#include "analysis/sweep/values.h"
#include "analysis/what_if/what_if.h"
#include "traces/quantity.h"

#include <string.h>

#define USUAL_SAMPLES 100

/* One key with the values of every option that names it. */
struct assignment {
    char *key;
    GString *values;
};

static void clear_assignment(void *data)
{
    struct assignment *assignment = data;

    g_free(assignment->key);
    g_string_free(assignment->values, TRUE);
}

/* A shell makes several options of --vary=KEY={1,2}. */
static GArray *gather(GStrv words, const char *option, GError **error)
{
    g_autoptr(GArray) all =
        g_array_new(FALSE, FALSE, sizeof(struct assignment));

    g_array_set_clear_func(all, clear_assignment);
    for (; words && *words; words++) {
        const char *values = strchr(*words, '=');
        struct assignment new, *known = (struct assignment *)all->data;
        guint i = 0;

        if (!values) {
            (void)FAIL(error, "%s: found \"%s\"; expected KEY=VALUES", option,
                       *words);
            return NULL;
        }
        new = (struct assignment){
            g_strstrip(g_ascii_strdown(*words, values - *words)),
            g_string_new(values + 1)};
        while (i < all->len && strcmp(known[i].key, new.key) != 0)
            i++;
        if (i < all->len) {
            g_string_append_printf(known[i].values, ",%s", values + 1);
            clear_assignment(&new);
        } else {
            g_array_append_val(all, new);
        }
    }
    return g_steal_pointer(&all);
}

/* Adds none twice. */
static void add_names(struct grid_axis *axis, GStrv names)
{
    for (; names && *names; names++) {
        guint i = 0;

        while (i < axis->levels->len &&
               strcmp(grid_level(axis, i)->text, *names) != 0)
            i++;
        if (i == axis->levels->len)
            grid_add_level(axis, *names, 0);
    }
}

GStrv axes_split_what_ifs(const char *level)
{
    /* A place such as "a.out+0x40" is not a second rewrite. */
    return g_regex_split_simple("\\s*\\+\\s*(?=[a-z])",
                                strcmp(level, "none") == 0 ? "" : level,
                                G_REGEX_RAW, 0);
}

static bool check_what_ifs(GStrv texts, GError **error)
{
    g_autoptr(WhatIf) what_if =
        what_if_parse((const char *const *)texts, error);

    return what_if != NULL;
}

static bool add_what_ifs(struct grid *grid, const char *list, GError **error)
{
    g_auto(GStrv) levels = typed_split_list(list);

    for (char **level = levels; *level; level++) {
        g_auto(GStrv) texts = axes_split_what_ifs(*level);

        if (!check_what_ifs(texts, error))
            return false;
    }
    add_names(grid_add_axis(grid, GRID_WHAT_IF, NULL, false), levels);
    return *levels ||
           FAIL(error, "found no value; expected such as none,pinned");
}

/* link.bandwidth stands for both of the link's rates. */
static bool overlaps(const char *key, const char *other)
{
    return strcmp(key, other) == 0 ||
           (strcmp(key, "link.bandwidth") == 0 &&
            g_pattern_match_simple("link.*bandwidth", other));
}

static bool check_alone(const struct grid *grid, const GArray *settings,
                        const char *key, GError **error)
{
    for (guint i = 0; i < grid->axes->len; i++) {
        const char *other = grid_axis(grid, i)->name;

        if (overlaps(key, other) || overlaps(other, key))
            return FAIL(error, "%s varies already; expected it once", other);
    }
    for (guint i = 0; i < settings->len; i++) {
        const char *other = g_array_index(settings, struct assignment, i).key;

        if (overlaps(key, other))
            return FAIL(error, "found --set %s too; expected one of them",
                        other);
    }
    return true;
}

struct sampler {
    guint count;
    GRand *random;
};

/* With no sampler, they are varied. */
static bool add_keys(struct grid *grid, const GArray *all,
                     const GArray *settings, const struct sampler *sampler,
                     GError **error)
{
    for (guint i = 0; i < all->len; i++) {
        const struct assignment *one =
            &g_array_index(all, struct assignment, i);
        struct grid_axis *axis;

        if (!sampler && strcmp(one->key, GRID_WHAT_IF) == 0)
            continue;
        axis = check_alone(grid, settings, one->key, error)
                   ? values_add_axis(grid, one->key, sampler != NULL, error)
                   : NULL;
        if (!axis ||
            !(sampler
                  ? values_add_samples(axis, one->values->str, sampler->count,
                                       sampler->random, error)
                  : values_add_list(axis, one->values->str, error))) {
            g_prefix_error(error, "%s %s: ", sampler ? "--sample" : "--vary",
                           one->key);
            return false;
        }
        if (!grid_number_points(grid, error))
            return false;
    }
    return true;
}

static bool add_samples(struct grid *grid, const struct sweep_request *request,
                        const GArray *settings, GError **error)
{
    g_autoptr(GArray) sampled = gather(request->sampled, "--sample", error);
    g_autoptr(GRand) random = NULL;
    double count = USUAL_SAMPLES, seed = 1;

    if (!sampled)
        return false;
    if (sampled->len == 0 && (request->samples || request->seed))
        return FAIL(error, "nothing is sampled; expected --sample KEY=FROM..TO "
                           "with --samples and --seed");
    if (request->samples &&
        (!quantity_parse(request->samples, QUANTITY_COUNT, &count) ||
         count < 1 || count > GRID_MAX_POINTS))
        return FAIL(error, "--samples is \"%s\"; expected 1 to %d",
                    request->samples, GRID_MAX_POINTS);
    if (request->seed &&
        (!quantity_parse(request->seed, QUANTITY_COUNT, &seed) ||
         seed > G_MAXUINT32))
        return FAIL(error, "--seed is \"%s\"; expected 0 to %u", request->seed,
                    G_MAXUINT32);
    if (sampled->len > 0 &&
        !grid_check_count((size_t)count * grid->point_count, error))
        return false;
    random = g_rand_new_with_seed((guint32)seed);
    return add_keys(grid, sampled, settings,
                    &(struct sampler){(guint)count, random}, error);
}

static bool add_programs(struct grid *grid, const struct sweep_request *request,
                         const GArray *varied, GError **error)
{
    if (!request->traces || !*request->traces)
        return FAIL(error, "expected a trace, as in \"cpsim sweep my.trace -d "
                           "h100,h200\"");
    add_names(grid_add_axis(grid, GRID_TRACE, NULL, false), request->traces);
    if (!check_what_ifs(request->what_ifs, error)) {
        g_prefix_error(error, "--what-if changes every point, and --vary "
                              "what-if=none,pinned compares: ");
        return false;
    }
    for (guint i = 0; i < varied->len; i++) {
        const struct assignment *one =
            &g_array_index(varied, struct assignment, i);

        if (strcmp(one->key, GRID_WHAT_IF) == 0 &&
            !add_what_ifs(grid, one->values->str, error)) {
            g_prefix_error(error, "--vary what-if: ");
            return false;
        }
    }
    return true;
}

static bool add_devices(struct grid *grid, GStrv lists, GError **error)
{
    struct grid_axis *axis = grid_add_axis(grid, GRID_DEVICE, NULL, false);

    for (; lists && *lists; lists++) {
        g_auto(GStrv) names = g_file_test(*lists, G_FILE_TEST_EXISTS)
                                  ? g_strdupv((char *[]){*lists, NULL})
                                  : typed_split_list(*lists);

        add_names(axis, names);
    }
    return axis->levels->len > 0 ||
           FAIL(error, "no device is named; expected such as \"-d h100,h200\"");
}

bool axes_read(struct grid *grid, const struct sweep_request *request,
               GError **error)
{
    g_autoptr(GArray) settings = gather(request->settings, "--set", error);
    g_autoptr(GArray) varied =
        settings ? gather(request->varied, "--vary", error) : NULL;

    return varied && add_programs(grid, request, varied, error) &&
           add_devices(grid, request->devices, error) &&
           grid_number_points(grid, error) &&
           add_keys(grid, varied, settings, NULL, error) &&
           add_samples(grid, request, settings, error);
}
