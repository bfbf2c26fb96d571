/* An output file that replaces an existing one only once it is whole. */
#ifndef TRACES_DRAFT_H
#define TRACES_DRAFT_H

#include "traces/error.h"

#include <zlib.h>

/* All zeros is no draft. */
struct draft {
    gzFile file;
    const char *path;
    char *own_path;
    int descriptor;
    off_t sent_bytes; /* by draft_write, on their way to the disk */
    bool is_named;    /* by `own_path`, from the start */
};

/* Gzips if `path` ends in ".gz". It borrows `path`. */
bool draft_open(struct draft *draft, const char *path, GError **error);
/* For a file that may run to gigabytes. draft_commit reports any failure. */
void draft_write(struct draft *draft, const void *data, size_t bytes);
/* Fails if any write to the file did. */
bool draft_commit(struct draft *draft, GError **error);
/* Removes a draft that was not committed. */
void draft_clear(struct draft *draft);
typedef struct draft Draft;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

/* Whether both are names of one existing file. */
bool draft_would_replace(const char *path, const char *other_path);

#endif
