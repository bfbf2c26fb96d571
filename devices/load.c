#include "devices/load.h"

#include "devices/catalogue.h"
#include "devices/keys.h"
#include "devices/parts.h"
#include "traces/guess.h"
#include "traces/lines.h"

#include <ini.h>
#include <string.h>

#define MAX_EXTENDS_DEPTH 16
#define HOST_PREFIX "host:"

/* What a file extends, before parts were added to that. */
struct base {
    const char *name, *model;
    struct device_setting *settings;
};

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
    struct base base;
};

static bool load(struct device *device, const char *name, const char *folder,
                 unsigned depth, struct base *base, GError **error);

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
    if (!load(device, base, folder, loader->depth + 1, &loader->base,
              &loader->error))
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
    return true;
}

/* The figures that a file leaves as they were hold for its base's GPU only. */
static void disown_base(struct device *device, const struct base *base)
{
    for (size_t i = 0; base->settings && i < device_key_count; i++)
        if (device->settings[i].value &&
            device->settings[i].value == base->settings[i].value)
            parts_disown(device, i, base->name);
}

/* A part holds for any GPU. */
static bool read_file(struct device *device, struct lines *lines,
                      const char *path, unsigned depth, bool is_part,
                      GError **error)
{
    struct loader loader = {
        .device = device, .path = path, .lines = lines, .depth = depth};
    bool is_read = parse(&loader, error);

    if (is_part || g_strcmp0(device->model, loader.base.model) != 0)
        disown_base(device, &loader.base);
    if (loader.has_model)
        g_clear_pointer(&device->original, g_free);
    g_free(loader.base.settings);
    return is_read;
}

static const struct catalogue_entry *find(const struct catalogue_entry *entry,
                                          const char *name)
{
    while (entry->name && g_ascii_strcasecmp(entry->name, name) != 0)
        entry++;
    return entry->name ? entry : NULL;
}

static void list_names(const struct catalogue_entry *entry, GString *known,
                       struct guess *guess)
{
    for (; entry->name; entry++) {
        g_string_append_printf(known, "%s, ", entry->name);
        guess_try(guess, entry->name, entry->name);
    }
}

static bool refuse_name(const char *name, bool is_part, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    struct guess guess = {.typed = name};
    g_autofree char *hint = NULL;

    if (!is_part &&
        (find(catalogue_links, name) || find(catalogue_drivers, name)))
        return FAIL(error,
                    "%s is a part; expected it after a device, as in h100+%s",
                    name, name);
    list_names(is_part ? catalogue_links : catalogue_entries, known, &guess);
    if (is_part)
        list_names(catalogue_drivers, known, &guess);
    hint = guess.best ? g_strdup_printf(" (did you mean %s?)", guess.best)
                      : g_strdup("");
    return FAIL(error, "there is no %s \"%s\"%s; expected %sor %s",
                is_part ? "part" : "device", name, hint, known->str,
                is_part ? HOST_PREFIX "DEVICE" : "the path of a device file");
}

static char *locate(const char *name, const char *folder)
{
    return strcmp(folder, ".") == 0 || g_path_is_absolute(name)
               ? g_strdup(name)
               : g_build_filename(folder, name, NULL);
}

static bool is_file(const char *name, const char *folder)
{
    g_autofree char *path = locate(name, folder);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool load_bare(struct device *device, const char *name,
                      const char *folder, unsigned depth, GError **error)
{
    const struct catalogue_entry *entry = find(catalogue_entries, name);
    g_autofree char *path =
        entry ? g_strdup(entry->name) : locate(name, folder);
    g_autofree char *file_name = g_filename_display_basename(path);
    g_autoptr(Lines) lines = NULL;

    if (!entry && !is_file(name, folder))
        return refuse_name(name, false, error);
    lines = entry ? lines_open_text(path, entry->text)
                  : lines_open(path, NULL, error);
    device->name = g_string_chunk_insert(device->strings, file_name);
    return lines && read_file(device, lines, path, depth, false, error);
}

/* Without these keys, their effects are left out. */
static void set_optional(struct device *device)
{
    static const char *const keys[][2] = {{"staging.idle_wake", "0"},
                                          {"staging.read_retire", "0"},
                                          {"staging.write_retire", "0"},
                                          {"staging.evict_rate", "1000000TB/s"},
                                          {"host.retire", "0"},
                                          {"host.core_cache", "0"},
                                          {"host.snoop_rate", "1000000TB/s"},
                                          {"host.touch_rate", "1MB/s"},
                                          {"host.reference", "0"},
                                          {"host.held", "0"},
                                          {"driver.blocking", "unlocked"},
                                          {"driver.calls_on_end", "0"},
                                          {"driver.first_use", "at-once"}};

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (!device->settings[device_key_index(keys[i][0])].value)
            device_set(device,
                       (struct device_setting){keys[i][0], keys[i][1],
                                               "assumed",
                                               "the file does not give it"},
                       NULL);
}

static bool complete(struct device *device, const char *name, GError **error)
{
    set_optional(device);
    for (const struct device_setting *setting = device->settings; setting->key;
         setting++)
        if (!setting->value)
            return FAIL(error,
                        "%s: %s is missing; expected every key, or a line such "
                        "as \"extends = h100\"",
                        name, setting->key);
    return true;
}

static bool add_host(struct device *device, const char *name,
                     const char *folder, unsigned depth, GError **error)
{
    g_autoptr(Device) host = device_new();

    if (!load_bare(host, name, folder, depth, error) ||
        !complete(host, name, error))
        return false;
    parts_move_to_host(device, host);
    return true;
}

static bool add_part(struct device *device, const char *name, GError **error)
{
    const struct catalogue_entry *link = find(catalogue_links, name);
    const struct catalogue_entry *entry =
        link ? link : find(catalogue_drivers, name);
    g_autoptr(Device) part = device_new();
    g_autoptr(Lines) lines = NULL;

    if (!entry)
        return refuse_name(name, true, error);
    lines = lines_open_text(entry->name, entry->text);
    if (!read_file(part, lines, entry->name, 0, true, error))
        return false;
    part->name = entry->name;
    parts_add(device, link ? PARTS_LINK : PARTS_DRIVER, part);
    return true;
}

/* The "+" before the last part of a name, or NULL. Paths may hold one too. */
static char *find_last_part(char *name, const char *folder)
{
    char *host = g_strrstr(name, "+" HOST_PREFIX);
    char *last = strrchr(name, '+');

    if (!last || is_file(name, folder))
        return NULL;
    if (host &&
        (host == last || is_file(host + strlen("+" HOST_PREFIX), folder)))
        return host;
    return strchr(last, '/') ? NULL : last;
}

/* Fills `base` in, unless that is NULL. */
static bool load(struct device *device, const char *name, const char *folder,
                 unsigned depth, struct base *base, GError **error)
{
    g_autofree char *bare = g_strdup(name);
    g_autoptr(GSList) parts = NULL;

    for (char *plus; (plus = find_last_part(bare, folder));) {
        *plus = '\0';
        g_strchomp(bare);
        parts = g_slist_prepend(parts, g_strchug(plus + 1));
    }
    if (!load_bare(device, bare, folder, depth, error))
        return false;
    if (base)
        *base = (struct base){
            device->name, device->model,
            g_memdup2(device->settings,
                      device_key_count * sizeof *device->settings)};
    for (const GSList *item = parts; item; item = item->next) {
        const char *part = item->data;

        if (g_str_has_prefix(part, HOST_PREFIX)
                ? !add_host(device, part + strlen(HOST_PREFIX), folder, depth,
                            error)
                : !add_part(device, part, error))
            return false;
    }
    return true;
}

struct device *device_load(const char *name, GError **error)
{
    g_autoptr(Device) device = device_new();

    return load(device, name, ".", 0, NULL, error) &&
                   complete(device, name, error)
               ? g_steal_pointer(&device)
               : NULL;
}

struct device *device_load_model(const char *model)
{
    g_autofree char *line = g_strconcat("\nmodel = ", model, "\n", NULL);

    for (const struct catalogue_entry *entry = catalogue_entries; entry->name;
         entry++) {
        g_autoptr(Device) device =
            strstr(entry->text, line) ? device_load(entry->name, NULL) : NULL;

        if (device && !device->original && g_strcmp0(device->model, model) == 0)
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
