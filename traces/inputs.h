/* What the profiler needs beyond a trace: the programs' sources, and each
 * launch's whole arguments. The recorder leaves them in a folder. */
#ifndef TRACES_INPUTS_H
#define TRACES_INPUTS_H

#include "traces/trace.h"

/* One source that was built, or compiled and then linked with others. */
struct inputs_unit {
    char *path;
    /* The program's own, split into words. Every -I leads to saved copies of
     * the headers, and so does any #include relative to `path`. */
    GStrv options;
};

struct inputs_program {
    struct inputs_unit *units;
    guint unit_count;
    char *missing;    /* why there is no source, in words for users; or NULL */
    char *extensions; /* CL_DEVICE_EXTENSIONS of the recording device */
};

/* Pixels are packed, with no padding between rows or slices. */
struct inputs_image {
    uint32_t type, channel_order, channel_type; /* OpenCL's constants */
    uint64_t pixel_bytes, size[3]; /* an array's index is its last dimension */
};

enum inputs_arg_kind {
    INPUTS_VALUE, /* also a null buffer */
    INPUTS_LOCAL,
    INPUTS_BUFFER,
    INPUTS_IMAGE,
    INPUTS_SAMPLER
};

struct inputs_arg {
    enum inputs_arg_kind kind;
    uint64_t bytes;    /* of the value, local memory, buffer or image */
    const void *value; /* a sampler's is a uint32_t of OpenCL C's CLK_ bits */
    /* Arguments that alias each other have the same storage: a buffer of the
     * trace that has no parent. TRACE_NONE for other kinds. */
    uint32_t storage;
    uint64_t offset_bytes;
    uint64_t svm_address; /* of the storage in the program, or 0 */
    /* A file of the whole storage as it was before this launch or, failing
     * that, before the nearest launch of this kernel that has one. Failing that
     * too, of another storage of its size in this argument. Or NULL. */
    const char *contents;
    struct inputs_image image;
};

struct inputs_launch {
    const struct inputs_arg *args;
    guint arg_count;
    bool has_own_contents;
};

struct inputs;

/* Fails if the folder does not belong to the trace, which it borrows. */
struct inputs *inputs_open(const char *folder, const struct trace *trace,
                           GError **error);
void inputs_free(struct inputs *inputs);
typedef struct inputs Inputs;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inputs, inputs_free)

/* By kernel of the trace. Kernels of equal programs get the same pointer. */
const struct inputs_program *inputs_program_of(const struct inputs *inputs,
                                               uint32_t kernel);

/* For a call that is a launch. The arguments last until the next call of this
 * function; the texts and values that they point to, as long as `inputs`. */
struct inputs_launch inputs_launch_of(struct inputs *inputs, uint32_t call);

#endif
