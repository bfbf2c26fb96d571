/* Small OpenCL programs for the recorder's tests, one to a function. Each
 * checks its own results, and exits if they are wrong. */
#ifndef TESTS_PROGRAMS_SCENARIOS_H
#define TESTS_PROGRAMS_SCENARIOS_H

#include "traces/examples/example.h"

#define EXPECT(condition)                                                      \
    example_check((condition) ? CL_SUCCESS : -9999, #condition)
#define NO_EVENTS 0, NULL, NULL

struct scene {
    struct example example;
    cl_command_queue queue;
    cl_mem data;
    cl_kernel kernel;
};

void scenario_buffers(const struct scene *scene);
void scenario_pinned(const struct scene *scene);
void scenario_images(const struct scene *scene);
void scenario_svm(const struct scene *scene);
void scenario_kernels(const struct scene *scene);
void scenario_devices(const struct scene *scene);

void scenario_events(const struct scene *scene);
void scenario_failures(const struct scene *scene);
void scenario_callback(const struct scene *scene);
void scenario_spin(const struct scene *scene);
void scenario_two_callbacks(const struct scene *scene);
void scenario_peek(const struct scene *scene);
void scenario_poll(const struct scene *scene);
void scenario_threads(const struct scene *scene);
void scenario_crowded(const struct scene *scene);
void scenario_queries(const struct scene *scene);

#endif
