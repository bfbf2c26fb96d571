/* A queue of dates, earliest first. GLib 2.74 has only a tree, which allocates
 * for each entry. */
#ifndef SIM_HEAP_H
#define SIM_HEAP_H

#include <stddef.h>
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

void heap_push(struct heap *heap, struct heap_entry entry);
struct heap_entry heap_pop(struct heap *heap);

#endif
