#include "analysis/validation/observed.h"

#include "models/latency.h"

static bool is_timed(const struct trace_call *call)
{
    return trace_is_command(call->op) && call->ran_ns >= 0;
}

const char *observed_model(const struct trace *trace, GError **error)
{
    const char *model = NULL;

    for (guint i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        const char *own;

        if (!is_timed(call))
            continue;
        own = TRACE_AT(trace, device, trace_device_of(trace, call))->model;
        if (model && g_strcmp0(own, model) != 0) {
            (void)FAIL(error, "%s ran on several kinds of device; expected one",
                       trace->path);
            return NULL;
        }
        model = own;
    }
    if (!model)
        (void)FAIL(error,
                   "%s does not say when its commands ran, and on what; "
                   "expected a recorded trace",
                   trace->path);
    return model;
}

void observed_rewrite(struct trace *trace, bool uses_profiles)
{
    /* Its measured costs are the observed ones already. */
    if (trace_is_cuda(trace))
        return;
    for (guint i = 0; i < trace->queues->len; i++)
        TRACE_AT(trace, queue, i)->flags |= TRACE_PROFILING;
    for (guint i = 0; i < trace->calls->len; i++) {
        struct trace_call *call = TRACE_AT(trace, call, i);

        if (trace_is_command(call->op))
            call->flags |= TRACE_EVENT;
        if (call->op == TRACE_BUILD)
            call->think_ns += call->ran_ns;
        if (uses_profiles && call->op == TRACE_LAUNCH &&
            trace_launch_of(trace, call)->profile != TRACE_NONE)
            call->ran_ns = TRACE_NO_TIME;
    }
}

struct timeline *observed_timeline(const struct trace *trace)
{
    struct timeline *timeline = timeline_new(trace);

    for (guint i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        if (is_timed(call))
            timeline->calls[i] = (struct timeline_call){
                .start_ns = call->ran_start_ns,
                .end_ns = call->ran_start_ns + call->ran_ns,
                .alone_ns = call->ran_ns,
                .outcome = TIMELINE_COMPLETE};
    }
    return timeline;
}

/* The timeline has a launch's times as they are reported, unless it waited for
 * the hardware. An event counts that wait, and a copy's latency, as running. */
static void report(const struct device *device, const struct trace *trace,
                   const struct trace_call *call, struct timeline *timeline,
                   struct timeline_call *times)
{
    static const enum timeline_reason hidden[] = {TIMELINE_SLOTS,
                                                  TIMELINE_LOCAL_MEMORY};
    struct timeline_waits waits = timeline_waits_of(times);
    int64_t start_ns = times->start_ns;

    for (size_t i = 0; i < G_N_ELEMENTS(hidden); i++)
        timeline_add_wait(timeline, times, hidden[i], -waits.ns[hidden[i]]);
    if (call->op < TRACE_OTHER &&
        (call->op != TRACE_LAUNCH || times->start_ns < start_ns))
        timeline_add_wait(
            timeline, times, TIMELINE_LATENCY,
            -MIN(waits.ns[TIMELINE_LATENCY],
                 (int64_t)latency_of(device, trace, call).own_ns));
    times->end_ns = times->complete_ns;
}

/* The host stages a write's first chunk before the event starts, and a read's
 * last after it ends. */
static void leave_out_chunk(const struct device *device,
                            const struct trace *trace,
                            const struct trace_call *call,
                            struct timeline *timeline,
                            struct timeline_call *times)
{
    struct copy_plan plan = copy_plan_of(device, trace, call);
    double chunk_bytes = MIN(plan.bytes, (double)device->staging.chunk_bytes);
    double link_ns = copy_time_ns(copy_over_link(
        device, (uint64_t)chunk_bytes, plan.route == COPY_READ, true));
    int64_t chunk_ns;

    if (plan.means != COPY_STAGED || plan.bytes == 0)
        return;
    chunk_ns = (int64_t)MAX(0, chunk_bytes / plan.bytes *
                                   ((double)times->alone_ns - link_ns));
    if (plan.route == COPY_READ)
        times->end_ns -= chunk_ns;
    else
        timeline_add_wait(timeline, times, TIMELINE_LATENCY, chunk_ns);
}

void observed_align(const struct device *device, const struct trace *trace,
                    struct timeline *predicted, struct timeline *measured)
{
    int64_t first_predicted_ns = INT64_MAX, first_measured_ns = INT64_MAX;

    for (guint i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        struct timeline_call *times = &predicted->calls[i];

        if (!trace_is_command(call->op))
            continue;
        if (times->outcome == TIMELINE_NEVER_RAN ||
            measured->calls[i].outcome == TIMELINE_NEVER_RAN) {
            times->outcome = measured->calls[i].outcome = TIMELINE_NEVER_RAN;
            continue;
        }
        if (!trace_is_cuda(trace)) {
            report(device, trace, call, predicted, times);
            leave_out_chunk(device, trace, call, predicted, times);
        }
        first_predicted_ns = MIN(first_predicted_ns, times->start_ns);
        first_measured_ns = MIN(first_measured_ns, measured->calls[i].start_ns);
    }
    for (guint i = 0; i < trace->calls->len; i++) {
        struct timeline_call *times = &measured->calls[i];

        if (times->outcome == TIMELINE_NEVER_RAN)
            continue;
        times->start_ns += first_predicted_ns - first_measured_ns;
        times->end_ns = times->complete_ns = times->start_ns + times->alone_ns;
        times->engine = predicted->calls[i].engine;
        measured->makespan_ns = MAX(measured->makespan_ns, times->end_ns);
    }
}
