/* Follows global memory line by line: what a work-group touches for the first
 * time, how soon it comes back, and what the sampled groups have in common. */
#ifndef TRACES_PROFILE_STREAMS_H
#define TRACES_PROFILE_STREAMS_H

#include "traces/profile/banks.h"
#include "traces/profile/machine.h"

struct streams;

struct streams *streams_new(const struct machine *machine);
void streams_free(struct streams *streams);

/* The next group lies beside the latest one that did not. It only shows which
 * pages neighbours share. */
void streams_expect_neighbour(struct streams *streams);

/* `sums` is by object and direction. */
void streams_start_group(struct streams *streams, struct trace_stream *sums);
void streams_end_group(struct streams *streams);

struct streams_outcome {
    uint32_t stream;
    unsigned late_pages; /* that are new, or still on their way */
    uint64_t last_late_page;
    uint64_t arrival; /* of the last of those */
};

/* `now` is the warp's clock. */
struct streams_outcome streams_touch(struct streams *streams,
                                     const struct request *request,
                                     const struct request_line *lines,
                                     unsigned line_count, uint64_t now);

/* Of the lanes in `mask`, so many swapped a word of the object at `address`. */
void streams_note_swaps(struct streams *streams, uint64_t address,
                        uint64_t mask, uint64_t won);

/* The lines that groups have touched for the first time, in all. */
uint64_t streams_opened_lines(const struct streams *streams);

/* From the lowest to the highest address that any group has touched. */
uint64_t streams_extent_bytes(const struct streams *streams, uint32_t stream);

/* Adds what only all samples together tell to the figures of an average
 * group. */
void streams_complete(const struct streams *streams, uint32_t stream,
                      uint64_t groups, struct trace_stream *average);

#endif
