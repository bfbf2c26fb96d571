/* The bytes that each command reads and writes. */
#ifndef ANALYSIS_CHECK_ACCESSES_H
#define ANALYSIS_CHECK_ACCESSES_H

#include "traces/trace.h"

/* Memories are the buffers that have no parent, and then these. */
enum access_other_memory {
    ACCESS_HOST,
    ACCESS_UNSEEN, /* one byte, for whatever a trace cannot show */
    ACCESS_OTHER_MEMORIES
};

enum access_kind {
    ACCESS_ARG,   /* at most the whole buffer */
    ACCESS_PLACE, /* these three are the ends of a transfer */
    ACCESS_DESTINATION,
    ACCESS_HOST_PLACE,
    ACCESS_WHOLE
};

struct access {
    uint32_t call;
    uint32_t buffer; /* or one of the other memories */
    uint16_t arg;
    uint8_t kind;
    bool writes;
};

/* Rows of `width_bytes` within one memory, from the first byte to past the
 * last. */
struct access_extent {
    uint64_t from_bytes, to_bytes;
    uint64_t width_bytes, rows, slices, row_pitch_bytes, slice_pitch_bytes;
    uint32_t memory;
};

static inline uint32_t access_other_memory(const struct trace *trace,
                                           enum access_other_memory other)
{
    return trace->buffers->len + other;
}

/* What is kept for each of more buffers than this outgrows the cache. */
#define ACCESSES_MANY_BUFFERS 4096

/* One call's accesses. It starts as all zeros. */
struct accesses {
    struct access *all;
    uint32_t count, room;
    uint32_t call;
};

void accesses_clear(struct accesses *accesses);
typedef struct accesses Accesses;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Accesses, accesses_clear)

/* Replaces the contents of `accesses` with a call's. A map and its unmap each
 * stand for what the host does between them. clSVMFree waits for nothing, so it
 * is like a write. */
void accesses_list(const struct trace *trace, uint32_t call,
                   struct accesses *accesses);

static inline void accesses_add(struct accesses *accesses, struct access access)
{
    if (accesses->count == accesses->room) {
        accesses->room = 2 * accesses->room + 8;
        accesses->all = g_renew(struct access, accesses->all, accesses->room);
    }
    accesses->all[accesses->count++] = access;
}

/* The argument's letter in its kernel's `access`, or 0 if there is none. */
char access_letter(const struct trace *trace, const struct access *access);

static inline uint32_t access_memory_of(const struct trace *trace,
                                        uint32_t buffer)
{
    uint32_t parent = buffer < trace->buffers->len
                          ? TRACE_AT(trace, buffer, buffer)->parent
                          : TRACE_NONE;

    return parent == TRACE_NONE ? buffer : parent;
}

struct access_extent access_extent_of_buffer(const struct trace *trace,
                                             uint32_t buffer);
struct access_extent access_extent_of(const struct trace *trace,
                                      const struct access *access);
uint64_t access_extent_bytes(const struct access_extent *extent);
bool access_extent_has_gaps(const struct access_extent *extent);
bool access_extents_overlap(const struct access_extent *one,
                            const struct access_extent *other);

/* For two accesses to one memory. */
bool accesses_overlap(const struct trace *trace, const struct access *one,
                      const struct access *other);

#endif
