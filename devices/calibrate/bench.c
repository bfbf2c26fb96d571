#include "devices/calibrate/bench.h"

#include "devices/catalogue.h"
#include "traces/options.h"

#include <stdio.h>

enum {
    MAX_PLATFORMS = 16,
    MAX_DEVICES = 64
};

bool bench_check(struct bench *bench, cl_int status, const char *action)
{
    if (bench->error)
        return false;
    return status == CL_SUCCESS ||
           FAIL(&bench->error, "%s failed with OpenCL error %d", action,
                status);
}

static cl_uint list_devices(cl_device_type type, cl_device_id *devices)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0, count = 0;

    clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    for (cl_uint i = 0; i < MIN(platform_count, MAX_PLATFORMS); i++) {
        cl_uint found = 0;

        if (clGetDeviceIDs(platforms[i], type, MAX_DEVICES - count,
                           devices + count, &found) == CL_SUCCESS)
            count = MIN(count + found, MAX_DEVICES);
    }
    return count;
}

static bool choose_device(struct bench *bench, int number)
{
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = number < 0 ? list_devices(CL_DEVICE_TYPE_GPU, devices) : 0;

    if (count == 0)
        count = list_devices(CL_DEVICE_TYPE_ALL, devices);
    if (count == 0)
        return FAIL(&bench->error, "found no OpenCL device");
    if (number >= (int)count)
        return MISUSE(&bench->error, "--device is %d; expected 0 to %u", number,
                      count - 1);
    bench->device = devices[MAX(number, 0)];
    return true;
}

#define QUERY(bench, key, value)                                               \
    bench_check(                                                               \
        bench,                                                                 \
        clGetDeviceInfo((bench)->device, key, sizeof(value), &(value), NULL),  \
        "asking for " #key)

static void describe_device(struct bench *bench)
{
    cl_ulong local_bytes = 0, allocation_bytes = 0;
    cl_device_fp_config doubles = 0;
    cl_bool images = CL_FALSE;
    cl_uint clock_mhz = 0;
    size_t group = 0;

    QUERY(bench, CL_DEVICE_NAME, bench->name);
    QUERY(bench, CL_DEVICE_MAX_COMPUTE_UNITS, bench->units);
    QUERY(bench, CL_DEVICE_MAX_CLOCK_FREQUENCY, clock_mhz);
    QUERY(bench, CL_DEVICE_MAX_WORK_GROUP_SIZE, group);
    QUERY(bench, CL_DEVICE_LOCAL_MEM_SIZE, local_bytes);
    QUERY(bench, CL_DEVICE_MAX_MEM_ALLOC_SIZE, allocation_bytes);
    QUERY(bench, CL_DEVICE_DOUBLE_FP_CONFIG, doubles);
    QUERY(bench, CL_DEVICE_IMAGE_SUPPORT, images);
    /* A driver that does not know its clock says 0; a cycle is then 1 ns. */
    bench->cycles_per_ns = clock_mhz ? clock_mhz / 1e3 : 1;
    bench->max_group = (cl_uint)MIN(group, 1024);
    bench->max_local_bytes = (cl_uint)MIN(local_bytes, 256 * KIB);
    bench->has_doubles = doubles != 0;
    bench->has_images = images;
    bench->data_bytes = (bench->is_quick ? 16 : 1024) * MIB;
    while (bench->data_bytes > allocation_bytes)
        bench->data_bytes /= 2;
}

static cl_mem new_buffer(struct bench *bench, size_t bytes)
{
    cl_int status;
    cl_mem buffer =
        clCreateBuffer(bench->context, CL_MEM_READ_WRITE, bytes, NULL, &status);

    bench_check(bench, status, "creating a buffer");
    return buffer;
}

/* OpenCL 1.2 tells the width of a warp only of a kernel. */
static void find_warp(struct bench *bench)
{
    size_t multiple = 1;
    cl_kernel kernel;
    cl_int status;

    bench_build(bench, NULL, "KERNEL(probe) {}");
    if (bench->error)
        return;
    kernel = clCreateKernel(bench->program, "probe", &status);
    if (status == CL_SUCCESS) {
        status = clGetKernelWorkGroupInfo(
            kernel, bench->device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
            sizeof multiple, &multiple, NULL);
        clReleaseKernel(kernel);
    }
    bench_check(bench, status, "asking for the width of a warp");
    bench->warp = (cl_uint)multiple;
}

void bench_open(struct bench *bench, int number)
{
    cl_int status;

    if (!choose_device(bench, number))
        return;
    describe_device(bench);
    bench->context =
        clCreateContext(NULL, 1, &bench->device, NULL, NULL, &status);
    if (!bench_check(bench, status, "creating a context"))
        return;
    /* Its successor is missing from OpenCL 1.2 drivers. */
    G_GNUC_BEGIN_IGNORE_DEPRECATIONS
    bench->queue = clCreateCommandQueue(bench->context, bench->device,
                                        CL_QUEUE_PROFILING_ENABLE, &status);
    G_GNUC_END_IGNORE_DEPRECATIONS
    if (!bench_check(bench, status, "creating a queue"))
        return;
    bench->data = new_buffer(bench, bench->data_bytes);
    bench->notes = new_buffer(bench, BENCH_NOTES * sizeof(cl_uint));
    bench->sink = new_buffer(bench, sizeof(cl_uint));
    find_warp(bench);
}

void bench_close(struct bench *bench)
{
    if (bench->queue)
        clFinish(bench->queue);
    g_clear_pointer(&bench->program, clReleaseProgram);
    g_clear_pointer(&bench->data, clReleaseMemObject);
    g_clear_pointer(&bench->notes, clReleaseMemObject);
    g_clear_pointer(&bench->sink, clReleaseMemObject);
    g_clear_pointer(&bench->queue, clReleaseCommandQueue);
    g_clear_pointer(&bench->context, clReleaseContext);
    g_clear_error(&bench->error);
}

static const char *embedded(const char *file)
{
    const struct catalogue_entry *entry = catalogue_entries;

    while (g_strcmp0(entry->name, file) != 0)
        entry++;
    return entry->text;
}

static void fail_with_log(struct bench *bench, cl_int status)
{
    g_autofree char *log = NULL;
    size_t bytes = 0;

    clGetProgramBuildInfo(bench->program, bench->device, CL_PROGRAM_BUILD_LOG,
                          0, NULL, &bytes);
    log = g_malloc0(bytes + 1);
    clGetProgramBuildInfo(bench->program, bench->device, CL_PROGRAM_BUILD_LOG,
                          bytes, log, NULL);
    (void)FAIL(&bench->error, "building failed with OpenCL error %d:\n%s",
               status, log);
}

static void save_binary(struct bench *bench)
{
    g_autofree char *path =
        g_strdup_printf("%s/%s.bin", bench->binaries_folder, bench->experiment);
    g_autofree char *binary = NULL;
    size_t bytes = 0;

    clGetProgramInfo(bench->program, CL_PROGRAM_BINARY_SIZES, sizeof bytes,
                     &bytes, NULL);
    binary = g_malloc0(bytes + 1);
    if (bench_check(bench,
                    clGetProgramInfo(bench->program, CL_PROGRAM_BINARIES,
                                     sizeof binary, &binary, NULL),
                    "asking for the binary"))
        g_file_set_contents(path, binary, (gssize)bytes, &bench->error);
}

void bench_build(struct bench *bench, const char *file, const char *more)
{
    const char *sources[] = {embedded("common.cl"),
                             file ? embedded(file) : "\n", *more ? more : "\n"};
    g_autofree char *options = g_strdup_printf(
        "-w -DWARP=%u -DMAX_GROUP=%u -DNOTES=%d -DACCESSES=%d -DDATA_BYTES=%uu",
        bench->warp, bench->max_group, BENCH_NOTES, BENCH_ACCESSES,
        bench->data_bytes);
    cl_int status;

    g_clear_pointer(&bench->program, clReleaseProgram);
    bench->program = clCreateProgramWithSource(
        bench->context, G_N_ELEMENTS(sources), sources, NULL, &status);
    if (!bench_check(bench, status, "creating a program"))
        return;
    status = clBuildProgram(bench->program, 0, NULL, options, NULL, NULL);
    if (status != CL_SUCCESS)
        fail_with_log(bench, status);
    else if (bench->binaries_folder && file)
        save_binary(bench);
}

void bench_write_notes(struct bench *bench, const cl_uint *words)
{
    bench_check(bench,
                clEnqueueWriteBuffer(bench->queue, bench->notes, CL_TRUE, 0,
                                     BENCH_NOTES * sizeof *words, words, 0,
                                     NULL, NULL),
                "writing a buffer");
}

void bench_read_notes(struct bench *bench, cl_uint *words)
{
    bench_check(bench,
                clEnqueueReadBuffer(bench->queue, bench->notes, CL_TRUE, 0,
                                    BENCH_NOTES * sizeof *words, words, 0, NULL,
                                    NULL),
                "reading a buffer");
}

void bench_report(struct bench *bench, double value, const char *unit,
                  const char *setting, ...)
{
    g_autofree char *text = NULL;
    va_list values;

    if (bench->error)
        return;
    va_start(values, setting);
    text = g_strdup_vprintf(setting, values);
    va_end(values);
    printf("%s,%s,%.5g,%s\n", bench->experiment, g_strdelimit(text, ",\"", ' '),
           value, unit);
}
