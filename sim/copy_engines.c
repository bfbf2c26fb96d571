/* The actors of a device's copy engines. One engine serves both directions;
 * of several, the even ones write and the odd ones read. */
#include "sim/state.h"

struct engine {
    struct copy_engines *all;
    struct agenda_actor *actor;
    struct job *job; /* under way, or NULL */
    double end_ns, bytes_per_ns;
    unsigned number;
    bool is_busy;
};

struct copy_engines {
    struct sim *sim;
    struct traffic *traffic;
    GQueue waiting[2];
    struct engine engines[DEVICE_MAX_COPY_ENGINES];
};

static GQueue *waiting_for(const struct engine *engine)
{
    return &engine->all->waiting[engine->number % 2];
}

/* Others may have changed the rate. */
static void plan_end(struct engine *engine, double left_bytes)
{
    engine->bytes_per_ns = engine->job->flow.granted_bytes_per_ns;
    engine->end_ns = agenda_now_ns(engine->all->sim->agenda) +
                     left_bytes / engine->bytes_per_ns;
    agenda_wake(engine->actor, engine->end_ns);
}

static void start(struct engine *engine)
{
    struct copy_engines *all = engine->all;
    struct job *job = engine->job =
        g_queue_pop_head_link(waiting_for(engine))->data;

    processor_note_start(all->sim, job,
                         TIMELINE_FIRST_COPY_ENGINE + engine->number,
                         TIMELINE_COPY_ENGINE);
    job->flow =
        (struct traffic_flow){engine->actor, job->copy.bytes_per_ns, 0,
                              job->copy.route, job->copy.means == COPY_STAGED};
    traffic_add(all->traffic, &job->flow);
    traffic_share(all->traffic);
    plan_end(engine, job->copy.bytes);
}

static bool is_under_way(const struct engine *engine)
{
    return engine->job &&
           agenda_now_ns(engine->all->sim->agenda) < engine->end_ns;
}

static bool takes_up(const void *data)
{
    return !is_under_way(data) && waiting_for(data)->length > 0;
}

static void step(void *data)
{
    struct engine *engine = data;
    struct copy_engines *all = engine->all;

    if (is_under_way(engine)) {
        plan_end(engine, (engine->end_ns - agenda_now_ns(all->sim->agenda)) *
                             engine->bytes_per_ns);
        return;
    }
    if (engine->job) {
        traffic_remove(all->traffic, &engine->job->flow);
        traffic_share(all->traffic);
        processor_note_end(all->sim, g_steal_pointer(&engine->job));
    }
    engine->is_busy = waiting_for(engine)->length > 0;
    if (engine->is_busy)
        start(engine);
}

static const struct agenda_engine copy_engine = {"copy engine", step, takes_up};

struct copy_engines *copy_engines_new(struct sim *sim, struct traffic *traffic)
{
    struct copy_engines *all = g_new0(struct copy_engines, 1);

    all->sim = sim;
    all->traffic = traffic;
    for (unsigned i = 0; i < sim->device->copy_engines; i++) {
        struct engine *engine = &all->engines[i];

        engine->all = all;
        engine->number = i;
        engine->actor = agenda_add_engine(sim->agenda, &copy_engine, engine);
    }
    return all;
}

void copy_engines_submit(struct copy_engines *engines, struct job *job)
{
    uint64_t count = engines->sim->device->copy_engines;
    unsigned side =
        count > 1 && copy_route_uses(job->copy.route, COPY_LINK_READS);

    g_queue_push_tail_link(&engines->waiting[side], &job->link);
    for (unsigned i = side; i < count; i += 2) {
        if (!engines->engines[i].is_busy) {
            engines->engines[i].is_busy = true;
            agenda_notify(engines->engines[i].actor);
            return;
        }
    }
}
