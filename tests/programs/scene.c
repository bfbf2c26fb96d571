/* Steps that several scenarios take. */
#include "tests/programs/scenarios.h"

#include <stdlib.h>

cl_program scene_program(const struct scene *scene, const char *source)
{
    return clCreateProgramWithSource(scene->example.context, 1, &source, NULL,
                                     NULL);
}

cl_kernel scene_kernel(const struct scene *scene, const char *name,
                       const char *options, const char *source)
{
    cl_program program = scene_program(scene, source);
    cl_kernel kernel;

    CHECK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    kernel = clCreateKernel(program, name, NULL);
    CHECK(clReleaseProgram(program));
    return kernel;
}

cl_mem scene_ramp(const struct scene *scene, cl_uint count, cl_mem_flags flags)
{
    cl_uint *words = calloc(count, sizeof *words);
    cl_mem buffer;

    for (cl_uint i = 0; words && i < count; i++)
        words[i] = i;
    buffer =
        clCreateBuffer(scene->example.context, flags | CL_MEM_COPY_HOST_PTR,
                       count * sizeof *words, words, NULL);
    free(words);
    return buffer;
}

void scene_set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer)
{
    CHECK(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer));
}

void scene_launch(const struct scene *scene, cl_kernel kernel, size_t items)
{
    CHECK(clEnqueueNDRangeKernel(scene->queue, kernel, 1, NULL, &items, &items,
                                 NO_EVENTS));
}

cl_uint scene_word(const struct scene *scene, cl_mem buffer, size_t index)
{
    cl_uint word = 0;

    CHECK(clEnqueueReadBuffer(scene->queue, buffer, CL_TRUE,
                              index * sizeof word, sizeof word, &word,
                              NO_EVENTS));
    return word;
}
