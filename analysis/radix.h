/* A stable sort in linear time. For millions of dates or offsets it is several
 * times as fast as one that compares. */
#ifndef ANALYSIS_RADIX_H
#define ANALYSIS_RADIX_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define RADIX_DIGITS 256

static inline uint64_t radix_key_of_date(int64_t date_ns)
{
    return (uint64_t)date_ns ^ UINT64_C(1) << 63;
}

/* It passes over only the bytes in which keys differ. Inline, so that `size`
 * and `key_of` are known. */
static inline __attribute__((always_inline)) void
radix_sort(void *items, uint32_t count, size_t size,
           uint64_t (*key_of)(const void *item))
{
    g_autofree char *spare = NULL;
    char *from = items, *to;
    uint64_t differing = 0;
    bool is_sorted = true;

    for (uint32_t i = 1; i < count; i++) {
        uint64_t before = key_of(from + (i - 1) * size),
                 key = key_of(from + i * size);

        differing |= before ^ key;
        is_sorted &= before <= key;
    }
    if (is_sorted)
        return;
    to = spare = g_malloc_n(count, size);
    for (unsigned shift = 0; shift < 64; shift += 8) {
        uint32_t places[RADIX_DIGITS + 1] = {0};

        if ((differing >> shift) % RADIX_DIGITS == 0)
            continue;
        for (uint32_t i = 0; i < count; i++)
            places[(key_of(from + i * size) >> shift) % RADIX_DIGITS + 1]++;
        for (unsigned digit = 1; digit < RADIX_DIGITS; digit++)
            places[digit] += places[digit - 1];
        for (const char *item = from; item < from + count * size; item += size)
            memcpy(to + places[(key_of(item) >> shift) % RADIX_DIGITS]++ * size,
                   item, size);
        from = to;
        to = from == spare ? items : spare;
    }
    if (from == spare)
        memcpy(items, spare, count * size);
}

/* By group, and then by key. A group is often in order already. */
static inline __attribute__((always_inline)) void
radix_sort_in_groups(GArray *items, size_t size,
                     uint64_t (*group_of)(const void *item),
                     uint64_t (*key_of)(const void *item))
{
    radix_sort(items->data, items->len, size, group_of);
    for (uint32_t first = 0, count = 0; first < items->len; first += count) {
        char *group = items->data + first * size;

        for (count = 1; first + count < items->len &&
                        group_of(group + count * size) == group_of(group);)
            count++;
        radix_sort(group, count, size, key_of);
    }
}

#endif
