#include "traces/timeline.h"

static const struct {
    const char *key, *words;
} reasons[TIMELINE_REASONS] = {
    [TIMELINE_QUEUE_ORDER] = {"queue_order", "earlier commands of the queue"},
    [TIMELINE_EVENT] = {"event", "events in wait lists"},
    [TIMELINE_BARRIER] = {"barrier", "barriers"},
    [TIMELINE_DRIVER] = {"driver", "order that the driver adds"},
    [TIMELINE_FLUSH] = {"flush", "a flush"},
    [TIMELINE_MOVE] = {"move", "buffers being moved"},
    [TIMELINE_CHANNEL] = {"channel", "a shared channel"},
    [TIMELINE_LATENCY] = {"latency", "launch and signal latency"},
    [TIMELINE_COPY_ENGINE] = {"copy_engine", "a busy copy engine"},
    [TIMELINE_SLOTS] = {"slots", "work-group slots"},
    [TIMELINE_LOCAL_MEMORY] = {"local_memory", "local memory"},
};

struct timeline *timeline_new(const struct trace *trace)
{
    struct timeline *timeline = g_new0(struct timeline, 1);

    timeline->calls = g_new0(struct timeline_call, trace->calls->len);
    timeline->moves = g_array_new(FALSE, TRUE, sizeof(struct timeline_move));
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    if (!timeline)
        return;
    g_free(timeline->calls);
    g_array_unref(timeline->moves);
    g_free(timeline);
}

const char *timeline_reason_key(enum timeline_reason reason)
{
    return reasons[reason].key;
}

const char *timeline_reason_words(enum timeline_reason reason)
{
    return reasons[reason].words;
}

char *timeline_engine_name(const struct trace *trace, uint32_t device,
                           unsigned engine)
{
    char own[24] = "compute";

    if (engine == TIMELINE_NO_ENGINE)
        return NULL;
    if (engine != TIMELINE_COMPUTE)
        g_snprintf(own, sizeof own, "copy %u",
                   engine - TIMELINE_FIRST_COPY_ENGINE);
    if (trace->devices->len == 1)
        return g_strdup(own);
    return g_strconcat(TRACE_AT(trace, device, device)->name, " ", own, NULL);
}
