/* What the device says of itself, and where and when it was measured. */
#include "devices/calibrate/choice.h"
#include "devices/calibrate/experiments.h"

#include <CL/cl_ext.h>
#include <string.h>
#include <unistd.h>

static const struct query {
    const char *name, *unit;
    cl_device_info key;
    size_t bytes;
} queries[] = {
    {"units", "units", CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint)},
    {"clock", "MHz", CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof(cl_uint)},
    {"max-group", "items", CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t)},
    {"max-local", "B", CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong)},
    {"memory", "B", CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong)},
    {"max-allocation", "B", CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong)},
    {"constant", "B", CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof(cl_ulong)},
    {"cache", "B", CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof(cl_ulong)},
    {"cache-line", "B", CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, sizeof(cl_uint)},
    /* Other vendors' drivers refuse it. */
    {"registers", "words", CL_DEVICE_REGISTERS_PER_BLOCK_NV, sizeof(cl_uint)},
};

static void report_query(struct bench *bench, const struct query *query)
{
    cl_ulong wide = 0;
    cl_uint narrow = 0;

    if (clGetDeviceInfo(bench->device, query->key, query->bytes,
                        query->bytes == sizeof wide ? (void *)&wide : &narrow,
                        NULL) == CL_SUCCESS)
        bench_report(bench, (double)(wide + narrow), query->unit, "%s",
                     query->name);
}

/* Virtual machines hide the name, but not the model's number. */
static char *describe_cpu(void)
{
    g_autofree char *info = NULL;
    g_auto(GStrv) lines = NULL;
    GString *cpu = g_string_new(NULL);

    g_file_get_contents("/proc/cpuinfo", &info, NULL, NULL);
    lines = g_strsplit(info ? info : "", "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        char *value = strchr(*line, ':');

        if (!value)
            continue;
        *value++ = '\0';
        g_strstrip(*line);
        if (g_str_equal(*line, "model name"))
            g_string_prepend(cpu, value);
        else if (g_str_equal(*line, "model") || g_str_equal(*line, "CPU part"))
            g_string_append_printf(cpu, " (model%s)", value);
    }
    return g_string_free(cpu, false);
}

void describe_device(struct bench *bench)
{
    g_autofree char *name = choice_text(bench->device, CL_DEVICE_NAME);
    g_autofree char *driver = choice_text(bench->device, CL_DRIVER_VERSION);
    g_autofree char *cpu = describe_cpu();
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *date = g_date_time_format(now, "%F");
    size_t sizes[16] = {0};

    bench->experiment = "device";
    rows_add_text(bench->rows, "device", "name", *name ? name : "unnamed");
    rows_add_text(bench->rows, "device", "driver", driver);
    rows_add_text(bench->rows, "device", "cpu", cpu);
    rows_add_text(bench->rows, "device", "date", date);
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++)
        report_query(bench, &queries[i]);
    if (clGetDeviceInfo(bench->device, CL_DEVICE_MAX_WORK_ITEM_SIZES,
                        sizeof sizes, sizes, NULL) == CL_SUCCESS)
        bench_report(bench, (double)sizes[2], "items", "max-depth");
    if (sysconf(_SC_LEVEL2_CACHE_SIZE) > 0)
        bench_report(bench, (double)sysconf(_SC_LEVEL2_CACHE_SIZE), "B",
                     "core-cache");
    bench_report(bench, bench->warp, "lanes", "warp");
    bench_report(bench, bench->has_doubles, "flag", "doubles");
    bench_report(bench, bench->has_images, "flag", "images");
    bench_report(bench, bench->shares_memory, "flag", "shared-memory");
    bench_report(bench, bench->has_out_of_order, "flag", "out-of-order");
}
