/* Saves a trace to a file. */
#ifndef TRACES_WRITE_H
#define TRACES_WRITE_H

#include "traces/trace.h"

/* Whether trace_write could succeed; it leaves nothing behind. */
bool trace_can_write(const char *path, GError **error);

/* Gzips if `path` ends in ".gz". An existing file is replaced only once the
 * new one is whole. */
bool trace_write(const struct trace *trace, const char *path, GError **error);

#endif
