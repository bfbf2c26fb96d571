/* What a launch or a transfer works on. Read it through the functions of
 * trace.h, for calls share it. */
#ifndef TRACES_DETAILS_H
#define TRACES_DETAILS_H

#include "traces/objects.h"

#include <stddef.h>

enum trace_arg_kind {
    TRACE_ARG_UNKNOWN,
    TRACE_ARG_VALUE,  /* trace_arg_value gives its bits */
    TRACE_ARG_OPAQUE, /* `value` is its size */
    TRACE_ARG_LOCAL,  /* `value` is its size */
    TRACE_ARG_BUFFER  /* `value` is an offset into `buffer` */
};

struct trace_arg {
    uint64_t value;
    uint32_t buffer;
    enum trace_arg_kind kind;
};

/* Launches that differ in nothing but scalars may share one of these. In a
 * compact trace they may also differ in `shape`, but for `is_empty`, in
 * `time_ns` and in any argument's `value`; see shapes_whole_launch. */
struct trace_launch {
    struct trace_shape shape;
    int64_t time_ns; /* overrides the kernel's; or TRACE_NO_TIME */
    struct trace_span args;
    uint32_t kernel;
    uint32_t profile; /* or TRACE_NONE */
};

typedef uint64_t __attribute__((aligned(4))) trace_word;

/* A launch's slots are the words of its shape and time, then its arguments. */
#define TRACE_FIRST_ARG_SLOT                                                   \
    ((uint32_t)(offsetof(struct trace_launch, args) / sizeof(trace_word)))
#define TRACE_SLOT_BITS 9
#define TRACE_SHARED_LAUNCH_BITS 22

/* A slot in which a call differs from the launch that it shares. The call's
 * `detail` is then TRACE_VARIED and the index of the first of them, with
 * TRACE_RESHAPED if they change its work-groups. */
struct trace_scalar {
    trace_word value;
    unsigned launch : TRACE_SHARED_LAUNCH_BITS;
    unsigned slot : TRACE_SLOT_BITS;
    unsigned is_last : 1;
};
#define TRACE_VARIED (1U << 31)
#define TRACE_RESHAPED (1U << 30)

struct trace_place {
    uint64_t offset_bytes, row_pitch_bytes, slice_pitch_bytes;
    uint32_t buffer;
};

/* Transfers that differ in nothing but size and offsets may share one too. A
 * map shares only with its unmap. */
struct trace_transfer {
    uint64_t bytes;
    uint64_t pattern_bytes; /* of a fill, or 0 if unknown */
    uint64_t region[3];     /* bytes, rows and slices; 0 unless a rectangle */
    struct trace_place place, destination; /* only a copy has the second */
    /* The other end of a read or a write, in one space for all host memory. It
     * has no buffer, and its offset is TRACE_NO_HOST if that is unknown. */
    struct trace_place host;
    struct trace_span migrated; /* buffers, listed in `lists` */
};

/* A transfer's size and offsets, where they are not those of the one that it
 * shares. The call's `detail` is then TRACE_VARIED and the index of this. */
struct __attribute__((packed)) trace_placing {
    uint64_t bytes;
    uint64_t offset_bytes, other_offset_bytes; /* in `destination` or `host` */
    uint32_t transfer;
};

#endif
