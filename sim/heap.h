/* A queue of dates, earliest first. GLib 2.74 has only a tree, which allocates
 * for each entry. */
#ifndef SIM_HEAP_H
#define SIM_HEAP_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct heap_entry {
    double date_ns;
    uint32_t index; /* breaks ties, lowest first */
    uint32_t ticket;
};

/* All zeros is an empty heap. entries[0] is the earliest. */
struct heap {
    struct heap_entry *entries;
    size_t count, capacity;
};

static inline bool heap_is_before(const struct heap_entry *one,
                                  const struct heap_entry *other)
{
    return one->date_ns < other->date_ns ||
           (one->date_ns == other->date_ns && one->index < other->index);
}

static inline void heap_push(struct heap *heap, struct heap_entry entry)
{
    size_t at = heap->count++;

    if (heap->count > heap->capacity) {
        heap->capacity = 2 * heap->count;
        heap->entries =
            g_renew(struct heap_entry, heap->entries, heap->capacity);
    }
    for (; at > 0 && heap_is_before(&entry, &heap->entries[(at - 1) / 2]);
         at = (at - 1) / 2)
        heap->entries[at] = heap->entries[(at - 1) / 2];
    heap->entries[at] = entry;
}

static inline struct heap_entry heap_pop(struct heap *heap)
{
    struct heap_entry *entries = heap->entries;
    struct heap_entry first = entries[0], last = entries[--heap->count];
    size_t at = 0;

    for (size_t child = 1; child < heap->count; child = 2 * at + 1) {
        if (child + 1 < heap->count &&
            heap_is_before(&entries[child + 1], &entries[child]))
            child++;
        if (!heap_is_before(&entries[child], &last))
            break;
        entries[at] = entries[child];
        at = child;
    }
    entries[at] = last;
    return first;
}

#endif
