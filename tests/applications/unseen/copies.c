/* Applications that mostly copy, in both directions. */
#include "tests/applications/harness.h"

/* A matrix on the host is transposed in panels: rows go up, and come down as a
 * rectangle of columns. */
static void corner_turn(void)
{
    enum {
        SIDE = 4096,
        ROWS = 512,
        PANEL = ROWS * SIDE
    };
    float *from = new_host_floats(SIDE * SIDE, PINNED);
    float *to = new_host(FLOATS(SIDE * SIDE), PINNED);
    cl_command_queue up = new_queue(0), down = new_queue(0);
    cl_event *turned = new_events(1), *left = new_events(2);
    cl_mem in = new_buffer(FLOATS(PANEL), NULL);
    cl_mem out[] = {new_buffer(FLOATS(PANEL), NULL),
                    new_buffer(FLOATS(PANEL), NULL)};

    use_kernels("copies.cl");
    cl_kernel turn = new_kernel("turn");
    while (region()) {
        for (size_t p = 0; p < SIDE / ROWS; p++) {
            const size_t origin[3] = {0}, corner[3] = {FLOATS(p * ROWS)};
            const size_t shape[] = {FLOATS(ROWS), SIDE, 1};
            size_t i = p % 2;

            upload(up, in, from + p * PANEL, FLOATS(PANEL));
            launch_after(up, WITH(turn, in, out[i]), plane(SIDE, ROWS, 16, 16),
                         left[i], turned);
            flush(up);
            drop_event(&left[i]);
            CL(clEnqueueReadBufferRect(down, out[i], CL_FALSE, origin, corner,
                                       shape, FLOATS(ROWS), 0, FLOATS(SIDE), 0,
                                       to, 1, turned, &left[i]));
            flush(down);
        }
        finish(down);
    }
    EXPECT(to[77 * SIDE + 3000] == from[3000 * SIDE + 77]);
}

/* Pictures in ordinary memory pass through images, which take out the
 * distortion of a lens. */
static void undistort(void)
{
    enum {
        PICTURES = 6,
        WIDTH = 1600,
        HEIGHT = 1200,
        N = WIDTH * HEIGHT
    };
    const size_t origin[3] = {0}, shape[] = {WIDTH, HEIGHT, 1};
    cl_uint *bent = new_host(WORDS(PICTURES * N), PAGEABLE);
    cl_uint *straight = new_host(WORDS(N), PAGEABLE);
    cl_command_queue queue = new_queue(0);
    cl_mem in = new_image(CL_RGBA, CL_UNORM_INT8, WIDTH, HEIGHT);
    cl_mem out = new_image(CL_RGBA, CL_UNORM_INT8, WIDTH, HEIGHT);

    for (size_t i = 0; i < PICTURES * N; i++)
        bent[i] = (cl_uint)(i / N * 40) | random_word() << 8;
    use_kernels("copies.cl");
    cl_kernel correct = KERNEL("undistort", in, out, -0.18F, 0.03F);
    while (region())
        for (size_t p = 0; p < PICTURES; p++) {
            CL(clEnqueueWriteImage(queue, in, CL_FALSE, origin, shape, 0, 0,
                                   bent + p * N, 0, NULL, NULL));
            launch(queue, correct, plane(WIDTH, HEIGHT, 16, 16));
            CL(clEnqueueReadImage(queue, out, CL_TRUE, origin, shape, 0, 0,
                                  straight, 0, NULL, NULL));
        }
    EXPECT((straight[N / 2 + 300] & 255) == (PICTURES - 1) * 40);
}

static cl_mem create_part(cl_mem whole, size_t start_bytes, size_t bytes)
{
    const cl_buffer_region part = {start_bytes, bytes};
    cl_int status;
    cl_mem buffer = clCreateSubBuffer(
        whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &part, &status);

    CL(status);
    return buffer;
}

/* One node's share of a ring that sums gradients. At each hop a sub-buffer
 * leaves for the next node while the last node's arrives. */
static void ring_reduce(void)
{
    enum {
        NODES = 8,
        HOPS = NODES - 1,
        PART = 3 << 19
    };
    float *inbox = new_host_floats(2 * HOPS * PART, PINNED);
    float *outbox = new_host(FLOATS(PART), PINNED);
    cl_command_queue receive = new_queue(0), send = new_queue(0);
    cl_mem gradients = new_buffer(FLOATS(NODES * PART), NULL);
    cl_mem arrived = new_buffer(FLOATS(PART), NULL), parts[NODES];

    for (size_t i = 0; i < NODES; i++)
        parts[i] = create_part(gradients, FLOATS(i * PART), FLOATS(PART));
    use_kernels("copies.cl");
    cl_kernel add = new_kernel("accumulate");
    while (region()) {
        fill(receive, gradients, 0.25F, FLOATS(NODES * PART));
        finish(receive);
        for (size_t hop = 0; hop < 2 * HOPS; hop++) {
            cl_mem next = parts[(hop + 1) % NODES];

            download(send, outbox, parts[hop % NODES], FLOATS(PART));
            flush(send);
            upload(receive, hop < HOPS ? arrived : next, inbox + hop * PART,
                   FLOATS(PART));
            if (hop < HOPS)
                launch(receive, WITH(add, next, arrived), line(PART / 4, 256));
            finish(receive);
            finish(send);
        }
    }
    EXPECT_NEAR(float_at(parts[HOPS], 7), 0.25 + inbox[(HOPS - 1) * PART + 7]);
    EXPECT(outbox[7] == inbox[(2 * HOPS - 2) * PART + 7]);
    for (size_t i = 0; i < NODES; i++)
        CL(clReleaseMemObject(parts[i]));
}

const struct application copy_applications[] = {
    {.name = "corner-turn", .run = corner_turn},
    {.name = "undistort", .run = undistort},
    {.name = "ring-reduce", .run = ring_reduce},
    {0},
};
