/* Usage: scenario NAME */
#include "tests/programs/scenarios.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void launch_once(const struct scene *scene)
{
    example_launch(scene->queue, scene->kernel, NULL, NULL);
    CHECK(clFinish(scene->queue));
}

static void launch_many(const struct scene *scene)
{
    for (cl_int i = 0; i < 20000; i++) {
        cl_event event;

        CHECK(clSetKernelArg(scene->kernel, 1, sizeof i, &(cl_int){i % 100}));
        example_launch(scene->queue, scene->kernel, NULL, &event);
        CHECK(clReleaseEvent(event));
    }
}

/* Behind a backlog that never runs. */
static void crash(const struct scene *scene)
{
    cl_command_queue stuck = example_queue(&scene->example, false);
    cl_event gate = clCreateUserEvent(scene->example.context, NULL);
    cl_mem other = example_buffer(&scene->example, 1);

    for (int i = 0; i < 40; i++)
        CHECK(clEnqueueFillBuffer(stuck, other, "x", 1, 0, 1, 1, &gate, NULL));
    launch_once(scene);
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

static void leave_abruptly(const struct scene *scene)
{
    scenario_callback(scene);
    _exit(0);
}

static void hang(const struct scene *scene)
{
    launch_once(scene);
    example_launch(scene->queue, scene->kernel,
                   clCreateUserEvent(scene->example.context, NULL), NULL);
    puts("hanging");
    fflush(stdout);
    pause();
}

static void fork_a_child(const struct scene *scene)
{
    launch_once(scene);
    if (fork() == 0)
        exit(0);
    wait(NULL);
    launch_once(scene);
}

static const struct {
    const char *name;
    void (*play)(const struct scene *scene);
} scenarios[] = {
    {"once", launch_once},
    {"many", launch_many},
    {"crash", crash},
    {"abrupt", leave_abruptly},
    {"hang", hang},
    {"fork", fork_a_child},
    {"buffers", scenario_buffers},
    {"pinned", scenario_pinned},
    {"images", scenario_images},
    {"lives", scenario_lives},
    {"counters", scenario_counters},
    {"svm", scenario_svm},
    {"kernels", scenario_kernels},
    {"devices", scenario_devices},
    {"sampled", scenario_sampled},
    {"structs", scenario_structs},
    {"parts", scenario_parts},
    {"gated", scenario_gated},
    {"counting", scenario_counting},
    {"shapes", scenario_shapes},
    {"bulky", scenario_bulky},
    {"refused", scenario_refused},
    {"growing", scenario_growing},
    {"matched", scenario_matched},
    {"aliased", scenario_aliased},
    {"variants", scenario_variants},
    {"headers", scenario_headers},
    {"linked", scenario_linked},
    {"cached", scenario_cached},
    {"events", scenario_events},
    {"failures", scenario_failures},
    {"callback", scenario_callback},
    {"poll", scenario_poll},
    {"endless-poll", scenario_endless_poll},
    {"abandoned-poll", scenario_abandoned_poll},
    {"peek", scenario_peek},
    {"fill-map", scenario_fill_map},
    {"two-callbacks", scenario_two_callbacks},
    {"spin", scenario_spin},
    {"threads", scenario_threads},
    {"crowded", scenario_crowded},
    {"handover", scenario_handover},
    {"late-start", scenario_late_start},
    {"crowded-join", scenario_crowded_join},
    {"queries", scenario_queries},
};

int main(int argc, char **argv)
{
    struct scene scene = {.example = example_open(NULL)};

    scene.queue = example_queue(&scene.example, false);
    scene.data = example_buffer(&scene.example, sizeof(float));
    scene.kernel = example_kernel(&scene.example, scene.data);
    for (size_t i = 0; argc == 2 && i < sizeof scenarios / sizeof *scenarios;
         i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].play(&scene);
            return clFinish(scene.queue) != CL_SUCCESS;
        }
    }
    return 2;
}
