#include "traces/format.h"

#include "traces/quantity.h"
#include "traces/words.h"

#include <inttypes.h>
#include <string.h>

struct writer {
    const struct trace *trace;
    GString *text;
    uint32_t *last_uses;     /* by call: the last call that names it, or 0 */
    uint32_t *numbers;       /* by call: the N of its name "eN" */
    uint32_t *last_launches; /* by kernel */
    GArray *free_numbers;
    uint32_t number_count, thread;
};

static void put(struct writer *writer, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

/* g_string_append_printf allocates each time, which doubles the cost. Longer
 * texts than this go through put_text. */
static void put(struct writer *writer, const char *format, ...)
{
    char piece[1024];
    va_list values;

    va_start(values, format);
    g_vsnprintf(piece, sizeof piece, format, values);
    va_end(values);
    g_string_append(writer->text, piece);
}

static void put_text(struct writer *writer, const char *before,
                     const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

    if (!valid)
        return;
    put(writer, " %s\"", before);
    for (const char *letter = valid; *letter; letter++) {
        if (*letter == '"' || *letter == '\\')
            g_string_append_c(writer->text, '\\');
        g_string_append_c(writer->text,
                          g_ascii_iscntrl(*letter) ? ' ' : *letter);
    }
    put(writer, "\"");
}

static void put_size(struct writer *writer, const char *key, uint64_t bytes)
{
    if (bytes)
        put(writer, " %s=%s", key, quantity_format_size(bytes).text);
}

static void put_time(struct writer *writer, const char *key, int64_t time_ns)
{
    if (time_ns != TRACE_NO_TIME)
        put(writer, " %s=%" PRId64 "ns", key, time_ns);
}

static void put_flags(struct writer *writer, const struct words_flag *table,
                      unsigned flags)
{
    for (; table->word; table++)
        if (flags & table->flag)
            put(writer, " %s", table->word);
}

/* Leaves out the last dimensions while they are `rest`. */
static void put_dimensions(struct writer *writer, const char *key,
                           const uint64_t sizes[3], uint64_t rest)
{
    put(writer, " %s=%" PRIu64, key, sizes[0]);
    if (sizes[1] != rest || sizes[2] != rest)
        put(writer, "x%" PRIu64, sizes[1]);
    if (sizes[2] != rest)
        put(writer, "x%" PRIu64, sizes[2]);
}

static void put_shape(struct writer *writer, const struct trace_shape *shape,
                      const struct trace_shape *known)
{
    if (memcmp(shape->global, known->global, sizeof shape->global) != 0 ||
        shape->is_empty != known->is_empty)
        put_dimensions(writer, "global", shape->global, 1);
    if (shape->group[0] == 0 && known->group[0] != 0)
        put(writer, " group-size=auto");
    else if (memcmp(shape->group, known->group, sizeof shape->group) != 0)
        put_dimensions(writer, "group-size", shape->group, 1);
    if (memcmp(shape->offset, known->offset, sizeof shape->offset) != 0)
        put_dimensions(writer, "offset", shape->offset, 0);
}

static void put_phase(struct writer *writer, const struct trace_phase *phase)
{
    static const char *const fences[] = {[TRACE_NO_BARRIER] = "",
                                         [TRACE_FENCE_LOCAL] = " barrier=local",
                                         [TRACE_FENCE_GLOBAL] =
                                             " barrier=global"};

    put(writer,
        "  phase ops=%.17g chain=%.17g slowest=%.17g global=%.0f local=%.0f "
        "repeat=%.0f%s\n",
        phase->ops, phase->chain_ops, phase->slowest_ops, phase->global_bytes,
        phase->local_bytes, phase->repeat, fences[phase->fence]);
}

static void put_kernel(struct writer *writer, const struct trace_kernel *kernel)
{
    put(writer, "kernel %s", kernel->name);
    if (strcmp(kernel->name, kernel->function) != 0)
        put_text(writer, "function=", kernel->function);
    put_shape(writer, &kernel->shape, &(struct trace_shape){0});
    if (kernel->registers)
        put(writer, " registers=%" PRIu64, kernel->registers);
    put_size(writer, "local", kernel->local_bytes);
    put_time(writer, "time", kernel->time_ns);
    put_time(writer, "group-time", kernel->group_time_ns);
    put(writer, "\n");
    for (uint32_t i = 0; i < kernel->phases.count; i++)
        put_phase(writer,
                  TRACE_AT(writer->trace, phase, kernel->phases.first + i));
}

static const char *buffer_name(const struct writer *writer, uint32_t buffer)
{
    return TRACE_AT(writer->trace, buffer, buffer)->name;
}

static void put_buffer(struct writer *writer, const struct trace_buffer *buffer)
{
    put(writer, "buffer %s", buffer->name);
    put_size(writer, "size", buffer->bytes);
    if (buffer->parent != TRACE_NONE)
        put(writer, " parent=%s", buffer_name(writer, buffer->parent));
    put_size(writer, "offset", buffer->offset_bytes);
    put_flags(writer, words_buffer_flags, buffer->flags);
    put(writer, "\n");
}

static void put_objects(struct writer *writer)
{
    const struct trace *trace = writer->trace;

    for (guint i = 0; i < trace->notes->len; i++) {
        put(writer, "unmodelled");
        put_text(writer, "", TRACE_AT(trace, note, i)->text);
        put(writer, " count=%" PRIu64 "\n", TRACE_AT(trace, note, i)->count);
    }
    for (guint i = 0; i < trace->devices->len; i++) {
        const struct trace_device *device = TRACE_AT(trace, device, i);

        put(writer, "device %s%s", device->name, device->is_cpu ? " cpu" : "");
        put_text(writer, "model=", device->model);
        put_text(writer, "posed-as=", device->posed_as);
        put(writer, " units=%" PRIu64 "\n", device->units);
    }
    for (guint i = 0; i < trace->queues->len; i++) {
        const struct trace_queue *queue = TRACE_AT(trace, queue, i);

        put(writer, "queue %s", queue->name);
        put_flags(writer, words_queue_flags, queue->flags);
        put(writer, " device=%s", TRACE_AT(trace, device, queue->device)->name);
        put_text(writer, "context=", queue->context);
        put(writer, "\n");
    }
    for (guint i = 0; i < trace->buffers->len; i++)
        put_buffer(writer, TRACE_AT(trace, buffer, i));
    for (guint i = 0; i < trace->kernels->len; i++)
        put_kernel(writer, TRACE_AT(trace, kernel, i));
}

static void put_arg(struct writer *writer, const struct trace_arg *arg)
{
    switch (arg->kind) {
    case TRACE_ARG_UNKNOWN:
        put(writer, "?");
        break;
    case TRACE_ARG_VALUE:
        put(writer, arg->value >> 24 ? "0x%" PRIx64 : "%" PRIu64, arg->value);
        break;
    case TRACE_ARG_OPAQUE:
        put(writer, "bytes:%" PRIu64, arg->value);
        break;
    case TRACE_ARG_LOCAL:
        put(writer, "local:%s", quantity_format_size(arg->value).text);
        break;
    case TRACE_ARG_BUFFER:
        put(writer, "%s", buffer_name(writer, arg->buffer));
        if (arg->value)
            put(writer, "+%" PRIu64, arg->value);
        break;
    }
}

static void put_launch(struct writer *writer, const struct trace_call *call)
{
    const struct trace *trace = writer->trace;
    const struct trace_launch *launch = trace_launch_of(trace, call);
    const struct trace_kernel *kernel = TRACE_AT(trace, kernel, launch->kernel);
    uint32_t *previous = &writer->last_launches[launch->kernel];
    struct trace_span known = {0};
    uint32_t position = TRACE_NONE;

    if (*previous != TRACE_NONE)
        known = trace_launch_of(trace, TRACE_AT(trace, call, *previous))->args;
    *previous = (uint32_t)(call - TRACE_AT(trace, call, 0));
    put(writer, " %s", kernel->name);
    put_shape(writer, &launch->shape, &kernel->shape);
    put_time(writer, "time", launch->time_ns);
    for (uint32_t i = 0; i < launch->args.count; i++) {
        const struct trace_arg *arg =
            TRACE_AT(trace, arg, launch->args.first + i);

        if (i < known.count &&
            !memcmp(arg, TRACE_AT(trace, arg, known.first + i), sizeof *arg))
            continue;
        if (position == TRACE_NONE) {
            put(writer, " args=");
            position = 0;
        }
        for (; position < i; position++)
            g_string_append_c(writer->text, ',');
        put_arg(writer, arg);
    }
}

static void put_transfer(struct writer *writer, const struct trace_call *call)
{
    const struct trace *trace = writer->trace;
    const struct trace_transfer *transfer =
        TRACE_AT(trace, transfer, call->detail);
    const struct trace_place *place = &transfer->place;

    put(writer, " %s", buffer_name(writer, place->buffer));
    for (uint32_t i = 1; i < transfer->migrated.count; i++)
        put(writer, ",%s",
            buffer_name(writer, trace_listed(trace, transfer->migrated, i)));
    if (call->op == TRACE_UNMAP)
        put(writer, " offset=%" PRIu64, place->offset_bytes);
    if (call->op == TRACE_UNMAP || call->op == TRACE_MIGRATE)
        return;
    if (call->op == TRACE_COPY)
        put(writer, " %s", buffer_name(writer, transfer->destination.buffer));
    put_size(writer, "offset", place->offset_bytes);
    if (transfer->region[0])
        put_dimensions(writer, "region", transfer->region, 1);
    else if (transfer->bytes != TRACE_AT(trace, buffer, place->buffer)->bytes)
        put(writer, " bytes=%s", quantity_format_size(transfer->bytes).text);
    put_size(writer, "row-pitch", place->row_pitch_bytes);
    put_size(writer, "slice-pitch", place->slice_pitch_bytes);
    place = &transfer->destination;
    put_size(writer, "to-offset", place->offset_bytes);
    put_size(writer, "to-row-pitch", place->row_pitch_bytes);
    put_size(writer, "to-slice-pitch", place->slice_pitch_bytes);
}

static void put_names(struct writer *writer, struct trace_span calls)
{
    for (uint32_t i = 0; i < calls.count; i++)
        put(writer, "%se%u", i ? "," : "",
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
    put(writer, "e%u = ", writer->numbers[index]);
}

static void put_think(struct writer *writer, const struct trace_call *call)
{
    put(writer, "think %" PRId64 "ns", call->think_ns);
    if (call->other_calls)
        put(writer, " calls=%u", call->other_calls);
    if (call->think_from.count)
        put(writer, " from=");
    put_names(writer, call->think_from);
    put(writer, "\n");
}

static void put_operands(struct writer *writer, uint32_t index)
{
    const struct trace *trace = writer->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    unsigned flags = call->flags & words_flags_of(call->op);

    if (call->queue != TRACE_NONE)
        put(writer, " %s", TRACE_AT(trace, queue, call->queue)->name);
    if (call->op == TRACE_LAUNCH)
        put_launch(writer, call);
    else if (trace_is_transfer(call->op))
        put_transfer(writer, call);
    if (call->flags & TRACE_LISTED)
        put(writer, " %s%s", trace_is_command(call->op) ? "after=" : "",
            call->waits.count ? "" : "none");
    put_names(writer, call->waits);
    put_flags(writer, words_call_flags, flags);
    if (call->op == TRACE_BUILD)
        put(writer, " %" PRId64 "ns", call->ran_ns);
    else if (call->ran_ns != TRACE_NO_TIME)
        put(writer, " ran=%" PRId64 "+%" PRId64, call->ran_start_ns,
            call->ran_ns);
    put(writer, "\n");
}

static void put_call(struct writer *writer, uint32_t index)
{
    const struct trace *trace = writer->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    bool has_think =
        call->think_ns || call->other_calls || call->think_from.count;

    if (call->thread != writer->thread)
        put(writer, "thread %s\n", (char *)trace->threads->pdata[call->thread]);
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
    free_names(writer, call->think_from, index);
    free_names(writer, call->waits, index);
}

static void find_last_uses(const struct trace *trace, uint32_t *last_uses)
{
    for (uint32_t index = 0; index < trace->calls->len; index++) {
        const struct trace_call *call = TRACE_AT(trace, call, index);

        for (uint32_t i = 0; i < call->think_from.count; i++)
            last_uses[trace_listed(trace, call->think_from, i)] = index;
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
    put(&writer, "cpsim-trace %d\n%s", TRACE_FORMAT,
        trace->is_recorded ? "recorded\n" : "");
    put_objects(&writer);
    for (uint32_t index = 0; index < trace->calls->len; index++)
        put_call(&writer, index);
    if (trace->is_recorded && !trace->is_cut_short)
        put(&writer, "end-of-trace\n");
    return writer.text;
}
