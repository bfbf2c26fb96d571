/* Applications that score the advice. They are held out: do not study them, or
 * their errors, while you change the model. */
#include "tests/applications/advice/pairs.h"

/* The host waits after each of the three passes that sharpen a picture. */
static void sharpen(int form)
{
    enum {
        ROUNDS = 60,
        WIDTH = 1536,
        N = WIDTH * 1024
    };
    cl_command_queue queue = new_queue(0);
    cl_mem picture = new_buffer(FLOATS(N), NULL);
    cl_mem across = new_buffer(FLOATS(N), NULL),
           both = new_buffer(FLOATS(N), NULL);

    use_kernels("held_out.cl");
    cl_kernel passes[] = {KERNEL("blur_row", picture, across, 1),
                          KERNEL("blur_row", across, both, WIDTH),
                          KERNEL("unsharp", picture, both)};
    while (region()) {
        for (size_t i = 0; i < 3 * ROUNDS; i++) {
            launch(queue, passes[i % 3], line(N, 256));
            if (form == BEFORE)
                finish(queue);
        }
        if (form == AFTER)
            finish(queue);
    }
    EXPECT_NEAR(float_at(picture, 7), 0.5);
}

static void barrier(cl_command_queue queue)
{
    CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
}

/* A barrier follows each stage of each tile of a survey. */
static void survey(int form)
{
    enum {
        TILES = 10,
        N = 3 << 19
    };
    float *from = new_host_floats(TILES * N, PINNED);
    float *to = new_host(FLOATS(TILES * N), PINNED);
    cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_command_queue writes = queue_for(form), kernels = queue_for(form),
                     reads = queue_for(form);
    cl_event *sent = new_events(1), *cooled = new_events(1);
    cl_mem in[TILES], out[TILES];
    cl_kernel cool[TILES];

    use_kernels("held_out.cl");
    for (size_t t = 0; t < TILES; t++) {
        in[t] = new_buffer(FLOATS(N), NULL);
        out[t] = new_buffer(FLOATS(N), NULL);
        cool[t] = KERNEL("cool", in[t], out[t], 64);
    }
    while (form == BEFORE && region()) {
        for (size_t t = 0; t < TILES; t++) {
            upload(queue, in[t], from + t * N, FLOATS(N));
            barrier(queue);
            launch(queue, cool[t], line(N, 256));
            barrier(queue);
            download(queue, to + t * N, out[t], FLOATS(N));
        }
        finish(queue);
    }
    while (form == AFTER && region()) {
        for (size_t t = 0; t < TILES; t++) {
            upload_after(writes, in[t], from + t * N, FLOATS(N), NULL, sent);
            flush(writes);
            launch_after(kernels, cool[t], line(N, 256), *sent, cooled);
            flush(kernels);
            download_after(reads, to + t * N, out[t], FLOATS(N), *cooled, NULL);
        }
        finish(kernels);
        finish(reads);
    }
    EXPECT_NEAR(to[6 * N + 7], from[6 * N + 7]);
}

/* Small parts, some slow to cool, take their turns on one queue. */
static void castings(int form)
{
    enum {
        PARTS = 12,
        QUEUES = 8,
        N = 1536
    };
    size_t used = form == AFTER ? QUEUES : 1;
    cl_command_queue queues[QUEUES];
    cl_mem ambient[PARTS], out[PARTS];
    cl_kernel cool[PARTS];

    for (size_t q = 0; q < used; q++)
        queues[q] = new_queue(0);
    use_kernels("held_out.cl");
    for (size_t p = 0; p < PARTS; p++) {
        ambient[p] = new_buffer(FLOATS(N), NULL);
        out[p] = new_buffer(FLOATS(N), NULL);
        cool[p] = KERNEL("cool", ambient[p], out[p], 10000 + p * 7 % 5 * 9000);
    }
    while (region()) {
        for (size_t p = 0; p < PARTS; p++)
            launch(queues[p % used], cool[p], line(N, 64));
        finish_all(queues, used);
    }
    EXPECT_NEAR(float_at(out[PARTS - 1], 7), 0.5);
}

/* Frames are drawn into two buffers in turn, and the host waits for the event
 * of each kernel. */
static void animation(int form)
{
    enum {
        FRAMES = 24,
        WIDTH = 1024,
        HEIGHT = 576,
        N = WIDTH * HEIGHT
    };
    cl_uint *film = new_host(WORDS(FRAMES * N), PINNED);
    cl_command_queue queue = new_queue(0), reads = queue_for(form);
    cl_event *done = new_events(1), *read = new_events(1);
    cl_mem frames[] = {new_buffer(WORDS(N), NULL), new_buffer(WORDS(N), NULL)};

    use_kernels("held_out.cl");
    cl_kernel shade = new_kernel("shade");
    while (form == BEFORE && region()) {
        for (size_t f = 0; f < FRAMES; f++) {
            launch_after(queue, WITH(shade, frames[f % 2], f),
                         plane(WIDTH, HEIGHT, 32, 8), NULL, done);
            wait_for(*done);
            download(queue, film + f * N, frames[f % 2], WORDS(N));
        }
        finish(queue);
    }
    while (form == AFTER && region()) {
        for (size_t f = 0; f < FRAMES; f++) {
            bool is_last = f == FRAMES - 1;

            launch_after(queue, WITH(shade, frames[f % 2], f),
                         plane(WIDTH, HEIGHT, 32, 8), NULL, done);
            if (f == 0)
                flush(queue);
            else
                wait_for(*done);
            wait_for(*read);
            download_after(is_last ? queue : reads, film + f * N, frames[f % 2],
                           WORDS(N), f == 0 ? *done : NULL,
                           is_last ? NULL : read);
        }
        finish(queue);
    }
    EXPECT((film[9 * N + 7] & 255) == 9);
}

/* A telescope's exposures go up from the C library's memory to be stacked. */
static void stacking(int form)
{
    enum {
        FRAMES = 16,
        N = 2048 * 1024
    };
    enum host_memory memory = form == AFTER ? PINNED : PAGEABLE;
    cl_ushort *frames = new_host(sizeof *frames * FRAMES * N, memory);
    float *stack = new_host(FLOATS(N), memory);
    cl_command_queue queue = new_queue(0);
    cl_mem frame = new_buffer(sizeof *frames * N, NULL);
    cl_mem sum = new_buffer(FLOATS(N), NULL);

    use_kernels("held_out.cl");
    cl_kernel add = KERNEL("add_exposure", frame, sum);
    while (region()) {
        fill(queue, sum, 0, FLOATS(N));
        for (size_t f = 0; f < FRAMES; f++) {
            upload_now(queue, frame, frames + f * N, sizeof *frames * N);
            launch(queue, add, line(N, 256));
        }
        download_now(queue, stack, sum, FLOATS(N));
    }
    EXPECT_NEAR(stack[7], FRAMES * frames[7]);
}

/* A field lives in the C library's memory, and visits the device for each step.
 */
static void round_trips(int form)
{
    enum {
        STEPS = 18,
        WIDTH = 800,
        N = WIDTH * 800
    };
    float *field = new_host(FLOATS(N), form == AFTER ? PINNED : PAGEABLE);
    cl_command_queue queue = new_queue(0);
    cl_mem a = new_buffer(FLOATS(N), NULL), b = new_buffer(FLOATS(N), NULL);

    use_kernels("held_out.cl");
    cl_kernel across = KERNEL("blur_row", a, b, 1);
    cl_kernel down = KERNEL("blur_row", b, a, WIDTH);
    while (region()) {
        for (size_t step = 0; step < STEPS; step++) {
            for (size_t x = 0; x < WIDTH; x++)
                field[x] = 1;
            upload_now(queue, a, field, FLOATS(N));
            launch(queue, across, line(N, 256));
            launch(queue, down, line(N, 256));
            download_now(queue, field, a, FLOATS(N));
        }
    }
    EXPECT(field[2 * WIDTH] > 0.5 && field[N / 2] < 0.2);
}

const struct application held_out_applications[] = {
    PAIR("sharpen", sharpen),
    PAIR("survey", survey),
    PAIR("castings", castings),
    PAIR("animation", animation),
    PAIR("stacking", stacking),
    PAIR("round-trips", round_trips),
    {0}};
