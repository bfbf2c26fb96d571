/* Applications made of long chains of short launches. */
#include "tests/applications/harness.h"

/* A launch for each observation of a hidden Markov model. The host then follows
 * the pointers back. */
static void viterbi(void)
{
    enum {
        STEPS = 600,
        STATES = 512,
        SYMBOLS = 32
    };
    cl_ushort *origins = new_host(sizeof *origins * STEPS * STATES, PAGEABLE);
    cl_command_queue queue = new_queue(0);
    cl_mem moves = new_random_floats(STATES * STATES, -9, -1);
    cl_mem emits = new_random_floats(SYMBOLS * STATES, -6, -1);
    cl_mem pointers = new_buffer(sizeof *origins * STEPS * STATES, NULL);
    cl_mem from = new_buffer(FLOATS(STATES), NULL),
           to = new_buffer(FLOATS(STATES), NULL);
    size_t heard[STEPS], path[STEPS + 1] = {0};

    for (size_t t = 0; t < STEPS; t++)
        heard[t] = random_word() % SYMBOLS;
    use_kernels("chains.cl");
    cl_kernel step = new_kernel("best_origin");
    while (region()) {
        fill(queue, from, 0, FLOATS(STATES));
        for (size_t t = 0; t < STEPS; t++) {
            launch(queue,
                   WITH(step, from, to, moves, emits, pointers, heard[t], t),
                   line(STATES * 32, 32));
            swap(&from, &to);
        }
        download_now(queue, origins, pointers,
                     sizeof *origins * STEPS * STATES);
        for (size_t t = STEPS; t > 0; t--)
            path[t - 1] = origins[(t - 1) * STATES + path[t]];
    }
    double score = 0;
    for (size_t t = 0; t < STEPS; t++)
        score += float_at(moves, path[t + 1] * STATES + path[t]) +
                 float_at(emits, heard[t] * STATES + path[t + 1]);
    EXPECT_NEAR(float_at(from, 0), score);
}

/* Implicit steps of heat in a bundle of rods, by parallel cyclic reduction. */
static void cyclic_reduction(void)
{
    enum {
        STEPS = 30,
        LENGTH = 1024,
        RODS = 48,
        N = LENGTH * RODS
    };
    const struct range all = plane(LENGTH, RODS, 128, 1);
    float *start = new_host_floats(N, PINNED),
          *end = new_host(FLOATS(N), PINNED);
    cl_command_queue queue = new_queue(0);
    cl_mem heat = new_buffer(FLOATS(N), NULL);
    cl_mem a = new_buffer(FLOATS(4 * N), NULL),
           b = new_buffer(FLOATS(4 * N), NULL);

    use_kernels("chains.cl");
    cl_kernel set_up = new_kernel("make_rows"),
              reduce = new_kernel("reduce_rows");
    cl_kernel solve = new_kernel("solve_rows");
    while (region()) {
        upload(queue, heat, start, FLOATS(N));
        for (size_t s = 0; s < STEPS; s++) {
            launch(queue, WITH(set_up, heat, a, 20.0F), all);
            for (size_t gap = 1; gap < LENGTH; gap *= 2) {
                launch(queue, WITH(reduce, a, b, gap), all);
                swap(&a, &b);
            }
            launch(queue, WITH(solve, a, heat), line(N, 128));
        }
        download_now(queue, end, heat, FLOATS(N));
    }
    double before = 0, after = 0;
    for (size_t i = 0; i < LENGTH; i++) {
        before += start[i];
        after += end[i];
    }
    EXPECT_NEAR(after, before);
    EXPECT(fabsf(end[500] - end[501]) < 0.01);
}

/* A recurrent network hears an utterance, with two launches for each frame. */
static void lstm(void)
{
    enum {
        FRAMES = 160,
        BATCH = 4,
        INPUTS = 64,
        HIDDEN = 256,
        GATES = 4 * HIDDEN,
        IN = FRAMES * BATCH * INPUTS,
        OUT = BATCH * HIDDEN
    };
    float *speech = new_host_floats(IN, PAGEABLE), last[OUT];
    cl_command_queue queue = new_queue(0);
    cl_mem weights = new_random_floats((INPUTS + HIDDEN) * GATES, -0.1F, 0.1F);
    cl_mem in = new_buffer(FLOATS(IN), NULL),
           gates = new_buffer(FLOATS(BATCH * GATES), NULL);
    cl_mem cells = new_buffer(FLOATS(OUT), NULL),
           hidden = new_buffer(FLOATS(OUT), NULL);

    use_kernels("chains.cl");
    cl_kernel project =
        KERNEL("project_gates", in, hidden, weights, gates, INPUTS, 0);
    cl_kernel update = KERNEL("update_cells", gates, cells, hidden);
    while (region()) {
        upload(queue, in, speech, FLOATS(IN));
        fill(queue, cells, 0, FLOATS(OUT));
        fill(queue, hidden, 0, FLOATS(OUT));
        for (size_t f = 0; f < FRAMES; f++) {
            SET(project, 5, f);
            launch(queue, project, plane(GATES, BATCH, 64, 1));
            launch(queue, update, plane(HIDDEN, BATCH, 64, 1));
        }
        download_now(queue, last, hidden, sizeof last);
    }
    EXPECT(float_at(cells, 7) != 0);
    EXPECT_NEAR(float_at(hidden, 7),
                tanhf(float_at(cells, 7)) /
                    (1 + expf(-float_at(gates, 3 * HIDDEN + 7))));
}

const struct application chain_applications[] = {
    {.name = "viterbi", .run = viterbi},
    {.name = "cyclic-reduction", .run = cyclic_reduction},
    {.name = "lstm", .run = lstm},
    {0},
};
