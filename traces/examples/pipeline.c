/* Uploads, processes and downloads six chunks in one queue. The two forms
 * differ in one call.
 * Usage: pipeline marker|barrier in-order|out-of-order */
#include "example.h"

#include <stdio.h>

enum {
    CHUNKS = 6,
    INPUT_BYTES = 16 << 20,
    OUTPUT_BYTES = 4 << 20
};

/* Its event stands for everything enqueued so far. */
static cl_event synchronise(cl_command_queue queue, bool uses_marker)
{
    cl_event event;

    if (uses_marker)
        CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    else
        CHECK(clEnqueueBarrierWithWaitList(queue, 0, NULL, &event));
    return event;
}

int main(int argc, char **argv)
{
    bool uses_marker = example_choose(argc, argv, 1, "marker|barrier") == 0;
    bool is_out_of_order =
        example_choose(argc, argv, 2, "in-order|out-of-order") == 1;
    struct example example = example_open(NULL);
    cl_command_queue queue = example_queue(&example, is_out_of_order);
    float *input = example_pinned(&example, queue, INPUT_BYTES),
          *outputs[CHUNKS];
    cl_mem chunks[CHUNKS];
    cl_kernel kernels[CHUNKS];
    int right = 0;

    input[0] = 41;
    for (int i = 0; i < CHUNKS; i++) {
        outputs[i] = example_pinned(&example, queue, OUTPUT_BYTES);
        chunks[i] = example_buffer(&example, INPUT_BYTES);
        kernels[i] = example_kernel(&example, chunks[i]);
    }
    for (int i = 0; i < CHUNKS; i++) {
        cl_event processed;

        CHECK(clEnqueueWriteBuffer(queue, chunks[i], CL_FALSE, 0, INPUT_BYTES,
                                   input, 0, NULL, NULL));
        example_launch(queue, kernels[i], synchronise(queue, uses_marker),
                       NULL);
        processed = synchronise(queue, uses_marker);
        CHECK(clEnqueueReadBuffer(queue, chunks[i], CL_FALSE, 0, OUTPUT_BYTES,
                                  outputs[i], 1, &processed, NULL));
    }
    CHECK(clFinish(queue));
    for (int i = 0; i < CHUNKS; i++)
        right += outputs[i][0] == 42;
    printf("%d of %d chunks are right\n", right, CHUNKS);
    return right != CHUNKS;
}
