/* Keeps a record for each page of a buffer that is touched. Samples touch few
 * pages, often far apart, so the records are packed in the order of their first
 * use: an array as long as the buffer would cost a page fault for each. */
#ifndef TRACES_PROFILE_SHADOW_H
#define TRACES_PROFILE_SHADOW_H

#include "traces/work.h"

#include <glib.h>

#define SHADOW_LINES (WORK_PAGE_BYTES / WORK_LINE_BYTES)
#define SHADOW_TABLE_PAGES 256

struct shadow_line {
    uint64_t arrival; /* or the time of the latest write */
    uint32_t group, time;
    uint32_t rank; /* among the lines in the order that the group opened them */
    uint32_t bytes[WORK_LINE_BYTES / WORK_SECTOR_BYTES]; /* of `group` */
    uint8_t seen, shared; /* sectors of at least one group, and two */
};

struct shadow_page {
    struct shadow_line lines[SHADOW_LINES];
    uint32_t group; /* the latest that touched it */
};

/* Owns the memory of several shadows. It starts as zeros. */
struct shadow_pool {
    GSList *blocks;
    char *next;
    size_t left_bytes;
};

struct shadow {
    struct shadow_page ***tables; /* NULL until shadow_new */
};

/* The caller frees `tables`. */
struct shadow shadow_new(uint64_t buffer_bytes);

/* Zeros, which last until shadow_pool_clear. */
void *shadow_pool_take(struct shadow_pool *pool, size_t bytes);
void shadow_pool_clear(struct shadow_pool *pool);

/* Where the page of a line is noted, or is to be. */
static inline struct shadow_page **
shadow_entry(struct shadow shadow, struct shadow_pool *pool, uint64_t line)
{
    uint64_t page = line / SHADOW_LINES;
    struct shadow_page ***table = &shadow.tables[page / SHADOW_TABLE_PAGES];

    if (!*table)
        *table = shadow_pool_take(pool, SHADOW_TABLE_PAGES * sizeof(void *));
    __builtin_prefetch(&(*table)[page % SHADOW_TABLE_PAGES]);
    return &(*table)[page % SHADOW_TABLE_PAGES];
}

/* Gives an entry its record, or starts to load the one that it has. */
static inline void shadow_fetch(struct shadow_page **entry,
                                struct shadow_pool *pool)
{
    if (!*entry)
        *entry = shadow_pool_take(pool, sizeof **entry);
    __builtin_prefetch(*entry);
    __builtin_prefetch(&(*entry)->lines[1]);
    __builtin_prefetch(&(*entry)->group);
}

/* NULL if the line's page has no record. */
static inline const struct shadow_line *shadow_find(struct shadow shadow,
                                                    uint64_t line)
{
    uint64_t page = line / SHADOW_LINES;
    struct shadow_page **table =
        shadow.tables ? shadow.tables[page / SHADOW_TABLE_PAGES] : NULL;
    struct shadow_page *record =
        table ? table[page % SHADOW_TABLE_PAGES] : NULL;

    return record ? &record->lines[line % SHADOW_LINES] : NULL;
}

#endif
