#include "example.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PLATFORMS 16

/* The chain converges on exactly 1. */
static const char add_one[] =
    "kernel void add_one(global float *data, int rounds) {\n"
    "    float x = data[0];\n"
    "    for (int i = 0; i < rounds; i++)\n"
    "        x = x * 0.5f + 0.5f;\n"
    "    data[0] += round(x);\n"
    "}\n";

void example_check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "OpenCL error %d from %s\n", status, what);
        exit(1);
    }
}

int example_choose(int argc, char **argv, int position, const char *choices)
{
    const char *choice = choices;

    for (int index = 0; position < argc && *choice; index++) {
        size_t length = strcspn(choice, "|");

        if (strlen(argv[position]) == length &&
            strncmp(argv[position], choice, length) == 0)
            return index;
        choice += length + (choice[length] == '|');
    }
    fprintf(stderr, "%s: expected %s as argument %d\n", argv[0], choices,
            position);
    exit(2);
}

static cl_device_id find_device(void)
{
    cl_platform_id platforms[MAX_PLATFORMS] = {NULL};
    cl_device_id device;

    CHECK(clGetPlatformIDs(MAX_PLATFORMS, platforms, NULL));
    for (int i = 0; i < MAX_PLATFORMS && platforms[i]; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device,
                           NULL) == CL_SUCCESS)
            return device;
    CHECK(clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    return device;
}

struct example example_open(const char *source)
{
    struct example example = {.device = find_device()};
    cl_int status;

    source = source ? source : add_one;
    example.context =
        clCreateContext(NULL, 1, &example.device, NULL, NULL, &status);
    example_check(status, "clCreateContext");
    example.program =
        clCreateProgramWithSource(example.context, 1, &source, NULL, &status);
    example_check(status, "clCreateProgramWithSource");
    CHECK(clBuildProgram(example.program, 1, &example.device, "", NULL, NULL));
    return example;
}

cl_command_queue example_queue(const struct example *example,
                               bool is_out_of_order)
{
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES,
        is_out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, 0};
    cl_int status;
    cl_command_queue queue = clCreateCommandQueueWithProperties(
        example->context, example->device, properties, &status);

    example_check(status, "clCreateCommandQueueWithProperties");
    return queue;
}

static cl_mem new_buffer(const struct example *example, cl_mem_flags flags,
                         size_t bytes)
{
    cl_int status;
    cl_mem buffer =
        clCreateBuffer(example->context, flags, bytes, NULL, &status);

    example_check(status, "clCreateBuffer");
    return buffer;
}

cl_mem example_buffer(const struct example *example, size_t bytes)
{
    return new_buffer(example, CL_MEM_READ_WRITE, bytes);
}

void *example_pinned(const struct example *example, cl_command_queue queue,
                     size_t bytes)
{
    cl_int status;
    void *memory = clEnqueueMapBuffer(
        queue, new_buffer(example, CL_MEM_ALLOC_HOST_PTR, bytes), CL_TRUE,
        CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &status);

    example_check(status, "clEnqueueMapBuffer");
    return memory;
}

cl_kernel example_kernel(const struct example *example, cl_mem data)
{
    const cl_int rounds = 100000;
    cl_int status;
    cl_kernel kernel = clCreateKernel(example->program, "add_one", &status);

    example_check(status, "clCreateKernel");
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &data));
    CHECK(clSetKernelArg(kernel, 1, sizeof rounds, &rounds));
    return kernel;
}

void example_launch(cl_command_queue queue, cl_kernel kernel, cl_event after,
                    cl_event *event)
{
    const size_t one = 1;

    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one,
                                 after != NULL, after ? &after : NULL, event));
}
