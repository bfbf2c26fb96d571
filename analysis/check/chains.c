#include "analysis/check/chains.h"

void chains_follow_queue(struct precedence *precedence)
{
    struct queue *queue = &precedence->queues[precedence->call->queue];

    if (!queue->chain)
        queue->chain = ++precedence->chains;
    precedence->nodes[precedence->current].chain = queue->chain & CHAIN_MASK;
}

static uint32_t find_recent_tail(const struct precedence *precedence)
{
    struct queue *queue = &precedence->queues[precedence->call->queue];
    uint32_t index = precedence->current;
    uint64_t serial =
        clock_serial(&precedence->clocks, precedence->nodes[index].clock);

    if (serial == queue->fruitless)
        return TRACE_NONE;
    for (uint32_t i = queue->count - MIN(queue->count, RECENT);
         i < queue->count; i++) {
        uint32_t other = queue->recent[i % RECENT];

        if (can_go_on_from(precedence, other) &&
            is_in_clock(precedence, other, index))
            return other;
    }
    queue->fruitless = serial;
    return TRACE_NONE;
}

/* The fewer chains there are, the smaller are the clocks. */
void chains_choose(struct precedence *precedence)
{
    struct node *node = &precedence->nodes[precedence->current], *tail;
    uint32_t index = precedence->tail != TRACE_NONE
                         ? precedence->tail
                         : find_recent_tail(precedence);

    node->is_tail = true;
    if (index == TRACE_NONE) {
        node->chain = ++precedence->chains & CHAIN_MASK;
        return;
    }
    tail = &precedence->nodes[index];
    node->chain = tail->chain;
    tail->is_tail = false;
    tail->is_relayed = tail->can_be_relayed;
    if (tail->is_relayed)
        end_use(precedence, index);
}

bool chains_join(struct precedence *precedence, uint32_t index, uint32_t from,
                 bool ends_use)
{
    struct clocks *clocks = &precedence->clocks;
    struct node *node = &precedence->nodes[index];
    struct node *source = &precedence->nodes[from];
    bool is_news = !is_in_clock(precedence, from, index);
    bool raises = is_news && source->chain && source->chain != node->chain;
    uint64_t serial = clock_serial(clocks, node->clock);

    /* Done once at the source, it leaves all the users with one clock. */
    if (raises && precedence->uses[from] > 1 && !source->defers) {
        clocks->author = from;
        source->clock =
            clock_raise(clocks, source->clock, source->chain, from + 1);
        raises = false;
    }
    clocks->author = index;
    if (is_news)
        node->clock = clock_join(clocks, node->clock, source->clock);
    /* A clock that is no longer shared is raised in place. */
    if (ends_use)
        end_use(precedence, from);
    if (raises)
        node->clock = clock_raise(clocks, node->clock, source->chain, from + 1);
    clocks->author = precedence->current;
    return source->chain ? is_news
                         : clock_serial(clocks, node->clock) != serial ||
                               TRACE_AT(precedence->trace, call, from)->op ==
                                   TRACE_USER_EVENT;
}
