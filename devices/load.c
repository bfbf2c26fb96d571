#include "devices/load.h"

#include "devices/catalogue.h"
#include "traces/lines.h"

#include <ini.h>
#include <string.h>

#define MAX_EXTENDS_DEPTH 16

struct loader {
    struct device *device;
    const char *path;
    struct lines *lines;
    GError *error;
    GHashTable *keys_seen;
    const char *origin, *source; /* of the current line */
    uint32_t line;
    unsigned depth;
    bool has_model, has_figures;
};

static bool load(struct device *device, const char *name, const char *folder,
                 unsigned depth, GError **error);

/* Cuts off a comment, or "(measured: how)" and the like. */
static void cut_remarks(struct loader *loader, char *text)
{
    static const char *const origins[] = {"measured", "published", "assumed"};

    loader->origin = "assumed";
    loader->source = "no source is given";
    for (char *at = text; *at; at++) {
        if (strchr("#;", *at) && (at == text || g_ascii_isspace(at[-1]))) {
            *at = '\0';
            return;
        }
        for (size_t i = 0; *at == '(' && i < G_N_ELEMENTS(origins); i++) {
            size_t length = strlen(origins[i]);
            char *end = strrchr(at, ')');

            if (end && g_ascii_strncasecmp(at + 1, origins[i], length) == 0) {
                *at = *end = '\0';
                at += 1 + length;
                loader->origin = origins[i];
                loader->source = at + strspn(at, ": \t");
                return;
            }
        }
    }
}

/* inih takes lines of a fixed length and reads an indented one as part of the
 * line before, so it is given each line bare. */
static char *next_line(char *bare, int size, void *data)
{
    struct loader *loader = data;
    struct line line;

    if (loader->error || !lines_next(loader->lines, &line, &loader->error))
        return NULL;
    loader->line = line.number;
    for (char *space; (space = strstr(line.text, "\u00a0"));)
        space[0] = space[1] = ' ';
    cut_remarks(loader, line.text);
    if (!g_utf8_validate(line.text, -1, NULL) ||
        !g_utf8_validate(loader->source, -1, NULL))
        (void)FAIL(&loader->error,
                   "%s:%u: found another encoding; expected UTF-8 text",
                   loader->path, line.number);
    else if (g_strlcpy(bare, g_strstrip(line.text), (size_t)size) + 1 >=
             (size_t)size)
        (void)FAIL(&loader->error,
                   "%s:%u: a key and its value are over the limit of %d bytes",
                   loader->path, line.number, size - 2);
    return loader->error ? NULL : bare;
}

static bool extend(struct loader *loader, const char *base)
{
    g_autofree char *folder = g_path_get_dirname(loader->path);
    struct device *device = loader->device;
    const char *name = device->name, *model = device->model;

    if (loader->has_figures)
        return FAIL(&loader->error, "expected extends before any figure");
    if (loader->depth == MAX_EXTENDS_DEPTH)
        return FAIL(&loader->error,
                    "files extend each other in a circle, or over %d deep",
                    MAX_EXTENDS_DEPTH);
    if (!load(device, base, folder, loader->depth + 1, &loader->error))
        return false;
    device->name = name;
    if (loader->has_model)
        device->model = model;
    return true;
}

static bool read_entry(struct loader *loader, const char *key,
                       const char *value)
{
    struct device *device = loader->device;

    if (!*value)
        return FAIL(&loader->error, "%s is empty; expected a value", key);
    if (strcmp(key, "extends") == 0)
        return extend(loader, value);
    if (strcmp(key, "format") == 0)
        return strcmp(value, G_STRINGIFY(DEVICE_FORMAT)) == 0 ||
               FAIL(&loader->error,
                    "the file has format %s; this cpsim reads format %d", value,
                    DEVICE_FORMAT);
    if (strcmp(key, "name") == 0) {
        device->name = g_string_chunk_insert(device->strings, value);
    } else if (strcmp(key, "model") == 0) {
        device->model = g_string_chunk_insert(device->strings, value);
        loader->has_model = true;
    } else {
        struct device_setting setting = {key, value, loader->origin,
                                         loader->source};

        loader->has_figures = true;
        return device_set(device, setting, &loader->error);
    }
    return true;
}

static int on_entry(void *data, const char *section, const char *name,
                    const char *quoted)
{
    struct loader *loader = data;
    g_autofree char *bare_section = g_strstrip(g_strdup(section));
    g_autofree char *full = *section && !strchr(name, '.')
                                ? g_strconcat(bare_section, ".", name, NULL)
                                : g_strdup(name);
    char *key = g_ascii_strdown(full, -1);
    g_autofree char *value =
        g_strstrip(g_strdelimit(g_strdup(quoted), "\"", ' '));

    if (!g_hash_table_add(loader->keys_seen, key))
        (void)FAIL(&loader->error, "%s is set twice; expected it once", key);
    else if (read_entry(loader, key, value))
        return 1;
    g_prefix_error(&loader->error, "%s:%u: ", loader->path, loader->line);
    return 1;
}

static bool parse(struct loader *loader, GError **error)
{
    g_autoptr(GHashTable) keys_seen =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    int bad_line;

    loader->keys_seen = keys_seen;
    bad_line = ini_parse_stream(next_line, loader, on_entry, loader);
    if (bad_line != 0) {
        g_clear_error(&loader->error);
        return FAIL(error,
                    "%s:%d: cannot read this line; expected \"key = value\" or "
                    "\"[section]\"",
                    loader->path, bad_line);
    }
    if (loader->error) {
        g_propagate_error(error, loader->error);
        return false;
    }
    if (loader->has_model)
        g_clear_pointer(&loader->device->original, g_free);
    return true;
}

static struct lines *open_device(const char *name, const char *path,
                                 GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);

    for (const struct catalogue_entry *entry = catalogue_entries; entry->name;
         entry++) {
        if (g_ascii_strcasecmp(entry->name, name) == 0)
            return lines_open_text(entry->name, entry->text);
        g_string_append_printf(known, "%s, ", entry->name);
    }
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return lines_open(path, NULL, error);
    (void)FAIL(error,
               "there is no device \"%s\"; expected %sor the path of a device "
               "file",
               name, known->str);
    return NULL;
}

static bool load(struct device *device, const char *name, const char *folder,
                 unsigned depth, GError **error)
{
    g_autofree char *path = strcmp(folder, ".") == 0 || g_path_is_absolute(name)
                                ? g_strdup(name)
                                : g_build_filename(folder, name, NULL);
    g_autoptr(Lines) lines = open_device(name, path, error);
    struct loader loader = {
        .device = device, .path = path, .lines = lines, .depth = depth};

    return lines && parse(&loader, error);
}

struct device *device_load(const char *name, GError **error)
{
    g_autoptr(Device) device = device_new();
    g_autofree char *file_name = g_filename_display_basename(name);

    device->name = g_string_chunk_insert(device->strings, file_name);
    if (!load(device, name, ".", 0, error))
        return NULL;
    for (const struct device_setting *setting = device->settings; setting->key;
         setting++) {
        if (!setting->value) {
            (void)FAIL(error,
                       "%s: %s is missing; expected every key, or a line such "
                       "as \"extends = h100\"",
                       name, setting->key);
            return NULL;
        }
    }
    return g_steal_pointer(&device);
}

struct device *device_load_model(const char *model)
{
    for (const struct catalogue_entry *entry = catalogue_entries; entry->name;
         entry++) {
        g_autoptr(Device) device = device_load(entry->name, NULL);

        if (!device->original && g_strcmp0(device->model, model) == 0)
            return g_steal_pointer(&device);
    }
    return NULL;
}

bool device_override(struct device *device, const char *assignment,
                     GError **error)
{
    g_auto(GStrv) halves = g_strsplit(assignment, "=", 2);

    if (g_strv_length(halves) != 2)
        return FAIL(error, "found \"%s\"; expected KEY=VALUE", assignment);
    return device_set(device,
                      (struct device_setting){g_strstrip(halves[0]),
                                              g_strstrip(halves[1]), "set",
                                              "on the command line"},
                      error);
}
