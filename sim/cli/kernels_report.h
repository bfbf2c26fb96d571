/* Prints what "cpsim kernels" finds. */
#ifndef SIM_CLI_KERNELS_REPORT_H
#define SIM_CLI_KERNELS_REPORT_H

#include "analysis/kernels.h"

/* `options` are the device's settings, or "". */
void kernels_report_as_text(const struct launches *launches,
                            const GArray *entries, const char *options);
void kernels_report_as_json(const struct launches *launches,
                            const GArray *entries, const char *options);

#endif
