/* Applications of a few large kernels. */
#include "tests/applications/harness.h"

/* A force drives a fluid on a lattice of nine velocities. */
static void lattice_boltzmann(void)
{
    enum {
        STEPS = 6,
        WIDTH = 3072,
        HEIGHT = 2048,
        N = WIDTH * HEIGHT
    };
    const struct range all = plane(WIDTH, HEIGHT, 128, 1);
    cl_command_queue queue = new_queue(0);
    cl_mem a = new_buffer(FLOATS(9 * N), NULL),
           b = new_buffer(FLOATS(9 * N), NULL);

    use_kernels("large.cl");
    cl_kernel rest = new_kernel("come_to_rest"),
              step = new_kernel("stream_and_collide");
    while (region()) {
        launch(queue, WITH(rest, a), line(N, 256));
        for (size_t s = 0; s < STEPS; s++) {
            launch(queue, WITH(step, a, b, 1.2F, 0.001F), all);
            swap(&a, &b);
        }
        finish(queue);
    }
    double momentum = 0;
    for (int q = 0; q < 9; q++)
        momentum += (q % 3 - 1.0) * float_at(a, (size_t)q * N + N / 2 + 99);
    EXPECT_NEAR(momentum, STEPS * 0.001);
}

/* The electric potential of a protein, on three planes of a grid. */
static void potential_map(void)
{
    enum {
        PLANES = 3,
        SIDE = 512,
        N = SIDE * SIDE,
        ATOMS = 2000
    };
    float *atoms = new_host_floats(4 * ATOMS, PAGEABLE);
    float *map = new_host(FLOATS(PLANES * N), PAGEABLE);
    cl_command_queue queue = new_queue(0);
    cl_mem in = new_buffer(FLOATS(4 * ATOMS), NULL);
    cl_mem out = new_buffer(FLOATS(PLANES * N), NULL);

    for (size_t i = 0; i < 4 * ATOMS; i++)
        atoms[i] = i % 4 == 3 ? atoms[i] - 0.45F : 64 * atoms[i];
    use_kernels("large.cl");
    cl_kernel sum = KERNEL("coulomb", in, out, ATOMS, 0.125F, 0);
    while (region()) {
        upload(queue, in, atoms, FLOATS(4 * ATOMS));
        for (size_t p = 0; p < PLANES; p++) {
            SET(sum, 4, p);
            launch(queue, sum, plane(SIDE / 4, SIDE, 16, 8));
        }
        download_now(queue, map, out, FLOATS(PLANES * N));
    }
    double wanted = 0;
    for (const float *a = atoms; a < atoms + 4 * ATOMS; a += 4)
        wanted += a[3] / hypotf(hypotf(a[0], a[1]), a[2] - 0.125F);
    EXPECT_NEAR(map[N], wanted);
}

const struct application large_applications[] = {
    {.name = "lattice-boltzmann", .run = lattice_boltzmann},
    {.name = "potential-map", .run = potential_map},
    {0},
};
