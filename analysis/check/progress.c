/* What user events can do: hang a thread, strand commands, or fail. */
#include "analysis/check/check.h"
#include "analysis/check/schedule.h"

static const struct finding_form never_set = {
    FINDING_ERROR, "deadlock", "{0} waits for {1}, which is never set",
    "call clSetUserEventStatus on it before {0}"};
static const struct finding_form set_too_late = {
    FINDING_ERROR, "deadlock",
    "{0} waits for a user event, but {1} cannot happen until it returns",
    "move {1} in front of {0}, or make that not wait"};
static const struct finding_form needs_overtaking = {
    FINDING_ERROR, "deadlock",
    "{0} returns only if a command overtakes one that waits for {1}; it hangs "
    "on drivers that run an out-of-order queue in order, as NVIDIA's does",
    "set the user event before {0}, or give its waiters a queue of their own"};
static const struct finding_form stranded = {
    FINDING_WARNING, "user-event", "{0} never runs, for {1} is never set",
    "call clSetUserEventStatus on it"};
static const struct finding_form failed = {
    FINDING_NOTE, "user-event",
    "{0} fails a user event; what follows is implementation-defined, and is "
    "not checked for races",
    "none, if the program goes on with a new context"};
static const struct finding_form released = {
    FINDING_WARNING, "user-event",
    "{0} releases an object while a command waits for {1}, which OpenCL leaves "
    "undefined",
    "set the user event before the release"};

/* Follows who waits for whom, up to a user event's own wait. Returns that event
 * if nothing sets it, or else the call that does. */
static uint32_t find_cause(const struct trace *trace,
                           const struct schedule *schedule, uint32_t point,
                           uint32_t *causes)
{
    uint32_t end = point, cause;

    while (causes[end] == TRACE_NONE &&
           !(SCHEDULE_IS_READY(end) &&
             TRACE_AT(trace, call, SCHEDULE_CALL_OF(end))->op ==
                 TRACE_USER_EVENT &&
             SCHEDULE_IS_READY(schedule->blockers[end])))
        end = schedule->blockers[end];
    cause = causes[end] == TRACE_NONE
                ? SCHEDULE_CALL_OF(schedule->blockers[end])
                : causes[end];
    for (; point != end; point = schedule->blockers[point])
        causes[point] = cause;
    return cause;
}

static bool is_stuck(const struct schedule *schedule, uint32_t call)
{
    return schedule->blockers &&
           schedule->blockers[SCHEDULE_CALLED((size_t)call)] == TRACE_NONE &&
           schedule->blockers[SCHEDULE_READY((size_t)call)] != TRACE_NONE;
}

/* Whether a thread of a trace that was cut short may have had more to do: it is
 * neither stuck, nor joined, nor one that runs callbacks. */
static bool has_busy_thread(const struct trace *trace,
                            const struct schedule *schedule)
{
    g_autofree uint32_t *last_calls = trace_new_indices(trace->threads->len);
    g_autofree bool *runs_callbacks = g_new0(bool, trace->threads->len);

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        for (uint32_t j = 0; j < trace_think_from(trace, call).count; j++) {
            uint32_t joined =
                trace_listed(trace, trace_think_from(trace, call), j);
            uint32_t *last = &last_calls[TRACE_AT(trace, call, joined)->thread];

            /* A thread's first call counts from its creator's, which goes on.
             */
            if (*last == joined && last_calls[call->thread] != TRACE_NONE)
                *last = TRACE_NONE;
        }
        runs_callbacks[call->thread] |= call->op == TRACE_CALLBACK;
        last_calls[call->thread] = i;
    }
    for (uint32_t thread = 0; thread < trace->threads->len; thread++) {
        uint32_t last = last_calls[thread];

        if (last != TRACE_NONE && !runs_callbacks[thread] &&
            !(is_stuck(schedule, last) &&
              trace_blocks_host(TRACE_AT(trace, call, last))))
            return true;
    }
    return false;
}

/* Returns whether some thread hangs. */
static bool check_hangs(const struct check *check, struct findings *findings,
                        bool is_serial)
{
    const struct trace *trace = check->trace;
    g_autoptr(Schedule) schedule = schedule_new(trace, check->order, is_serial);
    g_autofree uint32_t *causes =
        schedule->blockers ? trace_new_indices(2 * trace->calls->len) : NULL;
    uint32_t idle = TRACE_NONE;
    bool hangs = false;
    bool is_in_doubt = causes && trace->is_cut_short &&
                       trace->threads->len > 1 &&
                       has_busy_thread(trace, schedule);

    for (uint32_t i = 0; causes && i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        struct finding_form form;
        uint32_t cause;

        if (!is_stuck(schedule, i))
            continue;
        if (trace_is_command(call->op))
            idle = MIN(idle, i);
        if (!trace_blocks_host(call) || call->op == TRACE_CALLBACK)
            continue;
        hangs = true;
        cause = find_cause(trace, schedule, SCHEDULE_READY(i), causes);
        form = is_serial ? needs_overtaking
               : TRACE_AT(trace, call, cause)->op == TRACE_SET ? set_too_late
                                                               : never_set;
        /* Another thread may have been about to set it. */
        if (is_in_doubt)
            form.severity = FINDING_WARNING;
        findings_add(findings, &form, i, cause, TRACE_NONE);
    }
    if (!hangs && !is_serial && idle != TRACE_NONE && !trace->is_cut_short)
        findings_add(findings, &stranded, idle,
                     find_cause(trace, schedule, SCHEDULE_READY(idle), causes),
                     TRACE_NONE);
    return hangs;
}

static bool releases_an_object(const struct trace *trace,
                               const struct trace_call *call)
{
    return call->op == TRACE_RELEASE ||
           (call->op == TRACE_FREE &&
            !(TRACE_AT(trace, buffer, call->detail)->flags & TRACE_SVM));
}

static void check_user_events(const struct check *check,
                              struct findings *findings)
{
    const struct trace *trace = check->trace;
    const struct order *order = check->order;
    uint32_t awaited = TRACE_NONE, last_set = 0;

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        if (call->flags & TRACE_FAILED)
            findings_add(findings, &failed, i, TRACE_NONE, TRACE_NONE);
        if (i < last_set && releases_an_object(trace, call))
            findings_add(findings, &released, i, awaited, TRACE_NONE);
        for (uint32_t j = 0;
             trace_is_command(call->op) && j < call->waits.count; j++) {
            uint32_t event = trace_listed(trace, call->waits, j);
            const uint32_t *firsts = &order->firsts[event];

            if (TRACE_AT(trace, call, event)->op == TRACE_USER_EVENT &&
                firsts[0] < firsts[1] &&
                order->edges[firsts[0]].from > last_set) {
                last_set = order->edges[firsts[0]].from;
                awaited = event;
            }
        }
    }
}

void check_progress(const struct check *check, struct findings *findings)
{
    if (!check_hangs(check, findings, false))
        check_hangs(check, findings, true);
    check_user_events(check, findings);
}
