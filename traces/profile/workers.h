/* Surveys each kernel in a process of its own, one for each core, so that
 * whatever becomes of LLVM or of the machine harms no other kernel. */
#ifndef TRACES_PROFILE_WORKERS_H
#define TRACES_PROFILE_WORKERS_H

#include "traces/profile/survey.h"

struct workers;

struct workers *workers_new(void);

/* Waits for a free core. `survey` is filled in by the time workers_finish
 * returns. */
void workers_start(struct workers *workers,
                   const struct survey_request *request, struct survey *survey);

/* Waits for them all, and frees `workers`. */
void workers_finish(struct workers *workers);

#endif
