#include "tests/applications/advice/pairs.h"

const struct application *const families[] = {
    copying_applications,  computing_applications, pageable_applications,
    held_out_applications, fresh_applications,     NULL};
