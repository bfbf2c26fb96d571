/* Kernels that differ in their barriers, their balance and their local memory.
 * group_barrier.trace describes the same launches.
 * Usage: group_barrier full|short */
#include "example.h"

#include <stdio.h>

/* A round is 16 dependent operations. In `uneven`, one warp in turn does eight
 * times as many. */
static const char source[] =
    "#define TWICE(what) what what\n"
    "#define ROUND TWICE(TWICE(TWICE(TWICE(x = x * 0.999f + 0.5f;))))\n"
    "#define KERNEL(name, body) \\\n"
    "    kernel void name(global float *out, local float *tile, int rounds) { "
    "\\\n"
    "        float x = get_global_id(0); \\\n"
    "        int warp = get_local_id(0) / 32; \\\n"
    "        for (int i = 0; i < rounds; i++) { body } \\\n"
    "        if (x < 0) *out = *tile; }\n"
    "KERNEL(no_barrier, ROUND)\n"
    "KERNEL(local_fence, ROUND barrier(CLK_LOCAL_MEM_FENCE);)\n"
    "KERNEL(global_fence, ROUND barrier(CLK_GLOBAL_MEM_FENCE);)\n"
    "KERNEL(uneven, ROUND if (warp == i % 8) {\n"
    "           ROUND TWICE(ROUND) TWICE(TWICE(ROUND)) }\n"
    "       barrier(CLK_LOCAL_MEM_FENCE);)\n"
    "KERNEL(small_tile, ROUND)\n"
    "KERNEL(large_tile, ROUND)\n";

static const struct launch {
    const char *kernel;
    size_t groups, group_size, tile_bytes;
} launches[] = {
    {"no_barrier", 132, 256, 1024},   {"local_fence", 132, 256, 1024},
    {"global_fence", 132, 256, 1024}, {"uneven", 132, 256, 1024},
    {"small_tile", 1056, 32, 1024},   {"large_tile", 1056, 32, 47104},
};

int main(int argc, char **argv)
{
    cl_int rounds = example_choose(argc, argv, 1, "full|short") == 0 ? 4000 : 8;
    struct example example = example_open(source);
    cl_command_queue queue = example_queue(&example, false);
    cl_mem out = example_buffer(&example, sizeof(float));
    const size_t count = sizeof launches / sizeof *launches;

    /* Twice, because the first pass finds the device cold. */
    for (size_t i = 0; i < 2 * count; i++) {
        const struct launch *launch = &launches[i % count];
        size_t items = launch->groups * launch->group_size;
        cl_int status;
        cl_kernel kernel =
            clCreateKernel(example.program, launch->kernel, &status);

        example_check(status, "clCreateKernel");
        CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
        CHECK(clSetKernelArg(kernel, 1, launch->tile_bytes, NULL));
        CHECK(clSetKernelArg(kernel, 2, sizeof rounds, &rounds));
        CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items,
                                     &launch->group_size, 0, NULL, NULL));
    }
    CHECK(clFinish(queue));
    puts("done");
    return 0;
}
