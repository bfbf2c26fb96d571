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

cl_program scene_program(const struct scene *scene, const char *source);
cl_kernel scene_kernel(const struct scene *scene, const char *name,
                       const char *options, const char *source);
/* A buffer whose words count up from 0. */
cl_mem scene_ramp(const struct scene *scene, cl_uint count, cl_mem_flags flags);
void scene_set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer);
/* As one work-group. */
void scene_launch(const struct scene *scene, cl_kernel kernel, size_t items);
cl_uint scene_word(const struct scene *scene, cl_mem buffer, size_t index);

void scenario_sampled(const struct scene *scene);
void scenario_structs(const struct scene *scene);
void scenario_parts(const struct scene *scene);
void scenario_gated(const struct scene *scene);
void scenario_counting(const struct scene *scene);
void scenario_shapes(const struct scene *scene);
void scenario_bulky(const struct scene *scene);
void scenario_refused(const struct scene *scene);

void scenario_growing(const struct scene *scene);
void scenario_matched(const struct scene *scene);
void scenario_counters(const struct scene *scene);
void scenario_aliased(const struct scene *scene);

void scenario_variants(const struct scene *scene);
void scenario_headers(const struct scene *scene);
void scenario_linked(const struct scene *scene);
void scenario_cached(const struct scene *scene);

void scenario_buffers(const struct scene *scene);
void scenario_pinned(const struct scene *scene);
void scenario_images(const struct scene *scene);
void scenario_lives(const struct scene *scene);
void scenario_svm(const struct scene *scene);
void scenario_kernels(const struct scene *scene);
void scenario_devices(const struct scene *scene);

void scenario_events(const struct scene *scene);
void scenario_failures(const struct scene *scene);
void scenario_callback(const struct scene *scene);
void scenario_spin(const struct scene *scene);
void scenario_two_callbacks(const struct scene *scene);
void scenario_peek(const struct scene *scene);
void scenario_fill_map(const struct scene *scene);
void scenario_poll(const struct scene *scene);
void scenario_endless_poll(const struct scene *scene);
void scenario_abandoned_poll(const struct scene *scene);
void scenario_threads(const struct scene *scene);
void scenario_crowded(const struct scene *scene);
void scenario_handover(const struct scene *scene);
void scenario_late_start(const struct scene *scene);
void scenario_crowded_join(const struct scene *scene);
void scenario_queries(const struct scene *scene);

#endif
