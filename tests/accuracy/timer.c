#include "tests/accuracy/timer.h"

#include <stdlib.h>

#define WARM_UPS 2
#define REPEATS 21
#define SPIN_NS 20000000

static const char own_source[] =
    "kernel void empty(void) {}\n"
    "kernel void spin(void) {\n"
    "    for (volatile int i = 0; i < 20000; i++) {}\n"
    "}\n";
static const struct launch empty = {.name = "empty", .global = {1, {1}}};
static const struct launch spin = {.name = "spin", .global = {1, {1024}}};

static int64_t run_ns(const struct job *job)
{
    cl_event event;
    cl_ulong start_ns, end_ns;

    job_run(job, &event);
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START,
                                  sizeof start_ns, &start_ns, NULL));
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END,
                                  sizeof end_ns, &end_ns, NULL));
    CHECK(clReleaseEvent(event));
    return (int64_t)(end_ns - start_ns);
}

static int compare_times(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;

    return (a > b) - (a < b);
}

static struct quartiles measure(const struct timer *timer,
                                const struct example *example,
                                const struct launch *launch)
{
    struct job job = job_open(example, timer->queue, launch);
    int64_t all_ns[WARM_UPS + REPEATS], *timed_ns = all_ns + WARM_UPS;

    /* A GPU may have lowered its clocks while the inputs were being made. */
    for (int64_t spun_ns = 0; spun_ns < SPIN_NS;)
        spun_ns += run_ns(&timer->spinner);
    for (int i = 0; i < WARM_UPS + REPEATS; i++) {
        job_restore(&job);
        all_ns[i] = run_ns(&job) - timer->empty_ns;
    }
    job_close(&job);
    qsort(timed_ns, REPEATS, sizeof *timed_ns, compare_times);
    return (struct quartiles){timed_ns[REPEATS / 4], timed_ns[REPEATS / 2],
                              timed_ns[3 * REPEATS / 4]};
}

struct timer timer_open(void)
{
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES,
                                              CL_QUEUE_PROFILING_ENABLE, 0};
    struct timer timer = {.example = example_open(own_source)};
    cl_int status;

    timer.queue = clCreateCommandQueueWithProperties(
        timer.example.context, timer.example.device, properties, &status);
    example_check(status, "clCreateCommandQueueWithProperties");
    timer.spinner = job_open(&timer.example, timer.queue, &spin);
    timer.empty_ns = measure(&timer, &timer.example, &empty).median_ns;
    return timer;
}

void timer_close(struct timer *timer)
{
    job_close(&timer->spinner);
    CHECK(clReleaseCommandQueue(timer->queue));
    CHECK(clReleaseProgram(timer->example.program));
    CHECK(clReleaseContext(timer->example.context));
}

struct quartiles timer_measure(const struct timer *timer, const char *source,
                               const struct launch *launch)
{
    struct example example = timer->example;
    struct quartiles times;
    cl_int status;

    example.program =
        clCreateProgramWithSource(example.context, 1, &source, NULL, &status);
    example_check(status, "clCreateProgramWithSource");
    CHECK(clBuildProgram(example.program, 1, &example.device, "", NULL, NULL));
    times = measure(timer, &example, launch);
    CHECK(clReleaseProgram(example.program));
    return times;
}
