/* The inside of shadow.h. Each memory is cut at the ends of all its accesses,
 * and has a segment tree over the pieces. A branch is the pieces that a node
 * spans. An access is listed at the nodes that its range covers. */
#ifndef ANALYSIS_CHECK_SHADOW_STATE_H
#define ANALYSIS_CHECK_SHADOW_STATE_H

#include "analysis/check/cuts.h"
#include "analysis/check/shadow.h"

struct entry {
    struct access access;
    uint32_t next; /* 0 at the end */
};

#define INDEX_MASK ((1U << 29) - 1)

/* The reads or the writes of a node. */
struct side {
    unsigned first : 29;
    unsigned is_used : 1; /* here or below */
    unsigned has_list_witness : 1, has_tree_witness : 1;
};

/* A call that came after many accesses. */
struct witness {
    uint32_t call;
    uint64_t view;
};

struct witnesses {
    uint32_t witnessed; /* the entry from which on `of_list` holds */
    struct witness of_list;
    struct witness of_tree; /* all that is here and below */
};

struct memory {
    struct cuts *cuts;
    struct side (*nodes)[2]; /* the leaves, and then the rest by their middle */
    uint64_t writes;         /* so far */
    uint32_t pieces;
    /* Nodes that span more pieces hold nothing yet, and are not kept up. */
    uint32_t reach;
};

#define SCOUTS 64

/* An access to come, and how far along its memory's lists it has been fetched.
 */
struct scout {
    uint32_t memory;
    uint32_t entries[2]; /* of reads and of writes */
    bool writes;
};

struct shadow {
    const struct trace *trace;
    const bool *is_watched;
    struct cuts *cuts;
    struct memory *memories;
    struct side (*nodes)[2];
    GHashTable *witnesses; /* by side */
    struct entry *entries;
    uint32_t entry_count, entry_room, first_free;
    struct accesses coming;
    struct scout scouts[SCOUTS]; /* a ring */
    uint32_t scout_count;
};

/* Brings into the cache what the calls soon after `call` will look at. */
void shadow_scout(struct shadow *shadow, uint32_t call,
                  const struct shadow_client *client);

#endif
