/* The rewrites that change the order of commands. Each loosens a copy of the
 * calls as it likes. Then the events, flushes and waits that the data and the
 * host need are put back. */
#ifndef ANALYSIS_WHAT_IF_PLAN_H
#define ANALYSIS_WHAT_IF_PLAN_H

#include "analysis/what_if/rewrite.h"
#include "traces/order.h"

enum plan_flag {
    /* Of the calls as they were. */
    PLAN_CROSSES =
        1 << 0,         /* it has an edge to another thread or a frozen queue */
    PLAN_HELD = 1 << 1, /* such a call is under way, and relies on flushes */
    PLAN_NAMED = 1 << 2,   /* some list names it */
    PLAN_AWAITED = 1 << 3, /* a host call does */
    PLAN_JOINED = 1 << 4,  /* another thread goes on from its return */
    /* Of the edit. */
    PLAN_DETACHED = 1 << 5, /* commands no longer list it, unless they must */
    PLAN_REMOVED = 1 << 6,
    PLAN_FLUSHED = 1 << 7 /* a flush is to follow it */
};

struct plan {
    struct rewrite *rewrite;
    struct trace *trace; /* its calls stay as they were during the edit */
    GArray *edited;
    struct order *order, *dependencies;
    uint8_t *flags;        /* by call */
    bool *is_opaque;       /* by call: it keeps its order with all others */
    uint32_t *first_waits; /* by call: the first of its thread to cover it */
    bool *is_frozen; /* by queue: threads share it, or a user event holds it */
    bool has_contexts; /* more than one */
};

struct plan_editor {
    /* If this holds for no call that is free, there is nothing to do. */
    bool (*concerns)(const struct trace *trace, const struct trace_call *call);
    void (*edit)(struct plan *plan);
};

/* Fails on a trace whose order means nothing: one that hangs, or in which a
 * user event fails. */
bool plan_run(struct rewrite *rewrite, struct plan_editor editor,
              GError **error);

/* Whether the edit may change a call. */
bool plan_is_free(const struct plan *plan, uint32_t call);

/* Leaves only the think time before it. */
void plan_remove(struct plan *plan, uint32_t call);
/* For a marker or barrier, unless the host needs it. */
void plan_remove_sync(struct plan *plan, uint32_t call);

static inline struct trace_call *plan_edited(const struct plan *plan,
                                             uint32_t call)
{
    return &g_array_index(plan->edited, struct trace_call, call);
}

/* In a wide graph a call's sources lie anywhere in the trace. A pass asks for
 * those of the call this far on, so that they are in the cache by then. */
#define PLAN_CALLS_AHEAD 8

/* Where the edges of a later call begin, followed by where they end. */
static inline const uint32_t *plan_edges_ahead(const struct plan *plan,
                                               const struct order *order,
                                               uint32_t call, uint32_t distance)
{
    return &order->firsts[MIN(call + distance, plan->edited->len - 1)];
}

/* For two commands. Mostly it need not look at either. */
static inline bool plan_share_context(const struct plan *plan,
                                      const struct trace_call *one,
                                      const struct trace_call *other)
{
    return !plan->has_contexts ||
           TRACE_AT(plan->trace, queue, one->queue)->context ==
               TRACE_AT(plan->trace, queue, other->queue)->context;
}

/* What the edited calls lack. */
struct plan_repairs {
    struct order *events; /* for the wait lists of commands */
    struct order *waits;  /* for the host, once a call has returned */
};

struct plan_repairs plan_repair(struct plan *plan);
/* Replaces the calls of the trace, and frees the repairs. */
void plan_emit(struct plan *plan, struct plan_repairs repairs);

#endif
