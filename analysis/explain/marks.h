/* Things that happened in groups, such as on each engine, found by date. */
#ifndef ANALYSIS_EXPLAIN_MARKS_H
#define ANALYSIS_EXPLAIN_MARKS_H

#include <glib.h>
#include <stdint.h>

struct mark {
    int64_t date_ns;
    uint32_t group, id;
};

/* An empty array of them. */
GArray *marks_new(void);
void marks_add(GArray *marks, uint32_t group, int64_t date_ns, uint32_t id);
/* By group, then date, then the order of adding. */
void marks_sort(GArray *marks);
/* The last of a group up to and including a date, or NULL. */
const struct mark *marks_find(const GArray *sorted, uint32_t group,
                              int64_t date_ns);

#endif
