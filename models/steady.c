#include "models/steady.h"

#include <math.h>

/* Quartiles need this many. */
#define LEAST_LAUNCHES 4

/* The launches of a kind form a list, which starts at the earliest. */
struct kinds {
    const struct measured_launch *launches;
    uint32_t *next; /* by launch */
    double *alone_ns;
};

struct kind {
    uint64_t kernel, groups, group_size;
};

static struct kind kind_of(const struct measured_launch *launch)
{
    struct kernel_work work = measured_work(launch);

    return (struct kind){
        trace_launch_at(launch->works->trace, launch->detail)->kernel,
        work.groups, work.group_size};
}

static guint hash_kind(const void *launch)
{
    struct kind kind = kind_of(launch);

    return (guint)((kind.kernel * 31 + kind.groups) * 31 + kind.group_size);
}

static bool is_repeat(const struct measured_launch *one,
                      const struct measured_launch *other)
{
    return one->detail == other->detail && one->works == other->works;
}

static gboolean is_same_kind(const void *a, const void *b)
{
    struct kind one, other;

    if (is_repeat(a, b))
        return true;
    one = kind_of(a);
    other = kind_of(b);
    return memcmp(&one, &other, sizeof one) == 0;
}

/* Hoare's selection, since a sort would be the slowest part of planning. */
static double nth_least(double *values, ptrdiff_t count, ptrdiff_t n)
{
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        double pivot = values[n];
        ptrdiff_t left = low, right = high;

        while (left <= right) {
            double kept;

            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left > right)
                break;
            kept = values[left];
            values[left++] = values[right];
            values[right--] = kept;
        }
        low = right < n ? left : low;
        high = n < left ? right : high;
    }
    return values[n];
}

/* Noise is on the scale of the overhead, and a hiccup a few times that. */
static void steady_kind(void *key, void *unused G_GNUC_UNUSED, void *data)
{
    const struct kinds *kinds = data;
    const struct measured_launch *launches = kinds->launches, *earliest = key;
    uint32_t first = (uint32_t)(earliest - launches);
    double overhead_ns =
        earliest->works->device->driver.idle_timing_overhead_ns;
    ptrdiff_t count = 0, filled = 0;
    g_autofree double *times_ns = NULL;
    double median_ns, spread_ns;

    for (uint32_t i = first; i != TRACE_NONE; i = kinds->next[i])
        count++;
    if (count < LEAST_LAUNCHES)
        return;
    times_ns = g_new(double, (size_t)count);
    for (uint32_t i = first; filled < count; i = kinds->next[i])
        times_ns[filled++] = kinds->alone_ns[launches[i].call];
    spread_ns = nth_least(times_ns, count, (3 * count - 1) / 4);
    spread_ns -= nth_least(times_ns, count, count / 4);
    if (spread_ns >= overhead_ns / 2)
        return;
    median_ns = nth_least(times_ns, count, (count - 1) / 2);
    median_ns = (median_ns + nth_least(times_ns, count, count / 2)) / 2;
    for (uint32_t i = first; i != TRACE_NONE; i = kinds->next[i]) {
        double *alone_ns = &kinds->alone_ns[launches[i].call];

        if (fabs(*alone_ns - median_ns) < 3 * overhead_ns)
            *alone_ns = median_ns;
    }
}

void steady_launches(const GArray *launches, double *alone_ns)
{
    struct measured_launch *all = (struct measured_launch *)launches->data;
    g_autofree uint32_t *next = trace_new_indices(launches->len);
    g_autoptr(GHashTable) firsts = g_hash_table_new(hash_kind, is_same_kind);
    const struct measured_launch *first = NULL;

    for (guint i = 0; i < launches->len; i++) {
        if (!first || !is_repeat(&all[i - 1], &all[i]))
            first = g_hash_table_lookup(firsts, &all[i]);
        if (first) {
            next[i] = next[first - all];
            next[first - all] = i;
        } else {
            g_hash_table_add(firsts, &all[i]);
        }
    }
    g_hash_table_foreach(firsts, steady_kind,
                         &(struct kinds){all, next, alone_ns});
}
