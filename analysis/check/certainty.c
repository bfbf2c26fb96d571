#include "analysis/check/certainty.h"

#include "traces/shapes.h"

#include <math.h>
#include <string.h>

/* Footprints are scaled up from a sample of work-groups. What a kernel leaves
 * untouched is taken as twice the estimate, and at least this share. */
#define LEAST_UNTOUCHED 0.04
#define DENSE_SHARE 0.9
/* A profile's figures have six digits. */
#define ROUNDING 2e-5
#define MEMO_SIZE 64

/* The reads, or the writes, of an access. */
struct touch {
    const struct trace_launch *launch; /* NULL if `extent` is exact */
    struct access_extent extent;
    uint32_t detail, arg;
    bool is_sure;
    double bytes;  /* in the sectors that it touches; 0 if unknown */
    bool is_dense; /* it touches whole sectors */
    bool is_tiled; /* its work-groups share out all of the extent */
    bool is_repeatable;
    bool is_declared_whole;
};

struct known {
    struct access access;
    bool is_filled;
    struct touch touches[2]; /* its reads and its writes */
};

struct certainty_memo {
    struct known firsts[MEMO_SIZE], second;
};

static bool tiles(const struct trace_profile *profile,
                  const struct trace_stream *stream, double size_bytes)
{
    const double *figures = stream->figures;
    double own_bytes = stream->direction == WORK_READS
                           ? figures[WORK_OWN_SECTORS] * WORK_SECTOR_BYTES
                           : figures[WORK_OWN_BYTES];

    return fabs(own_bytes * (double)profile->groups / size_bytes - 1) <
               ROUNDING / 2 &&
           fabs(figures[WORK_FOOTPRINT_BYTES] / size_bytes - 1) < ROUNDING / 2;
}

static void add_stream(struct touch *touch, const struct trace_profile *profile,
                       const struct trace_stream *stream)
{
    const double *figures = stream->figures;
    double size_bytes = (double)access_extent_bytes(&touch->extent);
    bool is_tiled = tiles(profile, stream, size_bytes);

    touch->is_sure = true;
    touch->is_repeatable = !profile->depends_on_data;
    touch->is_tiled |= is_tiled && !profile->depends_on_data;
    if (profile->depends_on_data && profile->sampled_groups < profile->groups &&
        !is_tiled)
        return;
    touch->bytes =
        MAX(touch->bytes, MIN(figures[WORK_FOOTPRINT_BYTES], size_bytes));
    touch->is_dense |=
        figures[WORK_OWN_BYTES] > 0 &&
        figures[WORK_OWN_BYTES] >=
            DENSE_SHARE *
                MIN(figures[WORK_OWN_SECTORS] * WORK_SECTOR_BYTES, size_bytes);
}

/* An offset or a scalar may pick a part of a buffer. */
static bool may_pick_a_part(const struct trace *trace,
                            const struct touch *touch)
{
    struct trace_launch room;
    const struct trace_launch *launch =
        shapes_whole_launch(trace, touch->detail, &room);
    const uint64_t *offset = launch->shape.offset;

    for (uint32_t i = 0; i < launch->args.count; i++) {
        struct trace_arg arg = trace_arg_at(trace, touch->detail, i);

        if (arg.kind != TRACE_ARG_LOCAL && arg.value != 0)
            return true;
    }
    return offset[0] || offset[1] || offset[2];
}

static void measure_arg(const struct trace *trace, const struct access *access,
                        bool of_writes, struct touch *touch)
{
    const struct trace_profile *profile =
        touch->launch->profile == TRACE_NONE
            ? NULL
            : TRACE_AT(trace, profile, touch->launch->profile);
    char letter = access_letter(trace, access);

    for (uint32_t i = 0; profile && i < profile->streams.count; i++) {
        const struct trace_stream *stream =
            TRACE_AT(trace, stream, profile->streams.first + i);

        if (stream->arg == access->arg &&
            (stream->direction != WORK_READS) == of_writes)
            add_stream(touch, profile, stream);
    }
    /* The profiler's letters say what may happen; a person's, what does. */
    if (!trace->is_recorded && !(profile && profile->streams.count) && letter &&
        strchr(of_writes ? "wba" : "rb", letter)) {
        touch->is_sure = touch->is_repeatable = true;
        touch->is_declared_whole = !may_pick_a_part(trace, touch);
    }
}

static struct touch touch_of(const struct trace *trace,
                             const struct access *access, bool of_writes)
{
    struct touch touch = {.extent = access_extent_of(trace, access),
                          .detail = TRACE_NONE,
                          .arg = access->arg};

    if (access->kind != ACCESS_ARG) {
        touch.is_sure = access->writes == of_writes;
        touch.bytes = (double)access_extent_bytes(&touch.extent);
        touch.is_dense = touch.extent.width_bytes >= 2 * WORK_SECTOR_BYTES;
    } else if (access->writes || !of_writes) {
        touch.detail = TRACE_AT(trace, call, access->call)->detail;
        touch.launch = trace_launch_at(trace, touch.detail);
        measure_arg(trace, access, of_writes, &touch);
    }
    return touch;
}

/* Whether `outer` leaves too little of its range for `inner` to hide in. */
static bool leaves_no_room(const struct touch *outer, const struct touch *inner)
{
    double size_bytes = (double)access_extent_bytes(&outer->extent);

    if (inner->extent.from_bytes < outer->extent.from_bytes ||
        inner->extent.to_bytes > outer->extent.to_bytes)
        return false;
    if (!outer->launch)
        return !access_extent_has_gaps(&outer->extent);
    if (outer->is_declared_whole)
        return inner->is_declared_whole;
    return (outer->is_dense || inner->is_dense) &&
           inner->bytes >
               MAX(2 * (size_bytes - outer->bytes),
                   (outer->is_tiled ? ROUNDING : LEAST_UNTOUCHED) * size_bytes);
}

static bool share_a_byte(const struct touch *one, const struct touch *other)
{
    return (!one->launch && !other->launch) || leaves_no_room(one, other) ||
           leaves_no_room(other, one);
}

struct certainty_memo *certainty_memo_new(void)
{
    return g_new0(struct certainty_memo, 1);
}

static const struct touch *recall(const struct trace *trace,
                                  const struct access *access,
                                  struct known *known)
{
    if (!known->is_filled || known->access.call != access->call ||
        known->access.buffer != access->buffer ||
        known->access.arg != access->arg || known->access.kind != access->kind)
        *known = (struct known){
            *access,
            true,
            {touch_of(trace, access, false), touch_of(trace, access, true)}};
    return known->touches;
}

enum certainty certainty_of_conflict(const struct trace *trace,
                                     struct certainty_memo *memo,
                                     const struct access *one,
                                     const struct access *other)
{
    const struct touch *ones = recall(
        trace, one, &memo->firsts[(one->call * 7 + one->arg) % MEMO_SIZE]);
    const struct touch *others = recall(trace, other, &memo->second);
    enum certainty certainty = CERTAINTY_UNKNOWN_ACCESS;

    if (one->kind == ACCESS_ARG && other->kind == ACCESS_ARG &&
        access_letter(trace, one) == 'a' && access_letter(trace, other) == 'a')
        return CERTAINTY_ATOMICS;
    /* Each bit says whose writes to take; reads alone do not conflict. */
    for (unsigned writers = 1; writers <= 3; writers++) {
        const struct touch *first = &ones[writers % 2];
        const struct touch *second = &others[writers / 2];
        bool is_a_rerun = writers == 3 && first->is_repeatable &&
                          first->detail == second->detail &&
                          first->arg == second->arg;

        if (!first->is_sure || !second->is_sure)
            continue;
        if (is_a_rerun || share_a_byte(first, second))
            return CERTAINTY_SURE;
        certainty = CERTAINTY_UNKNOWN_PART;
    }
    return certainty;
}

bool certainty_of_access(const struct trace *trace, const struct access *access)
{
    return touch_of(trace, access, false).is_sure ||
           touch_of(trace, access, true).is_sure;
}

/* Equal for accesses that are told to start at the same place in a memory: the
 * sum of all that could be an offset. */
static uint64_t placing_of(const struct trace *trace, const struct touch *touch,
                           bool with_scalars)
{
    uint64_t sum = touch->extent.from_bytes;
    const struct trace_launch *launch;
    struct trace_launch room;

    if (!touch->launch)
        return sum;
    launch = shapes_whole_launch(trace, touch->detail, &room);
    for (uint32_t i = 0; i < launch->args.count; i++) {
        struct trace_arg arg = trace_arg_at(trace, touch->detail, i);

        if (i == touch->arg ||
            (with_scalars && arg.kind == TRACE_ARG_VALUE &&
             arg.value < access_extent_bytes(&touch->extent)))
            sum += arg.value;
    }
    return sum + launch->shape.offset[0] + launch->shape.offset[1] +
           launch->shape.offset[2];
}

bool certainty_of_hand_over(const struct trace *trace,
                            const struct access *writer,
                            const struct access *reader)
{
    struct touch written = touch_of(trace, writer, true);
    struct touch read = touch_of(trace, reader, false);

    return written.is_sure && read.is_sure &&
           placing_of(trace, &written, read.launch) ==
               placing_of(trace, &read, read.launch);
}
