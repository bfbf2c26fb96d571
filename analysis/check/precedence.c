/* Commands are dealt into chains, each ordered from end to end. A clock holds,
 * for each chain, one more than the index of its last command that is known to
 * be complete. A call's clock need not mention its own chain. */
#include "analysis/check/precedence.h"

#include "analysis/check/clocks.h"
#include "analysis/check/schedule.h"

struct node {
    struct clock *clock; /* until its last use */
    uint32_t uses;
    uint32_t chain; /* TRACE_NONE for a host call */
    uint32_t previous_in_chain;
    uint32_t seen_by;
};

struct precedence {
    const struct trace *trace;
    const struct order *order;
    struct precedence_options options;
    struct schedule *schedule;
    struct clocks clocks;
    struct node *nodes;
    struct clock **threads;
    /* By a call that another thread goes on from: its thread's clock after it.
     */
    GHashTable *returns;
    GArray *stack;
    uint32_t position, current;
};

/* In an out-of-order queue, a command goes on with the chain of a prerequisite
 * where it can. */
static uint32_t choose_chain(const struct precedence *precedence,
                             uint32_t index, const GArray *tails)
{
    const struct trace *trace = precedence->trace;
    const struct order *order = precedence->order;
    uint32_t queue = TRACE_AT(trace, call, index)->queue;

    if (!trace_is_out_of_order(trace, queue))
        return queue;
    for (uint32_t i = order->firsts[index]; i < order->firsts[index + 1]; i++) {
        uint32_t from = order->edges[i].from;
        uint32_t chain = precedence->nodes[from].chain;

        if (chain != TRACE_NONE && chain >= trace->queues->len &&
            g_array_index(tails, uint32_t, chain) == from)
            return chain;
    }
    return tails->len;
}

static uint32_t deal_chains(struct precedence *precedence)
{
    const struct trace *trace = precedence->trace;
    g_autoptr(GArray) tails = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    const uint32_t none = TRACE_NONE;

    while (tails->len < trace->queues->len)
        g_array_append_val(tails, none);
    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        struct node *node = &precedence->nodes[i];

        *node = (struct node){NULL, 0, TRACE_NONE, TRACE_NONE, TRACE_NONE};
        for (uint32_t j = 0; j < trace_think_from(trace, call).count; j++)
            g_hash_table_insert(precedence->returns,
                                GUINT_TO_POINTER(trace_listed(
                                    trace, trace_think_from(trace, call), j)),
                                NULL);
        if (!trace_is_command(call->op))
            continue;
        node->chain = choose_chain(precedence, i, tails);
        if (node->chain == tails->len)
            g_array_append_val(tails, none);
        node->previous_in_chain = g_array_index(tails, uint32_t, node->chain);
        g_array_index(tails, uint32_t, node->chain) = i;
    }
    return tails->len;
}

static void count_uses(struct precedence *precedence, const struct order *order)
{
    for (uint32_t i = 0;
         order && i < order->firsts[precedence->trace->calls->len]; i++)
        precedence->nodes[order->edges[i].from].uses++;
}

struct precedence *precedence_new(const struct trace *trace,
                                  const struct order *order,
                                  struct precedence_options options)
{
    struct precedence *precedence = g_new(struct precedence, 1);

    *precedence = (struct precedence){
        .trace = trace,
        .order = order,
        .options = options,
        .schedule = schedule_new(trace, order, false),
        .nodes = g_new(struct node, trace->calls->len),
        .threads = g_new0(struct clock *, trace->threads->len),
        .returns = g_hash_table_new(NULL, NULL),
        .stack = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .current = TRACE_NONE};
    precedence->clocks = clocks_of_size(deal_chains(precedence));
    count_uses(precedence, order);
    count_uses(precedence, options.additions);
    return precedence;
}

void precedence_free(struct precedence *precedence)
{
    GHashTableIter iterator;
    gpointer value;

    if (!precedence)
        return;
    for (uint32_t i = 0; i < precedence->trace->calls->len; i++)
        clock_release(&precedence->clocks, &precedence->nodes[i].clock);
    for (uint32_t i = 0; i < precedence->trace->threads->len; i++)
        clock_release(&precedence->clocks, &precedence->threads[i]);
    g_hash_table_iter_init(&iterator, precedence->returns);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        struct clock *clock = value;

        clock_release(&precedence->clocks, &clock);
    }
    g_hash_table_unref(precedence->returns);
    g_array_unref(precedence->stack);
    schedule_free(precedence->schedule);
    g_free(precedence->threads);
    g_free(precedence->nodes);
    g_free(precedence);
}

static bool is_in_clock(const struct precedence *precedence, uint32_t command)
{
    return clock_get(&precedence->clocks,
                     precedence->nodes[precedence->current].clock,
                     precedence->nodes[command].chain) > command;
}

bool precedence_is_before(const struct precedence *precedence, uint32_t command)
{
    if (precedence->nodes[command].chain ==
        precedence->nodes[precedence->current].chain)
        return command < precedence->current;
    return is_in_clock(precedence, command);
}

uint32_t precedence_seen_by(const struct precedence *precedence,
                            uint32_t command)
{
    return precedence->nodes[command].seen_by;
}

uint64_t precedence_view(const struct precedence *precedence)
{
    const struct node *node = &precedence->nodes[precedence->current];

    return node->previous_in_chain == TRACE_NONE ||
                   is_in_clock(precedence, node->previous_in_chain)
               ? clock_serial(node->clock)
               : 0;
}

/* Returns whether the current call may learn something from `from`. */
static bool learn(struct precedence *precedence, uint32_t from)
{
    struct clocks *clocks = &precedence->clocks;
    struct node *node = &precedence->nodes[precedence->current];
    struct node *source = &precedence->nodes[from];
    uint64_t serial = clock_serial(node->clock);

    if (source->chain == TRACE_NONE) {
        clock_join(clocks, &node->clock, source->clock);
        return clock_serial(node->clock) != serial ||
               TRACE_AT(precedence->trace, call, from)->op == TRACE_USER_EVENT;
    }
    if (is_in_clock(precedence, from))
        return false;
    if (source->chain == node->chain) {
        clock_join(clocks, &node->clock, source->clock);
        return from == node->previous_in_chain;
    }
    /* Done once at the source, it leaves all the users with one clock. */
    if (source->uses > 1)
        clock_raise(clocks, &source->clock, source->chain, from + 1);
    clock_join(clocks, &node->clock, source->clock);
    clock_raise(clocks, &node->clock, source->chain, from + 1);
    return true;
}

void precedence_add(struct precedence *precedence, uint32_t command)
{
    learn(precedence, command);
}

static void see(struct precedence *precedence, uint32_t wait)
{
    const struct order *order = precedence->order;
    GArray *stack = g_array_append_val(precedence->stack, wait);

    precedence->nodes[wait].seen_by = wait;
    while (stack->len > 0) {
        uint32_t call = g_array_index(stack, uint32_t, stack->len - 1);

        g_array_set_size(stack, stack->len - 1);
        for (uint32_t i = order->firsts[call]; i < order->firsts[call + 1];
             i++) {
            uint32_t from = order->edges[i].from;

            if (precedence->nodes[from].seen_by == TRACE_NONE) {
                precedence->nodes[from].seen_by = wait;
                g_array_append_val(stack, from);
            }
        }
    }
}

static void note_return(struct precedence *precedence, uint32_t index)
{
    uint32_t thread = TRACE_AT(precedence->trace, call, index)->thread;

    if (g_hash_table_size(precedence->returns) > 0 &&
        g_hash_table_contains(precedence->returns, GUINT_TO_POINTER(index)))
        g_hash_table_insert(precedence->returns, GUINT_TO_POINTER(index),
                            clock_share(precedence->threads[thread]));
}

static void make_call(struct precedence *precedence, uint32_t index)
{
    const struct trace *trace = precedence->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    struct clock **known = &precedence->threads[call->thread];

    for (uint32_t i = 0; i < trace_think_from(trace, call).count; i++)
        clock_join(
            &precedence->clocks, known,
            g_hash_table_lookup(precedence->returns,
                                GUINT_TO_POINTER(trace_listed(
                                    trace, trace_think_from(trace, call), i))));
    precedence->nodes[index].clock = clock_share(*known);
    if (!trace_blocks_host(call))
        note_return(precedence, index);
}

/* A poll tells the host that a command is complete, but orders nothing. */
static void end_wait(struct precedence *precedence, uint32_t index)
{
    const struct trace_call *call = TRACE_AT(precedence->trace, call, index);
    const struct node *node = &precedence->nodes[index];
    struct clock **known = &precedence->threads[call->thread];
    bool is_early =
        call->op == TRACE_WRITE && precedence->options.has_early_writes;

    if (!is_early)
        see(precedence, index);
    if (!is_early && call->op != TRACE_POLL) {
        clock_release(&precedence->clocks, known);
        *known = clock_share(node->clock);
        if (node->chain != TRACE_NONE)
            clock_raise(&precedence->clocks, known, node->chain, index + 1);
    }
    note_return(precedence, index);
}

static void end_uses(struct precedence *precedence, const struct order *order)
{
    uint32_t index = precedence->current;

    for (uint32_t i = order->firsts[index]; i < order->firsts[index + 1]; i++) {
        struct node *source = &precedence->nodes[order->edges[i].from];

        if (--source->uses == 0)
            clock_release(&precedence->clocks, &source->clock);
    }
}

static void leave(struct precedence *precedence)
{
    uint32_t index = precedence->current;

    if (trace_blocks_host(TRACE_AT(precedence->trace, call, index)))
        end_wait(precedence, index);
    end_uses(precedence, precedence->order);
    if (precedence->options.additions)
        end_uses(precedence, precedence->options.additions);
    if (precedence->nodes[index].uses == 0)
        clock_release(&precedence->clocks, &precedence->nodes[index].clock);
    precedence->current = TRACE_NONE;
}

static struct precedence_step enter(struct precedence *precedence,
                                    uint32_t index)
{
    const struct order *order = precedence->order;
    struct precedence_step step = {.call = index};
    uint32_t previous = precedence->nodes[index].previous_in_chain;
    bool follows_previous = false;

    precedence->current = index;
    for (uint32_t i = order->firsts[index]; i < order->firsts[index + 1]; i++) {
        const struct order_edge *edge = &order->edges[i];
        bool is_news = learn(precedence, edge->from);

        if (edge->kind != ORDER_EVENT) {
            step.learns_from_queue |= is_news;
            follows_previous |= edge->from == previous;
        } else if (edge->from != previous || !follows_previous) {
            step.learns_from_list |= is_news;
        }
    }
    return step;
}

bool precedence_next(struct precedence *precedence,
                     struct precedence_step *step)
{
    const struct schedule *schedule = precedence->schedule;

    if (precedence->current != TRACE_NONE)
        leave(precedence);
    while (precedence->position < schedule->count) {
        uint32_t point = schedule->points[precedence->position++];

        if (SCHEDULE_IS_READY(point)) {
            *step = enter(precedence, SCHEDULE_CALL_OF(point));
            return true;
        }
        make_call(precedence, SCHEDULE_CALL_OF(point));
    }
    return false;
}
