/* The offsets at which accesses start or end cut each memory into pieces. */
#ifndef ANALYSIS_CHECK_CUTS_H
#define ANALYSIS_CHECK_CUTS_H

#include "analysis/check/accesses.h"

/* Of one memory. It has none if all its accesses are to the whole of it. */
struct cuts {
    uint64_t *offsets;
    uint32_t count, sorted, room;
    uint32_t hints[2]; /* where the last read and the last write ended */
    uint64_t writes;   /* how many accesses write, */
    uint64_t written_from_bytes, written_to_bytes; /* and within what */
};

/* By memory, for those for which `is_watched` is true; all if that is NULL. */
struct cuts *cuts_new(const struct trace *trace, const bool *is_watched);
void cuts_free(const struct trace *trace, struct cuts *all);

struct cuts_range {
    uint32_t from, to; /* pieces */
};

/* False if the extent's ends are not among the cuts. For an access of the
 * trace, that means that no other shares a byte with it. */
bool cuts_find(struct cuts *cuts, const struct access_extent *extent,
               bool writes, struct cuts_range *range);

#endif
