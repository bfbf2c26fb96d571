/* A kernel with its arguments on the device, ready to launch. Any failure ends
 * the program with a message. */
#ifndef TESTS_ACCURACY_JOB_H
#define TESTS_ACCURACY_JOB_H

#include "tests/accuracy/suite.h"
#include "traces/examples/example.h"

struct job {
    const struct launch *launch; /* borrowed, as is the queue */
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem memory[SUITE_MAX_ARGUMENTS];
};

/* The kernel comes from the example's program. */
struct job job_open(const struct example *example, cl_command_queue queue,
                    const struct launch *launch);
void job_close(struct job *job);

/* Launches the kernel and waits for it. `event` may be NULL. */
void job_run(const struct job *job, cl_event *event);
/* Undoes whatever would make the next run do different work. */
void job_restore(const struct job *job);

#endif
