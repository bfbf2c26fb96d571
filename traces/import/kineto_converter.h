/* What the files that make calls of Kineto's steps share. Private to them. */
#ifndef TRACES_IMPORT_KINETO_CONVERTER_H
#define TRACES_IMPORT_KINETO_CONVERTER_H

#include "traces/import/kineto.h"

#define NEVER INT64_MIN
/* A thread that goes on later than this was not just waking up. */
#define MAX_WAKE_NS 50000

struct mean {
    double sum_ns, count;
};

/* What stands between a command and the work that it follows. */
enum link {
    LINK_DIRECT,
    LINK_GRAPH,
    LINK_EVENT, /* a record or a wait in the same stream */
    LINK_OTHER_STREAM,
    LINKS
};

/* The delays that are typical of one trace. */
struct delays {
    /* By what came before, the command itself, and their link. */
    struct mean gaps[TRACE_FILL + 1][TRACE_FILL + 1][LINKS];
    struct mean any_gap, wake, launch;
};

/* The end of some work, as recorded. */
struct milestone {
    int64_t date_ns, end_ns; /* of its step, and on the device */
    int64_t lead_ns;         /* by which a replay would end it early */
    uint32_t call;
    enum trace_op op;
};

struct stream {
    int64_t device;
    GArray *milestones;     /* of its own work */
    struct milestone ready; /* the last thing that its next command follows */
    enum link link;
    /* It may wait for any work that was enqueued up to here, or NEVER. */
    int64_t doubt_ns;
    int64_t resolved_ns; /* the same of the converter's, when last heeded */
    uint32_t buffer;
};

struct converter {
    struct builder builder;
    const struct kineto_file *file;
    struct import_gpu *gpu; /* NULL in a rehearsal */
    const struct delays *typical;
    struct delays *seen;
    GArray *streams; /* by queue */
    GArray *markers; /* milestones */
    GArray *no_args;
    GHashTable *queues, *devices;
    GHashTable *kernels; /* by the address of a name: the latest of that name */
    GHashTable *records; /* by correlation: an index of `markers` */
    GHashTable *last_queues; /* by thread */
    GHashTable *queries;     /* by thread: the first step of a loop of them */
    int64_t doubt_ns;        /* that of every stream */
    int64_t recorded_ns;     /* the latest record of any event, or NEVER */
    uint32_t working_streams;
};

static inline void mean_add(struct mean *mean, int64_t value_ns)
{
    mean->sum_ns += (double)value_ns;
    mean->count++;
}

static inline int64_t mean_ns(struct mean mean, int64_t absent_ns)
{
    return mean.count > 0 ? (int64_t)(mean.sum_ns / mean.count) : absent_ns;
}

static inline struct stream *kineto_stream(const struct converter *converter,
                                           uint32_t queue)
{
    return &g_array_index(converter->streams, struct stream, queue);
}

/* kineto_convert.c */
uint32_t kineto_queue(struct converter *converter, int64_t device,
                      int64_t stream);
/* Appends a call that cost the thread all the time up to `paid_ns`, and from
 * which it went on at `returned_ns`. */
uint32_t kineto_add(struct converter *converter, const struct kineto_step *step,
                    struct trace_call call, int64_t paid_ns,
                    int64_t returned_ns);
/* How many of a stream's milestones were enqueued and had ended by then. */
guint kineto_count_ended(const struct stream *stream, int64_t enqueued_ns,
                         int64_t ended_ns);

/* kineto_work.c */
void kineto_add_work(struct converter *converter,
                     const struct kineto_step *step);

/* kineto_waits.c */
void kineto_add_ordering(struct converter *converter,
                         const struct kineto_step *step);
/* If the stream may have been told to wait, adds an inferred barrier for what
 * ended between the dates when it could have gone on and when it did. */
void kineto_resolve_doubt(struct converter *converter,
                          const struct kineto_step *step, uint32_t queue,
                          int64_t free_ns, int64_t went_on_ns);

#endif
