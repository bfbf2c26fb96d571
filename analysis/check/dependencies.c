#include "analysis/check/dependencies.h"

#include "analysis/check/precedence.h"
#include "analysis/check/shadow.h"
#include "traces/prefetch.h"

#include <stdlib.h>
#include <string.h>

/* Past this many commands that the program leaves unordered with one, the rest
 * become its dependencies. That is safe, and ends the search. */
#define MAX_UNORDERED (4 * SHADOW_PATIENCE)

struct finder {
    const struct trace *trace;
    struct precedence *precedence;
    struct order_edge *found;
    uint32_t count, room;
    struct trace_span *spans; /* by call, in `found` */
    uint32_t *met_by;         /* by call: the latest to deal with it */
    uint32_t current, unordered;
};

static bool is_before(const struct finder *finder, uint32_t command)
{
    return precedence_is_before(finder->precedence, command) ||
           precedence_seen_by(finder->precedence, command) != PRECEDENCE_UNSEEN;
}

static void depend_on(struct finder *finder, uint32_t command)
{
    if (finder->met_by[command] == finder->current)
        return;
    finder->met_by[command] = finder->current;
    if (finder->count == finder->room) {
        finder->room += finder->room / 2 + 8;
        finder->found = g_renew(struct order_edge, finder->found, finder->room);
    }
    finder->found[finder->count++] = order_edge(command, ORDER_EVENT);
}

/* A write that is not before the current command may have replaced accesses
 * that are. They are among its own dependencies.
 * NOLINTNEXTLINE(misc-no-recursion): MAX_UNORDERED bounds it */
static bool depend_if_before(struct finder *finder, uint32_t command,
                             bool writes)
{
    const struct trace_span *span = &finder->spans[command];

    if (finder->met_by[command] == finder->current ||
        is_before(finder, command) ||
        (finder->unordered += 1 + (writes ? span->count : 0)) > MAX_UNORDERED) {
        depend_on(finder, command);
        return true;
    }
    for (uint32_t i = span->first; writes && i < span->first + span->count; i++)
        depend_if_before(finder, finder->found[i].from, true);
    return false;
}

static enum shadow_verdict meet(void *data, const struct access *earlier,
                                const struct access *later)
{
    struct finder *finder = data;

    if (!accesses_overlap(finder->trace, earlier, later) &&
        ++finder->unordered <= MAX_UNORDERED)
        return SHADOW_UNORDERED;
    return depend_if_before(finder, earlier->call, earlier->writes)
               ? SHADOW_ORDERED
               : SHADOW_UNORDERED;
}

static bool follows(void *data, uint32_t witness)
{
    struct finder *finder = data;

    if (witness != finder->current)
        depend_on(finder, witness);
    return true;
}

static void expect(void *data, uint32_t call)
{
    const struct finder *finder = data;

    prefetch(&finder->met_by[call]);
    precedence_expect(finder->precedence, call);
}

static int latest_first(const void *a, const void *b)
{
    const struct order_edge *one = a, *other = b;

    return (one->from < other->from) - (one->from > other->from);
}

/* Most lists are short, or in order already. */
static void sort_edges(struct order_edge *edges, uint32_t count)
{
    uint64_t moves = 0;

    for (uint32_t i = 1; i < count; i++) {
        struct order_edge edge = edges[i];
        uint32_t place = i;

        for (; place > 0 && edges[place - 1].from < edge.from; place--)
            edges[place] = edges[place - 1];
        edges[place] = edge;
        moves += i - place;
        if (moves > (uint64_t)MAX_UNORDERED * count) {
            qsort(edges, count, sizeof *edges, latest_first);
            return;
        }
    }
}

static struct order *sorted(struct order *order, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (order->firsts[i + 1] - order->firsts[i] > 1)
            sort_edges(&order->edges[order->firsts[i]],
                       order->firsts[i + 1] - order->firsts[i]);
    return order;
}

struct order *dependencies_as_order(const GArray *dependencies, uint32_t count)
{
    const struct dependency *all = (struct dependency *)dependencies->data;
    struct order *order = g_new(struct order, 1);
    uint32_t *firsts = order->firsts = g_new0(uint32_t, count + 1);

    order->edges = g_new(struct order_edge, dependencies->len);
    for (guint i = 0; i < dependencies->len; i++)
        firsts[all[i].to]++;
    for (uint32_t i = 0; i < count; i++)
        firsts[i + 1] += firsts[i];
    for (guint i = 0; i < dependencies->len; i++)
        order->edges[--firsts[all[i].to]] =
            order_edge(all[i].from, ORDER_EVENT);
    return sorted(order, count);
}

/* A user event can put the spans out of the order of their calls. */
static struct order *gather(struct finder *finder, uint32_t count)
{
    struct order *order = g_new(struct order, 1);
    uint32_t *firsts = order->firsts = g_new0(uint32_t, count + 1);
    bool is_in_order = true;

    for (uint32_t i = 0; i < count; i++) {
        is_in_order &=
            !finder->spans[i].count || finder->spans[i].first == firsts[i];
        firsts[i + 1] = firsts[i] + finder->spans[i].count;
    }
    order->edges = is_in_order ? g_steal_pointer(&finder->found)
                               : g_new(struct order_edge, finder->count);
    for (uint32_t i = 0; !is_in_order && i < count; i++)
        memcpy(order->edges + firsts[i], finder->found + finder->spans[i].first,
               finder->spans[i].count * sizeof *order->edges);
    g_free(finder->found);
    return sorted(order, count);
}

/* An opaque command writes the unseen memory, and all other work reads it. */
static void add_unseen(const struct trace *trace, uint32_t call, bool is_opaque,
                       struct accesses *accesses)
{
    struct access access = {call, access_other_memory(trace, ACCESS_UNSEEN),
                            .kind = ACCESS_WHOLE, .writes = is_opaque};

    if (is_opaque || TRACE_AT(trace, call, call)->op < TRACE_MARKER)
        accesses_add(accesses, access);
}

struct order *dependencies_new(const struct trace *trace,
                               const struct order *order, const bool *is_opaque)
{
    uint32_t count = trace->calls->len;
    g_autoptr(Precedence) precedence =
        precedence_new(trace, order, (struct precedence_options){0});
    g_autoptr(Shadow) shadow = shadow_new(trace, NULL);
    g_auto(Accesses) accesses = {0};
    g_autofree struct trace_span *spans = g_new0(struct trace_span, count);
    g_autofree uint32_t *met_by = trace_new_indices(count);
    struct finder finder = {trace, precedence, .spans = spans,
                            .met_by = met_by};
    struct precedence_step step;

    while (precedence_next(precedence, &step)) {
        if (!trace_is_command(TRACE_AT(trace, call, step.call)->op))
            continue;
        finder.current = step.call;
        finder.unordered = 0;
        spans[step.call].first = finder.count;
        accesses_list(trace, step.call, &accesses);
        if (is_opaque)
            add_unseen(trace, step.call, is_opaque[step.call], &accesses);
        shadow_visit(
            shadow, &accesses,
            &(struct shadow_client){meet, follows, expect, &finder, 0});
        spans[step.call].count = finder.count - spans[step.call].first;
    }
    return gather(&finder, count);
}
