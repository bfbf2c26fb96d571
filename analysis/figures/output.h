/* Writes a figure, a table or a page. */
#ifndef ANALYSIS_FIGURES_OUTPUT_H
#define ANALYSIS_FIGURES_OUTPUT_H

#include "traces/error.h"

/* Whole or not at all. */
bool output_write(const char *path, const char *bytes, size_t length,
                  GError **error);

#endif
