/* Applications that mostly map and copy. */
#include "tests/applications/harness.h"

/* The host converts samples straight into two mapped buffers in turn. */
static void digitizer(void)
{
    enum {
        BLOCKS = 24,
        N = 1 << 18
    };
    const short *samples = new_host(sizeof(short) * BLOCKS * N, PAGEABLE);
    cl_command_queue queues[] = {new_queue(0), new_queue(0)};
    cl_mem blocks[2], power[2];
    cl_kernel add[2];

    use_kernels("movements.cl");
    for (size_t i = 0; i < 2; i++) {
        blocks[i] = new_buffer_with(CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR,
                                    FLOATS(N), NULL);
        power[i] = new_buffer(FLOATS(N), NULL);
        add[i] = KERNEL("accumulate_power", blocks[i], power[i]);
    }
    while (region()) {
        for (size_t i = 0; i < 2; i++)
            fill(queues[i], power[i], 0, FLOATS(N));
        for (size_t b = 0; b < BLOCKS; b++) {
            size_t i = b % 2;
            float *to = map_now(queues[i], blocks[i],
                                CL_MAP_WRITE_INVALIDATE_REGION, FLOATS(N));

            for (size_t k = 0; k < N; k++)
                to[k] = (float)samples[b * N + k] / 32768;
            unmap(queues[i], blocks[i], to);
            launch(queues[i], add[i], line(N, 256));
            flush(queues[i]);
        }
        finish_all(queues, 2);
    }
    EXPECT_NEAR(float_at(power[1], 7),
                0.5 * BLOCKS * pow(samples[0] / 32768.0, 2));
}

/* Each formula makes buffers of its columns, and maps its result. */
static void spreadsheet(void)
{
    enum {
        FORMULAS = 10,
        ROWS = 200000
    };
    const cl_mem_flags given = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
    float *sheet = new_host_floats((FORMULAS + 1) * ROWS, PAGEABLE);
    float *results = new_host(FLOATS(FORMULAS * ROWS), PAGEABLE);
    cl_command_queue queue = new_queue(0);
    cl_mem out = new_buffer_with(CL_MEM_WRITE_ONLY | CL_MEM_ALLOC_HOST_PTR,
                                 FLOATS(ROWS), NULL);

    use_kernels("movements.cl");
    cl_kernel payments = new_kernel("payments");
    while (region()) {
        for (size_t f = 0; f < FORMULAS; f++) {
            cl_mem rate = create_buffer(given, FLOATS(ROWS), sheet + f * ROWS);
            cl_mem amount =
                create_buffer(given, FLOATS(ROWS), sheet + (f + 1) * ROWS);

            launch(queue, WITH(payments, rate, amount, out, 360),
                   line(ROWS, 0));
            float *column = map_now(queue, out, CL_MAP_READ, FLOATS(ROWS));
            memcpy(results + f * ROWS, column, FLOATS(ROWS));
            unmap(queue, out, column);
            CL(clReleaseMemObject(rate));
            CL(clReleaseMemObject(amount));
        }
        finish(queue);
    }
    double rate = 0.001 + 0.01 * sheet[7];
    EXPECT_NEAR(results[7], sheet[ROWS + 7] * rate / (1 - pow(1 + rate, -360)));
}

/* A grid that stays on the host is smoothed a slab at a time, on three queues.
 */
static void out_of_core(void)
{
    enum {
        SLABS = 12,
        LANES = 3,
        SWEEPS = 4,
        WIDTH = 4096,
        N = 768 * WIDTH
    };
    float *grid = new_host(FLOATS(SLABS * N), PINNED), level = grid[0];
    cl_command_queue queues[LANES];
    cl_kernel sweeps[LANES][2];
    cl_mem slabs[LANES];

    use_kernels("movements.cl");
    for (size_t i = 0; i < LANES; i++) {
        cl_mem spare = new_buffer(FLOATS(N), NULL);

        queues[i] = new_queue(0);
        slabs[i] = new_buffer(FLOATS(N), NULL);
        sweeps[i][0] = KERNEL("smooth_slab", slabs[i], spare, WIDTH);
        sweeps[i][1] = KERNEL("smooth_slab", spare, slabs[i], WIDTH);
    }
    while (region()) {
        for (size_t s = 0; s < SLABS; s++) {
            size_t i = s % LANES;

            upload(queues[i], slabs[i], grid + s * N, FLOATS(N));
            for (size_t k = 0; k < SWEEPS; k++)
                launch(queues[i], sweeps[i][k % 2], line(N, 256));
            download(queues[i], grid + s * N, slabs[i], FLOATS(N));
        }
        finish_all(queues, LANES);
    }
    EXPECT_NEAR(grid[5 * N + 7], level);
}

/* New tiles enter an atlas, and each view of it is read back. */
static void map_viewer(void)
{
    enum {
        FRAMES = 10,
        NEW_TILES = 7,
        ACROSS = 8,
        TILE = 256,
        WIDTH = 1024,
        HEIGHT = 768,
        TILE_BYTES = 4 * TILE * TILE
    };
    const size_t tile[3] = {TILE, TILE, 1}, whole[3] = {WIDTH, HEIGHT, 1};
    const size_t origin[3] = {0};
    char *tiles = new_host(FRAMES * NEW_TILES * TILE_BYTES, PAGEABLE);
    char *screen = new_host(4 * WIDTH * HEIGHT, PAGEABLE);
    cl_command_queue queue = new_queue(0);
    cl_mem atlas =
        new_image(CL_RGBA, CL_UNORM_INT8, ACROSS * TILE, ACROSS * TILE);
    cl_mem view = new_image(CL_RGBA, CL_UNORM_INT8, WIDTH, HEIGHT);

    memset(tiles, 90, FRAMES * NEW_TILES * TILE_BYTES);
    use_kernels("movements.cl");
    cl_kernel draw = KERNEL("draw_map", atlas, view, 0.0F);
    while (region()) {
        for (size_t f = 0; f < FRAMES; f++) {
            for (size_t t = f * NEW_TILES; t < (f + 1) * NEW_TILES; t++) {
                size_t at[3] = {t % ACROSS * TILE, t / ACROSS % ACROSS * TILE};

                CL(clEnqueueWriteImage(queue, atlas, CL_FALSE, at, tile, 0, 0,
                                       tiles + t * TILE_BYTES, 0, NULL, NULL));
            }
            SET(draw, 2, 0.02F * (float)f);
            launch(queue, draw, plane(WIDTH, HEIGHT, 16, 16));
            CL(clEnqueueReadImage(queue, view, CL_TRUE, origin, whole, 0, 0,
                                  screen, 0, NULL, NULL));
        }
    }
    EXPECT(screen[4 * WIDTH + 8] == 90);
}

/* While one conversation is served, the last leaves and the next arrives. */
static void cache_swap(void)
{
    enum {
        TURNS = 10,
        WORDS_SAID = 12,
        TOKENS = 128,
        WIDTH = 1 << 14,
        N = TOKENS * WIDTH
    };
    float *parked = new_host(FLOATS(4 * N), PINNED), level = parked[0];
    cl_command_queue queues[] = {new_queue(0), new_queue(0), new_queue(0)};
    cl_mem out = new_buffer(FLOATS(WIDTH), NULL), caches[3];

    for (size_t i = 0; i < 3; i++)
        caches[i] = new_buffer(FLOATS(N), parked);
    use_kernels("movements.cl");
    cl_kernel attend = KERNEL("attend", caches[0], out, TOKENS);
    while (region()) {
        for (size_t turn = 0; turn < TURNS; turn++) {
            upload(queues[0], caches[(turn + 1) % 3],
                   parked + (turn + 1) % 4 * N, FLOATS(N));
            flush(queues[0]);
            download(queues[1], parked + (turn + 3) % 4 * N,
                     caches[(turn + 2) % 3], FLOATS(N));
            flush(queues[1]);
            SET(attend, 0, caches[turn % 3]);
            for (size_t word = 0; word < WORDS_SAID; word++)
                launch(queues[2], attend, line(WIDTH, 128));
            finish_all(queues, 3);
        }
    }
    EXPECT_NEAR(float_at(out, 7), level);
}

/* Each step of a shot writes the source and copies the receivers' row. */
static void seismic_shot(void)
{
    enum {
        STEPS = 200,
        SIDE = 1024,
        N = SIDE * SIDE,
        SOURCE = 4 * SIDE + SIDE / 2
    };
    float *wavelet = new_host_floats(STEPS, PAGEABLE), loudest = 0;
    cl_command_queue queue = new_queue(0);
    cl_mem fields[] = {new_buffer(FLOATS(N), NULL),
                       new_buffer(FLOATS(N), NULL)};
    cl_mem gather = new_buffer(FLOATS(STEPS * SIDE), NULL);

    use_kernels("movements.cl");
    cl_kernel leaps[] = {KERNEL("leap", fields[0], fields[1]),
                         KERNEL("leap", fields[1], fields[0])};
    while (region()) {
        fill(queue, fields[0], 0, FLOATS(N));
        fill(queue, fields[1], 0, FLOATS(N));
        for (size_t t = 0; t < STEPS; t++) {
            CL(clEnqueueWriteBuffer(queue, fields[t % 2], CL_FALSE,
                                    FLOATS(SOURCE), FLOATS(1), wavelet + t, 0,
                                    NULL, NULL));
            launch(queue, leaps[t % 2], plane(SIDE, SIDE, 64, 4));
            CL(clEnqueueCopyBuffer(queue, fields[t % 2], gather,
                                   FLOATS(2 * SIDE), FLOATS(t * SIDE),
                                   FLOATS(SIDE), 0, NULL, NULL));
        }
        float *traces =
            map_now(queue, gather, CL_MAP_READ, FLOATS(STEPS * SIDE));
        for (size_t t = 0; t < STEPS; t++)
            loudest = fmaxf(loudest, traces[t * SIDE + SIDE / 2]);
        unmap(queue, gather, traces);
        finish(queue);
    }
    EXPECT(loudest > 0.01 && loudest < 2);
}

const struct application movement_applications[] = {
    {.name = "digitizer", .run = digitizer},
    {.name = "spreadsheet", .run = spreadsheet},
    {.name = "out-of-core", .run = out_of_core},
    {.name = "map-viewer", .run = map_viewer},
    {.name = "cache-swap", .run = cache_swap},
    {.name = "seismic-shot", .run = seismic_shot},
    {0},
};
