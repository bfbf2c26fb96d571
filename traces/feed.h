/* The statements of a trace file. In a long one, a second thread reads and
 * splits lines while the caller interprets them. */
#ifndef TRACES_FEED_H
#define TRACES_FEED_H

#include "traces/lines.h"
#include "traces/statement.h"

struct feed_line {
    struct statement statement;
    const char *problem; /* from statement_split */
    bool is_ended;       /* false if the file stops in the middle of it */
};

struct feed;

/* Borrows `lines`, which nobody else may use until feed_close. */
struct feed *feed_open(struct lines *lines);
void feed_close(struct feed *feed);

/* Valid until the next call. NULL at the end of the file, and on an error. */
const struct feed_line *feed_next(struct feed *feed, GError **error);

#endif
