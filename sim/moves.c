/* Where the contents of buffers are, and the copies that a driver makes to
 * bring them to the device of a command. */
#include "sim/pieces.h"
#include "sim/state.h"

enum {
    ON_HOST = TRACE_MAX_DEVICES,
    NOWHERE
};

struct whereabouts {
    uint64_t copies; /* a bit for each device that has one, or soon will */
    unsigned source; /* a device, ON_HOST or NOWHERE */
};

struct pending_move {
    struct copy_plan copy;
    GSList *calls;      /* that wait for it */
    uint32_t next_move; /* which takes the bytes on from the host */
    bool has_ended;
};

/* A use of a whole buffer that left nothing to do. Another like it can be
 * skipped until something changes, which keeps a buffer of many pieces
 * cheap. */
struct settled {
    uint64_t changes, at_change; /* the first is kept for whole buffers only */
    uint32_t device;
    bool was_written;
};

/* With one device, only an eviction undoes a settled use. One byte for
 * each buffer keeps many of them in the cache. */
enum lasting {
    LASTS_NOT,
    LASTS_FOR_READS,
    LASTS_FOR_ALL
};

struct moves {
    struct pieces pieces;
    struct settled *settled; /* by buffer */
    uint8_t *lastings;       /* by buffer */
    bool can_last;
    struct whereabouts *whereabouts; /* by piece */
    uint32_t *arrivals; /* by piece and device: the latest move there, plus 1 */
    GArray *pending;    /* by move */
};

/* How a command uses a range of a buffer. */
struct use {
    uint32_t call, buffer, device;
    uint64_t offset_bytes, bytes;
    bool writes, overwrites;
};

struct moves *moves_new(const struct trace *trace)
{
    struct moves *moves = g_new(struct moves, 1);
    const GArray *all;

    pieces_init(&moves->pieces, trace);
    all = moves->pieces.all;
    moves->whereabouts = g_new(struct whereabouts, all->len);
    for (guint i = 0; i < all->len; i++) {
        uint32_t buffer = g_array_index(all, struct piece, i).buffer;

        moves->whereabouts[i] = (struct whereabouts){
            0, TRACE_AT(trace, buffer, buffer)->flags & TRACE_INITIALISED
                   ? ON_HOST
                   : NOWHERE};
    }
    moves->settled = g_new(struct settled, trace->buffers->len);
    for (guint i = 0; i < trace->buffers->len; i++)
        moves->settled[i] = (struct settled){.device = TRACE_NONE};
    moves->lastings = g_new0(uint8_t, trace->buffers->len);
    moves->can_last = trace->devices->len == 1;
    moves->arrivals = g_new0(uint32_t, (size_t)all->len * trace->devices->len);
    moves->pending = g_array_new(FALSE, FALSE, sizeof(struct pending_move));
    return moves;
}

void moves_free(struct moves *moves)
{
    if (!moves)
        return;
    pieces_clear(&moves->pieces);
    g_free(moves->whereabouts);
    g_free(moves->arrivals);
    g_free(moves->settled);
    g_free(moves->lastings);
    g_array_unref(moves->pending);
    g_free(moves);
}

void moves_skip_uninitialised(struct moves *moves, const struct trace *trace)
{
    for (guint i = 0; i < trace->buffers->len; i++)
        if (moves->whereabouts[moves->pieces.of_buffer[i].first].source ==
            NOWHERE)
            moves->lastings[i] = LASTS_FOR_ALL;
}

static struct pending_move *pending_at(const struct sim *sim, uint32_t move)
{
    return &g_array_index(sim->moves->pending, struct pending_move, move);
}

static const struct piece *piece_at(const struct sim *sim, uint32_t piece)
{
    return &g_array_index(sim->moves->pieces.all, struct piece, piece);
}

static void set_whereabouts(struct sim *sim, uint32_t piece,
                            struct whereabouts now)
{
    struct whereabouts *where = &sim->moves->whereabouts[piece];

    if (where->copies != now.copies || where->source != now.source)
        sim->moves->settled[piece_at(sim, piece)->buffer].changes++;
    *where = now;
}

/* TRACE_NONE on a device where moves take no turn on an engine. */
static uint32_t add_move(struct sim *sim, uint32_t call, uint32_t index,
                         uint32_t device, bool is_to_host, bool is_pinned)
{
    const struct piece *piece = piece_at(sim, index);
    struct timeline_move move = {.bytes = piece[1].offset_bytes -
                                          piece->offset_bytes,
                                 .call = call,
                                 .buffer = piece->buffer,
                                 .device = device,
                                 .is_to_host = is_to_host};
    struct pending_move pending = {
        .copy = copy_over_link(sim->device, move.bytes, is_to_host, is_pinned),
        .next_move = TRACE_NONE};
    int64_t *alone_ns = &sim->timeline->calls[call].alone_ns;

    if (sim->device->link.is_shared_memory)
        return TRACE_NONE;
    /* Other commands wait for their moves; for a migration they are its
     * work. */
    if (TRACE_AT(sim->trace, call, call)->op == TRACE_MIGRATE)
        *alone_ns = sim_date((double)*alone_ns + copy_time_ns(pending.copy));
    if (!sim->device->has_contention)
        return TRACE_NONE;
    g_array_append_val(sim->timeline->moves, move);
    g_array_append_val(sim->moves->pending, pending);
    return sim->moves->pending->len - 1;
}

static void start_move(struct sim *sim, uint32_t move)
{
    if (move != TRACE_NONE)
        processor_issue_move(sim, move, pending_at(sim, move)->copy);
}

static void await_move(struct sim *sim, uint32_t call, uint32_t move)
{
    struct pending_move *pending =
        move == TRACE_NONE ? NULL : pending_at(sim, move);

    if (!pending || pending->has_ended)
        return;
    pending->calls = g_slist_prepend(pending->calls, GUINT_TO_POINTER(call));
    sim->nodes[call].moves_awaited++;
}

/* Between devices the bytes pass through the driver's pinned host memory. */
static uint32_t fetch(struct sim *sim, const struct use *use, uint32_t piece)
{
    unsigned source = sim->moves->whereabouts[piece].source;
    unsigned flags =
        TRACE_AT(sim->trace, buffer, piece_at(sim, piece)->buffer)->flags;
    uint32_t first, last;

    first = last =
        add_move(sim, use->call, piece, use->device, false,
                 source != ON_HOST ||
                     (flags & (TRACE_HOST_ALLOCATED | TRACE_USES_HOST)));
    if (source != ON_HOST) {
        first = add_move(sim, use->call, piece, source, true, true);
        if (first != TRACE_NONE)
            pending_at(sim, first)->next_move = last;
    }
    start_move(sim, first);
    return last;
}

static void use_piece(struct sim *sim, const struct use *use, uint32_t piece,
                      bool needs_contents)
{
    struct whereabouts where = sim->moves->whereabouts[piece];
    uint64_t here;
    uint32_t *arrival =
        &sim->moves
             ->arrivals[(size_t)piece * sim->trace->devices->len + use->device];

    g_assert(use->device < TRACE_MAX_DEVICES);
    here = UINT64_C(1) << use->device;
    if (needs_contents) {
        if (where.source != NOWHERE && !(where.copies & here))
            *arrival = fetch(sim, use, piece) + 1;
        await_move(sim, use->call, *arrival - 1);
    }
    if (use->writes || where.source == NOWHERE)
        where = (struct whereabouts){here, use->device};
    where.copies |= here;
    set_whereabouts(sim, piece, where);
}

static void use_buffer(struct sim *sim, struct use use)
{
    struct trace_span span = sim->moves->pieces.of_buffer[use.buffer];
    struct piece from = *piece_at(sim, span.first);
    struct settled *settled = &sim->moves->settled[use.buffer];
    const uint64_t *changes = &sim->moves->settled[from.buffer].changes;
    uint64_t to_bytes = (from.offset_bytes += use.offset_bytes) + use.bytes;

    if (use.bytes == 0 ||
        (settled->device == use.device && settled->at_change == *changes &&
         (settled->was_written || !use.writes)))
        return;
    for (uint32_t i = pieces_find(&sim->moves->pieces, span, from);
         piece_at(sim, i)->offset_bytes < to_bytes; i++) {
        bool is_covered = from.offset_bytes <= piece_at(sim, i)->offset_bytes &&
                          piece_at(sim, i + 1)->offset_bytes <= to_bytes;

        use_piece(sim, &use, i, !(use.overwrites && is_covered));
    }
    if (use.bytes != TRACE_AT(sim->trace, buffer, use.buffer)->bytes ||
        sim->nodes[use.call].moves_awaited > 0)
        return;
    *settled =
        (struct settled){settled->changes, *changes, use.device, use.writes};
    if (sim->moves->can_last)
        sim->moves->lastings[use.buffer] =
            use.writes ? LASTS_FOR_ALL : LASTS_FOR_READS;
}

static bool is_lasting(const struct sim *sim, uint32_t buffer, bool writes)
{
    return sim->moves->can_last &&
           sim->moves->lastings[buffer] >=
               (writes ? LASTS_FOR_ALL : LASTS_FOR_READS);
}

static void use_whole(struct sim *sim, struct use use, uint32_t buffer)
{
    use.buffer = buffer;
    use.bytes = TRACE_AT(sim->trace, buffer, buffer)->bytes;
    use_buffer(sim, use);
}

/* Where a kernel does not say which arguments it writes, any may be. */
static void use_args(struct sim *sim, struct use use,
                     const struct trace_launch *launch)
{
    const char *given = TRACE_AT(sim->trace, kernel, launch->kernel)->access;
    const char *access = given ? given : "";

    for (uint32_t i = 0; i < launch->args.count; i++) {
        const struct trace_arg *arg =
            TRACE_AT(sim->trace, arg, launch->args.first + i);
        bool may_write = *access != 'r' && *access != '-';

        access += *access != '\0';
        if (arg->kind != TRACE_ARG_BUFFER ||
            is_lasting(sim, arg->buffer, may_write))
            continue;
        use.writes =
            may_write && !(TRACE_AT(sim->trace, buffer, arg->buffer)->flags &
                           TRACE_READ_ONLY);
        use_whole(sim, use, arg->buffer);
    }
}

static void use_place(struct sim *sim, struct use use,
                      const struct trace_transfer *transfer,
                      const struct trace_place *place, bool writes)
{
    use.writes = writes;
    if (transfer->region[0] &&
        transfer->bytes != TRACE_AT(sim->trace, buffer, place->buffer)->bytes) {
        use_whole(sim, use, place->buffer);
        return;
    }
    use.buffer = place->buffer;
    use.offset_bytes = place->offset_bytes;
    use.bytes = transfer->bytes;
    use.overwrites = writes;
    use_buffer(sim, use);
}

static void evict(struct sim *sim, uint32_t call, uint32_t buffer,
                  bool discards)
{
    struct trace_span span = sim->moves->pieces.of_buffer[buffer];

    sim->moves->can_last = false;
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        unsigned source = sim->moves->whereabouts[i].source;

        if (source < ON_HOST && !discards) {
            uint32_t move = add_move(sim, call, i, source, true, true);

            await_move(sim, call, move);
            start_move(sim, move);
        }
        set_whereabouts(sim, i,
                        (struct whereabouts){0, discards || source == NOWHERE
                                                    ? NOWHERE
                                                    : ON_HOST});
    }
}

static void migrate(struct sim *sim, struct use use, struct trace_span buffers)
{
    unsigned flags = TRACE_AT(sim->trace, call, use.call)->flags;

    use.writes = use.overwrites = flags & TRACE_DISCARD;
    for (uint32_t i = 0; i < buffers.count; i++) {
        uint32_t buffer = trace_listed(sim->trace, buffers, i);

        if (flags & TRACE_TO_HOST)
            evict(sim, use.call, buffer, flags & TRACE_DISCARD);
        else
            use_whole(sim, use, buffer);
    }
}

/* Reads and maps take the bytes from wherever they are. */
void moves_request(struct sim *sim, uint32_t index)
{
    const struct trace *trace = sim->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    struct use use = {.call = index, .device = trace_device_of(trace, call)};
    struct trace_transfer transfer;

    if (call->op == TRACE_LAUNCH) {
        use_args(sim, use, trace_launch_of(trace, call));
        return;
    }
    if (call->op == TRACE_READ || call->op == TRACE_MAP ||
        (call->op == TRACE_WRITE &&
         is_lasting(sim, trace_transfer_of(trace, call).place.buffer, true)))
        return;
    transfer = trace_transfer_of(trace, call);
    if (call->op == TRACE_MIGRATE) {
        migrate(sim, use, transfer.migrated);
    } else if (call->op == TRACE_COPY) {
        use_place(sim, use, &transfer, &transfer.place, false);
        use_place(sim, use, &transfer, &transfer.destination, true);
    } else if (call->op == TRACE_WRITE || call->op == TRACE_FILL ||
               (call->op == TRACE_UNMAP && (call->flags & TRACE_FOR_WRITE))) {
        use_place(sim, use, &transfer, &transfer.place, true);
    }
}

void moves_note_end(struct sim *sim, uint32_t move)
{
    struct pending_move *pending = pending_at(sim, move);
    g_autoptr(GSList) calls = g_slist_reverse(g_steal_pointer(&pending->calls));

    pending->has_ended = true;
    start_move(sim, pending->next_move);
    for (const GSList *at = calls; at; at = at->next) {
        uint32_t call = GPOINTER_TO_UINT(at->data);

        if (--sim->nodes[call].moves_awaited == 0)
            processor_issue(sim, call);
    }
}

bool moves_is_on_a_device(const struct sim *sim, uint32_t buffer)
{
    struct trace_span span = sim->moves->pieces.of_buffer[buffer];

    for (uint32_t i = span.first; i < span.first + span.count; i++)
        if (sim->moves->whereabouts[i].source < ON_HOST)
            return true;
    return false;
}
