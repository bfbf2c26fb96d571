/* Collects the index of the inputs while the converter makes the trace. Each
 * function does nothing for a NULL collector. */
#ifndef TRACES_RECORD_LAUNCHER_COLLECT_H
#define TRACES_RECORD_LAUNCHER_COLLECT_H

#include "traces/record/spool.h"
#include "traces/trace.h"

struct collector;

/* Borrows both. The snapshots are in `inputs_folder` already. */
struct collector *collect_new(const char *spool_folder,
                              const char *inputs_folder);
void collect_free(struct collector *collector);
typedef struct collector Collector;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Collector, collect_free)

/* For the trace's next kernel. */
void collect_kernel(struct collector *collector, uint64_t program_key,
                    const char *extensions);
void collect_memory(struct collector *collector, uint32_t buffer,
                    const struct spool_fact *fact);
/* For the trace's next launch. `facts` set its arguments, and stay mapped until
 * the last call of this function. */
void collect_launch(struct collector *collector, const struct trace *trace,
                    const struct trace_launch *launch,
                    const struct spool_fact *const *facts, uint64_t snapshot);

/* Writes the index, and deletes the snapshots that it does not name. */
bool collect_finish(struct collector *collector, const struct trace *trace,
                    GError **error);

#endif
