#include "analysis/check/accesses.h"

#include "traces/prefetch.h"

#include <string.h>

#define CALLS_AHEAD 12

void accesses_clear(struct accesses *accesses)
{
    g_free(accesses->all);
}

static inline void add(struct accesses *accesses, struct access access,
                       uint32_t buffer, enum access_kind kind, bool writes)
{
    access.buffer = buffer;
    access.kind = (uint8_t)kind;
    access.writes = writes;
    accesses_add(accesses, access);
}

static const char *letters_of(const struct trace *trace,
                              const struct trace_launch *launch)
{
    const char *letters = TRACE_AT(trace, kernel, launch->kernel)->access;

    return letters ? letters : "";
}

static void list_args(const struct trace *trace, struct access access,
                      const struct trace_launch *launch,
                      struct accesses *accesses)
{
    const char *letters = letters_of(trace, launch);

    for (; !launch->shape.is_empty && access.arg < launch->args.count;
         access.arg++) {
        const struct trace_arg *arg =
            TRACE_AT(trace, arg, launch->args.first + access.arg);
        char letter = *letters;

        letters += letter != '\0';
        if (arg->kind == TRACE_ARG_BUFFER && letter != '-')
            add(accesses, access, arg->buffer, ACCESS_ARG,
                letter != 'r' && !(TRACE_AT(trace, buffer, arg->buffer)->flags &
                                   TRACE_READ_ONLY));
    }
}

static void list_ends(const struct trace *trace, struct access access,
                      const struct trace_call *call, struct accesses *accesses)
{
    struct trace_transfer transfer = trace_transfer_of(trace, call);
    enum trace_op op = call->op;

    if (transfer.bytes == 0)
        return;
    add(accesses, access, transfer.place.buffer, ACCESS_PLACE,
        op == TRACE_WRITE || op == TRACE_FILL ||
            (call->flags & TRACE_FOR_WRITE));
    if (op == TRACE_COPY)
        add(accesses, access, transfer.destination.buffer, ACCESS_DESTINATION,
            true);
    if ((op == TRACE_READ || op == TRACE_WRITE) &&
        transfer.host.offset_bytes != TRACE_NO_HOST)
        add(accesses, access, access_other_memory(trace, ACCESS_HOST),
            ACCESS_HOST_PLACE, op == TRACE_READ);
}

/* `call` may lie outside the trace. */
static void fetch_buffers(const struct trace *trace, uint32_t call)
{
    struct trace_span args;

    if (call >= trace->calls->len ||
        TRACE_AT(trace, call, call)->op != TRACE_LAUNCH)
        return;
    args = trace_launch_of(trace, TRACE_AT(trace, call, call))->args;
    for (uint32_t i = args.first; i < args.first + args.count; i++)
        if (TRACE_AT(trace, arg, i)->kind == TRACE_ARG_BUFFER)
            prefetch(&TRACE_AT(trace, buffer, TRACE_AT(trace, arg, i)->buffer)
                          ->flags);
}

void accesses_list(const struct trace *trace, uint32_t index,
                   struct accesses *accesses)
{
    const struct trace_call *call = TRACE_AT(trace, call, index);
    struct access access = {.call = index};
    struct trace_span wholes = trace_freed_by(trace, call);

    if (trace->buffers->len > ACCESSES_MANY_BUFFERS)
        fetch_buffers(trace, index < accesses->call ? index - CALLS_AHEAD
                                                    : index + CALLS_AHEAD);
    accesses->call = index;
    accesses->count = 0;
    if (call->op == TRACE_LAUNCH)
        list_args(trace, access, trace_launch_of(trace, call), accesses);
    else if (call->op == TRACE_MIGRATE)
        wholes = trace_transfer_of(trace, call).migrated;
    else if (trace_is_transfer(call->op))
        list_ends(trace, access, call, accesses);
    else if (call->op == TRACE_FREE &&
             (TRACE_AT(trace, buffer, call->detail)->flags & TRACE_SVM))
        add(accesses, access, call->detail, ACCESS_WHOLE, true);
    for (uint32_t i = 0; i < wholes.count; i++)
        add(accesses, access, trace_listed(trace, wholes, i), ACCESS_WHOLE,
            call->op != TRACE_MIGRATE || (call->flags & TRACE_DISCARD));
}

char access_letter(const struct trace *trace, const struct access *access)
{
    const char *letters = letters_of(
        trace, trace_launch_of(trace, TRACE_AT(trace, call, access->call)));

    if (strnlen(letters, access->arg) < access->arg)
        return '\0';
    return letters[access->arg];
}

static struct access_extent one_row(uint32_t memory, uint64_t from_bytes,
                                    uint64_t bytes)
{
    return (struct access_extent){
        from_bytes, from_bytes + bytes, bytes, 1, 1, bytes, bytes, memory};
}

struct access_extent access_extent_of_buffer(const struct trace *trace,
                                             uint32_t buffer)
{
    if (buffer >= trace->buffers->len)
        return one_row(buffer, 0, 1);
    return one_row(access_memory_of(trace, buffer),
                   TRACE_AT(trace, buffer, buffer)->offset_bytes,
                   TRACE_AT(trace, buffer, buffer)->bytes);
}

struct access_extent access_extent_of(const struct trace *trace,
                                      const struct access *access)
{
    struct access_extent extent =
        access_extent_of_buffer(trace, access->buffer);
    struct trace_placing placing;
    const struct trace_transfer *transfer;
    const struct trace_place *place;

    if (access->kind == ACCESS_ARG || access->kind == ACCESS_WHOLE)
        return extent;
    placing =
        trace_placing_at(trace, TRACE_AT(trace, call, access->call)->detail);
    transfer = TRACE_AT(trace, transfer, placing.transfer);
    place = access->kind == ACCESS_PLACE         ? &transfer->place
            : access->kind == ACCESS_DESTINATION ? &transfer->destination
                                                 : &transfer->host;
    extent = one_row(extent.memory,
                     extent.from_bytes + (access->kind == ACCESS_PLACE
                                              ? placing.offset_bytes
                                              : placing.other_offset_bytes),
                     placing.bytes);
    if (transfer->region[0] == 0)
        return extent;
    extent.to_bytes = extent.from_bytes +
                      (uint64_t)MIN(trace_reach_bytes(transfer, place), 0x1p62);
    extent.width_bytes = transfer->region[0];
    extent.rows = transfer->region[1];
    extent.slices = transfer->region[2];
    extent.row_pitch_bytes = MAX(place->row_pitch_bytes, extent.width_bytes);
    extent.slice_pitch_bytes =
        MAX(place->slice_pitch_bytes, extent.rows * extent.row_pitch_bytes);
    return extent;
}

uint64_t access_extent_bytes(const struct access_extent *extent)
{
    return extent->width_bytes * extent->rows * extent->slices;
}

bool access_extent_has_gaps(const struct access_extent *extent)
{
    return access_extent_bytes(extent) < extent->to_bytes - extent->from_bytes;
}

/* The first byte of the extent from `at` on, or UINT64_MAX. */
static uint64_t next_byte(const struct access_extent *extent, uint64_t at)
{
    uint64_t in_slice, row, in_row;

    if (at <= extent->from_bytes)
        return extent->from_bytes;
    if (at >= extent->to_bytes)
        return UINT64_MAX;
    in_slice = (at - extent->from_bytes) % extent->slice_pitch_bytes;
    row = in_slice / extent->row_pitch_bytes;
    in_row = in_slice % extent->row_pitch_bytes;
    if (row < extent->rows && in_row < extent->width_bytes)
        return at;
    if (row + 1 < extent->rows)
        return at - in_row + extent->row_pitch_bytes;
    return at - in_slice + extent->slice_pitch_bytes;
}

/* Rectangles side by side in one grid are the usual case, and have many rows.
 */
static bool are_side_by_side(const struct access_extent *one,
                             const struct access_extent *other)
{
    uint64_t pitch = one->row_pitch_bytes;
    uint64_t apart =
        (other->from_bytes % pitch + pitch - one->from_bytes % pitch) % pitch;

    return other->row_pitch_bytes == pitch &&
           one->slice_pitch_bytes % pitch == 0 &&
           other->slice_pitch_bytes % pitch == 0 && apart >= one->width_bytes &&
           apart + other->width_bytes <= pitch;
}

bool access_extents_overlap(const struct access_extent *one,
                            const struct access_extent *other)
{
    uint64_t at = MAX(one->from_bytes, other->from_bytes);

    if (one->memory != other->memory ||
        at >= MIN(one->to_bytes, other->to_bytes))
        return false;
    if (access_extent_has_gaps(one) && are_side_by_side(one, other))
        return false;
    while ((at = next_byte(one, at)) != UINT64_MAX) {
        uint64_t next = next_byte(other, at);

        if (next == at)
            return true;
        at = next;
    }
    return false;
}

bool accesses_overlap(const struct trace *trace, const struct access *one,
                      const struct access *other)
{
    struct access_extent first, second;

    if (one->kind == ACCESS_ARG && other->kind == ACCESS_ARG &&
        one->buffer == other->buffer)
        return TRACE_AT(trace, buffer, one->buffer)->bytes > 0;
    first = access_extent_of(trace, one);
    second = access_extent_of(trace, other);
    return access_extents_overlap(&first, &second);
}
