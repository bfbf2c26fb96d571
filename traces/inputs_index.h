/* The index of a folder of inputs, for its writer and its reader. It holds only
 * what the trace lacks. docs/recording.md describes the folder. */
#ifndef TRACES_INPUTS_INDEX_H
#define TRACES_INPUTS_INDEX_H

#include "traces/inputs.h"

/* All the files are in this part of the folder that the user names. */
#define INPUTS_SUBFOLDER "cpsim-inputs"

/* The next two are stored as they are: little-endian, with no padding. */

/* An image, or SVM. */
struct inputs_buffer {
    uint64_t buffer, svm_address;
    uint64_t type, channel_order, channel_type, pixel_bytes, size[3];
};

struct inputs_entry {
    uint32_t kernel, arg;
    uint32_t launch; /* how many launches of any kernel came before */
    uint32_t kind;   /* an inputs_arg_kind */
    uint64_t bytes;
    uint64_t place; /* an offset into `values`, or the number of a snapshot */
};

struct inputs_index {
    uint64_t fingerprint;
    GPtrArray *programs; /* their paths are relative to the index */
    GArray *kernels;     /* by kernel of the trace: a uint32_t, its program */
    GArray *buffers;     /* in the trace's order */
    /* What a value or a sampler is, from a launch until the next entry for that
     * argument. The trace has the bits of all but its opaque values. */
    GArray *details;
    GArray *snapshots; /* for the first argument that uses each storage */
    GArray *values;    /* bytes */
};

struct inputs_index *inputs_index_new(void);
void inputs_index_free(struct inputs_index *index);
typedef struct inputs_index InputsIndex;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InputsIndex, inputs_index_free)

/* In these three, `folder` is the subfolder. */
bool inputs_index_write(const struct inputs_index *index, const char *folder,
                        GError **error);
struct inputs_index *inputs_index_read(const char *folder, GError **error);
/* Whether it has an index of any version. */
bool inputs_index_exists(const char *folder);

/* Of the launches, so adding profiles to a trace does not change it. */
uint64_t inputs_index_fingerprint(const struct trace *trace);

/* The buffer that a buffer is a part of, or else itself. */
static inline uint32_t inputs_storage_of(const struct trace *trace,
                                         uint32_t buffer)
{
    uint32_t parent = TRACE_AT(trace, buffer, buffer)->parent;

    return parent == TRACE_NONE ? buffer : parent;
}

#endif
