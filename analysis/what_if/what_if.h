/* Rewrites a trace as if the program had been changed. docs/what-if.md lists
 * the rewrites and what they assume. */
#ifndef ANALYSIS_WHAT_IF_WHAT_IF_H
#define ANALYSIS_WHAT_IF_WHAT_IF_H

#include "analysis/check/findings.h"
#include "devices/device.h"

/* Each of `texts`, which may be NULL, is NAME[=VALUE][@PLACE,...]. The result
 * can be applied to any number of traces. */
struct what_if *what_if_parse(const char *const *texts, GError **error);
void what_if_free(struct what_if *what_if);
typedef struct what_if WhatIf;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WhatIf, what_if_free)

/* What the rewrites find out about the order of one trace. It spares them that
 * work on each further draft of it. */
struct what_if_study *what_if_study_new(void);
void what_if_study_free(struct what_if_study *study);
typedef struct what_if_study WhatIfStudy;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WhatIfStudy, what_if_study_free)

/* What a rewrite has to say. Either may be NULL. */
struct what_if_log {
    struct findings *changes; /* made for this trace; a note for each edit */
    GPtrArray *warnings;      /* gets texts, which it must free */
};

/* Changes the trace in place, and keeps its path and hash. After a failure it
 * is fit only to be freed. Only `faster` looks at the device. */
bool what_if_apply(const struct what_if *what_if, struct trace *trace,
                   const struct device *device, struct what_if_log log,
                   GError **error);

/* The same for one rewrite of a fresh draft of the trace that `study` is for.
 */
bool what_if_apply_to_draft(const struct what_if *what_if, struct trace *draft,
                            struct what_if_study *study,
                            struct what_if_log log);

/* A copy to rewrite, which borrows from `trace` all that no rewrite changes. */
struct trace *what_if_draft_new(const struct trace *trace);
void what_if_draft_free(struct trace *draft);
typedef struct trace WhatIfDraft;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WhatIfDraft, what_if_draft_free)

/* The PLACE that chooses this call and its repeats. The caller frees it. */
char *what_if_place_of(const struct trace *trace, uint32_t call);

#endif
