/* Writes Chrome's trace events, as Perfetto's JSON importer reads them. Each
 * row is a thread of its own, since slices of one thread must nest. */
#include "analysis/export/counters.h"
#include "analysis/export/slices.h"
#include "analysis/export/stream.h"

/* Where a slice is, for the ends of arrows. Track 0 is nowhere. */
struct spot {
    int64_t start_ns;
    uint32_t track;
    enum slices_group group;
};

struct writer {
    const struct export_source *source;
    struct stream *json;
    struct spot *calls, *runs; /* by call */
    int64_t arrows;
};

static void put_number(struct writer *writer, const char *key, int64_t number)
{
    stream_fixed(writer->json, key, number, 0);
}

/* Some versions of Perfetto multiply by 1000 and truncate, which could make
 * neighbours overlap. With a further 0.2 ns, all get the right nanosecond. */
static void put_time(struct writer *writer, const char *key, int64_t time_ns)
{
    stream_fixed(writer->json, key, 10 * time_ns + 2, 4);
}

static void open_event(struct writer *writer, const char *phase,
                       const char *name, struct spot spot)
{
    stream_open(writer->json, NULL, '{');
    stream_word(writer->json, "ph", phase);
    stream_text(writer->json, "name", name);
    put_number(writer, "pid", spot.group + 1);
    /* A thread with a process's number would be its main one. */
    put_number(writer, "tid",
               spot.track ? spot.track + SLICES_GROUPS : spot.group + 1);
    put_time(writer, "ts", spot.start_ns);
}

static void open_arguments(struct writer *writer)
{
    stream_open(writer->json, "args", '{');
}

static void close_both(struct writer *writer)
{
    stream_close(writer->json, '}');
    stream_close(writer->json, '}');
}

static void put_name(struct writer *writer, const char *what, struct spot spot,
                     const char *name)
{
    open_event(writer, "M", what, spot);
    open_arguments(writer);
    stream_text(writer->json, "name", name);
    close_both(writer);
}

static void put_prediction(struct writer *writer, uint32_t index)
{
    const struct export_source *source = writer->source;
    const struct trace_call *call = TRACE_AT(source->trace, call, index);
    const struct timeline_call *times = &source->timeline->calls[index];
    struct timeline_waits waits = timeline_waits_of(times);
    g_autofree char *engine = timeline_engine_name(
        source->trace, trace_device_of(source->trace, call), times->engine);

    stream_text(writer->json, "engine", engine);
    put_number(writer, "alone_ns", times->alone_ns);
    if (times->outcome == TIMELINE_TERMINATED)
        stream_word(writer->json, "outcome", "terminated");
    if (call->op == TRACE_LAUNCH) {
        stream_word(writer->json, "time_source",
                    launch_source_key(source->launches->times[index].source));
        put_number(
            writer, "work_groups",
            (int64_t)launches_shared_work(source->launches, call).groups);
    }
    stream_open(writer->json, "wait_ns", '{');
    for (enum timeline_reason i = 0; i < TIMELINE_REASONS; i++)
        if (waits.ns[i] > 0)
            put_number(writer, timeline_reason_key(i), waits.ns[i]);
    stream_close(writer->json, '}');
}

static void put_slice(struct writer *writer, const struct rows_stretch *slice,
                      struct spot spot)
{
    const struct trace *trace = writer->source->trace;
    const struct timeline_move *move =
        writer->source->timeline && slice->part == SLICES_MOVE
            ? &g_array_index(writer->source->timeline->moves,
                             struct timeline_move, slice->call)
            : NULL;
    uint32_t index = move ? move->call : slice->call;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    bool is_work = slice->part == SLICES_RUN || slice->part == SLICES_RECORDED;
    const char *name = trace_op_word(call->op);

    if (slice->part < SLICES_CALL)
        name = timeline_reason_words(slice->part);
    else if (is_work && call->op == TRACE_LAUNCH)
        name = trace_call_subject(trace, call);
    open_event(writer, "X", move ? "move" : name, spot);
    put_time(writer, "dur", slice->end_ns - slice->start_ns);
    open_arguments(writer);
    put_number(writer, "id", index);
    if (move || (is_work && trace_is_transfer(call->op))) {
        stream_text(writer->json, "buffer",
                    move ? TRACE_AT(trace, buffer, move->buffer)->name
                         : trace_call_subject(trace, call));
        put_number(writer, "bytes",
                   (int64_t)(move ? move->bytes
                                  : trace_transfer_of(trace, call).bytes));
    }
    if (slice->part == SLICES_RUN || slice->part == SLICES_CALL) {
        g_autofree char *place = trace_describe_place(trace, index);

        stream_text(writer->json, "place", place);
    }
    if (writer->source->timeline && slice->part == SLICES_RUN)
        put_prediction(writer, index);
    close_both(writer);
}

static void put_slices(struct writer *writer)
{
    g_autoptr(GArray) slices = slices_new(writer->source);
    g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t track_count = 0;

    for (guint i = 0; i < slices->len; i++) {
        const struct rows_stretch *slice =
            &g_array_index(slices, struct rows_stretch, i);
        struct spot spot = {slice->start_ns, 0, slices_group_of(slice)};

        if (i > 0 && slice[-1].lane != slice->lane)
            g_array_set_size(tracks, 0);
        if (slice->row == tracks->len) {
            g_autofree char *name = slices_name_track(writer->source, slice);

            spot.track = ++track_count;
            g_array_append_val(tracks, spot.track);
            put_name(writer, "thread_name", spot, name);
        }
        spot.track = g_array_index(tracks, uint32_t, slice->row);
        put_slice(writer, slice, spot);
        if (slice->part == SLICES_CALL)
            writer->calls[slice->call] = spot;
        /* With no run, the arrows join what was recorded. */
        else if (slice->part ==
                 (writer->source->timeline ? SLICES_RUN : SLICES_RECORDED))
            writer->runs[slice->call] = spot;
    }
}

/* Each end binds to the slice that encloses its date, and they must come in
 * order. */
static void put_arrow(struct writer *writer, const char *name, struct spot from,
                      struct spot to)
{
    if (from.track == 0 || to.track == 0 || from.start_ns > to.start_ns)
        return;
    writer->arrows++;
    for (int end = 0; end < 2; end++) {
        open_event(writer, end ? "f" : "s", name, end ? to : from);
        stream_word(writer->json, "cat", "order");
        put_number(writer, "id", writer->arrows);
        stream_word(writer->json, "bp", end ? "e" : NULL);
        stream_close(writer->json, '}');
    }
}

/* Perfetto turns an arrow so that it leaves the slice that began first. So a
 * host's wait ends with a slice of its own, for arrows to point at. */
static struct spot put_return(struct writer *writer, uint32_t index)
{
    struct spot spot = writer->calls[index];

    if (spot.track == 0)
        return spot;
    spot.start_ns = writer->source->timeline->calls[index].returned_ns - 1;
    open_event(writer, "X", "return", spot);
    put_time(writer, "dur", 1);
    stream_close(writer->json, '}');
    return spot;
}

/* The order of an in-order queue shows without arrows. */
static void put_arrows(struct writer *writer, uint32_t index)
{
    static const char *const names[] = {[ORDER_QUEUE] = "queue order",
                                        [ORDER_EVENT] = "event",
                                        [ORDER_BARRIER] = "barrier"};
    const struct export_source *source = writer->source;
    const struct trace_call *call = TRACE_AT(source->trace, call, index);
    struct spot to = writer->runs[index];

    put_arrow(writer, "enqueue", writer->calls[index], to);
    if (!trace_is_command(call->op) && source->timeline &&
        source->order->firsts[index] < source->order->firsts[index + 1])
        to = put_return(writer, index);
    for (uint32_t i = source->order->firsts[index];
         i < source->order->firsts[index + 1]; i++) {
        struct order_edge edge = source->order->edges[i];
        enum trace_op op = TRACE_AT(source->trace, call, edge.from)->op;

        if (edge.kind != ORDER_QUEUE || call->op == TRACE_FINISH ||
            trace_is_out_of_order(source->trace, call->queue))
            put_arrow(writer, names[edge.kind],
                      (op == TRACE_USER_EVENT ? writer->calls
                                              : writer->runs)[edge.from],
                      to);
    }
}

static void put_counters(struct writer *writer)
{
    const struct trace *trace = writer->source->trace;
    g_autoptr(GArray) samples = counters_new(writer->source);

    for (guint i = 0; i < samples->len; i++) {
        const struct counters_sample *sample =
            &g_array_index(samples, struct counters_sample, i);

        open_event(writer, "C", TRACE_AT(trace, device, sample->device)->name,
                   (struct spot){sample->date_ns, 0, SLICES_PREDICTED});
        open_arguments(writer);
        stream_fixed(writer->json, counters_name(sample->kind),
                     sample->thousandths, 3);
        close_both(writer);
    }
}

void export_perfetto(const struct export_source *source, struct draft *draft)
{
    guint count = source->trace->calls->len;
    g_autofree struct spot *calls = g_new0(struct spot, count);
    g_autofree struct spot *runs = g_new0(struct spot, count);
    struct writer writer = {source, stream_new(draft), calls, runs, 0};
    g_autofree char *predicted =
        source->launches
            ? g_strconcat("predicted on ", source->launches->device->name, NULL)
            : NULL;
    const char *const names[SLICES_GROUPS] = {"predicted host", predicted,
                                              "recorded"};

    stream_open(writer.json, NULL, '{');
    stream_word(writer.json, "displayTimeUnit", "ns");
    stream_open(writer.json, "traceEvents", '[');
    for (enum slices_group i = predicted ? 0 : SLICES_MEASURED;
         i < SLICES_GROUPS; i++)
        put_name(&writer, "process_name", (struct spot){0, 0, i}, names[i]);
    put_slices(&writer);
    for (uint32_t i = source->first; i < source->end; i++)
        put_arrows(&writer, i);
    if (source->timeline)
        put_counters(&writer);
    stream_close(writer.json, ']');
    stream_close(writer.json, '}');
    stream_free(writer.json);
}
