/* Applications with several threads on the host. */
#include "tests/applications/harness.h"

#include <semaphore.h>

enum {
    TILE = 512,
    TILE_PIXELS = TILE * TILE,
    TILES_EACH = 8
};

struct shader {
    cl_command_queue queue;
    cl_kernel kernel;
    float *heights;
    cl_uchar *shades;
};

static void *shade_tiles(void *job)
{
    struct shader *s = job;

    for (size_t t = 0; t < TILES_EACH; t++) {
        cl_mem in =
            create_buffer(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                          FLOATS(TILE_PIXELS), s->heights + t * TILE_PIXELS);
        cl_mem out = create_buffer(CL_MEM_WRITE_ONLY, TILE_PIXELS, NULL);

        launch(s->queue, WITH(s->kernel, in, out), plane(TILE, TILE, 16, 16));
        download_now(s->queue, s->shades + t * TILE_PIXELS, out, TILE_PIXELS);
        CL(clReleaseMemObject(in));
        CL(clReleaseMemObject(out));
    }
    return NULL;
}

/* Each thread shades tiles of a terrain, with new buffers for each. */
static void hillshade(void)
{
    enum {
        THREADS = 3,
        N = TILES_EACH * TILE_PIXELS
    };
    struct shader shaders[THREADS];

    use_kernels("threads.cl");
    for (size_t t = 0; t < THREADS; t++) {
        shaders[t] = (struct shader){new_queue(0), new_kernel("hillshade"),
                                     new_host(FLOATS(N), PAGEABLE),
                                     new_host(N, PAGEABLE)};
        for (size_t i = 0; i < N; i++)
            shaders[t].heights[i] = 20 * sinf(0.03F * (float)(i % TILE));
    }
    while (region())
        run_threads(shade_tiles, shaders, sizeof *shaders, THREADS);
    double slope = 0.6 * cos(3.0);
    EXPECT(fabs(shaders[1].shades[5 * TILE_PIXELS + 9 * TILE + 100] -
                255 * (0.7071 + 0.5 * slope) / hypot(1, slope)) < 2);
}

enum {
    DRAWS = 50,
    POINTS = 1 << 19,
    SUMS = 64
};

struct chain {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem sums;
    float *noise, slope;
};

static void *walk(void *job)
{
    struct chain *c = job;
    float cost = INFINITY, sums[SUMS];

    c->slope = 1.95F;
    for (size_t d = 0; d < DRAWS; d++) {
        float proposed = c->slope + 0.04F * (c->noise[2 * d] - 0.5F), sum = 0;

        SET(c->kernel, 3, proposed);
        launch(c->queue, c->kernel, line(SUMS * 256, 256));
        download_now(c->queue, sums, c->sums, sizeof sums);
        for (size_t i = 0; i < SUMS; i++)
            sum += sums[i];
        if (logf(c->noise[2 * d + 1]) < cost - sum) {
            cost = sum;
            c->slope = proposed;
        }
    }
    return NULL;
}

/* Each thread walks a Markov chain for a robust regression, and the device
 * gives the likelihoods. */
static void markov_chains(void)
{
    enum {
        CHAINS = 4
    };
    float *pairs = new_host_floats(2 * POINTS, PAGEABLE);
    struct chain chains[CHAINS];

    for (size_t i = 0; i < POINTS; i++)
        pairs[2 * i + 1] += 2 * pairs[2 * i] - 0.5F;
    cl_mem points = new_buffer(FLOATS(2 * POINTS), pairs);
    use_kernels("threads.cl");
    for (size_t c = 0; c < CHAINS; c++) {
        cl_mem sums = new_buffer(FLOATS(SUMS), NULL);

        chains[c] = (struct chain){
            new_queue(0), KERNEL("surprise", points, sums, POINTS), sums,
            new_host_floats(2 * DRAWS, PAGEABLE), 0};
    }
    while (region())
        run_threads(walk, chains, sizeof *chains, CHAINS);
    for (size_t c = 0; c < CHAINS; c++)
        EXPECT(fabsf(chains[c].slope - 2) < 0.02);
}

enum {
    CLIPS = 24,
    SLOTS = 3,
    ROLES = 3,
    WIDTH = 1920,
    HEIGHT = 1088,
    PIXELS = WIDTH * HEIGHT
};

struct watch {
    cl_command_queue queues[ROLES];
    sem_t ready[ROLES]; /* counts the slots that await each role */
    cl_mem frames[SLOTS], masks[SLOTS], scene;
    cl_kernel subtract;
    cl_uchar *film, *mask;
};

struct role {
    struct watch *watch;
    size_t index;
};

static void *play_role(void *job)
{
    const struct role *role = job;
    struct watch *w = role->watch;
    cl_command_queue queue = w->queues[role->index];

    for (size_t f = 0; f < CLIPS; f++) {
        size_t i = f % SLOTS;

        EXPECT(sem_wait(&w->ready[role->index]) == 0);
        if (role->index == 0) {
            upload_now(queue, w->frames[i], w->film + f * PIXELS, PIXELS);
        } else if (role->index == 1) {
            launch(queue,
                   WITH(w->subtract, w->frames[i], w->scene, w->masks[i], f),
                   line(PIXELS, 256));
        } else {
            download_now(queue, w->mask, w->masks[i], PIXELS);
        }
        /* A blocking write may return before its data is on the device. */
        if (role->index < 2)
            finish(queue);
        EXPECT(sem_post(&w->ready[(role->index + 1) % ROLES]) == 0);
    }
    return NULL;
}

/* One thread sends a camera's frames, one finds what moves, and one fetches
 * the masks. */
static void motion_watch(void)
{
    struct watch w = {.scene = new_buffer(FLOATS(2 * PIXELS), NULL),
                      .film = new_host(CLIPS * PIXELS, PINNED),
                      .mask = new_host(PIXELS, PINNED)};
    struct role roles[ROLES];

    for (size_t i = 0; i < CLIPS * PIXELS; i++)
        w.film[i] = (cl_uchar)((i % WIDTH / 64 == i / PIXELS ? 200 : 90) +
                               random_word() % 4);
    for (size_t i = 0; i < SLOTS; i++) {
        w.frames[i] = new_buffer(PIXELS, NULL);
        w.masks[i] = new_buffer(PIXELS, NULL);
    }
    for (size_t r = 0; r < ROLES; r++) {
        roles[r] = (struct role){&w, r};
        w.queues[r] = new_queue(0);
        EXPECT(sem_init(&w.ready[r], 0, r ? 0 : SLOTS) == 0);
    }
    use_kernels("threads.cl");
    w.subtract = new_kernel("subtract_scene");
    while (region())
        run_threads(play_role, roles, sizeof *roles, ROLES);
    EXPECT(w.mask[64 * (CLIPS - 1) + 5] == 255 && w.mask[WIDTH - 5] == 0);
    for (size_t r = 0; r < ROLES; r++)
        sem_destroy(&w.ready[r]);
}

const struct application thread_applications[] = {
    {.name = "hillshade", .run = hillshade},
    {.name = "markov-chains", .run = markov_chains},
    {.name = "motion-watch", .run = motion_watch},
    {0},
};
