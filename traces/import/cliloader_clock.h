/* Takes the time that cliloader spends on its log out of the gaps between
 * calls. The shortest gaps hold nothing else, so they show what a line costs.
 */
#ifndef TRACES_IMPORT_CLILOADER_CLOCK_H
#define TRACES_IMPORT_CLILOADER_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

struct log_gaps {
    double sum_ns, count, timings;
};

/* Starts as zeros. It sees the log twice: to measure, and then to correct. */
struct log_clock {
    struct log_gaps bare, with_timings; /* the shortest gaps */
    int64_t last_ns, lost_ns;
    int64_t timings; /* "Device Timeline" lines since the last date */
    bool has_returned;
};

void log_clock_measure(struct log_clock *clock, int64_t date_ns, bool is_entry);
void log_clock_rewind(struct log_clock *clock);
int64_t log_clock_correct(struct log_clock *clock, int64_t date_ns,
                          bool is_entry);

#endif
