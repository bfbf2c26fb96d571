/* A blocking read straight after a kernel.
 * Usage: read_back in-order|out-of-order|event */
#include "example.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    int form = example_choose(argc, argv, 1, "in-order|out-of-order|event");
    bool uses_event = form == 2;
    struct example example = example_open(NULL);
    cl_command_queue queue = example_queue(&example, form > 0);
    cl_mem data = example_buffer(&example, sizeof(float));
    cl_kernel kernel = example_kernel(&example, data);
    float value = 0;
    cl_event event;

    CHECK(clEnqueueWriteBuffer(queue, data, CL_TRUE, 0, sizeof value, &value, 0,
                               NULL, NULL));
    example_launch(queue, kernel, NULL, uses_event ? &event : NULL);
    CHECK(clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof value, &value,
                              uses_event, uses_event ? &event : NULL, NULL));
    CHECK(clFinish(queue));
    printf("the read saw the %s value\n", value == 1 ? "new" : "old");
    return 0;
}
