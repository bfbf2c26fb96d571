/* The options that name a device and change its figures. */
#ifndef SIM_CLI_TARGET_H
#define SIM_CLI_TARGET_H

#include "devices/device.h"

struct target {
    char *device;
    GStrv settings;
};

#define TARGET_OPTIONS(target)                                                 \
    {"device",                                                                 \
     'd',                                                                      \
     0,                                                                        \
     G_OPTION_ARG_FILENAME,                                                    \
     &(target)->device,                                                        \
     "A name from \"cpsim devices\", or a device file",                        \
     "DEVICE"},                                                                \
    {                                                                          \
        "set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(target)->settings,         \
            "Change a figure of the device; may be repeated", "KEY=VALUE"      \
    }

/* `words` is what the options left, which must be one trace. */
struct device *target_load(const struct target *target, GStrv words,
                           GError **error);

/* Such as "copy.engines=1 compute.units=66". The caller frees it. */
char *target_describe_settings(const struct target *target);

void target_clear(struct target *target);

#endif
