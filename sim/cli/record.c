/* cpsim record: resolves the device to pose as, and becomes cpsim-record. */
#include "devices/load.h"
#include "sim/cli/become.h"
#include "sim/cli/cli.h"
#include "traces/record/pose_keys.h"
#include "traces/record/request.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define DEFAULT_POSE "h100"

static void add_option(GPtrArray *words, const char *option, const char *value)
{
    if (value)
        g_ptr_array_add(words, g_strconcat(option, value, NULL));
}

static bool add_pose(GPtrArray *words, const char *name, GError **error)
{
    g_autoptr(Device) device = device_load(name, error);

    if (!device)
        return false;

    const uint64_t figures[POSE_FIGURES] = {
        [POSE_UNITS] = device->compute.units,
        [POSE_CLOCK_MHZ] = (uint64_t)llround(device->compute.clock_ghz * 1000),
        [POSE_SIMD_WIDTH] = device->compute.simd_width,
        [POSE_GROUP_SIZE] = device->compute.max_group_size,
        [POSE_GROUP_DEPTH] = device->compute.max_group_depth,
        [POSE_LOCAL_BYTES] = device->compute.max_local_bytes,
        [POSE_MEMORY_BYTES] = device->memory.bytes,
        [POSE_ALLOCATION_BYTES] = device->memory.max_allocation_bytes,
        [POSE_CONSTANT_BYTES] = device->memory.constant_bytes,
        [POSE_CACHE_BYTES] = device->driver.reported_cache_bytes,
        [POSE_CACHE_LINE_BYTES] = device->memory.cache_line_bytes,
        [POSE_SHARED_MEMORY] = device->link.is_shared_memory};
    GString *option = g_string_new("--pose-figures=");

    for (int i = 0; i < POSE_FIGURES; i++)
        g_string_append_printf(option, "%" PRIu64 " ", figures[i]);
    g_string_append(option, device->model ? device->model : device->name);
    g_ptr_array_add(words, g_string_free(option, FALSE));
    add_option(words, "--pose-name=", device->name);
    g_ptr_array_add(words, g_strdup_printf("--pose-reference=%.0f",
                                           device->host.reference_ns));
    return true;
}

static bool become_recorder(const struct request *request, const char *pose,
                            GStrv program, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(words, NULL);
    add_option(words, "--output=", request->output);
    add_option(words, "--via=", request->route);
    add_option(words, "--keep-inputs=", request->kept_folder);
    add_option(words, "--snapshot-limit=", request->snapshot_limit);
    if (request->skips_profile)
        add_option(words, "--no-profile", "");
    if (g_strcmp0(pose, "native") != 0 &&
        !add_pose(words, pose ? pose : DEFAULT_POSE, error))
        return false;
    if (!pose)
        add_option(words, "--pose-only-cpu", "");
    add_option(words, "--", "");
    for (; *program; program++)
        add_option(words, "", *program);
    g_ptr_array_add(words, NULL);
    return become("cpsim-record", (GStrv)words->pdata, error);
}

bool cli_record(GStrv *arguments, GError **error)
{
    struct request request = {0};
    g_autofree char *pose = NULL;
    const GOptionEntry entries[] = {
        REQUEST_ENTRIES(request),
        {"as", 0, 0, G_OPTION_ARG_FILENAME, &pose,
         "Answer device queries as this device; \"native\" for the real one. A "
         "CPU poses as " DEFAULT_POSE " by default",
         "DEVICE"},
        G_OPTION_ENTRY_NULL};

    if (options_parse("-o TRACE -- PROGRAM [ARGUMENT...]",
                      "Runs an OpenCL program once and writes its trace.",
                      "cpsim record -o my.trace -- ./my-program", entries, true,
                      arguments, error))
        become_recorder(&request, pose, *arguments, error);
    g_free(request.output);
    g_free(request.kept_folder);
    g_free(request.snapshot_limit);
    g_free(request.route);
    return false;
}
