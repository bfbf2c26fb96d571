/* Applications that spend much of their time on copies. */
#include "tests/applications/advice/pairs.h"

/* Chunks go up, through a kernel and down, each with buffers of its own. */
static void stream_chunks(enum form form, enum host_memory memory,
                          size_t chunks, size_t count, int steps)
{
    enum {
        MAX_CHUNKS = 16
    };
    float *from = new_host_floats(chunks * count, memory);
    float *to = new_host(FLOATS(chunks * count), memory);
    cl_command_queue queue = new_queue(0), up = new_queue(0),
                     down = new_queue(0);
    cl_event *written = new_events(1), *computed = new_events(1);
    cl_mem in[MAX_CHUNKS], out[MAX_CHUNKS];
    cl_kernel root[MAX_CHUNKS];

    use_kernels("kernels.cl");
    for (size_t c = 0; c < chunks; c++) {
        in[c] = new_buffer(FLOATS(count), NULL);
        out[c] = new_buffer(FLOATS(count), NULL);
        root[c] = KERNEL("root", in[c], out[c], steps);
    }
    while (form == BEFORE && region()) {
        for (size_t c = 0; c < chunks; c++) {
            upload(queue, in[c], from + c * count, FLOATS(count));
            launch(queue, root[c], line(count, 256));
            download(queue, to + c * count, out[c], FLOATS(count));
        }
        finish(queue);
    }
    while (form == AFTER && region()) {
        for (size_t c = 0; c < chunks; c++) {
            upload_after(up, in[c], from + c * count, FLOATS(count), NULL,
                         written);
            flush(up);
            launch_after(queue, root[c], line(count, 256), *written, computed);
            flush(queue);
            download_after(down, to + c * count, out[c], FLOATS(count),
                           *computed, NULL);
        }
        finish(queue);
        finish(down);
    }
    for (size_t c = 0; c < chunks; c++)
        EXPECT_NEAR(to[c * count + 7], ROOT_OF(from[c * count + 7]));
}

static void stream(int form)
{
    stream_chunks(form, PINNED, 12, MIB, 40);
}

static void batch(int form)
{
    stream_chunks(form, form == AFTER ? PINNED : PAGEABLE, 6, MIB / 2, 120);
}

enum {
    FRAMES = 12,
    PIXELS = 1 << 21
};

struct film {
    float *from, *to;
    cl_command_queue queue;
    cl_mem in[2], out[2];
    cl_kernel root[2], scale[2];
};

static void frames_before(const struct film *film)
{
    cl_command_queue queue = film->queue;

    while (region()) {
        for (size_t f = 0; f < FRAMES; f++) {
            upload(queue, film->in[f % 2], film->from + f * PIXELS,
                   FLOATS(PIXELS));
            CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
            launch(queue, film->root[f % 2], line(PIXELS, 256));
            CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
            launch(queue, film->scale[f % 2], line(PIXELS / 4, 256));
            CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
            download(queue, film->to + f * PIXELS / 4, film->out[f % 2],
                     FLOATS(PIXELS / 4));
        }
        finish(queue);
    }
}

static void frames_after(const struct film *film)
{
    cl_command_queue up = new_queue(0), run = new_queue(0), down = new_queue(0);
    cl_event *written = new_events(1), *scaled = new_events(1);
    cl_event *rooted = new_events(2), *read = new_events(2);

    while (region()) {
        for (size_t f = 0; f < FRAMES; f++) {
            size_t i = f % 2;

            upload_after(up, film->in[i], film->from + f * PIXELS,
                         FLOATS(PIXELS), rooted[i], written);
            flush(up);
            launch_after(run, film->root[i], line(PIXELS, 256), *written,
                         &rooted[i]);
            flush(run);
            launch_after(run, film->scale[i], line(PIXELS / 4, 256), read[i],
                         scaled);
            flush(run);
            download_after(down, film->to + f * PIXELS / 4, film->out[i],
                           FLOATS(PIXELS / 4), *scaled, &read[i]);
            flush(down);
        }
        finish(film->queue);
        finish(down);
    }
}

/* Frames pass two kernels, in two slots that barriers protect. */
static void frames(int form)
{
    struct film film = {.from = new_host_floats(FRAMES * PIXELS, PINNED),
                        .to = new_host(FLOATS(FRAMES * PIXELS / 4), PINNED),
                        .queue =
                            new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
    cl_mem middle = new_buffer(FLOATS(PIXELS), NULL);

    use_kernels("kernels.cl");
    for (size_t i = 0; i < 2; i++) {
        film.in[i] = new_buffer(FLOATS(PIXELS), NULL);
        film.out[i] = new_buffer(FLOATS(PIXELS / 4), NULL);
        film.root[i] = KERNEL("root", film.in[i], middle, 60);
        film.scale[i] = KERNEL("scale", middle, film.out[i], 2.0F);
    }
    (form == BEFORE ? frames_before : frames_after)(&film);
    for (size_t f = 0; f < FRAMES; f++)
        EXPECT_NEAR(film.to[f * PIXELS / 4 + 7],
                    2 * ROOT_OF(film.from[f * PIXELS + 7]));
}

/* Each request needs the answer to the one before. */
static void requests(int form)
{
    enum {
        REQUESTS = 10,
        N = 1 << 19
    };
    float *data = new_host_floats(N, form == AFTER ? PINNED : PAGEABLE);
    cl_command_queue queue = new_queue(0);
    cl_mem in = new_buffer(FLOATS(N), NULL), out = new_buffer(FLOATS(N), NULL);

    use_kernels("kernels.cl");
    cl_kernel root = KERNEL("root", in, out, 200);
    while (region()) {
        for (size_t i = 0; i < REQUESTS; i++) {
            upload(queue, in, data, FLOATS(N));
            launch(queue, root, line(N, 256));
            download_now(queue, data, out, FLOATS(N));
        }
    }
    EXPECT_NEAR(data[7], ROOT_OF(data[7])); /* the golden ratio */
}

/* A simulation saves its state every few steps. */
static void snapshots(int form)
{
    enum {
        SNAPSHOTS = 8,
        STEPS = 3,
        N = 1 << 21
    };
    float *saved = new_host(FLOATS(SNAPSHOTS * N), PINNED);
    cl_command_queue queue = new_queue(0), down = new_queue(0);
    cl_event *copied = new_events(1);
    cl_mem state = new_buffer(FLOATS(N), NULL), copies[SNAPSHOTS];

    use_kernels("kernels.cl");
    cl_kernel settle = KERNEL("settle", state, 2.5F, 200);
    for (size_t i = 0; i < SNAPSHOTS; i++)
        copies[i] = new_buffer(FLOATS(N), NULL);
    while (form == BEFORE && region()) {
        for (size_t i = 0; i < SNAPSHOTS; i++) {
            for (size_t step = 0; step < STEPS; step++)
                launch(queue, settle, line(N, 256));
            copy(queue, copies[i], state, FLOATS(N));
            download(queue, saved + i * N, copies[i], FLOATS(N));
        }
        finish(queue);
    }
    while (form == AFTER && region()) {
        for (size_t i = 0; i < SNAPSHOTS; i++) {
            for (size_t step = 0; step < STEPS; step++)
                launch(queue, settle, line(N, 256));
            CL(clEnqueueCopyBuffer(queue, state, copies[i], 0, 0, FLOATS(N), 0,
                                   NULL, copied));
            flush(queue);
            download_after(down, saved + i * N, copies[i], FLOATS(N), *copied,
                           NULL);
            drop_event(copied);
        }
        finish(queue);
        finish(down);
    }
    for (size_t i = 0; i < SNAPSHOTS; i++)
        EXPECT_NEAR(saved[i * N + 7], 0.6);
}

const struct application copying_applications[] = {
    PAIR("stream", stream),       PAIR("batch", batch),
    PAIR("frames", frames),       PAIR("requests", requests),
    PAIR("snapshots", snapshots), {0}};
