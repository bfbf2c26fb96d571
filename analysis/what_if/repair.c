/* Finds the order that an edit has lost and that must come back. */
#include "analysis/check/dependencies.h"
#include "analysis/check/precedence.h"
#include "analysis/what_if/plan.h"

static void shorten_list(const struct plan *plan, uint32_t index)
{
    struct trace *trace = plan->trace;
    struct trace_call *call = plan_edited(plan, index);
    struct trace_span old = call->waits;
    /* A marker that stays must stand for as much as it can. */
    unsigned dropped = call->op < TRACE_MARKER ? PLAN_DETACHED : PLAN_REMOVED;

    call->waits = (struct trace_span){trace->lists->len, 0};
    for (uint32_t i = 0; i < old.count; i++) {
        uint32_t event = trace_listed(trace, old, i);

        if (!(plan->flags[event] & dropped)) {
            g_array_append_val(trace->lists, event);
            call->waits.count++;
        }
    }
}

/* A wait that stays covers all that it did, and all that the waits before it
 * that are gone did. */
static struct order *list_needs(const struct plan *plan)
{
    const struct trace *trace = plan->trace;
    const struct order *dependencies = plan->dependencies;
    uint32_t count = trace->calls->len;
    g_autoptr(GArray) needs =
        g_array_new(FALSE, FALSE, sizeof(struct dependency));
    g_autofree uint32_t *heirs = g_new(uint32_t, count);
    g_autofree uint32_t *next_waits = trace_new_indices(trace->threads->len);

    for (uint32_t i = count; i-- > 0;) {
        const struct trace_call *call = plan_edited(plan, i);

        if (trace_blocks_host(call))
            next_waits[call->thread] = i;
        heirs[i] = next_waits[call->thread];
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t wait = plan->first_waits[i];
        struct dependency need = {i, wait == TRACE_NONE ? i : heirs[wait]};

        if (need.to != i &&
            (plan_edited(plan, i)->op < TRACE_MARKER || plan->is_opaque[i]))
            g_array_append_val(needs, need);
        for (uint32_t j = dependencies->firsts[i];
             trace_blocks_host(plan_edited(plan, i)) &&
             j < dependencies->firsts[i + 1];
             j++) {
            need = (struct dependency){dependencies->edges[j].from, i};
            g_array_append_val(needs, need);
        }
    }
    return dependencies_as_order(needs, count);
}

/* Where no event can be passed, the waits that order two commands have stayed.
 */
static bool can_add(const struct plan *plan, struct dependency need,
                    bool is_for_host)
{
    const struct trace_call *from = plan_edited(plan, need.from);
    const struct trace_call *to = plan_edited(plan, need.to);

    return need.from < need.to &&
           (is_for_host ? from->thread == to->thread
                        : plan_share_context(plan, from, to));
}

static void add_missing(const struct plan *plan, struct precedence *precedence,
                        uint32_t call, const struct order *needs,
                        GArray *missing)
{
    for (uint32_t i = needs->firsts[call]; i < needs->firsts[call + 1]; i++) {
        struct dependency need = {needs->edges[i].from, call};

        if (!precedence_is_before(precedence, need.from) &&
            can_add(plan, need, needs != plan->dependencies)) {
            precedence_add(precedence, need.from);
            g_array_append_val(missing, need);
        }
    }
}

static void look_ahead(const struct plan *plan,
                       const struct precedence *precedence, uint32_t call)
{
    const uint32_t *later =
        plan_edges_ahead(plan, plan->dependencies, call, PLAN_CALLS_AHEAD);
    const uint32_t *soon =
        plan_edges_ahead(plan, plan->dependencies, call, PLAN_CALLS_AHEAD / 2);
    const struct order_edge *edges = plan->dependencies->edges;

    for (uint32_t i = later[0]; i < later[1]; i++)
        precedence_expect(precedence, edges[i].from);
    /* The latest come first. */
    for (uint32_t i = soon[0]; i < soon[1]; i++)
        precedence_expect_sources(precedence, edges[i].from,
                                  edges[soon[1] - 1].from);
}

struct plan_repairs plan_repair(struct plan *plan)
{
    uint32_t count = plan->edited->len;
    struct trace loose = *plan->trace;
    g_autoptr(Order) needs = list_needs(plan);
    const struct order *additions[] = {plan->dependencies, needs, NULL};
    g_autoptr(Order) order = NULL;
    g_autoptr(Precedence) precedence = NULL;
    g_autoptr(GArray) events =
        g_array_new(FALSE, FALSE, sizeof(struct dependency));
    g_autoptr(GArray) waits =
        g_array_new(FALSE, FALSE, sizeof(struct dependency));
    struct precedence_step step;

    for (uint32_t i = 0; i < count; i++)
        if (trace_is_command(plan_edited(plan, i)->op))
            shorten_list(plan, i);
    loose.calls = plan->edited;
    order = order_new(&loose);
    precedence =
        precedence_new(&loose, order,
                       (struct precedence_options){.additions = additions,
                                                   .may_give_up = true});
    while (precedence_next(precedence, &step)) {
        look_ahead(plan, precedence, step.call);
        add_missing(plan, precedence, step.call, plan->dependencies, events);
        if (trace_blocks_host(plan_edited(plan, step.call)))
            add_missing(plan, precedence, step.call, needs, waits);
    }
    return (struct plan_repairs){dependencies_as_order(events, count),
                                 dependencies_as_order(waits, count)};
}
