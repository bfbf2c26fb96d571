/* Prints the summary of a run. */
#ifndef SIM_CLI_REPORT_H
#define SIM_CLI_REPORT_H

#include "analysis/store.h"

struct report {
    struct store_run run;
    const char *database; /* NULL if the run is not stored */
    int64_t id;
};

/* One screen, however large the trace. */
void report_as_text(const struct report *report);
void report_as_json(const struct report *report);
/* On standard error. */
void report_warnings(const struct report *report);

#endif
