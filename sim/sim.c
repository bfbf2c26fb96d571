/* Sets a simulation up, runs it and takes it down. */
#include "sim/sim.h"

#include "models/driver.h"
#include "models/host_caches.h"
#include "sim/platform.h"
#include "sim/state.h"
#include "traces/pages.h"

/* Going backwards leaves each thread and each queue at its first call. */
static void start_nodes(struct sim *sim)
{
    bool has_driver_edges = false, has_user_events = false, can_fetch = false;

    for (uint32_t i = sim->trace->calls->len; i-- > 0;) {
        const struct trace_call *call = TRACE_AT(sim->trace, call, i);

        sim->nodes[i] =
            (struct node){.first_waiter = TRACE_NONE,
                          .is_flushed = !sim->device->driver.waits_for_flush ||
                                        !trace_is_command(call->op)};
        sim->threads[call->thread].call = i;
        if (call->queue != TRACE_NONE)
            sim->first_unflushed[call->queue] = i;
        has_driver_edges |= sim->driver_edges[i] != TRACE_NONE;
        has_user_events |= call->op == TRACE_USER_EVENT;
        can_fetch |= call->op == TRACE_MAP || call->op == TRACE_MIGRATE;
    }
    if (!can_fetch)
        moves_skip_uninitialised(sim->moves, sim->trace);
    if (has_user_events)
        sim->holds = driver_holds(sim->device, sim->trace, sim->order);
    if (!has_driver_edges)
        g_clear_pointer(&sim->driver_edges, g_free);
}

static void add_optional_state(struct sim *sim)
{
    const struct trace *trace = sim->trace;

    if (trace->threads->len > 1) {
        sim->next_in_thread = trace_link_calls(trace, TRACE_NEXT_IN_THREAD);
        sim->previous_in_queue =
            trace_link_calls(trace, TRACE_PREVIOUS_IN_QUEUE);
    }
    if (trace->threads->len > 1 && sim->is_lock_step)
        sim->actives_ns = g_new0(int64_t, trace->calls->len);
    if (sim->device->driver.waits_for_flush) {
        sim->next_in_queue = trace_link_calls(trace, TRACE_NEXT_IN_QUEUE);
        sim->flushed_ns = g_new0(int64_t, trace->calls->len);
    }
    if (sim->channels)
        sim->timeline->previous_in_channel =
            trace_new_indices(trace->calls->len);
}

/* On equal dates hosts go first, then engines, then the command processor, so
 * that it sees every command of that date before it chooses among them. */
static void add_actors(struct sim *sim)
{
    for (guint i = 0; i < sim->trace->threads->len; i++) {
        struct host_thread *thread = &sim->threads[i];

        *thread = (struct host_thread){
            .sim = sim,
            .actor = agenda_add(sim->agenda, "host thread", host_run, thread),
            .call = TRACE_NONE};
        agenda_wake(thread->actor, 0);
    }
    for (guint i = 0; i < sim->trace->devices->len; i++) {
        struct sim_device *device = &sim->devices[i];

        device->traffic = traffic_new(sim->device);
        device->dispatcher = dispatcher_new(sim, device->traffic);
        device->copy_engines = copy_engines_new(sim, device->traffic);
    }
    sim->processor = agenda_add_engine(sim->agenda, &processor_engine, sim);
}

struct sim *sim_new(const struct sim_input *input)
{
    const struct trace *trace = input->trace;
    struct sim *sim = g_new(struct sim, 1);

    *sim =
        (struct sim){.trace = trace,
                     .order = input->order,
                     .device = input->device,
                     .timeline = timeline_new(trace),
                     .agenda = agenda_new(input->is_lock_step),
                     .nodes = g_new(struct node, trace->calls->len),
                     .threads = g_new(struct host_thread, trace->threads->len),
                     .devices = g_new(struct sim_device, trace->devices->len),
                     .driver_edges = driver_edges(input->device, trace),
                     .uploads = driver_uploads(input->device, trace),
                     .copy_rates = host_caches_rates(input->device, trace),
                     .channels = driver_shared_channels(input->device, trace),
                     .last_in_channel = trace_new_indices(trace->queues->len),
                     .first_unflushed = trace_new_indices(trace->queues->len),
                     .first_woken = TRACE_NONE,
                     .moves = moves_new(trace)};
    sim->shares_lock = trace->threads->len > 1 &&
                       input->device->driver.has_lock && !trace_is_cuda(trace);
    sim->holds_lock =
        sim->shares_lock && driver_holds_lock(input->device, trace);
    sim->has_late_callbacks =
        trace->threads->len > 1 && input->device->driver.callback_period_ns > 0;
    add_actors(sim);
    start_nodes(sim);
    /* Only in channels, flushes, user events and callbacks does it matter which
     * thread came first. */
    sim->is_lock_step =
        input->is_lock_step || sim->has_late_callbacks ||
        (trace->threads->len > 1 && (sim->channels || sim->holds ||
                                     input->device->driver.waits_for_flush));
    add_optional_state(sim);
    return sim;
}

void sim_free(struct sim *sim)
{
    if (!sim)
        return;
    for (guint i = 0; i < sim->trace->devices->len; i++) {
        traffic_free(sim->devices[i].traffic);
        dispatcher_free(sim->devices[i].dispatcher);
        g_free(sim->devices[i].copy_engines);
    }
    agenda_free(sim->agenda);
    moves_free(sim->moves);
    processor_clear(sim);
    g_free(sim->nodes);
    g_free(sim->threads);
    g_free(sim->devices);
    g_free(sim->driver_edges);
    g_free(sim->uploads);
    g_free(sim->holds);
    g_free(sim->next_in_thread);
    g_free(sim->previous_in_queue);
    g_free(sim->next_in_queue);
    g_free(sim->flushed_ns);
    g_free(sim->actives_ns);
    g_free(sim->copy_rates);
    g_free(sim->channels);
    g_free(sim->last_in_channel);
    g_free(sim->first_unflushed);
    timeline_free(sim->timeline);
    g_free(sim);
}

static bool check_buffers(const struct sim *sim, GError **error)
{
    const struct device *device = sim->device;

    for (guint i = 0; i < sim->trace->buffers->len; i++) {
        const struct trace_buffer *buffer = TRACE_AT(sim->trace, buffer, i);

        if (buffer->bytes > device->memory.bytes &&
            !(buffer->flags & TRACE_HOST_ALLOCATED))
            return FAIL(error,
                        "%s: buffer %s does not fit %s: it holds %s, but "
                        "memory.size is %s",
                        sim->trace->path, buffer->name, device->name,
                        quantity_format_size(buffer->bytes).text,
                        quantity_format_size(device->memory.bytes).text);
    }
    return true;
}

static bool find_makespan(const struct sim *sim, GError **error)
{
    struct timeline *timeline = sim->timeline;

    for (guint i = 0; i < sim->trace->calls->len; i++) {
        const struct timeline_call *call = &timeline->calls[i];

        timeline->makespan_ns =
            MAX(timeline->makespan_ns, MAX(call->returned_ns, call->end_ns));
    }
    return (double)timeline->makespan_ns < QUANTITY_MAX ||
           FAIL(error, "%s: the run is over the limit of 104 days (2^53 ns)",
                sim->trace->path);
}

static void *prepare_timeline(void *data)
{
    const struct sim *sim = data;

    pages_prepare(sim->timeline->calls,
                  sim->trace->calls->len * sizeof *sim->timeline->calls);
    return NULL;
}

static void run_actors(struct sim *sim)
{
    GThread *helper = sim->trace->calls->len >= TRACE_CALLS_WORTH_A_THREAD
                          ? g_thread_new("pages", prepare_timeline, sim)
                          : NULL;

    agenda_run(sim->agenda);
    if (helper)
        g_thread_join(helper);
}

struct timeline *sim_finish(struct sim *sim, const struct launches *launches,
                            GError **error)
{
    struct timeline *timeline = NULL;

    sim->launches = launches;
    sim->wake_ns = replay_wake_ns(launches);
    if (check_buffers(sim, error) && platform_start(error)) {
        run_actors(sim);
        if (deadlock_check(sim, error) && find_makespan(sim, error))
            timeline = g_steal_pointer(&sim->timeline);
    }
    sim_free(sim);
    return timeline;
}

struct timeline *sim_run(const struct sim_input *input, GError **error)
{
    return sim_finish(sim_new(input), input->launches, error);
}
