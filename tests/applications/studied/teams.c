/* Applications with several threads, or with work on the host. */
#include "tests/applications/harness.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

enum {
    FEATURES = 512,
    REQUEST = 4 * FEATURES
};

struct client {
    cl_command_queue queue;
    cl_mem in, out;
    cl_kernel layers[2];
    float *question, *answer;
};

static void *ask(void *job)
{
    struct client *client = job;

    for (size_t r = 0; r < 25; r++) {
        upload(client->queue, client->in, client->question, FLOATS(REQUEST));
        for (size_t l = 0; l < 3; l++)
            launch(client->queue, client->layers[l % 2],
                   plane(FEATURES, REQUEST / FEATURES, 64, 1));
        download_now(client->queue, client->answer, client->out,
                     FLOATS(REQUEST));
    }
    return NULL;
}

/* Each of six clients waits for the answer to one small request at a time. */
static void model_server(void)
{
    enum {
        CLIENTS = 6
    };
    cl_mem weights = new_buffer(FLOATS(FEATURES * FEATURES), NULL);
    struct client clients[CLIENTS];

    use_kernels("branches.cl");
    for (struct client *c = clients; c < clients + CLIENTS; c++) {
        c->queue = new_queue(0);
        c->in = new_buffer(FLOATS(REQUEST), NULL);
        c->out = new_buffer(FLOATS(REQUEST), NULL);
        c->layers[0] = KERNEL("dense", c->in, weights, c->out);
        c->layers[1] = KERNEL("dense", c->out, weights, c->in);
        c->question = new_host(FLOATS(REQUEST), PAGEABLE);
        c->answer = new_host_floats(REQUEST, PAGEABLE);
    }
    while (region())
        run_threads(ask, clients, sizeof *clients, CLIENTS);
    EXPECT_NEAR(clients[2].answer[7], clients[2].question[0]);
}

enum {
    BATCHES = 16,
    BATCH_ROWS = 128,
    SAMPLES = 8192,
    BATCH = BATCH_ROWS * FEATURES
};

struct loader {
    cl_command_queue queue;
    cl_mem slots[2];
    float *samples, *staging;
    sem_t empty, full;
};

static void *load(void *job)
{
    struct loader *loader = job;

    for (size_t b = 0; b < BATCHES; b++) {
        for (size_t row = 0; row < BATCH_ROWS; row++) {
            size_t sample = (b * BATCH_ROWS + row) * 2731 % SAMPLES;

            memcpy(loader->staging + row * FEATURES,
                   loader->samples + sample * FEATURES, FLOATS(FEATURES));
        }
        sem_wait(&loader->empty);
        upload_now(loader->queue, loader->slots[b % 2], loader->staging,
                   FLOATS(BATCH));
        sem_post(&loader->full);
    }
    return NULL;
}

/* A thread shuffles and uploads batches, and the main one trains on them. */
static void data_loader(void)
{
    struct loader loader = {.queue = new_queue(0),
                            .slots = {new_buffer(FLOATS(BATCH), NULL),
                                      new_buffer(FLOATS(BATCH), NULL)},
                            .samples =
                                new_host(FLOATS(SAMPLES * FEATURES), PAGEABLE),
                            .staging = new_host(FLOATS(BATCH), PINNED)};
    cl_command_queue queue = new_queue(0);
    cl_mem weights = new_buffer(FLOATS(FEATURES * FEATURES), NULL);
    cl_mem gradient = new_buffer(FLOATS(FEATURES * FEATURES), NULL);
    cl_mem hidden = new_buffer(FLOATS(BATCH), NULL);
    pthread_t thread;
    float logged = 0;

    sem_init(&loader.empty, 0, 2);
    sem_init(&loader.full, 0, 0);
    use_kernels("branches.cl");
    cl_kernel dense = new_kernel("dense"), outer = new_kernel("outer_mean");
    while (region()) {
        EXPECT(pthread_create(&thread, NULL, load, &loader) == 0);
        for (size_t b = 0; b < BATCHES; b++) {
            cl_mem batch = loader.slots[b % 2];

            sem_wait(&loader.full);
            launch(queue, WITH(dense, batch, weights, hidden),
                   plane(FEATURES, BATCH_ROWS, 32, 8));
            launch(queue, WITH(outer, batch, hidden, gradient, BATCH_ROWS),
                   plane(FEATURES, FEATURES, 32, 8));
            download_now(queue, &logged, gradient, sizeof logged);
            sem_post(&loader.empty);
        }
        pthread_join(thread, NULL);
    }
    sem_destroy(&loader.empty);
    sem_destroy(&loader.full);
    EXPECT_NEAR(logged, loader.samples[0] * loader.samples[0]);
}

enum {
    SCANS = 30,
    SCAN_WIDTH = 1024,
    MOST_ROWS = 1024
};

struct worker {
    cl_command_queue queue;
    cl_mem in, out;
    cl_kernel clean;
    float *scans;
    atomic_size_t *next;
};

static void *clean_scans(void *job)
{
    struct worker *w = job;

    for (size_t s = (*w->next)++; s < SCANS; s = (*w->next)++) {
        size_t rows = MOST_ROWS - s * 3 % 7 * 128;
        float *scan = w->scans + s * MOST_ROWS * SCAN_WIDTH;

        upload(w->queue, w->in, scan, FLOATS(rows * SCAN_WIDTH));
        launch(w->queue, w->clean, plane(SCAN_WIDTH, rows, 32, 8));
        download_now(w->queue, scan, w->out, FLOATS(rows * SCAN_WIDTH));
    }
    return NULL;
}

/* Three workers take scans of unequal size from one list. */
static void worker_pool(void)
{
    enum {
        WORKERS = 3,
        N = MOST_ROWS * SCAN_WIDTH
    };
    float *scans = new_host(FLOATS(SCANS * N), PINNED), level = scans[0];
    struct worker workers[WORKERS];
    atomic_size_t next;

    use_kernels("branches.cl");
    for (struct worker *w = workers; w < workers + WORKERS; w++) {
        *w = (struct worker){
            .queue = new_queue(0), .scans = scans, .next = &next};
        w->in = new_buffer(FLOATS(N), NULL);
        w->out = new_buffer(FLOATS(N), NULL);
        w->clean = KERNEL("window_mean", w->in, w->out, 2);
    }
    while (region()) {
        next = 0;
        run_threads(clean_scans, workers, sizeof *workers, WORKERS);
    }
    EXPECT_NEAR(scans[9 * N + 7], level);
}

enum {
    DUMPS = 8,
    FIELD_SIDE = 768,
    FIELD = FIELD_SIDE * FIELD_SIDE
};

struct writer {
    float *dumps;
    unsigned char *file;
    cl_event *arrived;
    sem_t issued;
};

static void *write_dumps(void *job)
{
    struct writer *writer = job;
    const float *dumps = writer->dumps;
    unsigned char *file = writer->file;

    for (size_t d = 0; d < DUMPS; d++) {
        sem_wait(&writer->issued);
        wait_for(writer->arrived[d]);
        for (size_t i = d * FIELD; i < (d + 1) * FIELD; i++)
            file[i] = (unsigned char)(255 * dumps[i]);
    }
    return NULL;
}

/* A thread quantizes a simulation's dumps as they arrive. */
static void output_thread(void)
{
    struct writer writer = {.dumps = new_host(FLOATS(DUMPS * FIELD), PINNED),
                            .file = new_host(DUMPS * FIELD, PAGEABLE),
                            .arrived = new_events(DUMPS)};
    cl_command_queue queue = new_queue(0);
    cl_mem a = new_buffer(FLOATS(FIELD), NULL),
           b = new_buffer(FLOATS(FIELD), NULL);
    pthread_t thread;

    sem_init(&writer.issued, 0, 0);
    use_kernels("branches.cl");
    cl_kernel steps[] = {KERNEL("window_mean", a, b, 1),
                         KERNEL("window_mean", b, a, 1)};
    while (region()) {
        EXPECT(pthread_create(&thread, NULL, write_dumps, &writer) == 0);
        for (size_t d = 0; d < DUMPS; d++) {
            for (size_t step = 0; step < 30; step++)
                launch(queue, steps[step % 2],
                       plane(FIELD_SIDE, FIELD_SIDE, 32, 8));
            download_after(queue, writer.dumps + d * FIELD, a, FLOATS(FIELD),
                           NULL, &writer.arrived[d]);
            flush(queue);
            sem_post(&writer.issued);
        }
        pthread_join(thread, NULL);
        finish(queue);
    }
    sem_destroy(&writer.issued);
    EXPECT(writer.file[5 * FIELD + 7] == 127);
}

static double host_price(cl_uint random, size_t steps)
{
    double price = 1;

    for (size_t t = 0; t < steps; t++) {
        random = random * 1664525 + 1013904223;
        price += 0.001 * price * ((random >> 8) * 0x1p-23 - 1);
    }
    return price;
}

/* The host values a few paths in double precision, to audit the device's. */
static void audited_pricing(void)
{
    enum {
        TRADES = 22,
        PATHS = 1 << 18,
        STEPS = 360,
        AUDITED = 96
    };
    float *prices = new_host(FLOATS(PATHS), PINNED);
    cl_command_queue queue = new_queue(0);
    cl_mem out = new_buffer(FLOATS(PATHS), NULL);
    double audit[AUDITED];

    use_kernels("branches.cl");
    cl_kernel walk = new_kernel("walk_prices");
    while (region()) {
        for (size_t trade = 0; trade < TRADES; trade++) {
            size_t steps = STEPS - 15 * trade;

            launch(queue, WITH(walk, out, steps), line(PATHS, 256));
            download(queue, prices, out, FLOATS(PATHS));
            flush(queue);
            for (cl_uint p = 0; p < AUDITED; p++)
                audit[p] = host_price(p * 2654435761U + 1, steps);
            finish(queue);
            for (size_t p = 0; p < AUDITED; p++)
                EXPECT_NEAR(prices[p], audit[p]);
        }
    }
}

/* The host animates a frame while the device draws the two before it. */
static void game_loop(void)
{
    enum {
        FRAMES = 45,
        AHEAD = 3,
        SIDE = 96,
        ACTORS = SIDE * SIDE,
        VIEW = 1024
    };
    float *poses = new_host(FLOATS(AHEAD * ACTORS), PINNED);
    cl_command_queue queue = new_queue(0);
    cl_event *drawn = new_events(AHEAD);
    cl_mem actors = new_buffer(FLOATS(ACTORS), NULL),
           crowd = new_buffer(FLOATS(ACTORS), NULL);
    cl_mem scene = new_buffer(FLOATS(VIEW * VIEW), NULL);
    cl_mem view = new_buffer(FLOATS(VIEW * VIEW), NULL);

    use_kernels("branches.cl");
    cl_kernel settle = KERNEL("window_mean", actors, crowd, 4);
    cl_kernel soften = KERNEL("window_mean", scene, view, 2);
    while (region()) {
        for (size_t f = 0; f < FRAMES; f++) {
            float *pose = poses + f % AHEAD * ACTORS;

            wait_for(drawn[f % AHEAD]);
            for (size_t a = 0; a < ACTORS; a++)
                pose[a] = sinf(0.1F * (float)f + 0.001F * (float)a);
            upload(queue, actors, pose, FLOATS(ACTORS));
            launch(queue, settle, plane(SIDE, SIDE, 16, 8));
            fill(queue, scene, 0.25F, FLOATS(VIEW * VIEW));
            copy(queue, scene, crowd, FLOATS(ACTORS));
            launch_after(queue, soften, plane(VIEW, VIEW, 16, 16), NULL,
                         &drawn[f % AHEAD]);
            flush(queue);
        }
        finish(queue);
    }
    EXPECT_NEAR(float_at(view, VIEW * VIEW / 2), 0.25);
}

const struct application team_applications[] = {
    {.name = "model-server", .run = model_server},
    {.name = "data-loader", .run = data_loader},
    {.name = "worker-pool", .run = worker_pool},
    {.name = "output-thread", .run = output_thread},
    {.name = "audited-pricing", .run = audited_pricing},
    {.name = "game-loop", .run = game_loop},
    {0},
};
