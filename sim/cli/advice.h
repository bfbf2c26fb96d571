/* Tries the rewrites on a device, and ranks those that gain. */
#ifndef SIM_CLI_ADVICE_H
#define SIM_CLI_ADVICE_H

#include "analysis/what_if/what_if.h"

struct advice_item {
    GStrv what_ifs; /* give these to --what-if to get it */
    char *summary;
    const char *condition; /* that the programmer must check; NULL if safe */
    GPtrArray *edits;      /* texts: which call, where, changed to what */
    int64_t makespan_ns;
};

struct advice {
    int64_t makespan_ns; /* of the trace as it is */
    double opencl_ns;    /* of that, in OpenCL calls, summed over threads */
    GPtrArray *items;    /* the safe ones first, each by gain */
    char *remark;        /* on what is not advised, or NULL */
    GPtrArray *warnings;
};

/* Fails only if the trace cannot be simulated as it is. */
struct advice *advice_new(const struct trace *trace,
                          const struct device *device, GError **error);
void advice_free(struct advice *advice);
typedef struct advice Advice;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Advice, advice_free)

#endif
