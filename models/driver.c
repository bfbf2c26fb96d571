#include "models/driver.h"

uint32_t *driver_edges(const struct device *device, const struct trace *trace)
{
    const struct device_driver *driver = &device->driver;
    uint32_t *edges = g_new(uint32_t, trace->calls->len);
    g_autofree uint32_t *fences = trace_new_indices(trace->queues->len);

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        edges[i] = TRACE_NONE;
        if (!trace_is_command(call->op) ||
            !trace_is_out_of_order(trace, call->queue))
            continue;
        edges[i] = fences[call->queue];
        if (!driver->overlaps ||
            (driver->marker_is_barrier && call->op == TRACE_MARKER))
            fences[call->queue] = i;
    }
    return edges;
}

/* Queues take the channels of their device in turn, as they are created. A
 * queue whose commands overlap needs no channel to keep them in order. */
uint32_t *driver_shared_channels(const struct device *device,
                                 const struct trace *trace)
{
    g_autofree uint32_t *channels = trace_new_indices(trace->queues->len);
    g_autofree uint32_t *members = g_new(uint32_t, trace->queues->len);
    bool is_any_shared = false;

    for (uint32_t number = 0; number < trace->devices->len; number++) {
        uint32_t count = 0;

        for (uint32_t i = 0; i < trace->queues->len; i++)
            if (TRACE_AT(trace, queue, i)->device == number &&
                !(device->driver.overlaps && trace_is_out_of_order(trace, i)))
                members[count++] = i;
        for (uint64_t i = device->processor.channels; i < count; i++) {
            uint32_t before = members[i - device->processor.channels];

            if (channels[before] == TRACE_NONE)
                channels[before] = before;
            channels[members[i]] = channels[before];
            is_any_shared = device->has_contention;
        }
    }
    return is_any_shared ? g_steal_pointer(&channels) : NULL;
}
