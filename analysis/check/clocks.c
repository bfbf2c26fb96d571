/* The pool moves as it grows, so no pointer to a node outlives a new_node. */
#include "analysis/check/clocks.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

void clocks_init(struct clocks *clocks)
{
    *clocks =
        (struct clocks){g_new0(struct clock_node, 1), .count = 1, .room = 1};
}

void clocks_clear(struct clocks *clocks)
{
    g_free(clocks->nodes);
}

/* NOLINTNEXTLINE(misc-no-recursion): no tree is higher than 8 */
void clocks_reclaim(struct clocks *clocks, uint32_t clock)
{
    struct clock_node *node = &clocks->nodes[clock];

    for (unsigned i = 0; node->shift > 0 && i < CLOCK_SLOTS; i++)
        clock_release(clocks, node->slots[i]);
    node->slots[0] = clocks->first_free;
    clocks->first_free = clock;
}

static uint32_t new_node(struct clocks *clocks, uint32_t shift,
                         const uint32_t slots[CLOCK_SLOTS], uint64_t joined)
{
    uint32_t clock = clocks->first_free;
    struct clock_node *node;

    if (clock) {
        clocks->first_free = clocks->nodes[clock].slots[0];
    } else {
        if (clocks->count == clocks->room)
            clocks->nodes =
                g_renew(struct clock_node, clocks->nodes, clocks->room *= 2);
        clock = clocks->count++;
    }
    node = &clocks->nodes[clock];
    node->serial = ++clocks->last_serial;
    node->joined = joined;
    node->owners = 1;
    node->author = clocks->author;
    node->shift = shift;
    memcpy(node->slots, slots, sizeof node->slots);
    return clock;
}

/* Trades a share for a node that nothing else has, to be changed. */
static uint32_t make_own(struct clocks *clocks, uint32_t clock)
{
    struct clock_node *node = &clocks->nodes[clock];
    uint32_t slots[CLOCK_SLOTS];

    if (node->owners == 1) {
        node->serial = ++clocks->last_serial;
        node->author = clocks->author;
        return clock;
    }
    node->owners -= clock != 0;
    memcpy(slots, node->slots, sizeof slots);
    for (unsigned i = 0; node->shift > 0 && i < CLOCK_SLOTS; i++)
        clock_share(clocks, slots[i]);
    return new_node(clocks, node->shift, slots, node->joined);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static uint32_t set(struct clocks *clocks, uint32_t clock, uint32_t entry,
                    uint32_t value)
{
    uint32_t shift = clocks->nodes[clock].shift, slot;

    if (entry >> shift < CLOCK_SLOTS) {
        clock = make_own(clocks, clock);
    } else {
        while (entry >> shift >= CLOCK_SLOTS)
            shift += CLOCK_BITS;
        clock = new_node(clocks, shift, (uint32_t[CLOCK_SLOTS]){clock}, 0);
    }
    slot = entry >> shift;
    if (shift > 0)
        value = set(clocks, clocks->nodes[clock].slots[slot],
                    entry - (slot << shift), value);
    clocks->nodes[clock].slots[slot] = value;
    return clock;
}

uint32_t clock_raise(struct clocks *clocks, uint32_t clock, uint32_t entry,
                     uint32_t value)
{
    return clock_get(clocks, clock, entry) >= value
               ? clock
               : set(clocks, clock, entry, value);
}

static void spread(const struct clocks *clocks, uint32_t clock, uint32_t shift,
                   uint32_t slots[CLOCK_SLOTS])
{
    const struct clock_node *node = &clocks->nodes[clock];

    memcpy(slots, (node->shift == shift ? node : clocks->nodes)->slots,
           sizeof node->slots);
    if (node->shift != shift)
        slots[0] = clock;
}

static bool are_equal(const uint32_t *one, const uint32_t *other)
{
    uint32_t difference = 0;

    for (unsigned i = 0; i < CLOCK_SLOTS; i++)
        difference |= one[i] ^ other[i];
    return difference == 0;
}

/* A whole clock, and the part of it that is being joined. */
struct part {
    uint32_t whole, clock;
};

static uint32_t join_slots(struct clocks *clocks, struct part older,
                           struct part newer);

/* Returns one of the two where it can, and else a new clock with no owner.
 * NOLINTNEXTLINE(misc-no-recursion) */
static inline uint32_t join(struct clocks *clocks, struct part one,
                            struct part other)
{
    const struct clock_node *mine = &clocks->nodes[one.clock];
    const struct clock_node *its = &clocks->nodes[other.clock];

    if (!other.clock || mine == its || mine->joined == its->serial)
        return one.clock;
    if (!one.clock || its->joined == mine->serial)
        return other.clock;
    if (mine->shift > 0 || one.clock != one.whole) {
        if (clocks->knows(clocks, one.whole, its->author))
            return one.clock;
        if (clocks->knows(clocks, other.whole, mine->author))
            return other.clock;
    }
    return mine->serial < its->serial ? join_slots(clocks, one, other)
                                      : join_slots(clocks, other, one);
}

/* Of equal clocks it returns the older, so that they come to share their parts.
 * NOLINTNEXTLINE(misc-no-recursion) */
static uint32_t join_slots(struct clocks *clocks, struct part first,
                           struct part second)
{
    uint32_t older = first.clock, newer = second.clock;
    uint32_t shift =
        MAX(clocks->nodes[older].shift, clocks->nodes[newer].shift);
    uint32_t old[CLOCK_SLOTS], new[CLOCK_SLOTS], slots[CLOCK_SLOTS], result;

    clocks->joined_nodes += shift > 0;
    spread(clocks, older, shift, old);
    spread(clocks, newer, shift, new);
    if (shift == 0)
        for (unsigned i = 0; i < CLOCK_SLOTS; i++)
            slots[i] = MAX(old[i], new[i]);
    else
        for (unsigned i = 0; i < CLOCK_SLOTS; i++)
            slots[i] = join(clocks, (struct part){first.whole, old[i]},
                            (struct part){second.whole, new[i]});
    if (are_equal(slots, old)) {
        clocks->nodes[older].joined = clock_serial(clocks, newer);
        return older;
    }
    if (are_equal(slots, new)) {
        clocks->nodes[newer].joined = clock_serial(clocks, older);
        return newer;
    }
    for (unsigned i = 0; shift > 0 && i < CLOCK_SLOTS; i++)
        clock_share(clocks, slots[i]);
    result = new_node(clocks, shift, slots, clock_serial(clocks, older));
    clocks->nodes[result].owners = 0;
    return result;
}

uint32_t clock_join(struct clocks *clocks, uint32_t clock, uint32_t other)
{
    uint32_t result =
        join(clocks, (struct part){clock, clock}, (struct part){other, other});

    if (result != clock) {
        clock_share(clocks, result);
        clock_release(clocks, clock);
    }
    return result;
}
