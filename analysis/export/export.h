/* Writes a trace or a run for another tool. docs/export.md describes the
 * formats. */
#ifndef ANALYSIS_EXPORT_EXPORT_H
#define ANALYSIS_EXPORT_EXPORT_H

#include "models/launches.h"
#include "traces/draft.h"
#include "traces/order.h"
#include "traces/timeline.h"

#include <zlib.h>

struct export_source {
    const struct trace *trace;
    const struct order *order;
    /* Both are NULL if nothing was simulated. */
    const struct launches *launches;
    const struct timeline *timeline;
    uint32_t first, end; /* the calls to write; the last is end - 1 */
};

void export_perfetto(const struct export_source *source, struct draft *draft);
void export_graphviz(const struct export_source *source, gzFile file);
/* It needs a run, and takes all its calls. */
bool export_goal(const struct export_source *source, gzFile file,
                 GError **error);

#endif
