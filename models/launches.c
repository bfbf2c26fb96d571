#include "models/launches.h"

#include "devices/load.h"
#include "models/measured.h"
#include "models/replay.h"

static const struct {
    const char *key, *words;
} sources[LAUNCH_SOURCES] = {
    [LAUNCH_WRITTEN] = {"written", "written in the trace"},
    [LAUNCH_DESCRIBED] = {"described", "modelled from phases in the trace"},
    [LAUNCH_PROFILED] = {"profiled", "modelled from a profile"},
    [LAUNCH_MEASURED] = {"measured", "measured on this device"},
    [LAUNCH_SCALED] = {"scaled",
                       "measured on another GPU, and scaled by the model"},
    [LAUNCH_BY_WAVES] = {"by_waves",
                         "measured, and scaled ONLY by waves and clock"},
    [LAUNCH_UNSCALED] = {"unscaled",
                         "measured on another GPU, NOT scaled to this one"},
    [LAUNCH_EMPTY] = {"empty", "empty, with no work-items"},
    [LAUNCH_LEFT_OUT] = {"left_out", "LEFT OUT: unfinished when recorded"},
    [LAUNCH_UNKNOWN] = {"unknown", "UNKNOWN: it has no profile"},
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
    uint32_t *timed_calls; /* by kernel: the launch to borrow a time from */
    /* By device of the trace: its figures, if they are known, and the launches
     * there once any is asked for. */
    const struct device *recorders[TRACE_MAX_DEVICES];
    struct works *recorded[TRACE_MAX_DEVICES];
    GPtrArray *loaded, *loaded_works;
    double *measured_ns; /* by call that has a usable time */
};

static void find_recorders(struct planner *planner)
{
    const struct trace *trace = planner->launches->trace;
    const struct device *target = planner->launches->device;

    for (guint i = 0; i < trace->devices->len; i++) {
        const struct trace_device *device = TRACE_AT(trace, device, i);

        if (!device->model)
            continue;
        if (g_strcmp0(device->model, target->model) == 0) {
            planner->recorders[i] =
                target->original ? target->original : target;
        } else if (!device->is_cpu) {
            g_ptr_array_add(planner->loaded, device_load_model(device->model));
            planner->recorders[i] =
                planner->loaded->pdata[planner->loaded->len - 1];
        }
        /* Some names cover several cards, or a slice of one. */
        if (planner->recorders[i] && device->units > 0 &&
            device->units != planner->recorders[i]->compute.units)
            planner->recorders[i] = NULL;
    }
}

/* A CPU's time says nothing about any other device. */
static bool has_usable_time(const struct planner *planner,
                            const struct trace_call *call)
{
    const struct trace *trace = planner->launches->trace;
    uint32_t device = trace_device_of(trace, call);

    return call->ran_ns >= 0 && (!TRACE_AT(trace, device, device)->is_cpu ||
                                 planner->recorders[device]);
}

/* For a call whose recorder is known. */
static struct works *recorded_works(struct planner *planner,
                                    const struct trace_call *call)
{
    const struct launches *launches = planner->launches;
    uint32_t device = trace_device_of(launches->trace, call);

    if (planner->recorders[device] == launches->device)
        return launches->works;
    if (!planner->recorded[device]) {
        planner->recorded[device] =
            works_new(planner->recorders[device], launches->trace);
        g_ptr_array_add(planner->loaded_works, planner->recorded[device]);
    }
    return planner->recorded[device];
}

/* The times of a GPU whose figures are unknown stand as they are. */
static void find_measured(struct planner *planner)
{
    const struct trace *trace = planner->launches->trace;
    g_autoptr(GArray) known =
        g_array_new(FALSE, FALSE, sizeof(struct measured_launch));

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        struct measured_launch measured = {i, call->detail, NULL};
        uint32_t *timed_call;

        if (call->op != TRACE_LAUNCH || !has_usable_time(planner, call))
            continue;
        timed_call =
            &planner->timed_calls[trace_launch_of(trace, call)->kernel];
        *timed_call = MIN(*timed_call, i);
        planner->measured_ns[i] = (double)call->ran_ns;
        if (!planner->recorders[trace_device_of(trace, call)])
            continue;
        measured.works = recorded_works(planner, call);
        works_add(recorded_works(planner, call), call->detail, NULL);
        g_array_append_val(known, measured);
    }
    measured_find_alone(trace, known, planner->measured_ns,
                        planner->launches->overtakes);
}

static struct launch_time profiled_time(struct planner *planner, uint32_t index)
{
    const struct launches *launches = planner->launches;
    const struct trace *trace = launches->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    const struct trace_launch *launch = trace_launch_of(trace, call);
    const struct device *recorder =
        planner->recorders[trace_device_of(trace, call)];
    double modelled_ns = works_modelled_ns(launches->works, call->detail);

    if (!TRACE_AT(trace, profile, launch->profile)->name)
        return (struct launch_time){modelled_ns, LAUNCH_DESCRIBED, false};
    if (call->ran_ns >= 0 && recorder == launches->device)
        return (struct launch_time){planner->measured_ns[index],
                                    LAUNCH_MEASURED, false};
    if (call->ran_ns < 0 || !recorder ||
        !works_add(recorded_works(planner, call), call->detail, NULL))
        return (struct launch_time){modelled_ns, LAUNCH_PROFILED, false};
    return (struct launch_time){
        planner->measured_ns[index] * modelled_ns /
            works_modelled_ns(recorded_works(planner, call), call->detail),
        LAUNCH_SCALED, false};
}

/* Whether an imported launch ran on the target's GPU before its figures were
 * changed, with a known grid. */
static bool can_count_waves(const struct planner *planner,
                            const struct trace_call *call)
{
    const struct trace *trace = planner->launches->trace;
    const struct device *original = planner->launches->device->original;
    struct trace_launch room;
    struct kernel_work work;

    return trace->origin.tool && original &&
           shapes_whole_launch(trace, call->detail, &room)->shape.group[0] >
               0 &&
           planner->recorders[trace_device_of(trace, call)] == original &&
           kernel_work_of(original, trace, call->detail, &work, NULL);
}

static struct launch_time find_time(struct planner *planner, uint32_t index)
{
    const struct launches *launches = planner->launches;
    const struct trace *trace = launches->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    struct trace_launch room;
    const struct trace_launch *launch =
        shapes_whole_launch(trace, call->detail, &room);
    const struct trace_kernel *kernel = TRACE_AT(trace, kernel, launch->kernel);
    uint32_t *timed_call = &planner->timed_calls[launch->kernel];
    int64_t written_ns =
        launch->time_ns >= 0 ? launch->time_ns : kernel->time_ns;

    if (has_usable_time(planner, call))
        *timed_call = index;
    if (launch->shape.is_empty)
        return (struct launch_time){0, LAUNCH_EMPTY, false};
    if (written_ns >= 0)
        return (struct launch_time){(double)written_ns, LAUNCH_WRITTEN, true};
    if (kernel->group_time_ns >= 0)
        return (struct launch_time){
            works_modelled_ns(launches->works, call->detail), LAUNCH_WRITTEN,
            false};
    if (launch->profile != TRACE_NONE)
        return profiled_time(planner, index);
    if (*timed_call != index && !(call->flags & TRACE_UNFINISHED))
        return (struct launch_time){0, LAUNCH_UNKNOWN, true};
    if (*timed_call == TRACE_NONE)
        return (struct launch_time){0, LAUNCH_LEFT_OUT, true};
    if (*timed_call == index && can_count_waves(planner, call))
        return (struct launch_time){
            planner->measured_ns[index] *
                measured_scale(launches->device, trace, call->detail).waves,
            LAUNCH_BY_WAVES, true};
    call = TRACE_AT(trace, call, *timed_call);
    return (struct launch_time){
        planner->measured_ns[*timed_call],
        planner->recorders[trace_device_of(trace, call)] == launches->device
            ? LAUNCH_MEASURED
            : LAUNCH_UNSCALED,
        true};
}

static bool find_work(const struct launches *launches,
                      const struct trace_call *call, GError **error)
{
    if (works_add(launches->works, call->detail, error))
        return true;
    g_prefix_error(error, "%s:%u: cannot launch %s: it does not fit %s: ",
                   launches->trace->path, call->line,
                   trace_call_subject(launches->trace, call),
                   launches->device->name);
    return false;
}

static bool plan(struct planner *planner, GError **error)
{
    const struct trace *trace = planner->launches->trace;

    if (!replay_find_basis(planner->launches, error))
        return false;
    find_recorders(planner);
    find_measured(planner);
    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        if (call->op != TRACE_LAUNCH)
            continue;
        if (!find_work(planner->launches, call, error))
            return false;
        planner->launches->times[i] = find_time(planner, i);
    }
    return true;
}

struct launches *launches_new_partial(const struct device *device,
                                      const struct trace *trace, GError **error)
{
    g_autoptr(Launches) launches = g_new(struct launches, 1);
    g_autofree uint32_t *timed_calls = trace_new_indices(trace->kernels->len);
    g_autoptr(GPtrArray) loaded =
        g_ptr_array_new_with_free_func((GDestroyNotify)device_free);
    g_autoptr(GPtrArray) loaded_works =
        g_ptr_array_new_with_free_func((GDestroyNotify)works_free);
    g_autofree double *measured_ns = g_new(double, trace->calls->len);
    struct planner planner = {launches, timed_calls, .loaded = loaded,
                              .loaded_works = loaded_works,
                              .measured_ns = measured_ns};

    *launches = (struct launches){device,
                                  trace,
                                  works_new(device, trace),
                                  g_new0(struct launch_time, trace->calls->len),
                                  NULL,
                                  NULL,
                                  g_new0(bool, trace->calls->len)};
    return plan(&planner, error) ? g_steal_pointer(&launches) : NULL;
}

static void refuse(const struct trace *trace, const struct trace_call *call,
                   GError **error)
{
    uint32_t kernel = trace_launch_of(trace, call)->kernel;
    const char *reason =
        call->ran_ns < 0
            ? "nothing says how long it takes"
            : "it ran on a CPU, which says nothing about a GPU, and "
              "has no profile (see \"cpsim profile --help\")";
    g_autofree char *failure = NULL;

    for (guint i = 0; i < trace->faults->len && !failure; i++)
        if (TRACE_AT(trace, fault, i)->kernel == kernel &&
            TRACE_AT(trace, fault, i)->kind >= WORK_CRASH)
            failure = trace_describe_fault(trace, TRACE_AT(trace, fault, i));
    (void)FAIL(error,
               "%s:%u: cannot launch %s: %s; expected time=, group-time= or "
               "phases on kernel %s",
               trace->path, call->line, trace_call_subject(trace, call),
               failure ? failure : reason,
               TRACE_AT(trace, kernel, kernel)->name);
}

struct launches *launches_new(const struct device *device,
                              const struct trace *trace, GError **error)
{
    g_autoptr(Launches) launches = launches_new_partial(device, trace, error);

    for (uint32_t i = 0; launches && i < trace->calls->len; i++) {
        if (launches->times[i].source == LAUNCH_UNKNOWN) {
            refuse(trace, TRACE_AT(trace, call, i), error);
            return NULL;
        }
    }
    return g_steal_pointer(&launches);
}

void launches_free(struct launches *launches)
{
    if (!launches)
        return;
    works_free(launches->works);
    g_free(launches->times);
    device_free(launches->basis);
    g_free(launches->copies_ns);
    g_free(launches->overtakes);
    g_free(launches);
}

struct kernel_work launches_work(const struct launches *launches, uint32_t call)
{
    uint32_t detail = TRACE_AT(launches->trace, call, call)->detail;
    const struct launch_time *time = &launches->times[call];
    struct kernel_work work = works_of(launches->works, detail);
    double scale;

    if (time->source == LAUNCH_EMPTY)
        return work;
    if (time->is_whole || time->alone_ns < KERNEL_SHORTEST_GROUP_NS) {
        kernel_spread_time(launches->device, &work, time->alone_ns);
        return work;
    }
    /* A launch that was faster than the model says cannot have moved as much.
     */
    scale = time->alone_ns / works_modelled_ns(launches->works, detail);
    work.group_ns *= scale;
    work.group_bytes *= MIN(1, scale);
    return work;
}
