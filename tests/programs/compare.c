/* Launches each kernel of a file twice: to save its values, and then to compare
 * them with the saved ones. values/compare.cl has the kernels' side.
 * Usage: compare FILE.cl OPTIONS */
#include "tests/programs/scenarios.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ITEMS 128
#define MAX_KERNELS 32
#define MAX_ANSWERS 1024 /* of one work-item */
#define DATA_BYTES 65536
#define FIRST_IMAGE 4
#define COUNT(array) (sizeof(array) / sizeof *(array))

static unsigned char data[DATA_BYTES];

/* An image argument gets the format and the type that its name begins and ends
 * with. */
static const struct {
    const char *prefix;
    cl_image_format format;
} formats[] = {
    {"unorm8", {CL_RGBA, CL_UNORM_INT8}},
    {"unorm16", {CL_RGBA, CL_UNORM_INT16}},
    {"snorm8", {CL_RGBA, CL_SNORM_INT8}},
    {"snorm16", {CL_RGBA, CL_SNORM_INT16}},
    {"int8", {CL_RGBA, CL_SIGNED_INT8}},
    {"int32", {CL_RGBA, CL_SIGNED_INT32}},
    {"uint16", {CL_RGBA, CL_UNSIGNED_INT16}},
    {"uint32", {CL_RGBA, CL_UNSIGNED_INT32}},
    {"half", {CL_RGBA, CL_HALF_FLOAT}},
    {"float", {CL_RGBA, CL_FLOAT}},
    {"bgra", {CL_BGRA, CL_UNORM_INT8}},
    {"argb", {CL_ARGB, CL_UNORM_INT8}},
    {"alpha", {CL_A, CL_UNORM_INT8}},
};

static const struct {
    const char *suffix;
    cl_mem_object_type type;
} types[] = {
    {"_1d", CL_MEM_OBJECT_IMAGE1D}, {"_rows", CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {"_2d", CL_MEM_OBJECT_IMAGE2D}, {"_planes", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"_3d", CL_MEM_OBJECT_IMAGE3D},
};

/* Random bytes, mixed with the extremes of integers of every size. */
static void fill_data(void)
{
    for (size_t at = 0, bytes; at + 8 <= sizeof data; at += 8) {
        bytes = (size_t)1 << random() % 4;
        for (size_t i = 0; i < 8; i += bytes) {
            uint64_t top = UINT64_C(1) << (8 * bytes - 1);
            uint64_t any = (uint64_t)random() << 33 ^ (uint64_t)random();
            uint64_t choices[] = {0,   1,   top, top - 1, UINT64_MAX,
                                  any, any, any, ~any};

            memcpy(data + at + i, &choices[(size_t)random() % COUNT(choices)],
                   bytes);
        }
    }
}

static cl_mem new_image(cl_context context, const char *name)
{
    size_t format = 0, type = 0;
    cl_image_desc shape = {.image_width = 16, .image_array_size = 3};
    cl_int status;
    cl_mem image;

    while (strstr(name, formats[format].prefix) != name)
        EXPECT(++format < COUNT(formats));
    while (!strstr(name, types[type].suffix))
        EXPECT(++type < COUNT(types));
    shape.image_type = types[type].type;
    shape.image_height = type >= 2 ? 8 : 0;
    shape.image_depth = shape.image_type == CL_MEM_OBJECT_IMAGE3D ? 4 : 0;
    image = clCreateImage(context, CL_MEM_COPY_HOST_PTR,
                          &formats[format].format, &shape, data, &status);
    example_check(status, name);
    return image;
}

/* All but the answers are new, so that both launches begin alike. */
static void launch(const struct scene *scene, cl_kernel kernel, cl_int compares)
{
    cl_context context = scene->example.context;
    char name[64];

    scene_set_buffer(kernel, 0, scene->data);
    CHECK(clSetKernelArg(kernel, 1, sizeof compares, &compares));
    scene_set_buffer(kernel, 2, example_buffer(&scene->example, 1));
    scene_set_buffer(
        kernel, 3,
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL));
    for (cl_uint i = FIRST_IMAGE;
         clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, sizeof name, name,
                            NULL) == CL_SUCCESS;
         i++)
        scene_set_buffer(kernel, i, new_image(context, name));
    scene_launch(scene, kernel, ITEMS);
    CHECK(clFinish(scene->queue));
}

int main(int argc, char **argv)
{
    struct scene scene = {.example = example_open(NULL)};
    cl_kernel kernels[MAX_KERNELS];
    char source[4096], options[4096];
    cl_program program;
    cl_uint count;

    EXPECT(argc == 3);
    snprintf(source, sizeof source, "#include \"%s\"\n", argv[1]);
    snprintf(options, sizeof options, "-w -cl-kernel-arg-info %s", argv[2]);
    fill_data();
    scene.queue = example_queue(&scene.example, false);
    program = scene_program(&scene, source);
    CHECK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    CHECK(clCreateKernelsInProgram(program, MAX_KERNELS, kernels, &count));
    for (cl_uint i = 0; i < count; i++) {
        scene.data = scene_ramp(&scene, 2 * ITEMS * MAX_ANSWERS, 0);
        launch(&scene, kernels[i], 0);
        launch(&scene, kernels[i], 1);
    }
    return 0;
}
