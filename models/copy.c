#include "models/copy.h"

#include <math.h>

bool copy_route_uses(enum copy_route route, enum copy_resource resource)
{
    switch (resource) {
    case COPY_LINK_WRITES:
        return route == COPY_WRITE || route == COPY_STAGED_WRITE;
    case COPY_LINK_READS:
        return route == COPY_READ || route == COPY_STAGED_READ;
    case COPY_LINK_BOTH_WAYS:
        return route != COPY_ON_DEVICE;
    case COPY_STAGING:
        return route == COPY_STAGED_WRITE || route == COPY_STAGED_READ;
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
    case COPY_STAGING:
        return device->staging.bytes_per_ns;
    case COPY_MEMORY:
    case COPY_RESOURCES:
        break;
    }
    return device->memory.bytes_per_ns;
}

static struct copy_plan plan_route(const struct device *device,
                                   enum copy_route route, uint64_t bytes)
{
    struct copy_plan plan = {route, (double)bytes, INFINITY};

    for (enum copy_resource resource = 0; resource < COPY_RESOURCES; resource++)
        if (copy_route_uses(route, resource))
            plan.bytes_per_ns =
                MIN(plan.bytes_per_ns,
                    copy_capacity_bytes_per_ns(device, resource));
    return plan;
}

struct copy_plan copy_over_link(const struct device *device, uint64_t bytes,
                                bool is_to_host, bool is_pinned)
{
    bool is_staged = !is_pinned && !device->link.is_shared_memory &&
                     (is_to_host || bytes > device->staging.threshold_bytes);

    if (is_to_host)
        return plan_route(device, is_staged ? COPY_STAGED_READ : COPY_READ,
                          bytes);
    return plan_route(device, is_staged ? COPY_STAGED_WRITE : COPY_WRITE,
                      bytes);
}

struct copy_plan copy_plan_of(const struct device *device,
                              const struct trace *trace,
                              const struct trace_call *call)
{
    enum trace_op op = call->op;
    uint64_t bytes = trace_is_transfer(op)
                         ? TRACE_AT(trace, transfer, call->detail)->bytes
                         : 0;
    struct copy_plan plan;

    if (op == TRACE_WRITE || op == TRACE_READ)
        return copy_over_link(device, bytes, op == TRACE_READ,
                              call->flags & TRACE_PINNED);
    if (op == TRACE_MAP || op == TRACE_UNMAP) {
        bool copies = op == TRACE_MAP ? !(call->flags & TRACE_DISCARD)
                                      : call->flags & TRACE_FOR_WRITE;

        if (!copies || device->link.is_shared_memory)
            bytes = 0;
        return copy_over_link(device, bytes, op == TRACE_MAP, true);
    }
    /* A copy reads each byte and writes it again. */
    plan = plan_route(device, COPY_ON_DEVICE,
                      op == TRACE_COPY ? 2 * bytes : bytes);
    if (op == TRACE_FILL)
        plan.bytes_per_ns =
            fmin(plan.bytes_per_ns, device->memory.fill_bytes_per_ns);
    return plan;
}

double copy_latency_ns(const struct device *device, struct copy_plan plan)
{
    if (plan.bytes == 0)
        return 0;
    if (plan.route == COPY_ON_DEVICE)
        return device->processor.launch_ns;
    return device->processor.copy_ns + (plan.route == COPY_STAGED_READ
                                            ? device->staging.read_latency_ns
                                            : 0);
}
