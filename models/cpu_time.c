#include "models/cpu_time.h"

#include <math.h>

struct run {
    int64_t start_ns, end_ns;
    double cores; /* that it can use */
    uint32_t call;
    bool is_wide; /* it can use them all */
};

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_start(const void *a, const void *b)
{
    const struct run *one = a, *other = b;

    return COMPARE(one->start_ns, other->start_ns);
}

static int by_end(const void *a, const void *b, void *unused)
{
    const struct run *one = a, *other = b;

    (void)unused;
    return one->end_ns != other->end_ns ? COMPARE(one->end_ns, other->end_ns)
                                        : COMPARE(one->call, other->call);
}

static double usable_cores(const struct trace *trace,
                           const struct trace_call *call, double cores)
{
    const struct trace_shape *shape;
    double groups = 1;

    if (call->op != TRACE_LAUNCH)
        return 1;
    shape = &trace_launch_of(trace, call)->shape;
    for (int i = 0; i < 3; i++)
        groups *= ceil((double)MAX(1, shape->global[i]) /
                       (double)MAX(1, shape->group[i]));
    return fmin(groups, cores);
}

static GArray *list_runs(const struct trace *trace, uint32_t device,
                         double cores)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(struct run));

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        struct run run = {call->ran_start_ns, call->ran_start_ns + call->ran_ns,
                          .call = i};

        if (call->op > TRACE_FILL || call->ran_ns <= 0 ||
            trace_device_of(trace, call) != device)
            continue;
        run.cores = usable_cores(trace, call, cores);
        run.is_wide = run.cores >= cores;
        g_array_append_val(runs, run);
    }
    g_array_sort(runs, by_start);
    return runs;
}

/* Hands out the cores for a while, and returns those left. */
static double credit(GSequence *running, double cores, double length_ns,
                     double *alone_ns)
{
    for (GSequenceIter *at = g_sequence_get_begin_iter(running);
         cores > 0 && !g_sequence_iter_is_end(at);
         at = g_sequence_iter_next(at)) {
        const struct run *run = g_sequence_get(at);

        alone_ns[run->call] += length_ns * fmin(1, cores / run->cores);
        cores -= run->cores;
    }
    return cores;
}

/* Drops what has ended by now, and returns the next end. */
static int64_t retire(GSequence *running, int64_t now_ns)
{
    while (!g_sequence_is_empty(running)) {
        GSequenceIter *first = g_sequence_get_begin_iter(running);
        const struct run *run = g_sequence_get(first);

        if (run->end_ns > now_ns)
            return run->end_ns;
        g_sequence_remove(first);
    }
    return INT64_MAX;
}

/* A core stays with a work-group until it ends, so narrow commands keep theirs.
 * The other cores serve the wide ones in turn, the first to end first. */
static void share_cores(GArray *runs, double cores, double *alone_ns)
{
    g_autoptr(GSequence) narrow = g_sequence_new(NULL);
    g_autoptr(GSequence) wide = g_sequence_new(NULL);
    int64_t now_ns = 0;

    for (guint next = 0;;) {
        struct run *run =
            next < runs->len ? &g_array_index(runs, struct run, next) : NULL;
        int64_t narrow_end_ns = retire(narrow, now_ns);
        int64_t wide_end_ns = retire(wide, now_ns);
        int64_t until_ns = MIN(narrow_end_ns, wide_end_ns);
        double length_ns;

        if (run && run->start_ns < until_ns)
            until_ns = run->start_ns;
        else if (until_ns == INT64_MAX)
            return;
        length_ns = (double)(until_ns - now_ns);
        credit(wide, credit(narrow, cores, length_ns, alone_ns), length_ns,
               alone_ns);
        now_ns = until_ns;
        if (run && run->start_ns == now_ns) {
            g_sequence_insert_sorted(run->is_wide ? wide : narrow, run, by_end,
                                     NULL);
            next++;
        }
    }
}

double *cpu_time_alone_ns(const struct trace *trace)
{
    double *alone_ns = g_new0(double, trace->calls->len);

    for (uint32_t i = 0; i < trace->devices->len; i++) {
        const struct trace_device *device = TRACE_AT(trace, device, i);
        double cores = (double)MAX(1, device->units);

        if (device->is_cpu) {
            g_autoptr(GArray) runs = list_runs(trace, i, cores);

            share_cores(runs, cores, alone_ns);
        }
    }
    return alone_ns;
}
