/* Applications whose work forks into several queues, and joins by events. */
#include "tests/applications/harness.h"

static void launch_joined(cl_command_queue queue, cl_kernel kernel,
                          struct range range, cl_uint count,
                          const cl_event *events)
{
    CL(clEnqueueNDRangeKernel(queue, kernel, range.dimensions, NULL,
                              range.global, range.local, count, events, NULL));
}

/* Harris's detector smooths three products of gradients side by side. */
static void corners(void)
{
    enum {
        FRAMES = 12,
        WIDTH = 1280,
        HEIGHT = 720,
        N = WIDTH * HEIGHT
    };
    const struct range all = plane(WIDTH, HEIGHT, 16, 16);
    cl_uchar *clip = new_host(FRAMES * N, PINNED);
    cl_uint *counts = new_host(WORDS(FRAMES), PINNED);
    cl_command_queue trunk = new_queue(0), branches[3];
    cl_event *forked = new_events(1), *smoothed = new_events(3);
    cl_mem frame = new_buffer(N, NULL), count = new_buffer(WORDS(1), NULL);
    cl_mem found = new_buffer(WORDS(N), NULL), terms[3];
    cl_kernel across[3], down[3];

    for (size_t i = 0; i < FRAMES * N; i++)
        clip[i] = (cl_uchar)(40 +
                             160 * ((i % WIDTH + i / N) / 80 % 2 ^
                                    i % N / WIDTH / 80 % 2) +
                             random_word() % 4);
    use_kernels("forks.cl");
    for (size_t i = 0; i < 3; i++) {
        cl_mem half = new_buffer(FLOATS(N), NULL);

        branches[i] = new_queue(0);
        terms[i] = new_buffer(FLOATS(N), NULL);
        across[i] = KERNEL("binomial", terms[i], half, 1, 0);
        down[i] = KERNEL("binomial", half, terms[i], 0, 1);
    }
    cl_kernel products =
        KERNEL("gradient_products", frame, terms[0], terms[1], terms[2]);
    cl_kernel pick =
        KERNEL("pick_corners", terms[0], terms[1], terms[2], found, count);
    while (region()) {
        for (size_t f = 0; f < FRAMES; f++) {
            upload(trunk, frame, clip + f * N, N);
            fill(trunk, count, 0, WORDS(1));
            launch_after(trunk, products, all, NULL, forked);
            flush(trunk);
            for (size_t i = 0; i < 3; i++) {
                launch_after(branches[i], across[i], all, *forked, NULL);
                launch_after(branches[i], down[i], all, NULL, &smoothed[i]);
                flush(branches[i]);
            }
            launch_joined(trunk, pick, all, 3, smoothed);
            download(trunk, counts + f, count, WORDS(1));
        }
        finish(trunk);
    }
    EXPECT(counts[5] >= 15 * 8 && counts[5] < 20000);
}

/* One level of Strassen's method: seven products on a queue each. A matrix is
 * stored as its four quarters. */
static void strassen(void)
{
    enum {
        ROUNDS = 4,
        HALF = 384,
        N = HALF * HALF
    };
    /* The first quarter, the second and its sign: of A, and then of B. */
    const int sums[7][6] = {{0, 3, 1, 0, 3, 1},  {2, 3, 1, 0, 0, 0},
                            {0, 0, 0, 1, 3, -1}, {3, 3, 0, 2, 0, -1},
                            {0, 1, 1, 3, 3, 0},  {2, 0, -1, 0, 1, 1},
                            {1, 3, -1, 2, 3, 1}};
    float *a = new_host_floats(ROUNDS * 4 * N, PINNED);
    float *b = new_host_floats(4 * N, PAGEABLE);
    float *c = new_host(FLOATS(4 * N), PINNED);
    cl_command_queue trunk = new_queue(0), branches[7];
    cl_event *sent = new_events(1), *made = new_events(7);
    cl_mem left = new_buffer(FLOATS(4 * N), NULL),
           right = new_buffer(FLOATS(4 * N), b);
    cl_mem result = new_buffer(FLOATS(4 * N), NULL), s[7], t[7], m[7];

    for (size_t i = 0; i < 7; i++) {
        branches[i] = new_queue(0);
        s[i] = new_buffer(FLOATS(N), NULL);
        t[i] = new_buffer(FLOATS(N), NULL);
        m[i] = new_buffer(FLOATS(N), NULL);
    }
    use_kernels("forks.cl");
    cl_kernel add = new_kernel("add_quarters"),
              multiply = new_kernel("multiply");
    cl_kernel join = KERNEL("join_quarters", m[0], m[1], m[2], m[3], m[4], m[5],
                            m[6], result);
    while (region()) {
        for (size_t r = 0; r < ROUNDS; r++) {
            upload_after(trunk, left, a + r * 4 * N, FLOATS(4 * N), NULL, sent);
            flush(trunk);
            for (size_t i = 0; i < 7; i++) {
                const int *k = sums[i];

                launch_after(branches[i],
                             WITH(add, left, s[i], k[0], k[1], k[2]),
                             line(N, 256), *sent, NULL);
                launch(branches[i], WITH(add, right, t[i], k[3], k[4], k[5]),
                       line(N, 256));
                launch_after(branches[i], WITH(multiply, s[i], t[i], m[i]),
                             plane(HALF, HALF, 16, 16), NULL, &made[i]);
                flush(branches[i]);
            }
            launch_joined(trunk, join, line(N, 256), 7, made);
            download(trunk, c, result, FLOATS(4 * N));
        }
        finish(trunk);
    }
    const float *last = a + (ROUNDS - 1) * 4 * N;
    double sum = 0;
    for (size_t k = 0; k < HALF; k++)
        sum += last[k] * b[k * HALF] + last[N + k] * b[2 * N + k * HALF];
    EXPECT_NEAR(c[0], sum);
}

/* Short-range forces and bonds are found side by side, and then the beads of
 * the polymers move. */
static void polymers(void)
{
    enum {
        STEPS = 60,
        N = 1 << 16,
        NEIGHBOURS = 40
    };
    float *start = new_host_floats(4 * N, PAGEABLE);
    cl_uint *lists = new_host(WORDS(NEIGHBOURS * N), PAGEABLE);
    cl_command_queue trunk = new_queue(0), side = new_queue(0);
    cl_event *moved = new_events(1), *bonded = new_events(1);

    for (size_t i = 0; i < N; i++) {
        const size_t cell[] = {i % 64, i / 64 % 32, i / 2048, 0};

        for (size_t d = 0; d < 4; d++)
            start[4 * i + d] =
                d < 3 ? (float)cell[d] + 0.1F * start[4 * i + d] : 0;
        for (size_t k = 0; k < NEIGHBOURS; k++)
            lists[k * N + i] =
                (cl_uint)((i + N + k % 5 - 2 + (k / 5 % 3 - 1) * 64 +
                           (k / 15 - 1) * 2048) %
                          N);
    }
    cl_mem first = new_buffer(FLOATS(4 * N), start),
           beads = new_buffer(FLOATS(4 * N), NULL);
    cl_mem near = new_buffer(FLOATS(4 * N), NULL),
           bonds = new_buffer(FLOATS(4 * N), NULL);
    use_kernels("forks.cl");
    cl_kernel repel =
        KERNEL("repel", beads, new_buffer(WORDS(NEIGHBOURS * N), lists), near,
               NEIGHBOURS);
    cl_kernel pull = KERNEL("pull_bonds", beads, bonds);
    cl_kernel move = KERNEL("move_beads", beads, near, bonds);
    while (region()) {
        CL(clEnqueueCopyBuffer(trunk, first, beads, 0, 0, FLOATS(4 * N), 0,
                               NULL, moved));
        for (size_t step = 0; step < STEPS; step++) {
            launch(trunk, repel, line(N, 128));
            flush(trunk);
            launch_after(side, pull, line(N, 128), *moved, bonded);
            flush(side);
            launch_after(trunk, move, line(N, 256), *bonded, moved);
        }
        finish(trunk);
    }
    size_t bead = 5 * 2048 + 9 * 64 + 30;
    float shift = fabsf(float_at(beads, 4 * bead) - start[4 * bead]);
    EXPECT(shift > 0 && shift < 0.3);
}

const struct application fork_applications[] = {
    {.name = "corners", .run = corners},
    {.name = "strassen", .run = strassen},
    {.name = "polymers", .run = polymers},
    {0},
};
