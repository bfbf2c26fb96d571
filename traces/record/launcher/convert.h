/* Turns the spools of one recording into a trace. */
#ifndef TRACES_RECORD_LAUNCHER_CONVERT_H
#define TRACES_RECORD_LAUNCHER_CONVERT_H

#include "traces/trace.h"

struct convert_outcome {
    unsigned processes;    /* that made an OpenCL call */
    bool has_unexited;     /* one of them skipped its exit handlers */
    bool has_lost_records; /* one ran out of room, or the trace did */
};

/* `pose_name` goes on each device that posed. */
struct trace *convert_spools(const char *folder, const char *pose_name,
                             struct convert_outcome *outcome, GError **error);

#endif
