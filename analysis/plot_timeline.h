/* Draws stored runs as timelines, one above the other on one axis. */
#ifndef ANALYSIS_PLOT_TIMELINE_H
#define ANALYSIS_PLOT_TIMELINE_H

#include "traces/error.h"

#include <stdint.h>

struct plot_timeline {
    const char *database_path, *figure_path;
    const int64_t *runs; /* 0 means the latest */
    size_t run_count;
    /* Negative if not given. With neither, each run is shown from the call of
     * its first command on an engine. */
    double from_ns, to_ns;
};

bool plot_timeline(const struct plot_timeline *request, GError **error);

#endif
