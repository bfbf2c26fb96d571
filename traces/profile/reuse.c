#include "traces/profile/reuse.h"

#include <glib.h>
#include <math.h>

void reuse_note(struct reuse_clock *clock, uint32_t *latest, unsigned again,
                double sectors[REUSE_BINS])
{
    uint32_t elapsed = ++clock->time - *latest;
    unsigned bin = g_bit_storage(elapsed) - 1;

    if (*latest > 0) {
        clock->returns[bin]++;
        clock->return_times[bin] += elapsed;
        sectors[bin] += again;
    }
    *latest = clock->time;
}

/* The lines touched within a time follow from the times between returns (Xiang
 * et al., "HOTL: a Higher Order Theory of Locality", ASPLOS 2013). */
static double distance_bytes(const struct reuse_clock *clock, unsigned bin)
{
    double time = clock->return_times[bin] / clock->returns[bin];
    double lines = time * clock->time;

    for (unsigned i = 0; i < bin; i++)
        lines -= time * clock->returns[i] - clock->return_times[i];
    return lines / clock->time * WORK_LINE_BYTES;
}

static void add_at(double reuse[WORK_DISTANCES], double bytes, double sectors)
{
    double place =
        CLAMP(log2(bytes / WORK_DISTANCE_BYTES(0)), 0, WORK_DISTANCES - 1);
    int below = MIN((int)place, WORK_DISTANCES - 2);

    reuse[below] += sectors * (below + 1 - place);
    reuse[below + 1] += sectors * (place - below);
}

void reuse_add(const struct reuse_clock *clock,
               const double sectors[REUSE_BINS], double reuse[WORK_DISTANCES])
{
    for (unsigned bin = 0; bin < REUSE_BINS; bin++)
        if (sectors[bin] > 0)
            add_at(reuse, distance_bytes(clock, bin), sectors[bin]);
}
