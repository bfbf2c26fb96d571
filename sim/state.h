/* What the actors of one simulation share. Private to sim/.
 *
 * A host thread publishes a call (host.c). The call waits for its
 * prerequisites, a flush and its channel (progress.c). The command processor
 * brings its buffers (processor.c, moves.c) and makes it a job for a copy
 * engine (copy_engines.c) or the dispatcher (dispatcher.c). */
#ifndef SIM_STATE_H
#define SIM_STATE_H

#include "models/driver.h"
#include "models/replay.h"
#include "models/units.h"
#include "sim/heap.h"
#include "sim/sim.h"
#include "sim/traffic.h"
#include "traces/quantity.h"

#include <math.h>

enum stage {
    STAGE_UNCALLED,
    STAGE_ENQUEUED,
    STAGE_SUBMITTED, /* flushed, and in its channel */
    STAGE_SENT,      /* no longer holding up its channel */
    STAGE_COMPLETE   /* its date is known, though it may lie ahead */
};

/* A call's state. Its dates so far are in the timeline, where start_ns rises
 * with each wait. */
struct node {
    /* A list of waiters: calls by index, then threads after the last call. */
    uint32_t first_waiter;
    uint8_t stage;
    uint8_t lane; /* its own, or that of the last prerequisite */
    bool is_flushed : 1, has_returned : 1, has_failed : 1;
    union {
        struct { /* until it is sent */
            uint32_t next_waiter;
            uint32_t checked; /* prerequisites that need no second look */
        };
        uint32_t moves_awaited; /* once the processor has it */
        int64_t noticed_ns; /* once complete: when a waiting thread goes on */
    };
};

struct host_thread {
    struct sim *sim;
    struct agenda_actor *actor;
    uint32_t call; /* being made; TRACE_NONE once the thread is over */
    uint32_t blocked_on, next_waiter;
    GList in_line; /* for the lock */
    int64_t lined_up_ns;
    bool awaits_upload;
};

struct lock {
    struct host_thread *holder; /* or the one to whom it is being handed */
    GQueue waiters;
    int64_t freed_ns, unblocked_ns; /* the second after a blocking copy */
    uint64_t calls_on_end;          /* since a waiter last got it */
};

/* A command or a move, on its way through an engine. */
struct job {
    GList link; /* in the queue of an engine */
    uint32_t call, move, device;
    struct copy_plan copy;
    struct units_launch launch;
    struct traffic_flow flow;
    double local_memory_mark_ns;
    bool is_exclusive; /* no kernel may run beside it */
};

struct sim_device {
    struct traffic *traffic;
    struct dispatcher *dispatcher;
    struct copy_engines *copy_engines;
};

struct sim {
    const struct trace *trace;
    const struct order *order;
    const struct device *device;
    const struct launches *launches;
    struct timeline *timeline;
    struct agenda *agenda;
    struct node *nodes;
    struct host_thread *threads;
    struct sim_device *devices;
    /* By call. Each is NULL where the trace or the driver has no use for it. */
    uint32_t *driver_edges;
    bool *uploads;
    struct driver_hold *holds;
    uint32_t *next_in_thread, *previous_in_queue, *next_in_queue;
    int64_t *flushed_ns;
    int64_t *actives_ns;       /* the latest enqueue before it was complete */
    double *copy_rates;        /* by call; see host_caches_rates */
    uint32_t *channels;        /* by queue; NULL if none is shared */
    uint32_t *last_in_channel; /* by channel */
    uint32_t *first_unflushed; /* by queue */
    uint32_t first_woken;      /* calls to look at again, listed as waiters */
    struct agenda_actor *processor;
    struct heap arrivals; /* commands on their way to the processor */
    GList *spare_jobs;
    struct moves *moves;
    double wake_ns;
    int64_t active_ns;     /* the latest enqueue; only in lock step */
    int64_t stirred_ns;    /* the latest enqueue, or return from a wait */
    GQueue late_callbacks; /* actors that the next one would wake */
    int64_t worker_ns;     /* when the worker has sent all that was let go */
    struct lock lock;
    uint32_t waiting_threads; /* in the driver; only with has_late_callbacks */
    bool is_lock_step, shares_lock, holds_lock, has_late_callbacks;
};

/* Recorded dates are whole nanoseconds, and stop at a limit that sim_run
 * checks. */
static inline int64_t sim_date(double date_ns)
{
    return (int64_t)(MIN(date_ns, QUANTITY_MAX) + 0.5);
}

static inline int64_t sim_now_ns(const struct sim *sim)
{
    return sim_date(agenda_now_ns(sim->agenda));
}

static inline uint32_t sim_link(const uint32_t *links, uint32_t call)
{
    return links ? links[call] : TRACE_NONE;
}

/* Whether the driver keeps a command back for a user event. */
static inline bool sim_is_held(const struct sim *sim, uint32_t call)
{
    return sim->holds && sim->holds[call].user_event != TRACE_NONE &&
           sim->holds[call].user_event != call;
}

static inline bool sim_uploads(const struct sim *sim, uint32_t call)
{
    return sim->uploads && sim->uploads[call];
}

/* host.c */
void host_run(void *data);
/* Lets every actor with an earlier date go first. */
void host_keep_step(struct host_thread *thread, int64_t date_ns);

/* lock.c. Taking moves the date on to when the thread has the lock, and fails
 * if it never will. */
bool lock_take(struct host_thread *thread, int64_t *date_ns);
void lock_release(struct host_thread *thread, int64_t date_ns,
                  bool has_blocked);

/* callbacks.c, only with has_late_callbacks */
void callbacks_stir(struct sim *sim, int64_t date_ns);
void callbacks_note_wait(struct sim *sim, int64_t date_ns);
void callbacks_note_return(struct sim *sim, int64_t date_ns);
/* When the callback comes that would otherwise come at `late_ns`. */
int64_t callbacks_await(struct host_thread *thread, int64_t late_ns);

/* progress.c */
void progress_publish(struct sim *sim, uint32_t call);
void progress_flush(struct sim *sim, uint32_t queue, int64_t date_ns);
void progress_end(struct sim *sim, uint32_t call, int64_t end_ns);
void progress_note_return(struct sim *sim, uint32_t call);
/* The thread is woken when the call next makes any progress. */
void progress_watch(struct sim *sim, struct host_thread *thread, uint32_t call);

/* Holds a command until a date, if that is later than it has got to. */
static inline void progress_charge(struct sim *sim, uint32_t call,
                                   enum timeline_reason reason,
                                   int64_t until_ns)
{
    struct timeline_call *times = &sim->timeline->calls[call];

    if (until_ns > times->start_ns)
        timeline_add_wait(sim->timeline, times, reason,
                          until_ns - times->start_ns);
}

/* processor.c */
extern const struct agenda_engine processor_engine;
void processor_clear(struct sim *sim);
/* For a user event that is being set; only with holds. */
void processor_let_go(struct sim *sim, uint32_t user_event);
void processor_receive(struct sim *sim, uint32_t call);
/* For a command whose buffers are in place. */
void processor_issue(struct sim *sim, uint32_t call);
void processor_issue_move(struct sim *sim, uint32_t move,
                          struct copy_plan copy);
void processor_note_start(struct sim *sim, const struct job *job,
                          unsigned engine, enum timeline_reason reason);
/* Widens a complete command's times to those that its event would report. */
void processor_note_report(struct sim *sim, uint32_t call);
/* The job is gone after this. */
void processor_note_end(struct sim *sim, struct job *job);

/* moves.c */
struct moves *moves_new(const struct trace *trace);
void moves_free(struct moves *moves);
/* For a trace with no map or migration, where nothing asks after a buffer that
 * starts with no contents. */
void moves_skip_uninitialised(struct moves *moves, const struct trace *trace);
/* Starts the moves that a command needs, and counts them in its node. */
void moves_request(struct sim *sim, uint32_t call);
void moves_note_end(struct sim *sim, uint32_t move);
bool moves_is_on_a_device(const struct sim *sim, uint32_t buffer);

/* dispatcher.c */
struct dispatcher *dispatcher_new(struct sim *sim, struct traffic *traffic);
void dispatcher_free(struct dispatcher *dispatcher);
void dispatcher_submit(struct dispatcher *dispatcher, struct job *job);

/* copy_engines.c */
struct copy_engines *copy_engines_new(struct sim *sim, struct traffic *traffic);
void copy_engines_submit(struct copy_engines *engines, struct job *job);

/* deadlock.c: false if a thread is stuck. */
bool deadlock_check(const struct sim *sim, GError **error);

#endif
