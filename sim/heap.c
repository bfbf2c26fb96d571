#include "sim/heap.h"

#include <glib.h>
#include <stdbool.h>

static bool is_before(const struct heap_entry *one,
                      const struct heap_entry *other)
{
    return one->date_ns < other->date_ns ||
           (one->date_ns == other->date_ns && one->index < other->index);
}

void heap_push(struct heap *heap, struct heap_entry entry)
{
    size_t at = heap->count++;

    if (heap->count > heap->capacity) {
        heap->capacity = 2 * heap->count;
        heap->entries =
            g_renew(struct heap_entry, heap->entries, heap->capacity);
    }
    for (; at > 0 && is_before(&entry, &heap->entries[(at - 1) / 2]);
         at = (at - 1) / 2)
        heap->entries[at] = heap->entries[(at - 1) / 2];
    heap->entries[at] = entry;
}

struct heap_entry heap_pop(struct heap *heap)
{
    struct heap_entry *entries = heap->entries;
    struct heap_entry first = entries[0], last = entries[--heap->count];
    size_t at = 0;

    for (size_t child = 1; child < heap->count; child = 2 * at + 1) {
        if (child + 1 < heap->count &&
            is_before(&entries[child + 1], &entries[child]))
            child++;
        if (!is_before(&entries[child], &last))
            break;
        entries[at] = entries[child];
        at = child;
    }
    entries[at] = last;
    return first;
}
