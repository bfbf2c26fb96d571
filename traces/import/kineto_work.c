/* Makes commands of kernels, copies and fills. */
#include "traces/import/kineto_converter.h"
#include "traces/import/signature.h"

/* A longer gap is a wait for something, and no latency. */
#define MAX_GAP_NS 20000
/* For a trace in which no command ever waits for another: about that of the
 * H100's traces in which they do. */
#define USUAL_GAP_NS 1000
/* Longer than any latency of a launch. */
#define LEAST_HOLE_NS 100000
/* Half of the launches that a stream takes before it blocks the caller. */
#define DEEP_BACKLOG 512
/* CUDA's and HIP's limit. Some builds for ROCm confuse a block with a grid. */
#define MAX_BLOCK_THREADS 1024

/* Names run to kilobytes, so each is looked into only when its figures change.
 */
static uint32_t find_kernel(struct converter *converter,
                            const struct kineto_event *work)
{
    struct builder *builder = &converter->builder;
    uint32_t index = builder_lookup(converter->kernels, (uintptr_t)work->name);
    const struct trace_kernel *known =
        index == TRACE_NONE ? NULL : TRACE_AT(builder->trace, kernel, index);
    struct builder_kernel kernel = {work->name, NULL, (uint64_t)work->registers,
                                    (uint64_t)work->local_bytes, 0};
    g_autofree char *stem = NULL;
    const char *name;

    if (known && known->registers == kernel.registers &&
        known->local_bytes == kernel.local_bytes)
        return index;
    name = signature_from_name(work->name);
    stem = g_strndup(name, strcspn(name, "<("));
    kernel.stem = stem;
    index = builder_kernel(builder, &kernel);
    builder_bind(converter->kernels, (uintptr_t)work->name, index);
    return index;
}

static uint32_t describe_launch(struct converter *converter,
                                const struct kineto_event *work)
{
    struct builder *builder = &converter->builder;
    struct trace_shape shape = {0};

    for (int i = 0; i < 3; i++) {
        shape.group[i] = MAX(1, work->block[i]);
        shape.global[i] = MAX(1, work->grid[i]) * shape.group[i];
    }
    if (!work->block[0] || !work->grid[0] || !builder_shape_fits(&shape) ||
        shape.group[0] * shape.group[1] * shape.group[2] > MAX_BLOCK_THREADS) {
        trace_add_note(
            builder->trace,
            "the occupancy of kernels with no possible grid, which count as "
            "one work-group",
            1);
        shape = (struct trace_shape){.global = {1, 1, 1}};
    }
    return builder_add_launch(
        builder, find_kernel(converter, work),
        (struct trace_launch){.shape = shape, .time_ns = TRACE_NO_TIME},
        converter->no_args);
}

/* There are no addresses, so one buffer stands for all that a stream moves. */
static uint32_t describe_transfer(struct converter *converter,
                                  const struct kineto_event *work,
                                  const struct trace_call *call)
{
    struct trace *trace = converter->builder.trace;
    uint32_t *index = &kineto_stream(converter, call->queue)->buffer;
    struct trace_transfer transfer = trace_blank_transfer();
    struct trace_buffer *buffer;

    if (*index == TRACE_NONE) {
        struct trace_buffer first = {
            .name = builder_name(&converter->builder, "memory"),
            .parent = TRACE_NONE};

        *index = trace->buffers->len;
        g_array_append_val(trace->buffers, first);
    }
    if (work->bytes == 0)
        trace_add_note(trace, "the sizes of some copies, which keep their time",
                       1);
    transfer.bytes = (uint64_t)MAX(1, work->bytes);
    transfer.place.buffer = *index;
    if (call->op == TRACE_COPY)
        transfer.destination.buffer = *index;
    buffer = TRACE_AT(trace, buffer, *index);
    buffer->bytes = MAX(buffer->bytes, transfer.bytes);
    return builder_add_transfer(&converter->builder, &transfer);
}

/* A copy's name is such as "Memcpy HtoD (Pinned -> Device)". */
static enum trace_op op_of(const struct kineto_event *work)
{
    if (work->category != KINETO_COPY)
        return work->category == KINETO_KERNEL ? TRACE_LAUNCH : TRACE_FILL;
    if (strstr(work->name, "HtoD") || strstr(work->name, "HtoA"))
        return TRACE_WRITE;
    return strstr(work->name, "DtoH") || strstr(work->name, "AtoH")
               ? TRACE_READ
               : TRACE_COPY;
}

/* A pageable write blocks if the driver cannot stage it all at once, which
 * shows in a call that lasts through most of the copy. */
static bool is_blocking(const struct kineto_step *step,
                        const struct trace_call *call)
{
    const struct kineto_event *work = step->work;

    if (!step->call || step->is_in_graph ||
        (call->op != TRACE_READ && call->op != TRACE_WRITE))
        return false;
    if (call->flags & TRACE_PINNED)
        return !strstr(step->call->name, "Async");
    return call->op == TRACE_READ ||
           kineto_end_ns(step->call) > work->start_ns + work->length_ns / 2;
}

static struct trace_call describe(struct converter *converter,
                                  const struct kineto_step *step)
{
    const struct kineto_event *work = step->work;
    struct trace_call call = trace_blank_call(op_of(work));

    call.queue = kineto_queue(converter, work->device, work->stream);
    call.detail = call.op == TRACE_LAUNCH
                      ? describe_launch(converter, work)
                      : describe_transfer(converter, work, &call);
    call.ran_start_ns = work->start_ns;
    call.ran_ns = work->length_ns;
    if ((call.op == TRACE_READ || call.op == TRACE_WRITE) &&
        strstr(work->name, "Pinned"))
        call.flags |= TRACE_PINNED;
    if (is_blocking(step, &call))
        call.flags |= TRACE_BLOCKING;
    if (call.op == TRACE_COPY &&
        (strstr(work->name, "PtoP") || strstr(work->name, "HtoH")))
        trace_add_note(converter->builder.trace,
                       "the way of copies between GPUs or within the host, "
                       "which count as copies within a GPU",
                       1);
    if (call.op == TRACE_LAUNCH && strstr(work->name, "nccl"))
        trace_add_note(converter->builder.trace,
                       "other ranks and the network: collective kernels keep "
                       "their recorded time, waiting included",
                       1);
    return call;
}

/* A launch into a full stream waits for room. As a cost, that wait would not
 * shrink on a faster device. */
static void wait_for_room(struct converter *converter,
                          const struct kineto_step *step,
                          const struct stream *stream)
{
    const struct kineto_event *host = step->call;
    int64_t usual_ns = mean_ns(converter->typical->launch, host->length_ns);
    guint ended =
        kineto_count_ended(stream, INT64_MAX, kineto_end_ns(host) - usual_ns);
    struct trace_call poll = trace_blank_call(TRACE_POLL);

    if (stream->milestones->len - ended < DEEP_BACKLOG) {
        if (host->length_ns < MAX_WAKE_NS && !step->is_in_graph)
            mean_add(&converter->seen->launch, host->length_ns);
    } else if (ended > 0 && host->length_ns > 2 * usual_ns &&
               builder_returned_ns(&converter->builder,
                                   (uint64_t)host->thread) <= host->start_ns) {
        builder_await(
            &converter->builder, &poll,
            g_array_index(stream->milestones, struct milestone, ended - 1)
                .call);
        kineto_add(converter, step, poll, NEVER,
                   kineto_end_ns(host) - usual_ns);
    }
}

/* A command gets the mean gap of its kind, so that a replay tests the model.
 * After an event it keeps its own, which settles a race between streams. Work
 * that starts before its predecessor ends has none. */
static int64_t find_gap_ns(struct converter *converter,
                           const struct kineto_step *step, enum trace_op op,
                           const struct stream *stream, bool was_waiting)
{
    enum link link = step->is_in_graph && stream->link == LINK_DIRECT &&
                             stream->ready.date_ns == step->date_ns
                         ? LINK_GRAPH
                         : stream->link;
    enum trace_op before = stream->ready.op;

    if (was_waiting) {
        int64_t gap_ns = step->work->start_ns - stream->ready.end_ns;

        if (gap_ns <= 0)
            return 0;
        if (gap_ns < MAX_GAP_NS) {
            mean_add(&converter->seen->gaps[before][op][link], gap_ns);
            mean_add(&converter->seen->any_gap, gap_ns);
            if (link >= LINK_EVENT)
                return gap_ns;
        }
    }
    return mean_ns(converter->typical->gaps[before][op][link],
                   mean_ns(converter->typical->any_gap, USUAL_GAP_NS));
}

/* A graph's first nodes and a blocking copy start before the call returns, as
 * does a kernel whose thread is interrupted. */
static int64_t find_enqueued_ns(const struct kineto_step *step,
                                const struct trace_call *call,
                                const struct stream *stream, int64_t gap_ns)
{
    int64_t due_ns = step->work->start_ns - gap_ns;

    if (!step->call)
        return step->date_ns;
    if ((call->flags & TRACE_BLOCKING) &&
        stream->ready.end_ns + MAX_GAP_NS > due_ns)
        return MIN(due_ns, step->call->start_ns + MAX_GAP_NS / 2);
    return step->is_in_graph || (call->flags & TRACE_BLOCKING) ||
                   due_ns + MAX_GAP_NS < kineto_end_ns(step->call)
               ? MIN(due_ns, kineto_end_ns(step->call))
               : kineto_end_ns(step->call);
}

/* A blocking call shows no date from which its copy was free to start, so work
 * that ended just before that start may have held it up. */
static int64_t find_blocked_ns(const struct kineto_step *step,
                               int64_t enqueued_ns)
{
    return MIN(enqueued_ns, MAX(step->call->start_ns + MAX_GAP_NS / 2,
                                step->work->start_ns - MAX_GAP_NS));
}

/* If a command was free to start and nothing stood in its way, then the
 * profiler lost some work. A stand-in keeps the stream for as long. */
static void fill_hole(struct converter *converter,
                      const struct kineto_step *step, uint32_t queue,
                      int64_t enqueued_ns)
{
    static const struct builder_kernel kernel = {"unrecorded",
                                                 .stem = "unrecorded"};
    struct builder *builder = &converter->builder;
    struct stream *stream = kineto_stream(converter, queue);
    struct trace_call call = trace_blank_call(TRACE_LAUNCH);
    int64_t free_ns = MAX(enqueued_ns, stream->ready.end_ns);
    int64_t start_ns = step->work->start_ns;

    if (start_ns - MAX(free_ns, step->busy_until_ns) < LEAST_HOLE_NS)
        return;
    trace_add_note(
        builder->trace,
        "work that is missing from the trace: where a stream stalled for no "
        "visible reason, it gets a kernel \"unrecorded\"",
        1);
    call.queue = queue;
    trace_edit_aside(converter->builder.trace, &call)->latency_ns = 1;
    call.detail =
        builder_add_launch(builder, builder_kernel(builder, &kernel),
                           (struct trace_launch){.shape.global = {1, 1, 1},
                                                 .time_ns = start_ns - free_ns},
                           converter->no_args);
    kineto_add(converter, step, call, enqueued_ns, NEVER);
    stream->ready = (struct milestone){.end_ns = start_ns, .call = TRACE_NONE};
}

void kineto_add_work(struct converter *converter,
                     const struct kineto_step *step)
{
    const struct kineto_event *work = step->work;
    struct trace_call call = describe(converter, step);
    struct stream *stream = kineto_stream(converter, call.queue);
    struct milestone milestone = {step->date_ns, kineto_end_ns(work),
                                  .op = call.op};
    int64_t enqueued_ns = find_enqueued_ns(step, &call, stream, 0), gap_ns;
    int64_t returned_ns = NEVER;

    if (step->has_branches)
        converter->doubt_ns = stream->doubt_ns = step->date_ns;
    /* With its call, any wait before it is missing. */
    if (!step->call && converter->working_streams > 1 &&
        work->start_ns > MAX(step->date_ns, stream->ready.end_ns) + MAX_GAP_NS)
        stream->doubt_ns = step->date_ns;
    if (step->call && !(call.flags & TRACE_BLOCKING))
        wait_for_room(converter, step, stream);
    kineto_resolve_doubt(converter, step, call.queue,
                         call.flags & TRACE_BLOCKING
                             ? find_blocked_ns(step, enqueued_ns)
                             : enqueued_ns,
                         work->start_ns);
    if (call.flags & TRACE_BLOCKING)
        enqueued_ns = find_enqueued_ns(step, &call, stream, 0);
    else
        fill_hole(converter, step, call.queue, enqueued_ns);
    gap_ns = find_gap_ns(converter, step, call.op, stream,
                         stream->ready.end_ns > enqueued_ns);
    trace_edit_aside(converter->builder.trace, &call)->latency_ns =
        (uint32_t)MAX(1, gap_ns);
    enqueued_ns = find_enqueued_ns(step, &call, stream, gap_ns);
    milestone.lead_ns = stream->ready.end_ns > enqueued_ns
                            ? stream->ready.lead_ns
                            : work->start_ns - gap_ns - enqueued_ns;
    /* It waited for an engine or for slots, and so will its replay. */
    if (milestone.lead_ns > MAX_GAP_NS)
        milestone.lead_ns = 0;
    if (call.flags & TRACE_BLOCKING)
        returned_ns = milestone.end_ns - milestone.lead_ns +
                      MAX(0, mean_ns(converter->typical->wake, 0));
    milestone.call =
        kineto_add(converter, step, call, enqueued_ns, returned_ns);
    g_array_append_val(stream->milestones, milestone);
    stream->ready = milestone;
    stream->link = LINK_DIRECT;
    if (step->call)
        builder_bind(converter->last_queues, (uint64_t)step->call->thread,
                     call.queue);
}
