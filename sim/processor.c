/* The actor of the command processor: it takes the commands that are free to
 * run, in the order of their dates, and hands each to an engine. */
#include "sim/state.h"

/* The event's delay becomes the wait until the worker takes it up. */
void processor_let_go(struct sim *sim, uint32_t user_event)
{
    double *delay_ns = &sim->holds[user_event].delay_ns;
    int64_t set_ns = sim->timeline->calls[user_event].start_ns;
    double taken_ns = fmax((double)set_ns + sim->device->host.user_event_ns,
                           (double)sim->worker_ns);

    sim->worker_ns = sim_date(taken_ns + *delay_ns);
    *delay_ns = taken_ns - (double)set_ns;
}

/* A command that the worker sends late finds its prerequisites complete. */
static void await_worker(struct sim *sim, uint32_t index)
{
    const struct driver_hold *hold = &sim->holds[index];
    int64_t sent_ns =
        sim_date((double)sim->timeline->calls[hold->user_event].complete_ns +
                 sim->holds[hold->user_event].delay_ns + hold->delay_ns);

    if (sent_ns > sim->timeline->calls[index].start_ns)
        sim->nodes[index].lane = LATENCY_HOST;
    progress_charge(sim, index, TIMELINE_LATENCY, sent_ns);
}

void processor_receive(struct sim *sim, uint32_t index)
{
    const struct trace_call *call = TRACE_AT(sim->trace, call, index);
    const struct timeline_call *times = &sim->timeline->calls[index];
    struct node *node = &sim->nodes[index];
    struct latency latency = latency_of(sim->device, sim->trace, call);
    double delay_ns;

    if (sim_is_held(sim, index))
        await_worker(sim, index);
    delay_ns = replay_latency_ns(sim->launches, call, &latency, node->lane);
    if (latency.lane == LATENCY_WORKER_READS && node->lane == LATENCY_HOST &&
        !trace_is_cuda(sim->trace))
        delay_ns += latency_idle_read_ns(sim->device, sim->trace, call);
    if (latency.lane == LATENCY_READS && !trace_is_cuda(sim->trace))
        delay_ns += latency_short_wait_ns(
            sim->device, node->lane, latency.lane,
            (double)(times->start_ns - times->enqueued_ns));
    progress_charge(sim, index, TIMELINE_LATENCY,
                    sim_date((double)times->start_ns + delay_ns));
    if (latency.lane != LATENCY_HOST)
        node->lane = (uint8_t)latency.lane;
    heap_push(&sim->arrivals,
              (struct heap_entry){(double)times->start_ns, index, 0});
    agenda_wake(sim->processor, (double)times->start_ns);
}

static void take_arrival(void *data)
{
    struct sim *sim = data;
    struct heap *arrivals = &sim->arrivals;

    if (arrivals->count > 0 &&
        arrivals->entries[0].date_ns <= agenda_now_ns(sim->agenda)) {
        uint32_t call = heap_pop(arrivals).index;

        moves_request(sim, call);
        if (sim->nodes[call].moves_awaited == 0)
            processor_issue(sim, call);
    }
    if (arrivals->count > 0)
        agenda_wake(sim->processor, arrivals->entries[0].date_ns);
}

const struct agenda_engine processor_engine = {"command processor",
                                               take_arrival, NULL};

/* The caller sets its copy or its work. */
static struct job *take_job(struct sim *sim, uint32_t call, uint32_t move,
                            uint32_t device)
{
    struct job *job =
        sim->spare_jobs ? sim->spare_jobs->data : g_new(struct job, 1);

    if (sim->spare_jobs)
        sim->spare_jobs = sim->spare_jobs->next;
    job->link = (GList){.data = job};
    job->call = call;
    job->move = move;
    job->device = device;
    job->flow.owner = NULL;
    job->is_exclusive = false;
    return job;
}

static void drop_job(struct sim *sim, struct job *job)
{
    job->link.next = sim->spare_jobs;
    sim->spare_jobs = &job->link;
}

void processor_clear(struct sim *sim)
{
    while (sim->spare_jobs)
        g_free(take_job(sim, 0, 0, 0));
    g_free(sim->arrivals.entries);
}

static void route(struct sim *sim, struct job *job)
{
    const struct sim_device *device = &sim->devices[job->device];
    bool is_on_device = job->copy.route == COPY_ON_DEVICE;

    if (!is_on_device && sim->device->copy_engines > 0) {
        copy_engines_submit(device->copy_engines, job);
        return;
    }
    /* The compute units do the other copies, as one group that holds no
     * slot. */
    if (job->copy.bytes > 0) {
        job->launch.work =
            (struct kernel_work){.groups = 1,
                                 .group_ns = copy_time_ns(job->copy),
                                 .group_bytes = job->copy.bytes};
        job->is_exclusive = !is_on_device;
    }
    dispatcher_submit(device->dispatcher, job);
}

static inline double plan_job(const struct sim *sim, struct job *job)
{
    const struct trace_call *call = TRACE_AT(sim->trace, call, job->call);

    if (call->op == TRACE_LAUNCH) {
        job->copy = (struct copy_plan){.route = COPY_ON_DEVICE};
        job->launch.work = launches_work(sim->launches, job->call);
        return sim->launches->times[job->call].alone_ns;
    }
    job->launch.work.groups = 0;
    job->copy = copy_plan_of(sim->device, sim->trace, call);
    if (sim->copy_rates && sim->copy_rates[job->call] > 0)
        job->copy.bytes_per_ns = sim->copy_rates[job->call];
    if (call->op == TRACE_MAP &&
        !moves_is_on_a_device(sim,
                              trace_transfer_of(sim->trace, call).place.buffer))
        job->copy.bytes = 0;
    if (sim->launches->copies_ns)
        job->copy = replay_copy(sim->launches, job->call, job->copy);
    return copy_time_ns(job->copy);
}

/* Its moves are over, unless the device has no engines to wait for. */
static void end_migration(struct sim *sim, uint32_t index)
{
    struct timeline_call *times = &sim->timeline->calls[index];
    int64_t end_ns =
        sim->device->has_contention
            ? sim_now_ns(sim)
            : sim_date((double)(times->start_ns + times->alone_ns));

    /* The moves of several buffers overlap each other. */
    times->alone_ns = MIN(times->alone_ns, end_ns - times->start_ns);
    progress_end(sim, index, end_ns);
}

void processor_issue(struct sim *sim, uint32_t index)
{
    const struct trace_call *call = TRACE_AT(sim->trace, call, index);
    struct timeline_call *times = &sim->timeline->calls[index];
    struct job *job;

    if (call->op == TRACE_MIGRATE) {
        end_migration(sim, index);
        return;
    }
    if (sim_uploads(sim, index)) {
        sim->threads[call->thread].awaits_upload = false;
        agenda_wake(sim->threads[call->thread].actor,
                    agenda_now_ns(sim->agenda));
    }
    job = take_job(sim, index, TRACE_NONE, trace_device_of(sim->trace, call));
    progress_charge(sim, index, TIMELINE_MOVE, sim_now_ns(sim));
    times->alone_ns = sim_date(plan_job(sim, job));
    if (job->copy.means != COPY_INLINE &&
        (job->copy.bytes > 0 || job->launch.work.groups > 0)) {
        if (sim->device->has_contention && !sim->launches->overtakes[index]) {
            route(sim, job);
            return;
        }
        times->engine =
            job->copy.route == COPY_ON_DEVICE
                ? TIMELINE_COMPUTE
                : TIMELINE_FIRST_COPY_ENGINE +
                      copy_route_uses(job->copy.route, COPY_LINK_READS);
    }
    drop_job(sim, job);
    progress_end(sim, index,
                 sim_date((double)(times->start_ns + times->alone_ns)));
}

static struct timeline_move *move_at(const struct sim *sim, uint32_t move)
{
    return &g_array_index(sim->timeline->moves, struct timeline_move, move);
}

void processor_issue_move(struct sim *sim, uint32_t move, struct copy_plan copy)
{
    struct job *job =
        take_job(sim, TRACE_NONE, move, move_at(sim, move)->device);

    job->copy = copy;
    route(sim, job);
}

void processor_note_start(struct sim *sim, const struct job *job,
                          unsigned engine, enum timeline_reason reason)
{
    if (job->move != TRACE_NONE) {
        move_at(sim, job->move)->start_ns = sim_now_ns(sim);
        move_at(sim, job->move)->engine = engine;
    } else {
        progress_charge(sim, job->call, reason, sim_now_ns(sim));
        sim->timeline->calls[job->call].engine = (uint8_t)engine;
    }
}

void processor_note_report(struct sim *sim, uint32_t index)
{
    const struct trace_call *call = TRACE_AT(sim->trace, call, index);
    struct timeline_call *times = &sim->timeline->calls[index];
    struct latency latency;
    int64_t sent_ns, latency_ns, early_ns = 0;

    if (call->op != TRACE_LAUNCH || !latency_is_profiled(sim->trace, call))
        return;
    latency = latency_of(sim->device, sim->trace, call);
    sent_ns = timeline_sent_ns(times);
    latency_ns = timeline_wait_ns(times, TIMELINE_LATENCY);
    /* In an idle queue the first timestamp is taken before the rest comes. A
     * wait for the hardware keeps its place and its reason. */
    if (times->start_ns == sent_ns + latency_ns)
        early_ns =
            sim_date(latency.own_ns +
                     (sent_ns > times->enqueued_ns ? 0 : latency.timestamp_ns));
    early_ns = MIN(early_ns, latency_ns);
    timeline_add_wait(sim->timeline, times, TIMELINE_LATENCY, -early_ns);
    times->alone_ns += early_ns + times->complete_ns - times->end_ns;
    times->end_ns = times->complete_ns;
}

void processor_note_end(struct sim *sim, struct job *job)
{
    if (job->move != TRACE_NONE) {
        move_at(sim, job->move)->end_ns = sim_now_ns(sim);
        moves_note_end(sim, job->move);
    } else {
        progress_end(sim, job->call, sim_now_ns(sim));
    }
    drop_job(sim, job);
}
