/* Explains why a thread never got to its end, by following who waits for whom
 * until the chain closes or stops. */
#include "sim/state.h"

#define SHOWN_AT_EACH_END 8

enum cause {
    CAUSE_SPECIFICATION,
    CAUSE_DRIVER,
    CAUSE_THREAD,
    CAUSE_OTHER_THREAD,
    CAUSE_UNFLUSHED,
    CAUSE_UNSET
};

struct link {
    uint32_t call, next;
    enum cause cause;
};

static bool is_prerequisite(const struct order *order, uint32_t call,
                            uint32_t other)
{
    for (uint32_t i = order->firsts[call]; i < order->firsts[call + 1]; i++)
        if (order->edges[i].from == other)
            return true;
    return false;
}

/* By call: the one in whose list of waiters it is. The caller frees it. */
static uint32_t *find_blockers(const struct sim *sim)
{
    uint32_t count = sim->trace->calls->len;
    uint32_t *blockers = trace_new_indices(count);

    for (uint32_t call = 0; call < count; call++) {
        for (uint32_t waiter = sim->nodes[call].first_waiter;
             waiter != TRACE_NONE;) {
            if (waiter < count)
                blockers[waiter] = call;
            waiter = waiter < count ? sim->nodes[waiter].next_waiter
                                    : sim->threads[waiter - count].next_waiter;
        }
    }
    return blockers;
}

static struct link link_from(const struct sim *sim, uint32_t call,
                             uint32_t blocker)
{
    const struct node *node = &sim->nodes[call];
    const struct host_thread *thread =
        &sim->threads[TRACE_AT(sim->trace, call, call)->thread];

    if (node->stage == STAGE_UNCALLED && thread->call == call)
        return (struct link){call, thread->blocked_on, CAUSE_OTHER_THREAD};
    if (node->stage == STAGE_UNCALLED)
        return (struct link){call, thread->call, CAUSE_THREAD};
    if (!node->is_flushed)
        return (struct link){call, TRACE_NONE, CAUSE_UNFLUSHED};
    if (blocker == TRACE_NONE)
        return (struct link){call, TRACE_NONE, CAUSE_UNSET};
    return (struct link){call, blocker,
                         is_prerequisite(sim->order, call, blocker)
                             ? CAUSE_SPECIFICATION
                             : CAUSE_DRIVER};
}

static void append_link(GString *text, const struct trace *trace,
                        const struct link *link)
{
    static const char *const words[] = {
        [CAUSE_SPECIFICATION] = "waits for",
        [CAUSE_DRIVER] = "is held by the driver behind",
        [CAUSE_THREAD] = "is not called until its thread is past",
        [CAUSE_OTHER_THREAD] = "comes after another thread's",
        [CAUSE_UNFLUSHED] = "is never flushed, which this driver waits for",
        [CAUSE_UNSET] = "is never set"};
    g_autofree char *call = trace_describe_call(trace, link->call);

    g_string_append_printf(text, "\n  %s %s", call, words[link->cause]);
    if (link->next != TRACE_NONE) {
        g_autofree char *next = trace_describe_call(trace, link->next);

        g_string_append_printf(text, " %s", next);
    }
}

static bool report(const struct sim *sim, uint32_t stuck, GError **error)
{
    g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(struct link));
    g_autofree bool *is_seen = g_new0(bool, sim->trace->calls->len);
    g_autofree uint32_t *blockers = find_blockers(sim);
    g_autoptr(GString) text = g_string_new(NULL);
    bool blames_driver = false;

    for (uint32_t call = stuck; call != TRACE_NONE && !is_seen[call];) {
        struct link link = link_from(sim, call, blockers[call]);

        is_seen[call] = true;
        blames_driver |=
            link.cause == CAUSE_DRIVER || link.cause == CAUSE_UNFLUSHED;
        g_array_append_val(chain, link);
        call = link.next;
    }
    for (guint i = 0; i < chain->len; i++) {
        if (i < SHOWN_AT_EACH_END || i + SHOWN_AT_EACH_END >= chain->len)
            append_link(text, sim->trace,
                        &g_array_index(chain, struct link, i));
        else if (i == SHOWN_AT_EACH_END)
            g_string_append_printf(text, "\n  ... %u more ...",
                                   chain->len - 2 * SHOWN_AT_EACH_END);
    }
    return FAIL(error, "%s:%u: deadlock%s:%s", sim->trace->path,
                TRACE_AT(sim->trace, call, stuck)->line,
                blames_driver ? " under this driver's policy" : "", text->str);
}

bool deadlock_check(const struct sim *sim, GError **error)
{
    uint32_t stuck = TRACE_NONE;

    for (guint i = 0; i < sim->trace->threads->len; i++)
        stuck = MIN(stuck, sim->threads[i].call);
    return stuck == TRACE_NONE || report(sim, stuck, error);
}
