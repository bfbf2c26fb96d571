/* Command-line plumbing that cpsim and the programs it execs share. */
#ifndef TRACES_OPTIONS_H
#define TRACES_OPTIONS_H

#include "traces/error.h"

/* Like FAIL, for a command line that is wrong: the exit status becomes 2. */
#define MISUSE(error, ...)                                                     \
    (g_set_error(error, CPSIM_ERROR, CPSIM_ERROR_MISUSED, __VA_ARGS__), false)

/* Takes the options out of `arguments`, and leaves the words that are not
 * options. With `has_program`, the first such word ends the options. From here
 * on, running out of memory or over "ulimit -f" is reported as a failure. */
bool options_parse(const char *usage, const char *summary, const char *example,
                   const GOptionEntry *entries, bool has_program,
                   GStrv *arguments, GError **error);

/* Prints the error, and returns the exit status for it. */
int options_report(const GError *error);

/* The path of something in the folder of the running program. The caller frees
 * it. */
char *options_beside_program(const char *name);

#endif
