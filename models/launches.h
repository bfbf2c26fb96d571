/* The work of every launch of a trace on one device, and where its time comes
 * from. */
#ifndef MODELS_LAUNCHES_H
#define MODELS_LAUNCHES_H

#include "models/kernel.h"

enum launch_source {
    LAUNCH_WRITTEN,
    LAUNCH_DESCRIBED,
    LAUNCH_MEASURED,
    LAUNCH_UNSCALED,
    LAUNCH_CPU_PLACEHOLDER,
    LAUNCH_EMPTY,
    LAUNCH_LEFT_OUT, /* unfinished, like every launch of its kernel */
    LAUNCH_SOURCES
};

struct launch_time {
    double alone_ns;
    enum launch_source source;
    bool
        is_whole; /* the time is the launch's, and its groups' follow from it */
};

struct launches {
    const struct device *device;
    const struct trace *trace;
    struct kernel_work *works; /* by element of trace->launches */
    struct launch_time *times; /* by call */
};

/* Fails if a launch does not fit the device or has no source for its time.
 * Borrows `device` and `trace`. */
struct launches *launches_new(const struct device *device,
                              const struct trace *trace, GError **error);
void launches_free(struct launches *launches);
typedef struct launches Launches;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launches, launches_free)

struct kernel_work launches_work(const struct launches *launches,
                                 uint32_t call);

/* A name such as "cpu_placeholder", for the database and JSON. */
const char *launch_source_key(enum launch_source source);
/* Words for people. */
const char *launch_source_words(enum launch_source source);

#endif
