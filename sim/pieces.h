/* Cuts buffers at the edges of their sub-buffers, so that each buffer is a run
 * of whole pieces and two buffers that share bytes share pieces. */
#ifndef SIM_PIECES_H
#define SIM_PIECES_H

#include "traces/trace.h"

struct piece {
    uint64_t offset_bytes; /* in `buffer`; it ends where the next one starts */
    uint32_t buffer;       /* never a sub-buffer */
};

struct pieces {
    GArray *all;
    struct trace_span *of_buffer;
};

void pieces_init(struct pieces *pieces, const struct trace *trace);
void pieces_clear(struct pieces *pieces);

/* The piece that holds a byte of a buffer, which is one of `among`. */
uint32_t pieces_find(const struct pieces *pieces, struct trace_span among,
                     struct piece byte);

#endif
