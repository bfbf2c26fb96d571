/* Turns the spools of one recording into a trace. */
#ifndef TRACES_RECORD_LAUNCHER_CONVERT_H
#define TRACES_RECORD_LAUNCHER_CONVERT_H

#include "traces/record/launcher/collect.h"

struct convert_outcome {
    unsigned processes; /* that made an OpenCL call */
    /* Those that skipped their exit handlers, as a crash, exec and _exit do. */
    bool has_program_vanished, has_child_vanished;
    bool has_lost_records; /* a process ran out of room, or the trace did */
};

struct convert_pose {
    const char *name;   /* goes on each device that posed */
    double think_scale; /* its host's time for some work, over this one's */
};

/* `launcher_pid` started the program. `collector` may be NULL. */
struct trace *convert_spools(const char *folder, struct convert_pose pose,
                             int launcher_pid, struct collector *collector,
                             struct convert_outcome *outcome, GError **error);

#endif
