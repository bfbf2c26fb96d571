/* One queue produces a value and another consumes it.
 * Usage: handoff marker|event flush|no-flush */
#include "example.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    bool uses_marker = example_choose(argc, argv, 1, "marker|event") == 0;
    bool flushes = example_choose(argc, argv, 2, "flush|no-flush") == 0;
    struct example example = example_open(NULL);
    cl_command_queue producer = example_queue(&example, false);
    cl_command_queue consumer = example_queue(&example, false);
    cl_mem data = example_buffer(&example, sizeof(float));
    cl_kernel kernel = example_kernel(&example, data);
    float value = 0;
    cl_event produced;

    CHECK(clEnqueueWriteBuffer(producer, data, CL_FALSE, 0, sizeof value,
                               &value, 0, NULL, NULL));
    example_launch(producer, kernel, NULL, uses_marker ? NULL : &produced);
    if (uses_marker)
        CHECK(clEnqueueMarkerWithWaitList(producer, 0, NULL, &produced));
    if (flushes)
        CHECK(clFlush(producer));

    if (uses_marker)
        CHECK(clEnqueueBarrierWithWaitList(consumer, 1, &produced, NULL));
    example_launch(consumer, kernel, uses_marker ? NULL : produced, NULL);
    CHECK(clEnqueueReadBuffer(consumer, data, CL_TRUE, 0, sizeof value, &value,
                              0, NULL, NULL));
    printf("value %g\n", value);
    return value != 2;
}
