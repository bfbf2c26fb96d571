/* The rows of a run's commands, host calls and moves. Private to store.c. */
#ifndef ANALYSIS_STORE_CALLS_H
#define ANALYSIS_STORE_CALLS_H

#include "analysis/store.h"
#include "analysis/table.h"

void store_calls(struct table *table, const struct store_run *run);

#endif
