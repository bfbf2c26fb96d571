/* A stored run, laid out for drawing: bars in lanes, within a window. */
#ifndef ANALYSIS_LANES_H
#define ANALYSIS_LANES_H

#include "analysis/database.h"

#include <stdint.h>

enum lanes_style {
    LANES_CALL,
    LANES_BLOCKED,
    LANES_KERNEL,
    LANES_WRITE,
    LANES_READ,
    LANES_ON_DEVICE,
    LANES_MOVE,
    LANES_MARKER,
    LANES_BARRIER,
    LANES_STYLES
};

enum lanes_section {
    LANES_HOST,
    LANES_QUEUES,
    LANES_ENGINES,
    LANES_SECTIONS
};

struct lanes_bar {
    double start_ns, end_ns;
    const char *label; /* NULL once bars are merged */
    enum lanes_style style;
    unsigned row; /* within the lane; bars that overlap get different ones */
};

struct lane {
    const char *name;
    GArray *bars;
    unsigned rows;
};

struct lanes {
    char *title;
    double first_command_ns; /* when the host called it */
    double makespan_ns;
    GPtrArray *sections[LANES_SECTIONS]; /* of struct lane */
    GStringChunk *strings;
};

/* A `run` of 0 means the latest. */
struct lanes *lanes_load(sqlite3 *database, int64_t run, GError **error);
void lanes_free(struct lanes *lanes);

/* Clips the bars to the window and gives them rows. Bars thinner than
 * `least_ns` are widened to it and merged, which bounds their number. */
void lanes_arrange(struct lanes *lanes, double from_ns, double to_ns,
                   double least_ns);

#endif
