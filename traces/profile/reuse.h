/* How much other data a work-group touches before it comes back to a line. */
#ifndef TRACES_PROFILE_REUSE_H
#define TRACES_PROFILE_REUSE_H

#include "traces/work.h"

#include <stdint.h>

#define REUSE_BINS 32

/* In uses of lines by the group: now, and by the time since the last. */
struct reuse_clock {
    uint32_t time;
    double returns[REUSE_BINS], return_times[REUSE_BINS];
};

/* `latest` is the line's time, or 0. `again` is the sectors that a read finds
 * touched already, which are added to `sectors`. */
void reuse_note(struct reuse_clock *clock, uint32_t *latest, unsigned again,
                double sectors[REUSE_BINS]);

/* Adds `sectors`, which are by time, to `reuse`, which is by distance. */
void reuse_add(const struct reuse_clock *clock,
               const double sectors[REUSE_BINS], double reuse[WORK_DISTANCES]);

#endif
