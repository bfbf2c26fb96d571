#include "models/works.h"

#include "models/alone.h"
#include "traces/hash.h"

/* Enough for the sizes that loops come back to. Where every launch has its own,
 * an entry for each would be a third of a run's memory. */
#define MAX_RESHAPED 8192
#define MAX_RECENT (1 << 18)

static guint hash_entry(const void *data)
{
    const struct works_entry *entry = data;
    const struct kernel_work *work = &entry->work;
    uint64_t hash = hash_mix(entry->profile, (uint64_t)entry->group_time_ns);

    hash = hash_mix(hash_mix(hash, work->groups), work->group_size);
    return (guint)(hash_mix(hash, work->footprint.local_bytes) >> 32);
}

static gboolean is_same_entry(const void *a, const void *b)
{
    const struct works_entry *one = a, *other = b;

    return one->profile == other->profile &&
           one->group_time_ns == other->group_time_ns &&
           one->work.groups == other->work.groups &&
           one->work.group_size == other->work.group_size &&
           memcmp(&one->work.footprint, &other->work.footprint,
                  sizeof one->work.footprint) == 0;
}

struct works *works_new(const struct device *device, const struct trace *trace)
{
    struct works *works = g_new(struct works, 1);

    *works = (struct works){
        device,
        trace,
        g_new0(const struct works_entry *, shapes_count_works(trace)),
        g_ptr_array_new_with_free_func(g_free),
        g_hash_table_new(hash_entry, is_same_entry),
        0};
    return works;
}

void works_free(struct works *works)
{
    if (!works)
        return;
    g_hash_table_unref(works->recent);
    g_ptr_array_unref(works->owned);
    g_free(works->entries);
    g_free(works);
}

static bool is_modelled(const struct works_entry *entry)
{
    return entry->work.groups > 0 &&
           (entry->group_time_ns >= 0 || entry->profile != TRACE_NONE);
}

static void model(const struct works *works, struct works_entry *entry)
{
    struct estimate estimate;

    if (entry->group_time_ns >= 0) {
        entry->modelled_ns = alone_time_ns(works->device, &entry->work);
        return;
    }
    estimate = kernel_estimate(works->device, works->trace, entry->profile,
                               &entry->work, NULL);
    alone_follow_estimate(works->device, &estimate, &entry->work);
    entry->modelled_ns = MAX(estimate.time_ns, KERNEL_SHORTEST_GROUP_NS);
}

static const struct works_entry *keep(struct works *works,
                                      const struct works_entry *wanted)
{
    struct works_entry *entry = g_hash_table_lookup(works->recent, wanted);

    if (entry)
        return entry;
    entry = g_memdup2(wanted, sizeof *wanted);
    if (is_modelled(entry))
        model(works, entry);
    if (g_hash_table_size(works->recent) == MAX_RECENT)
        g_hash_table_remove_all(works->recent);
    g_hash_table_add(works->recent, entry);
    g_ptr_array_add(works->owned, entry);
    return entry;
}

bool works_add(struct works *works, uint32_t detail, GError **error)
{
    const struct trace *trace = works->trace;
    const struct works_entry **entry =
        &works->entries[shapes_work_number(trace, detail)];
    const struct trace_launch *launch = trace_launch_at(trace, detail);
    struct works_entry wanted;

    if (*entry)
        return true;
    if (!kernel_work_of(works->device, trace, detail, &wanted.work, error))
        return false;
    wanted.modelled_ns = 0;
    wanted.group_time_ns =
        TRACE_AT(trace, kernel, launch->kernel)->group_time_ns;
    wanted.profile = launch->profile;
    if (is_modelled(&wanted) || !(detail & TRACE_RESHAPED) ||
        works->reshaped_count++ < MAX_RESHAPED)
        *entry = keep(works, &wanted);
    return true;
}
