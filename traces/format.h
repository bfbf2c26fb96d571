/* Turns a trace into its text form. */
#ifndef TRACES_FORMAT_H
#define TRACES_FORMAT_H

#include "traces/trace.h"

/* Events get short names, which are used again once free. The caller frees
 * the text. */
GString *trace_format(const struct trace *trace);

#endif
