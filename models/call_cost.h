/* What an OpenCL call costs the thread that makes it, apart from blocking. */
#ifndef MODELS_CALL_COST_H
#define MODELS_CALL_COST_H

#include "devices/device.h"
#include "traces/trace.h"

double call_cost_ns(const struct device *device, const struct trace *trace,
                    const struct trace_call *call);

/* The cost of the calls that order nothing, made while thinking before `call`.
 */
static inline double call_cost_of_others_ns(const struct device *device,
                                            const struct trace *trace,
                                            const struct trace_call *call)
{
    uint32_t queries = trace_aside_of(trace, call)->queries;

    return (call->other_calls - queries) * device->host.other_ns +
           queries * device->host.query_ns;
}

#endif
