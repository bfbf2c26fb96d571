/* Has the recorder capture the profiler's inputs, and runs the profiler. */
#ifndef TRACES_RECORD_LAUNCHER_PROFILING_H
#define TRACES_RECORD_LAUNCHER_PROFILING_H

#include "traces/record/launcher/collect.h"
#include "traces/record/request.h"

/* It lasts as long as the process. */
struct profiling {
    const struct request *request;
    const char *spool_folder;
    char *profiler;   /* NULL if none is to run */
    char *draft;      /* the folder of inputs; NULL if none are captured */
    char *cache;      /* or NULL */
    bool is_kept_new; /* the folder to keep them in did not exist */
};

/* Sets the program's variables in `environment`. */
bool profiling_prepare(struct profiling *profiling, GStrv *environment,
                       GError **error);
/* After the trace has been written. Fails only if inputs cannot be kept. */
bool profiling_finish(const struct profiling *profiling,
                      struct collector *collector, const struct trace *trace,
                      GError **error);
/* Removes what is outside the spool's folder and not to be kept. */
void profiling_clean_up(const struct profiling *profiling);

#endif
