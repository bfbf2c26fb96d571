/* Gives calls their threads and think times.
 *
 * A trace shows no joins or mutexes. But a thread that slept while another came
 * out of a blocking call was most likely waiting for it, and a new thread was
 * started by an older one. Such a gap is counted from the other thread's call,
 * so that it shrinks on a faster device. */
#include "traces/record/launcher/converter.h"

#include <string.h>

#define MAX_REACTION_NS 500000
#define LONG_SNAPSHOT_NS 1000000
#define CALLBACK_THREADS_PER_QUEUE 16

static const struct source *source_of(const struct converter *converter,
                                      uint32_t call)
{
    return &g_array_index(converter->sources, struct source, call);
}

static struct thread *thread_at(const struct converter *converter,
                                uint32_t thread)
{
    return &g_array_index(converter->threads, struct thread, thread);
}

static int64_t returned_ns(const struct converter *converter, uint32_t call)
{
    int64_t date_ns = source_of(converter, call)->record->returned_ns;

    return date_ns ? date_ns : INT64_MAX;
}

static void note_unblocking(struct converter *converter, uint32_t thread,
                            int64_t date_ns)
{
    uint32_t *threads = converter->unblocked;
    unsigned place = 0;

    while (place < converter->unblocked_count && threads[place] != thread)
        place++;
    if (place == MAX_UNBLOCKED)
        place--;
    else if (place == converter->unblocked_count)
        converter->unblocked_count++;
    memmove(threads + 1, threads, place * sizeof *threads);
    threads[0] = thread;
    thread_at(converter, thread)->unblocked_ns = date_ns;
    thread_at(converter, thread)->unblocked_call =
        thread_at(converter, thread)->last_call;
    if (date_ns > converter->unblocked_ns) {
        converter->unblocked_before_ns = converter->unblocked_ns;
        converter->unblocked_ns = date_ns;
    }
}

/* A thread that waited for this one must not keep that time as its own. */
static bool was_held_by_snapshot(const struct trace_call *call,
                                 const struct spool_call *record)
{
    return call->op == TRACE_LAUNCH && record->flags &&
           record->returned_ns - record->entered_ns > LONG_SNAPSHOT_NS;
}

static void note_return(struct converter *converter, uint32_t index)
{
    const struct source *source = source_of(converter, index);
    const struct trace_call *call = TRACE_AT(converter->trace, call, index);
    struct thread *thread = thread_at(converter, source->thread);

    thread->last_call = index;
    thread->returned_ns = source->record->returned_ns;
    if (converter->returners[0] != source->thread + 1)
        converter->returners[1] = converter->returners[0];
    converter->returners[0] = source->thread + 1;
    if (source->record->event)
        converter_bind(source->process->events, source->record->event, index);
    if (trace_blocks_host(call) || call->op == TRACE_BUILD ||
        was_held_by_snapshot(call, source->record))
        note_unblocking(converter, source->thread, thread->returned_ns);
}

/* An event's handle is bound only here, once its call has returned: until then
 * the handle may still stand for an older event. */
void converter_advance(struct converter *converter, int64_t date_ns)
{
    uint32_t *calls = (uint32_t *)converter->in_progress->data;
    guint kept = 0;

    for (guint i = 0; i < converter->in_progress->len; i++) {
        if (returned_ns(converter, calls[i]) <= date_ns)
            note_return(converter, calls[i]);
        else
            calls[kept++] = calls[i];
    }
    g_array_set_size(converter->in_progress, kept);
}

static uint32_t thread_for(struct converter *converter, GHashTable *table,
                           uint64_t key)
{
    uint32_t number = converter_lookup(table, key);

    if (number == TRACE_NONE) {
        struct thread thread = {.index = TRACE_NONE, .last_call = TRACE_NONE};

        number = converter->threads->len;
        g_array_append_val(converter->threads, thread);
        converter_bind(table, key, number);
    }
    return number;
}

static uint32_t find_thread(struct converter *converter,
                            const struct spool_call *record)
{
    return thread_for(converter, converter->process->threads, record->thread);
}

/* Which of the driver's threads ran a callback is chance, and must not order it
 * after others. Those of an in-order queue come in order anyway; the rest take
 * turns among several threads. */
static void choose_callback_thread(struct converter *converter,
                                   const struct spool_call *record,
                                   const struct trace_call *call)
{
    const struct trace *trace = converter->trace;
    struct trace_span events =
        call->waits.count ? call->waits : trace_think_from(trace, call);
    uint32_t queue =
        events.count
            ? TRACE_AT(trace, call, trace_listed(trace, events, 0))->queue
            : TRACE_NONE;
    uint64_t key = (uint64_t)queue * CALLBACK_THREADS_PER_QUEUE;

    if (queue == TRACE_NONE || trace_is_out_of_order(trace, queue))
        key += converter->callback_count++ % CALLBACK_THREADS_PER_QUEUE;
    converter_bind(converter->process->threads, record->thread,
                   thread_for(converter, converter->callback_threads, key));
}

void converter_think_from(struct converter *converter, struct trace_call *call,
                          uint32_t other)
{
    struct trace_aside *aside = trace_edit_aside(converter->trace, call);

    if (aside->think_from.count++ == 0)
        aside->think_from.first = converter->trace->lists->len;
    g_array_append_val(converter->trace->lists, other);
}

/* Past the limit names are used again; such programs start a thread for each
 * task, and the first ones are long gone. */
static uint32_t name_thread(struct converter *converter, uint32_t number,
                            bool is_callback)
{
    GPtrArray *names = converter->trace->threads;

    if (names->len == TRACE_MAX_THREADS)
        return 1 + number % (TRACE_MAX_THREADS - 1);
    g_ptr_array_add(names, names->len == 0
                               ? "main"
                               : (char *)converter_name(
                                     converter, is_callback ? "callback" : "t",
                                     names->len));
    return names->len - 1;
}

void converter_skip_call(struct converter *converter,
                         const struct spool_call *record)
{
    struct thread *thread =
        thread_at(converter, find_thread(converter, record));

    thread->carried_think_ns += record->think_ns;
    thread->carried_calls += record->other_calls + 1;
}

static struct spool_gap gap_after(const struct converter *converter,
                                  uint32_t call)
{
    return call == TRACE_NONE ? (struct spool_gap){0}
                              : source_of(converter, call)->record->after;
}

/* The time from one thread's call to another's, less what they lost for want of
 * a core. They may have lost it outside the span, so their work stays in. */
static int64_t undelayed_ns(int64_t span_ns, struct spool_gap one,
                            struct spool_gap other)
{
    span_ns = MAX(0, span_ns);
    return MAX(span_ns - one.delay_ns - other.delay_ns,
               MIN(span_ns, one.cpu_ns + other.cpu_ns));
}

/* The latest call that began before the thread did, and has returned. A thread
 * that slept from its start seems to be born when it wakes, perhaps at the end
 * of a wait that began long before. */
static uint32_t find_parent(const struct converter *converter, int64_t born_ns,
                            const struct spool_call *record)
{
    /* Its waits for a core may have come before the sleep. */
    int64_t working_ns = record->entered_ns - record->think_ns;
    uint32_t parent = converter->sources->len;

    while (parent-- > 0 &&
           (source_of(converter, parent)->record->entered_ns > born_ns ||
            returned_ns(converter, parent) > record->entered_ns))
        continue;
    for (unsigned i = 0; parent != TRACE_NONE && i < converter->unblocked_count;
         i++) {
        const struct thread *waker =
            thread_at(converter, converter->unblocked[i]);

        if (waker->unblocked_ns <= working_ns + MAX_REACTION_NS &&
            source_of(converter, waker->unblocked_call)->record->entered_ns <=
                born_ns &&
            waker->unblocked_ns > returned_ns(converter, parent))
            parent = waker->unblocked_call;
    }
    return parent;
}

static void anchor_first_call(struct converter *converter, int64_t born_ns,
                              const struct spool_call *record,
                              struct trace_call *call)
{
    uint32_t parent = find_parent(converter, born_ns, record);

    if (parent == TRACE_NONE)
        return;
    converter_think_from(converter, call, parent);
    /* Between processes the gap is mostly their drivers' start and end. */
    if (source_of(converter, parent)->process == converter->process)
        call->think_ns +=
            undelayed_ns(born_ns - returned_ns(converter, parent),
                         gap_after(converter, parent), (struct spool_gap){0});
}

/* A thread that spins never sleeps. It gives itself away by going on the moment
 * that a long wait ends, which real work does less than once in a hundred. */
static bool has_spun(const struct converter *converter, int64_t since_ns,
                     int64_t until_ns)
{
    int64_t wait_ns =
        converter->unblocked_ns - MAX(since_ns, converter->unblocked_before_ns);

    return 2 * wait_ns > until_ns - since_ns &&
           until_ns - converter->unblocked_ns <
               MIN(wait_ns / 100, MAX_REACTION_NS);
}

static bool anchor_wait(struct converter *converter,
                        const struct thread *thread,
                        const struct spool_call *record,
                        struct trace_call *call)
{
    int64_t since_ns = thread->returned_ns;

    if (converter->unblocked_ns <= since_ns ||
        !(record->has_slept ||
          has_spun(converter, since_ns, record->entered_ns)))
        return false;
    for (unsigned i = 0; i < converter->unblocked_count; i++) {
        const struct thread *waker =
            thread_at(converter, converter->unblocked[i]);

        if (waker->unblocked_ns <= since_ns)
            continue;
        converter_think_from(converter, call, waker->last_call);
        call->think_ns =
            MIN(call->think_ns,
                undelayed_ns(record->entered_ns - waker->returned_ns,
                             gap_after(converter, waker->last_call),
                             gap_after(converter, thread->last_call)));
    }
    return true;
}

/* A thread may also sleep until another has made calls that do not block, or
 * has done some work of its own. */
static bool anchor_handover(struct converter *converter, uint32_t number,
                            const struct spool_call *record,
                            struct trace_call *call)
{
    const struct thread *thread = thread_at(converter, number), *waker;
    uint32_t other =
        converter->returners[converter->returners[0] == number + 1];
    struct spool_gap gap;
    int64_t span_ns;

    if (!record->has_slept || other == 0)
        return false;
    waker = thread_at(converter, other - 1);
    gap = gap_after(converter, waker->last_call);
    span_ns = undelayed_ns(record->entered_ns - waker->returned_ns, gap,
                           gap_after(converter, thread->last_call));
    /* If it went on much later, it was waiting for something else. */
    if (span_ns > gap.cpu_ns + MAX_REACTION_NS)
        return false;
    converter_think_from(converter, call, waker->last_call);
    call->think_ns = MIN(call->think_ns, span_ns);
    return true;
}

void converter_append_call(struct converter *converter,
                           const struct spool_call *record,
                           struct trace_call call)
{
    struct source source = {.record = record, .process = converter->process};
    bool is_callback = call.op == TRACE_CALLBACK, is_first;
    struct thread *thread;

    if (is_callback)
        choose_callback_thread(converter, record, &call);
    source.thread = find_thread(converter, record);
    thread = thread_at(converter, source.thread);
    is_first = thread->index == TRACE_NONE;

    if (is_first)
        thread->index = name_thread(converter, source.thread, is_callback);
    call.thread = (uint16_t)thread->index;
    call.think_ns = record->think_ns + thread->carried_think_ns;
    call.other_calls = record->other_calls + thread->carried_calls;
    if (record->queries > 0)
        trace_edit_aside(converter->trace, &call)->queries =
            MIN(record->queries, call.other_calls);
    thread->carried_think_ns = thread->carried_calls = 0;
    if (is_first)
        thread->returned_ns =
            record->born_ns ? record->born_ns : record->entered_ns;
    if (!is_callback && !anchor_wait(converter, thread, record, &call) &&
        !anchor_handover(converter, source.thread, record, &call) && is_first)
        anchor_first_call(converter, thread->returned_ns, record, &call);
    g_array_append_val(converter->in_progress, converter->trace->calls->len);
    g_array_append_val(converter->sources, source);
    g_array_append_val(converter->trace->calls, call);
}
