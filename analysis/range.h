/* How far the total time of an imported trace depends on what the trace lacks:
 * the events of inferred waits, and profiles to scale its kernels by. */
#ifndef ANALYSIS_RANGE_H
#define ANALYSIS_RANGE_H

#include "analysis/summary.h"
#include "sim/sim.h"

/* If it does, simulates both extremes, and gives the summary them and a
 * warning. `timeline` is that of `input`. */
void range_add(const struct sim_input *input, const struct timeline *timeline,
               struct summary *summary);

#endif
