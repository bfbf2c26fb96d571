/* Prints the host's time per launch in microseconds, as the median of several
 * rounds. In the form "profiled" it asks the driver for what the recorder asks,
 * which separates the driver's cost from the recorder's.
 * Usage: enqueue plain|profiled gated|running|finishing */
#include "traces/examples/example.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    ROUNDS = 41,
    LAUNCHES = 2000
};
enum pace {
    GATED,
    RUNNING,
    FINISHING
};

static double now_us(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static void read_times(cl_event event)
{
    cl_ulong time_ns;

    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START,
                                  sizeof time_ns, &time_ns, NULL));
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END,
                                  sizeof time_ns, &time_ns, NULL));
    CHECK(clReleaseEvent(event));
}

/* Behind a gate, a CPU device's workers stay off the host's cores. */
static double time_round(const struct example *example, cl_command_queue queue,
                         cl_kernel kernel, bool is_profiled, enum pace pace)
{
    static cl_event events[LAUNCHES];
    cl_event gate =
        pace == GATED ? clCreateUserEvent(example->context, NULL) : NULL;
    double start_us = now_us();

    for (cl_int i = 0; i < LAUNCHES; i++) {
        CHECK(clSetKernelArg(kernel, 1, sizeof i, &(cl_int){i % 4}));
        example_launch(queue, kernel, i ? NULL : gate,
                       is_profiled ? &events[i] : NULL);
        if (pace == FINISHING)
            CHECK(clFinish(queue));
        if (pace == FINISHING && is_profiled)
            read_times(events[i]);
    }
    if (gate) {
        CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
        CHECK(clReleaseEvent(gate));
    }
    CHECK(clFinish(queue));
    for (int i = 0; is_profiled && pace != FINISHING && i < LAUNCHES; i++)
        read_times(events[i]);
    return (now_us() - start_us) / LAUNCHES;
}

static int compare(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) -
           (*(const double *)one < *(const double *)other);
}

int main(int argc, char **argv)
{
    bool is_profiled = example_choose(argc, argv, 1, "plain|profiled") == 1;
    enum pace pace =
        (enum pace)example_choose(argc, argv, 2, "gated|running|finishing");
    struct example example = example_open(NULL);
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, is_profiled ? CL_QUEUE_PROFILING_ENABLE : 0, 0};
    cl_command_queue queue = clCreateCommandQueueWithProperties(
        example.context, example.device, properties, NULL);
    cl_kernel kernel =
        example_kernel(&example, example_buffer(&example, sizeof(float)));
    double times_us[ROUNDS];

    for (int i = 0; i < ROUNDS; i++)
        times_us[i] = time_round(&example, queue, kernel, is_profiled, pace);
    qsort(times_us, ROUNDS, sizeof *times_us, compare);
    printf("%.2f\n", times_us[ROUNDS / 2]);
    return 0;
}
