/* How sure it is that two accesses whose ranges overlap do conflict. A trace
 * says how much of a buffer a kernel touches, but not which part. */
#ifndef ANALYSIS_CHECK_CERTAINTY_H
#define ANALYSIS_CHECK_CERTAINTY_H

#include "analysis/check/accesses.h"

enum certainty {
    CERTAINTY_SURE,
    CERTAINTY_UNKNOWN_PART,   /* they may touch different parts */
    CERTAINTY_UNKNOWN_ACCESS, /* a kernel may not read or write it at all */
    CERTAINTY_ATOMICS,        /* both use atomics alone */
    CERTAINTIES
};

/* What was worked out for the latest accesses of a trace. Free it with g_free.
 */
struct certainty_memo *certainty_memo_new(void);

enum certainty certainty_of_conflict(const struct trace *trace,
                                     struct certainty_memo *memo,
                                     const struct access *one,
                                     const struct access *other);

/* Whether one is sure to write and the other to read, and no offset or scalar
 * sets them apart. */
bool certainty_of_hand_over(const struct trace *trace,
                            const struct access *writer,
                            const struct access *reader);

/* Whether any byte is sure to be touched. */
bool certainty_of_access(const struct trace *trace,
                         const struct access *access);

#endif
