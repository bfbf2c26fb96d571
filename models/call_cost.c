#include "models/call_cost.h"

#include "models/latency.h"

static double link_call_ns(const struct device *device,
                           const struct trace *trace,
                           const struct trace_call *call)
{
    const struct device_host *host = &device->host;
    struct copy_plan plan = copy_plan_of(device, trace, call);
    bool reads = plan.route == COPY_READ;

    if (latency_uses_worker(plan, call))
        return reads ? host->staged_read_ns : host->staged_write_ns;
    if (plan.means == COPY_INLINE && !copy_is_pinned(call))
        return host->write_ns + plan.bytes / host->copy_bytes_per_ns;
    return reads ? host->read_ns : host->write_ns;
}

static double launch_ns(const struct device_host *host,
                        const struct trace *trace,
                        const struct trace_call *call)
{
    struct trace_span args = trace_launch_of(trace, call)->args;
    unsigned buffers = 0;

    for (uint32_t i = args.first; i < args.first + args.count; i++)
        buffers += TRACE_AT(trace, arg, i)->kind == TRACE_ARG_BUFFER;
    return host->launch_ns + buffers * host->argument_ns;
}

/* Drivers put some of this off until the buffer's first use. It is charged at
 * once, so that it falls in a program's set-up where the buffer does. */
static double buffer_call_ns(const struct device_host *host,
                             const struct trace_buffer *buffer,
                             enum trace_op op)
{
    const struct device_buffers *costs = &host->buffers;
    double bytes = (double)buffer->bytes, memory_ns = 0;

    if (buffer->parent != TRACE_NONE)
        return host->other_ns;
    if (buffer->bytes > costs->pooled_bytes)
        memory_ns = costs->allocate_ns;
    if (buffer->flags & TRACE_USES_HOST)
        memory_ns += costs->adopt_ns + bytes / costs->adopt_bytes_per_ns;
    else if (buffer->flags & TRACE_HOST_ALLOCATED)
        memory_ns += costs->pin_ns + bytes / costs->pin_bytes_per_ns;
    if (op == TRACE_FREE)
        return costs->call_ns + costs->free_share * memory_ns;
    if ((buffer->flags & TRACE_INITIALISED) &&
        !(buffer->flags & TRACE_USES_HOST))
        memory_ns += bytes / host->copy_bytes_per_ns;
    return costs->call_ns + memory_ns;
}

static double base_cost_ns(const struct device *device,
                           const struct trace *trace,
                           const struct trace_call *call)
{
    const struct device_host *host = &device->host;

    switch (call->op) {
    case TRACE_LAUNCH:
        return launch_ns(host, trace, call);
    case TRACE_WRITE:
    case TRACE_READ:
    case TRACE_MAP:
    case TRACE_UNMAP:
    case TRACE_MIGRATE:
        return link_call_ns(device, trace, call);
    case TRACE_COPY:
        return host->copy_ns;
    case TRACE_FILL:
        return host->fill_ns;
    case TRACE_MARKER:
    case TRACE_OTHER:
        return host->marker_ns;
    case TRACE_BARRIER:
        return host->barrier_ns;
    case TRACE_FINISH:
    case TRACE_WAIT:
        return host->finish_ns;
    case TRACE_FLUSH:
    case TRACE_RELEASE:
        return host->flush_ns;
    case TRACE_POLL:
    case TRACE_USER_EVENT:
    case TRACE_SET:
        return host->other_ns;
    case TRACE_CREATE:
    case TRACE_FREE:
        return buffer_call_ns(host, TRACE_AT(trace, buffer, call->detail),
                              call->op);
    case TRACE_CALLBACK:
    case TRACE_BUILD:
    case TRACE_THINK:
        break;
    }
    return 0;
}

double call_cost_ns(const struct device *device, const struct trace *trace,
                    const struct trace_call *call)
{
    const struct device_host *host = &device->host;
    double cost_ns = base_cost_ns(device, trace, call);

    if (!trace_is_command(call->op))
        return cost_ns;
    for (uint32_t i = 0; i < call->waits.count; i++)
        if (TRACE_AT(trace, call, trace_listed(trace, call->waits, i))->queue !=
            call->queue)
            cost_ns += host->foreign_event_ns;
    /* The other commands have an event whether the program wants it or not. */
    if ((call->flags & TRACE_EVENT) &&
        (call->op == TRACE_LAUNCH || call->op == TRACE_FILL))
        cost_ns += host->event_ns;
    return cost_ns +
           (latency_is_profiled(trace, call) ? host->profiling_ns : 0);
}
