/* Applications that keep two or three blocks of a stream in flight. */
#include "tests/applications/harness.h"

/* A burst of raw photographs alternates between two queues. */
static void demosaic(void)
{
    enum {
        FRAMES = 10,
        WIDTH = 2048,
        HEIGHT = 1536,
        N = WIDTH * HEIGHT
    };
    cl_ushort *burst = new_host(sizeof *burst * FRAMES * N, PINNED);
    cl_uchar4 *photos = new_host(sizeof *photos * FRAMES * N, PINNED);
    cl_command_queue queues[2];
    cl_mem raw[2], colour[2];

    for (size_t i = 0; i < FRAMES * N; i++)
        burst[i] = (cl_ushort)(800 + i % WIDTH + random_word() % 64);
    for (size_t i = 0; i < 2; i++) {
        queues[i] = new_queue(0);
        raw[i] = new_buffer(sizeof *burst * N, NULL);
        colour[i] = new_buffer(sizeof *photos * N, NULL);
    }
    use_kernels("buffering.cl");
    cl_kernel develop = new_kernel("demosaic");
    while (region()) {
        for (size_t f = 0; f < FRAMES; f++) {
            size_t i = f % 2;

            upload(queues[i], raw[i], burst + f * N, sizeof *burst * N);
            launch(queues[i], WITH(develop, raw[i], colour[i]),
                   plane(WIDTH, HEIGHT, 32, 8));
            download(queues[i], photos + f * N, colour[i], sizeof *photos * N);
        }
        finish_all(queues, 2);
    }
    size_t red = 7 * N + 10 * WIDTH + 100;
    EXPECT(fabs(photos[red].s[0] - 255 * sqrt(burst[red] / 4095.0)) < 1.5);
}

static float mean_power(const float *samples, size_t count)
{
    float sum = 0;

    for (size_t i = 0; i < count; i++)
        sum += samples[i] * samples[i];
    return sum / (float)count;
}

/* A radio's samples pass through three slots. Before the host uses a slot
 * again, it meters the sound that came out of it. */
static void fm_receiver(void)
{
    enum {
        BLOCKS = 48,
        SLOTS = 3,
        N = 1 << 18,
        TAPS = 96,
        STEP = 32,
        OUT = N / STEP
    };
    cl_short2 *signal = new_host(sizeof *signal * BLOCKS * N, PINNED);
    float *sound = new_host(FLOATS(SLOTS * OUT), PINNED);
    cl_command_queue in = new_queue(0), work = new_queue(0), out = new_queue(0);
    cl_event *sent = new_events(1), *made = new_events(1);
    cl_event *back = new_events(SLOTS);
    cl_mem narrow = new_buffer(FLOATS(2 * OUT), NULL), wide[SLOTS],
           audio[SLOTS];
    float taps[TAPS], level = 0;

    for (size_t i = 0; i < BLOCKS * N; i++) {
        float phase = 6.2831853F * (float)(i % 512) / 512;

        signal[i] = (cl_short2){
            {(cl_short)(9000 * cosf(phase)), (cl_short)(9000 * sinf(phase))}};
    }
    for (size_t t = 0; t < TAPS; t++)
        taps[t] = (1 - cosf(6.2831853F * (float)t / (TAPS - 1))) / TAPS;
    for (size_t i = 0; i < SLOTS; i++) {
        wide[i] = new_buffer(sizeof *signal * N, NULL);
        audio[i] = new_buffer(FLOATS(OUT), NULL);
    }
    use_kernels("buffering.cl");
    cl_kernel decimate = KERNEL("decimate", wide[0], narrow,
                                new_buffer(sizeof taps, taps), TAPS, STEP);
    cl_kernel detect = KERNEL("discriminate", narrow, audio[0]);
    while (region()) {
        for (size_t b = 0; b < BLOCKS + SLOTS; b++) {
            size_t i = b % SLOTS;

            if (b >= SLOTS) {
                wait_for(back[i]);
                level = mean_power(sound + i * OUT, OUT);
            }
            if (b >= BLOCKS)
                continue;
            upload_after(in, wide[i], signal + b * N, sizeof *signal * N, NULL,
                         sent);
            flush(in);
            SET(decimate, 0, wide[i]);
            launch_after(work, decimate, line(OUT, 128), *sent, NULL);
            SET(detect, 1, audio[i]);
            launch_after(work, detect, line(OUT, 128), NULL, made);
            flush(work);
            download_after(out, sound + i * OUT, audio[i], FLOATS(OUT), *made,
                           &back[i]);
            flush(out);
        }
    }
    EXPECT(fabs(sqrtf(level) - 6.2831853 * STEP / 512) < 0.01);
}

/* Stripes in ordinary memory get their two parity blocks. The next stripe goes
 * up while the last is coded. */
static void raid_parity(void)
{
    enum {
        STRIPES = 12,
        DISKS = 8,
        BLOCK = 96 << 10,
        STRIPE = DISKS * BLOCK
    };
    cl_uint *data = new_host(WORDS(STRIPES * STRIPE), PAGEABLE);
    cl_uint *parity = new_host(WORDS(STRIPES * 2 * BLOCK), PAGEABLE);
    cl_command_queue copies = new_queue(0), work = new_queue(0);
    cl_event *sent = new_events(2), *coded = new_events(2);
    cl_mem in[2], out[2];
    cl_kernel code[2];

    for (size_t i = 0; i < STRIPES * STRIPE; i++)
        data[i] = random_word();
    use_kernels("buffering.cl");
    for (size_t i = 0; i < 2; i++) {
        in[i] = new_buffer(WORDS(STRIPE), NULL);
        out[i] = new_buffer(WORDS(2 * BLOCK), NULL);
        code[i] = KERNEL("syndromes", in[i], out[i], DISKS);
    }
    while (region()) {
        upload_after(copies, in[0], data, WORDS(STRIPE), NULL, &sent[0]);
        for (size_t s = 0; s < STRIPES; s++) {
            size_t i = s % 2;

            flush(copies);
            launch_after(work, code[i], line(BLOCK / 4, 256), sent[i],
                         &coded[i]);
            flush(work);
            if (s + 1 < STRIPES)
                upload_after(copies, in[1 - i], data + (s + 1) * STRIPE,
                             WORDS(STRIPE), NULL, &sent[1 - i]);
            download_after(copies, parity + s * 2 * BLOCK, out[i],
                           WORDS(2 * BLOCK), coded[i], NULL);
        }
        finish(copies);
    }
    cl_uint sum = 0;
    for (size_t d = 0; d < DISKS; d++)
        sum ^= data[5 * STRIPE + d * BLOCK + 77];
    EXPECT(parity[5 * 2 * BLOCK + 77] == sum);
}

const struct application buffering_applications[] = {
    {.name = "demosaic", .run = demosaic},
    {.name = "fm-receiver", .run = fm_receiver},
    {.name = "raid-parity", .run = raid_parity},
    {0},
};
