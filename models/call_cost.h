/* What an OpenCL call costs the thread that makes it, apart from blocking. */
#ifndef MODELS_CALL_COST_H
#define MODELS_CALL_COST_H

#include "devices/device.h"
#include "traces/trace.h"

double call_cost_ns(const struct device *device, const struct trace *trace,
                    const struct trace_call *call);

#endif
