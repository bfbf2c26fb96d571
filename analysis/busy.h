/* For how long the engines of a run were busy. */
#ifndef ANALYSIS_BUSY_H
#define ANALYSIS_BUSY_H

#include "analysis/summary.h"

/* Fills in the summary's engines and its span. Returns for how long some
 * command was running. */
int64_t busy_sum_engines(struct summary *summary, const struct trace *trace,
                         const struct timeline *timeline);

#endif
