/* Makes a trace of Kineto's steps. Streams become in-order queues. */
#include "traces/import/kineto_converter.h"

#include <inttypes.h>

/* A longer launch loaded its module, or its thread was interrupted. */
#define MAX_LAUNCH_NS 100000

/* ROCm numbers its events' devices otherwise than their properties. */
static struct kineto_device properties_of(const struct kineto_file *file,
                                          int64_t id)
{
    struct kineto_device found = {.units = file->units, .name = ""};

    for (guint i = 0; i < file->devices->len; i++) {
        const struct kineto_device *device =
            &g_array_index(file->devices, struct kineto_device, i);

        if (i == 0 || device->id == id)
            found = *device;
    }
    return found;
}

static uint32_t find_device(struct converter *converter, int64_t id)
{
    struct trace *trace = converter->builder.trace;
    uint32_t index = builder_lookup(converter->devices, (uint64_t)id);
    struct kineto_device properties;
    struct trace_device device = {0};
    char name[32];

    if (index != TRACE_NONE)
        return index;
    properties = properties_of(converter->file, id);
    g_snprintf(name, sizeof name, "gpu%" PRId64, id);
    device.name = builder_name(&converter->builder, name);
    if (*properties.name)
        device.model = trace_intern(trace, properties.name);
    device.units = (uint64_t)properties.units;
    if (converter->gpu && trace->devices->len == 0)
        *converter->gpu = properties.gpu;
    builder_bind(converter->devices, (uint64_t)id, trace->devices->len);
    g_array_append_val(trace->devices, device);
    return trace->devices->len - 1;
}

uint32_t kineto_queue(struct converter *converter, int64_t device,
                      int64_t stream)
{
    struct trace *trace = converter->builder.trace;
    uint64_t key = kineto_stream_key(device, stream);
    uint32_t index = builder_lookup(converter->queues, key);
    struct stream state = {.device = device,
                           .ready = {.end_ns = NEVER, .call = TRACE_NONE},
                           .doubt_ns = NEVER,
                           .resolved_ns = NEVER,
                           .buffer = TRACE_NONE};
    struct trace_queue queue = {0};
    char name[32];

    if (index != TRACE_NONE)
        return index;
    g_snprintf(name, sizeof name, "stream%" PRId64, stream);
    queue.name = builder_name(&converter->builder, name);
    queue.device = find_device(converter, device);
    state.milestones = g_array_new(FALSE, FALSE, sizeof(struct milestone));
    builder_bind(converter->queues, key, trace->queues->len);
    g_array_append_val(trace->queues, queue);
    g_array_append_val(converter->streams, state);
    return trace->queues->len - 1;
}

uint32_t kineto_add(struct converter *converter, const struct kineto_step *step,
                    struct trace_call call, int64_t paid_ns,
                    int64_t returned_ns)
{
    struct builder_dates dates = {
        step->call ? (uint64_t)step->call->thread : UINT64_MAX,
        step->call ? step->call->start_ns : step->date_ns, returned_ns};
    int64_t most_ns = call.op == TRACE_LAUNCH && !step->is_in_graph
                          ? MAX_LAUNCH_NS
                          : UINT32_MAX,
            cost_ns;
    uint32_t index;

    dates.entered_ns =
        MAX(dates.entered_ns,
            builder_returned_ns(&converter->builder, dates.thread));
    paid_ns = MAX(paid_ns, dates.entered_ns);
    dates.returned_ns = MAX(returned_ns, paid_ns);
    cost_ns = MAX(1, paid_ns - dates.entered_ns);
    trace_edit_aside(converter->builder.trace, &call)->cost_ns =
        (uint32_t)MIN(cost_ns, most_ns);
    index = builder_add_call(&converter->builder, dates, call);
    /* What is too long for a cost is think time. */
    TRACE_AT(converter->builder.trace, call, index)->think_ns +=
        MAX(0, cost_ns - most_ns);
    return index;
}

guint kineto_count_ended(const struct stream *stream, int64_t enqueued_ns,
                         int64_t ended_ns)
{
    guint low = 0, high = stream->milestones->len;

    while (low < high) {
        guint middle = low + (high - low) / 2;
        const struct milestone *milestone =
            &g_array_index(stream->milestones, struct milestone, middle);

        if (milestone->date_ns <= enqueued_ns && milestone->end_ns <= ended_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t count_working_streams(const GArray *steps)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < steps->len; i++) {
        const struct kineto_event *work =
            g_array_index(steps, struct kineto_step, i).work;

        if (work)
            g_hash_table_add(keys, BUILDER_KEY(kineto_stream_key(
                                       work->device, work->stream)));
    }
    return g_hash_table_size(keys);
}

static void clear_stream(void *data)
{
    g_array_unref(((struct stream *)data)->milestones);
}

/* Returns the delays that it saw. */
static struct delays convert(const struct kineto_file *file,
                             const GArray *steps, const struct delays *typical,
                             struct trace *trace, struct import_gpu *gpu)
{
    g_autoptr(GArray) streams =
        g_array_new(FALSE, FALSE, sizeof(struct stream));
    g_autoptr(GArray) markers =
        g_array_new(FALSE, FALSE, sizeof(struct milestone));
    g_autoptr(GArray) no_args =
        g_array_new(FALSE, FALSE, sizeof(struct trace_arg));
    struct delays seen = {0};
    struct converter converter = {.file = file,
                                  .gpu = gpu,
                                  .typical = typical,
                                  .seen = &seen,
                                  .streams = streams,
                                  .markers = markers,
                                  .no_args = no_args,
                                  .doubt_ns = NEVER,
                                  .recorded_ns = NEVER,
                                  .working_streams =
                                      count_working_streams(steps)};
    GHashTable **tables[] = {&converter.queues,  &converter.devices,
                             &converter.records, &converter.last_queues,
                             &converter.queries, &converter.kernels};

    g_array_set_clear_func(streams, clear_stream);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        *tables[i] = g_hash_table_new(NULL, NULL);
    builder_init(&converter.builder, trace);
    for (guint i = 0; i < steps->len; i++) {
        const struct kineto_step *step =
            &g_array_index(steps, struct kineto_step, i);

        if (step->call && step->call->role != KINETO_EVENT_QUERY)
            g_hash_table_remove(converter.queries,
                                BUILDER_KEY(step->call->thread));
        (step->work ? kineto_add_work : kineto_add_ordering)(&converter, step);
    }
    builder_rebase_times(&converter.builder, true);
    builder_clear(&converter.builder);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(*tables[i]);
    return seen;
}

static struct delays rehearse(const struct kineto_file *file,
                              const GArray *steps, struct delays typical)
{
    g_autoptr(Trace) draft = trace_new(file->path);

    return convert(file, steps, &typical, draft, NULL);
}

static bool calls_hip(const GArray *steps)
{
    for (guint i = 0; i < steps->len; i++) {
        const struct kineto_event *call =
            g_array_index(steps, struct kineto_step, i).call;

        if (call)
            return g_str_has_prefix(call->name, "hip");
    }
    return false;
}

/* The first rehearsal measures the gaps, and the second the wake, which depends
 * on them. */
void kineto_convert(const struct kineto_file *file, const GArray *steps,
                    struct trace *trace, struct import_gpu *gpu)
{
    struct delays typical =
        rehearse(file, steps, rehearse(file, steps, (struct delays){0}));

    convert(file, steps, &typical, trace, gpu);
    gpu->is_amd = gpu->simd_width == 64 || calls_hip(steps);
    trace->origin =
        (struct trace_origin){.tool = "kineto",
                              .wake_ns = MAX(0, mean_ns(typical.wake, 0)),
                              .flags = TRACE_CUDA | TRACE_NO_BUFFERS};
}
