/* Synchronisation that orders nothing new. A place in the program is reported
 * only if it is needless every time, and all that is reported can go together.
 */
#include "analysis/check/check.h"
#include "analysis/check/precedence.h"

/* In a shorter gap between two calls, the host is taken to do nothing. */
#define IDLE_NS 1000

enum reason {
    NEEDED,
    UNUSED_EVENT,
    NOTHING_TO_HOLD,
    IMPLIED_LIST,
    NOTHING_TO_WAIT_FOR,
    WAITS_AGAIN,
    FLUSHES_AGAIN,
    NOT_SYNCHRONISATION
};

#define NEEDLESS(message, fix)                                                 \
    {                                                                          \
        FINDING_NOTE, "needless-sync", message, fix                            \
    }

static const struct finding_form forms[] = {
    [UNUSED_EVENT] = NEEDLESS(
        "{0} holds nothing back, and nothing waits for its event",
        "remove it, or make it a barrier if later commands are to wait"),
    [NOTHING_TO_HOLD] = NEEDLESS(
        "{0} orders nothing that is not in order already", "remove it"),
    [IMPLIED_LIST] =
        NEEDLESS("the wait list of {0} names only what is before it anyway",
                 "pass no wait list, and ask for no event that only it uses"),
    [NOTHING_TO_WAIT_FOR] = NEEDLESS(
        "{0} waits only for commands that are already complete", "remove it"),
    [WAITS_AGAIN] =
        NEEDLESS("{0} is followed at once by {1}, which waits for as much",
                 "remove {0}"),
    [FLUSHES_AGAIN] = NEEDLESS(
        "{0} is followed at once by {1}, which flushes too", "remove {0}")};

struct review {
    const struct trace *trace;
    uint8_t *reasons; /* by call */
    bool *is_used;    /* by call: something names it */
    uint32_t *nexts;  /* by call: the next of its thread */
    bool *has_work;   /* by queue: since its last barrier */
    bool *has_loan;   /* by queue: of host memory, since its last wait */
};

/* Whether the call is followed at once by one that waits on its queue. */
static bool is_followed_by_wait(const struct review *review, uint32_t index)
{
    const struct trace_call *next =
        review->nexts[index] == TRACE_NONE
            ? NULL
            : TRACE_AT(review->trace, call, review->nexts[index]);

    return next && trace_blocks_host(next) && next->think_ns < IDLE_NS &&
           next->queue == TRACE_AT(review->trace, call, index)->queue;
}

static enum reason judge_sync_command(const struct review *review,
                                      const struct precedence_step *step)
{
    const struct trace *trace = review->trace;
    const struct trace_call *call = TRACE_AT(trace, call, step->call);
    bool is_in_order = !trace_is_out_of_order(trace, call->queue);

    /* The program may read a time from the event. */
    if (review->is_used[step->call] ||
        ((call->flags & TRACE_EVENT) &&
         (TRACE_AT(trace, queue, call->queue)->flags & TRACE_PROFILING)))
        return NEEDED;
    if (is_in_order)
        return call->waits.count ? NEEDED : NOTHING_TO_HOLD;
    if (call->op == TRACE_MARKER)
        return call->waits.count ? NEEDED : UNUSED_EVENT;
    return call->waits.count || review->has_work[call->queue] ? NEEDED
                                                              : NOTHING_TO_HOLD;
}

static enum reason judge_wait(const struct review *review,
                              const struct precedence_step *step)
{
    const struct trace *trace = review->trace;
    const struct trace_call *call = TRACE_AT(trace, call, step->call);
    uint32_t next = review->nexts[step->call];

    if (review->is_used[step->call])
        return NEEDED;
    if (!step->learns)
        return NOTHING_TO_WAIT_FOR;
    if (call->op != TRACE_FINISH || trace_is_out_of_order(trace, call->queue) ||
        review->has_loan[call->queue] ||
        !is_followed_by_wait(review, step->call))
        return NEEDED;
    /* A write need not wait, and of two finishes the second is the one to go.
     */
    return TRACE_AT(trace, call, next)->op == TRACE_READ ||
                   TRACE_AT(trace, call, next)->op == TRACE_MAP
               ? WAITS_AGAIN
               : NEEDED;
}

static enum reason judge(const struct review *review,
                         const struct precedence_step *step)
{
    const struct trace_call *call = TRACE_AT(review->trace, call, step->call);

    if (call->op == TRACE_MARKER || call->op == TRACE_BARRIER)
        return judge_sync_command(review, step);
    if (call->op == TRACE_FINISH || call->op == TRACE_WAIT)
        return judge_wait(review, step);
    if (call->op == TRACE_FLUSH)
        return is_followed_by_wait(review, step->call) ? FLUSHES_AGAIN : NEEDED;
    if (!trace_is_command(call->op) || call->waits.count == 0)
        return NOT_SYNCHRONISATION;
    return step->learns ? NEEDED : IMPLIED_LIST;
}

static void link_calls(const struct review *review)
{
    const struct trace *trace = review->trace;
    g_autofree uint32_t *later = trace_new_indices(trace->threads->len);

    for (uint32_t i = trace->calls->len; i-- > 0;) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        review->reasons[i] = NOT_SYNCHRONISATION;
        review->nexts[i] = later[call->thread];
        later[call->thread] = i;
        for (uint32_t j = 0; j < call->waits.count; j++)
            review->is_used[trace_listed(trace, call->waits, j)] = true;
        for (uint32_t j = 0; j < trace_think_from(trace, call).count; j++)
            review->is_used[trace_listed(trace, trace_think_from(trace, call),
                                         j)] = true;
    }
}

static void judge_all(const struct check *check, const struct review *review)
{
    g_autoptr(Precedence) precedence = precedence_new(
        check->trace, check->order,
        (struct precedence_options){.has_early_writes = check->has_early_writes,
                                    .judges_lists = true});
    struct precedence_step step;

    while (precedence_next(precedence, &step)) {
        const struct trace_call *call = TRACE_AT(check->trace, call, step.call);

        review->reasons[step.call] = (uint8_t)judge(review, &step);
        if (call->op == TRACE_BARRIER && !(call->flags & TRACE_LISTED))
            review->has_work[call->queue] = false;
        else if (trace_is_command(call->op))
            review->has_work[call->queue] = true;
        if (call->queue != TRACE_NONE && trace_blocks_host(call))
            review->has_loan[call->queue] = false;
        else if (call->op == TRACE_WRITE || call->op == TRACE_READ ||
                 call->op == TRACE_MAP)
            review->has_loan[call->queue] = true;
    }
}

void check_needless(const struct check *check, struct findings *findings)
{
    const struct trace *trace = check->trace;
    uint32_t count = trace->calls->len;
    g_autofree uint8_t *reasons = g_new(uint8_t, count);
    g_autofree bool *is_used = g_new0(bool, count);
    g_autofree uint32_t *nexts = g_new(uint32_t, count);
    g_autofree bool *has_work = g_new0(bool, trace->queues->len);
    g_autofree bool *has_loan = g_new0(bool, trace->queues->len);
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    struct review review = {trace, reasons, is_used, nexts, has_work, has_loan};

    link_calls(&review);
    judge_all(check, &review);
    for (int is_reporting = 0; is_reporting < 2; is_reporting++) {
        for (uint32_t i = 0; i < count; i++) {
            void *place = GUINT_TO_POINTER(
                finding_place_of(trace, TRACE_AT(trace, call, i)));

            if (!is_reporting && reasons[i] == NEEDED)
                g_hash_table_add(needed, place);
            if (is_reporting && reasons[i] != NOT_SYNCHRONISATION &&
                !g_hash_table_contains(needed, place))
                findings_add(findings, &forms[reasons[i]], i,
                             reasons[i] >= WAITS_AGAIN ? nexts[i] : TRACE_NONE,
                             TRACE_NONE);
        }
    }
}
