#include "analysis/check/findings.h"

#include <string.h>

/* Calls with no site are told apart by what they work on, since each round of a
 * loop may have a line of its own. */
struct fold {
    const char *message;
    enum finding_severity severity;
    uint32_t buffer;
    struct {
        uint32_t site, op, kernel, queue;
    } calls[2];
};

static guint hash_fold(const void *data)
{
    uint64_t words[sizeof(struct fold) / sizeof(uint64_t)], hash = 0;

    memcpy(words, data, sizeof words);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        hash = (hash + words[i]) * 0x9e3779b97f4a7c15U;
    return (guint)(hash >> 32 ^ hash);
}

static gboolean is_same_fold(const void *one, const void *other)
{
    return memcmp(one, other, sizeof(struct fold)) == 0;
}

static void free_finding(void *data)
{
    struct finding *finding = data;

    g_free(finding->message);
    g_free(finding->fix);
    g_free(finding);
}

struct findings *findings_new(const struct trace *trace)
{
    struct findings *findings = g_new0(struct findings, 1);

    findings->trace = trace;
    findings->all = g_ptr_array_new_with_free_func(free_finding);
    findings->folds =
        g_hash_table_new_full(hash_fold, is_same_fold, g_free, NULL);
    return findings;
}

void findings_free(struct findings *findings)
{
    if (!findings)
        return;
    g_ptr_array_unref(findings->all);
    g_hash_table_unref(findings->folds);
    g_free(findings);
}

static struct finding *keep(struct findings *findings, struct finding finding)
{
    struct finding *kept = g_memdup2(&finding, sizeof finding);

    findings->counts[finding.severity]++;
    g_ptr_array_add(findings->all, kept);
    return kept;
}

struct findings *findings_copy(const struct findings *findings,
                               const struct trace *trace)
{
    struct findings *copy = findings_new(trace);
    GHashTableIter folds;
    void *fold, *number;

    for (guint i = 0; i < findings->all->len; i++) {
        struct finding *finding =
            keep(copy, *(struct finding *)findings->all->pdata[i]);

        finding->message = g_strdup(finding->message);
        finding->fix = g_strdup(finding->fix);
    }
    g_hash_table_iter_init(&folds, findings->folds);
    while (g_hash_table_iter_next(&folds, &fold, &number))
        g_hash_table_insert(copy->folds, g_memdup2(fold, sizeof(struct fold)),
                            number);
    copy->are_too_many = findings->are_too_many;
    copy->tells_queues_apart = findings->tells_queues_apart;
    return copy;
}

static struct fold fold_of(const struct findings *findings, const char *message,
                           const struct finding *finding)
{
    const struct trace *trace = findings->trace;
    struct fold fold = {.message = message, .severity = finding->severity};

    for (int i = 0; i < 2 && finding->calls[i] != TRACE_NONE; i++) {
        const struct trace_call *call =
            TRACE_AT(trace, call, finding->calls[i]);

        fold.calls[i].site = call->site;
        fold.calls[i].op = call->op;
        if (call->op == TRACE_LAUNCH)
            fold.calls[i].kernel = trace_launch_of(trace, call)->kernel;
        if (call->site == TRACE_NONE || findings->tells_queues_apart)
            fold.calls[i].queue = call->queue;
        if (call->site == TRACE_NONE)
            fold.buffer = finding->buffer;
    }
    return fold;
}

static char *fill_in(const struct trace *trace, const char *pattern,
                     const struct finding *finding)
{
    GString *text = g_string_new(NULL);

    for (; *pattern; pattern++) {
        if (*pattern != '{') {
            g_string_append_c(text, *pattern);
            continue;
        }
        if (pattern[1] == 'b') {
            g_string_append(
                text, finding->buffer == TRACE_NONE
                          ? "host memory"
                          : TRACE_AT(trace, buffer, finding->buffer)->name);
        } else {
            g_autofree char *call =
                trace_describe_call(trace, finding->calls[pattern[1] - '0']);

            g_string_append(text, call);
        }
        pattern += 2;
    }
    return g_string_free(text, FALSE);
}

void findings_add(struct findings *findings, const struct finding_form *form,
                  uint32_t call, uint32_t other, uint32_t buffer)
{
    const struct trace *trace = findings->trace;
    struct finding finding = {form->severity, form->kind, {call, other},
                              buffer,         TRACE_NONE, .count = 1};
    struct fold fold = fold_of(findings, form->message, &finding);
    guint same = GPOINTER_TO_UINT(g_hash_table_lookup(findings->folds, &fold));

    if (same) {
        ((struct finding *)findings->all->pdata[same - 1])->count++;
    } else if (findings->counts[form->severity] >= FINDINGS_MAX) {
        findings->are_too_many = true;
    } else {
        finding.message = fill_in(trace, form->message, &finding);
        finding.fix = fill_in(trace, form->fix, &finding);
        keep(findings, finding);
        g_hash_table_insert(findings->folds, g_memdup2(&fold, sizeof fold),
                            GUINT_TO_POINTER(findings->all->len));
    }
}

void findings_add_fault(struct findings *findings,
                        const struct finding_form *form, uint32_t fault)
{
    const struct trace *trace = findings->trace;

    keep(findings, (struct finding){form->severity,
                                    form->kind,
                                    {TRACE_NONE, TRACE_NONE},
                                    TRACE_NONE,
                                    fault,
                                    1,
                                    trace_describe_fault(
                                        trace, TRACE_AT(trace, fault, fault)),
                                    g_strdup(form->fix)});
}

static int compare_findings(const void *a, const void *b)
{
    const struct finding *one = *(struct finding *const *)a;
    const struct finding *other = *(struct finding *const *)b;

    if (one->severity != other->severity)
        return one->severity < other->severity ? -1 : 1;
    return (one->calls[0] > other->calls[0]) -
           (one->calls[0] < other->calls[0]);
}

void findings_sort(struct findings *findings)
{
    g_hash_table_remove_all(findings->folds);
    g_ptr_array_sort(findings->all, compare_findings);
}

const char *finding_severity_word(enum finding_severity severity)
{
    static const char *const words[FINDING_SEVERITIES] = {"error", "warning",
                                                          "note"};

    return words[severity];
}
