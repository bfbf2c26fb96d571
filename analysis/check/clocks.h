/* Vector clocks, kept as trees that share their equal parts, so that a million
 * entries cost little more than ten. A clock is the index of its root in a
 * pool, and 0 is the clock of all zeros. */
#ifndef ANALYSIS_CHECK_CLOCKS_H
#define ANALYSIS_CHECK_CLOCKS_H

#include <stdbool.h>
#include <stdint.h>

#define CLOCK_BITS 4
#define CLOCK_SLOTS (1U << CLOCK_BITS)

struct clock_node {
    uint64_t serial;
    uint64_t joined; /* the serial of a clock that adds nothing to this one */
    uint32_t owners;
    uint32_t author; /* the last to change it or its parts */
    uint32_t shift;  /* each slot spans 1 << shift entries */
    /* Values if `shift` is 0, and else clocks with a smaller one. */
    uint32_t slots[CLOCK_SLOTS];
};

struct clocks {
    struct clock_node *nodes;
    uint32_t count, room, first_free;
    uint64_t last_serial;
    uint64_t joined_nodes; /* above the leaves: a measure of work */
    /* The owner names the call whose clock it is changing, and says whether a
     * clock has all that an author's has. Joins then pass over old parts. */
    uint32_t author;
    bool (*knows)(const struct clocks *clocks, uint32_t clock, uint32_t author);
    const void *data;
};

void clocks_init(struct clocks *clocks);
/* Frees all of its clocks. */
void clocks_clear(struct clocks *clocks);

/* For clock_release. */
void clocks_reclaim(struct clocks *clocks, uint32_t clock);

static inline uint32_t clock_share(struct clocks *clocks, uint32_t clock)
{
    if (clock)
        clocks->nodes[clock].owners++;
    return clock;
}

/* NOLINTNEXTLINE(misc-no-recursion): no tree is higher than 8 */
static inline void clock_release(struct clocks *clocks, uint32_t clock)
{
    if (clock && --clocks->nodes[clock].owners == 0)
        clocks_reclaim(clocks, clock);
}

static inline uint32_t clock_get(const struct clocks *clocks, uint32_t clock,
                                 uint32_t entry)
{
    for (;;) {
        const struct clock_node *node = &clocks->nodes[clock];
        uint32_t slot = entry >> node->shift;

        if (slot >= CLOCK_SLOTS)
            return 0;
        if (node->shift == 0)
            return node->slots[slot];
        clock = node->slots[slot];
        entry -= slot << node->shift;
    }
}

/* These two use up the caller's share of `clock`, and return one of a clock
 * whose entries are at least as great. */
uint32_t clock_raise(struct clocks *clocks, uint32_t clock, uint32_t entry,
                     uint32_t value);
uint32_t clock_join(struct clocks *clocks, uint32_t clock, uint32_t other);

/* Clocks with one serial number are equal. */
static inline uint64_t clock_serial(const struct clocks *clocks, uint32_t clock)
{
    return clocks->nodes[clock].serial;
}

#endif
