/* Open addressing. Each row is a key and a value, and key 0 marks a gap. */
#include "traces/record/capture.h"

#include <stdlib.h>

#define FIRST_ROOM 64

static size_t row_bytes(const struct table *table)
{
    return sizeof(uint64_t) + table->value_bytes;
}

/* The key's row, or the gap where it would go. */
static uint64_t *probe(const struct table *table, uint64_t key)
{
    for (uint64_t i = inputs_hash_word(0, key);; i++) {
        uint64_t *row = (uint64_t *)(table->rows + (i & (table->room - 1)) *
                                                       row_bytes(table));

        if (*row == key || *row == 0)
            return row;
    }
}

void *table_find(const struct table *table, uint64_t key)
{
    uint64_t *row = table->room ? probe(table, key) : NULL;

    return row && *row ? row + 1 : NULL;
}

static bool grow(struct table *table)
{
    struct table larger = *table;

    larger.room = table->room ? 2 * table->room : FIRST_ROOM;
    larger.rows = calloc(larger.room, row_bytes(table));
    if (!larger.rows)
        return false;
    for (size_t i = 0; i < table->room; i++) {
        const uint64_t *row = (uint64_t *)(table->rows + i * row_bytes(table));

        if (*row)
            memcpy(probe(&larger, *row), row, row_bytes(table));
    }
    free(table->rows);
    *table = larger;
    return true;
}

void *table_add(struct table *table, uint64_t key)
{
    uint64_t *row = table_find(table, key);

    if (row || key == 0)
        return row;
    if (2 * table->count >= table->room && !grow(table))
        return NULL;
    row = probe(table, key);
    *row = key;
    table->count++;
    return row + 1;
}
