/* The held-out applications. Do not study them, or their errors, while you
 * change the model. */
#include "tests/applications/harness.h"

extern const struct application buffering_applications[], stage_applications[],
    fork_applications[], solver_applications[], map_applications[],
    copy_applications[], rival_applications[], thread_applications[],
    barrier_applications[], chain_applications[], large_applications[];

const struct application *const families[] = {
    buffering_applications, stage_applications,  fork_applications,
    solver_applications,    map_applications,    copy_applications,
    rival_applications,     thread_applications, barrier_applications,
    chain_applications,     large_applications,  NULL};
