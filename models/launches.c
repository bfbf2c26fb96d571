#include "models/launches.h"

#include "models/cpu_time.h"
#include "models/units.h"

static const struct {
    const char *key, *words;
} sources[LAUNCH_SOURCES] = {
    [LAUNCH_WRITTEN] = {"written", "written in the trace"},
    [LAUNCH_DESCRIBED] = {"described", "modelled from phases in the trace"},
    [LAUNCH_MEASURED] = {"measured", "measured on this GPU"},
    [LAUNCH_UNSCALED] = {"unscaled",
                         "measured on another GPU, NOT scaled to this one"},
    [LAUNCH_CPU_PLACEHOLDER] = {"cpu_placeholder",
                                "PLACEHOLDER: timed on a CPU, not a GPU"},
    [LAUNCH_EMPTY] = {"empty", "empty, with no work-items"},
    [LAUNCH_LEFT_OUT] = {"left_out", "LEFT OUT: unfinished when recorded"},
};

const char *launch_source_key(enum launch_source source)
{
    return sources[source].key;
}

const char *launch_source_words(enum launch_source source)
{
    return sources[source].words;
}

struct planner {
    struct launches *launches;
    double *cpu_ns;
    double *modelled_ns;   /* by element of trace->launches; 0 until needed */
    uint32_t *timed_calls; /* by kernel: the launch to borrow a time from */
    uint32_t works_known;
};

static struct launch_time recorded_time(struct planner *planner, uint32_t index)
{
    const struct trace *trace = planner->launches->trace;
    const struct device *target = planner->launches->device;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    const struct trace_device *device =
        TRACE_AT(trace, device, trace_device_of(trace, call));
    bool is_same_gpu = device->model && !target->is_altered &&
                       g_strcmp0(device->model, target->model) == 0;

    if (!device->is_cpu)
        return (struct launch_time){
            (double)call->ran_ns,
            is_same_gpu ? LAUNCH_MEASURED : LAUNCH_UNSCALED, true};
    if (!planner->cpu_ns)
        planner->cpu_ns = cpu_time_alone_ns(trace);
    return (struct launch_time){planner->cpu_ns[index], LAUNCH_CPU_PLACEHOLDER,
                                true};
}

static struct launch_time modelled_time(struct planner *planner,
                                        uint32_t launch,
                                        enum launch_source source)
{
    if (planner->modelled_ns[launch] == 0)
        planner->modelled_ns[launch] = units_alone_ns(
            planner->launches->device, &planner->launches->works[launch]);
    return (struct launch_time){planner->modelled_ns[launch], source, false};
}

static bool find_time(struct planner *planner, uint32_t index, GError **error)
{
    const struct trace *trace = planner->launches->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    const struct trace_launch *launch = trace_launch_of(trace, call);
    const struct trace_kernel *kernel = TRACE_AT(trace, kernel, launch->kernel);
    struct launch_time *time = &planner->launches->times[index];
    uint32_t *timed_call = &planner->timed_calls[launch->kernel];
    int64_t written_ns =
        launch->time_ns >= 0 ? launch->time_ns : kernel->time_ns;

    if (call->ran_ns >= 0)
        *timed_call = index;
    if (launch->shape.is_empty)
        *time = (struct launch_time){0, LAUNCH_EMPTY, false};
    else if (written_ns >= 0)
        *time = (struct launch_time){(double)written_ns, LAUNCH_WRITTEN, true};
    else if (kernel->group_time_ns >= 0)
        *time = modelled_time(planner, call->detail, LAUNCH_WRITTEN);
    else if (kernel->phases.count > 0)
        *time = modelled_time(planner, call->detail, LAUNCH_DESCRIBED);
    else if (call->ran_ns < 0 && !(call->flags & TRACE_UNFINISHED))
        return FAIL(error,
                    "nothing says how long it takes; expected time=, "
                    "group-time= or phases on kernel %s",
                    kernel->name);
    else if (*timed_call != TRACE_NONE)
        *time = recorded_time(planner, *timed_call);
    else
        *time = (struct launch_time){0, LAUNCH_LEFT_OUT, true};
    return true;
}

static bool plan_launch(struct planner *planner, uint32_t index, GError **error)
{
    struct launches *launches = planner->launches;
    const struct trace *trace = launches->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);

    /* Calls come to each element of trace->launches for the first time in
     * order. */
    if (call->detail >= planner->works_known) {
        planner->works_known = call->detail + 1;
        if (!kernel_work_of(launches->device, trace,
                            trace_launch_of(trace, call),
                            &launches->works[call->detail], error)) {
            g_prefix_error(error,
                           "it does not fit %s: ", launches->device->name);
            return false;
        }
    }
    return find_time(planner, index, error);
}

struct launches *launches_new(const struct device *device,
                              const struct trace *trace, GError **error)
{
    struct launches *launches = g_new(struct launches, 1);
    g_autofree double *modelled_ns = g_new0(double, trace->launches->len);
    g_autofree uint32_t *timed_calls = trace_new_indices(trace->kernels->len);
    struct planner planner = {launches, NULL, modelled_ns, timed_calls, 0};

    *launches = (struct launches){
        device, trace, g_new(struct kernel_work, trace->launches->len),
        g_new0(struct launch_time, trace->calls->len)};
    for (uint32_t i = trace->calls->len; i-- > 0;) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        if (call->op == TRACE_LAUNCH && call->ran_ns >= 0)
            timed_calls[trace_launch_of(trace, call)->kernel] = i;
    }
    for (uint32_t i = 0; launches && i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        if (call->op == TRACE_LAUNCH && !plan_launch(&planner, i, error)) {
            g_prefix_error(error, "%s:%u: cannot launch %s: ", trace->path,
                           call->line, trace_call_subject(trace, call));
            g_clear_pointer(&launches, launches_free);
        }
    }
    g_free(planner.cpu_ns);
    return launches;
}

void launches_free(struct launches *launches)
{
    if (!launches)
        return;
    g_free(launches->works);
    g_free(launches->times);
    g_free(launches);
}

struct kernel_work launches_work(const struct launches *launches, uint32_t call)
{
    struct kernel_work work =
        launches->works[TRACE_AT(launches->trace, call, call)->detail];

    if (launches->times[call].is_whole)
        kernel_spread_time(launches->device, &work,
                           launches->times[call].alone_ns);
    return work;
}
