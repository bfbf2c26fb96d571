/* Each application has two forms, which share their set-up and their check. */
#ifndef TESTS_ADVICE_PAIRS_H
#define TESTS_ADVICE_PAIRS_H

#include "tests/applications/harness.h"

#define ROOT_OF(x) sqrt(1.0 + (x))

enum form {
    BEFORE,
    AFTER
};

/* clang-format off */
#define PAIR(name, function) \
    {name "-before", NULL, function, BEFORE}, \
    {name "-after", NULL, function, AFTER}
/* clang-format on */

extern const struct application copying_applications[],
    computing_applications[], pageable_applications[], held_out_applications[],
    fresh_applications[];

#endif
