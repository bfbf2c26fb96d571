#include "analysis/check/chains.h"
#include "analysis/check/deferrals.h"
#include "traces/prefetch.h"

static void count_uses(struct precedence *precedence, const struct order *order,
                       uint32_t index, bool is_overtaken)
{
    for (uint32_t i = order->firsts[index]; i < order->firsts[index + 1]; i++) {
        struct order_edge edge = order->edges[i];

        add_use(precedence, edge.from);
        if (edge.kind == ORDER_QUEUE && !is_overtaken)
            precedence->nodes[edge.from].can_be_relayed = true;
    }
}

static void look_ahead(struct precedence *precedence)
{
    const struct trace *trace = precedence->trace;
    const struct schedule *schedule = precedence->schedule;
    uint32_t latest = 0;

    for (uint32_t i = 0; i < schedule->count; i++) {
        uint32_t point = schedule_point(schedule, i);
        uint32_t index = SCHEDULE_CALL_OF(point);

        if (!SCHEDULE_IS_READY(point))
            continue;
        latest = MAX(latest, index);
        count_uses(precedence, precedence->order, index, index < latest);
        for (const struct order *const *more = precedence->options.additions;
             more && *more; more++)
            count_uses(precedence, *more, index, true);
    }
    for (uint32_t i = 0; trace->threads->len > 1 && i < trace->calls->len;
         i++) {
        struct trace_span from =
            trace_think_from(trace, TRACE_AT(trace, call, i));

        for (uint32_t j = 0; j < from.count; j++)
            precedence->nodes[trace_listed(trace, from, j)].is_joined = true;
    }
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
        .nodes = g_new0(struct node, trace->calls->len),
        .uses = g_new0(uint8_t, trace->calls->len),
        .queues = g_new0(struct queue, trace->queues->len),
        .threads = g_new0(uint32_t, trace->threads->len),
        .returns = g_hash_table_new(NULL, NULL),
        .stack = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    clocks_init(&precedence->clocks);
    precedence->clocks.knows = has_command;
    precedence->clocks.data = precedence->nodes;
    look_ahead(precedence);
    return precedence;
}

void precedence_free(struct precedence *precedence)
{
    if (!precedence)
        return;
    deferrals_free(precedence->deferrals);
    clocks_clear(&precedence->clocks);
    g_hash_table_unref(precedence->returns);
    g_array_unref(precedence->stack);
    schedule_free(precedence->schedule);
    g_free(precedence->threads);
    g_free(precedence->queues);
    g_free(precedence->uses);
    g_free(precedence->nodes);
    g_free(precedence);
}

bool precedence_is_before(struct precedence *precedence, uint32_t command)
{
    return is_before(precedence, command, precedence->current) ||
           (precedence->nodes[precedence->current].defers &&
            deferrals_find(precedence, command));
}

void precedence_expect(const struct precedence *precedence, uint32_t command)
{
    prefetch(&precedence->nodes[command]);
    if (precedence->deferrals)
        deferrals_expect(precedence->deferrals, command);
}

void precedence_expect_sources(const struct precedence *precedence,
                               uint32_t command, uint32_t oldest)
{
    const struct node *node = &precedence->nodes[command];
    const struct clock_node *clock = &precedence->clocks.nodes[node->clock];

    prefetch(&precedence->uses[command]);
    prefetch(clock);
    prefetch(&clock->slots[CLOCK_SLOTS - 1]);
    if (node->defers)
        deferrals_expect_sources(precedence, command, oldest);
}

static bool see_call(void *data, uint32_t wait, uint32_t call)
{
    struct node *nodes = data;

    if (nodes[call].seer != PRECEDENCE_UNSEEN)
        return false;
    nodes[call].seer = nodes[wait].seer;
    return true;
}

static void see(struct precedence *precedence, uint32_t wait)
{
    bool is_poll = TRACE_AT(precedence->trace, call, wait)->op == TRACE_POLL;

    precedence->nodes[wait].seer =
        is_poll ? PRECEDENCE_SEEN_BY_POLL : PRECEDENCE_SEEN_BY_WAIT;
    order_walk_back(precedence->order, wait, precedence->stack, see_call,
                    precedence->nodes);
}

static bool sees(const struct precedence *precedence,
                 const struct trace_call *call)
{
    return trace_blocks_host(call) &&
           (call->op != TRACE_WRITE || !precedence->options.has_early_writes);
}

/* Few programs give cause to ask, so it is worked out only now. */
enum precedence_seer precedence_seen_by(struct precedence *precedence,
                                        uint32_t command)
{
    for (; precedence->seen_until + 1 < precedence->position;
         precedence->seen_until++) {
        uint32_t point =
            schedule_point(precedence->schedule, precedence->seen_until);

        if (SCHEDULE_IS_READY(point) &&
            sees(precedence,
                 TRACE_AT(precedence->trace, call, SCHEDULE_CALL_OF(point))))
            see(precedence, SCHEDULE_CALL_OF(point));
    }
    return precedence->nodes[command].seer;
}

uint64_t precedence_view(const struct precedence *precedence)
{
    const struct node *node = &precedence->nodes[precedence->current];
    const struct queue *queue =
        node->chain ? &precedence->queues[precedence->call->queue] : NULL;

    if (node->defers)
        return 0;
    return !queue || queue->count == 0 ||
                   is_in_clock(precedence,
                               queue->recent[(queue->count - 1) % RECENT],
                               precedence->current)
               ? clock_serial(&precedence->clocks, node->clock)
               : 0;
}

static inline void offer_chain(struct precedence *precedence, uint32_t from)
{
    if (precedence->needs_chain && precedence->tail == TRACE_NONE &&
        can_go_on_from(precedence, from))
        precedence->tail = from;
}

/* Returns whether the current call may learn something from `from`. */
static bool learn(struct precedence *precedence, uint32_t from, bool ends_use)
{
    offer_chain(precedence, from);
    if (precedence->nodes[from].defers)
        deferrals_collect(precedence, from);
    return chains_join(precedence, precedence->current, from, ends_use);
}

static bool learn_from_event(struct precedence *precedence, uint32_t from,
                             bool ends_use)
{
    if (!precedence->needs_chain || !deferrals_add(precedence, from))
        return learn(precedence, from, ends_use);
    offer_chain(precedence, from);
    if (ends_use)
        end_use(precedence, from);
    return true;
}

void precedence_add(struct precedence *precedence, uint32_t command)
{
    learn_from_event(precedence, command, false);
}

static void note_return(struct precedence *precedence, uint32_t index,
                        uint32_t clock)
{
    g_hash_table_insert(
        precedence->returns, GUINT_TO_POINTER(index),
        GUINT_TO_POINTER(clock_share(&precedence->clocks, clock)));
}

static void make_call(struct precedence *precedence, uint32_t index)
{
    const struct trace *trace = precedence->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    uint32_t *known = &precedence->threads[call->thread];

    for (uint32_t i = 0; i < trace_think_from(trace, call).count; i++)
        *known =
            clock_join(&precedence->clocks, *known,
                       GPOINTER_TO_UINT(g_hash_table_lookup(
                           precedence->returns,
                           GUINT_TO_POINTER(trace_listed(
                               trace, trace_think_from(trace, call), i)))));
    precedence->nodes[index].clock = clock_share(&precedence->clocks, *known);
    if (precedence->nodes[index].is_joined && !trace_blocks_host(call))
        note_return(precedence, index, *known);
}

/* A poll tells the host that a command is complete, but orders nothing. */
static void end_wait(struct precedence *precedence)
{
    struct clocks *clocks = &precedence->clocks;
    const struct trace_call *call = precedence->call;
    uint32_t index = precedence->current;
    const struct node *node = &precedence->nodes[index];
    uint32_t *known = &precedence->threads[call->thread];

    if (call->op != TRACE_POLL && sees(precedence, call)) {
        clock_release(clocks, *known);
        *known = clock_share(clocks, node->clock);
        if (node->chain)
            *known = clock_raise(clocks, *known, node->chain, index + 1);
    }
    if (node->is_joined)
        note_return(precedence, index, *known);
}

static void leave(struct precedence *precedence)
{
    uint32_t index = precedence->current;

    if (precedence->needs_chain)
        chains_choose(precedence);
    if (trace_is_command(precedence->call->op)) {
        struct queue *queue = &precedence->queues[precedence->call->queue];

        queue->recent[queue->count++ % RECENT] = index;
    }
    if (trace_blocks_host(precedence->call))
        end_wait(precedence);
    for (const struct order *const *more = precedence->options.additions;
         more && *more; more++)
        for (uint32_t i = (*more)->firsts[index];
             i < (*more)->firsts[index + 1]; i++)
            end_use(precedence, (*more)->edges[i].from);
    drop_if_unused(precedence, index);
    precedence->call = NULL;
}

/* A command with a wait list has at most one other edge, which comes first. */
static bool learns_from_list(const struct precedence *precedence,
                             const struct order_edge *edges,
                             const struct order_edge *list,
                             const struct order_edge *end)
{
    for (const struct order_edge *edge = list; edge < end; edge++)
        if (!is_in_clock(precedence, edge->from, precedence->current) &&
            !(edges < list && (edge->from == edges->from ||
                               is_before(precedence, edge->from, edges->from))))
            return true;
    return false;
}

/* The latest prerequisites go first, since they often cover the others. */
static bool learn_from_edges(struct precedence *precedence)
{
    const struct order *order = precedence->order;
    const uint32_t *firsts = &order->firsts[precedence->current];
    const struct order_edge *edges = order->edges + firsts[0], *list = edges;
    const struct order_edge *end = order->edges + firsts[1];
    bool is_command = trace_is_command(precedence->call->op);
    bool learns = false, list_adds;

    while (list < end && list->kind != ORDER_EVENT)
        list++;
    list_adds = is_command && precedence->options.judges_lists &&
                learns_from_list(precedence, edges, list, end);
    while (end > list)
        learns |= learn_from_event(precedence, (--end)->from, true);
    for (; edges < list; edges++) {
        struct node *source = &precedence->nodes[edges->from];

        if (edges->kind == ORDER_QUEUE && source->is_relayed)
            continue;
        if (edges->kind == ORDER_QUEUE)
            source->can_be_relayed = false;
        learns |= learn(precedence, edges->from, true);
    }
    return is_command ? list_adds : learns;
}

static struct precedence_step enter(struct precedence *precedence,
                                    uint32_t index)
{
    const struct trace_call *call = TRACE_AT(precedence->trace, call, index);
    bool is_command = trace_is_command(call->op);

    precedence->current = index;
    precedence->call = call;
    precedence->tail = TRACE_NONE;
    precedence->needs_chain =
        is_command && trace_is_out_of_order(precedence->trace, call->queue);
    if (is_command && !precedence->needs_chain)
        chains_follow_queue(precedence);
    return (struct precedence_step){index, learn_from_edges(precedence)};
}

bool precedence_next(struct precedence *precedence,
                     struct precedence_step *step)
{
    const struct schedule *schedule = precedence->schedule;

    if (precedence->call)
        leave(precedence);
    while (precedence->position < schedule->count) {
        uint32_t point = schedule_point(schedule, precedence->position++);

        precedence->clocks.author = SCHEDULE_CALL_OF(point);
        if (SCHEDULE_IS_READY(point)) {
            *step = enter(precedence, SCHEDULE_CALL_OF(point));
            return true;
        }
        make_call(precedence, SCHEDULE_CALL_OF(point));
    }
    return false;
}
