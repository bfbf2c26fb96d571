/* Collects the device's own start and end times. It asks, rather than being
 * called back, because PoCL does not call back for a command that failed. */
#include "traces/record/recorder.h"

#include <pthread.h>
#include <stdlib.h>

#define ENQUEUES_PER_COLLECTION 64
/* Giving up after a few keeps a long backlog from costing quadratic time. */
#define UNFINISHED_PER_COLLECTION 16

struct watched {
    struct watched *next;
    cl_event event;
    struct spool_call *record;
};

static struct {
    pthread_mutex_t lock;
    pthread_once_t once;
    struct watched *first, *last;
    size_t count, enqueues;
} timings = {.lock = PTHREAD_MUTEX_INITIALIZER, .once = PTHREAD_ONCE_INIT};

static void append(struct watched *watched)
{
    watched->next = NULL;
    *(timings.first ? &timings.last->next : &timings.first) = watched;
    timings.last = watched;
    timings.count++;
}

/* Puts `unfinished` back at the end, and takes the first. */
static struct watched *rotate(struct watched *unfinished, bool takes_next)
{
    struct watched *next = NULL;

    pthread_mutex_lock(&timings.lock);
    if (unfinished)
        append(unfinished);
    if (takes_next && timings.first) {
        next = timings.first;
        timings.first = next->next;
        timings.count--;
    }
    pthread_mutex_unlock(&timings.lock);
    return next;
}

static bool read_time(cl_event event, cl_profiling_info name, cl_ulong *time_ns)
{
    return recorder_real.clGetEventProfilingInfo(event, name, sizeof *time_ns,
                                                 time_ns, NULL) == CL_SUCCESS;
}

static bool settle(const struct watched *watched)
{
    cl_int status = CL_COMPLETE;
    cl_ulong started_ns, ended_ns;

    recorder_real.clGetEventInfo(watched->event,
                                 CL_EVENT_COMMAND_EXECUTION_STATUS,
                                 sizeof status, &status, NULL);
    if (status > CL_COMPLETE)
        return false;
    if (status == CL_COMPLETE &&
        read_time(watched->event, CL_PROFILING_COMMAND_START, &started_ns) &&
        read_time(watched->event, CL_PROFILING_COMMAND_END, &ended_ns)) {
        watched->record->started_ns = started_ns;
        watched->record->ended_ns = ended_ns;
    }
    recorder_real.clReleaseEvent(watched->event);
    return true;
}

static void collect(size_t most_unfinished)
{
    struct watched *unfinished = NULL, *watched;
    size_t left;

    /* A driver may hold an event's lock while it calls back. */
    if (think_is_in_callback())
        return;
    pthread_mutex_lock(&timings.lock);
    left = timings.count;
    pthread_mutex_unlock(&timings.lock);
    while ((watched = rotate(unfinished, left-- > 0 && most_unfinished > 0))) {
        unfinished = settle(watched) ? NULL : watched;
        if (unfinished)
            most_unfinished--;
        else
            free(watched);
    }
}

void timings_collect(void)
{
    collect(UNFINISHED_PER_COLLECTION);
}

static void collect_all(void)
{
    collect(SIZE_MAX);
}

static void forget_parents_events(void)
{
    pthread_mutex_init(&timings.lock, NULL);
    timings.first = NULL;
    timings.count = 0;
}

/* By now the driver has its exit handlers, so this one runs before them. */
static void start(void)
{
    atexit(collect_all);
    pthread_atfork(NULL, NULL, forget_parents_events);
}

void timings_watch(cl_event event, struct spool_call *record)
{
    struct watched *watched = malloc(sizeof *watched);
    bool is_due;

    if (!watched) {
        recorder_real.clReleaseEvent(event);
        return;
    }
    pthread_once(&timings.once, start);
    *watched = (struct watched){NULL, event, record};
    pthread_mutex_lock(&timings.lock);
    append(watched);
    is_due = ++timings.enqueues % ENQUEUES_PER_COLLECTION == 0;
    pthread_mutex_unlock(&timings.lock);
    if (is_due)
        timings_collect();
}
