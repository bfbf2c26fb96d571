/* Reads a trace from its text form, plain or gzipped. */
#ifndef TRACES_READ_H
#define TRACES_READ_H

#include "traces/trace.h"

/* An error starts with "path:line:". Hashing is optional, for it costs about as
 * much as reading. */
struct trace *trace_read(const char *path, bool with_hash, GError **error);

/* The same, with more launches sharing their details. For callers that find
 * shapes and times by shapes_whole_launch, and values by trace_arg_value. */
struct trace *trace_read_compact(const char *path, bool with_hash,
                                 GError **error);

#endif
