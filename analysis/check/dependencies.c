#include "analysis/check/dependencies.h"

#include "analysis/check/precedence.h"
#include "analysis/check/shadow.h"

#include <stdlib.h>

/* Past this many commands that the program leaves unordered with one, the rest
 * become its dependencies. That is safe, and ends the search. */
#define MAX_UNORDERED (4 * SHADOW_PATIENCE)

struct finder {
    const struct trace *trace;
    struct precedence *precedence;
    GArray *found;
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
    struct dependency dependency = {command, finder->current};

    if (finder->met_by[command] != finder->current)
        g_array_append_val(finder->found, dependency);
    finder->met_by[command] = finder->current;
}

/* A write that is not before the current command may have replaced accesses
 * that are. They are among its own dependencies.
 * NOLINTNEXTLINE(misc-no-recursion): MAX_UNORDERED bounds it */
static bool depend_if_before(struct finder *finder, uint32_t command,
                             bool writes)
{
    struct trace_span span = finder->spans[command];

    if (finder->met_by[command] == finder->current ||
        is_before(finder, command) ||
        (finder->unordered += 1 + (writes ? span.count : 0)) > MAX_UNORDERED) {
        depend_on(finder, command);
        return true;
    }
    for (uint32_t i = span.first; writes && i < span.first + span.count; i++)
        depend_if_before(
            finder, g_array_index(finder->found, struct dependency, i).from,
            true);
    return false;
}

static enum shadow_verdict meet(void *data, const struct access *earlier,
                                const struct access *later)
{
    struct finder *finder = data;
    struct access_extent one = access_extent_of(finder->trace, earlier);
    struct access_extent other = access_extent_of(finder->trace, later);

    if (!access_extents_overlap(&one, &other) &&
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

static int latest_first(const void *a, const void *b)
{
    const struct order_edge *one = a, *other = b;

    return (one->from < other->from) - (one->from > other->from);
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
    for (uint32_t i = 0; i < count; i++)
        if (firsts[i + 1] - firsts[i] > 1)
            qsort(&order->edges[firsts[i]], firsts[i + 1] - firsts[i],
                  sizeof *order->edges, latest_first);
    return order;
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
    g_autoptr(GArray) found =
        g_array_new(FALSE, FALSE, sizeof(struct dependency));
    g_auto(Accesses) accesses = {0};
    g_autofree struct trace_span *spans = g_new0(struct trace_span, count);
    g_autofree uint32_t *met_by = trace_new_indices(count);
    struct finder finder = {trace, precedence, found, spans, .met_by = met_by};
    struct precedence_step step;

    while (precedence_next(precedence, &step)) {
        if (!trace_is_command(TRACE_AT(trace, call, step.call)->op))
            continue;
        finder.current = step.call;
        finder.unordered = 0;
        spans[step.call].first = found->len;
        accesses_list(trace, step.call, &accesses);
        if (is_opaque)
            add_unseen(trace, step.call, is_opaque[step.call], &accesses);
        shadow_visit(shadow, &accesses,
                     &(struct shadow_client){meet, follows, &finder, 0});
        spans[step.call].count = found->len - spans[step.call].first;
    }
    return dependencies_as_order(found, count);
}
