/* How commands that move bytes travel, and how fast when alone. */
#ifndef MODELS_COPY_H
#define MODELS_COPY_H

#include "devices/device.h"
#include "traces/trace.h"

enum copy_route {
    COPY_WRITE,
    COPY_READ,
    COPY_ON_DEVICE /* kernels' traffic goes this way too */
};
#define COPY_ROUTES (COPY_ON_DEVICE + 1)

/* What concurrent traffic on one device shares. */
enum copy_resource {
    COPY_MEMORY,
    COPY_LINK_WRITES,
    COPY_LINK_READS,
    COPY_LINK_BOTH_WAYS,
    COPY_RESOURCES
};

enum copy_means {
    COPY_DIRECT, /* an engine reaches the host's memory */
    COPY_STAGED, /* the host copies pageable memory to or from the driver's */
    COPY_INLINE  /* the command processor moves a few bytes by itself */
};

struct copy_plan {
    enum copy_route route;
    enum copy_means means;
    double bytes, bytes_per_ns;
};

static inline double copy_time_ns(struct copy_plan plan)
{
    return plan.bytes / plan.bytes_per_ns;
}

/* Mapped memory is the driver's own. */
static inline bool copy_is_pinned(const struct trace_call *call)
{
    return (call->flags & TRACE_PINNED) || call->op == TRACE_UNMAP;
}

bool copy_route_uses(enum copy_route route, enum copy_resource resource);
double copy_capacity_bytes_per_ns(const struct device *device,
                                  enum copy_resource resource);

struct copy_plan copy_over_link(const struct device *device, uint64_t bytes,
                                bool is_to_host, bool is_pinned);

/* For any command but a launch; `bytes` is 0 if it moves nothing. A map is
 * planned as if its buffer were on the device. */
struct copy_plan copy_plan_of(const struct device *device,
                              const struct trace *trace,
                              const struct trace_call *call);

/* The share of a write's source that is in the host's cache, if the program
 * cycles through so many bytes. */
double copy_cache_hits(const struct device *device, uint64_t working_set_bytes);

/* It changes only a staged write. */
struct copy_plan copy_with_hits(const struct device *device,
                                struct copy_plan plan, double hits);

#endif
