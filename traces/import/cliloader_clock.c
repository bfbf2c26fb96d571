#include "traces/import/cliloader_clock.h"

#include <math.h>

/* A gap with more than this for each line has the program's own work in it. */
#define MAX_LINE_NS 4000
/* Dates are whole microseconds, so only a mean of many says anything. */
#define LEAST_LINES 20

/* The gap that a date ends, or -1. */
static int64_t gap_ns(const struct log_clock *clock, int64_t date_ns,
                      bool is_entry)
{
    return is_entry && clock->has_returned ? date_ns - clock->last_ns : -1;
}

static void advance(struct log_clock *clock, int64_t date_ns, bool is_entry)
{
    clock->last_ns = date_ns;
    clock->has_returned = !is_entry;
    clock->timings = 0;
}

void log_clock_measure(struct log_clock *clock, int64_t date_ns, bool is_entry)
{
    int64_t length_ns = gap_ns(clock, date_ns, is_entry);
    struct log_gaps *gaps =
        clock->timings ? &clock->with_timings : &clock->bare;

    if (length_ns >= 0 && length_ns <= MAX_LINE_NS * (1 + clock->timings)) {
        gaps->sum_ns += (double)length_ns;
        gaps->count++;
        gaps->timings += (double)clock->timings;
    }
    advance(clock, date_ns, is_entry);
}

void log_clock_rewind(struct log_clock *clock)
{
    advance(clock, 0, true);
}

static double logging_ns(const struct log_clock *clock)
{
    const struct log_gaps *bare = &clock->bare, *timed = &clock->with_timings;
    double call_ns = bare->count < LEAST_LINES ? 0 : bare->sum_ns / bare->count;
    double timing_ns =
        timed->timings < LEAST_LINES
            ? 0
            : fmax(0, timed->sum_ns - timed->count * call_ns) / timed->timings;

    return call_ns + timing_ns * (double)clock->timings;
}

int64_t log_clock_correct(struct log_clock *clock, int64_t date_ns,
                          bool is_entry)
{
    int64_t length_ns = gap_ns(clock, date_ns, is_entry);

    if (length_ns > 0)
        clock->lost_ns += (int64_t)fmin((double)length_ns, logging_ns(clock));
    advance(clock, date_ns, is_entry);
    return date_ns > clock->lost_ns ? date_ns - clock->lost_ns : 0;
}
