#include "sim/pieces.h"

static int compare_pieces(const void *a, const void *b)
{
    const struct piece *one = a, *other = b;

    if (one->buffer != other->buffer)
        return one->buffer < other->buffer ? -1 : 1;
    return (one->offset_bytes > other->offset_bytes) -
           (one->offset_bytes < other->offset_bytes);
}

static void find_edges(const struct trace *trace, uint32_t index,
                       struct piece edges[2])
{
    const struct trace_buffer *buffer = TRACE_AT(trace, buffer, index);
    uint32_t whole = buffer->parent == TRACE_NONE ? index : buffer->parent;

    edges[0] = (struct piece){buffer->offset_bytes, whole};
    edges[1] = (struct piece){buffer->offset_bytes + buffer->bytes, whole};
}

uint32_t pieces_find(const struct pieces *pieces, struct trace_span among,
                     struct piece byte)
{
    uint32_t low = among.first, high = among.first + among.count;

    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;

        if (compare_pieces(&g_array_index(pieces->all, struct piece, middle),
                           &byte) <= 0)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void pieces_init(struct pieces *pieces, const struct trace *trace)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct piece));
    struct piece edges[2];
    guint kept = 0;

    for (uint32_t i = 0; i < trace->buffers->len; i++) {
        find_edges(trace, i, edges);
        g_array_append_vals(all, edges, 2);
    }
    g_array_sort(all, compare_pieces);
    for (guint i = 0; i < all->len; i++) {
        struct piece *sorted = (struct piece *)all->data;

        if (kept == 0 || compare_pieces(&sorted[kept - 1], &sorted[i]) != 0)
            sorted[kept++] = sorted[i];
    }
    pieces->all = g_array_set_size(all, kept);
    pieces->of_buffer = g_new(struct trace_span, trace->buffers->len);
    for (uint32_t i = 0; i < trace->buffers->len; i++) {
        struct trace_span *span = &pieces->of_buffer[i];

        find_edges(trace, i, edges);
        span->first =
            pieces_find(pieces, (struct trace_span){0, kept}, edges[0]);
        span->count =
            pieces_find(pieces, (struct trace_span){0, kept}, edges[1]) -
            span->first;
    }
}

void pieces_clear(struct pieces *pieces)
{
    g_array_unref(pieces->all);
    g_free(pieces->of_buffer);
}
