/* What the files of the converter share. Private to them. */
#ifndef TRACES_RECORD_LAUNCHER_CONVERTER_H
#define TRACES_RECORD_LAUNCHER_CONVERTER_H

#include "traces/record/launcher/collect.h"

#define MAX_UNBLOCKED 64

#define KEY(handle) GSIZE_TO_POINTER(handle)

struct memory {
    uint32_t buffer;
    int references; /* the program's own */
    uint64_t handle, pixel_bytes, width, height;
    GArray *maps;   /* of struct open_map */
    GArray *pinned; /* addresses: its keys in the tree of pinned ranges */
};

struct open_map {
    uint64_t host_pointer;
    uint32_t transfer;
};

struct kernel_object {
    const char *function;
    uint64_t program, local_bytes;
    uint32_t required_group[3];
    uint32_t kernel; /* in the trace; TRACE_NONE until it is launched */
    GArray *args;
    GPtrArray *facts; /* that set the arguments */
};

/* Handles mean something only within their process, and are used again. */
struct process {
    GMappedFile *file;
    const char *next, *end;
    /* These five give an index plus one. */
    GHashTable *devices, *queues, *events, *threads, *contexts;
    GHashTable *memories, *kernels;
    GHashTable *stacks; /* by handle: the text of a SPOOL_STACK */
    GTree *svm;         /* by first address: a borrowed struct memory */
    GTree *pinned;      /* by first address: the address past the end */
    bool was_killed;
};

struct thread {
    uint32_t index;          /* in the trace */
    uint32_t last_call;      /* that has returned */
    uint32_t unblocked_call; /* the last of those that blocked */
    int64_t returned_ns, unblocked_ns;
    int64_t carried_think_ns; /* from calls that the trace leaves out */
    uint32_t carried_calls;
};

struct converter {
    struct trace *trace;
    struct collector *collector;
    const char *pose_name;
    const char *extensions[TRACE_MAX_DEVICES];
    struct process *process; /* whose record is being converted */
    GHashTable *device_indices, *kernel_indices, *kernel_names; /* by text */
    GArray *last_launches;                                      /* by kernel */
    GArray *threads;
    GArray *sources;     /* by call of the trace: a struct source */
    GArray *host_uses;   /* of struct host_use */
    GArray *in_progress; /* calls that had not returned at the latest date */
    /* The threads that last came out of a blocking call, the latest first. */
    uint32_t unblocked[MAX_UNBLOCKED];
    unsigned unblocked_count;
    int64_t unblocked_ns, unblocked_before_ns; /* the last two such returns */
    uint32_t returners[2]; /* the last two threads out of any call, plus 1 */
    GHashTable *callback_threads;
    unsigned callback_count;
    unsigned context_count;
};

/* The host memory of a read or a write. */
struct host_use {
    const struct process *process;
    uint64_t start, end;
    uint32_t transfer;
};

struct source {
    const struct spool_call *record;
    struct process *process;
    uint32_t thread; /* in converter->threads */
};

static inline uint32_t converter_lookup(GHashTable *table, uint64_t handle)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(table, KEY(handle))) - 1;
}

static inline void converter_bind(GHashTable *table, uint64_t handle,
                                  uint32_t index)
{
    g_hash_table_insert(table, KEY(handle), GUINT_TO_POINTER(index + 1));
}

/* The wait list, which the list of objects follows. */
static inline const uint64_t *converter_lists(const struct spool_call *record)
{
    return (const uint64_t *)((const char *)(record + 1) +
                              record->detail_bytes);
}

/* convert_objects.c */
const char *converter_name(struct converter *converter, const char *prefix,
                           unsigned number);
void converter_add_device(struct converter *converter,
                          const struct spool_fact *fact);
void converter_add_extensions(struct converter *converter,
                              const struct spool_fact *fact);
void converter_add_queue(struct converter *converter,
                         const struct spool_fact *fact);

/* convert_kernels.c */
void converter_free_kernel(void *kernel);
void converter_add_kernel(struct converter *converter,
                          const struct spool_fact *fact);
void converter_clone_kernel(struct converter *converter,
                            const struct spool_fact *fact);
void converter_set_arg(struct converter *converter,
                       const struct spool_fact *fact);
/* False if the kernel is unknown. */
bool converter_fill_launch(struct converter *converter,
                           const struct spool_call *record,
                           struct trace_call *call);

/* convert_memory.c */
void converter_free_memory(void *memory);
void converter_add_memory(struct converter *converter,
                          const struct spool_fact *fact);
void converter_count_reference(struct converter *converter, uint64_t handle,
                               int change);
/* By handle, or by an address within SVM; NULL if unknown. */
struct memory *converter_find_memory(const struct converter *converter,
                                     uint64_t handle, bool may_be_address);
/* False if its memory is unknown. */
bool converter_fill_transfer(struct converter *converter,
                             const struct spool_call *record,
                             struct trace_call *call);

/* For a creation, a release or an SVM free. False if its memory is unknown. */
bool converter_fill_lifetime(struct converter *converter,
                             const struct spool_call *record,
                             struct trace_call *call);

/* convert_hosts.c and convert_sites.c, for once all calls are converted. */
void converter_add_hosts(struct converter *converter);
void converter_add_sites(struct converter *converter);

/* convert_gaps.c, for once the calls have their sites. */
void converter_steady_gaps(struct trace *trace);
/* Only those in which the thread did not sleep. */
void converter_scale_gaps(struct converter *converter, double scale);

/* convert_threads.c */
/* Takes note of the calls that had returned by a date. */
void converter_advance(struct converter *converter, int64_t date_ns);
/* The call's think time is to count from `other`, among others. */
void converter_think_from(struct converter *converter, struct trace_call *call,
                          uint32_t other);
/* Leaves a call out, but not the think time before it. */
void converter_skip_call(struct converter *converter,
                         const struct spool_call *record);
/* Gives the call its thread and think time, and appends it. */
void converter_append_call(struct converter *converter,
                           const struct spool_call *record,
                           struct trace_call call);

/* convert_calls.c */
void converter_add_call(struct converter *converter,
                        const struct spool_call *record);
void converter_add_timings(struct converter *converter);

#endif
