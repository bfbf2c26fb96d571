/* Applications that reach their buffers through maps. */
#include "tests/applications/harness.h"

/* The device counts the greys of a radiograph, the host makes a curve of the
 * counts, and the device applies it. */
static void equalize(void)
{
    enum {
        PICTURES = 8,
        N = 1536 * 1280,
        GREYS = 256
    };
    const cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
    cl_uchar *scans = new_host(PICTURES * N, PAGEABLE);
    cl_uchar *shown = new_host(N, PAGEABLE);
    cl_command_queue queue = new_queue(0);
    cl_mem picture = new_buffer_with(flags, N, NULL);
    cl_mem table = new_buffer_with(flags, WORDS(GREYS), NULL);

    for (size_t i = 0; i < PICTURES * N; i++)
        scans[i] = (cl_uchar)(60 + random_word() % 40 + random_word() % 40);
    use_kernels("maps.cl");
    cl_kernel count = KERNEL("count_greys", picture, table, N / 4);
    cl_kernel apply = KERNEL("apply_curve", picture, table);
    while (region()) {
        for (size_t p = 0; p < PICTURES; p++) {
            void *pixels =
                map_now(queue, picture, CL_MAP_WRITE_INVALIDATE_REGION, N);

            unmap(queue, picture, memcpy(pixels, scans + p * N, N));
            fill(queue, table, 0, WORDS(GREYS));
            launch(queue, count, line(240 * GREYS, GREYS));
            cl_uint *curve =
                map_now(queue, table, CL_MAP_READ | CL_MAP_WRITE, WORDS(GREYS));
            for (cl_uint g = 0, below = 0; g < GREYS; g++) {
                below += curve[g];
                curve[g] = below * 255 / N;
            }
            unmap(queue, table, curve);
            launch(queue, apply, line(N / 4, 256));
            pixels = map_now(queue, picture, CL_MAP_READ, N);
            memcpy(shown, pixels, N);
            unmap(queue, picture, pixels);
        }
        finish(queue);
    }
    const cl_uchar *last = scans + (PICTURES - 1) * N;
    size_t darker = 0;
    for (size_t i = 0; i < N; i++)
        darker += last[i] <= last[9];
    EXPECT(shown[9] == darker * 255 / N);
}

/* After the steps of each frame, the host maps a cloth to find its hem. */
static void cloth(void)
{
    enum {
        FRAMES = 20,
        STEPS = 8,
        SIDE = 256,
        N = SIDE * SIDE
    };
    cl_float4 *flat = new_host(sizeof *flat * N, PAGEABLE);
    cl_command_queue queue = new_queue(0);
    cl_mem nodes[3];
    float lowest = 0;

    for (size_t y = 0; y < SIDE; y++)
        for (size_t x = 0; x < SIDE; x++)
            flat[y * SIDE + x] = (cl_float4){{(float)x, (float)y, 0, 0}};
    cl_mem start = new_buffer(sizeof *flat * N, flat);
    for (size_t i = 0; i < 3; i++)
        nodes[i] = new_buffer(sizeof *flat * N, NULL);
    use_kernels("maps.cl");
    cl_kernel step = new_kernel("drape");
    while (region()) {
        size_t t = 0;

        copy(queue, nodes[0], start, sizeof *flat * N);
        copy(queue, nodes[1], start, sizeof *flat * N);
        for (size_t f = 0; f < FRAMES; f++) {
            for (size_t s = 0; s < STEPS; s++, t++)
                launch(queue,
                       WITH(step, nodes[t % 3], nodes[(t + 1) % 3],
                            nodes[(t + 2) % 3]),
                       plane(SIDE, SIDE, 16, 16));
            cl_mem latest = nodes[(t + 1) % 3];
            cl_float4 *seen =
                map_now(queue, latest, CL_MAP_READ, sizeof *seen * N);
            lowest = 0;
            for (size_t i = N - SIDE; i < N; i++)
                lowest = fminf(lowest, seen[i].s[2]);
            unmap(queue, latest, seen);
        }
        finish(queue);
    }
    EXPECT_NEAR(lowest, -1e-4 * FRAMES * STEPS * (FRAMES * STEPS + 1) / 2);
}

/* Buffers wrap the program's own arrays. Each tick changes a part of the
 * prices, and all the options are valued again. */
static void option_chain(void)
{
    enum {
        TICKS = 16,
        N = 1 << 19,
        PART = N / TICKS
    };
    const cl_mem_flags flags = CL_MEM_USE_HOST_PTR;
    float *spots = new_host_floats(N, PAGEABLE);
    cl_command_queue queue = new_queue(0);
    cl_mem strikes = new_random_floats(N, 80, 120),
           terms = new_random_floats(N, 0.1F, 2);
    float quoted = 0;

    for (size_t i = 0; i < N; i++)
        spots[i] = 90 + 20 * spots[i];
    cl_mem in = new_buffer_with(flags | CL_MEM_READ_ONLY, FLOATS(N), spots);
    cl_mem out = new_buffer_with(flags | CL_MEM_WRITE_ONLY, FLOATS(N),
                                 new_host(FLOATS(N), PAGEABLE));
    use_kernels("maps.cl");
    cl_kernel value = KERNEL("black_scholes", in, strikes, terms, out);
    while (region()) {
        for (size_t t = 0; t < TICKS; t++) {
            cl_int status;
            float *part = clEnqueueMapBuffer(queue, in, CL_TRUE, CL_MAP_WRITE,
                                             FLOATS(t * PART), FLOATS(PART), 0,
                                             NULL, NULL, &status);

            CL(status);
            for (size_t i = 0; i < PART; i++)
                part[i] = 100 + 0.25F * (float)t;
            unmap(queue, in, part);
            launch(queue, value, line(N, 0));
            float *values = map_now(queue, out, CL_MAP_READ, FLOATS(N));
            quoted = values[7];
            unmap(queue, out, values);
        }
        finish(queue);
    }
    double strike = float_at(strikes, 7), term = float_at(terms, 7);
    double spread = 0.3 * sqrt(term);
    double d = (log(100 / strike) + 0.02 * term) / spread + spread / 2;
    EXPECT_NEAR(quoted,
                50 * erfc(-d / M_SQRT2) - strike * exp(-0.02 * term) *
                                              erfc((spread - d) / M_SQRT2) / 2);
}

const struct application map_applications[] = {
    {.name = "equalize", .run = equalize},
    {.name = "cloth", .run = cloth},
    {.name = "option-chain", .run = option_chain},
    {0},
};
