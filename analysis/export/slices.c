#include "analysis/export/slices.h"

/* A queue's commands, then its waits, then the moves that they need. */
enum {
    LANE_RUNS,
    LANE_WAITS,
    LANE_MOVES,
    LANE_RECORDED,
    LANES_PER_QUEUE
};

static void add(GArray *slices, struct rows_stretch slice)
{
    slice.end_ns = MAX(slice.end_ns, slice.start_ns + 1);
    g_array_append_val(slices, slice);
}

static uint32_t lane_of(const struct trace *trace, uint32_t call, uint32_t kind)
{
    return trace->threads->len +
           TRACE_AT(trace, call, call)->queue * LANES_PER_QUEUE + kind;
}

/* Arrows show the waits for prerequisites, and every command has a latency. The
 * rest are drawn, from the start backwards. */
static void add_waits(const struct export_source *source, uint32_t call,
                      GArray *slices)
{
    static const enum timeline_reason stages[] = {
        TIMELINE_SLOTS, TIMELINE_LOCAL_MEMORY, TIMELINE_COPY_ENGINE,
        TIMELINE_MOVE,  TIMELINE_LATENCY,      TIMELINE_CHANNEL,
        TIMELINE_FLUSH, TIMELINE_DRIVER};
    const struct timeline_call *times = &source->timeline->calls[call];
    struct timeline_waits waits = timeline_waits_of(times);
    int64_t end_ns = times->start_ns;

    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++) {
        int64_t start_ns = end_ns - waits.ns[stages[i]];

        if (start_ns < end_ns && stages[i] != TIMELINE_LATENCY)
            add(slices,
                (struct rows_stretch){start_ns, end_ns,
                                      lane_of(source->trace, call, LANE_WAITS),
                                      0, call, stages[i]});
        end_ns = start_ns;
    }
}

static void add_predicted(const struct export_source *source, GArray *slices)
{
    const struct trace *trace = source->trace;
    const GArray *moves = source->timeline->moves;

    for (uint32_t i = source->first; i < source->end; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        const struct timeline_call *times = &source->timeline->calls[i];

        if (call->op != TRACE_THINK &&
            times->returned_ns > times->called_ns + 1)
            add(slices,
                (struct rows_stretch){times->called_ns, times->returned_ns,
                                      call->thread, 0, i, SLICES_CALL});
        if (!trace_is_command(call->op) || times->outcome == TIMELINE_NEVER_RAN)
            continue;
        add(slices, (struct rows_stretch){times->start_ns, times->end_ns,
                                          lane_of(trace, i, LANE_RUNS), 0, i,
                                          SLICES_RUN});
        add_waits(source, i, slices);
    }
    for (uint32_t i = 0; i < moves->len; i++) {
        const struct timeline_move *move =
            &g_array_index(moves, struct timeline_move, i);

        if (move->call >= source->first && move->call < source->end)
            add(slices,
                (struct rows_stretch){move->start_ns, move->end_ns,
                                      lane_of(trace, move->call, LANE_MOVES), 0,
                                      i, SLICES_MOVE});
    }
}

static bool is_recorded(const struct trace_call *call)
{
    return trace_is_command(call->op) && call->ran_ns >= 0;
}

/* A device's clock has no relation to the host's, so its first command is put
 * where the run starts it. */
static int64_t *find_offsets_ns(const struct export_source *source)
{
    const struct trace *trace = source->trace;
    int64_t *offsets_ns = g_new0(int64_t, trace->devices->len);
    g_autofree uint32_t *firsts = trace_new_indices(trace->devices->len);

    for (uint32_t i = 0; source->timeline && i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        uint32_t device = is_recorded(call) ? trace_device_of(trace, call) : 0;

        if (!is_recorded(call) ||
            (firsts[device] != TRACE_NONE &&
             TRACE_AT(trace, call, firsts[device])->ran_start_ns <=
                 call->ran_start_ns))
            continue;
        firsts[device] = i;
        offsets_ns[device] =
            source->timeline->calls[i].start_ns - call->ran_start_ns;
    }
    return offsets_ns;
}

GArray *slices_new(const struct export_source *source)
{
    const struct trace *trace = source->trace;
    GArray *slices = g_array_new(FALSE, FALSE, sizeof(struct rows_stretch));
    g_autofree int64_t *offsets_ns = find_offsets_ns(source);

    if (source->timeline)
        add_predicted(source, slices);
    for (uint32_t i = source->first; i < source->end; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        int64_t start_ns;

        if (!is_recorded(call))
            continue;
        start_ns =
            call->ran_start_ns + offsets_ns[trace_device_of(trace, call)];
        add(slices, (struct rows_stretch){start_ns, start_ns + call->ran_ns,
                                          lane_of(trace, i, LANE_RECORDED), 0,
                                          i, SLICES_RECORDED});
    }
    rows_assign(slices);
    return slices;
}

enum slices_group slices_group_of(const struct rows_stretch *slice)
{
    return slice->part == SLICES_CALL       ? SLICES_HOST
           : slice->part == SLICES_RECORDED ? SLICES_MEASURED
                                            : SLICES_PREDICTED;
}

char *slices_name_track(const struct export_source *source,
                        const struct rows_stretch *slice)
{
    static const char *const kinds[LANES_PER_QUEUE] = {"", " waits", " moves",
                                                       ""};
    const struct trace *trace = source->trace;
    uint32_t lane = slice->lane - trace->threads->len;
    GString *name = g_string_new(NULL);

    if (slice->part == SLICES_CALL)
        g_string_append(name, trace->threads->pdata[slice->lane]);
    else
        g_string_printf(name, "%s%s",
                        TRACE_AT(trace, queue, lane / LANES_PER_QUEUE)->name,
                        kinds[lane % LANES_PER_QUEUE]);
    if (slice->row > 0)
        g_string_append_printf(name, " (%u)", slice->row + 1);
    return g_string_free(name, FALSE);
}
