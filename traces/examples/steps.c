/* Eight steps in an out-of-order queue, each after the one before. The host has
 * work of its own to do for each.
 * Usage: steps barrier|finish */
#include "example.h"

#include <stdio.h>
#include <time.h>

enum {
    STEPS = 8,
    HOST_WORK_US = 200
};

static double thread_time_us(void)
{
    struct timespec time;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static void work_on_host(void)
{
    double end_us = thread_time_us() + HOST_WORK_US;

    while (thread_time_us() < end_us)
        continue;
}

int main(int argc, char **argv)
{
    bool uses_barrier = example_choose(argc, argv, 1, "barrier|finish") == 0;
    struct example example = example_open(NULL);
    cl_command_queue queue = example_queue(&example, true);
    cl_mem data = example_buffer(&example, sizeof(float));
    cl_kernel kernel = example_kernel(&example, data);
    float value = 0;

    CHECK(clEnqueueWriteBuffer(queue, data, CL_TRUE, 0, sizeof value, &value, 0,
                               NULL, NULL));
    for (int i = 0; i < STEPS; i++) {
        work_on_host();
        example_launch(queue, kernel, NULL, NULL);
        if (uses_barrier)
            CHECK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
        else
            CHECK(clFinish(queue));
    }
    CHECK(clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof value, &value, 0,
                              NULL, NULL));
    printf("value %g\n", value);
    return value != STEPS;
}
