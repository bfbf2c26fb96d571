/* Answers device queries as the target device would, so that the program picks
 * the algorithms and sizes that it would pick there. The kernels still run on
 * the real device, so limits are only ever lowered, and the vendor and the
 * extensions stay the real ones. */
#include "traces/record/pose_keys.h"
#include "traces/record/wrap.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PLATFORMS 16

static struct {
    bool is_asked, is_only_for_cpus, has_real_gpu;
    uint64_t figures[POSE_FIGURES];
    char name[256];
    pthread_once_t searched;
} pose = {.searched = PTHREAD_ONCE_INIT};

void pose_start(void)
{
    char *text = getenv(SPOOL_POSE_VARIABLE);

    if (!text)
        return;
    for (int i = 0; i < POSE_FIGURES; i++)
        pose.figures[i] = strtoull(text, &text, 10);
    snprintf(pose.name, sizeof pose.name, "%s", text + (*text == ' '));
    pose.is_only_for_cpus = getenv(SPOOL_POSE_ONLY_CPU_VARIABLE) != NULL;
    pose.is_asked = true;
}

static void search_for_gpu(void)
{
    cl_platform_id platforms[MAX_PLATFORMS] = {NULL};

    recorder_real.clGetPlatformIDs(MAX_PLATFORMS, platforms, NULL);
    for (int i = 0; i < MAX_PLATFORMS && platforms[i]; i++) {
        cl_uint count = 0;

        recorder_real.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 0, NULL,
                                     &count);
        pose.has_real_gpu |= count > 0;
    }
}

/* Beside a real GPU, a CPU that claimed to be one could take its place. */
static bool cpus_stand_in_for_gpus(void)
{
    if (pose.is_asked)
        pthread_once(&pose.searched, search_for_gpu);
    return pose.is_asked && !pose.has_real_gpu;
}

bool pose_applies_to(cl_device_id device)
{
    cl_device_type type = 0;

    if (!pose.is_only_for_cpus)
        return pose.is_asked;
    recorder_real.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type,
                                  NULL);
    return (type & CL_DEVICE_TYPE_CPU) && cpus_stand_in_for_gpus();
}

static cl_device_type real_type(cl_device_type type)
{
    if (type != CL_DEVICE_TYPE_ALL && (type & CL_DEVICE_TYPE_GPU) &&
        cpus_stand_in_for_gpus())
        return type | CL_DEVICE_TYPE_CPU;
    return type;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type,
                      cl_uint room, cl_device_id *devices, cl_uint *count)
{
    cl_int status;

    think_enter();
    status = recorder_real.clGetDeviceIDs(platform, real_type(type), room,
                                          devices, count);
    think_leave_other();
    return status;
}

cl_context clCreateContextFromType(const cl_context_properties *properties,
                                   cl_device_type type,
                                   void (*notify)(const char *, const void *,
                                                  size_t, void *),
                                   void *data, cl_int *status_out)
{
    cl_context context;

    think_enter();
    context = recorder_real.clCreateContextFromType(properties, real_type(type),
                                                    notify, data, status_out);
    think_leave_other();
    return context;
}

enum change {
    LOWER_TO_FIGURE,
    BECOME_FIGURE,
    BECOME_CONSTANT
};

/* Device and kernel queries have different numbers, so one table serves. */
static const struct rule {
    cl_uint name;
    unsigned bytes;
    enum change change;
    unsigned operand;
} rules[] = {
    {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), BECOME_FIGURE, POSE_UNITS},
    {CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof(cl_uint), BECOME_FIGURE,
     POSE_CLOCK_MHZ},
    {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof(cl_ulong), BECOME_FIGURE,
     POSE_CACHE_BYTES},
    {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, sizeof(cl_uint), BECOME_FIGURE,
     POSE_CACHE_LINE_BYTES},
    {CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof(cl_bool), BECOME_FIGURE,
     POSE_SHARED_MEMORY},
    {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof(size_t),
     BECOME_FIGURE, POSE_SIMD_WIDTH},
    {CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof(size_t),
     BECOME_FIGURE, POSE_SIMD_WIDTH},
    {CL_KERNEL_WORK_GROUP_SIZE, sizeof(size_t), LOWER_TO_FIGURE,
     POSE_GROUP_SIZE},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t), LOWER_TO_FIGURE,
     POSE_GROUP_SIZE},
    {CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong), LOWER_TO_FIGURE,
     POSE_LOCAL_BYTES},
    {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), LOWER_TO_FIGURE,
     POSE_MEMORY_BYTES},
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), LOWER_TO_FIGURE,
     POSE_ALLOCATION_BYTES},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof(cl_ulong), LOWER_TO_FIGURE,
     POSE_CONSTANT_BYTES},
    {CL_DEVICE_TYPE, sizeof(cl_device_type), BECOME_CONSTANT,
     CL_DEVICE_TYPE_GPU},
    {CL_DEVICE_LOCAL_MEM_TYPE, sizeof(cl_uint), BECOME_CONSTANT, CL_LOCAL},
};

static void lower(size_t *value, uint64_t limit)
{
    if (*value > limit)
        *value = (size_t)limit;
}

static void apply(const struct rule *rule, void *value)
{
    bool is_wide = rule->bytes == sizeof(uint64_t);
    uint64_t real = is_wide ? *(uint64_t *)value : *(uint32_t *)value;
    uint64_t posed = rule->change == BECOME_CONSTANT
                         ? rule->operand
                         : pose.figures[rule->operand];

    if (rule->change == LOWER_TO_FIGURE && real < posed)
        return;
    if (is_wide)
        *(uint64_t *)value = posed;
    else
        *(uint32_t *)value = (uint32_t)posed;
}

static bool is_vector_width(cl_uint name)
{
    return (name >= CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR &&
            name <= CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE) ||
           (name >= CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR &&
            name <= CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF) ||
           name == CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF;
}

static void change_answer(cl_int status, cl_device_id device, cl_uint name,
                          void *value)
{
    if (status != CL_SUCCESS || !value || !pose_applies_to(device))
        return;
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (rules[i].name == name)
            apply(&rules[i], value);
    if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES)
        for (int i = 0; i < 3; i++)
            lower((size_t *)value + i,
                  pose.figures[i < 2 ? POSE_GROUP_SIZE : POSE_GROUP_DEPTH]);
    /* A GPU's lanes are work-items, not the elements of a vector. */
    if (is_vector_width(name) && *(cl_uint *)value > 1)
        *(cl_uint *)value = 1;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t bytes,
                       void *value, size_t *bytes_out)
{
    cl_int status;

    think_enter();
    if (name == CL_DEVICE_NAME && pose_applies_to(device)) {
        status =
            recorder_real.clGetDeviceInfo(device, name, 0, NULL, &(size_t){0});
        if (status == CL_SUCCESS)
            status = recorder_answer(pose.name, strlen(pose.name) + 1, bytes,
                                     value, bytes_out);
    } else {
        status = recorder_real.clGetDeviceInfo(device, name, bytes, value,
                                               bytes_out);
        change_answer(status, device, name, value);
    }
    think_leave_other();
    return status;
}

/* The device may be left out if the kernel has only one. */
static cl_device_id device_of(cl_kernel kernel, cl_device_id device)
{
    cl_context context = NULL;

    if (!device && recorder_real.clGetKernelInfo(kernel, CL_KERNEL_CONTEXT,
                                                 sizeof(cl_context), &context,
                                                 NULL) == CL_SUCCESS)
        recorder_real.clGetContextInfo(context, CL_CONTEXT_DEVICES,
                                       sizeof(cl_device_id), &device, NULL);
    return device;
}

WRAP_AND(change_answer(result, device_of(p1, p2), p3, p5), cl_int,
         clGetKernelWorkGroupInfo, cl_kernel, cl_device_id,
         cl_kernel_work_group_info, size_t, void *, size_t *)
