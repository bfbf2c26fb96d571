/* More applications that score the advice. They are held out: do not study
 * them, or their errors, while you change the model. */
#include "tests/applications/advice/pairs.h"

/* A multiscale filter goes down a pyramid and up again, and the host waits
 * after each call. */
static void pyramid(int form)
{
    enum {
        ROUNDS = 10,
        LEVELS = 7,
        SIDE = 1024
    };
    cl_command_queue queue = new_queue(0);
    cl_mem picture = new_buffer(FLOATS(SIDE * SIDE), NULL), levels[LEVELS];

    for (size_t l = 0; l < LEVELS; l++)
        levels[l] = new_buffer(FLOATS(SIDE * SIDE) >> 2 * l, NULL);
    use_kernels("held_out_more.cl");
    cl_kernel halve = new_kernel("halve"), blend = new_kernel("blend_up");
    while (region()) {
        for (size_t r = 0; r < ROUNDS; r++) {
            copy(queue, levels[0], picture, FLOATS(SIDE * SIDE));
            if (form == BEFORE)
                finish(queue);
            for (size_t l = 1; l < LEVELS; l++) {
                launch(queue, WITH(halve, levels[l - 1], levels[l]),
                       plane(SIDE >> l, SIDE >> l, 16, 16));
                if (form == BEFORE)
                    finish(queue);
            }
            for (size_t l = LEVELS - 1; l-- > 0;) {
                launch(queue, WITH(blend, levels[l + 1], levels[l]),
                       plane(SIDE >> l, SIDE >> l, 16, 16));
                if (form == BEFORE)
                    finish(queue);
            }
        }
        if (form == AFTER)
            finish(queue);
    }
    EXPECT_NEAR(float_at(levels[0], 7), 0.5);
}

/* Tracks of sound are filtered. Each goes up with a
 * blocking write, and a finish follows its kernel. */
static void tracks(int form)
{
    enum {
        TRACKS = 12,
        N = 1 << 19,
        TAPS = 256
    };
    float *dry = new_host(FLOATS(TRACKS * N), PINNED);
    float *wet = new_host(FLOATS(TRACKS * N), PINNED);
    cl_command_queue queue = new_queue(0);
    cl_command_queue writes = queue_for(form), reads = queue_for(form);
    cl_event *done = new_events(1), *read = new_events(1);
    cl_mem taps = new_buffer(FLOATS(TAPS), NULL), in[TRACKS], out[TRACKS];
    cl_kernel filter[TRACKS];

    use_kernels("held_out_more.cl");
    for (size_t t = 0; t < TRACKS; t++) {
        in[t] = new_buffer(FLOATS(N), NULL);
        out[t] = new_buffer(FLOATS(N), NULL);
        filter[t] = KERNEL("convolve", in[t], taps, out[t], TAPS);
    }
    while (form == BEFORE && region()) {
        for (size_t t = 0; t < TRACKS; t++) {
            upload_now(queue, in[t], dry + t * N, FLOATS(N));
            launch(queue, filter[t], line(N, 256));
            finish(queue);
            download(queue, wet + t * N, out[t], FLOATS(N));
        }
        finish(queue);
    }
    while (form == AFTER && region()) {
        for (size_t t = 0; t < TRACKS; t++) {
            upload_now(t ? writes : queue, in[t], dry + t * N, FLOATS(N));
            wait_for(*read);
            if (t == TRACKS - 1) {
                launch(queue, filter[t], line(N, 256));
                download(queue, wet + t * N, out[t], FLOATS(N));
                break;
            }
            launch_after(queue, filter[t], line(N, 256), NULL, done);
            flush(queue);
            download_after(reads, wet + t * N, out[t], FLOATS(N), *done, read);
        }
        finish(queue);
    }
    EXPECT_NEAR(wet[5 * N + 999], 0.5 * TAPS * dry[0]);
}

/* Each of six small swarms of pendulums is set off, swung in three spells and
 * read, all on one queue. */
static void pendulums(int form)
{
    enum {
        SWARMS = 6,
        SPELLS = 3,
        N = 2048
    };
    float *states = new_host(FLOATS(SWARMS * 2 * N), PINNED);
    cl_command_queue queue = new_queue(0);
    cl_command_queue reads = queue_for(form), queues[SWARMS];
    cl_event *done = new_events(1);
    cl_mem swarms[SWARMS];
    cl_kernel swing[SWARMS];

    use_kernels("held_out_more.cl");
    for (size_t s = 0; s < SWARMS; s++) {
        queues[s] = s ? queue_for(form) : queue;
        swarms[s] = new_buffer(FLOATS(2 * N), NULL);
        swing[s] = KERNEL("swing", swarms[s], 1200 + 300 * s);
    }
    while (form == BEFORE && region()) {
        for (size_t s = 0; s < SWARMS; s++) {
            fill(queue, swarms[s], 0.5F, FLOATS(2 * N));
            for (size_t i = 0; i < SPELLS; i++)
                launch(queue, swing[s], line(N, 128));
            download(queue, states + s * 2 * N, swarms[s], FLOATS(2 * N));
        }
        finish(queue);
    }
    while (form == AFTER && region()) {
        for (size_t s = 0; s < SWARMS; s++) {
            fill(queues[s], swarms[s], 0.5F, FLOATS(2 * N));
            for (size_t i = 0; i < SPELLS; i++)
                launch_after(queues[s], swing[s], line(N, 128), NULL,
                             i == SPELLS - 1 ? done : NULL);
            flush(queues[s]);
            download_after(reads, states + s * 2 * N, swarms[s], FLOATS(2 * N),
                           *done, NULL);
        }
        finish(queue);
        finish(reads);
    }
    const float *last = states + (SWARMS - 1) * 2 * N;
    EXPECT(last[0] != 0.5F);
    EXPECT_NEAR(last[1] * last[1] / 2 - cosf(last[0]), 0.125 - cos(0.5));
}

/* A large take is mixed with a small one, in two slots of one queue. */
static void dissolve(int form)
{
    enum {
        FRAMES = 16,
        SIDE = 1024,
        N = SIDE * SIDE,
        SMALL = N / 4
    };
    float *fine = new_host(FLOATS(FRAMES * N), PINNED);
    float *coarse = new_host(FLOATS(FRAMES * SMALL), PINNED);
    float *mixed = new_host(FLOATS(FRAMES * N), PINNED);
    cl_command_queue queue = new_queue(0);
    cl_command_queue writes = queue_for(form), reads = queue_for(form);
    cl_event *sent = new_events(1), *done = new_events(1),
             *read = new_events(2);
    cl_mem large[2], small[2];
    cl_kernel blend[2];

    use_kernels("held_out_more.cl");
    for (size_t i = 0; i < 2; i++) {
        large[i] = new_buffer(FLOATS(N), NULL);
        small[i] = new_buffer(FLOATS(SMALL), NULL);
        blend[i] = KERNEL("blend_up", small[i], large[i]);
    }
    coarse[9 * SMALL] = 1;
    while (form == BEFORE && region()) {
        for (size_t f = 0; f < FRAMES; f++) {
            size_t i = f % 2;

            upload(queue, large[i], fine + f * N, FLOATS(N));
            upload(queue, small[i], coarse + f * SMALL, FLOATS(SMALL));
            launch(queue, blend[i], plane(SIDE, SIDE, 16, 16));
            download(queue, mixed + f * N, large[i], FLOATS(N));
        }
        finish(queue);
    }
    while (form == AFTER && region()) {
        for (size_t f = 0; f < FRAMES; f++) {
            size_t i = f % 2;

            upload_after(writes, large[i], fine + f * N, FLOATS(N), read[i],
                         NULL);
            upload_after(writes, small[i], coarse + f * SMALL, FLOATS(SMALL),
                         NULL, sent);
            flush(writes);
            launch_after(queue, blend[i], plane(SIDE, SIDE, 16, 16), *sent,
                         done);
            flush(queue);
            download_after(reads, mixed + f * N, large[i], FLOATS(N), *done,
                           &read[i]);
            if (f + 2 < FRAMES)
                flush(reads);
        }
        finish(queue);
        finish(reads);
    }
    EXPECT_NEAR(mixed[9 * N], 0.75 * fine[0] + 0.25);
}

/* Each band of a filter bank has two stages, with a barrier after each, in an
 * out-of-order queue. */
static void filter_bank(int form)
{
    enum {
        BLOCKS = 4,
        BANDS = 5,
        N = 8192,
        TAPS = 2048
    };
    float *sound = new_host(FLOATS(BLOCKS * N), PINNED);
    cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_command_queue writes = queue_for(form), queues[BANDS];
    cl_event *sent = new_events(1), *used = new_events(BANDS);
    cl_mem in = new_buffer(FLOATS(N), NULL), out[BANDS];
    cl_kernel stages[BANDS][2];

    use_kernels("held_out_more.cl");
    for (size_t b = 0; b < BANDS; b++) {
        cl_mem taps = new_buffer(FLOATS(TAPS), NULL);
        cl_mem between = new_buffer(FLOATS(N), NULL);

        queues[b] = queue_for(form);
        out[b] = new_buffer(FLOATS(N), NULL);
        stages[b][0] = KERNEL("convolve", in, taps, between, TAPS);
        stages[b][1] = KERNEL("convolve", between, taps, out[b], TAPS / 2);
    }
    while (form == BEFORE && region()) {
        for (size_t k = 0; k < BLOCKS; k++) {
            upload(queue, in, sound + k * N, FLOATS(N));
            CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
            for (size_t i = 0; i < 2 * BANDS; i++) {
                launch(queue, stages[i / 2][i % 2], line(N, 128));
                CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
            }
        }
        finish(queue);
    }
    while (form == AFTER && region()) {
        for (size_t k = 0; k < BLOCKS; k++) {
            drop_event(sent);
            CL(clEnqueueWriteBuffer(writes, in, CL_FALSE, 0, FLOATS(N),
                                    sound + k * N, k ? BANDS : 0,
                                    k ? used : NULL, sent));
            flush(writes);
            for (size_t b = 0; b < BANDS; b++) {
                bool is_last = k == BLOCKS - 1;

                launch_after(queues[b], stages[b][0], line(N, 128), *sent,
                             is_last ? NULL : &used[b]);
                if (!is_last)
                    flush(queues[b]);
                launch(queues[b], stages[b][1], line(N, 128));
            }
        }
        finish_all(queues, BANDS);
    }
    EXPECT_NEAR(float_at(out[BANDS - 1], N - 1), sound[0] * TAPS * TAPS / 8);
}

/* A plate cools, and a half-size view of it is read after each few steps. The
 * host waits for the view to be drawn. */
static void thermal_views(int form)
{
    enum {
        VIEWS = 10,
        STEPS = 6,
        SIDE = 2048,
        N = SIDE * SIDE,
        SMALL = N / 4
    };
    const struct range all = plane(SIDE, SIDE, 32, 8);
    float *film = new_host(FLOATS(VIEWS * SMALL), PINNED);
    cl_command_queue queue = new_queue(0);
    cl_command_queue reads = queue_for(form);
    cl_event *drawn = new_events(1), *read = new_events(1);
    cl_mem a = new_buffer(FLOATS(N), NULL), b = new_buffer(FLOATS(N), NULL);
    cl_mem view = new_buffer(FLOATS(SMALL), NULL);

    use_kernels("held_out_more.cl");
    cl_kernel steps[] = {KERNEL("conduct", a, b), KERNEL("conduct", b, a)};
    cl_kernel draw = KERNEL("halve", a, view);
    while (form == BEFORE && region()) {
        for (size_t v = 0; v < VIEWS; v++) {
            for (size_t s = 0; s < STEPS; s++)
                launch(queue, steps[s % 2], all);
            launch(queue, draw, plane(SIDE / 2, SIDE / 2, 16, 16));
            finish(queue);
            download(queue, film + v * SMALL, view, FLOATS(SMALL));
        }
        finish(queue);
    }
    while (form == AFTER && region()) {
        for (size_t v = 0; v < VIEWS; v++) {
            bool is_last = v == VIEWS - 1;

            for (size_t s = 0; s < STEPS; s++)
                launch(queue, steps[s % 2], all);
            launch_after(queue, draw, plane(SIDE / 2, SIDE / 2, 16, 16), *read,
                         v ? NULL : drawn);
            if (v == 0)
                flush(queue);
            else
                finish(queue);
            download_after(is_last ? queue : reads, film + v * SMALL, view,
                           FLOATS(SMALL), v ? NULL : *drawn,
                           is_last ? NULL : read);
            if (!is_last)
                flush(reads);
        }
        finish(queue);
    }
    EXPECT_NEAR(film[7 * SMALL + 99], 0.5);
}

/* Batches of cases in the C library's memory get their risks from a logistic
 * model. */
static void screening(int form)
{
    enum {
        BATCHES = 20,
        FEATURES = 48,
        N = 1 << 14,
        IN = FEATURES * N
    };
    float *cases = new_host(FLOATS(form == AFTER ? IN + N : IN),
                            form == AFTER ? PINNED : PAGEABLE);
    float *risks = form == AFTER ? cases + IN : new_host(FLOATS(N), PAGEABLE);
    cl_command_queue queue = new_queue(0);
    cl_mem in = new_buffer(FLOATS(IN), NULL), out = new_buffer(FLOATS(N), NULL);

    use_kernels("held_out_more.cl");
    cl_kernel score = KERNEL("logistic", in, new_buffer(FLOATS(FEATURES), NULL),
                             out, FEATURES);
    while (region())
        for (size_t b = 0; b < BATCHES; b++) {
            for (size_t f = 0; f < FEATURES; f++)
                cases[f * N] = 0.001F * (float)b;
            upload(queue, in, cases, FLOATS(IN));
            launch(queue, score, line(N, 128));
            download_now(queue, risks, out, FLOATS(N));
        }
    EXPECT_NEAR(risks[0], 1 / (1 + exp(-0.5 * FEATURES * cases[0])));
}

/* The device draws the layers of a lattice for a printer, and each is read
 * into the C library's memory. */
static void slicer(int form)
{
    enum {
        LAYERS = 14,
        WIDTH = 1024,
        HEIGHT = 768,
        N = WIDTH * HEIGHT
    };
    float *layer = new_host(FLOATS(N), form == AFTER ? PINNED : PAGEABLE);
    float probe = 0;
    cl_command_queue queue = new_queue(0);
    cl_mem out = new_buffer(FLOATS(N), NULL);

    use_kernels("held_out_more.cl");
    cl_kernel draw = new_kernel("schwarz_layer");
    while (region())
        for (size_t l = 0; l < LAYERS; l++) {
            launch(queue, WITH(draw, out, l), plane(WIDTH, HEIGHT, 32, 8));
            download_now(queue, layer, out, FLOATS(N));
            probe = layer[0];
        }
    EXPECT_NEAR(probe, 2 + cos(0.1 * (LAYERS - 1)));
}

const struct application more_held_out_applications[] = {
    PAIR("pyramid", pyramid),
    PAIR("tracks", tracks),
    PAIR("pendulums", pendulums),
    PAIR("dissolve", dissolve),
    PAIR("filter-bank", filter_bank),
    PAIR("thermal-views", thermal_views),
    PAIR("screening", screening),
    PAIR("slicer", slicer),
    {0}};
