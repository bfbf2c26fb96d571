/* A trace in memory: the objects of an OpenCL program and its host calls, with
 * every `repeat` unrolled. Things refer to each other by index.
 * docs/traces.md describes the text form. */
#ifndef TRACES_TRACE_H
#define TRACES_TRACE_H

#include "traces/details.h"
#include "traces/error.h"

#include <stdint.h>

#define TRACE_FORMAT 1
#define TRACE_NONE UINT32_MAX
#define TRACE_NO_TIME INT64_C(-1)
#define TRACE_NO_HOST UINT64_MAX

#define TRACE_MAX_CALLS 20000000
#define TRACE_MAX_THREADS 10000
#define TRACE_MAX_DEVICES 64
#define TRACE_MAX_ARGS 4096
#define TRACE_LABEL_BITS 27
/* For a pass over fewer, a thread costs more than it saves. */
#define TRACE_CALLS_WORTH_A_THREAD 100000

enum trace_op {
    TRACE_LAUNCH,
    TRACE_WRITE,
    TRACE_READ,
    TRACE_COPY,
    TRACE_FILL,
    TRACE_MAP,
    TRACE_UNMAP,
    TRACE_MIGRATE,
    TRACE_OTHER, /* a command that is ordered but takes no modelled time */
    TRACE_MARKER,
    TRACE_BARRIER,
    /* The rest are host calls and enqueue nothing. */
    TRACE_FLUSH,
    TRACE_FINISH,
    TRACE_RELEASE,
    TRACE_WAIT,
    TRACE_POLL,
    TRACE_CALLBACK,
    TRACE_USER_EVENT,
    TRACE_SET,
    TRACE_CREATE,
    /* The program's last release. A memory object lives on for its sub-buffers
     * and for commands already enqueued; SVM is gone at once. */
    TRACE_FREE,
    TRACE_BUILD,
    TRACE_THINK /* think time that no call follows */
};
#define TRACE_OPS (TRACE_THINK + 1)

enum trace_call_flag {
    TRACE_BLOCKING = 1 << 0,
    TRACE_EVENT = 1 << 1,  /* the program asked for the command's event */
    TRACE_LISTED = 1 << 2, /* it has a wait list, even if an empty one */
    TRACE_PINNED = 1 << 3,
    TRACE_FOR_READ = 1 << 4,
    TRACE_FOR_WRITE = 1 << 5,
    TRACE_DISCARD = 1 << 6,
    TRACE_TO_HOST = 1 << 7,
    TRACE_FAILED = 1 << 8,
    TRACE_UNFINISHED = 1 << 9, /* the recording ended before the command did */
    /* What it waits for is unknown, and its list is what the times suggest. */
    TRACE_INFERRED = 1 << 10
};

/* What few calls have. Aside 0 is all zeros. */
struct trace_aside {
    struct trace_span think_from; /* it counts from the last of these returns */
    uint32_t queries; /* the other calls that read an event's times */
    uint32_t cost_ns, latency_ns; /* as measured, or 0; see models/replay.h */
};

/* Kept to 64 bytes, since a trace may have millions. */
struct trace_call {
    int64_t think_ns;        /* the thread's own work before this call */
    int64_t ran_start_ns;    /* on the recording device's clock */
    int64_t ran_ns;          /* or TRACE_NO_TIME; a build's time too */
    struct trace_span waits; /* calls, listed in `lists` */
    uint32_t other_calls;    /* calls that order nothing, made while thinking */
    uint32_t aside;
    uint32_t queue;
    uint32_t detail; /* in `launches`, `transfers` or `buffers`, by `op` */
    uint32_t line;
    uint32_t site; /* or TRACE_NONE */
    enum trace_op op : 5;
    unsigned label : TRACE_LABEL_BITS; /* in `labels`, where 0 is NULL */
    uint16_t thread, flags;
};

/* Something the program did that the trace cannot express. */
struct trace_note {
    const char *text;
    uint64_t count;
};

enum trace_origin_flag {
    TRACE_CUDA = 1 << 0,      /* its calls and times are CUDA's or HIP's */
    TRACE_NO_BUFFERS = 1 << 1 /* what memory its commands touch is unknown */
};

/* Where an imported trace comes from. All zeros for any other. */
struct trace_origin {
    const char *tool;
    const char *machine; /* a DEVICE, or NULL for the catalogue's of its GPU */
    int64_t wake_ns;     /* as measured, with TRACE_CUDA */
    unsigned flags;
};

struct trace {
    char *path;
    char *sha256; /* of the text, once unzipped; NULL unless asked for */
    bool is_recorded, is_cut_short;
    bool is_compact; /* see struct trace_launch */
    struct trace_origin origin;
    GArray *calls, *asides, *launches, *args, *scalars, *transfers, *placings,
        *lists;
    GArray *devices, *queues, *buffers, *kernels, *notes, *sites;
    GArray *profiles, *phases, *streams, *faults;
    GPtrArray *threads; /* names */
    GPtrArray *labels;  /* names of events */
    GStringChunk *strings;
};

struct trace *trace_new(const char *path);
void trace_free(struct trace *trace);
typedef struct trace Trace;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

/* Element `index` of one of the arrays: TRACE_AT(trace, queue, 0)->name. */
#define TRACE_AT(trace, thing, index)                                          \
    (&g_array_index((trace)->thing##s, struct trace_##thing, index))

static inline uint32_t trace_first_scalar(uint32_t detail)
{
    return detail & ~(TRACE_VARIED | TRACE_RESHAPED);
}

/* The element of `launches` that a launch's `detail` leads to. */
static inline uint32_t trace_launch_index(const struct trace *trace,
                                          uint32_t detail)
{
    return detail & TRACE_VARIED
               ? TRACE_AT(trace, scalar, trace_first_scalar(detail))->launch
               : detail;
}

static inline const struct trace_launch *
trace_launch_at(const struct trace *trace, uint32_t detail)
{
    return &g_array_index(trace->launches, struct trace_launch,
                          trace_launch_index(trace, detail));
}

static inline const struct trace_launch *
trace_launch_of(const struct trace *trace, const struct trace_call *call)
{
    return trace_launch_at(trace, call->detail);
}

/* The `value` of a launch's argument, with any scalar of its own. */
static inline const trace_word *trace_arg_value(const struct trace *trace,
                                                uint32_t detail, uint32_t arg)
{
    for (uint32_t i = trace_first_scalar(detail); detail & TRACE_VARIED; i++) {
        const struct trace_scalar *scalar = TRACE_AT(trace, scalar, i);

        if (scalar->slot == TRACE_FIRST_ARG_SLOT + arg)
            return &scalar->value;
        if (scalar->is_last)
            break;
    }
    return &TRACE_AT(trace, arg,
                     trace_launch_at(trace, detail)->args.first + arg)
                ->value;
}

static inline struct trace_arg trace_arg_at(const struct trace *trace,
                                            uint32_t detail, uint32_t arg)
{
    struct trace_arg whole =
        *TRACE_AT(trace, arg, trace_launch_at(trace, detail)->args.first + arg);

    whole.value = *trace_arg_value(trace, detail, arg);
    return whole;
}

/* The size and offsets of `transfer`, for element `shared` of `transfers`. */
static inline struct trace_placing
trace_place_like(const struct trace_transfer *transfer, uint32_t shared)
{
    return (struct trace_placing){transfer->bytes, transfer->place.offset_bytes,
                                  transfer->destination.buffer == TRACE_NONE
                                      ? transfer->host.offset_bytes
                                      : transfer->destination.offset_bytes,
                                  shared};
}

/* Quicker than trace_transfer_of, which copies. */
static inline struct trace_placing trace_placing_at(const struct trace *trace,
                                                    uint32_t detail)
{
    return detail & TRACE_VARIED
               ? *TRACE_AT(trace, placing, detail & ~TRACE_VARIED)
               : trace_place_like(TRACE_AT(trace, transfer, detail), detail);
}

static inline struct trace_transfer
trace_transfer_of(const struct trace *trace, const struct trace_call *call)
{
    struct trace_placing placing = trace_placing_at(trace, call->detail);
    struct trace_transfer transfer =
        *TRACE_AT(trace, transfer, placing.transfer);

    transfer.bytes = placing.bytes;
    transfer.place.offset_bytes = placing.offset_bytes;
    if (transfer.destination.buffer == TRACE_NONE)
        transfer.host.offset_bytes = placing.other_offset_bytes;
    else
        transfer.destination.offset_bytes = placing.other_offset_bytes;
    return transfer;
}

static inline uint32_t trace_count_transfers(const struct trace *trace)
{
    return trace->transfers->len + trace->placings->len;
}

/* Below that count. Calls with the same number have equal transfers. */
static inline uint32_t trace_transfer_number(const struct trace *trace,
                                             const struct trace_call *call)
{
    return call->detail & TRACE_VARIED
               ? trace->transfers->len + (call->detail & ~TRACE_VARIED)
               : call->detail;
}

static inline const struct trace_aside *
trace_aside_of(const struct trace *trace, const struct trace_call *call)
{
    return TRACE_AT(trace, aside, call->aside);
}

static inline struct trace_span trace_think_from(const struct trace *trace,
                                                 const struct trace_call *call)
{
    return trace_aside_of(trace, call)->think_from;
}

/* The name of a call's event, or NULL. */
static inline const char *trace_label_of(const struct trace *trace,
                                         const struct trace_call *call)
{
    return trace->labels->pdata[call->label];
}

static inline uint32_t trace_listed(const struct trace *trace,
                                    struct trace_span span, uint32_t i)
{
    return g_array_index(trace->lists, uint32_t, span.first + i);
}

/* The SVM buffers, listed in `lists`, that a TRACE_OTHER frees when it runs. */
static inline struct trace_span trace_freed_by(const struct trace *trace,
                                               const struct trace_call *call)
{
    return call->op == TRACE_OTHER && call->detail != TRACE_NONE
               ? TRACE_AT(trace, transfer, call->detail)->migrated
               : (struct trace_span){0, 0};
}

/* For a call that has a queue. */
static inline uint32_t trace_device_of(const struct trace *trace,
                                       const struct trace_call *call)
{
    return TRACE_AT(trace, queue, call->queue)->device;
}

static inline bool trace_is_out_of_order(const struct trace *trace,
                                         uint32_t queue)
{
    return TRACE_AT(trace, queue, queue)->flags & TRACE_OUT_OF_ORDER;
}

static inline bool trace_is_cuda(const struct trace *trace)
{
    return trace->origin.flags & TRACE_CUDA;
}

static inline bool trace_lacks_buffers(const struct trace *trace)
{
    return trace->origin.flags & TRACE_NO_BUFFERS;
}

static inline bool trace_is_command(enum trace_op op)
{
    return op <= TRACE_BARRIER;
}

static inline bool trace_is_transfer(enum trace_op op)
{
    return op >= TRACE_WRITE && op <= TRACE_MIGRATE;
}

/* Whether the calling thread stops until the call's work is complete. */
static inline bool trace_blocks_host(const struct trace_call *call)
{
    return (call->flags & TRACE_BLOCKING) || call->op == TRACE_FINISH ||
           (call->op >= TRACE_WAIT && call->op <= TRACE_CALLBACK);
}

/* A copy that lives as long as the trace; equal texts give equal pointers. */
const char *trace_intern(struct trace *trace, const char *text);

/* An array of TRACE_NONE. The caller frees it. */
uint32_t *trace_new_indices(guint count);

enum trace_link {
    TRACE_PREVIOUS_IN_THREAD,
    TRACE_PREVIOUS_IN_QUEUE,
    TRACE_NEXT_IN_THREAD,
    TRACE_NEXT_IN_QUEUE
};

/* By call: that neighbour, or TRACE_NONE. The caller frees the array. */
uint32_t *trace_link_calls(const struct trace *trace, enum trace_link link);

/* Makes `buffer` a part of buffer `parent`, from an offset within that. False,
 * with nothing changed, if it would reach past the end. */
bool trace_nest_buffer(const struct trace *trace, struct trace_buffer *buffer,
                       uint32_t parent, uint64_t offset_bytes);

/* A call that refers to nothing yet. */
static inline struct trace_call trace_blank_call(enum trace_op op)
{
    return (struct trace_call){.op = op,
                               .ran_ns = TRACE_NO_TIME,
                               .site = TRACE_NONE,
                               .queue = TRACE_NONE,
                               .detail = TRACE_NONE};
}

static inline struct trace_transfer trace_blank_transfer(void)
{
    return (struct trace_transfer){.place.buffer = TRACE_NONE,
                                   .destination.buffer = TRACE_NONE,
                                   .host = {TRACE_NO_HOST, 0, 0, TRACE_NONE}};
}

/* Gives the call its own copy of its aside, to change before the next edit. */
struct trace_aside *trace_edit_aside(struct trace *trace,
                                     struct trace_call *call);

/* From the first byte that one end of a transfer touches to past its last. */
double trace_reach_bytes(const struct trace_transfer *transfer,
                         const struct trace_place *place);

/* Whether one end of a transfer stays within its buffer. */
bool trace_is_in_bounds(const struct trace *trace,
                        const struct trace_transfer *transfer,
                        const struct trace_place *place);

/* Whether a command may touch memory that the trace does not name: a `command`,
 * or a kernel with no buffer, an unknown argument, program-scope variables that
 * it writes, or SVM, which can hold pointers to anything. */
bool trace_has_unseen_effects(const struct trace *trace,
                              const struct trace_call *call);

/* Where a shape has no group size, gives it the one that a driver would: the
 * largest row of up to `most_items` that divides the launch. */
struct trace_shape trace_choose_group(struct trace_shape shape,
                                      uint64_t most_items);

/* Counts a note, adding it if its text is new. */
void trace_add_note(struct trace *trace, const char *text, uint64_t count);

/* Such as "scan, line 7: ...", for messages. The caller frees it. */
char *trace_describe_fault(const struct trace *trace,
                           const struct trace_fault *fault);

/* The word that starts such a statement. */
const char *trace_op_word(enum trace_op op);

/* What a call works on: a kernel's function, a buffer, or "". */
const char *trace_call_subject(const struct trace *trace,
                               const struct trace_call *call);

/* Such as "main.c:42 in step" or "solver+0x1a2b". The caller frees it. */
char *trace_describe_site(const struct trace_site *site);

/* A call's site, or else its place in the trace, as "line 7" or, in a
 * recording, "trace line 7". The caller frees it. */
char *trace_describe_place(const struct trace *trace, uint32_t index);

/* Such as "launch saxpy on q (line 7)" or, with a site, "launch saxpy on q
 * (main.c:42 in step)", for messages. The caller frees it. */
char *trace_describe_call(const struct trace *trace, uint32_t index);

#endif
