/* A placeholder for kernels recorded on a CPU: the time that each would have
 * taken there alone. Commands that overlap share the cores and report
 * longer. */
#ifndef MODELS_CPU_TIME_H
#define MODELS_CPU_TIME_H

#include "traces/trace.h"

/* By call; 0 for one that did not run on a CPU. The caller frees the array. */
double *cpu_time_alone_ns(const struct trace *trace);

#endif
