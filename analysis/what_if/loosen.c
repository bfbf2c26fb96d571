/* markers and out-of-order: events take the place of a queue's own order. */
#include "analysis/what_if/plan.h"

static bool is_loose_barrier(const struct trace *trace,
                             const struct trace_call *call)
{
    return call->op == TRACE_BARRIER &&
           trace_is_out_of_order(trace, call->queue);
}

static void turn_barriers(struct plan *plan)
{
    for (uint32_t i = 0; i < plan->edited->len; i++) {
        struct trace_call *call = plan_edited(plan, i);

        if (is_loose_barrier(plan->trace, call) && plan_is_free(plan, i)) {
            rewrite_note(plan->rewrite, "make {0} a marker", i, TRACE_NONE);
            call->op = TRACE_MARKER;
            plan->flags[i] |= PLAN_DETACHED;
        }
    }
}

bool rewrite_markers(struct rewrite *rewrite, GError **error)
{
    return plan_run(
        rewrite, (struct plan_editor){is_loose_barrier, turn_barriers}, error);
}

static bool is_in_order(const struct trace *trace,
                        const struct trace_call *call)
{
    return trace_is_command(call->op) &&
           !trace_is_out_of_order(trace, call->queue);
}

static void turn_queues(struct plan *plan)
{
    struct trace *trace = plan->trace;
    g_autofree bool *is_turned = g_new0(bool, trace->queues->len);

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        if (is_in_order(trace, call) && plan_is_free(plan, i)) {
            rewrite_note(plan->rewrite, "make the queue of {0} out-of-order", i,
                         TRACE_NONE);
            TRACE_AT(trace, queue, call->queue)->flags |= TRACE_OUT_OF_ORDER;
            is_turned[call->queue] = true;
        }
        if (trace_is_command(call->op) && is_turned[call->queue])
            plan_remove_sync(plan, i);
    }
}

bool rewrite_out_of_order(struct rewrite *rewrite, GError **error)
{
    return plan_run(rewrite, (struct plan_editor){is_in_order, turn_queues},
                    error);
}
