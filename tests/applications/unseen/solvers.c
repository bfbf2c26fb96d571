/* Applications whose loops block for a result of the device. */
#include "tests/applications/harness.h"

enum {
    GROUPS = 128
};

struct reducer {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem partial;
    size_t count;
};

static float inner(const struct reducer *r, cl_mem a, cl_mem b)
{
    float partial[GROUPS], sum = 0;

    launch(r->queue, WITH(r->kernel, a, b, r->partial, r->count),
           line(GROUPS * 256, 256));
    download_now(r->queue, partial, r->partial, sizeof partial);
    for (size_t g = 0; g < GROUPS; g++)
        sum += partial[g];
    return sum;
}

/* An implicit step of convection and diffusion. */
static void bicgstab(void)
{
    enum {
        ITERATIONS = 20,
        SIDE = 768,
        N = SIDE * SIDE
    };
    const struct range grid = plane(SIDE, SIDE, 32, 8), all = line(N, 256);
    cl_command_queue queue = new_queue(0);
    cl_mem b = new_random_floats(N, -1, 1), x = new_buffer(FLOATS(N), NULL);
    cl_mem r = new_buffer(FLOATS(N), NULL), p = new_buffer(FLOATS(N), NULL);
    cl_mem v = new_buffer(FLOATS(N), NULL), t = new_buffer(FLOATS(N), NULL);

    use_kernels("solvers.cl");
    cl_kernel apply = new_kernel("transport"), mix = new_kernel("combine");
    const struct reducer dot = {queue, new_kernel("inner"),
                                new_buffer(FLOATS(GROUPS), NULL), N};
    while (region()) {
        float rho = inner(&dot, b, b);

        fill(queue, x, 0, FLOATS(N));
        copy(queue, r, b, FLOATS(N));
        copy(queue, p, b, FLOATS(N));
        for (size_t i = 0; i < ITERATIONS; i++) {
            launch(queue, WITH(apply, p, v), grid);
            float alpha = rho / inner(&dot, b, v);
            launch(queue, WITH(mix, r, 1.0F, v, -alpha, v, 0.0F), all);
            launch(queue, WITH(apply, r, t), grid);
            float omega = inner(&dot, t, r);
            omega /= inner(&dot, t, t);
            launch(queue, WITH(mix, x, 1.0F, p, alpha, r, omega), all);
            launch(queue, WITH(mix, r, 1.0F, t, -omega, t, 0.0F), all);
            float next = inner(&dot, b, r), beta = next / rho * alpha / omega;
            launch(queue, WITH(mix, p, beta, r, 1.0F, v, -beta * omega), all);
            rho = next;
        }
        finish(queue);
    }
    launch(queue, WITH(apply, x, v), grid);
    finish(queue);
    EXPECT(fabsf(float_at(v, N / 2 + 99) - float_at(b, N / 2 + 99)) < 0.02);
}

/* Optimal transport between two clouds. Every fifth round the host sees how
 * far the scales still move. */
static void sinkhorn(void)
{
    enum {
        N = 2048,
        ROUNDS = 40,
        EVERY = 5
    };
    float *now = new_host(FLOATS(N), PAGEABLE),
          *before = new_host(FLOATS(N), PAGEABLE);
    cl_command_queue queue = new_queue(0);
    cl_mem from = new_random_floats(2 * N, 0, 1),
           to = new_random_floats(2 * N, 0, 1);
    cl_mem gibbs = new_buffer(FLOATS(N * N), NULL),
           flipped = new_buffer(FLOATS(N * N), NULL);
    cl_mem u = new_buffer(FLOATS(N), NULL), v = new_buffer(FLOATS(N), NULL);
    float change = 1;

    use_kernels("solvers.cl");
    cl_kernel weigh = new_kernel("gibbs");
    cl_kernel rows = KERNEL("rescale", gibbs, v, u, N);
    cl_kernel columns = KERNEL("rescale", flipped, u, v, N);
    while (region()) {
        memset(before, 0, FLOATS(N));
        launch(queue, WITH(weigh, from, to, gibbs), plane(N, N, 32, 8));
        launch(queue, WITH(weigh, to, from, flipped), plane(N, N, 32, 8));
        fill(queue, v, 1, FLOATS(N));
        for (size_t round = 1; round <= ROUNDS; round++) {
            launch(queue, rows, line(N * 64, 64));
            launch(queue, columns, line(N * 64, 64));
            if (round % EVERY)
                continue;
            download_now(queue, now, v, FLOATS(N));
            change = 0;
            for (size_t i = 0; i < N; i++)
                change += fabsf(1 - before[i] / now[i]) / N;
            memcpy(before, now, FLOATS(N));
        }
    }
    EXPECT(change < 0.01);
}

/* Jones and Plassmann's colouring runs until no vertex is left. */
static void colouring(void)
{
    enum {
        N = 1 << 18,
        OFFSETS = 8,
        DEGREE = 2 * OFFSETS
    };
    cl_uint *edges = new_host(WORDS(DEGREE * N), PAGEABLE);
    cl_command_queue queue = new_queue(0);
    cl_mem colours[] = {new_buffer(WORDS(N), NULL), new_buffer(WORDS(N), NULL)};
    cl_mem left = new_buffer(WORDS(1), NULL);
    const cl_uint zero = 0;
    size_t rounds = 0;

    for (size_t k = 0; k < OFFSETS; k++) {
        size_t offset = 1 + random_word() % (8U << 2 * k);

        for (size_t i = 0; i < N; i++) {
            edges[2 * k * N + i] = (cl_uint)((i + offset) % N);
            edges[(2 * k + 1) * N + i] = (cl_uint)((i + N - offset) % N);
        }
    }
    cl_mem graph = new_buffer(WORDS(DEGREE * N), edges);
    use_kernels("solvers.cl");
    cl_kernel colour = new_kernel("colour");
    while (region()) {
        cl_uint any = 1;

        fill(queue, colours[0], 0, WORDS(N));
        for (rounds = 0; any; rounds++) {
            upload(queue, left, &zero, sizeof zero);
            launch(queue,
                   WITH(colour, graph, colours[rounds % 2],
                        colours[1 - rounds % 2], left, DEGREE),
                   line(N, 256));
            download_now(queue, &any, left, sizeof any);
        }
    }
    cl_mem last = colours[rounds % 2];
    for (size_t k = 0; k < DEGREE; k++)
        EXPECT(word_at(last, 77) != word_at(last, edges[k * N + 77]));
}

const struct application solver_applications[] = {
    {.name = "bicgstab", .run = bicgstab},
    {.name = "sinkhorn", .run = sinkhorn},
    {.name = "colouring", .run = colouring},
    {0},
};
