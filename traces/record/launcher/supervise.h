/* Runs the program, and has its trace written whatever becomes of it. */
#ifndef TRACES_RECORD_LAUNCHER_SUPERVISE_H
#define TRACES_RECORD_LAUNCHER_SUPERVISE_H

#include "traces/error.h"

enum supervise_ending {
    SUPERVISE_KILLED, /* by a signal, or together with this process */
    SUPERVISE_FAILED,
    SUPERVISE_SUCCEEDED,
    SUPERVISE_NEVER_STARTED
};

struct supervise_job {
    GStrv arguments, environment;
    /* Runs afterwards in a process of its own, which outlives a kill of this
     * one or of its whole process group. Returns an exit status. */
    int (*conclude)(enum supervise_ending ending, void *data);
    void *data;
};

/* Returns the program's exit status or, if that is 0, conclude's. If a signal
 * ended the program, it ends this process too. */
int supervise(const struct supervise_job *job);

/* For `conclude`: runs another program, with its output sent to stderr. Fails
 * unless that succeeds. It is stopped, with its children, if the supervising
 * process is interrupted or killed. */
bool supervise_helper(char **arguments, char **environment, GError **error);

#endif
