#include "analysis/sweep/design.h"

#include "analysis/store.h"
#include "analysis/sweep/axes.h"
#include "devices/keys.h"
#include "devices/load.h"
#include "devices/parts.h"
#include "traces/options.h"
#include "traces/read.h"

#include <inttypes.h>
#include <string.h>

static struct device *copy_device(const struct device *base)
{
    struct device *device = g_memdup2(base, sizeof *base);

    device->original = g_memdup2(base->original, sizeof *base);
    device->settings = g_memdup2(base->settings, (device_key_count + 1) *
                                                     sizeof *base->settings);
    device->strings = g_string_chunk_new(256);
    return device;
}

struct device *design_device(const struct device *base, GStrv settings,
                             GError **error)
{
    g_autoptr(Device) device = copy_device(base);

    for (; settings && *settings; settings++)
        if (!device_override(device, *settings, error))
            return NULL;
    return g_steal_pointer(&device);
}

static GStrvBuilder *start_list(GStrv words)
{
    GStrvBuilder *list = g_strv_builder_new();

    if (words)
        g_strv_builder_addv(list, (const char **)words);
    return list;
}

GStrv design_settings(const struct design *design, size_t point)
{
    g_autoptr(GStrvBuilder) settings = start_list(design->request->settings);

    for (guint i = 0; i < design->grid->axes->len; i++) {
        const struct grid_axis *axis = grid_axis(design->grid, i);
        g_autofree char *setting =
            g_strconcat(axis->name, "=", grid_text_of(axis, point), NULL);

        if (strchr(axis->name, '.'))
            g_strv_builder_add(settings, setting);
    }
    return g_strv_builder_end(settings);
}

GStrv design_what_ifs(const struct design *design, size_t point)
{
    const struct grid_axis *axis = grid_find_axis(design->grid, GRID_WHAT_IF);
    g_autoptr(GStrvBuilder) texts = start_list(design->request->what_ifs);
    g_auto(GStrv) varied =
        axes_split_what_ifs(axis ? grid_text_of(axis, point) : "");

    g_strv_builder_addv(texts, (const char **)varied);
    return g_strv_builder_end(texts);
}

static bool load_devices(struct design *design, GError **error)
{
    const struct grid_axis *axis = grid_find_axis(design->grid, GRID_DEVICE);
    g_autoptr(Device) changed = NULL;

    for (guint i = 0; i < axis->levels->len; i++) {
        struct device *device = device_load(grid_level(axis, i)->text, error);

        if (!device)
            return false;
        g_ptr_array_add(design->devices, device);
    }
    changed = design_device(design->devices->pdata[0],
                            design->request->settings, error);
    if (!changed) {
        g_prefix_error(error, "--set: ");
        (*error)->code = CPSIM_ERROR_MISUSED;
    }
    return changed != NULL;
}

static bool has_host_of(const struct device *device, const struct device *host)
{
    for (size_t i = 0; i < device_key_count; i++)
        if (parts_kind_of(device_keys[i].name) == PARTS_HOST &&
            device_figure(device, i) != device_figure(host, i))
            return false;
    return true;
}

/* To name a host for some device is to ask for the hosts as they are named. */
static bool names_hosts(const struct design *design)
{
    for (guint i = 0; i < design->devices->len; i++)
        if (strstr(((struct device *)design->devices->pdata[i])->name,
                   "+host:"))
            return true;
    return false;
}

/* An ideal device has no host to give or to change. */
static bool choose_host(struct design *design, GError **error)
{
    const struct sweep_request *request = design->request;
    g_autoptr(Device) named =
        request->host ? device_load(request->host, error) : NULL;
    const struct device *host = named;

    if (request->host && !named)
        return false;
    g_ptr_array_set_size(design->moved, (int)design->devices->len);
    for (guint i = 0; i < design->devices->len; i++) {
        const struct device *device = design->devices->pdata[i];

        if (!host && device->has_contention)
            host = device;
        if (!device->has_contention || has_host_of(device, host))
            continue;
        if (request->keeps_own_hosts || (!named && names_hosts(design)))
            return true;
        design->moved->pdata[i] = copy_device(device);
        parts_move_to_host(design->moved->pdata[i], host);
    }
    design->host = host ? g_strdup(host->name) : NULL;
    return true;
}

static bool read_traces(struct design *design, GError **error)
{
    const struct grid_axis *axis = grid_axis(design->grid, 0);

    for (guint i = 0; i < axis->levels->len; i++) {
        const char *path = grid_level(axis, i)->text;
        struct trace *trace;

        if (i > 0 && !g_file_test(path, G_FILE_TEST_EXISTS))
            return FAIL(error,
                        "there is no trace \"%s\"; if that is part of a list, "
                        "expected commas and no spaces, as in -d h100,h200",
                        path);
        trace = trace_read_compact(path, true, error);
        if (!trace)
            return false;
        g_ptr_array_add(design->traces, trace);
    }
    return true;
}

static void hash_text(GChecksum *hash, const char *text)
{
    g_checksum_update(hash, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void hash_list(GChecksum *hash, GStrv words)
{
    for (; words && *words; words++)
        hash_text(hash, *words);
    hash_text(hash, "");
}

static void hash_devices(GChecksum *hash, const GPtrArray *devices)
{
    for (guint i = 0; i < devices->len; i++) {
        const struct device *device = devices->pdata[i];
        g_autofree char *text =
            device ? g_strdup_printf("%s %" PRId64, device->name,
                                     store_base_id(device))
                   : g_strdup("");

        hash_text(hash, text);
    }
}

/* Folders are left out, so that shards may each have a copy of the files. */
static char *take_fingerprint(const struct design *design)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);

    hash_text(hash, PACKAGE_VERSION);
    hash_text(hash, design->request->stores_commands ? "commands" : "");
    hash_list(hash, design->request->settings);
    hash_list(hash, design->request->what_ifs);
    hash_devices(hash, design->devices);
    hash_devices(hash, design->moved);
    for (guint i = 0; i < design->traces->len; i++) {
        const struct trace *trace = design->traces->pdata[i];
        g_autofree char *name = g_path_get_basename(trace->path);

        hash_text(hash, name);
        hash_text(hash, trace->sha256);
    }
    for (guint i = 1; i < design->grid->axes->len; i++) {
        const struct grid_axis *axis = grid_axis(design->grid, i);

        if (strcmp(axis->name, GRID_DEVICE) == 0)
            continue;
        hash_text(hash, axis->name);
        hash_text(hash, axis->is_sampled ? "sampled" : "");
        for (guint level = 0; level < axis->levels->len; level++)
            hash_text(hash, grid_level(axis, level)->text);
    }
    return g_strdup(g_checksum_get_string(hash));
}

struct design *design_new(const struct sweep_request *request, GError **error)
{
    g_autoptr(Design) design = g_new(struct design, 1);

    *design = (struct design){
        request, grid_new(),
        g_ptr_array_new_with_free_func((GDestroyNotify)trace_free),
        g_ptr_array_new_with_free_func((GDestroyNotify)device_free),
        .moved = g_ptr_array_new_with_free_func((GDestroyNotify)device_free)};
    if (!axes_read(design->grid, request, error)) {
        (*error)->code = CPSIM_ERROR_MISUSED;
        return NULL;
    }
    if (!load_devices(design, error) || !choose_host(design, error) ||
        !read_traces(design, error))
        return NULL;
    design->fingerprint = take_fingerprint(design);
    return g_steal_pointer(&design);
}

void design_free(struct design *design)
{
    if (!design)
        return;
    grid_free(design->grid);
    g_ptr_array_unref(design->traces);
    g_ptr_array_unref(design->moved);
    g_ptr_array_unref(design->devices);
    g_free(design->host);
    g_free(design->fingerprint);
    g_free(design);
}
