#include "tests/applications/advice/pairs.h"

const struct application *const families[] = {
    copying_applications,  computing_applications,     pageable_applications,
    held_out_applications, more_held_out_applications, NULL};
