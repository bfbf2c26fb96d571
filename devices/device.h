/* The device that a trace is replayed on: a GPU, its link to a host, and a
 * driver. */
#ifndef DEVICES_DEVICE_H
#define DEVICES_DEVICE_H

#include "devices/figures.h"
#include "traces/error.h"

#define DEVICE_FORMAT 1

/* One key as it was given. */
struct device_setting {
    const char *key;
    const char *value;  /* NULL until it is set */
    const char *origin; /* "measured", "published", "assumed" or "set" */
    const char *source;
};

struct device {
    const char *name;
    const char *model; /* CL_DEVICE_NAME, or NULL */
    /* If its GPU is no longer the one that `model` names, that one's figures.
     */
    struct device *original;
    bool has_contention;
    uint64_t copy_engines;
    struct device_compute compute;
    struct device_routines routines;
    struct device_unit_cache unit_cache;
    struct device_memory memory;
    struct device_processor processor;
    struct device_link link;
    struct device_staging staging;
    struct device_host host;
    struct device_driver driver;
    struct device_setting *settings; /* ended by a NULL key */
    GStringChunk *strings;
};

/* A device with no key set. */
struct device *device_new(void);
void device_free(struct device *device);
typedef struct device Device;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Device, device_free)

/* Copies what it keeps of `setting`. */
bool device_set(struct device *device, struct device_setting setting,
                GError **error);

/* The value of device_keys[key], in its field's unit; a choice is 0 or 1. */
double device_figure(const struct device *device, size_t key);
/* Changes only the field, and checks nothing. */
void device_put_figure(struct device *device, size_t key, double value);
/* Its index in device_keys and in a device's settings. It must exist. */
size_t device_key_index(const char *name);

#endif
