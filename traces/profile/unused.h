/* Spares clang the kernels of a source that are never launched. Making their
 * code takes it three times as long as reading them. */
#ifndef TRACES_PROFILE_UNUSED_H
#define TRACES_PROFILE_UNUSED_H

#include <glib.h>

/* Returns the source with such kernels declared inline, so that clang checks
 * them but emits nothing. Lines keep their numbers, and what is in any doubt
 * stays as it is. NULL if nothing would change. */
char *unused_mark(const char *source, const char *const *launched);

#endif
