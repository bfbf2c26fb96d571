/* A walk through a trace that knows, at each call, which commands the
 * specification makes complete before it: through queues, events and the waits
 * of host threads. */
#ifndef ANALYSIS_CHECK_PRECEDENCE_H
#define ANALYSIS_CHECK_PRECEDENCE_H

#include "traces/order.h"

struct precedence_options {
    /* The edges that precedence_add may be given, in a list that ends in NULL;
     * or NULL. */
    const struct order *const *additions;
    /* As OpenCL 1.2 allows, a blocking write may return before it is complete.
     */
    bool has_early_writes;
    bool judges_lists; /* see struct precedence_step */
    /* In a wide graph of events, precedence_is_before may give up and say no,
     * which keeps the walk linear. */
    bool may_give_up;
};

struct precedence *precedence_new(const struct trace *trace,
                                  const struct order *order,
                                  struct precedence_options options);
void precedence_free(struct precedence *precedence);
typedef struct precedence Precedence;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Precedence, precedence_free)

struct precedence_step {
    uint32_t call;
    /* Whether it waits for a command that was not known to be complete. For a
     * command this needs `judges_lists`, and is about what its wait list adds
     * to its queue. */
    bool learns;
};

/* Goes to the next call whose prerequisites are complete; false at the end.
 * Calls that wait for ever are left out. */
bool precedence_next(struct precedence *precedence,
                     struct precedence_step *step);

/* Whether a command is complete before the current call starts or, if that is a
 * wait, returns. */
bool precedence_is_before(struct precedence *precedence, uint32_t command);

enum precedence_seer {
    PRECEDENCE_UNSEEN,
    PRECEDENCE_SEEN_BY_WAIT,
    PRECEDENCE_SEEN_BY_POLL
};

/* The first call so far, of any thread, that saw the command complete. */
enum precedence_seer precedence_seen_by(struct precedence *precedence,
                                        uint32_t command);

/* If not 0, calls with the same view come after the same commands. */
uint64_t precedence_view(const struct precedence *precedence);

/* Hints that a command will soon be asked about or added, which in a wide graph
 * misses the cache. The second is for a little after the first, and goes on to
 * what the command waits for, back to call `oldest`. */
void precedence_expect(const struct precedence *precedence, uint32_t command);
void precedence_expect_sources(const struct precedence *precedence,
                               uint32_t command, uint32_t oldest);

/* Makes the current call wait for a command too. */
void precedence_add(struct precedence *precedence, uint32_t command);

#endif
