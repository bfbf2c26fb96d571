/* Applications that issue one stage for all their parts, and then the next. */
#include "tests/applications/harness.h"

/* The three planes of each frame are transformed and quantized on a queue
 * each. */
static void intra_coder(void)
{
    enum {
        FRAMES = 5,
        PLANES = 3,
        WIDTH = 2560,
        HEIGHT = 1440,
        LUMA = WIDTH * HEIGHT,
        FRAME = LUMA * 3 / 2
    };
    const size_t starts[] = {0, LUMA, LUMA * 5 / 4, FRAME};
    cl_uchar *clip = new_host(FRAMES * FRAME, PINNED);
    cl_short *levels = new_host(sizeof *levels * FRAME, PINNED);
    cl_command_queue queues[PLANES];
    cl_mem in[PLANES], out[PLANES];
    cl_kernel code[PLANES];
    size_t sizes[PLANES];
    float basis[64];

    for (size_t i = 0; i < FRAMES * FRAME; i++)
        clip[i] = (cl_uchar)(i / 16 % 160 + random_word() % 32);
    for (int u = 0; u < 8; u++)
        for (int x = 0; x < 8; x++)
            basis[8 * u + x] = (u ? 0.5F : 0.353553F) *
                               cosf((float)((2 * x + 1) * u) * 0.19635F);
    cl_mem cosines = new_buffer(sizeof basis, basis);
    use_kernels("stages.cl");
    for (size_t p = 0; p < PLANES; p++) {
        sizes[p] = starts[p + 1] - starts[p];
        queues[p] = new_queue(0);
        in[p] = new_buffer(sizes[p], NULL);
        out[p] = new_buffer(sizeof *levels * sizes[p], NULL);
        code[p] =
            KERNEL("code_block", in[p], out[p], cosines, p ? 12.0F : 8.0F);
    }
    while (region())
        for (size_t f = 0; f < FRAMES; f++) {
            for (size_t p = 0; p < PLANES; p++)
                upload(queues[p], in[p], clip + f * FRAME + starts[p],
                       sizes[p]);
            for (size_t p = 0; p < PLANES; p++)
                launch(queues[p], code[p],
                       plane(WIDTH >> (p > 0), HEIGHT >> (p > 0), 8, 8));
            for (size_t p = 0; p < PLANES; p++)
                download(queues[p], levels + starts[p], out[p],
                         sizeof *levels * sizes[p]);
            finish_all(queues, PLANES);
        }
    int sum = 0;
    for (size_t i = 0; i < 64; i++)
        sum += clip[(FRAMES - 1) * FRAME + i / 8 * WIDTH + i % 8] - 128;
    EXPECT(fabs(levels[0] - sum / 64.0) < 0.6);
}

/* The sweeps of six scanners, in ordinary memory, become points and slopes. */
static void lidar_rig(void)
{
    enum {
        TURNS = 5,
        SCANNERS = 6,
        COLUMNS = 2048,
        MOST = 128 * COLUMNS
    };
    const size_t beams[SCANNERS] = {128, 64, 64, 32, 32, 16};
    float *ranges = new_host_floats(TURNS * SCANNERS * MOST, PAGEABLE);
    float *slopes = new_host(FLOATS(SCANNERS * MOST), PAGEABLE);
    cl_command_queue queues[SCANNERS];
    cl_mem in[SCANNERS], out[SCANNERS];
    cl_kernel place[SCANNERS], tilt[SCANNERS];

    for (size_t i = 0; i < TURNS * SCANNERS * MOST; i++)
        ranges[i] = 1.8F / sinf(0.05F + 0.003F * (float)(i % MOST >> 11)) +
                    0.001F * ranges[i];
    use_kernels("stages.cl");
    for (size_t s = 0; s < SCANNERS; s++) {
        size_t n = beams[s] * COLUMNS;
        cl_mem points = new_buffer(FLOATS(4 * n), NULL);

        queues[s] = new_queue(0);
        in[s] = new_buffer(FLOATS(n), NULL);
        out[s] = new_buffer(FLOATS(n), NULL);
        place[s] = KERNEL("place_returns", in[s], points, (float)s);
        tilt[s] = KERNEL("ground_slope", points, out[s]);
    }
    while (region())
        for (size_t t = 0; t < TURNS; t++) {
            for (size_t s = 0; s < SCANNERS; s++)
                upload(queues[s], in[s], ranges + (t * SCANNERS + s) * MOST,
                       FLOATS(beams[s] * COLUMNS));
            for (size_t s = 0; s < SCANNERS; s++)
                launch(queues[s], place[s], plane(COLUMNS, beams[s], 64, 2));
            for (size_t s = 0; s < SCANNERS; s++)
                launch(queues[s], tilt[s], plane(COLUMNS, beams[s], 64, 2));
            for (size_t s = 0; s < SCANNERS; s++)
                download(queues[s], slopes + s * MOST, out[s],
                         FLOATS(beams[s] * COLUMNS));
            finish_all(queues, SCANNERS);
        }
    EXPECT(slopes[2 * MOST + 5 * COLUMNS + 9] < 0.02);
}

/* A recommender looks a batch up in twelve tables, over four queues. */
static void embedding_bags(void)
{
    enum {
        BATCHES = 6,
        TABLES = 12,
        QUEUES = 4,
        BAGS = 2048,
        BAG = 20,
        DIMENSION = 64,
        IN = BAGS * BAG,
        OUT = BAGS * DIMENSION
    };
    cl_uint *keys = new_host(WORDS(BATCHES * TABLES * IN), PINNED);
    float *pooled = new_host(FLOATS(TABLES * OUT), PINNED);
    cl_command_queue queues[QUEUES];
    cl_mem tables[TABLES], in[TABLES], out[TABLES];

    for (size_t q = 0; q < QUEUES; q++)
        queues[q] = new_queue(0);
    for (size_t t = 0; t < TABLES; t++) {
        size_t rows = (size_t)200000 >> t % 6;

        tables[t] = new_random_floats(rows * DIMENSION, -1, 1);
        in[t] = new_buffer(WORDS(IN), NULL);
        out[t] = new_buffer(FLOATS(OUT), NULL);
        for (size_t i = 0; i < BATCHES * IN; i++)
            keys[t * BATCHES * IN + i] =
                (cl_uint)(powf(random_float(), 3) * (float)(rows - 1));
    }
    use_kernels("stages.cl");
    cl_kernel pool = new_kernel("pool_bags");
    while (region())
        for (size_t b = 0; b < BATCHES; b++) {
            for (size_t t = 0; t < TABLES; t++)
                upload(queues[t % QUEUES], in[t], keys + (t * BATCHES + b) * IN,
                       WORDS(IN));
            for (size_t t = 0; t < TABLES; t++)
                launch(queues[t % QUEUES],
                       WITH(pool, tables[t], in[t], out[t], BAG),
                       plane(DIMENSION, BAGS, DIMENSION, 4));
            for (size_t t = 0; t < TABLES; t++)
                download(queues[t % QUEUES], pooled + t * OUT, out[t],
                         FLOATS(OUT));
            finish_all(queues, QUEUES);
        }
    double sum = 0;
    for (size_t k = 0; k < BAG; k++)
        sum +=
            float_at(tables[0], keys[(BATCHES - 1) * IN + k] * DIMENSION + 3);
    EXPECT_NEAR(pooled[3], sum);
}

const struct application stage_applications[] = {
    {.name = "intra-coder", .run = intra_coder},
    {.name = "lidar-rig", .run = lidar_rig},
    {.name = "embedding-bags", .run = embedding_bags},
    {0},
};
