/* A launch that has a device to itself. */
#ifndef MODELS_ALONE_H
#define MODELS_ALONE_H

#include "models/kernel.h"

double alone_time_ns(const struct device *device,
                     const struct kernel_work *work);

/* Gives the groups the times and the shares with which the launch takes what
 * the estimate says when it is alone, and crowds out others when it is not. */
void alone_follow_estimate(const struct device *device,
                           const struct estimate *estimate,
                           struct kernel_work *work);

#endif
