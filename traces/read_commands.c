/* Reads what a command works on: a kernel and its arguments, or buffers. */
#include "traces/reader.h"

#include <string.h>

static void read_arg(struct reader *reader, char *text, struct trace_arg *arg)
{
    *arg = (struct trace_arg){.buffer = TRACE_NONE};
    if (g_ascii_isdigit(*text) || *text == '-') {
        char *end;

        arg->kind = TRACE_ARG_VALUE;
        arg->value = g_ascii_strtoull(text, &end, text[1] == 'x' ? 16 : 10);
        if (*end)
            reader_fail(reader,
                        "found the argument \"%s\"; expected a whole number, "
                        "or the bits of a value such as 0x3f800000",
                        text);
    } else if (strncmp(text, "local:", 6) == 0 ||
               strncmp(text, "bytes:", 6) == 0) {
        arg->kind = *text == 'l' ? TRACE_ARG_LOCAL : TRACE_ARG_OPAQUE;
        arg->value = (uint64_t)reader_parse(reader, strchr(text, ':') + 1,
                                            QUANTITY_SIZE);
    } else if (strcmp(text, "?") != 0) {
        arg->kind = TRACE_ARG_BUFFER;
        arg->buffer = reader_find(reader, READER_BUFFERS, strsep(&text, "+"));
        if (text)
            arg->value = (uint64_t)reader_parse(reader, text, QUANTITY_SIZE);
    }
}

/* As with clSetKernelArg, an argument keeps its value until it is set again. */
static void read_args(struct reader *reader, uint32_t previous)
{
    const char *list = reader_option(reader, "args");
    char item[READER_MAX_NAME_BYTES + 1];
    GArray *args = g_array_set_size(reader->args, 0);

    if (previous != TRACE_NONE)
        sharing_list_args(reader->trace, previous, args);
    for (guint i = 0; reader_next_item(reader, &list, item); i++) {
        if (i == TRACE_MAX_ARGS)
            reader_fail(reader, "over the limit of %d arguments",
                        TRACE_MAX_ARGS);
        if (i == args->len)
            g_array_set_size(args, i + 1);
        if (*item)
            read_arg(reader, item, &g_array_index(args, struct trace_arg, i));
    }
}

/* Like an argument, a profile holds until a launch names another. */
static uint32_t read_profile(struct reader *reader, uint32_t kernel,
                             uint32_t previous)
{
    const struct trace *trace = reader->trace;
    const char *name = reader_option(reader, "profile");

    if (name && strcmp(name, "none") != 0)
        return reader_find(reader, READER_PROFILES, name);
    if (name || previous == TRACE_NONE)
        return TRACE_AT(trace, kernel, kernel)->profile;
    return trace_launch_at(trace, previous)->profile;
}

void reader_read_launch(struct reader *reader, struct trace_call *call)
{
    struct trace_launch launch = {
        .kernel = reader_find(reader, READER_KERNELS,
                              reader_word(reader, "a kernel"))};
    uint32_t *previous;

    if (reader->error)
        return;
    previous = &g_array_index(reader->last_launches, uint32_t, launch.kernel);
    launch.shape = TRACE_AT(reader->trace, kernel, launch.kernel)->shape;
    reader_read_shape(reader, &launch.shape);
    launch.time_ns = reader_time(reader, "time");
    launch.profile = read_profile(reader, launch.kernel, *previous);
    read_args(reader, *previous);
    call->detail = *previous = sharing_add_launch(
        &reader->shared_launches, reader->trace, launch, reader->args);
}

/* A map is known by its transfer, and lists are not compared. */
static uint32_t add_transfer(struct reader *reader, enum trace_op op,
                             const struct trace_transfer *transfer)
{
    return op <= TRACE_FILL
               ? sharing_add_transfer(&reader->shared_transfers, reader->trace,
                                      transfer)
               : g_array_append_vals(reader->trace->transfers, transfer, 1)
                         ->len -
                     1;
}

static inline void read_place(struct reader *reader, struct trace_place *place,
                              const char *const keys[3])
{
    place->buffer =
        reader_find(reader, READER_BUFFERS, reader_word(reader, "a buffer"));
    place->offset_bytes = reader_size(reader, keys[0]);
    place->row_pitch_bytes = reader_size(reader, keys[1]);
    place->slice_pitch_bytes = reader_size(reader, keys[2]);
}

static void check_bounds(struct reader *reader,
                         const struct trace_transfer *transfer,
                         const struct trace_place *place)
{
    const struct trace_buffer *buffer =
        TRACE_AT(reader->trace, buffer, place->buffer);

    if (!trace_is_in_bounds(reader->trace, transfer, place))
        reader_fail(reader,
                    "the command reaches past the end of %s, which holds %s",
                    buffer->name, quantity_format_size(buffer->bytes).text);
}

static void read_extent(struct reader *reader, struct trace_transfer *transfer)
{
    const struct trace_place *place = &transfer->place;
    uint64_t *region = transfer->region;
    uint64_t size = TRACE_AT(reader->trace, buffer, place->buffer)->bytes;

    if (reader_dimensions(reader, "region", 1, region))
        transfer->bytes = region[0] * region[1] * region[2];
    else
        transfer->bytes = (uint64_t)reader_quantity(
            reader, "bytes", QUANTITY_SIZE,
            (double)(size - MIN(size, place->offset_bytes)));
    check_bounds(reader, transfer, place);
    if (transfer->destination.buffer != TRACE_NONE)
        check_bounds(reader, transfer, &transfer->destination);
}

static GArray *open_maps_of(struct reader *reader, uint32_t buffer)
{
    gpointer key = GUINT_TO_POINTER(buffer);
    GArray *maps = g_hash_table_lookup(reader->open_maps, key);

    if (!maps) {
        maps = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        g_hash_table_insert(reader->open_maps, key, maps);
    }
    return maps;
}

/* An unmap takes its extent and its mode from the map that it ends. */
static void read_unmap(struct reader *reader, struct trace_call *call)
{
    const struct trace *trace = reader->trace;
    const char *name = reader_word(reader, "a buffer");
    GArray *maps =
        open_maps_of(reader, reader_find(reader, READER_BUFFERS, name));
    double offset_bytes = reader_quantity(reader, "offset", QUANTITY_SIZE, -1);

    for (guint i = maps->len; i-- > 0;) {
        const struct trace_call *map =
            TRACE_AT(trace, call, g_array_index(maps, uint32_t, i));
        const struct trace_place *place =
            &TRACE_AT(trace, transfer, map->detail)->place;

        if (offset_bytes < 0 || offset_bytes == (double)place->offset_bytes) {
            call->detail = map->detail;
            call->flags |= map->flags & TRACE_FOR_WRITE;
            g_array_remove_index(maps, i);
            return;
        }
    }
    reader_fail(reader, "%s is not mapped there; expected a map before this",
                name);
}

static void read_buffers(struct reader *reader, const char *list,
                         struct trace_transfer *transfer)
{
    struct trace *trace = reader->trace;
    char name[READER_MAX_NAME_BYTES + 1];

    transfer->migrated.first = trace->lists->len;
    while (reader_next_item(reader, &list, name)) {
        uint32_t buffer = reader_find(reader, READER_BUFFERS, name);

        if (transfer->migrated.count++ == 0)
            transfer->place.buffer = buffer;
        g_array_append_val(trace->lists, buffer);
    }
}

void reader_read_freed(struct reader *reader, struct trace_call *call)
{
    const char *list = reader_option(reader, "frees");
    struct trace_transfer transfer = trace_blank_transfer();

    if (!list)
        return;
    read_buffers(reader, list, &transfer);
    call->detail = add_transfer(reader, call->op, &transfer);
}

static void read_host(struct reader *reader, struct trace_place *host)
{
    const char *offset = reader_option(reader, "host");

    if (!offset)
        return;
    host->offset_bytes = (uint64_t)reader_parse(reader, offset, QUANTITY_SIZE);
    host->row_pitch_bytes = reader_size(reader, "host-row-pitch");
    host->slice_pitch_bytes = reader_size(reader, "host-slice-pitch");
}

void reader_read_transfer(struct reader *reader, struct trace_call *call)
{
    static const char *const keys[] = {"offset", "row-pitch", "slice-pitch"};
    static const char *const to_keys[] = {"to-offset", "to-row-pitch",
                                          "to-slice-pitch"};
    struct trace *trace = reader->trace;
    struct trace_transfer transfer = trace_blank_transfer();

    if (call->op == TRACE_UNMAP) {
        read_unmap(reader, call);
        return;
    }
    if (call->op == TRACE_MIGRATE) {
        read_buffers(reader, reader_word(reader, "a list of buffers"),
                     &transfer);
    } else {
        read_place(reader, &transfer.place, keys);
        if (call->op == TRACE_COPY)
            read_place(reader, &transfer.destination, to_keys);
        if (!reader->error)
            read_extent(reader, &transfer);
    }
    if (call->op == TRACE_READ || call->op == TRACE_WRITE)
        read_host(reader, &transfer.host);
    if (call->op == TRACE_FILL)
        transfer.pattern_bytes =
            (uint64_t)reader_quantity(reader, "pattern", QUANTITY_SIZE, 0);
    if (call->op == TRACE_MAP)
        g_array_append_val(open_maps_of(reader, transfer.place.buffer),
                           trace->calls->len);
    call->detail = add_transfer(reader, call->op, &transfer);
}
