#include "analysis/what_if/plan.h"

#include "analysis/check/dependencies.h"
#include "analysis/check/schedule.h"

/* It holds only what does not depend on the rewrite. */
struct what_if_study {
    struct plan plan;
    bool has_opaque;
};

static bool check_trace(const struct trace *trace, const struct order *order,
                        GError **error)
{
    g_autoptr(Schedule) schedule = schedule_new(trace, order, false);

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        if (call->flags & TRACE_FAILED)
            return FAIL(error,
                        "%s:%u: a user event fails, and what that terminates "
                        "depends on the wait lists, so they cannot be changed",
                        trace->path, call->line);
        if (trace_blocks_host(call) && call->op != TRACE_CALLBACK &&
            schedule->blockers &&
            schedule->blockers[SCHEDULE_READY((size_t)i)] != TRACE_NONE)
            return FAIL(error, "%s:%u: deadlock; see \"cpsim check\"",
                        trace->path, call->line);
    }
    return true;
}

/* Order that is added to a queue can close a cycle only through a command that
 * waits for a later call. */
static void freeze_queues(const struct plan *plan)
{
    const struct trace *trace = plan->trace;
    const struct order *order = plan->order;
    g_autofree uint32_t *gates = g_new0(uint32_t, trace->calls->len);
    g_autofree uint32_t *threads = trace_new_indices(trace->queues->len);

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        if (call->op == TRACE_USER_EVENT &&
            order->firsts[i] == order->firsts[i + 1])
            gates[i] = TRACE_NONE;
        for (uint32_t j = order->firsts[i]; j < order->firsts[i + 1]; j++)
            gates[i] = MAX(gates[i], MAX(order->edges[j].from,
                                         gates[order->edges[j].from]));
        if (call->queue == TRACE_NONE)
            continue;
        plan->is_frozen[call->queue] |=
            gates[i] > i || (threads[call->queue] != TRACE_NONE &&
                             threads[call->queue] != call->thread);
        threads[call->queue] = call->thread;
    }
}

static bool crosses(const struct plan *plan, const struct trace_call *from,
                    const struct trace_call *to)
{
    return from->op == TRACE_USER_EVENT || from->thread != to->thread ||
           (from->queue != TRACE_NONE && to->queue != TRACE_NONE &&
            plan->is_frozen[from->queue] != plan->is_frozen[to->queue]);
}

static void flag_calls(const struct plan *plan)
{
    const struct trace *trace = plan->trace;
    const struct order *order = plan->order;

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        for (uint32_t j = order->firsts[i]; j < order->firsts[i + 1]; j++) {
            uint32_t from = order->edges[j].from;

            if (crosses(plan, TRACE_AT(trace, call, from), call)) {
                plan->flags[from] |= PLAN_CROSSES;
                plan->flags[i] |= PLAN_CROSSES;
            }
        }
        for (uint32_t j = 0; j < call->waits.count; j++)
            plan->flags[trace_listed(trace, call->waits, j)] |=
                PLAN_NAMED | (trace_is_command(call->op) ? 0 : PLAN_AWAITED);
        for (uint32_t j = 0; j < trace_think_from(trace, call).count; j++)
            plan->flags[trace_listed(trace, trace_think_from(trace, call),
                                     j)] |= PLAN_JOINED;
    }
}

/* 5.5.4: no command may meanwhile use the other parts either. */
static bool maps_a_part(const struct trace *trace,
                        const struct trace_call *call)
{
    struct trace_transfer transfer;

    if (call->op != TRACE_MAP && call->op != TRACE_UNMAP)
        return false;
    transfer = trace_transfer_of(trace, call);
    return transfer.bytes <
           TRACE_AT(trace, buffer, transfer.place.buffer)->bytes;
}

/* Returns whether any is. */
static bool find_opaque(const struct plan *plan)
{
    const struct trace *trace = plan->trace;
    bool is_any = false;

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        is_any |= plan->is_opaque[i] =
            (trace_is_command(call->op) && (plan->flags[i] & PLAN_CROSSES)) ||
            maps_a_part(trace, call) || trace_has_unseen_effects(trace, call);
    }
    return is_any;
}

static bool cover(void *data, uint32_t wait, uint32_t call)
{
    const struct plan *plan = data;

    if (plan->first_waits[call] != TRACE_NONE ||
        TRACE_AT(plan->trace, call, call)->thread !=
            TRACE_AT(plan->trace, call, wait)->thread)
        return false;
    plan->first_waits[call] = wait;
    return true;
}

static void find_first_waits(struct plan *plan)
{
    const struct trace *trace = plan->trace;
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autofree uint32_t *held_until = g_new0(uint32_t, trace->threads->len);

    for (uint32_t i = 0; i < trace->calls->len; i++)
        if (trace_blocks_host(TRACE_AT(trace, call, i))) {
            plan->first_waits[i] = i;
            order_walk_back(plan->order, i, stack, cover, plan);
        }
    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        uint32_t *until = &held_until[call->thread];

        if (trace_is_command(call->op) && (plan->flags[i] & PLAN_CROSSES))
            *until = MAX(*until, plan->first_waits[i]);
        if (*until > 0 && i <= *until)
            plan->flags[i] |= PLAN_HELD;
    }
}

bool plan_is_free(const struct plan *plan, uint32_t call)
{
    uint32_t queue = TRACE_AT(plan->trace, call, call)->queue;

    return plan->rewrite->is_chosen[call] && !plan->is_opaque[call] &&
           !(plan->flags[call] & (PLAN_CROSSES | PLAN_HELD)) &&
           (queue == TRACE_NONE || !plan->is_frozen[queue]);
}

void plan_remove(struct plan *plan, uint32_t index)
{
    struct trace_call *call = plan_edited(plan, index);
    struct trace_call think = trace_blank_call(TRACE_THINK);

    rewrite_note(plan->rewrite, "remove {0}", index, TRACE_NONE);
    think.think_ns = call->think_ns;
    think.aside = call->aside;
    think.other_calls = call->other_calls;
    think.thread = call->thread;
    think.line = call->line;
    *call = think;
    plan->flags[index] |= PLAN_REMOVED | PLAN_DETACHED;
}

void plan_remove_sync(struct plan *plan, uint32_t index)
{
    const struct trace_call *call = TRACE_AT(plan->trace, call, index);

    if ((call->op == TRACE_MARKER || call->op == TRACE_BARRIER) &&
        plan_is_free(plan, index) &&
        !(plan->flags[index] & (PLAN_AWAITED | PLAN_JOINED)))
        plan_remove(plan, index);
}

struct what_if_study *what_if_study_new(void)
{
    return g_new0(struct what_if_study, 1);
}

void what_if_study_free(struct what_if_study *study)
{
    if (!study)
        return;
    order_free(study->plan.order);
    order_free(study->plan.dependencies);
    g_free(study->plan.flags);
    g_free(study->plan.is_opaque);
    g_free(study->plan.first_waits);
    g_free(study->plan.is_frozen);
    g_free(study);
}

static bool begin_study(struct what_if_study *study, struct trace *trace,
                        GError **error)
{
    uint32_t count = trace->calls->len;
    g_autoptr(Order) order = order_new(trace);

    if (!check_trace(trace, order, error))
        return false;
    study->plan = (struct plan){.trace = trace,
                                .order = g_steal_pointer(&order),
                                .flags = g_new0(uint8_t, count),
                                .is_opaque = g_new0(bool, count),
                                .first_waits = trace_new_indices(count),
                                .is_frozen = g_new0(bool, trace->queues->len)};
    for (guint i = 1; i < trace->queues->len; i++)
        study->plan.has_contexts |= TRACE_AT(trace, queue, i)->context !=
                                    TRACE_AT(trace, queue, 0)->context;
    freeze_queues(&study->plan);
    flag_calls(&study->plan);
    find_first_waits(&study->plan);
    study->has_opaque = find_opaque(&study->plan);
    return true;
}

static bool has_work(const struct plan *plan, struct plan_editor editor)
{
    for (uint32_t i = 0; i < plan->trace->calls->len; i++)
        if (plan_is_free(plan, i) &&
            editor.concerns(plan->trace, TRACE_AT(plan->trace, call, i)))
            return true;
    return false;
}

bool plan_run(struct rewrite *rewrite, struct plan_editor editor,
              GError **error)
{
    struct trace *trace = rewrite->trace;
    g_autoptr(WhatIfStudy) own = rewrite->study ? NULL : what_if_study_new();
    struct what_if_study *study = rewrite->study ? rewrite->study : own;
    struct plan plan;

    if (!study->plan.order && !begin_study(study, trace, error))
        return false;
    plan = study->plan;
    plan.rewrite = rewrite;
    plan.trace = trace;
    if (!has_work(&plan, editor))
        return true;
    if (!plan.dependencies)
        plan.dependencies = study->plan.dependencies = dependencies_new(
            trace, plan.order, study->has_opaque ? plan.is_opaque : NULL);
    plan.flags = g_memdup2(plan.flags, trace->calls->len);
    plan.edited = g_array_copy(trace->calls);
    editor.edit(&plan);
    if (rewrite->has_changed)
        plan_emit(&plan, plan_repair(&plan));
    g_array_unref(plan.edited);
    g_free(plan.flags);
    return true;
}
