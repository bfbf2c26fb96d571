/* What `cpsim check` finds. Repeats at one place are folded into one. */
#ifndef ANALYSIS_CHECK_FINDINGS_H
#define ANALYSIS_CHECK_FINDINGS_H

#include "traces/trace.h"

#define FINDINGS_MAX 1000 /* of each severity */

enum finding_severity {
    FINDING_ERROR, /* certain, by the specification */
    FINDING_WARNING,
    FINDING_NOTE,
    FINDING_SEVERITIES
};

struct finding {
    enum finding_severity severity;
    const char *kind;
    uint32_t calls[2]; /* either may be TRACE_NONE, and so may these two */
    uint32_t buffer, fault;
    uint64_t count;
    char *message, *fix;
};

struct findings {
    const struct trace *trace;
    GPtrArray *all;
    uint32_t counts[FINDING_SEVERITIES];
    bool are_too_many;       /* some were left out */
    bool tells_queues_apart; /* even at one site; the owner may set it */
    GHashTable *folds;       /* places in `all`, plus 1 */
};

struct findings *findings_new(const struct trace *trace);
/* To go on with, for a copy of their trace. */
struct findings *findings_copy(const struct findings *findings,
                               const struct trace *trace);
void findings_free(struct findings *findings);
typedef struct findings Findings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

/* What a finding is and says. The texts are constants, in which {0} and {1}
 * stand for its calls and {b} for its buffer. */
struct finding_form {
    enum finding_severity severity;
    const char *kind, *message, *fix;
};

void findings_add(struct findings *findings, const struct finding_form *form,
                  uint32_t call, uint32_t other, uint32_t buffer);
void findings_add_fault(struct findings *findings,
                        const struct finding_form *form, uint32_t fault);

/* Errors first, and then in the order of the trace. Nothing more is folded into
 * them. */
void findings_sort(struct findings *findings);

const char *finding_severity_word(enum finding_severity severity);

/* Equal for the calls that one place in the program makes. */
static inline uint32_t finding_place_of(const struct trace *trace,
                                        const struct trace_call *call)
{
    return call->site == TRACE_NONE ? trace->sites->len + call->line
                                    : call->site;
}

#endif
