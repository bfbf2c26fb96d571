/* In a wide graph of events, such as the tasks of a tiled factorisation, a join
 * costs as much as the graph is wide, while most questions are about a call's
 * near prerequisites. So once joins grow dear, a command of an out-of-order
 * queue only lists its events, and questions search back through such lists. If
 * that grows dear too, the joins are made after all. The answers are the same,
 * unless searches may give up.
 *
 * Every clock that has a command still has all that is before it. */
#ifndef ANALYSIS_CHECK_DEFERRALS_H
#define ANALYSIS_CHECK_DEFERRALS_H

#include "analysis/check/chains.h"

/* Lists a prerequisite of the current command, of an out-of-order queue, if now
 * is a time for that. */
bool deferrals_add(struct precedence *precedence, uint32_t from);

/* For a current call that defers: whether its lists lead to a command. */
bool deferrals_find(struct precedence *precedence, uint32_t command);

/* Gives the current call's clock all that the lists of `from` lead to. */
void deferrals_collect(struct precedence *precedence, uint32_t from);

/* For precedence_expect and precedence_expect_sources. */
void deferrals_expect(const struct deferrals *deferrals, uint32_t call);
void deferrals_expect_sources(const struct precedence *precedence,
                              uint32_t call, uint32_t oldest);

void deferrals_free(struct deferrals *deferrals);

#endif
