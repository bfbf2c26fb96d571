#include "traces/format.h"

#include "traces/quantity.h"
#include "traces/shapes.h"
#include "traces/words.h"
#include "traces/writer.h"

#include <inttypes.h>
#include <string.h>

static void put_size(struct writer *writer, const char *key, uint64_t bytes)
{
    if (bytes)
        writer_put(writer, " %s=%s", key, quantity_format_size(bytes).text);
}

static void put_time(struct writer *writer, const char *key, int64_t time_ns)
{
    if (time_ns != TRACE_NO_TIME)
        writer_put(writer, " %s=%" PRId64 "ns", key, time_ns);
}

static void put_flags(struct writer *writer, const struct words_flag *table,
                      unsigned flags)
{
    for (; table->word; table++)
        if (flags & table->flag)
            writer_put(writer, " %s", table->word);
}

/* Leaves out the last dimensions while they are `rest`. */
static void put_dimensions(struct writer *writer, const char *key,
                           const uint64_t sizes[3], uint64_t rest)
{
    writer_put(writer, " %s=%" PRIu64, key, sizes[0]);
    if (sizes[1] != rest || sizes[2] != rest)
        writer_put(writer, "x%" PRIu64, sizes[1]);
    if (sizes[2] != rest)
        writer_put(writer, "x%" PRIu64, sizes[2]);
}

static void put_shape(struct writer *writer, const struct trace_shape *shape,
                      const struct trace_shape *known)
{
    if (memcmp(shape->global, known->global, sizeof shape->global) != 0 ||
        shape->is_empty != known->is_empty)
        put_dimensions(writer, "global", shape->global, 1);
    if (shape->group[0] == 0 && known->group[0] != 0)
        writer_put(writer, " group-size=auto");
    else if (memcmp(shape->group, known->group, sizeof shape->group) != 0)
        put_dimensions(writer, "group-size", shape->group, 1);
    if (memcmp(shape->offset, known->offset, sizeof shape->offset) != 0)
        put_dimensions(writer, "offset", shape->offset, 0);
}

static void put_kernel(struct writer *writer, const struct trace_kernel *kernel)
{
    writer_put(writer, "kernel %s", kernel->name);
    if (strcmp(kernel->name, kernel->function) != 0)
        writer_put_text(writer, "function=", kernel->function);
    put_shape(writer, &kernel->shape, &(struct trace_shape){0});
    if (kernel->registers)
        writer_put(writer, " registers=%" PRIu64, kernel->registers);
    put_size(writer, "local", kernel->local_bytes);
    writer_put_text(writer, "access=", kernel->access);
    put_time(writer, "time", kernel->time_ns);
    put_time(writer, "group-time", kernel->group_time_ns);
    writer_put(writer, "\n");
    if (kernel->profile != TRACE_NONE)
        writer_put_profile(writer,
                           TRACE_AT(writer->trace, profile, kernel->profile));
}

static const char *buffer_name(const struct writer *writer, uint32_t buffer)
{
    return TRACE_AT(writer->trace, buffer, buffer)->name;
}

static void put_buffer(struct writer *writer, const struct trace_buffer *buffer)
{
    writer_put(writer, "buffer %s", buffer->name);
    put_size(writer, "size", buffer->bytes);
    if (buffer->parent != TRACE_NONE)
        writer_put(writer, " parent=%s", buffer_name(writer, buffer->parent));
    put_size(writer, "offset", buffer->offset_bytes);
    put_flags(writer, words_buffer_flags, buffer->flags);
    writer_put(writer, "\n");
}

static void put_site(struct writer *writer, const struct trace_site *site)
{
    writer_put(writer, "site %s", site->name);
    writer_put_text(writer, "file=", site->file);
    if (site->line)
        writer_put(writer, " line=%u", site->line);
    writer_put_text(writer, "function=", site->function);
    writer_put_text(writer, "object=", site->object);
    if (site->object)
        writer_put(writer, " offset=%" PRIu64, site->offset);
    writer_put(writer, "\n");
}

static void put_origin(struct writer *writer, const struct trace_origin *origin)
{
    if (!origin->tool)
        return;
    writer_put(writer, "imported");
    writer_put_text(writer, "", origin->tool);
    put_flags(writer, words_origin_flags, origin->flags);
    writer_put_text(writer, "machine=", origin->machine);
    if (origin->wake_ns)
        put_time(writer, "wake", origin->wake_ns);
    writer_put(writer, "\n");
}

static void put_objects(struct writer *writer)
{
    const struct trace *trace = writer->trace;

    for (guint i = 0; i < trace->notes->len; i++) {
        writer_put(writer, "unmodelled");
        writer_put_text(writer, "", TRACE_AT(trace, note, i)->text);
        writer_put(writer, " count=%" PRIu64 "\n",
                   TRACE_AT(trace, note, i)->count);
    }
    for (guint i = 0; i < trace->sites->len; i++)
        put_site(writer, TRACE_AT(trace, site, i));
    for (guint i = 0; i < trace->devices->len; i++) {
        const struct trace_device *device = TRACE_AT(trace, device, i);

        writer_put(writer, "device %s%s", device->name,
                   device->is_cpu ? " cpu" : "");
        writer_put_text(writer, "model=", device->model);
        writer_put_text(writer, "posed-as=", device->posed_as);
        writer_put(writer, " units=%" PRIu64 "\n", device->units);
    }
    for (guint i = 0; i < trace->queues->len; i++) {
        const struct trace_queue *queue = TRACE_AT(trace, queue, i);

        writer_put(writer, "queue %s", queue->name);
        put_flags(writer, words_queue_flags, queue->flags);
        writer_put(writer, " device=%s",
                   TRACE_AT(trace, device, queue->device)->name);
        writer_put_text(writer, "context=", queue->context);
        writer_put(writer, "\n");
    }
    for (guint i = 0; i < trace->buffers->len; i++)
        put_buffer(writer, TRACE_AT(trace, buffer, i));
    for (guint i = 0; i < trace->kernels->len; i++)
        put_kernel(writer, TRACE_AT(trace, kernel, i));
    for (guint i = 0; i < trace->faults->len; i++)
        writer_put_fault(writer, TRACE_AT(trace, fault, i));
    for (guint i = 0; i < trace->profiles->len; i++)
        if (TRACE_AT(trace, profile, i)->name)
            writer_put_profile(writer, TRACE_AT(trace, profile, i));
}

static void put_arg(struct writer *writer, const struct trace_arg *arg)
{
    switch (arg->kind) {
    case TRACE_ARG_UNKNOWN:
        writer_put(writer, "?");
        break;
    case TRACE_ARG_VALUE:
        writer_put(writer, arg->value >> 24 ? "0x%" PRIx64 : "%" PRIu64,
                   arg->value);
        break;
    case TRACE_ARG_OPAQUE:
        writer_put(writer, "bytes:%" PRIu64, arg->value);
        break;
    case TRACE_ARG_LOCAL:
        writer_put(writer, "local:%s", quantity_format_size(arg->value).text);
        break;
    case TRACE_ARG_BUFFER:
        writer_put(writer, "%s", buffer_name(writer, arg->buffer));
        if (arg->value)
            writer_put(writer, "+%" PRIu64, arg->value);
        break;
    }
}

/* Both are details of calls. Only what differs from `known` is written. */
static void put_args(struct writer *writer, uint32_t detail, uint32_t known)
{
    const struct trace *trace = writer->trace;
    uint32_t position = TRACE_NONE;
    uint32_t known_count =
        known == TRACE_NONE ? 0 : trace_launch_at(trace, known)->args.count;

    for (uint32_t i = 0; i < trace_launch_at(trace, detail)->args.count; i++) {
        struct trace_arg arg = trace_arg_at(trace, detail, i);
        struct trace_arg before =
            i < known_count ? trace_arg_at(trace, known, i) : arg;

        if (i < known_count && !memcmp(&arg, &before, sizeof arg))
            continue;
        if (position == TRACE_NONE) {
            writer_put(writer, " args=");
            position = 0;
        }
        for (; position < i; position++)
            g_string_append_c(writer->text, ',');
        put_arg(writer, &arg);
    }
}

static void put_launch(struct writer *writer, const struct trace_call *call)
{
    const struct trace *trace = writer->trace;
    struct trace_launch room;
    const struct trace_launch *launch =
        shapes_whole_launch(trace, call->detail, &room);
    const struct trace_kernel *kernel = TRACE_AT(trace, kernel, launch->kernel);
    uint32_t *previous = &writer->last_launches[launch->kernel];
    uint32_t known_profile = *previous == TRACE_NONE
                                 ? kernel->profile
                                 : trace_launch_at(trace, *previous)->profile;

    writer_put(writer, " %s", kernel->name);
    put_shape(writer, &launch->shape, &kernel->shape);
    put_time(writer, "time", launch->time_ns);
    if (launch->profile != known_profile)
        writer_put(writer, " profile=%s",
                   launch->profile == kernel->profile
                       ? "none"
                       : TRACE_AT(trace, profile, launch->profile)->name);
    put_args(writer, call->detail, *previous);
    *previous = call->detail;
}

static void put_buffers(struct writer *writer, const char *before,
                        struct trace_span buffers)
{
    for (uint32_t i = 0; i < buffers.count; i++)
        writer_put(
            writer, "%s%s", i ? "," : before,
            buffer_name(writer, trace_listed(writer->trace, buffers, i)));
}

static void put_host(struct writer *writer, const struct trace_place *host)
{
    if (host->offset_bytes == TRACE_NO_HOST)
        return;
    writer_put(writer, " host=%" PRIu64, host->offset_bytes);
    put_size(writer, "host-row-pitch", host->row_pitch_bytes);
    put_size(writer, "host-slice-pitch", host->slice_pitch_bytes);
}

static void put_transfer(struct writer *writer, const struct trace_call *call)
{
    const struct trace *trace = writer->trace;
    struct trace_transfer transfer = trace_transfer_of(trace, call);
    const struct trace_place *place = &transfer.place;

    if (call->op == TRACE_MIGRATE) {
        put_buffers(writer, " ", transfer.migrated);
        return;
    }
    writer_put(writer, " %s", buffer_name(writer, place->buffer));
    if (call->op == TRACE_UNMAP) {
        writer_put(writer, " offset=%" PRIu64, place->offset_bytes);
        return;
    }
    if (call->op == TRACE_COPY)
        writer_put(writer, " %s",
                   buffer_name(writer, transfer.destination.buffer));
    put_size(writer, "offset", place->offset_bytes);
    if (transfer.region[0])
        put_dimensions(writer, "region", transfer.region, 1);
    else if (transfer.bytes != TRACE_AT(trace, buffer, place->buffer)->bytes)
        writer_put(writer, " bytes=%s",
                   quantity_format_size(transfer.bytes).text);
    put_size(writer, "row-pitch", place->row_pitch_bytes);
    put_size(writer, "slice-pitch", place->slice_pitch_bytes);
    place = &transfer.destination;
    put_size(writer, "to-offset", place->offset_bytes);
    put_size(writer, "to-row-pitch", place->row_pitch_bytes);
    put_size(writer, "to-slice-pitch", place->slice_pitch_bytes);
    put_size(writer, "pattern", transfer.pattern_bytes);
    put_host(writer, &transfer.host);
}

static void put_names(struct writer *writer, struct trace_span calls)
{
    for (uint32_t i = 0; i < calls.count; i++)
        writer_put(writer, "%se%u", i ? "," : "",
                   writer->numbers[trace_listed(writer->trace, calls, i)]);
}

static void free_names(struct writer *writer, struct trace_span calls,
                       uint32_t user)
{
    for (uint32_t i = 0; i < calls.count; i++) {
        uint32_t named = trace_listed(writer->trace, calls, i);

        if (writer->last_uses[named] == user) {
            g_array_append_val(writer->free_numbers, writer->numbers[named]);
            writer->last_uses[named] = 0;
        }
    }
}

static void put_label(struct writer *writer, uint32_t index)
{
    GArray *free_numbers = writer->free_numbers;

    if (free_numbers->len > 0) {
        writer->numbers[index] =
            g_array_index(free_numbers, uint32_t, free_numbers->len - 1);
        g_array_set_size(free_numbers, free_numbers->len - 1);
    } else {
        writer->numbers[index] = ++writer->number_count;
    }
    writer_put(writer, "e%u = ", writer->numbers[index]);
}

static void put_think(struct writer *writer, const struct trace_call *call)
{
    const struct trace_aside *aside = trace_aside_of(writer->trace, call);

    writer_put(writer, "think %" PRId64 "ns", call->think_ns);
    if (call->other_calls)
        writer_put(writer, " calls=%u", call->other_calls);
    if (aside->queries)
        writer_put(writer, " queries=%u", aside->queries);
    if (aside->think_from.count)
        writer_put(writer, " from=");
    put_names(writer, aside->think_from);
    writer_put(writer, "\n");
}

static void put_operands(struct writer *writer, uint32_t index)
{
    const struct trace *trace = writer->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    const struct trace_aside *aside = trace_aside_of(trace, call);
    unsigned flags = call->flags & words_flags_of(call->op);

    if (call->queue != TRACE_NONE)
        writer_put(writer, " %s", TRACE_AT(trace, queue, call->queue)->name);
    if (call->op == TRACE_LAUNCH)
        put_launch(writer, call);
    else if (trace_is_transfer(call->op))
        put_transfer(writer, call);
    else if (call->op == TRACE_CREATE || call->op == TRACE_FREE)
        writer_put(writer, " %s", buffer_name(writer, call->detail));
    put_buffers(writer, " frees=", trace_freed_by(trace, call));
    if (call->flags & TRACE_LISTED)
        writer_put(writer, " %s%s", trace_is_command(call->op) ? "after=" : "",
                   call->waits.count ? "" : "none");
    put_names(writer, call->waits);
    put_flags(writer, words_call_flags, flags);
    if (call->op == TRACE_BUILD)
        writer_put(writer, " %" PRId64 "ns", call->ran_ns);
    if (call->site != TRACE_NONE)
        writer_put(writer, " at=%s", TRACE_AT(trace, site, call->site)->name);
    if (aside->cost_ns)
        put_time(writer, "cost", aside->cost_ns);
    if (aside->latency_ns)
        put_time(writer, "latency", aside->latency_ns);
    if (call->op != TRACE_BUILD && call->ran_ns != TRACE_NO_TIME)
        writer_put(writer, " ran=%" PRId64 "+%" PRId64, call->ran_start_ns,
                   call->ran_ns);
    writer_put(writer, "\n");
}

static void put_call(struct writer *writer, uint32_t index)
{
    const struct trace *trace = writer->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    bool has_think = call->think_ns || call->other_calls ||
                     trace_think_from(trace, call).count;

    if (call->thread != writer->thread)
        writer_put(writer, "thread %s\n",
                   (char *)trace->threads->pdata[call->thread]);
    writer->thread = call->thread;
    if (has_think && call->op != TRACE_THINK)
        put_think(writer, call);
    if (writer->last_uses[index] || call->op == TRACE_USER_EVENT)
        put_label(writer, index);
    if (call->op == TRACE_THINK) {
        put_think(writer, call);
    } else {
        g_string_append(writer->text, trace_op_word(call->op));
        put_operands(writer, index);
    }
    free_names(writer, trace_think_from(trace, call), index);
    free_names(writer, call->waits, index);
}

static void find_last_uses(const struct trace *trace, uint32_t *last_uses)
{
    for (uint32_t index = 0; index < trace->calls->len; index++) {
        const struct trace_call *call = TRACE_AT(trace, call, index);

        for (uint32_t i = 0; i < trace_think_from(trace, call).count; i++)
            last_uses[trace_listed(trace, trace_think_from(trace, call), i)] =
                index;
        for (uint32_t i = 0; i < call->waits.count; i++)
            last_uses[trace_listed(trace, call->waits, i)] = index;
    }
}

GString *trace_format(const struct trace *trace)
{
    g_autofree uint32_t *last_uses = g_new0(uint32_t, trace->calls->len);
    g_autofree uint32_t *numbers = g_new0(uint32_t, trace->calls->len);
    g_autofree uint32_t *last_launches = trace_new_indices(trace->kernels->len);
    g_autoptr(GArray) free_numbers =
        g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct writer writer = {.trace = trace,
                            .text = g_string_new(NULL),
                            .last_uses = last_uses,
                            .numbers = numbers,
                            .last_launches = last_launches,
                            .free_numbers = free_numbers,
                            .thread = TRACE_NONE};

    find_last_uses(trace, last_uses);
    writer_put(&writer, "cpsim-trace %d\n%s", TRACE_FORMAT,
               trace->is_recorded ? "recorded\n" : "");
    put_origin(&writer, &trace->origin);
    put_objects(&writer);
    for (uint32_t index = 0; index < trace->calls->len; index++)
        put_call(&writer, index);
    if (trace->is_recorded && !trace->is_cut_short)
        writer_put(&writer, "end-of-trace\n");
    return writer.text;
}
