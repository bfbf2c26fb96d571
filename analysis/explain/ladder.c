#include "analysis/explain/ladder.h"

#include "analysis/explain/bound.h"
#include "analysis/explain/marks.h"
#include "models/driver.h"
#include "sim/sim.h"

static const struct {
    const char *key, *words;
} rungs[LADDER_RUNGS] = {
    [LADDER_SERIAL] = {"serial", "fully serial"},
    [LADDER_RECORDED] = {"recorded", "as recorded, on this driver"},
    [LADDER_SPECIFICATION] = {"specification",
                              "all that the specification permits"},
    [LADDER_DATA] = {"data", "only true data dependencies"},
    [LADDER_BOUND] = {"bound", "the bound of the busiest resource"},
};

const char *ladder_rung_key(enum ladder_rung rung)
{
    return rungs[rung].key;
}

const char *ladder_rung_words(enum ladder_rung rung)
{
    return rungs[rung].words;
}

/* Commands that do work go one at a time, in the order in which they started.
 * The trace's own order could deadlock on a user event. */
static struct order *serialise(const struct explain_run *run)
{
    uint32_t count = run->trace->calls->len;
    const struct order *given = run->order;
    g_autoptr(GArray) starts = marks_new();
    g_autofree uint32_t *previous = trace_new_indices(count);
    struct order *order = g_new(struct order, 1);
    uint32_t edges = 0;

    for (uint32_t i = 0; i < count; i++)
        if (run->timeline->calls[i].alone_ns > 0)
            marks_add(starts, 0, run->timeline->calls[i].start_ns, i);
    marks_sort(starts);
    for (guint i = 1; i < starts->len; i++)
        previous[g_array_index(starts, struct mark, i).id] =
            g_array_index(starts, struct mark, i - 1).id;
    order->firsts = g_new(uint32_t, count + 1);
    order->edges = g_new(struct order_edge, given->firsts[count] + starts->len);
    for (uint32_t i = 0; i < count; i++) {
        order->firsts[i] = edges;
        for (uint32_t n = given->firsts[i]; n < given->firsts[i + 1]; n++)
            order->edges[edges++] = given->edges[n];
        if (previous[i] != TRACE_NONE)
            order->edges[edges++] = order_edge(previous[i], ORDER_QUEUE);
    }
    order->firsts[count] = edges;
    return order;
}

static bool is_serial_already(const struct explain_run *run)
{
    uint32_t queue = TRACE_NONE;

    for (uint32_t i = 0; i < run->trace->calls->len; i++) {
        if (run->timeline->calls[i].alone_ns == 0)
            continue;
        if (queue != TRACE_NONE &&
            queue != TRACE_AT(run->trace, call, i)->queue)
            return false;
        queue = TRACE_AT(run->trace, call, i)->queue;
    }
    return queue == TRACE_NONE || !trace_is_out_of_order(run->trace, queue) ||
           !run->launches->device->driver.overlaps;
}

static bool has_driver_added_order(const struct explain_run *run)
{
    const struct device *device = run->launches->device;
    g_autofree uint32_t *edges = driver_edges(device, run->trace);
    g_autofree uint32_t *channels = driver_shared_channels(device, run->trace);
    g_autofree bool *uploads = driver_uploads(device, run->trace);

    for (uint32_t i = 0; i < run->trace->calls->len; i++)
        if (edges[i] != TRACE_NONE)
            return true;
    return channels || uploads || device->driver.waits_for_flush;
}

static struct timeline *simulate(const struct explain_run *run,
                                 const struct order *order,
                                 const struct device *device,
                                 enum ladder_rung rung, struct ladder *ladder,
                                 GError **error)
{
    struct timeline *timeline =
        sim_run(&(struct sim_input){.trace = run->trace,
                                    .order = order,
                                    .device = device,
                                    .launches = run->launches},
                error);

    if (timeline)
        ladder->times_ns[rung] = timeline->makespan_ns;
    else
        g_prefix_error(error, "the ladder's rung \"%s\": ", rungs[rung].key);
    return timeline;
}

static bool time_rung(const struct explain_run *run, const struct order *order,
                      const struct device *device, enum ladder_rung rung,
                      struct ladder *ladder, GError **error)
{
    g_autoptr(Timeline) timeline =
        simulate(run, order, device, rung, ladder, error);

    return timeline != NULL;
}

bool ladder_climb(const struct explain_run *run, const struct order *needs,
                  struct ladder *ladder, struct timeline **permitted,
                  GError **error)
{
    const struct device *device = run->launches->device;
    g_autoptr(Order) serial = is_serial_already(run) ? NULL : serialise(run);
    /* The same hardware and the same costs, under a driver that adds no order.
     */
    struct device lenient;
    struct device in_turn = *device;

    /* On these rungs a command can follow one that is called later, so its call
     * must keep no thread from that. */
    in_turn.driver.first_use_waits = in_turn.driver.holds_lock = false;
    lenient = in_turn;
    lenient.driver.overlaps = true;
    lenient.driver.marker_is_barrier = lenient.driver.waits_for_flush = false;
    lenient.driver.free_waits = false;
    lenient.processor.channels = MAX(1, run->trace->queues->len);
    for (enum ladder_rung rung = 0; rung < LADDER_RUNGS; rung++)
        ladder->times_ns[rung] = run->timeline->makespan_ns;
    ladder->times_ns[LADDER_BOUND] = bound_ns(run, &ladder->resource);
    *permitted = NULL;
    if ((serial &&
         !time_rung(run, serial, &in_turn, LADDER_SERIAL, ladder, error)) ||
        !time_rung(run, needs, &lenient, LADDER_DATA, ladder, error))
        return false;
    return !has_driver_added_order(run) ||
           (*permitted = simulate(run, run->order, &lenient,
                                  LADDER_SPECIFICATION, ladder, error));
}
