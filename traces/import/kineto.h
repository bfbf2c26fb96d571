/* Reads the JSON of PyTorch's profiler, Kineto.
 *
 * kineto_parse.c keeps the events that matter, kineto_arrange.c puts them in
 * the host's order, and kineto_convert.c makes calls of them. Names and keys
 * are those of libkineto/src at commit 114171df. */
#ifndef TRACES_IMPORT_KINETO_H
#define TRACES_IMPORT_KINETO_H

#include "traces/import/builder.h"
#include "traces/import/import.h"

/* Fills an empty trace from the file that it names. */
bool kineto_read(struct trace *trace, struct import_gpu *gpu, GError **error);

enum kineto_category {
    KINETO_KERNEL,
    KINETO_COPY,
    KINETO_FILL,
    /* The rest is no work for a device. */
    KINETO_CALL,
    KINETO_SYNC, /* says what a call waited for */
    KINETO_IGNORED
};

/* What a host call does, if it enqueues no work. */
enum kineto_role {
    KINETO_RECORD,
    KINETO_STREAM_WAIT,
    KINETO_STREAM_SYNC,
    KINETO_EVENT_SYNC,
    KINETO_EVENT_QUERY,
    KINETO_DEVICE_SYNC,
    KINETO_FREE,
    KINETO_ENQUEUE, /* its work is in other events */
    KINETO_NO_ROLE
};

/* A number that the event lacks is -1, or 0 if it is a size. */
struct kineto_event {
    const char *name;
    int64_t start_ns, length_ns;
    int64_t process, thread, correlation, device, stream;
    int64_t awaited_stream, awaited_record;
    int64_t bytes, registers, local_bytes;
    uint32_t grid[3], block[3];
    enum kineto_category category;
    enum kineto_role role;
};

struct kineto_device {
    int64_t id, units;
    const char *name;
    struct import_gpu gpu;
};

struct kineto_file {
    const char *path;
    GArray *events, *devices;
    GStringChunk *names;
    int64_t units; /* as a kernel's figures imply, or 0 */
};

/* A call that orders work, or one piece of work with the call that made it. */
struct kineto_step {
    int64_t date_ns;
    const struct kineto_event *call; /* NULL if the file lacks it */
    const struct kineto_event *work;
    const struct kineto_event *sync; /* of a record: one that waits for it */
    int64_t busy_until_ns; /* with earlier work that could hold this up */
    bool is_in_graph, has_branches;
};

/* Appends to the file's arrays, in the memory of only what it keeps. */
bool kineto_parse(struct kineto_file *file, GError **error);

enum kineto_role kineto_role_of(const char *name);

/* An array of steps, by date. It may change the events, and adds notes. */
GArray *kineto_arrange(struct kineto_file *file, struct trace *trace,
                       GError **error);

void kineto_convert(const struct kineto_file *file, const GArray *steps,
                    struct trace *trace, struct import_gpu *gpu);

static inline double kineto_groups(const struct kineto_event *kernel)
{
    return (double)kernel->grid[0] * kernel->grid[1] * kernel->grid[2];
}

static inline int64_t kineto_end_ns(const struct kineto_event *event)
{
    return event->start_ns + event->length_ns;
}

static inline uint64_t kineto_stream_key(int64_t device, int64_t stream)
{
    return (uint64_t)device << 48 ^ (uint64_t)stream;
}

#endif
