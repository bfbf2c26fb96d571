/* SimGrid's engine and platform, and its solver for shared bandwidth.
 *
 * SimGrid allows one platform in a process, so this one has room for any device
 * and gets its capacities just before each use. */
#ifndef SIM_PLATFORM_H
#define SIM_PLATFORM_H

#include "models/copy.h"

#include <simgrid/forward.h>

#define PLATFORM_MAX_FLOWS                                                     \
    (DEVICE_MAX_COPY_ENGINES + DEVICE_MAX_CONCURRENT_KERNELS)

struct platform_flow {
    double bytes_per_ns;
    uint64_t route; /* an enum copy_route; wide, so that there is no padding */
};

/* Does its work only the first time. */
bool platform_start(GError **error);

/* Where actors live. */
sg_host_t platform_home(void);

/* Lowers each flow's rate to its max-min fair share of the device's resources.
 * Only an actor may call it. */
void platform_share(const struct device *device, struct platform_flow *flows,
                    size_t count);

#endif
