/* What the files of the trace writer share. Private to them. */
#ifndef TRACES_WRITER_H
#define TRACES_WRITER_H

#include "traces/trace.h"

struct writer {
    const struct trace *trace;
    GString *text;
    uint32_t *last_uses;     /* by call: the last call that names it, or 0 */
    uint32_t *numbers;       /* by call: the N of its name "eN" */
    uint32_t *last_launches; /* by kernel */
    GArray *free_numbers;
    uint32_t number_count, thread;
};

/* For up to 1 KiB. */
void writer_put(struct writer *writer, const char *format, ...)
    G_GNUC_PRINTF(2, 3);
/* In quotes, after a space and `before`; nothing if `text` is NULL. */
void writer_put_text(struct writer *writer, const char *before,
                     const char *text);

/* format_profiles.c */
void writer_put_profile(struct writer *writer,
                        const struct trace_profile *profile);
void writer_put_fault(struct writer *writer, const struct trace_fault *fault);

#endif
