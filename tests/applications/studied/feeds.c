/* Applications that feed a stream of data through the device. */
#include "tests/applications/harness.h"

static cl_mem new_directions(size_t count)
{
    float *pairs = new_host(FLOATS(2 * count), PAGEABLE);

    for (size_t a = 0; a < count; a++) {
        pairs[2 * a] = cosf(3.14159F * (float)a / (float)count);
        pairs[2 * a + 1] = sinf(3.14159F * (float)a / (float)count);
    }
    return new_buffer(FLOATS(2 * count), pairs);
}

/* Slices of a scan alternate between two queues. */
static void tomography(void)
{
    enum {
        SLICES = 24,
        VIEWS = 180,
        WIDTH = 768,
        SIDE = 512,
        IN = VIEWS * WIDTH,
        OUT = SIDE * SIDE
    };
    float *scan = new_host(FLOATS(SLICES * IN), PINNED);
    float *volume = new_host(FLOATS(SLICES * OUT), PINNED);
    cl_mem directions = new_directions(VIEWS), raw[2], slice[2];
    cl_command_queue queues[2];
    cl_kernel filter[2], smear[2];

    use_kernels("feeds.cl");
    for (size_t i = 0; i < 2; i++) {
        cl_mem filtered = new_buffer(FLOATS(IN), NULL);

        queues[i] = new_queue(0);
        raw[i] = new_buffer(FLOATS(IN), NULL);
        slice[i] = new_buffer(FLOATS(OUT), NULL);
        filter[i] = KERNEL("ramp_filter", raw[i], filtered);
        smear[i] =
            KERNEL("smear", filtered, directions, slice[i], VIEWS, WIDTH);
    }
    while (region()) {
        for (size_t s = 0; s < SLICES; s++) {
            size_t i = s % 2;

            upload(queues[i], raw[i], scan + s * IN, FLOATS(IN));
            launch(queues[i], filter[i], plane(WIDTH, VIEWS, 64, 4));
            launch(queues[i], smear[i], plane(SIDE, SIDE, 16, 16));
            download(queues[i], volume + s * OUT, slice[i], FLOATS(OUT));
            flush(queues[i]);
        }
        finish_all(queues, 2);
    }
    EXPECT_NEAR(volume[5 * OUT + 7] / scan[0], 0.00632);
}

/* A queue for each stage, with events around a ring of four slots. */
static void radar(void)
{
    enum {
        DWELLS = 40,
        SLOTS = 4,
        GATES = 8192,
        PULSES = 32,
        TAPS = 64,
        N = GATES * PULSES
    };
    float *echoes = new_host(FLOATS(DWELLS * 2 * N), PINNED);
    float *profiles = new_host(FLOATS(DWELLS * GATES), PINNED);
    cl_command_queue in = new_queue(0), work = new_queue(0), out = new_queue(0);
    cl_event *arrived = new_events(SLOTS), *used = new_events(SLOTS);
    cl_event *summed = new_events(SLOTS), *left = new_events(SLOTS);
    cl_mem chirp = new_buffer(FLOATS(2 * TAPS), NULL);
    cl_mem sharp = new_buffer(FLOATS(2 * N), NULL), raw[SLOTS], power[SLOTS];

    for (size_t i = 0; i < SLOTS; i++) {
        raw[i] = new_buffer(FLOATS(2 * N), NULL);
        power[i] = new_buffer(FLOATS(GATES), NULL);
    }
    use_kernels("feeds.cl");
    cl_kernel compress = KERNEL("compress_pulse", raw[0], sharp, chirp, TAPS);
    cl_kernel integrate = KERNEL("integrate_pulses", sharp, power[0], PULSES);
    while (region()) {
        for (size_t d = 0; d < DWELLS; d++) {
            size_t i = d % SLOTS;

            upload_after(in, raw[i], echoes + d * 2 * N, FLOATS(2 * N), used[i],
                         &arrived[i]);
            flush(in);
            SET(compress, 0, raw[i]);
            launch_after(work, compress, line(N, 256), arrived[i], &used[i]);
            SET(integrate, 1, power[i]);
            launch_after(work, integrate, line(GATES, 128), left[i],
                         &summed[i]);
            flush(work);
            download_after(out, profiles + d * GATES, power[i], FLOATS(GATES),
                           summed[i], &left[i]);
            flush(out);
        }
        finish(out);
    }
    EXPECT_NEAR(sqrtf(profiles[9 * GATES + 7]), TAPS * echoes[0]);
}

/* Batches of unequal size are issued stage by stage, three at a time. */
static void sequencer(void)
{
    enum {
        ROUNDS = 9,
        LANES = 3,
        LENGTH = 150,
        MOST = 60 * 1024
    };
    char *reads = new_host((size_t)LANES * MOST * LENGTH, PINNED);
    cl_int *scores = new_host(WORDS(ROUNDS * LANES * MOST), PINNED);
    size_t counts[ROUNDS][LANES];
    cl_command_queue queues[LANES];
    cl_mem in[LANES], out[LANES];
    cl_kernel find[LANES];

    use_kernels("feeds.cl");
    for (size_t i = 0; i < LANES; i++) {
        queues[i] = new_queue(0);
        in[i] = new_buffer(MOST * LENGTH, NULL);
        out[i] = new_buffer(WORDS(MOST), NULL);
        find[i] = KERNEL("find_adapter", in[i], out[i], LENGTH);
        for (size_t r = 0; r < ROUNDS; r++)
            counts[r][i] = KIB * (16 + random_word() % 44);
    }
    while (region()) {
        for (size_t r = 0; r < ROUNDS; r++) {
            for (size_t i = 0; i < LANES; i++)
                upload(queues[i], in[i], reads + i * MOST * LENGTH,
                       counts[r][i] * LENGTH);
            for (size_t i = 0; i < LANES; i++)
                launch(queues[i], find[i], line(counts[r][i], 128));
            for (size_t i = 0; i < LANES; i++)
                download(queues[i], scores + (r * LANES + i) * MOST, out[i],
                         WORDS(counts[r][i]));
            finish_all(queues, LANES);
        }
    }
    EXPECT(scores[4 * MOST + 7] == 14);
}

/* A file in ordinary memory passes through two pinned blocks. */
static void log_scan(void)
{
    enum {
        BLOCKS = 16,
        BLOCK = 3 << 20
    };
    char *file = new_host(BLOCKS * BLOCK, PAGEABLE);
    char *staging[] = {new_host(BLOCK, PINNED), new_host(BLOCK, PINNED)};
    cl_command_queue queue = new_queue(0);
    cl_event *sent = new_events(2);
    cl_mem text = new_buffer(BLOCK, NULL), total = new_buffer(WORDS(1), NULL);
    cl_uint lines = 0;

    for (size_t i = 0; i < BLOCKS * BLOCK; i += 96)
        file[i] = '\n';
    use_kernels("feeds.cl");
    cl_kernel count = KERNEL("count_lines", text, total);
    while (region()) {
        fill(queue, total, 0, WORDS(1));
        for (size_t b = 0; b < BLOCKS; b++) {
            wait_for(sent[b % 2]);
            memcpy(staging[b % 2], file + b * BLOCK, BLOCK);
            upload_after(queue, text, staging[b % 2], BLOCK, NULL,
                         &sent[b % 2]);
            launch(queue, count, line(BLOCK / 16, 256));
            flush(queue);
        }
        download_now(queue, &lines, total, sizeof lines);
    }
    EXPECT(lines == BLOCKS * BLOCK / 96);
}

/* Small frames go up and large ones come down, two in flight. */
static void upscaler(void)
{
    enum {
        FRAMES = 30,
        WIDTH = 1920,
        HEIGHT = 1080,
        LARGE = 4 * WIDTH * HEIGHT,
        SMALL = LARGE / 4
    };
    char *clip = new_host(FRAMES * SMALL, PINNED);
    char *shown[] = {new_host(LARGE, PINNED), new_host(LARGE, PINNED)};
    cl_command_queue work = new_queue(0), out = new_queue(0);
    cl_event *drawn = new_events(2), *left = new_events(2);
    cl_mem in = new_buffer(SMALL, NULL);
    cl_mem large[] = {new_buffer(LARGE, NULL), new_buffer(LARGE, NULL)};

    memset(clip, 77, FRAMES * SMALL);
    use_kernels("feeds.cl");
    cl_kernel enlarge = new_kernel("enlarge");
    while (region()) {
        for (size_t f = 0; f < FRAMES; f++) {
            size_t i = f % 2;

            upload(work, in, clip + f * SMALL, SMALL);
            wait_for(left[i]);
            launch_after(work, WITH(enlarge, in, large[i]),
                         plane(WIDTH, HEIGHT, 32, 8), NULL, &drawn[i]);
            flush(work);
            download_after(out, shown[i], large[i], LARGE, drawn[i], &left[i]);
            flush(out);
        }
        finish(out);
    }
    EXPECT(shown[1][LARGE / 2] == 77);
}

/* Files of many sizes go up from ordinary memory, and their digests return. */
static void backup(void)
{
    enum {
        FILES = 36,
        PAGE = 4096,
        MOST = 2048
    };
    cl_uint *digests = new_host(WORDS(FILES * MOST), PAGEABLE);
    cl_command_queue queue = new_queue(0);
    cl_mem in = new_buffer(MOST * PAGE, NULL);
    cl_mem out = new_buffer(WORDS(MOST), NULL);
    size_t pages[FILES];
    char *files[FILES];

    for (size_t f = 0; f < FILES; f++) {
        pages[f] = (size_t)MOST >> random_word() % 7;
        files[f] = new_host(pages[f] * PAGE, PAGEABLE);
    }
    use_kernels("feeds.cl");
    cl_kernel digest = KERNEL("digest_pages", in, out);
    while (region()) {
        for (size_t f = 0; f < FILES; f++) {
            upload(queue, in, files[f], pages[f] * PAGE);
            launch(queue, digest, line(pages[f], 32));
            download(queue, digests + f * MOST, out, WORDS(pages[f]));
        }
        finish(queue);
    }
    EXPECT(digests[0] == digests[9 * MOST + 7] && digests[0] != 0x3e3e3e3e);
}

const struct application feed_applications[] = {
    {.name = "tomography", .run = tomography},
    {.name = "radar", .run = radar},
    {.name = "sequencer", .run = sequencer},
    {.name = "log-scan", .run = log_scan},
    {.name = "upscaler", .run = upscaler},
    {.name = "backup", .run = backup},
    {0},
};
