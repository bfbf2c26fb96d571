/* Each unit gets a folder. It holds the source, the embedded headers, and under
 * ROOT the other headers, each at the path that it had. */
#include "traces/record/launcher/unpack.h"

#include "traces/record/bundle.h"

#include <errno.h>

#define ROOT "cpsim_root"
#define EMBEDDED "cpsim_embedded"
#define SOURCE "source.cl"

/* In both, the second group is an absolute path. */
#define PATH_IN_TEXT                                                           \
    "(#[ \\t]*(?:include|define[ \\t]+\\w+)[ \\t]*[\"<])(/[^\">\\n]+)"
#define PATH_IN_OPTION "^([^=]+=\"?)(/[^\"]+)"

struct unit {
    const char *folder, *name;
    const char *data; /* its items */
    size_t count;
};

/* Relative to the folder of inputs, whatever ".." the path has. */
static char *place_of(const struct unit *unit, const char *root,
                      const char *path)
{
    g_autofree char *tidied = g_canonicalize_filename(path, "/");

    return g_build_filename(unit->name, root, tidied, NULL);
}

static gboolean redirect_match(const GMatchInfo *match, GString *result,
                               void *data)
{
    const struct unit *unit = data;
    g_autofree char *start = g_match_info_fetch(match, 1);
    g_autofree char *path = g_match_info_fetch(match, 2);
    bool is_saved = false;

    EACH_ITEM (item, unit)
        is_saved |= *item == BUNDLE_FILE && g_str_has_prefix(item + 1, path);
    g_string_append(result, start);
    if (is_saved) {
        /* A folder that ".." leaves again has no copy. */
        g_autofree char *tidied = g_canonicalize_filename(path, "/");

        g_string_append_printf(result, ROOT "%s%s", tidied,
                               g_str_has_suffix(path, "/") ? "/" : "");
    } else {
        g_string_append(result, path);
    }
    return FALSE;
}

/* No -I can divert an absolute path, so those that lead to saved headers are
 * made relative to the unit's folder. */
static char *redirect(const struct unit *unit, const char *pattern,
                      const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

    return g_regex_replace_eval(regex, text, -1, 0, 0, redirect_match,
                                (void *)unit, NULL);
}

static bool make_folder(const struct unit *unit, const char *place,
                        GError **error)
{
    g_autofree char *path = g_build_filename(unit->folder, place, NULL);

    return g_mkdir_with_parents(path, 0700) == 0 ||
           FAIL(error, "%s", g_strerror(errno));
}

/* Of embedded headers with one name, the first counts. */
static bool write_text(const struct unit *unit, const char *place,
                       const char *text, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(place);
    g_autofree char *path = g_build_filename(unit->folder, place, NULL);
    g_autofree char *redirected = redirect(unit, PATH_IN_TEXT, text);

    return g_file_test(path, G_FILE_TEST_EXISTS) ||
           (make_folder(unit, parent, error) &&
            g_file_set_contents_full(path, redirected ? redirected : text, -1,
                                     G_FILE_SET_CONTENTS_NONE, 0600, error));
}

static bool write_headers(const struct unit *unit, GError **error)
{
    g_autofree char *place = NULL;

    EACH_ITEM (item, unit) {
        if (*item == BUNDLE_TEXT && place &&
            !write_text(unit, place, item + 1, error))
            return false;
        g_clear_pointer(&place, g_free);
        if (*item == BUNDLE_FILE || *item == BUNDLE_EMBEDDED)
            place = place_of(unit, *item == BUNDLE_FILE ? ROOT : EMBEDDED,
                             item + 1);
    }
    return true;
}

static bool has_item(const struct unit *unit, enum bundle_tag tag)
{
    EACH_ITEM (item, unit)
        if (*item == (char)tag)
            return true;
    return false;
}

/* A folder to search must exist even if empty, for the sake of "../name". */
static bool add_options(const struct unit *unit, GPtrArray *words,
                        GError **error)
{
    bool has_files = has_item(unit, BUNDLE_FILE);

    if (has_item(unit, BUNDLE_EMBEDDED))
        g_ptr_array_add(words,
                        g_strconcat("-I", unit->name, "/" EMBEDDED, NULL));
    EACH_ITEM (item, unit) {
        if (*item == BUNDLE_OPTION) {
            g_ptr_array_add(words, redirect(unit, PATH_IN_OPTION, item + 1));
        } else if (*item == BUNDLE_FOLDER && has_files) {
            g_autofree char *place = place_of(unit, ROOT, item + 1);

            g_ptr_array_add(words, g_strconcat("-I", place, NULL));
            if (!make_folder(unit, place, error))
                return false;
        }
    }
    if (has_files)
        g_ptr_array_add(words, g_strconcat("-I", unit->name, NULL));
    return true;
}

static bool unpack_unit(const struct unit *unit, struct inputs_program *program,
                        GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *place = g_build_filename(unit->name, SOURCE, NULL);

    if (!write_text(unit, place, unit->data + 1, error) ||
        !write_headers(unit, error) || !add_options(unit, words, error))
        return false;
    g_ptr_array_add(words, NULL);
    program->units =
        g_renew(struct inputs_unit, program->units, program->unit_count + 1);
    program->units[program->unit_count++] = (struct inputs_unit){
        g_steal_pointer(&place), (GStrv)g_ptr_array_steal(words, NULL)};
    return true;
}

static bool unpack_units(const struct unit *whole,
                         struct inputs_program *program, GError **error)
{
    EACH_ITEM (item, whole) {
        g_autofree char *name = NULL;
        struct unit unit = {whole->folder, NULL, item, 0};

        if (*item != BUNDLE_SOURCE)
            continue;
        name = g_strdup_printf("%s/%u", whole->name, program->unit_count);
        unit.name = name;
        do
            unit.count += strlen(item + unit.count) + 1;
        while (item + unit.count < whole->data + whole->count &&
               item[unit.count] != BUNDLE_SOURCE);
        if (!unpack_unit(&unit, program, error))
            return false;
    }
    return true;
}

void unpack_bundle(const char *bundle_path, const char *folder,
                   const char *name, struct inputs_program *program)
{
    g_autofree char *bundle = NULL;
    g_autoptr(GError) error = NULL;
    struct unit whole;
    gsize bytes;

    if (!g_file_get_contents(bundle_path, &bundle, &bytes, NULL)) {
        program->missing = g_strdup("the recorder could not save its source");
        return;
    }
    whole = (struct unit){folder, name, bundle, bytes};
    EACH_ITEM (item, &whole) {
        if (*item == BUNDLE_MISSING) {
            program->missing = g_strdup(item + 1);
            return;
        }
    }
    if (!unpack_units(&whole, program, &error))
        program->missing = g_strconcat(
            "its source could not be saved: ", error->message, NULL);
}
