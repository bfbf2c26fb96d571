#include "traces/record/polls.h"

void polls_forget(struct polls *polls)
{
    polls->count = polls->unfinished_count = 0;
}

/* `count` if the handle is new. */
static unsigned find(const struct polls *polls, const void *handle)
{
    unsigned i = 0;

    while (i < polls->count && polls->seen[i].handle != handle)
        i++;
    return i;
}

/* A full table gives up a place that no loop is waiting on. POLLS_MAX_HANDLES
 * if there is none. */
static unsigned add(struct polls *polls, const void *handle)
{
    unsigned i = polls->count < POLLS_MAX_HANDLES ? polls->count++ : 0;

    if (i == 0 && polls->count == POLLS_MAX_HANDLES)
        while (i < POLLS_MAX_HANDLES && polls->seen[i].is_unfinished)
            i++;
    if (i < POLLS_MAX_HANDLES) {
        polls->seen[i].handle = handle;
        polls->seen[i].is_unfinished = false;
    }
    return i;
}

bool polls_is_awaiting(const struct polls *polls, const void *event)
{
    unsigned i = find(polls, event);

    return i < polls->count && polls->seen[i].is_unfinished;
}

bool polls_note(struct polls *polls, const void *event, bool is_complete,
                struct polls_effort *looped)
{
    unsigned i = find(polls, event);
    bool is_new = i == polls->count;
    bool was_unfinished = !is_new && polls->seen[i].is_unfinished;

    *looped = (struct polls_effort){0};
    if (polls->unfinished_count > 0 && (!is_new || i == POLLS_MAX_HANDLES)) {
        polls->on_probation.time_ns += polls->since_poll.time_ns;
        polls->on_probation.calls += polls->since_poll.calls;
    }
    polls->since_poll = (struct polls_effort){0};
    if (is_new)
        i = add(polls, event);
    if (i < POLLS_MAX_HANDLES) {
        polls->seen[i].is_unfinished = !is_complete;
        polls->unfinished_count += (unsigned)(!is_complete - was_unfinished);
    }
    if (is_complete && (is_new || was_unfinished)) {
        *looped = polls->on_probation;
        return true;
    }
    return false;
}

bool polls_note_flush(struct polls *polls, const void *queue)
{
    if (find(polls, queue) < polls->count)
        return polls->unfinished_count > 0;
    add(polls, queue);
    return false;
}
