/* What the launches of a trace come to on one device, before any measured or
 * written time is heeded. Equal launches are modelled and stored once. */
#ifndef MODELS_WORKS_H
#define MODELS_WORKS_H

#include "models/kernel.h"
#include "traces/shapes.h"

struct works_entry {
    struct kernel_work work;
    double modelled_ns;    /* what that takes alone, or 0 if nothing says */
    int64_t group_time_ns; /* these two are what it was modelled from */
    uint32_t profile;
};

struct works {
    const struct device *device;
    const struct trace *trace;
    /* By shapes_work_number. NULL for some of those that have no modelled
     * time, which are quick to find again. */
    const struct works_entry **entries;
    GPtrArray *owned;
    GHashTable *recent;
    uint32_t reshaped_count;
};

/* Borrows both. */
struct works *works_new(const struct device *device, const struct trace *trace);
void works_free(struct works *works);

/* `detail` is that of a launch, which must be added before it is asked about.
 * Fails, naming the limit, if not even one group fits. */
bool works_add(struct works *works, uint32_t detail, GError **error);

/* It has no groups if it does not fit. */
static inline struct kernel_work works_of(const struct works *works,
                                          uint32_t detail)
{
    const struct works_entry *entry =
        works->entries[shapes_work_number(works->trace, detail)];
    struct kernel_work work;

    if (entry)
        return entry->work;
    return kernel_work_of(works->device, works->trace, detail, &work, NULL)
               ? work
               : (struct kernel_work){0};
}

static inline double works_modelled_ns(const struct works *works,
                                       uint32_t detail)
{
    const struct works_entry *entry =
        works->entries[shapes_work_number(works->trace, detail)];

    return entry ? entry->modelled_ns : 0;
}

#endif
