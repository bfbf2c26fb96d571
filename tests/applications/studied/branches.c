/* Applications whose work forks, joins or competes on the device. */
#include "tests/applications/harness.h"

/* Launches after several events. An event that is in `*done` is released. */
static void join(cl_command_queue queue, cl_kernel kernel, struct range range,
                 cl_uint count, const cl_event *after, cl_event *done)
{
    drop_event(done);
    CL(clEnqueueNDRangeKernel(queue, kernel, range.dimensions, NULL,
                              range.global, range.local, count, after, done));
    flush(queue);
}

/* Each block of a network has three unequal branches. */
static void inception(void)
{
    enum {
        BLOCKS = 30,
        WAYS = 3,
        SIDE = 640,
        N = SIDE * SIDE
    };
    cl_command_queue queues[WAYS];
    cl_event *ready = new_events(WAYS), *merged = new_events(1);
    cl_mem trunk = new_buffer(FLOATS(N), NULL), ends[WAYS];
    cl_kernel ways[WAYS];

    use_kernels("branches.cl");
    for (size_t i = 0; i < WAYS; i++) {
        queues[i] = new_queue(0);
        ends[i] = new_buffer(FLOATS(N), NULL);
        ways[i] = KERNEL("window_mean", trunk, ends[i], i + 1);
    }
    cl_kernel merge = KERNEL("merge_three", ends[0], ends[1], ends[2], trunk);
    while (region()) {
        for (size_t block = 0; block < BLOCKS; block++) {
            for (size_t i = 0; i < WAYS; i++) {
                launch_after(queues[i], ways[i], plane(SIDE, SIDE, 16, 16),
                             *merged, &ready[i]);
                flush(queues[i]);
            }
            join(queues[0], merge, line(N, 256), WAYS, ready, merged);
        }
        finish(queues[0]);
    }
    EXPECT_NEAR(float_at(trunk, 7), 0.5);
}

/* Each eye has a queue, and a third matches their pictures. */
static void stereo_rig(void)
{
    enum {
        FRAMES = 20,
        WIDTH = 1280,
        HEIGHT = 720,
        N = WIDTH * HEIGHT
    };
    const struct range frame = plane(WIDTH, HEIGHT, 32, 8);
    char *film = new_host(2 * FRAMES * N, PINNED), *depth = new_host(N, PINNED);
    cl_command_queue eyes[2], both = new_queue(0);
    cl_event *straight = new_events(2), *matched = new_events(1);
    cl_mem raw[2], flat[2], shifts = new_buffer(N, NULL);
    cl_kernel rectify[2];

    use_kernels("branches.cl");
    for (size_t e = 0; e < 2; e++) {
        eyes[e] = new_queue(0);
        raw[e] = new_buffer(N, NULL);
        flat[e] = new_buffer(FLOATS(N), NULL);
        rectify[e] = KERNEL("rectify", raw[e], flat[e], e ? 0.01F : -0.01F);
    }
    cl_kernel match = KERNEL("best_shift", flat[0], flat[1], shifts, 64);
    while (region()) {
        for (size_t f = 0; f < FRAMES; f++) {
            for (size_t e = 0; e < 2; e++) {
                upload(eyes[e], raw[e], film + (2 * f + e) * N, N);
                launch_after(eyes[e], rectify[e], frame, *matched,
                             &straight[e]);
                flush(eyes[e]);
            }
            join(both, match, frame, 2, straight, matched);
            download(both, depth, shifts, N);
        }
        finish(both);
    }
    EXPECT(depth[N / 2] == 0);
}

/* The commands of a factorization: the next panel is factored while the rest
 * of the matrix, which shrinks, is updated. */
static void look_ahead(void)
{
    enum {
        STEPS = 40,
        ROWS = 3072,
        PANEL = 16
    };
    cl_command_queue narrow = new_queue(0), wide = new_queue(0);
    cl_event *factored = new_events(1), *updated = new_events(2);
    cl_mem rest = new_buffer(FLOATS(ROWS * ROWS), NULL), panels[2];

    for (size_t i = 0; i < 2; i++)
        panels[i] = new_buffer(FLOATS(ROWS * PANEL), NULL);
    use_kernels("branches.cl");
    cl_kernel factor = new_kernel("factor_panel");
    cl_kernel update = new_kernel("update_columns");
    while (region()) {
        for (size_t i = 0; i < 2; i++)
            fill(narrow, panels[i], 0.5F, FLOATS(ROWS * PANEL));
        fill(wide, rest, 1, FLOATS(ROWS * ROWS));
        for (size_t step = 0; step < STEPS; step++) {
            size_t i = step % 2, rows = ROWS - 64 * step;

            launch_after(narrow, WITH(factor, panels[i], rows), line(256, 256),
                         updated[i], factored);
            flush(narrow);
            launch_after(wide, WITH(update, panels[i], rest),
                         plane(rows, rows, 16, 16), *factored, &updated[i]);
            flush(wide);
        }
        finish(wide);
    }
    EXPECT(float_at(rest, 7) < 0.99 && float_at(rest, 7) > 0.8);
}

/* Gradients leave and new weights arrive while the other layers are worked on.
 */
static void offloaded_training(void)
{
    enum {
        STEPS = 3,
        LAYERS = 8,
        WIDTH = 1024,
        BATCH = 32,
        N = WIDTH * WIDTH
    };
    float *master = new_host_floats(LAYERS * N, PINNED);
    float *slopes = new_host(FLOATS(LAYERS * N), PINNED);
    cl_command_queue queues[] = {new_queue(0), new_queue(0), new_queue(0)};
    cl_command_queue in = queues[0], work = queues[1], out = queues[2];
    cl_event *event = new_events(1);
    cl_mem weights[LAYERS], gradients[LAYERS], active[LAYERS + 1];

    active[LAYERS] = new_buffer(FLOATS(BATCH * WIDTH), NULL);
    for (size_t l = 0; l < LAYERS; l++) {
        weights[l] = new_buffer(FLOATS(N), NULL);
        gradients[l] = new_buffer(FLOATS(N), NULL);
        active[l] = new_buffer(FLOATS(BATCH * WIDTH), NULL);
    }
    use_kernels("branches.cl");
    cl_kernel dense = new_kernel("dense"), outer = new_kernel("outer_mean");
    while (region()) {
        for (size_t step = 0; step < STEPS; step++) {
            for (size_t l = 0; l < LAYERS; l++) {
                upload_after(in, weights[l], master + l * N, FLOATS(N), NULL,
                             event);
                flush(in);
                WITH(dense, active[l], weights[l], active[l + 1]);
                launch_after(work, dense, plane(WIDTH, BATCH, 32, 4), *event,
                             NULL);
            }
            for (size_t l = LAYERS; l-- > 0;) {
                WITH(outer, active[l], active[l + 1], gradients[l], BATCH);
                launch_after(work, outer, plane(WIDTH, WIDTH, 32, 8), NULL,
                             event);
                flush(work);
                download_after(out, slopes + l * N, gradients[l], FLOATS(N),
                               *event, NULL);
            }
            finish_all(queues, 3);
        }
    }
    EXPECT(fabs(slopes[3 * N + 7] - 0.25) < 0.03);
}

/* The passes of a frame share an out-of-order queue, between barriers. */
static void bloom(void)
{
    enum {
        FRAMES = 12,
        WIDTH = 1600,
        HEIGHT = 896,
        N = WIDTH * HEIGHT
    };
    float *shown = new_host(FLOATS(N), PINNED);
    cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem scene = new_buffer(FLOATS(N), NULL),
           final = new_buffer(FLOATS(N), NULL);
    cl_mem near = new_buffer(FLOATS(N), NULL),
           far = new_buffer(FLOATS(N), NULL);

    use_kernels("branches.cl");
    cl_kernel glow = KERNEL("window_mean", scene, near, 1);
    cl_kernel haze = KERNEL("window_mean", scene, far, 3);
    cl_kernel merge = KERNEL("merge_three", scene, near, far, final);
    while (region()) {
        for (size_t f = 0; f < FRAMES; f++) {
            fill(queue, scene, (float)f, FLOATS(N));
            CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
            launch(queue, glow, plane(WIDTH, HEIGHT, 32, 4));
            launch(queue, haze, plane(WIDTH, HEIGHT, 32, 4));
            CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
            launch(queue, merge, line(N, 0));
            CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
            download(queue, shown, final, FLOATS(N));
        }
        finish(queue);
    }
    EXPECT_NEAR(shown[7], FRAMES - 1);
}

/* Books of unequal size and term are valued on a queue each. */
static void trading_books(void)
{
    enum {
        BOOKS = 6,
        SHOCKS = 5,
        BINS = 256
    };
    static const size_t paths[BOOKS] = {61440, 40960, 16384, 8192, 4096, 2048};
    static const int days[BOOKS] = {500, 1000, 2500, 1250, 7500, 10000};
    float *means = new_host(FLOATS(BOOKS * SHOCKS * BINS), PINNED);
    cl_command_queue queues[BOOKS];
    cl_kernel walk[BOOKS], fold[BOOKS];
    cl_mem bins[BOOKS];

    use_kernels("branches.cl");
    for (size_t b = 0; b < BOOKS; b++) {
        cl_mem prices = new_buffer(FLOATS(paths[b]), NULL);

        queues[b] = new_queue(0);
        bins[b] = new_buffer(FLOATS(BINS), NULL);
        walk[b] = KERNEL("walk_prices", prices, 2 * days[b]);
        fold[b] = KERNEL("fold_mean", prices, bins[b], paths[b]);
    }
    while (region()) {
        for (size_t i = 0; i < SHOCKS * BOOKS; i++) {
            size_t b = i % BOOKS;

            launch(queues[b], walk[b], line(paths[b], 128));
            launch(queues[b], fold[b], line(BINS, BINS));
            download(queues[b], means + i * BINS, bins[b], FLOATS(BINS));
        }
        finish_all(queues, BOOKS);
    }
    EXPECT(fabs(means[BOOKS * BINS + 7] - 1.0) < 0.01);
}

const struct application branch_applications[] = {
    {.name = "inception", .run = inception},
    {.name = "stereo-rig", .run = stereo_rig},
    {.name = "look-ahead", .run = look_ahead},
    {.name = "offloaded-training", .run = offloaded_training},
    {.name = "bloom", .run = bloom},
    {.name = "trading-books", .run = trading_books},
    {0},
};
