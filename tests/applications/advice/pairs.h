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

/* A queue that only the advised form has. */
static inline cl_command_queue queue_for(enum form form)
{
    return form == AFTER ? new_queue(0) : NULL;
}

extern const struct application copying_applications[],
    computing_applications[], pageable_applications[], held_out_applications[],
    more_held_out_applications[];

#endif
