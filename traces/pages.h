/* Maps the pages of long arrays in bulk. A fault for each takes a seventh of a
 * long run. */
#ifndef TRACES_PAGES_H
#define TRACES_PAGES_H

#include <glib.h>

/* The kernel holds the address space's lock for each step. */
#define PAGES_STEP_BYTES (1U << 18)

/* For memory that will all be written. It leaves out a last part step, and
 * changes no contents, so other threads may be using them. */
void pages_prepare(void *start, size_t bytes);

/* For a process that simulates again and again. Each run frees arrays that the
 * next needs, and returning them to the system takes up to a quarter of the
 * time. */
void pages_keep_freed(void);

#endif
