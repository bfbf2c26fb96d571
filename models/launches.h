/* The work of every launch of a trace on one device, and where its time comes
 * from. */
#ifndef MODELS_LAUNCHES_H
#define MODELS_LAUNCHES_H

#include "models/works.h"

enum launch_source {
    LAUNCH_WRITTEN,
    LAUNCH_DESCRIBED,
    LAUNCH_PROFILED,
    LAUNCH_MEASURED,
    LAUNCH_SCALED,
    LAUNCH_BY_WAVES,
    LAUNCH_UNSCALED,
    LAUNCH_EMPTY,
    LAUNCH_LEFT_OUT, /* unfinished, like every launch of its kernel */
    LAUNCH_UNKNOWN,  /* only from launches_new_partial */
    LAUNCH_SOURCES
};

struct __attribute__((packed)) launch_time {
    double alone_ns;
    enum launch_source source : 8;
    bool is_whole; /* nothing but this says how long its groups take */
};

struct launches {
    const struct device *device;
    const struct trace *trace;
    struct works *works;
    struct launch_time *times; /* by call */
    /* For a CUDA trace: the machine of the recording, if it is known, and then
     * by call what each copy took there alone, or 0. */
    struct device *basis;
    double *copies_ns;
    bool *overtakes; /* by call: it waits for no slots, and holds none */
};

/* Fails if a launch does not fit the device or has no source for its time.
 * Borrows `device` and `trace`. */
struct launches *launches_new(const struct device *device,
                              const struct trace *trace, GError **error);
/* The same, but a launch with no source for its time is LAUNCH_UNKNOWN. */
struct launches *launches_new_partial(const struct device *device,
                                      const struct trace *trace,
                                      GError **error);
void launches_free(struct launches *launches);
typedef struct launches Launches;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launches, launches_free)

/* As modelled, before any measured or written time is heeded. */
static inline struct kernel_work
launches_shared_work(const struct launches *launches,
                     const struct trace_call *call)
{
    return works_of(launches->works, call->detail);
}

struct kernel_work launches_work(const struct launches *launches,
                                 uint32_t call);

/* A name such as "left_out", for the database and JSON. */
const char *launch_source_key(enum launch_source source);
/* Words for people. */
const char *launch_source_words(enum launch_source source);

#endif
