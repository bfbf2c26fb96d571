/* Applications whose kernels compete for the device. */
#include "tests/applications/harness.h"

/* Lattices of several sizes are swept on a queue each. */
static void ising(void)
{
    enum {
        LATTICES = 5,
        SWEEPS = 30
    };
    const size_t sides[LATTICES] = {128, 256, 512, 1024, 1536};
    cl_command_queue queues[LATTICES];
    cl_mem spins[LATTICES];
    cl_kernel flip[LATTICES];

    use_kernels("rivals.cl");
    for (size_t l = 0; l < LATTICES; l++) {
        queues[l] = new_queue(0);
        spins[l] = new_buffer(FLOATS(sides[l] * sides[l]), NULL);
        flip[l] = KERNEL("metropolis", spins[l], 0, 0.5F);
    }
    while (region()) {
        for (size_t l = 0; l < LATTICES; l++)
            fill(queues[l], spins[l], 1, FLOATS(sides[l] * sides[l]));
        for (size_t half = 0; half < 2 * SWEEPS; half++)
            for (size_t l = 0; l < LATTICES; l++) {
                SET(flip[l], 1, half);
                launch(queues[l], flip[l],
                       plane(sides[l] / 2, sides[l], 32, 4));
            }
        finish_all(queues, LATTICES);
    }
    float magnet = 0;
    for (size_t i = 0; i < 400; i++)
        magnet += float_at(spins[2], 601 * i) / 400;
    EXPECT(magnet > 0.8 && magnet < 0.99);
}

/* Short lookups, each awaited, share the device with the long kernels that
 * assign new vectors to the cells of the index. */
static void vector_store(void)
{
    enum {
        DIMENSION = 64,
        CELLS = 256,
        BATCHES = 4,
        BATCH = 1 << 15,
        STORED = 1 << 15,
        QUERIES = 6
    };
    float *queries = new_host_floats(BATCHES * QUERIES * DIMENSION, PAGEABLE);
    float *distances = new_host(FLOATS(STORED), PINNED);
    cl_command_queue back = new_queue(0), front = new_queue(0);
    cl_mem centres = new_random_floats(CELLS * DIMENSION, 0, 1);
    cl_mem stored = new_random_floats(STORED * DIMENSION, 0, 1);
    cl_mem query = new_buffer(FLOATS(DIMENSION), NULL),
           scores = new_buffer(FLOATS(STORED), NULL);
    cl_mem fresh[BATCHES], cells[BATCHES];

    for (size_t b = 0; b < BATCHES; b++) {
        fresh[b] = new_random_floats(BATCH * DIMENSION, 0, 1);
        cells[b] = new_buffer(WORDS(BATCH), NULL);
    }
    use_kernels("rivals.cl");
    cl_kernel assign = new_kernel("nearest_cell");
    cl_kernel scan = KERNEL("distances", stored, query, scores);
    while (region()) {
        for (size_t b = 0; b < BATCHES; b++) {
            launch(back, WITH(assign, fresh[b], centres, cells[b], CELLS),
                   line(BATCH, 128));
            flush(back);
            for (size_t q = b * QUERIES; q < (b + 1) * QUERIES; q++) {
                upload(front, query, queries + q * DIMENSION,
                       FLOATS(DIMENSION));
                launch(front, scan, line(STORED, 256));
                download_now(front, distances, scores, FLOATS(STORED));
            }
        }
        finish(back);
    }
    double sum = 0;
    for (size_t d = 0; d < DIMENSION; d++)
        sum += pow(float_at(stored, d * STORED + 7) - float_at(query, d), 2);
    EXPECT_NEAR(distances[7], sum);
    EXPECT(word_at(cells[BATCHES - 1], 7) < CELLS);
}

/* A weather model advects its tracers, which takes memory, while it finds the
 * chemistry of another field, which takes arithmetic. */
static void air_quality(void)
{
    enum {
        STEPS = 6,
        TRACERS = 3,
        WIDTH = 4096,
        HEIGHT = 2048,
        N = WIDTH * HEIGHT,
        CELLS = 1 << 18,
        SUBSTEPS = 120
    };
    cl_command_queue queues[] = {new_queue(0), new_queue(0)};
    cl_mem wind = new_random_floats(N, 0.1F, 0.4F);
    cl_mem light = new_random_floats(CELLS, 0.2F, 1);
    cl_mem gases = new_buffer(FLOATS(4 * CELLS), NULL), fields[TRACERS][2];

    for (size_t t = 0; t < TRACERS; t++)
        for (size_t i = 0; i < 2; i++)
            fields[t][i] = new_buffer(FLOATS(N), NULL);
    use_kernels("rivals.cl");
    cl_kernel advect = new_kernel("upwind");
    cl_kernel react = KERNEL("smog", gases, light, SUBSTEPS);
    while (region()) {
        fill(queues[1], gases, 0.5F, FLOATS(4 * CELLS));
        for (size_t s = 0; s < STEPS; s++) {
            launch(queues[1], react, line(CELLS, 128));
            flush(queues[1]);
            for (size_t t = 0; t < TRACERS; t++)
                launch(
                    queues[0],
                    WITH(advect, fields[t][s % 2], fields[t][1 - s % 2], wind),
                    plane(WIDTH, HEIGHT, 64, 4));
            finish_all(queues, 2);
        }
    }
    EXPECT_NEAR(float_at(gases, 28) + float_at(gases, 29), 1);
    EXPECT(float_at(gases, 28) != 0.5F);
    EXPECT_NEAR(float_at(fields[1][0], N / 2 + 99), 0.5);
}

const struct application rival_applications[] = {
    {.name = "ising", .run = ising},
    {.name = "vector-store", .run = vector_store},
    {.name = "air-quality", .run = air_quality},
    {0},
};
