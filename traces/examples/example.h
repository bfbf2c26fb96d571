/* The OpenCL set-up that the example programs share. Any failure ends the
 * program with a message. */
#ifndef TRACES_EXAMPLES_EXAMPLE_H
#define TRACES_EXAMPLES_EXAMPLE_H

#include <CL/cl.h>
#include <stdbool.h>

#define CHECK(call) example_check(call, #call)

struct example {
    cl_device_id device;
    cl_context context;
    cl_program program;
};

void example_check(cl_int status, const char *what);

/* The index of argument `position` among `choices`, such as
 * "marker|barrier". */
int example_choose(int argc, char **argv, int position, const char *choices);

/* On the first GPU, or else the first device. A NULL `source` gives the kernel
 * of example_kernel. */
struct example example_open(const char *source);
cl_command_queue example_queue(const struct example *example,
                               bool is_out_of_order);
cl_mem example_buffer(const struct example *example, size_t bytes);
/* Host memory that the device can copy without staging. */
void *example_pinned(const struct example *example, cl_command_queue queue,
                     size_t bytes);

/* One work-item adds 1 to the first float of `data`, by a long chain of
 * operations that takes a similar time on a CPU and on a GPU. */
cl_kernel example_kernel(const struct example *example, cl_mem data);
/* `after` may be NULL, and so may `event`. */
void example_launch(cl_command_queue queue, cl_kernel kernel, cl_event after,
                    cl_event *event);

#endif
