#include "traces/sharing.h"

#include "traces/hash.h"
#include "traces/shapes.h"

#include <string.h>

/* Beyond this, looking through them would cost more than they save. */
#define MAX_OWN_SCALARS 8

static bool is_same_but_for_args(const struct trace_launch *one,
                                 const struct trace_launch *other)
{
    return one->kernel == other->kernel && one->time_ns == other->time_ns &&
           one->profile == other->profile &&
           memcmp(&one->shape, &other->shape, sizeof one->shape) == 0;
}

/* In what the values of two lists of arguments may differ. */
enum leeway {
    IN_NOTHING,
    IN_SCALARS,
    IN_ALL
};

static bool has_args(const struct trace *trace, uint32_t detail,
                     const GArray *args, enum leeway leeway)
{
    struct trace_span own = trace_launch_at(trace, detail)->args;

    for (uint32_t i = 0; own.count == args->len && i < own.count; i++) {
        const struct trace_arg *arg = TRACE_AT(trace, arg, own.first + i),
                               *given =
                                   &g_array_index(args, struct trace_arg, i);

        if (arg->kind != given->kind || arg->buffer != given->buffer ||
            (leeway < (arg->kind == TRACE_ARG_VALUE ? IN_SCALARS : IN_ALL) &&
             *trace_arg_value(trace, detail, i) != given->value))
            return false;
    }
    return own.count == args->len;
}

uint32_t sharing_follow_launch(struct trace *trace, struct trace_launch launch,
                               const GArray *args, uint32_t previous)
{
    if (previous != TRACE_NONE && has_args(trace, previous, args, IN_NOTHING)) {
        if (is_same_but_for_args(trace_launch_at(trace, previous), &launch))
            return previous;
        launch.args = trace_launch_at(trace, previous)->args;
    } else {
        launch.args = (struct trace_span){trace->args->len, args->len};
        g_array_append_vals(trace->args, args->data, args->len);
    }
    return g_array_append_val(trace->launches, launch)->len - 1;
}

static uint64_t value_at(const struct trace_launch *launch,
                         const struct trace_arg *args, uint32_t slot)
{
    uint64_t value;

    if (slot >= TRACE_FIRST_ARG_SLOT)
        return args[slot - TRACE_FIRST_ARG_SLOT].value;
    memcpy(&value, (const char *)launch + slot * sizeof value, sizeof value);
    return value;
}

static bool shapes_groups(const struct trace_arg *args, uint32_t slot)
{
    return slot < TRACE_FIRST_ARG_SLOT
               ? slot < offsetof(struct trace_shape, offset) / sizeof(uint64_t)
               : args[slot - TRACE_FIRST_ARG_SLOT].kind == TRACE_ARG_LOCAL;
}

/* Stores the slots, from `slot` on, in which a launch differs from element
 * `shared`. TRACE_NONE if they are too many, or do not fit their fields. */
static uint32_t vary(struct trace *trace, uint32_t shared, uint32_t slot,
                     const struct trace_launch *launch, const GArray *args)
{
    const struct trace_launch *base = trace_launch_at(trace, shared);
    const struct trace_arg *given = (const struct trace_arg *)args->data;
    const struct trace_arg *known =
        args->len ? TRACE_AT(trace, arg, base->args.first) : given;
    struct trace_scalar scalars[MAX_OWN_SCALARS];
    uint32_t detail = TRACE_VARIED | trace->scalars->len, count = 0;

    for (; slot < TRACE_FIRST_ARG_SLOT + args->len; slot++) {
        if (value_at(launch, given, slot) == value_at(base, known, slot))
            continue;
        if (count == MAX_OWN_SCALARS || slot >> TRACE_SLOT_BITS ||
            shared >> TRACE_SHARED_LAUNCH_BITS)
            return TRACE_NONE;
        scalars[count++] = (struct trace_scalar){
            value_at(launch, given, slot),
            shared & ((1U << TRACE_SHARED_LAUNCH_BITS) - 1),
            slot & ((1U << TRACE_SLOT_BITS) - 1), false};
        detail |= shapes_groups(given, slot) ? TRACE_RESHAPED : 0;
    }
    if (count == 0)
        return shared;
    scalars[count - 1].is_last = true;
    g_array_append_vals(trace->scalars, scalars, count);
    return detail;
}

static bool matches(const struct trace *trace, uint32_t detail,
                    const struct trace_launch *launch, const GArray *args,
                    enum leeway leeway)
{
    struct trace_launch room;

    return trace->launches->len > 0 &&
           is_same_but_for_args(shapes_whole_launch(trace, detail, &room),
                                launch) &&
           has_args(trace, detail, args, leeway);
}

static bool is_akin(const struct trace *trace, uint32_t shared,
                    const struct trace_launch *launch, const GArray *args)
{
    const struct trace_launch *own =
        trace->launches->len > 0 ? trace_launch_at(trace, shared) : NULL;

    return own && own->kernel == launch->kernel &&
           own->profile == launch->profile &&
           own->shape.is_empty == launch->shape.is_empty &&
           has_args(trace, shared, args, IN_ALL);
}

/* Where a launch's like would be listed. */
struct places {
    uint32_t *equal, *alike, *akin;
};

static struct places places_of(struct sharing *sharing,
                               const struct trace_launch *launch,
                               const GArray *args)
{
    uint64_t hash = hash_mix(launch->kernel, (uint64_t)launch->time_ns),
             scalars = 0,
             buffers = hash_mix(hash_mix(0, launch->kernel), launch->profile);

    hash = hash_mix(hash_mix(hash, launch->shape.global[0]),
                    launch->shape.offset[0]);
    hash = hash_mix(hash_mix(hash, launch->shape.global[1]), launch->profile);
    for (guint i = 0; i < args->len; i++) {
        const struct trace_arg *arg = &g_array_index(args, struct trace_arg, i);

        if (arg->kind == TRACE_ARG_VALUE)
            scalars = hash_mix(scalars, arg->value);
        else
            hash = hash_mix(hash, arg->value + arg->buffer);
        buffers = hash_mix(buffers, arg->buffer);
    }
    return (struct places){
        &sharing->equal[hash_mix(hash, scalars) >> (64 - SHARING_BITS)],
        &sharing->alike[hash_mix(hash, 0) >> (64 - SHARING_BITS)],
        &sharing->akin[buffers >> (64 - SHARING_BITS)]};
}

/* A shape that comes back with other scalars is stored whole, or a loop would
 * store it again in each round. */
uint32_t sharing_add_launch(struct sharing *sharing, struct trace *trace,
                            struct trace_launch launch, const GArray *args)
{
    struct places at = places_of(sharing, &launch, args);
    uint32_t detail;

    if (matches(trace, *at.equal, &launch, args, IN_NOTHING))
        return *at.equal;
    if (!matches(trace, *at.alike, &launch, args, IN_SCALARS))
        detail = *at.alike =
            trace->is_compact && is_akin(trace, *at.akin, &launch, args)
                ? vary(trace, *at.akin, 0, &launch, args)
                : TRACE_NONE;
    else if (*at.alike & TRACE_VARIED)
        detail = has_args(trace, *at.alike, args, IN_NOTHING) ? *at.alike
                                                              : TRACE_NONE;
    else
        detail = vary(trace, *at.alike, TRACE_FIRST_ARG_SLOT, &launch, args);
    if (detail == TRACE_NONE)
        detail = *at.alike = *at.akin = sharing_follow_launch(
            trace, launch, args, trace->launches->len - 1);
    return *at.equal = detail;
}

static bool is_like_place(const struct trace_place *one,
                          const struct trace_place *other)
{
    return one->buffer == other->buffer &&
           one->row_pitch_bytes == other->row_pitch_bytes &&
           one->slice_pitch_bytes == other->slice_pitch_bytes;
}

static bool is_like_transfer(const struct trace *trace, uint32_t shared,
                             const struct trace_transfer *given)
{
    const struct trace_transfer *own = TRACE_AT(trace, transfer, shared);

    return own->pattern_bytes == given->pattern_bytes &&
           memcmp(own->region, given->region, sizeof own->region) == 0 &&
           is_like_place(&own->place, &given->place) &&
           is_like_place(&own->destination, &given->destination) &&
           is_like_place(&own->host, &given->host) && own->migrated.count == 0;
}

static bool is_same_transfer(const struct trace *trace, uint32_t detail,
                             const struct trace_transfer *given)
{
    struct trace_placing own = trace_placing_at(trace, detail),
                         wanted = trace_place_like(given, 0);

    return own.bytes == wanted.bytes &&
           own.offset_bytes == wanted.offset_bytes &&
           own.other_offset_bytes == wanted.other_offset_bytes &&
           is_like_transfer(trace, own.transfer, given);
}

static uint64_t hash_likeness(const struct trace_transfer *transfer)
{
    uint64_t hash = hash_mix(0, transfer->pattern_bytes);

    for (size_t i = 0; i < G_N_ELEMENTS(transfer->region); i++)
        hash = hash_mix(hash, transfer->region[i]);
    return hash_mix(hash_mix(hash, transfer->place.buffer),
                    transfer->destination.buffer);
}

uint32_t sharing_add_transfer(struct sharing *sharing, struct trace *trace,
                              const struct trace_transfer *transfer)
{
    uint64_t hash = hash_likeness(transfer);
    uint32_t *alike = &sharing->alike[hash >> (64 - SHARING_BITS)];
    struct trace_placing placing = trace_place_like(transfer, *alike);
    uint32_t *equal =
        &sharing->equal[hash_mix(hash_mix(hash_mix(hash, placing.bytes),
                                          placing.offset_bytes),
                                 placing.other_offset_bytes) >>
                        (64 - SHARING_BITS)];

    if (trace->transfers->len > 0 && is_same_transfer(trace, *equal, transfer))
        return *equal;
    if (trace->transfers->len > 0 && is_like_transfer(trace, *alike, transfer))
        return *equal = TRACE_VARIED |
                        (g_array_append_val(trace->placings, placing)->len - 1);
    return *equal = *alike =
               g_array_append_vals(trace->transfers, transfer, 1)->len - 1;
}

void sharing_list_args(const struct trace *trace, uint32_t detail, GArray *args)
{
    g_array_set_size(args, trace_launch_at(trace, detail)->args.count);
    for (guint i = 0; i < args->len; i++)
        g_array_index(args, struct trace_arg, i) =
            trace_arg_at(trace, detail, i);
}

void sharing_edit_launches(struct trace *trace,
                           void (*edit)(void *data, uint32_t call,
                                        struct trace_launch *launch),
                           void *data)
{
    const struct trace old = *trace;
    g_autofree struct sharing *sharing = g_new0(struct sharing, 1);
    g_autoptr(GArray) args =
        g_array_new(FALSE, FALSE, sizeof(struct trace_arg));

    trace->launches = g_array_new(FALSE, FALSE, sizeof(struct trace_launch));
    trace->args = g_array_new(FALSE, FALSE, sizeof(struct trace_arg));
    trace->scalars = g_array_new(FALSE, FALSE, sizeof(struct trace_scalar));
    for (uint32_t i = 0; i < trace->calls->len; i++) {
        struct trace_call *call = TRACE_AT(trace, call, i);
        struct trace_launch room, launch;

        if (call->op != TRACE_LAUNCH)
            continue;
        launch = *shapes_whole_launch(&old, call->detail, &room);
        sharing_list_args(&old, call->detail, args);
        edit(data, i, &launch);
        call->detail = sharing_add_launch(sharing, trace, launch, args);
    }
    g_array_unref(old.launches);
    g_array_unref(old.args);
    g_array_unref(old.scalars);
}
