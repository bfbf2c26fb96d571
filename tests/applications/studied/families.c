/* Applications that were held out once, and have been used for tuning since. */
#include "tests/applications/harness.h"

extern const struct application feed_applications[], loop_applications[],
    branch_applications[], movement_applications[], team_applications[];

const struct application *const families[] = {
    feed_applications,     loop_applications, branch_applications,
    movement_applications, team_applications, NULL};
