#include "traces/feed.h"

#include <string.h>

#define BATCHES 8
#define BATCH_LINES 2048
#define BATCH_PARTS (6 * BATCH_LINES)
#define BATCH_TEXT_BYTES (64 * BATCH_LINES)

struct batch {
    struct feed_line lines[BATCH_LINES];
    struct statement_part parts[BATCH_PARTS + STATEMENT_MAX_PARTS];
    char text[BATCH_TEXT_BYTES];
    char *long_text; /* of a last line that does not fit */
    size_t count;
    GError *error; /* which came after the lines */
    bool is_last;
};

struct feed {
    struct lines *lines;
    struct batch *current;
    size_t taken;
    GAsyncQueue *empty, *full;
    GThread *thread; /* NULL if one batch holds the whole file */
    int is_closing;
};

static struct batch *new_batch(void)
{
    struct batch *batch = g_new(struct batch, 1);

    batch->long_text = NULL;
    batch->error = NULL;
    return batch;
}

static void free_batch(void *data)
{
    struct batch *batch = data;

    g_free(batch->long_text);
    g_clear_error(&batch->error);
    g_free(batch);
}

static void fill(struct batch *batch, struct lines *lines)
{
    size_t part_count = 0, text_bytes = 0;
    struct line line;

    g_clear_pointer(&batch->long_text, g_free);
    for (batch->count = 0; batch->count < BATCH_LINES &&
                           part_count <= BATCH_PARTS && !batch->long_text;) {
        struct feed_line *split = &batch->lines[batch->count];
        char *text = batch->text + text_bytes;

        batch->is_last = !lines_next(lines, &line, &batch->error);
        if (batch->is_last)
            return;
        text_bytes += line.bytes + 1;
        if (text_bytes > BATCH_TEXT_BYTES)
            text = batch->long_text = g_malloc(line.bytes + 1);
        memcpy(text, line.text, line.bytes + 1);
        split->statement.parts = batch->parts + part_count;
        split->statement.line = line.number;
        split->problem = statement_split(text, &split->statement);
        split->is_ended = line.is_ended;
        part_count += split->statement.part_count;
        batch->count++;
    }
}

static void *fill_ahead(void *data)
{
    struct feed *feed = data;

    for (bool is_over = false; !is_over;) {
        struct batch *batch = g_async_queue_pop(feed->empty);

        is_over = g_atomic_int_get(&feed->is_closing);
        if (!is_over) {
            /* Taking the memory back from the other core's cache all at once is
             * quicker than line by line. */
            memset(batch, 0, offsetof(struct batch, long_text));
            fill(batch, feed->lines);
            is_over = batch->is_last;
        }
        g_async_queue_push(feed->full, batch);
    }
    return NULL;
}

struct feed *feed_open(struct lines *lines)
{
    struct feed *feed = g_new(struct feed, 1);

    *feed = (struct feed){.lines = lines,
                          .current = new_batch(),
                          .empty = g_async_queue_new_full(free_batch),
                          .full = g_async_queue_new_full(free_batch)};
    fill(feed->current, lines);
    if (feed->current->is_last)
        return feed;
    for (int i = 1; i < BATCHES; i++)
        g_async_queue_push(feed->empty, new_batch());
    feed->thread = g_thread_new("lines", fill_ahead, feed);
    return feed;
}

void feed_close(struct feed *feed)
{
    g_atomic_int_set(&feed->is_closing, true);
    /* The thread may be waiting for one. */
    g_async_queue_push(feed->empty, feed->current);
    if (feed->thread)
        g_thread_join(feed->thread);
    g_async_queue_unref(feed->empty);
    g_async_queue_unref(feed->full);
    g_free(feed);
}

const struct feed_line *feed_next(struct feed *feed, GError **error)
{
    while (feed->taken == feed->current->count) {
        if (feed->current->error)
            g_propagate_error(error, g_steal_pointer(&feed->current->error));
        if (feed->current->is_last)
            return NULL;
        g_async_queue_push(feed->empty, feed->current);
        feed->current = g_async_queue_pop(feed->full);
        feed->taken = 0;
    }
    return &feed->current->lines[feed->taken++];
}
