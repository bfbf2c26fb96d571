/* Times launches on a device by event profiling. Any failure ends the program
 * with a message. */
#ifndef TESTS_ACCURACY_TIMER_H
#define TESTS_ACCURACY_TIMER_H

#include "tests/accuracy/job.h"

struct timer {
    struct example example;
    cl_command_queue queue;
    struct job spinner;
    int64_t empty_ns; /* the median time of an empty kernel */
};

struct quartiles {
    int64_t first_ns, median_ns, third_ns;
};

struct timer timer_open(void);
void timer_close(struct timer *timer);

/* The times are less that of an empty kernel. */
struct quartiles timer_measure(const struct timer *timer, const char *source,
                               const struct launch *launch);

#endif
