/* Applications that order an out-of-order queue with markers and barriers. */
#include "tests/applications/harness.h"

static cl_command_queue new_unordered_queue(void)
{
    return new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static void barrier(cl_command_queue queue)
{
    CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
}

/* Yee's scheme: the three parts of one field advance together, and then those
 * of the other. */
static void maxwell(void)
{
    enum {
        STEPS = 24,
        SIDE = 96,
        N = SIDE * SIDE * SIDE,
        MIDDLE = (SIDE * SIDE + SIDE + 1) * SIDE / 2
    };
    const struct range box = {3, {SIDE, SIDE, SIDE}, {32, 4, 2}};
    const int strides[] = {1, SIDE, SIDE * SIDE};
    const float pulse = 1;
    cl_command_queue queue = new_unordered_queue();
    cl_mem fields[2][3];
    cl_kernel curl[2][3];

    for (size_t i = 0; i < 6; i++)
        fields[i / 3][i % 3] = new_buffer(FLOATS(N), NULL);
    use_kernels("barriers.cl");
    for (int f = 0; f < 2; f++)
        for (int a = 0; a < 3; a++) {
            int b = (a + 1) % 3, c = (a + 2) % 3, sign = f ? 1 : -1;

            curl[f][a] =
                KERNEL("add_curl", fields[f][a], fields[1 - f][b],
                       fields[1 - f][c], sign * strides[b], sign * strides[c]);
        }
    while (region()) {
        for (size_t i = 0; i < 6; i++)
            fill(queue, fields[i / 3][i % 3], 0, FLOATS(N));
        barrier(queue);
        CL(clEnqueueWriteBuffer(queue, fields[0][2], CL_FALSE, FLOATS(MIDDLE),
                                sizeof pulse, &pulse, 0, NULL, NULL));
        for (size_t half = 1; half <= 2 * STEPS; half++) {
            barrier(queue);
            for (size_t a = 0; a < 3; a++)
                launch(queue, curl[half % 2][a], box);
        }
        finish(queue);
    }
    float wave = fabsf(float_at(fields[0][2], MIDDLE + 10));
    EXPECT(wave > 1e-6 && wave < 0.1);
    EXPECT(float_at(fields[0][2], MIDDLE + 30) == 0);
}

/* The columns of a table go up, are measured, are scaled and come down, with a
 * barrier between the phases. */
static void standardize(void)
{
    enum {
        COLUMNS = 14,
        ROWS = 400 << 10,
        GROUPS = 64
    };
    float *table = new_host_floats(COLUMNS * ROWS, PAGEABLE);
    float *scaled = new_host(FLOATS(COLUMNS * ROWS), PAGEABLE);
    cl_command_queue queue = new_unordered_queue();
    cl_mem columns[COLUMNS], moments[COLUMNS];

    for (size_t c = 0; c < COLUMNS; c++) {
        columns[c] = new_buffer(FLOATS(ROWS), NULL);
        moments[c] = new_buffer(FLOATS(2 * GROUPS), NULL);
    }
    use_kernels("barriers.cl");
    cl_kernel measure = new_kernel("moments"), scale = new_kernel("z_score");
    while (region()) {
        for (size_t c = 0; c < COLUMNS; c++)
            upload(queue, columns[c], table + c * ROWS, FLOATS(ROWS));
        barrier(queue);
        for (size_t c = 0; c < COLUMNS; c++)
            launch(queue, WITH(measure, columns[c], moments[c], ROWS),
                   line(GROUPS * 128, 128));
        barrier(queue);
        for (size_t c = 0; c < COLUMNS; c++)
            launch(queue, WITH(scale, columns[c], moments[c], GROUPS),
                   line(ROWS, 256));
        barrier(queue);
        for (size_t c = 0; c < COLUMNS; c++)
            download(queue, scaled + c * ROWS, columns[c], FLOATS(ROWS));
        finish(queue);
    }
    EXPECT(fabs(scaled[9 * ROWS + 7] - (table[9 * ROWS + 7] - 0.5) * sqrt(12)) <
           0.02);
}

/* Four groves of a forest vote on each batch. A marker gathers their events,
 * and another tells the host that the batch before is back. */
static void forest(void)
{
    enum {
        BATCHES = 10,
        GROVES = 4,
        TREES = 16,
        NODES = 256,
        FEATURES = 24,
        N = 1 << 15,
        IN = FEATURES * N
    };
    float *samples = new_host_floats(BATCHES * IN, PINNED);
    cl_uint *tallies = new_host(WORDS(BATCHES * N), PINNED);
    cl_command_queue queue = new_unordered_queue();
    cl_event *ready = new_events(1), *voted = new_events(GROVES);
    cl_event *back = new_events(2);
    cl_mem in[2], votes[2], tests[GROVES], limits[GROVES];

    for (size_t i = 0; i < 2; i++) {
        in[i] = new_buffer(FLOATS(IN), NULL);
        votes[i] = new_buffer(WORDS(N), NULL);
    }
    for (size_t g = 0; g < GROVES; g++) {
        tests[g] = new_random_words(TREES * NODES, FEATURES);
        limits[g] = new_random_floats(TREES * NODES, 0.2F, 0.8F);
    }
    use_kernels("barriers.cl");
    cl_kernel vote = new_kernel("cast_votes");
    while (region()) {
        for (size_t b = 0; b < BATCHES; b++) {
            size_t i = b % 2;

            wait_for(back[i]);
            drop_event(&back[i]);
            upload(queue, in[i], samples + b * IN, FLOATS(IN));
            fill(queue, votes[i], 0, WORDS(N));
            barrier(queue);
            for (size_t g = 0; g < GROVES; g++)
                launch_after(queue,
                             WITH(vote, in[i], tests[g], limits[g], votes[i],
                                  TREES, NODES),
                             line(N, 128), NULL, &voted[g]);
            drop_event(ready);
            CL(clEnqueueMarkerWithWaitList(queue, GROVES, voted, ready));
            download_after(queue, tallies + b * N, votes[i], WORDS(N), *ready,
                           NULL);
            CL(clEnqueueMarkerWithWaitList(queue, 0, NULL, &back[i]));
            flush(queue);
        }
        finish(queue);
    }
    double share = 0;
    for (size_t i = 0; i < BATCHES * N; i++)
        share += tallies[i] / (1.0 * BATCHES * N * GROVES * TREES);
    EXPECT(fabs(share - 0.5) < 0.03);
}

const struct application barrier_applications[] = {
    {.name = "maxwell", .run = maxwell},
    {.name = "standardize", .run = standardize},
    {.name = "forest", .run = forest},
    {0},
};
