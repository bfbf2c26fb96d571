/* Makes the profile of an average work-group from sampled ones. */
#ifndef TRACES_PROFILE_AVERAGE_H
#define TRACES_PROFILE_AVERAGE_H

#include "traces/profile/meter.h"

struct average_sample {
    uint64_t group;
    bool is_edge; /* it stands only for itself */
    struct tally *tally;
};

/* The relative standard error of the mean work of `groups` groups. */
double average_spread(const GArray *samples, uint64_t groups);

/* Adds the profile, its phases and its streams to the trace. */
void average_samples(const struct machine *machine, const GArray *samples,
                     uint64_t groups, struct trace *trace);

#endif
