/* What the driver and the command processor let run at the same time. */
#include "devices/calibrate/experiments.h"
#include "devices/calibrate/wall.h"

enum {
    /* Long against enqueueing a kernel on each of MOST_QUEUES. */
    SPIN_NS = 20000000,
    MOST_QUEUES = 256,
    TRIALS = 5
};

enum between {
    NOTHING,
    MARKER,
    BARRIER
};

/* The time until an empty kernel ends that follows a long one. */
static double overtake_ns(struct wall *wall, cl_command_queue queue,
                          cl_kernel spin, enum between between)
{
    double start_ns = wall_now_ns(), early_ns;
    cl_event event = NULL;

    wall_launch(wall, queue, spin, NULL);
    if (between == MARKER)
        WALL_CALL(wall, clEnqueueMarkerWithWaitList, queue, 0, NULL, NULL);
    if (between == BARRIER)
        WALL_CALL(wall, clEnqueueBarrierWithWaitList, queue, 0, NULL, NULL);
    wall_launch(wall, queue, wall->empty, &event);
    WALL_CALL(wall, clWaitForEvents, 1, &event);
    early_ns = wall_now_ns() - start_ns;
    wall_finish(wall, queue);
    g_clear_pointer(&event, clReleaseEvent);
    return early_ns;
}

static double finish_ns(struct wall *wall, cl_kernel spin, double pause_ns)
{
    wall_launch(wall, wall->queue, spin, NULL);
    g_usleep(bench_count(pause_ns / 1e3));
    return WALL_NS(wall_finish(wall, wall->queue));
}

struct reader {
    cl_command_queue queue;
    cl_mem buffer;
};

static void *read_word(void *data)
{
    const struct reader *reader = data;
    cl_uint word;

    clEnqueueReadBuffer(reader->queue, reader->buffer, CL_TRUE, 0, sizeof word,
                        &word, 0, NULL, NULL);
    return NULL;
}

/* The call of a launch, while another thread's read waits for a long kernel. */
static double beside_read_ns(struct wall *wall, struct reader *reader,
                             cl_kernel spin, double pause_ns)
{
    GThread *thread;
    double time_ns;

    wall_launch(wall, reader->queue, spin, NULL);
    thread = g_thread_new("reader", read_word, reader);
    g_usleep(bench_count(pause_ns / 1e3));
    time_ns = WALL_NS(wall_launch(wall, wall->queue, wall->empty, NULL));
    g_thread_join(thread);
    wall_finish(wall, wall->queue);
    return time_ns;
}

void queues_policy(struct bench *bench)
{
    static const char *const names[] = {"nothing", "marker", "barrier"};
    g_auto(Wall) wall = wall_open(bench);
    cl_kernel spin = wall_spin(&wall, SPIN_NS);
    double alone_ns =
        WALL_LEAST(&wall, TRIALS,
                   WALL_NS(wall_launch(&wall, wall.queue, spin, NULL),
                           wall_finish(&wall, wall.queue)));
    struct reader reader = {wall_queue(&wall, 0), wall_buffer(&wall, KIB)};
    cl_command_queue queue;

    bench_report(
        bench,
        WALL_MEDIAN(&wall, TRIALS,
                    beside_read_ns(&wall, &reader, spin, alone_ns / 8)) /
            alone_ns,
        "kernels", "launch-beside-read");
    bench_report(bench,
                 WALL_LEAST(&wall, 3, finish_ns(&wall, spin, 3 * alone_ns)) /
                     alone_ns,
                 "kernels", "finish-after-pause");
    if (!bench->has_out_of_order)
        return;
    queue = wall_queue(&wall, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (enum between between = NOTHING; between <= BARRIER; between++)
        bench_report(bench,
                     WALL_LEAST(&wall, 2 * TRIALS,
                                overtake_ns(&wall, queue, spin, between)) /
                         alone_ns,
                     "kernels", "between=%s", names[between]);
}

static void run_on_each(struct wall *wall, cl_command_queue *queues,
                        cl_uint count, cl_kernel spin, cl_uint depth)
{
    for (cl_uint i = 0; i < count * depth; i++) {
        wall_launch(wall, queues[i / depth], spin, NULL);
        WALL_CALL(wall, clFlush, queues[i / depth]);
    }
    for (cl_uint i = 0; i < count; i++)
        wall_finish(wall, queues[i]);
}

/* One good trial proves overlap, but only many bad ones its lack. */
static double best_ns(struct wall *wall, cl_command_queue *queues,
                      cl_uint count, cl_kernel spin, cl_uint depth,
                      double good_ns)
{
    double time_ns = INFINITY;

    for (cl_uint i = 0; i < count; i++)
        queues[i] = queues[i] ? queues[i] : wall_queue(wall, 0);
    for (int i = 0; i < 2 * TRIALS && time_ns > good_ns; i++)
        time_ns = fmin(time_ns,
                       WALL_NS(run_on_each(wall, queues, count, spin, depth)));
    return time_ns;
}

/* A second kernel on each queue has to wait, and holds up its channel. */
void queues_concurrency(struct bench *bench)
{
    static const cl_uint counts[] = {1,  2,  3,  4,  6,  8,   12,  16,
                                     24, 32, 48, 64, 96, 128, 192, MOST_QUEUES};
    g_auto(Wall) wall = wall_open(bench);
    cl_kernel spin = wall_spin(&wall, SPIN_NS);
    cl_command_queue queues[MOST_QUEUES] = {0};
    double alone_ns = best_ns(&wall, queues, 1, spin, 1, 0);

    for (cl_uint depth = 2; depth > 0; depth--) {
        FOR_ROWS (bench, count, counts) {
            double time_ns = best_ns(&wall, queues, *count, spin, depth,
                                     (depth + 0.25) * alone_ns);

            bench_report(bench, time_ns / alone_ns, "kernels",
                         "each=%u queues=%u", depth, *count);
            if (time_ns / alone_ns > depth + 0.75)
                break;
        }
    }
}
