#include "models/replay.h"

#include "devices/load.h"
#include "models/call_cost.h"
#include "models/measured.h"

#include <math.h>

char *replay_machine(const struct trace *trace)
{
    const char *machine = trace->origin.machine;
    g_autofree char *folder = NULL, *name = NULL;

    if (!machine || !g_path_is_absolute(machine) ||
        g_file_test(machine, G_FILE_TEST_EXISTS))
        return g_strdup(machine);
    folder = g_path_get_dirname(trace->path);
    name = g_path_get_basename(machine);
    return g_build_filename(folder, name, NULL);
}

bool replay_find_basis(struct launches *launches, GError **error)
{
    const struct trace *trace = launches->trace;
    const char *model =
        trace->devices->len ? TRACE_AT(trace, device, 0)->model : NULL;
    g_autofree char *machine = replay_machine(trace);

    if (!trace_is_cuda(trace))
        return true;
    if (machine && !(launches->basis = device_load(machine, error))) {
        g_prefix_error(
            error, "%s: the machine that it was recorded on: ", trace->path);
        return false;
    }
    if (!launches->basis && model)
        launches->basis = device_load_model(model);
    if (launches->basis)
        launches->copies_ns = measured_copies_ns(trace, launches->basis);
    return true;
}

static double scaled(double measured_ns, double target_ns, double basis_ns)
{
    return basis_ns > 0 ? measured_ns * target_ns / basis_ns : measured_ns;
}

/* With no basis the measurements stand as they are. */
static const struct device *basis_of(const struct launches *launches)
{
    return launches->basis ? launches->basis : launches->device;
}

double replay_call_ns(const struct launches *launches,
                      const struct trace_call *call)
{
    double model_ns = call_cost_ns(launches->device, launches->trace, call);
    uint32_t cost_ns = trace_aside_of(launches->trace, call)->cost_ns;

    return cost_ns == 0 ? model_ns
                        : scaled(cost_ns, model_ns,
                                 call_cost_ns(basis_of(launches),
                                              launches->trace, call));
}

static double delay_ns(const struct device *device,
                       const struct latency *latency, enum latency_lane after)
{
    return latency_between_ns(device, after, latency->lane) +
           latency->timestamp_ns + latency->own_ns;
}

double replay_latency_ns(const struct launches *launches,
                         const struct trace_call *call,
                         const struct latency *latency, enum latency_lane after)
{
    double model_ns = delay_ns(launches->device, latency, after);
    uint32_t measured_ns = trace_aside_of(launches->trace, call)->latency_ns;
    struct latency on_basis;

    if (measured_ns == 0)
        return model_ns;
    on_basis = latency_of(basis_of(launches), launches->trace, call);
    return scaled(measured_ns, model_ns,
                  delay_ns(basis_of(launches), &on_basis, after));
}

/* A measured latency runs from the very end of the command before. */
double replay_signal_ns(const struct launches *launches,
                        const struct trace_call *call)
{
    return trace_is_cuda(launches->trace)
               ? 0
               : latency_signal_ns(launches->device, call);
}

double replay_wake_ns(const struct launches *launches)
{
    double model_ns = launches->device->host.wake_ns;

    return trace_is_cuda(launches->trace)
               ? scaled((double)launches->trace->origin.wake_ns, model_ns,
                        basis_of(launches)->host.wake_ns)
               : model_ns;
}

/* A copy that beat the model keeps its lead in proportion. One that took longer
 * keeps the excess, which for a small copy is all latency. */
struct copy_plan replay_copy(const struct launches *launches, uint32_t call,
                             struct copy_plan plan)
{
    const struct trace *trace = launches->trace;
    double measured_ns = launches->copies_ns ? launches->copies_ns[call] : 0;
    double basis_ns;

    if (measured_ns == 0 || plan.bytes == 0)
        return plan;
    basis_ns = copy_time_ns(
        copy_plan_of(launches->basis, trace, TRACE_AT(trace, call, call)));
    /* The measurement has the effect of the host's cache in it. */
    plan = copy_plan_of(launches->device, trace, TRACE_AT(trace, call, call));
    if (measured_ns < basis_ns)
        plan.bytes *= measured_ns / basis_ns;
    else if (plan.route == COPY_ON_DEVICE)
        plan.bytes_per_ns =
            plan.bytes / (copy_time_ns(plan) + measured_ns - basis_ns);
    else /* The link is shared as measured_copies_ns took it to be. */
        plan.bytes += (measured_ns - basis_ns) * plan.bytes_per_ns;
    return plan;
}

double replay_bound_ns(const struct launches *launches, uint32_t call,
                       bool is_most)
{
    const struct trace *trace = launches->trace;
    struct measured_factors factors = measured_scale(
        launches->device, trace, TRACE_AT(trace, call, call)->detail);
    double (*pick)(double, double) = is_most ? fmax : fmin;

    return launches->times[call].alone_ns / factors.waves *
           pick(factors.waves, pick(factors.load, factors.memory));
}
