/* The order that a driver adds to the specification's. */
#ifndef MODELS_DRIVER_H
#define MODELS_DRIVER_H

#include "devices/device.h"
#include "traces/trace.h"

/* By call: the one command that it must also wait for, or TRACE_NONE. A free
 * that has one blocks its thread. The caller frees the array. */
uint32_t *driver_edges(const struct device *device, const struct trace *trace);

/* By queue: the number of the channel that it shares with another queue, or
 * TRACE_NONE. Numbers are below the count of queues. The caller frees the
 * array; it is NULL if no channel is shared. */
uint32_t *driver_shared_channels(const struct device *device,
                                 const struct trace *trace);

/* Whether a blocking read or write keeps the driver's lock until it returns. */
bool driver_holds_lock(const struct device *device, const struct trace *trace);

#endif
