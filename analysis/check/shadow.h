/* Remembers the accesses to each memory, and finds those that a new one
 * conflicts with: they share a byte, and one of them writes. */
#ifndef ANALYSIS_CHECK_SHADOW_H
#define ANALYSIS_CHECK_SHADOW_H

#include "analysis/check/accesses.h"

/* Past this many accesses, a search takes short cuts. */
#define SHADOW_PATIENCE 32

enum shadow_verdict {
    SHADOW_ORDERED, /* a write that covers the earlier one now stands for it */
    SHADOW_UNORDERED,
    SHADOW_TOLD,  /* unordered, but a write of the same rectangle may stand for
                     it */
    SHADOW_ENOUGH /* unordered, and the search is to stop */
};

struct shadow_client {
    /* Gets each earlier access whose range, gaps included, conflicts. */
    enum shadow_verdict (*meet)(void *data, const struct access *earlier,
                                const struct access *later);
    /* Whether the current call comes after all that `witness` came after, which
     * spares it many meetings. */
    bool (*follows)(void *data, uint32_t witness);
    /* A hint that an access of `call` may soon be met. */
    void (*expect)(void *data, uint32_t call);
    void *data;
    /* If not 0, the call follows every witness with the same one. */
    uint64_t view;
};

/* It follows only the memories for which `is_watched` is true; all if NULL. */
struct shadow *shadow_new(const struct trace *trace, const bool *is_watched);
void shadow_free(struct shadow *shadow);
typedef struct shadow Shadow;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shadow, shadow_free)

/* Searches for the conflicts of one call's accesses, and remembers these. */
void shadow_visit(struct shadow *shadow, const struct accesses *accesses,
                  const struct shadow_client *client);

#endif
