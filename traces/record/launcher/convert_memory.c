/* Converts memory objects, and the commands that work on them. */
#include "traces/record/launcher/converter.h"

#include <CL/cl.h>

void converter_free_memory(void *data)
{
    struct memory *memory = data;

    g_array_unref(memory->maps);
    g_array_unref(memory->pinned);
    g_free(memory);
}

static const struct trace_buffer *buffer_of(const struct converter *converter,
                                            const struct memory *memory)
{
    return TRACE_AT(converter->trace, buffer, memory->buffer);
}

/* The last node that starts at or before the address. */
static GTreeNode *find_range(GTree *ranges, uint64_t address)
{
    GTreeNode *after = g_tree_upper_bound(ranges, KEY(address));

    return after ? g_tree_node_previous(after) : g_tree_node_last(ranges);
}

struct memory *converter_find_memory(const struct converter *converter,
                                     uint64_t handle, bool may_be_address)
{
    struct memory *memory =
        g_hash_table_lookup(converter->process->memories, KEY(handle));
    GTreeNode *range = !memory && may_be_address
                           ? find_range(converter->process->svm, handle)
                           : NULL;

    if (!range)
        return memory;
    memory = g_tree_node_value(range);
    return handle - memory->handle < buffer_of(converter, memory)->bytes
               ? memory
               : NULL;
}

static void forget(struct process *process, const struct memory *memory)
{
    for (guint i = 0; i < memory->pinned->len; i++)
        g_tree_remove(process->pinned,
                      KEY(g_array_index(memory->pinned, uint64_t, i)));
    g_tree_remove(process->svm, KEY(memory->handle));
    g_hash_table_remove(process->memories, KEY(memory->handle));
}

void converter_count_reference(struct converter *converter, uint64_t handle,
                               int change)
{
    struct memory *memory = converter_find_memory(converter, handle, false);

    if (memory && (memory->references += change) == 0)
        forget(converter->process, memory);
}

static unsigned buffer_flags(const struct spool_fact *fact)
{
    uint64_t flags = fact->memory.flags;

    return (fact->memory.pixel_bytes ? TRACE_IMAGE : 0) |
           (fact->memory.is_svm ? TRACE_SVM : 0) |
           (flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)
                ? TRACE_INITIALISED
                : 0) |
           (flags & CL_MEM_USE_HOST_PTR ? TRACE_USES_HOST : 0) |
           (flags & CL_MEM_READ_ONLY ? TRACE_READ_ONLY : 0) |
           (flags & CL_MEM_ALLOC_HOST_PTR ? TRACE_HOST_ALLOCATED : 0U);
}

void converter_add_memory(struct converter *converter,
                          const struct spool_fact *fact)
{
    GArray *buffers = converter->trace->buffers;
    const struct memory *parent =
        converter_find_memory(converter, fact->memory.parent, false);
    struct memory *memory =
        converter_find_memory(converter, fact->handle, false);
    struct trace_buffer buffer = {converter_name(converter, "b", buffers->len),
                                  MAX(1, fact->memory.bytes), 0, TRACE_NONE,
                                  buffer_flags(fact)};

    /* An image whose pixels overrun its buffer stands alone. */
    if (parent)
        trace_nest_buffer(converter->trace, &buffer, parent->buffer,
                          fact->memory.offset_bytes);
    if (memory)
        forget(converter->process, memory);
    memory = g_new(struct memory, 1);
    *memory =
        (struct memory){buffers->len,
                        1,
                        fact->handle,
                        fact->memory.pixel_bytes,
                        fact->memory.width,
                        fact->memory.height,
                        g_array_new(FALSE, FALSE, sizeof(struct open_map)),
                        g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    collect_memory(converter->collector, buffers->len, fact);
    g_array_append_val(buffers, buffer);
    g_hash_table_insert(converter->process->memories, KEY(fact->handle),
                        memory);
    if (fact->memory.is_svm)
        g_tree_insert(converter->process->svm, KEY(fact->handle), memory);
}

static bool is_pinned(const struct converter *converter, uint64_t address,
                      uint64_t bytes)
{
    GTreeNode *range = find_range(converter->process->pinned, address);

    return range &&
           address + bytes <= GPOINTER_TO_SIZE(g_tree_node_value(range));
}

/* OpenCL programs get pinned memory by mapping a CL_MEM_ALLOC_HOST_PTR buffer.
 * It stays pinned until the buffer is released. */
static void open_map(struct converter *converter, struct memory *memory,
                     uint64_t address, uint64_t bytes)
{
    struct open_map map = {address, converter->trace->transfers->len};

    g_array_append_val(memory->maps, map);
    if ((buffer_of(converter, memory)->flags & TRACE_HOST_ALLOCATED) &&
        !is_pinned(converter, address, bytes)) {
        g_tree_insert(converter->process->pinned, KEY(address),
                      KEY(address + bytes));
        g_array_append_val(memory->pinned, address);
    }
}

static bool close_map(struct memory *memory, uint64_t address,
                      struct trace_call *call)
{
    for (guint i = memory->maps->len; i-- > 0;) {
        if (g_array_index(memory->maps, struct open_map, i).host_pointer ==
            address) {
            call->detail =
                g_array_index(memory->maps, struct open_map, i).transfer;
            g_array_remove_index(memory->maps, i);
            return true;
        }
    }
    return false;
}

/* `memory` is NULL for the host's. */
static struct trace_place convert_place(const struct spool_place *given,
                                        const struct memory *memory,
                                        const uint64_t region[3])
{
    struct trace_place place = {.buffer = memory ? memory->buffer : TRACE_NONE};
    uint64_t step = 1, row = given->row_pitch_bytes,
             slice = given->slice_pitch_bytes;

    if (memory && given->layout == SPOOL_POINTER) {
        place.offset_bytes = given->memory - memory->handle;
        return place;
    }
    if (memory && given->layout == SPOOL_IMAGE) {
        step = memory->pixel_bytes;
        row = step * memory->width;
        slice = row * memory->height;
    }
    row = row ? row : region[0];
    slice = slice ? slice : row * region[1];
    place.offset_bytes = given->origin[0] * step + given->origin[1] * row +
                         given->origin[2] * slice;
    if (region[1] > 1 || region[2] > 1)
        place.row_pitch_bytes = row == region[0] ? 0 : row;
    if (region[2] > 1)
        place.slice_pitch_bytes = slice == row * region[1] ? 0 : slice;
    return place;
}

/* `to` is NULL unless it is a copy. */
static struct trace_transfer convert_extent(const struct spool_transfer *detail,
                                            const struct memory *from,
                                            const struct memory *to)
{
    struct trace_transfer transfer = trace_blank_transfer();
    uint64_t region[3] = {detail->region[0], detail->region[1],
                          detail->region[2]};

    region[0] *= MAX(1, MAX(from->pixel_bytes, to ? to->pixel_bytes : 0));
    transfer.bytes = region[0] * region[1] * region[2];
    transfer.place = convert_place(&detail->place, from, region);
    if (to)
        transfer.destination = convert_place(&detail->destination, to, region);
    for (int i = 0; i < 3 && transfer.bytes > region[0]; i++)
        transfer.region[i] = region[i];
    return transfer;
}

static void note_host_use(struct converter *converter,
                          const struct spool_transfer *detail,
                          struct trace_transfer *transfer)
{
    const uint64_t row[3] = {detail->region[0], 1, 1};
    struct host_use use = {.process = converter->process,
                           .transfer = converter->trace->transfers->len};

    transfer->host =
        convert_place(&detail->destination, NULL,
                      transfer->region[0] ? transfer->region : row);
    use.start = detail->host_pointer + transfer->host.offset_bytes;
    use.end =
        use.start + (uint64_t)trace_reach_bytes(transfer, &transfer->host);
    g_array_append_val(converter->host_uses, use);
}

static struct memory *memory_at(const struct converter *converter,
                                const struct spool_place *place)
{
    return converter_find_memory(converter, place->memory,
                                 place->layout == SPOOL_POINTER);
}

/* An SVM copy is a write or a read if one of its ends is ordinary memory. */
static void classify_svm_copy(const struct converter *converter,
                              struct spool_transfer *detail,
                              struct trace_call *call)
{
    if (!memory_at(converter, &detail->destination)) {
        call->op = TRACE_READ;
        detail->host_pointer = detail->destination.memory;
    } else if (!memory_at(converter, &detail->place)) {
        call->op = TRACE_WRITE;
        detail->host_pointer = detail->place.memory;
        detail->place = detail->destination;
    }
}

static bool add_transfer(struct trace *trace,
                         const struct trace_transfer *transfer,
                         struct trace_call *call)
{
    call->detail = trace->transfers->len;
    g_array_append_val(trace->transfers, *transfer);
    return true;
}

static bool fill_migration(struct converter *converter,
                           const struct spool_call *record,
                           struct trace_call *call)
{
    const uint64_t *objects = converter_lists(record) + record->wait_count;
    struct trace *trace = converter->trace;
    struct trace_transfer transfer = trace_blank_transfer();

    transfer.migrated.first = trace->lists->len;
    for (uint32_t i = 0; i < record->object_count; i++) {
        const struct memory *memory =
            converter_find_memory(converter, objects[i], true);

        if (!memory)
            return false;
        if (transfer.migrated.count++ == 0)
            transfer.place.buffer = memory->buffer;
        g_array_append_val(trace->lists, memory->buffer);
    }
    call->flags |=
        (record->flags & CL_MIGRATE_MEM_OBJECT_HOST ? TRACE_TO_HOST : 0) |
        (record->flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED ? TRACE_DISCARD
                                                                 : 0U);
    return record->object_count > 0 && add_transfer(trace, &transfer, call);
}

bool converter_fill_lifetime(struct converter *converter,
                             const struct spool_call *record,
                             struct trace_call *call)
{
    const uint64_t *objects = converter_lists(record) + record->wait_count;
    struct trace *trace = converter->trace;
    struct trace_transfer freed = trace_blank_transfer();

    freed.migrated.first = trace->lists->len;
    for (uint32_t i = 0; i < record->object_count; i++) {
        const struct memory *memory =
            converter_find_memory(converter, objects[i], false);

        if (!memory)
            continue;
        call->detail = memory->buffer;
        if (call->op == TRACE_OTHER) {
            g_array_append_val(trace->lists, memory->buffer);
            freed.migrated.count++;
        }
        if (call->op != TRACE_CREATE)
            forget(converter->process, memory);
    }
    if (freed.migrated.count > 0)
        add_transfer(trace, &freed, call);
    return call->detail != TRACE_NONE;
}

static unsigned map_flags(uint64_t flags)
{
    return (flags & CL_MAP_READ ? TRACE_FOR_READ : 0) |
           (flags & CL_MAP_WRITE ? TRACE_FOR_WRITE : 0) |
           (flags & CL_MAP_WRITE_INVALIDATE_REGION ? TRACE_DISCARD : 0U);
}

bool converter_fill_transfer(struct converter *converter,
                             const struct spool_call *record,
                             struct trace_call *call)
{
    struct spool_transfer detail;
    struct trace_transfer transfer;
    struct memory *memory, *destination;

    if (call->op == TRACE_MIGRATE)
        return fill_migration(converter, record, call);
    detail = *(const struct spool_transfer *)(record + 1);
    if (record->op == SPOOL_SVM_COPY)
        classify_svm_copy(converter, &detail, call);
    memory = memory_at(converter, &detail.place);
    destination = call->op == TRACE_COPY
                      ? memory_at(converter, &detail.destination)
                      : NULL;
    if (!memory || (call->op == TRACE_COPY && !destination))
        return false;
    if (call->op == TRACE_UNMAP)
        return close_map(memory, detail.host_pointer, call);
    transfer = convert_extent(&detail, memory, destination);
    /* Drivers do not check SVM's bounds, and a trace must keep within them. */
    if (!trace_is_in_bounds(converter->trace, &transfer, &transfer.place) ||
        (destination && !trace_is_in_bounds(converter->trace, &transfer,
                                            &transfer.destination)))
        return false;
    if (call->op == TRACE_READ || call->op == TRACE_WRITE)
        note_host_use(converter, &detail, &transfer);
    if (call->op == TRACE_FILL)
        transfer.pattern_bytes = record->flags;
    if (call->op == TRACE_MAP) {
        call->flags |= (uint16_t)map_flags(record->flags);
        open_map(converter, memory, detail.host_pointer, transfer.bytes);
    } else if (is_pinned(converter, detail.host_pointer, transfer.bytes)) {
        call->flags |= TRACE_PINNED;
    }
    return add_transfer(converter->trace, &transfer, call);
}
