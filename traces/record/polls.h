/* Tells a thread's polling loops from its work.
 *
 * The time between repeated queries of unfinished events is on probation. If
 * one of them is then seen to complete, it was a loop, whose length is the
 * recording device's doing, and the time is dropped. Otherwise it stays think
 * time. */
#ifndef TRACES_RECORD_POLLS_H
#define TRACES_RECORD_POLLS_H

#include <stdbool.h>
#include <stdint.h>

#define POLLS_MAX_HANDLES 64

struct polls_effort {
    int64_t time_ns;
    uint32_t calls;
};

/* All zeros before a thread's first poll, and after any call with an effect. */
struct polls {
    unsigned count, unfinished_count;
    struct polls_effort since_poll, on_probation;
    struct {
        const void *handle; /* an event, or a queue that was flushed */
        bool is_unfinished;
    } seen[POLLS_MAX_HANDLES];
};

void polls_forget(struct polls *polls);

/* Returns whether the poll is the first to see the event complete, and gives
 * the effort that has turned out to be a loop's. */
bool polls_note(struct polls *polls, const void *event, bool is_complete,
                struct polls_effort *looped);

bool polls_is_awaiting(const struct polls *polls, const void *event);

/* Returns whether the flush merely repeats one within a loop. */
bool polls_note_flush(struct polls *polls, const void *queue);

#endif
