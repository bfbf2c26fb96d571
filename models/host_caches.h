/* Where a copy finds the host's memory: in a core's own cache, in the shared
 * one, or in neither. That follows from what was last done to the memory. */
#ifndef MODELS_HOST_CACHES_H
#define MODELS_HOST_CACHES_H

#include "devices/device.h"
#include "traces/trace.h"

/* By call: the bytes per nanosecond of its copy alone, or 0 if copy_plan_of has
 * them right. The caller frees the array; it is NULL if all would be 0. */
double *host_caches_rates(const struct device *device,
                          const struct trace *trace);

#endif
