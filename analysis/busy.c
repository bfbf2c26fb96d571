#include "analysis/busy.h"

#define SHIFTS_PER_JOB 32

struct interval {
    int64_t start_ns, end_ns;
    uint32_t engine; /* numbered across devices */
    bool is_move;
};

/* The length of a union of intervals that come in order of their starts. */
struct cover {
    int64_t length_ns, until_ns;
    uint64_t count;
};

static void extend(struct cover *cover, const struct interval *interval)
{
    if (interval->end_ns > cover->until_ns) {
        cover->length_ns +=
            interval->end_ns - MAX(interval->start_ns, cover->until_ns);
        cover->until_ns = interval->end_ns;
    }
    cover->count++;
}

/* Calls that have work and moves, numbered after the calls. */
struct jobs {
    const struct trace *trace;
    const struct timeline *timeline;
    uint32_t *numbers, count;
};

static const struct timeline_move *move_of(const struct jobs *jobs,
                                           uint32_t number)
{
    return &g_array_index(jobs->timeline->moves, struct timeline_move,
                          number - jobs->trace->calls->len);
}

static int64_t start_ns_of(const struct jobs *jobs, uint32_t number)
{
    return number < jobs->trace->calls->len
               ? jobs->timeline->calls[number].start_ns
               : move_of(jobs, number)->start_ns;
}

static struct interval interval_of(const struct jobs *jobs, uint32_t number)
{
    const struct trace *trace = jobs->trace;
    const struct timeline_call *times;

    if (number >= trace->calls->len) {
        const struct timeline_move *move = move_of(jobs, number);

        return (struct interval){
            move->start_ns, move->end_ns,
            SUMMARY_ENGINES_PER_DEVICE * move->device + move->engine, true};
    }
    times = &jobs->timeline->calls[number];
    return (struct interval){
        times->start_ns, times->end_ns,
        SUMMARY_ENGINES_PER_DEVICE *
                trace_device_of(trace, TRACE_AT(trace, call, number)) +
            times->engine,
        false};
}

static int by_start(const void *a, const void *b, void *jobs)
{
    int64_t one_ns = start_ns_of(jobs, *(const uint32_t *)a);
    int64_t other_ns = start_ns_of(jobs, *(const uint32_t *)b);

    return (one_ns > other_ns) - (one_ns < other_ns);
}

/* Commands start in nearly the order of the trace, so insertion is far faster
 * than a general sort. That takes over if they turn out not to. */
static void sort_jobs(struct jobs *jobs)
{
    uint32_t *numbers = jobs->numbers;
    int64_t shifts_left = SHIFTS_PER_JOB * (int64_t)jobs->count;

    for (uint32_t i = 1; i < jobs->count && shifts_left >= 0; i++) {
        uint32_t number = numbers[i], at = i;
        int64_t start_ns = start_ns_of(jobs, number);

        for (; at > 0 && start_ns_of(jobs, numbers[at - 1]) > start_ns; at--)
            numbers[at] = numbers[at - 1];
        numbers[at] = number;
        shifts_left -= i - at;
    }
    if (shifts_left < 0)
        qsort_r(numbers, jobs->count, sizeof *numbers, by_start, jobs);
}

static void list_jobs(struct jobs *jobs)
{
    uint32_t calls = jobs->trace->calls->len;

    for (uint32_t i = 0; i < calls + jobs->timeline->moves->len; i++)
        /* A migration has work, but leaves the engines to its moves. */
        if (i >= calls ||
            jobs->timeline->calls[i].engine != TIMELINE_NO_ENGINE ||
            jobs->timeline->calls[i].alone_ns > 0)
            jobs->numbers[jobs->count++] = i;
    sort_jobs(jobs);
}

int64_t busy_sum_engines(struct summary *summary, const struct trace *trace,
                         const struct timeline *timeline)
{
    g_autofree uint32_t *numbers =
        g_new(uint32_t, trace->calls->len + timeline->moves->len);
    struct jobs jobs = {trace, timeline, numbers, 0};
    uint32_t count = SUMMARY_ENGINES_PER_DEVICE * trace->devices->len;
    g_autofree struct cover *covers = g_new0(struct cover, count);
    struct cover commands = {0};
    int64_t span_ns = 0;

    list_jobs(&jobs);
    for (uint32_t i = 0; i < jobs.count; i++) {
        struct interval interval = interval_of(&jobs, numbers[i]);

        extend(&covers[interval.engine], &interval);
        if (!interval.is_move)
            extend(&commands, &interval);
        span_ns =
            MAX(span_ns, interval.end_ns - start_ns_of(&jobs, numbers[0]));
    }
    for (uint32_t i = 0; i < count; i++) {
        struct summary_engine engine = {NULL, covers[i].length_ns};

        if (covers[i].count == 0 ||
            i % SUMMARY_ENGINES_PER_DEVICE == TIMELINE_NO_ENGINE)
            continue;
        engine.name =
            timeline_engine_name(trace, i / SUMMARY_ENGINES_PER_DEVICE,
                                 i % SUMMARY_ENGINES_PER_DEVICE);
        g_array_append_val(summary->engines, engine);
    }
    summary->span_ns = span_ns;
    return commands.length_ns;
}
