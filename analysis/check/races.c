/* Commands that touch the same bytes with no order between them. */
#include "analysis/check/certainty.h"
#include "analysis/check/check.h"
#include "analysis/check/precedence.h"
#include "analysis/check/shadow.h"

/* How many unordered commands each command is compared with. */
#define MAX_RACES 8
#define MAX_UNORDERED 1024

#define PAIR "{0} and {1} "
#define ADD_EVENT "put the event of {0} in the wait list of {1}"

#define SEVERAL (TRACE_NONE - 1)

/* What the whole trace does with each memory. */
struct survey {
    bool *is_contested; /* written, and used outside one in-order queue */
    uint32_t
        *sources; /* the one launch that writes it, TRACE_NONE or SEVERAL */
};

struct hunt {
    const struct trace *trace;
    struct findings *findings;
    struct precedence *precedence;
    GArray *raced; /* the commands that the current one has an error with */
    const uint32_t *sources;
    uint32_t *markers; /* by queue: the latest with no wait list */
    struct certainty_memo *memo;
    bool wants_one_error; /* and nothing else */
    uint32_t races, unordered;
};

static const struct finding_form by_certainty[CERTAINTIES] = {
    [CERTAINTY_SURE] = {FINDING_ERROR, "race",
                        PAIR "touch the same bytes of {b}, one of them "
                             "writing, and nothing orders them",
                        ADD_EVENT},
    [CERTAINTY_UNKNOWN_PART] = {FINDING_WARNING, "race",
                                PAIR "both use {b}, one of them writing, and "
                                     "nothing orders them; they race unless "
                                     "they keep to different parts of it",
                                "give each part a sub-buffer, or " ADD_EVENT},
    [CERTAINTY_UNKNOWN_ACCESS] = {FINDING_WARNING, "race",
                                  PAIR "may race on {b}: nothing orders them, "
                                       "and the trace does not show whether a "
                                       "kernel reads or writes it",
                                  "if one of them writes it, " ADD_EVENT},
    [CERTAINTY_ATOMICS] = {FINDING_NOTE, "race",
                           PAIR "update {b} with atomics in no order, which "
                                "OpenCL leaves to the device",
                           "to be portable, " ADD_EVENT}};

static const struct finding_form by_source = {
    FINDING_ERROR, "race",
    "{1} reads {b}, which gets its contents from {0} alone, and nothing orders "
    "them",
    ADD_EVENT};
static const struct finding_form by_polling = {
    FINDING_WARNING, "polling",
    PAIR "both use {b}, and only a poll of an event's status orders them; "
         "OpenCL does not count that as synchronisation",
    "call clWaitForEvents on the event after the loop that polls it"};
static const struct finding_form by_threads = {
    FINDING_WARNING, "race",
    PAIR "both use {b}, and are ordered only if their threads synchronise in a "
         "way that the trace does not show",
    "if no lock or join orders the threads, " ADD_EVENT};
static const struct finding_form by_free = {
    FINDING_ERROR, "freed-memory",
    "{0} may still be using {b} when {1} frees it",
    "wait for {0} before the free, or use clEnqueueSVMFree"};

static bool is_host(const struct trace *trace, const struct access *access)
{
    return access->buffer >= trace->buffers->len;
}

/* Then the reader either races or gets bytes that nothing ever wrote. A written
 * trace may leave its set-up out. */
static bool reads_from_sole_source(const struct hunt *hunt,
                                   const struct access *earlier,
                                   const struct access *later)
{
    const struct trace *trace = hunt->trace;
    uint32_t memory = access_memory_of(trace, later->buffer);

    return trace->is_recorded && hunt->sources[memory] < SEVERAL &&
           !(TRACE_AT(trace, buffer, memory)->flags &
             (TRACE_INITIALISED | TRACE_SVM)) &&
           certainty_of_hand_over(trace, earlier, later);
}

static const char *choose_fix(const struct hunt *hunt, uint32_t earlier,
                              uint32_t later, const struct finding_form *form)
{
    const struct trace *trace = hunt->trace;
    uint32_t from = TRACE_AT(trace, call, earlier)->queue;
    uint32_t to = TRACE_AT(trace, call, later)->queue;

    if (TRACE_AT(trace, queue, from)->context !=
            TRACE_AT(trace, queue, to)->context ||
        earlier > later)
        return "wait on the host for one of them before the other starts";
    if (from == to && hunt->markers[to] != TRACE_NONE &&
        hunt->markers[to] > earlier)
        return "make the marker between them a barrier, or " ADD_EVENT;
    if (from != to && form->severity == FINDING_ERROR)
        return ADD_EVENT ", and flush the first one's queue";
    return form->fix;
}

/* False if there is nothing to say. */
static bool choose_form(const struct hunt *hunt, const struct access *earlier,
                        const struct access *later, struct finding_form *form)
{
    const struct trace *trace = hunt->trace;
    const struct trace_call *first = TRACE_AT(trace, call, earlier->call);
    const struct trace_call *second = TRACE_AT(trace, call, later->call);
    enum certainty certainty =
        certainty_of_conflict(trace, hunt->memo, earlier, later);
    enum precedence_seer seer =
        precedence_seen_by(hunt->precedence, earlier->call);

    if (seer != PRECEDENCE_UNSEEN) {
        bool is_poll = seer == PRECEDENCE_SEEN_BY_POLL;

        *form = is_poll ? by_polling : by_threads;
        /* Threads get each other's memory from malloc. */
        return certainty != CERTAINTY_ATOMICS &&
               (is_poll || !is_host(trace, later));
    }
    *form = by_certainty[certainty];
    if (second->op == TRACE_FREE) {
        *form = by_free;
        form->severity = by_certainty[certainty].severity;
    } else {
        if (certainty == CERTAINTY_UNKNOWN_PART &&
            reads_from_sole_source(hunt, earlier, later))
            *form = by_source;
        form->fix = choose_fix(hunt, earlier->call, later->call, form);
    }
    /* Only a recording shows that no thread waited in between. */
    if (first->thread != second->thread && !trace->is_recorded)
        form->severity = MAX(form->severity, FINDING_WARNING);
    return true;
}

static bool has_raced(const struct hunt *hunt, uint32_t command)
{
    for (guint i = 0; i < hunt->raced->len; i++)
        if (g_array_index(hunt->raced, uint32_t, i) == command)
            return true;
    return false;
}

static enum shadow_verdict meet(void *data, const struct access *earlier,
                                const struct access *later)
{
    struct hunt *hunt = data;
    const struct trace *trace = hunt->trace;
    struct finding_form form;

    /* A use after a free is for check_lifetimes. */
    if (precedence_is_before(hunt->precedence, earlier->call) ||
        TRACE_AT(trace, call, earlier->call)->op == TRACE_FREE)
        return SHADOW_ORDERED;
    if (!has_raced(hunt, earlier->call) &&
        accesses_overlap(trace, earlier, later)) {
        hunt->races++;
        if (choose_form(hunt, earlier, later, &form) &&
            (form.severity == FINDING_ERROR || !hunt->wants_one_error)) {
            findings_add(hunt->findings, &form, earlier->call, later->call,
                         is_host(trace, later) ? TRACE_NONE : later->buffer);
            if (form.severity == FINDING_ERROR)
                g_array_append_val(hunt->raced, earlier->call);
        }
    }
    if (hunt->races >= MAX_RACES || ++hunt->unordered >= MAX_UNORDERED)
        return SHADOW_ENOUGH;
    return has_raced(hunt, earlier->call) ? SHADOW_TOLD : SHADOW_UNORDERED;
}

static bool follows(void *data, uint32_t witness)
{
    const struct hunt *hunt = data;

    return precedence_is_before(hunt->precedence, witness);
}

static void expect(void *data, uint32_t call)
{
    const struct hunt *hunt = data;

    precedence_expect(hunt->precedence, call);
}

static void note_writer(const struct trace_call *call, uint32_t *source)
{
    *source = call->op == TRACE_LAUNCH &&
                      (*source == TRACE_NONE || *source == call->detail)
                  ? call->detail
                  : SEVERAL;
}

/* Returns whether any memory is contested. */
static bool take_survey(const struct trace *trace, struct accesses *accesses,
                        const struct survey *survey)
{
    uint32_t count = access_other_memory(trace, ACCESS_OTHER_MEMORIES);
    g_autofree uint32_t *queues = trace_new_indices(count);
    bool is_any = false;

    for (uint32_t index = 0; index < trace->calls->len; index++) {
        const struct trace_call *call = TRACE_AT(trace, call, index);

        accesses_list(trace, index, accesses);
        for (uint32_t i = 0; i < accesses->count; i++) {
            const struct access *access = &accesses->all[i];
            uint32_t memory = access_memory_of(trace, access->buffer);

            if (access->writes)
                note_writer(call, &survey->sources[memory]);
            survey->is_contested[memory] |=
                queues[memory] != TRACE_NONE &&
                (queues[memory] != call->queue ||
                 trace_is_out_of_order(trace, call->queue));
            queues[memory] = call->queue;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        is_any |= survey->is_contested[i] &= survey->sources[i] != TRACE_NONE;
    return is_any;
}

static void hunt_in(const struct check *check, struct findings *findings,
                    const struct survey *survey, struct accesses *accesses,
                    bool wants_one_error)
{
    const struct trace *trace = check->trace;
    g_autoptr(Precedence) precedence =
        precedence_new(trace, check->order,
                       (struct precedence_options){
                           .has_early_writes = check->has_early_writes});
    g_autoptr(Shadow) shadow = shadow_new(trace, survey->is_contested);
    g_autoptr(GArray) raced = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autofree uint32_t *markers = trace_new_indices(trace->queues->len);
    g_autofree struct certainty_memo *memo = certainty_memo_new();
    struct hunt hunt = {trace,
                        findings,
                        precedence,
                        raced,
                        .sources = survey->sources,
                        .markers = markers,
                        .memo = memo,
                        .wants_one_error = wants_one_error};
    struct precedence_step step;

    /* 5.11: what follows a failed user event is up to the implementation. */
    while (precedence_next(precedence, &step) &&
           !(TRACE_AT(trace, call, step.call)->flags & TRACE_FAILED) &&
           !(wants_one_error && findings->counts[FINDING_ERROR] > 0)) {
        const struct trace_call *call = TRACE_AT(trace, call, step.call);

        if (call->op == TRACE_MARKER && !(call->flags & TRACE_LISTED))
            markers[call->queue] = step.call;
        if (raced->len > 0)
            g_array_set_size(raced, 0);
        hunt.races = hunt.unordered = 0;
        accesses_list(trace, step.call, accesses);
        shadow_visit(shadow, accesses,
                     &(struct shadow_client){meet, follows, expect, &hunt,
                                             precedence_view(precedence)});
    }
}

void check_races(const struct check *check, struct findings *findings,
                 bool wants_one_error)
{
    const struct trace *trace = check->trace;
    g_auto(Accesses) accesses = {0};
    uint32_t count = access_other_memory(trace, ACCESS_OTHER_MEMORIES);
    g_autofree bool *is_contested = g_new0(bool, count);
    g_autofree uint32_t *sources = trace_new_indices(count);
    struct survey survey = {is_contested, sources};

    if (take_survey(trace, &accesses, &survey))
        hunt_in(check, findings, &survey, &accesses, wants_one_error);
}
