#include "analysis/summary.h"

#include "analysis/critical_path.h"
#include "models/call_cost.h"

#include <inttypes.h>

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

/* Returns for how long some command was running. */
static int64_t sum_engines(struct summary *summary, const struct trace *trace,
                           const struct timeline *timeline)
{
    g_autofree uint32_t *numbers =
        g_new(uint32_t, trace->calls->len + timeline->moves->len);
    struct jobs jobs = {trace, timeline, numbers, 0};
    uint32_t count = SUMMARY_ENGINES_PER_DEVICE * trace->devices->len;
    g_autofree struct cover *covers = g_new0(struct cover, count);
    struct cover commands = {0};

    list_jobs(&jobs);
    for (uint32_t i = 0; i < jobs.count; i++) {
        struct interval interval = interval_of(&jobs, numbers[i]);

        extend(&covers[interval.engine], &interval);
        if (!interval.is_move)
            extend(&commands, &interval);
        summary->span_ns = MAX(
            summary->span_ns, interval.end_ns - start_ns_of(&jobs, numbers[0]));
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
    return commands.length_ns;
}

/* `free_ns` is when the call's thread came out of the one before. */
static void add_call(struct summary *summary, const struct launches *launches,
                     const struct trace_call *call,
                     const struct timeline_call *times, int64_t free_ns)
{
    double others_ns =
        call_cost_of_others_ns(launches->device, launches->trace, call);
    struct timeline_waits waits = timeline_waits_of(times);

    summary->commands += trace_is_command(call->op);
    /* Time that counts from another thread may have passed already. */
    summary->think_ns += CLAMP((double)(times->called_ns - free_ns) - others_ns,
                               0, (double)call->think_ns);
    summary->call_ns +=
        others_ns + (double)(times->enqueued_ns - times->called_ns);
    summary->serial_ns += (double)times->alone_ns;
    if (call->op != TRACE_CALLBACK)
        summary->blocked_ns +=
            (double)(times->returned_ns - times->enqueued_ns);
    if (call->op == TRACE_CREATE || call->op == TRACE_FREE)
        summary->buffer_ns += (double)(times->enqueued_ns - times->called_ns);
    if (call->op == TRACE_BUILD)
        summary->build_ns += (double)call->ran_ns;
    for (int i = 0; call->op < TRACE_MARKER && i < TIMELINE_REASONS; i++)
        summary->wait_ns[i] += (double)waits.ns[i];
}

static void warn_of_outcome(struct summary *summary, const struct trace *trace,
                            const struct timeline *timeline,
                            enum timeline_outcome outcome, const char *what)
{
    g_autofree char *first = NULL;
    uint64_t count = 0;

    for (uint32_t i = 0; i < trace->calls->len; i++)
        if (timeline->calls[i].outcome == outcome &&
            trace_is_command(TRACE_AT(trace, call, i)->op) && count++ == 0)
            first = trace_describe_call(trace, i);
    if (count == 1)
        g_ptr_array_add(summary->warnings,
                        g_strdup_printf("%s %s", first, what));
    else if (count > 1)
        g_ptr_array_add(summary->warnings,
                        g_strdup_printf("%s and %" PRIu64 " more %s", first,
                                        count - 1, what));
}

static void warn_of_inference(const struct trace *trace, GPtrArray *warnings)
{
    guint count = 0;

    for (guint i = 0; i < trace->calls->len; i++)
        count += (TRACE_AT(trace, call, i)->flags & TRACE_INFERRED) != 0;
    if (count > 0)
        g_ptr_array_add(
            warnings,
            g_strdup_printf("the trace does not say what %u of its waits are "
                            "for, so that is inferred from the recorded times",
                            count));
}

static void warn_of_import(struct summary *summary,
                           const struct launches *launches)
{
    if (launches->trace->origin.tool &&
        summary->launch_counts[LAUNCH_UNSCALED] > 0)
        g_ptr_array_add(
            summary->warnings,
            g_strdup("imported kernels have no profiles and keep another GPU's "
                     "times, so the total does not predict this GPU"));
    if (summary->launch_counts[LAUNCH_BY_WAVES] > 0)
        g_ptr_array_add(
            summary->warnings,
            g_strdup("imported kernels have no profiles, so each work-group is "
                     "taken to need as many cycles as it did"));
    if (trace_is_cuda(launches->trace) && !launches->basis)
        g_ptr_array_add(summary->warnings,
                        g_strdup("the machine of the recording is unknown, so "
                                 "the host's costs and the latencies stay as "
                                 "recorded; import with --recorded-on"));
}

void summary_add_trace_warnings(const struct trace *trace, GPtrArray *warnings)
{
    warn_of_inference(trace, warnings);
    if (trace->is_cut_short)
        g_ptr_array_add(warnings,
                        g_strdup("the trace was cut short, so this is only a "
                                 "part of the program"));
    for (guint i = 0; i < trace->notes->len; i++)
        g_ptr_array_add(warnings,
                        g_strconcat("not modelled: ",
                                    TRACE_AT(trace, note, i)->text, NULL));
}

static void list_warnings(struct summary *summary, const struct trace *trace,
                          const struct timeline *timeline)
{
    summary_add_trace_warnings(trace, summary->warnings);
    warn_of_outcome(summary, trace, timeline, TIMELINE_NEVER_RAN,
                    "never ran, for want of a flush or of a user event being "
                    "set");
    warn_of_outcome(summary, trace, timeline, TIMELINE_TERMINATED,
                    "got terminated by a failed user event; what follows is "
                    "implementation-defined");
    if (summary->launch_counts[LAUNCH_LEFT_OUT] > 0)
        g_ptr_array_add(summary->warnings,
                        g_strdup("the total leaves out kernels that had not "
                                 "finished when recorded"));
    for (guint i = 0; i < trace->faults->len; i++)
        g_ptr_array_add(summary->warnings,
                        trace_describe_fault(trace, TRACE_AT(trace, fault, i)));
}

struct summary *summary_new(const struct launches *launches,
                            const struct order *order,
                            const struct timeline *timeline)
{
    const struct trace *trace = launches->trace;
    struct summary *summary = g_new0(struct summary, 1);
    g_autofree int64_t *free_ns = g_new0(int64_t, trace->threads->len);
    double busy_ns;

    summary->engines = g_array_new(FALSE, FALSE, sizeof(struct summary_engine));
    summary->warnings = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        add_call(summary, launches, call, &timeline->calls[i],
                 free_ns[call->thread]);
        free_ns[call->thread] = timeline->calls[i].returned_ns;
        if (call->op == TRACE_LAUNCH &&
            timeline->calls[i].outcome == TIMELINE_COMPLETE)
            summary->launch_counts[launches->times[i].source]++;
    }
    busy_ns = (double)sum_engines(summary, trace, timeline);
    summary->permitted_ns =
        summary->serial_ns - (double)critical_path_ns(trace, order, timeline);
    /* Rounding to nanoseconds must not show as more than is permitted. */
    summary->achieved_ns =
        CLAMP(summary->serial_ns - busy_ns, 0, summary->permitted_ns);
    list_warnings(summary, trace, timeline);
    warn_of_import(summary, launches);
    return summary;
}

void summary_free(struct summary *summary)
{
    if (!summary)
        return;
    for (guint i = 0; i < summary->engines->len; i++)
        g_free(g_array_index(summary->engines, struct summary_engine, i).name);
    g_array_unref(summary->engines);
    g_ptr_array_unref(summary->warnings);
    g_free(summary);
}
