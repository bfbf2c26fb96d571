#include "models/copy.h"

#include <math.h>

bool copy_route_uses(enum copy_route route, enum copy_resource resource)
{
    switch (resource) {
    case COPY_LINK_WRITES:
        return route == COPY_WRITE;
    case COPY_LINK_READS:
        return route == COPY_READ;
    case COPY_LINK_BOTH_WAYS:
        return route != COPY_ON_DEVICE;
    case COPY_MEMORY:
    case COPY_RESOURCES:
        break;
    }
    return true;
}

double copy_capacity_bytes_per_ns(const struct device *device,
                                  enum copy_resource resource)
{
    double writes = device->link.write_bytes_per_ns;
    double reads = device->link.read_bytes_per_ns;

    switch (resource) {
    case COPY_LINK_WRITES:
        return writes;
    case COPY_LINK_READS:
        return reads;
    case COPY_LINK_BOTH_WAYS:
        /* The sum must not slow a direction that runs alone. */
        return fmax(device->link.duplex * (writes + reads),
                    fmax(writes, reads));
    case COPY_MEMORY:
    case COPY_RESOURCES:
        break;
    }
    return device->memory.bytes_per_ns;
}

static struct copy_plan plan_route(const struct device *device,
                                   enum copy_route route, uint64_t bytes)
{
    /* Both ways together are never less than one. */
    double link_bytes_per_ns =
        route == COPY_WRITE  ? device->link.write_bytes_per_ns
        : route == COPY_READ ? device->link.read_bytes_per_ns
                             : INFINITY;

    return (struct copy_plan){
        route, COPY_DIRECT, (double)bytes,
        MIN(link_bytes_per_ns, device->memory.bytes_per_ns)};
}

/* The host fills one chunk while the link empties another, so the faster of the
 * two shows only for a single chunk. */
static struct copy_plan plan_staged(const struct device *device,
                                    enum copy_route route, uint64_t bytes,
                                    double host_bytes_per_ns)
{
    struct copy_plan plan = plan_route(device, route, bytes);
    double chunk_bytes = (double)MIN(bytes, device->staging.chunk_bytes);
    double time_ns = plan.bytes / fmin(plan.bytes_per_ns, host_bytes_per_ns) +
                     chunk_bytes / fmax(plan.bytes_per_ns, host_bytes_per_ns);

    plan.means = COPY_STAGED;
    if (bytes > 0)
        plan.bytes_per_ns = plan.bytes / time_ns;
    return plan;
}

/* Hits fall away until the working set is three times the cache. */
double copy_cache_hits(const struct device *device, uint64_t working_set_bytes)
{
    return CLAMP(1.5 - 0.5 * (double)working_set_bytes /
                           (double)MAX(1, device->staging.cache_bytes),
                 0, 1);
}

static double write_staging_bytes_per_ns(const struct device_staging *staging,
                                         double hits)
{
    return 1 / (hits / staging->cached_bytes_per_ns +
                (1 - hits) / staging->write_bytes_per_ns);
}

struct copy_plan copy_over_link(const struct device *device, uint64_t bytes,
                                bool is_to_host, bool is_pinned)
{
    const struct device_staging *staging = &device->staging;
    enum copy_route route = is_to_host ? COPY_READ : COPY_WRITE;

    if (is_pinned || device->link.is_shared_memory)
        return plan_route(device, route, bytes);
    return plan_staged(device, route, bytes,
                       is_to_host
                           ? staging->read_bytes_per_ns
                           : write_staging_bytes_per_ns(
                                 staging, copy_cache_hits(device, bytes)));
}

struct copy_plan copy_with_hits(const struct device *device,
                                struct copy_plan plan, double hits)
{
    if (plan.means != COPY_STAGED || plan.route != COPY_WRITE)
        return plan;
    return plan_staged(device, COPY_WRITE, (uint64_t)plan.bytes,
                       write_staging_bytes_per_ns(&device->staging, hits));
}

static struct copy_plan plan_write(const struct device *device, uint64_t bytes,
                                   bool is_pinned)
{
    struct copy_plan plan = plan_route(device, COPY_WRITE, bytes);

    if (bytes == 0 || bytes > (is_pinned ? device->link.inline_bytes
                                         : device->staging.threshold_bytes))
        return copy_over_link(device, bytes, false, is_pinned);
    plan.means = COPY_INLINE;
    if (!is_pinned)
        plan.bytes_per_ns =
            fmin(plan.bytes_per_ns, device->staging.inline_bytes_per_ns);
    return plan;
}

/* A work-item stores each pattern, so their rate is what is fixed. */
static double fill_bytes_per_ns(const struct device *device,
                                uint64_t pattern_bytes)
{
    double words = (double)pattern_bytes / sizeof(uint32_t);

    return device->memory.fill_bytes_per_ns * (words > 0 ? words : 1);
}

struct copy_plan copy_plan_of(const struct device *device,
                              const struct trace *trace,
                              const struct trace_call *call)
{
    enum trace_op op = call->op;
    uint64_t bytes =
        trace_is_transfer(op) ? trace_transfer_of(trace, call).bytes : 0;
    struct copy_plan plan;

    /* Only plain bytes travel within a command. */
    if (op == TRACE_WRITE && !(call->flags & TRACE_PINNED) &&
        trace_transfer_of(trace, call).region[0] > 0)
        return copy_over_link(device, bytes, false, false);
    if (op == TRACE_WRITE)
        return plan_write(device, bytes, call->flags & TRACE_PINNED);
    if (op == TRACE_READ)
        return copy_over_link(device, bytes, true, call->flags & TRACE_PINNED);
    if (op == TRACE_MAP || op == TRACE_UNMAP) {
        bool copies = op == TRACE_MAP ? !(call->flags & TRACE_DISCARD)
                                      : call->flags & TRACE_FOR_WRITE;

        if (!copies || device->link.is_shared_memory)
            bytes = 0;
        return op == TRACE_MAP ? copy_over_link(device, bytes, true, true)
                               : plan_write(device, bytes, true);
    }
    /* A copy reads each byte and writes it again. */
    plan = plan_route(device, COPY_ON_DEVICE,
                      op == TRACE_COPY ? 2 * bytes : bytes);
    if (op == TRACE_FILL)
        plan.bytes_per_ns =
            fmin(plan.bytes_per_ns,
                 fill_bytes_per_ns(
                     device, trace_transfer_of(trace, call).pattern_bytes));
    return plan;
}
