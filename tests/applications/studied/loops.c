/* Applications whose host needs a result before it goes on. */
#include "tests/applications/harness.h"

enum {
    GROUPS = 256,
    GROUP = 256
};

/* Runs a kernel that leaves a sum for each group in `sums`, and adds them. */
static float total_of(cl_command_queue queue, cl_kernel kernel, cl_mem sums)
{
    float parts[GROUPS], total = 0;

    launch(queue, kernel, line(GROUPS * GROUP, GROUP));
    download_now(queue, parts, sums, sizeof parts);
    for (size_t g = 0; g < GROUPS; g++)
        total += parts[g];
    return total;
}

/* Each step of Lanczos's recurrence needs two inner products. */
static void lanczos(void)
{
    enum {
        STEPS = 50,
        SIDE = 1024,
        N = SIDE * SIDE
    };
    cl_command_queue queue = new_queue(0);
    cl_mem potential = new_random_floats(N, 3, 5);
    cl_mem sums = new_buffer(FLOATS(GROUPS), NULL),
           w = new_buffer(FLOATS(N), NULL);
    cl_mem v = new_buffer(FLOATS(N), NULL), old = new_buffer(FLOATS(N), NULL);

    use_kernels("loops.cl");
    cl_kernel hop = new_kernel("hop"), dot = new_kernel("dot_parts");
    cl_kernel combine = new_kernel("combine");
    while (region()) {
        float beta = 0;

        fill(queue, v, 1.0F / SIDE, FLOATS(N));
        for (size_t step = 0; step < STEPS; step++) {
            launch(queue, WITH(hop, v, potential, w, SIDE), line(N, GROUP));
            float alpha = total_of(queue, WITH(dot, v, w, sums, N), sums);
            launch(queue, WITH(combine, w, v, -alpha, 1.0F), line(N, GROUP));
            launch(queue, WITH(combine, w, old, -beta, 1.0F), line(N, GROUP));
            beta = sqrtf(total_of(queue, WITH(dot, w, w, sums, N), sums));
            launch(queue, WITH(combine, old, w, 1 / beta, 0.0F),
                   line(N, GROUP));
            swap(&old, &v);
        }
        finish(queue);
    }
    EXPECT_NEAR(total_of(queue, WITH(dot, v, v, sums, N), sums), 1);
}

/* The fastest wave sets the length of each step. */
static void adaptive_steps(void)
{
    enum {
        STEPS = 60,
        SIDE = 2048,
        N = SIDE * SIDE
    };
    cl_command_queue queue = new_queue(0);
    cl_mem start = new_random_floats(N, 1, 2),
           top = new_buffer(FLOATS(1), NULL);
    cl_mem a = new_buffer(FLOATS(N), NULL), b = new_buffer(FLOATS(N), NULL);
    float speed = 0;

    use_kernels("loops.cl");
    cl_kernel fastest = new_kernel("fastest"), burgers = new_kernel("burgers");
    while (region()) {
        copy(queue, a, start, FLOATS(N));
        for (size_t step = 0; step < STEPS; step++) {
            fill(queue, top, 0, FLOATS(1));
            launch(queue, WITH(fastest, a, top, N), line(N / 16, GROUP));
            download_now(queue, &speed, top, sizeof speed);
            launch(queue, WITH(burgers, a, b, 0.4F / speed),
                   plane(SIDE, SIDE, 32, 8));
            swap(&a, &b);
        }
        finish(queue);
    }
    EXPECT(speed > 1.5 && speed < 1.9);
}

/* Gradient descent halves its step until the cost falls. */
static void line_search(void)
{
    enum {
        STEPS = 14,
        N = 1 << 22
    };
    cl_command_queue queue = new_queue(0);
    cl_mem samples = new_random_floats(N, 0, 1),
           x = new_buffer(FLOATS(N), NULL);
    cl_mem slope = new_buffer(FLOATS(N), NULL),
           sums = new_buffer(FLOATS(GROUPS), NULL);
    float cost = 0;

    use_kernels("loops.cl");
    cl_kernel derive = KERNEL("fit_slope", x, samples, slope);
    cl_kernel price = KERNEL("fit_cost", x, samples, slope, sums, 0.0F, N);
    cl_kernel move = KERNEL("combine", x, slope, 0.0F, 1.0F);
    while (region()) {
        fill(queue, x, 0, FLOATS(N));
        cost = N;
        for (size_t i = 0; i < STEPS; i++) {
            float step = 2, tried = INFINITY;

            launch(queue, derive, line(N, GROUP));
            for (size_t tries = 0; tries < 5 && tried >= cost; tries++) {
                step /= 2;
                SET(price, 4, step);
                tried = total_of(queue, price, sums);
            }
            cost = tried;
            SET(move, 2, -step);
            launch(queue, move, line(N, GROUP));
        }
        finish(queue);
    }
    EXPECT(cost / N > 0.05 && cost / N < 0.07);
}

/* Closest points are found on the device, and the host moves the cloud. */
static void registration(void)
{
    enum {
        ROUNDS = 25,
        POINTS = 1 << 14,
        MODEL = 1500
    };
    float *offsets = new_host(FLOATS(4 * POINTS), PAGEABLE), shift[4] = {0};
    cl_command_queue queue = new_queue(0);
    cl_mem cloud = new_random_floats(4 * POINTS, 0.3F, 1.3F);
    cl_mem model = new_random_floats(4 * MODEL, 0, 1);
    cl_mem pose = new_buffer(sizeof shift, NULL);
    cl_mem found = new_buffer(FLOATS(4 * POINTS), NULL);

    use_kernels("loops.cl");
    cl_kernel match =
        KERNEL("nearest_offsets", cloud, model, pose, found, MODEL);
    while (region()) {
        memset(shift, 0, sizeof shift);
        for (size_t round = 0; round < ROUNDS; round++) {
            upload_now(queue, pose, shift, sizeof shift);
            launch(queue, match, line(POINTS, 128));
            download_now(queue, offsets, found, FLOATS(4 * POINTS));
            for (size_t p = 0; p < POINTS; p++)
                for (size_t axis = 0; axis < 3; axis++)
                    shift[axis] += offsets[4 * p + axis] / POINTS;
        }
    }
    EXPECT(shift[0] < -0.2 && shift[0] > -0.35);
}

/* The test of convergence lags a batch behind, so that the device never waits.
 */
static void value_iteration(void)
{
    enum {
        SWEEPS = 10,
        STATES = 1 << 19
    };
    float *watched = new_host(FLOATS(2), PINNED);
    cl_command_queue queue = new_queue(0);
    cl_event *read = new_events(2);
    cl_mem moves = new_random_words(4 * STATES, STATES);
    cl_mem a = new_buffer(FLOATS(STATES), NULL),
           b = new_buffer(FLOATS(STATES), NULL);

    use_kernels("loops.cl");
    cl_kernel sweeps[] = {KERNEL("bellman", a, moves, b),
                          KERNEL("bellman", b, moves, a)};
    while (region()) {
        float before = -1, value = 0;

        fill(queue, a, 0, FLOATS(STATES));
        for (size_t batch = 0; value - before > 1e-3; batch++) {
            for (size_t i = 0; i < SWEEPS; i++)
                launch(queue, sweeps[i % 2], line(STATES, GROUP));
            download_after(queue, &watched[batch % 2], a, FLOATS(1), NULL,
                           &read[batch % 2]);
            flush(queue);
            if (batch > 0) {
                wait_for(read[(batch - 1) % 2]);
                before = value;
                value = watched[(batch - 1) % 2];
            }
        }
        finish(queue);
    }
    EXPECT_NEAR(float_at(a, 7), 10);
}

static cl_uint tournament(const float *costs, cl_uint count)
{
    cl_uint a = random_word() % count, b = random_word() % count;

    return costs[a] < costs[b] ? a : b;
}

/* The device scores and breeds a population, and the host picks the parents. */
static void evolution(void)
{
    enum {
        GENERATIONS = 40,
        SIZE = 8192,
        GENES = 96,
        N = SIZE * GENES
    };
    float *costs = new_host(FLOATS(SIZE), PAGEABLE);
    cl_uint *parents = new_host(WORDS(2 * SIZE), PAGEABLE);
    cl_command_queue queue = new_queue(0);
    cl_mem start = new_random_floats(N, -5, 5);
    cl_mem genes = new_buffer(FLOATS(N), NULL),
           next = new_buffer(FLOATS(N), NULL);
    cl_mem scored = new_buffer(FLOATS(SIZE), NULL);
    cl_mem picked = new_buffer(WORDS(2 * SIZE), NULL);

    use_kernels("loops.cl");
    cl_kernel score = new_kernel("rastrigin"), breed = new_kernel("breed");
    while (region()) {
        copy(queue, genes, start, FLOATS(N));
        for (size_t g = 0; g < GENERATIONS; g++) {
            launch(queue, WITH(score, genes, scored, GENES), line(SIZE, 64));
            download_now(queue, costs, scored, FLOATS(SIZE));
            for (size_t i = 0; i < 2 * SIZE; i++)
                parents[i] = tournament(costs, SIZE);
            upload(queue, picked, parents, WORDS(2 * SIZE));
            launch(queue, WITH(breed, genes, picked, next),
                   plane(GENES, SIZE, 32, 4));
            swap(&genes, &next);
        }
        finish(queue);
    }
    EXPECT(costs[7] < 12 * GENES);
}

const struct application loop_applications[] = {
    {.name = "lanczos", .run = lanczos},
    {.name = "adaptive-steps", .run = adaptive_steps},
    {.name = "line-search", .run = line_search},
    {.name = "registration", .run = registration},
    {.name = "value-iteration", .run = value_iteration},
    {.name = "evolution", .run = evolution},
    {0},
};
