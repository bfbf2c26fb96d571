/* Lists, launches or times the kernels that score the kernel model. */
#include "tests/accuracy/timer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void list_names(const struct suite *suite)
{
    for (size_t i = 0; i < suite->launch_count; i++)
        puts(suite->launches[i].name);
}

static void launch_once(const struct suite *suite, const char *name)
{
    const struct launch *launch = suite_find(suite, name);
    char *source = suite_source(suite, launch);
    struct example example = example_open(source);
    struct job job = job_open(&example, example_queue(&example, false), launch);

    job_run(&job, NULL);
    job_close(&job);
    free(source);
}

static void describe(const struct timer *timer)
{
    cl_device_id device = timer->example.device;
    char name[256], driver[256];

    CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    CHECK(clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof driver, driver,
                          NULL));
    fprintf(stderr, "%s, driver %s\nempty kernel: %.2f us\n", name, driver,
            (double)timer->empty_ns / 1e3);
}

static void print_row(const struct timer *timer, const struct suite *suite,
                      const struct launch *launch)
{
    char *source = suite_source(suite, launch);
    struct quartiles times = timer_measure(timer, source, launch);

    printf("%s,%s,%.2f,%.2f,%.2f\n", launch->name, launch->kind,
           (double)times.median_ns / 1e3, (double)times.first_ns / 1e3,
           (double)times.third_ns / 1e3);
    fflush(stdout);
    free(source);
}

/* `names` ends with NULL. If it is empty, every kernel is timed. */
static void print_times(const struct suite *suite, char **names)
{
    struct timer timer = timer_open();

    describe(&timer);
    puts("kernel,kind,median_us,q1_us,q3_us");
    for (size_t i = 0; !*names && i < suite->launch_count; i++)
        print_row(&timer, suite, &suite->launches[i]);
    for (; *names; names++)
        print_row(&timer, suite, suite_find(suite, *names));
    timer_close(&timer);
}

int main(int argc, char **argv)
{
    bool is_timing = argc > 2 && strcmp(argv[1], "--time") == 0;
    struct suite *suite;

    if (!is_timing && (argc < 2 || argc > 3 || argv[1][0] == '-')) {
        fputs("usage: kernels FOLDER [NAME]\n"
              "       kernels --time FOLDER [NAME...]\n",
              stderr);
        return 2;
    }
    suite = suite_read(argv[is_timing ? 2 : 1]);
    if (is_timing)
        print_times(suite, argv + 3);
    else if (argc == 3)
        launch_once(suite, argv[2]);
    else
        list_names(suite);
    free(suite);
    return 0;
}
