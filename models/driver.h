/* The order that a driver adds to the specification's. */
#ifndef MODELS_DRIVER_H
#define MODELS_DRIVER_H

#include "devices/device.h"
#include "traces/order.h"

/* By call: the one command that it must also wait for, or TRACE_NONE. A free
 * that has one blocks its thread. The caller frees the array. */
uint32_t *driver_edges(const struct device *device, const struct trace *trace);

/* By call: whether it is a launch that blocks its thread while the driver
 * uploads a buffer made from host data. The caller frees the array; it is NULL
 * if there is no such launch. */
bool *driver_uploads(const struct device *device, const struct trace *trace);

/* By queue: the number of the channel that it shares with another queue, or
 * TRACE_NONE. Numbers are below the count of queues. The caller frees the
 * array; it is NULL if no channel is shared. */
uint32_t *driver_shared_channels(const struct device *device,
                                 const struct trace *trace);

/* The driver keeps back a command that depends on an unset user event. Once
 * that is set, its worker sends such commands in turn, each at the cost of its
 * call. */
struct driver_hold {
    uint32_t user_event; /* or TRACE_NONE if the command is not kept back */
    double delay_ns; /* from when the worker takes that up until it is sent */
};

/* By call. A user event holds itself, for as long as its last command. The
 * caller frees the array; it is NULL if user events make no difference to the
 * driver. */
struct driver_hold *driver_holds(const struct device *device,
                                 const struct trace *trace,
                                 const struct order *order);

/* Whether a blocking read or write keeps the driver's lock until it returns. */
bool driver_holds_lock(const struct device *device, const struct trace *trace);

#endif
