#include "devices/calibrate/timing.h"

#include <stdlib.h>

enum {
    REPEATS = 3,
    /* Long against the jitter of a launch, which is about a microsecond. */
    TARGET_NS = 300000,
    MAX_NS = 1000000000,
    /* So that twice as many groups of 1024 have 32-bit ids. */
    MAX_COUNT = 1 << 21,
    BACKLOG = 100,
    /* Several waves, so that the last, partly filled one matters little. */
    GROUPS_PER_UNIT = 32
};

static cl_int set_arguments(struct bench *bench, cl_kernel kernel,
                            const struct launch *launch)
{
    const cl_mem buffers[] = {bench->data, bench->notes, bench->sink};
    const cl_uint *values = launch->values;
    const cl_uint words[] = {launch->trips, bench->serial++, 0,
                             values[0],     values[1],       values[2],
                             values[3]};
    cl_int status = CL_SUCCESS;
    cl_uint index = 0;

    for (size_t i = 0; !status && i < G_N_ELEMENTS(buffers); i++)
        status = clSetKernelArg(kernel, index++, sizeof(cl_mem), &buffers[i]);
    for (size_t i = 0; !status && i < G_N_ELEMENTS(words); i++)
        status = clSetKernelArg(kernel, index++, sizeof(cl_uint), &words[i]);
    if (!status && launch->local_bytes)
        status = clSetKernelArg(kernel, index, launch->local_bytes, NULL);
    if (!status && launch->object)
        status = clSetKernelArg(kernel, index, sizeof(cl_mem), &launch->object);
    return status;
}

/* `range`, if any, replaces the launch's shape. */
static void enqueue(struct bench *bench, const struct launch *launch,
                    const size_t *range, cl_event *event)
{
    size_t group = launch->group_size, items = group * launch->groups;
    cl_kernel kernel;
    cl_int status;

    if (bench->error)
        return;
    kernel = clCreateKernel(bench->program, launch->kernel, &status);
    if (!bench_check(bench, status, launch->kernel))
        return;
    status = set_arguments(bench, kernel, launch);
    if (status == CL_SUCCESS && range)
        status = clEnqueueNDRangeKernel(bench->queue, kernel,
                                        1U + (range[1] > 1) + (range[2] > 1),
                                        NULL, range, NULL, 0, NULL, event);
    else if (status == CL_SUCCESS)
        status = clEnqueueNDRangeKernel(bench->queue, kernel, 1, NULL, &items,
                                        &group, 0, NULL, event);
    bench_check(bench, status, launch->kernel);
    clReleaseKernel(kernel);
}

static cl_ulong date_ns(struct bench *bench, cl_event event,
                        cl_profiling_info moment)
{
    cl_ulong date = 0;

    if (event && bench_check(bench, clWaitForEvents(1, &event), "a kernel"))
        bench_check(
            bench,
            clGetEventProfilingInfo(event, moment, sizeof date, &date, NULL),
            "reading a kernel's time");
    return date;
}

void timing_run(struct bench *bench, struct launch launch)
{
    enqueue(bench, &launch, NULL, NULL);
}

void timing_scramble(struct bench *bench)
{
    bench_build(bench, NULL, "KERNEL(scramble) { data[ITEM] = hash(ITEM); }");
    timing_run(bench,
               (struct launch){.kernel = "scramble",
                               .groups = bench->data_bytes / 4 / BENCH_GROUP,
                               .group_size = BENCH_GROUP});
}

void timing_run_range(struct bench *bench, const char *kernel,
                      const size_t *items)
{
    enqueue(bench, &(struct launch){.kernel = kernel}, items, NULL);
}

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

double timing_median_ns(struct bench *bench, struct launch launch, int repeats)
{
    g_autofree double *times_ns = g_new(double, (size_t)repeats);

    for (int i = 0; i < repeats; i++) {
        cl_event event = NULL;

        enqueue(bench, &launch, NULL, &event);
        times_ns[i] =
            (double)(date_ns(bench, event, CL_PROFILING_COMMAND_END) -
                     date_ns(bench, event, CL_PROFILING_COMMAND_START));
        g_clear_pointer(&event, clReleaseEvent);
    }
    qsort(times_ns, (size_t)repeats, sizeof *times_ns, compare_times);
    return times_ns[repeats / 2];
}

/* Raises `count`, a field of `launch`, until the launch is long and doubling
 * the count nearly doubles its time. The difference has no overhead in it. */
static double slope_ns(struct bench *bench, struct launch *launch,
                       cl_uint *count)
{
    double once_ns;

    *count = MAX(*count, 1);
    while ((once_ns = timing_median_ns(bench, *launch, REPEATS)) < TARGET_NS &&
           !bench->error && *count < MAX_COUNT / 16)
        *count *= (cl_uint)MIN(TARGET_NS / (once_ns + 1) + 2, 16);
    while (!bench->error && *count <= MAX_COUNT) {
        cl_uint added = *count;
        double twice_ns;

        *count += added;
        twice_ns = timing_median_ns(bench, *launch, REPEATS);
        if (twice_ns > 1.6 * once_ns)
            return (twice_ns - once_ns) / added;
        if (twice_ns > MAX_NS)
            break;
        once_ns = twice_ns;
    }
    if (!bench->error)
        (void)FAIL(&bench->error, "the time of %s does not grow with its work",
                   launch->kernel);
    return 1;
}

double timing_trip_ns(struct bench *bench, struct launch launch)
{
    return slope_ns(bench, &launch, &launch.trips);
}

double timing_group_ns(struct bench *bench, struct launch launch)
{
    return slope_ns(bench, &launch, &launch.groups);
}

double timing_latency_cycles(struct bench *bench, struct launch launch)
{
    launch.groups = 1;
    if (!launch.group_size)
        launch.group_size = bench->warp;
    return timing_trip_ns(bench, launch) * bench->cycles_per_ns;
}

double timing_warp_cycles(struct bench *bench, struct launch launch)
{
    launch.groups = bench->units * GROUPS_PER_UNIT;
    launch.group_size = BENCH_GROUP;
    return timing_trip_ns(bench, launch) * bench->cycles_per_ns * bench->warp /
           (GROUPS_PER_UNIT * BENCH_GROUP);
}

double timing_backlog_ns(struct bench *bench, struct launch blocker,
                         struct launch launch)
{
    cl_event first = NULL, last = NULL;
    double span_ns;

    enqueue(bench, &blocker, NULL, &first);
    for (int i = 1; i <= BACKLOG; i++)
        enqueue(bench, &launch, NULL, i == BACKLOG ? &last : NULL);
    span_ns = (double)(date_ns(bench, last, CL_PROFILING_COMMAND_END) -
                       date_ns(bench, first, CL_PROFILING_COMMAND_END));
    g_clear_pointer(&first, clReleaseEvent);
    g_clear_pointer(&last, clReleaseEvent);
    return span_ns / BACKLOG;
}
