/* The bound that the specification alone sets on a run. */
#ifndef ANALYSIS_CRITICAL_PATH_H
#define ANALYSIS_CRITICAL_PATH_H

#include "traces/order.h"
#include "traces/timeline.h"

/* The longest chain of commands that must run one after another, through
 * prerequisites or host waits, each taking its time alone. Hosts take no time.
 * `timeline` must come from a run without a deadlock. */
int64_t critical_path_ns(const struct trace *trace, const struct order *order,
                         const struct timeline *timeline);

#endif
