/* The one error domain of cpsim. Messages are for users: the place, the fault
 * and what was expected. */
#ifndef TRACES_ERROR_H
#define TRACES_ERROR_H

#include <glib.h>
#include <stdbool.h>

#define CPSIM_ERROR g_quark_from_static_string("cpsim-error")

enum cpsim_error {
    CPSIM_ERROR_FAILED,
    CPSIM_ERROR_MISUSED
};

/* Sets *error and is false, so that a caller can `return FAIL(...)`. */
#define FAIL(error, ...)                                                       \
    (g_set_error(error, CPSIM_ERROR, CPSIM_ERROR_FAILED, __VA_ARGS__), false)

#endif
