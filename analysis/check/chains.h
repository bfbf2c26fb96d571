/* The inside of precedence.h. Commands are dealt into chains, each of one queue
 * and ordered from end to end. A clock holds, for each chain, one more than the
 * index of its last command that is known to be complete. A call's clock need
 * not mention its own chain, and is dropped after its last use. */
#ifndef ANALYSIS_CHECK_CHAINS_H
#define ANALYSIS_CHECK_CHAINS_H

#include "analysis/check/clocks.h"
#include "analysis/check/precedence.h"
#include "analysis/check/schedule.h"

/* Among how many of its queue's commands one looks for a chain to go on with.
 */
#define RECENT 32
#define COUNTLESS UINT8_MAX
#define CHAIN_BITS 25
#define CHAIN_MASK ((1U << CHAIN_BITS) - 1)

struct node {
    uint32_t clock;
    /* From 1. It is 0 for a host call, and until a command has been dealt. */
    unsigned chain : CHAIN_BITS;
    unsigned is_tail : 1; /* of a chain of an out-of-order queue */
    /* One of its uses is to a call that waits for all of the queue. A later
     * command of its chain can relay it, and then the clock can go. */
    unsigned can_be_relayed : 1, is_relayed : 1;
    unsigned is_joined : 1; /* another thread goes on from its return */
    unsigned defers : 1;    /* its clock lacks what deferrals.h lists */
    unsigned seer : 2;
};

struct queue {
    uint32_t recent[RECENT]; /* a ring, with `count` at the oldest */
    uint32_t count;
    uint32_t chain;     /* if it is in order and has begun */
    uint64_t fruitless; /* the serial of a clock that has no tail among them */
};

struct precedence {
    const struct trace *trace;
    const struct order *order;
    struct precedence_options options;
    struct schedule *schedule;
    struct clocks clocks;
    struct node *nodes;
    uint8_t *uses; /* by call: of its clock, that are still to come */
    struct queue *queues;
    uint32_t *threads;   /* their clocks */
    GHashTable *returns; /* by joined call: its thread's clock after it */
    struct deferrals *deferrals; /* NULL until joins grow dear */
    GArray *stack;
    uint32_t position, seen_until; /* in the schedule */
    uint32_t chains;
    uint32_t current;
    const struct trace_call *call; /* the current one, or NULL */
    bool needs_chain;
    uint32_t tail; /* a prerequisite whose chain it can go on with */
};

static inline bool has_command(const struct clocks *clocks, uint32_t clock,
                               uint32_t command)
{
    const struct node *nodes = clocks->data;

    return clock_get(clocks, clock, nodes[command].chain) > command;
}

static inline bool is_in_clock(const struct precedence *precedence,
                               uint32_t command, uint32_t call)
{
    return has_command(&precedence->clocks, precedence->nodes[call].clock,
                       command);
}

static inline bool is_before(const struct precedence *precedence,
                             uint32_t command, uint32_t call)
{
    uint32_t chain = precedence->nodes[command].chain;

    return chain && chain == precedence->nodes[call].chain
               ? command < call
               : is_in_clock(precedence, command, call);
}

static inline void add_use(struct precedence *precedence, uint32_t index)
{
    if (precedence->uses[index] < COUNTLESS)
        precedence->uses[index]++;
}

static inline void drop_if_unused(struct precedence *precedence, uint32_t index)
{
    if (precedence->uses[index] == 0) {
        clock_release(&precedence->clocks, precedence->nodes[index].clock);
        precedence->nodes[index].clock = 0;
    }
}

static inline void end_use(struct precedence *precedence, uint32_t index)
{
    if (precedence->uses[index] < COUNTLESS)
        precedence->uses[index]--;
    drop_if_unused(precedence, index);
}

static inline bool can_go_on_from(const struct precedence *precedence,
                                  uint32_t from)
{
    return precedence->nodes[from].is_tail && from < precedence->current &&
           TRACE_AT(precedence->trace, call, from)->queue ==
               precedence->call->queue;
}

/* These give the current command its chain: the first in an in-order queue, and
 * the second in any other, once its clock is complete. */
void chains_follow_queue(struct precedence *precedence);
void chains_choose(struct precedence *precedence);

/* Adds a prerequisite and its clock to a call's, and returns whether that may
 * be news. */
bool chains_join(struct precedence *precedence, uint32_t index, uint32_t from,
                 bool ends_use);

#endif
