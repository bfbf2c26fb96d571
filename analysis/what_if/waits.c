/* fewer-waits: drops the host's waits where it has nothing to gain from them.
 */
#include "analysis/check/accesses.h"
#include "analysis/what_if/plan.h"

/* Whether the host may look at or change something once the command is
 * complete. */
static bool concerns_host(const struct plan *plan, uint32_t index,
                          struct accesses *accesses)
{
    const struct trace *trace = plan->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    enum rewrite_promise promise = plan->rewrite->value->promise;

    if (plan->is_opaque[index] || call->op == TRACE_MAP ||
        (call->op == TRACE_WRITE && promise < PROMISES_WRITES) ||
        (call->op == TRACE_READ && promise < PROMISES_ALL))
        return true;
    if ((call->flags & TRACE_EVENT) && promise < PROMISES_ALL &&
        (TRACE_AT(trace, queue, call->queue)->flags & TRACE_PROFILING))
        return true;
    accesses_list(trace, index, accesses);
    for (uint32_t i = 0; i < accesses->count; i++) {
        uint32_t memory = access_memory_of(trace, accesses->all[i].buffer);

        if (memory < trace->buffers->len &&
            (TRACE_AT(trace, buffer, memory)->flags &
             (TRACE_SVM | TRACE_USES_HOST)))
            return true;
    }
    return false;
}

/* `reasons` has, for each wait that stays, the last command that needs it, or
 * else the wait itself. */
static void keep_wait_for(const struct plan *plan, uint32_t call,
                          uint32_t *reasons)
{
    uint32_t wait = plan->first_waits[call];

    if (wait != TRACE_NONE &&
        (reasons[wait] == TRACE_NONE || reasons[wait] == wait))
        reasons[wait] = call;
}

/* Returns whether the command needs its thread's last wait before it, because
 * no event can take the place of that. */
static bool keep_waits_of_sources(const struct plan *plan, uint32_t index,
                                  uint32_t *reasons)
{
    const struct trace *trace = plan->trace;
    const struct order *dependencies = plan->dependencies;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    bool needs_wait = false;

    for (uint32_t i = dependencies->firsts[index];
         i < dependencies->firsts[index + 1]; i++) {
        uint32_t from = dependencies->edges[i].from;
        const struct trace_call *source = TRACE_AT(trace, call, from);

        if (from > index ||
            (trace->threads->len > 1 && source->thread != call->thread))
            keep_wait_for(plan, from, reasons);
        else if (plan->first_waits[from] < index)
            needs_wait |= plan->is_opaque[index] ||
                          plan->is_frozen[call->queue] ||
                          !plan_share_context(plan, source, call);
    }
    return needs_wait;
}

/* A thread's last wait stays, and its last before it signals another. */
static void find_kept(const struct plan *plan, uint32_t *reasons)
{
    const struct trace *trace = plan->trace;
    g_auto(Accesses) accesses = {0};
    g_autofree bool *has_kept_wait = g_new0(bool, trace->threads->len);

    for (uint32_t i = trace->calls->len; i-- > 0;) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        bool *has_kept = &has_kept_wait[call->thread];

        if (call->op == TRACE_SET || (plan->flags[i] & PLAN_JOINED))
            *has_kept = false;
        if (trace_blocks_host(call)) {
            if (!*has_kept && reasons[i] == TRACE_NONE)
                reasons[i] = i;
            *has_kept = true;
        }
        if (trace_is_command(call->op) && concerns_host(plan, i, &accesses))
            keep_wait_for(plan, i, reasons);
        if (keep_waits_of_sources(plan, i, reasons))
            *has_kept = false;
    }
}

static void drop_wait(struct plan *plan, uint32_t index)
{
    if (trace_is_command(plan_edited(plan, index)->op)) {
        plan_edited(plan, index)->flags &= (uint16_t)~TRACE_BLOCKING;
        rewrite_note(plan->rewrite, "make {0} non-blocking", index, TRACE_NONE);
    } else {
        plan_remove(plan, index);
    }
}

static bool is_wait(const struct trace *trace G_GNUC_UNUSED,
                    const struct trace_call *call)
{
    return trace_blocks_host(call) && call->op != TRACE_POLL &&
           call->op != TRACE_CALLBACK;
}

static void *place_and_queue(const struct trace *trace, uint32_t index)
{
    const struct trace_call *call = TRACE_AT(trace, call, index);

    return GSIZE_TO_POINTER((uint64_t)finding_place_of(trace, call) << 32 |
                            call->queue);
}

/* One place can have both kinds of wait, in a loop or a helper function. */
static void note_kept(struct plan *plan, uint32_t index, uint32_t reason)
{
    if (reason == index)
        rewrite_note(plan->rewrite,
                     "but keep the wait of {0} where it is the last, or no "
                     "event can take its place",
                     index, TRACE_NONE);
    else
        rewrite_note(plan->rewrite,
                     "but keep the wait of {0} where it is the first after {1}",
                     index, reason);
}

static void edit(struct plan *plan)
{
    const struct trace *trace = plan->trace;
    g_autofree uint32_t *reasons = trace_new_indices(trace->calls->len);
    g_autoptr(GHashTable) dropped = g_hash_table_new(NULL, NULL);

    find_kept(plan, reasons);
    for (uint32_t i = 0; i < trace->calls->len; i++) {
        if (!is_wait(trace, TRACE_AT(trace, call, i)) ||
            reasons[i] != TRACE_NONE)
            continue;
        if (plan_is_free(plan, i)) {
            drop_wait(plan, i);
            g_hash_table_add(dropped, place_and_queue(trace, i));
        } else {
            reasons[i] = i;
        }
    }
    for (uint32_t i = 0; i < trace->calls->len; i++)
        if (reasons[i] != TRACE_NONE &&
            is_wait(trace, TRACE_AT(trace, call, i)) &&
            g_hash_table_contains(dropped, place_and_queue(trace, i)))
            note_kept(plan, i, reasons[i]);
}

bool rewrite_fewer_waits(struct rewrite *rewrite, GError **error)
{
    return plan_run(rewrite, (struct plan_editor){is_wait, edit}, error);
}
