/* The lines of a text file that may be gzipped. */
#ifndef TRACES_LINES_H
#define TRACES_LINES_H

#include "traces/error.h"

#include <stdint.h>

#define LINES_MAX_BYTES (16 << 20)

struct line {
    char *text; /* the caller may change it; valid until the next line */
    size_t bytes;
    uint32_t number;
    bool is_ended; /* false if the file stops in the middle of it */
};

struct lines;

/* Every byte read goes into `checksum`, which may be NULL. */
struct lines *lines_open(const char *path, GChecksum *checksum, GError **error);
struct lines *lines_open_text(const char *name, const char *text);
void lines_close(struct lines *lines);
typedef struct lines Lines;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_close)

/* False at the end of the file, and on an error. A byte-order mark and the
 * line's ending are left out. */
bool lines_next(struct lines *lines, struct line *line, GError **error);

/* Whether the gzip stream stopped before its own end. */
bool lines_were_truncated(const struct lines *lines);

#endif
