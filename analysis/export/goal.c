/* Writes a run as a GOAL schedule of one rank, in the syntax of LogGOPSim's
 * txt2bin.re. It has lengths and no dates: LogGOPSim finds those by itself. */
#include "analysis/export/export.h"

#include "analysis/export/rows.h"
#include "models/driver.h"

#include <inttypes.h>

/* LogGOPSim counts them in a byte. */
#define MAX_CPUS 255

/* The operations of a call, in their order. The first letter labels them. */
enum part {
    PART_HOST,   /* think time and the call's cost */
    PART_DELAY,  /* latency, and waits that GOAL cannot express */
    PART_RUN,    /* what the command takes alone */
    PART_SIGNAL, /* until others may follow */
    PART_WAKE,   /* until a blocked thread goes on */
    PARTS
};

static const char letters[PARTS] = {'h', 'd', 'r', 's', 'w'};

struct operation {
    int64_t start_ns, length_ns; /* in cpsim's run */
    uint32_t cpu;
    bool exists;
};

struct schedule {
    const struct export_source *source;
    struct operation (*operations)[PARTS]; /* by call */
    uint32_t *previous_in_thread, *previous_in_queue, *driver_edges;
    gzFile file;
};

static const struct timeline_call *times_of(const struct schedule *schedule,
                                            uint32_t call)
{
    return &schedule->source->timeline->calls[call];
}

typedef void visitor(struct schedule *schedule, uint32_t call, enum part part,
                     uint32_t other, enum part other_part);

/* What a thread waits for before it can think and make a call. */
static void visit_host(struct schedule *schedule, uint32_t index,
                       visitor *visit)
{
    const struct trace *trace = schedule->source->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);

    visit(schedule, index, PART_HOST, schedule->previous_in_thread[index],
          PART_WAKE);
    for (uint32_t i = 0; i < trace_think_from(trace, call).count; i++)
        visit(schedule, index, PART_HOST,
              trace_listed(trace, trace_think_from(trace, call), i), PART_WAKE);
    for (uint32_t i = 0; i <= call->waits.count; i++) {
        uint32_t other = i < call->waits.count
                             ? trace_listed(trace, call->waits, i)
                             : schedule->previous_in_queue[index];

        if (other != TRACE_NONE &&
            TRACE_AT(trace, call, other)->thread != call->thread)
            visit(schedule, index, PART_HOST, other, PART_HOST);
    }
}

/* A part that a call lacks stands for the one before it, but a thread that does
 * not block goes on from the call itself. */
static enum part existing(const struct schedule *schedule, uint32_t call,
                          enum part part)
{
    while (part != PART_HOST && !schedule->operations[call][part].exists)
        part = part == PART_WAKE ? PART_HOST : part - 1;
    return part;
}

static void raise_start(struct schedule *schedule, uint32_t call,
                        enum part part, uint32_t other, enum part other_part)
{
    int64_t *start_ns = &schedule->operations[call][part].start_ns;

    if (other != TRACE_NONE)
        *start_ns =
            MAX(*start_ns, other_part == PART_WAKE
                               ? times_of(schedule, other)->returned_ns
                               : times_of(schedule, other)->enqueued_ns);
}

static void put_requirement(struct schedule *schedule, uint32_t call,
                            enum part part, uint32_t other,
                            enum part other_part)
{
    if (other != TRACE_NONE)
        gzprintf(schedule->file, "%c%u requires %c%u\n", letters[part], call,
                 letters[existing(schedule, other, other_part)], other);
}

/* Kernels that fill the device take turns on it, as copies do on an engine. The
 * rest get whichever of the further cpus is free. */
static uint32_t engine_cpu(const struct export_source *source, uint32_t index)
{
    const struct device *device = source->launches->device;
    const struct trace_call *call = TRACE_AT(source->trace, call, index);
    bool is_launch = call->op == TRACE_LAUNCH;
    struct kernel_work work = is_launch
                                  ? launches_shared_work(source->launches, call)
                                  : (struct kernel_work){0};
    unsigned engine = source->timeline->calls[index].engine;

    if (!device->has_contention || source->launches->overtakes[index] ||
        engine == TIMELINE_NO_ENGINE ||
        (engine == TIMELINE_COMPUTE && !is_launch &&
         device->copy_engines > 0) ||
        (is_launch &&
         work.groups <
             device->compute.units * kernel_residency(&device->compute, &work)))
        return 0;
    return trace_device_of(source->trace, call) *
               (TIMELINE_COMPUTE + (uint32_t)device->copy_engines) +
           engine;
}

static void describe(struct schedule *schedule, uint32_t index)
{
    const struct export_source *source = schedule->source;
    const struct trace_call *call = TRACE_AT(source->trace, call, index);
    const struct timeline_call *times = times_of(schedule, index);
    struct operation *parts = schedule->operations[index];
    struct timeline_waits waits = timeline_waits_of(times);
    int64_t delay_ns = waits.ns[TIMELINE_FLUSH] + waits.ns[TIMELINE_CHANNEL] +
                       waits.ns[TIMELINE_LATENCY] + waits.ns[TIMELINE_MOVE];
    int64_t ready_ns = times->enqueued_ns + waits.ns[TIMELINE_QUEUE_ORDER] +
                       waits.ns[TIMELINE_EVENT] + waits.ns[TIMELINE_BARRIER] +
                       waits.ns[TIMELINE_DRIVER];
    bool is_command = trace_is_command(call->op);
    int64_t done_ns = is_command ? times->complete_ns : ready_ns;

    visit_host(schedule, index, raise_start);
    parts[PART_HOST].length_ns = times->enqueued_ns - parts[PART_HOST].start_ns;
    parts[PART_HOST].exists = true;
    if (times->outcome == TIMELINE_NEVER_RAN)
        return;
    parts[PART_DELAY] = (struct operation){
        ready_ns, delay_ns, 0,
        is_command || ready_ns > times->enqueued_ns ||
            source->order->firsts[index + 1] > source->order->firsts[index]};
    parts[PART_RUN] = (struct operation){times->start_ns, times->alone_ns, 0,
                                         times->alone_ns > 0};
    if (parts[PART_RUN].exists)
        parts[PART_RUN].cpu = engine_cpu(source, index);
    parts[PART_SIGNAL] =
        (struct operation){times->end_ns, done_ns - times->end_ns, 0,
                           is_command && done_ns > times->end_ns};
    parts[PART_WAKE] = (struct operation){
        done_ns, MAX(0, times->returned_ns - done_ns), 0,
        trace_blocks_host(call) ||
            (!is_command && times->returned_ns > times->enqueued_ns)};
}

/* Cpu 0 is for operations that take no time. */
static bool assign_cpus(struct schedule *schedule, GError **error)
{
    const struct trace *trace = schedule->source->trace;
    g_autoptr(GArray) stretches =
        g_array_new(FALSE, FALSE, sizeof(struct rows_stretch));
    uint32_t last_engine = 0, last = 0;

    for (uint32_t i = 0; i < trace->calls->len * PARTS; i++) {
        const struct operation *own =
            &schedule->operations[i / PARTS][i % PARTS];
        struct rows_stretch stretch = {own->start_ns,
                                       own->start_ns + own->length_ns,
                                       .call = i / PARTS, .part = i % PARTS};

        last = last_engine = MAX(last_engine, own->cpu);
        if (own->exists && own->length_ns > 0 && own->cpu == 0)
            g_array_append_val(stretches, stretch);
    }
    rows_assign(stretches);
    for (guint i = 0; i < stretches->len; i++) {
        const struct rows_stretch *stretch =
            &g_array_index(stretches, struct rows_stretch, i);
        uint32_t cpu = last_engine + 1 + stretch->row;

        schedule->operations[stretch->call][stretch->part].cpu = cpu;
        last = MAX(last, cpu);
    }
    return last < MAX_CPUS ||
           FAIL(error,
                "the run does %u things at once, but LogGOPSim has only %d "
                "cpus for a rank",
                last, MAX_CPUS - 1);
}

/* LogGOPSim would take those that wait for an engine in any order. */
static void put_engine_order(struct schedule *schedule)
{
    g_autoptr(GArray) runs =
        g_array_new(FALSE, FALSE, sizeof(struct rows_stretch));

    for (uint32_t i = 0; i < schedule->source->trace->calls->len; i++) {
        const struct operation *own = &schedule->operations[i][PART_RUN];
        struct rows_stretch run = {own->start_ns, own->start_ns, .call = i};

        if (own->exists && (run.lane = engine_cpu(schedule->source, i)) > 0)
            g_array_append_val(runs, run);
    }
    rows_assign(runs);
    for (guint i = 1; i < runs->len; i++) {
        const struct rows_stretch *run =
            &g_array_index(runs, struct rows_stretch, i);

        if (run[-1].lane == run->lane)
            put_requirement(schedule, run->call, PART_RUN, run[-1].call,
                            PART_RUN);
    }
}

static void put_call(struct schedule *schedule, uint32_t index)
{
    const struct order *order = schedule->source->order;
    const struct operation *parts = schedule->operations[index];

    visit_host(schedule, index, put_requirement);
    for (enum part part = PART_DELAY; part < PARTS; part++)
        if (parts[part].exists)
            put_requirement(schedule, index, part, index, part - 1);
    if (!parts[PART_DELAY].exists)
        return;
    for (uint32_t i = order->firsts[index]; i < order->firsts[index + 1]; i++)
        put_requirement(schedule, index, PART_DELAY, order->edges[i].from,
                        PART_SIGNAL);
    put_requirement(schedule, index, PART_DELAY, schedule->driver_edges[index],
                    PART_SIGNAL);
}

bool export_goal(const struct export_source *source, gzFile file,
                 GError **error)
{
    const struct trace *trace = source->trace;
    g_autofree void *operations =
        g_malloc0_n(trace->calls->len, PARTS * sizeof(struct operation));
    g_autofree uint32_t *in_thread =
        trace_link_calls(trace, TRACE_PREVIOUS_IN_THREAD);
    g_autofree uint32_t *in_queue =
        trace_link_calls(trace, TRACE_PREVIOUS_IN_QUEUE);
    g_autofree uint32_t *edges = driver_edges(source->launches->device, trace);
    struct schedule schedule = {source,   operations, in_thread,
                                in_queue, edges,      file};

    for (uint32_t i = 0; i < trace->calls->len; i++)
        describe(&schedule, i);
    if (!assign_cpus(&schedule, error))
        return false;
    gzputs(file, "num_ranks 1\n\nrank 0 {\n");
    /* A label must be defined before it is used. */
    for (uint32_t i = 0; i < trace->calls->len * PARTS; i++) {
        const struct operation *own =
            &schedule.operations[i / PARTS][i % PARTS];

        if (own->exists)
            gzprintf(file, "%c%u: calc %" PRId64 " cpu %u\n",
                     letters[i % PARTS], i / PARTS, own->length_ns, own->cpu);
    }
    for (uint32_t i = 0; i < trace->calls->len; i++)
        put_call(&schedule, i);
    put_engine_order(&schedule);
    gzputs(file, "}\n");
    return true;
}
