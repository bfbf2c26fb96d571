/* Runs SimGrid actors one at a time, in the order of their dates.
 *
 * Actors carry their own dates and hand over by semaphore, because a sleep on
 * SimGrid's clock costs more than all else that a command needs. On equal
 * dates, the actor added first goes first. */
#ifndef SIM_AGENDA_H
#define SIM_AGENDA_H

#include <stdbool.h>

struct agenda;
struct agenda_actor;

struct agenda *agenda_new(void);
void agenda_free(struct agenda *agenda);

/* `body` starts when the actor is first woken. */
struct agenda_actor *agenda_add(struct agenda *agenda, const char *name,
                                void (*body)(void *data), void *data);

/* Returns once no actor has a date. The platform must be started. */
void agenda_run(struct agenda *agenda);

double agenda_now_ns(const struct agenda *agenda);

/* Gives the actor a turn by `date_ns` at the latest, but not before now. */
void agenda_wake(struct agenda_actor *actor, double date_ns);

/* Gives the actor a turn now, unless it is the one running. */
void agenda_notify(struct agenda_actor *actor);

/* Ends the caller's turn. False if there will be no other: the body must then
 * return. */
bool agenda_sleep(struct agenda_actor *self);

#endif
