/* Gets the recorder's library into the program. */
#ifndef TRACES_RECORD_LAUNCHER_INTERCEPT_H
#define TRACES_RECORD_LAUNCHER_INTERCEPT_H

#include "traces/error.h"

/* Changes `environment` to load the layer, or the shim if the loader that
 * `program` would use has no layers. `route` is "layer", "shim", or NULL to
 * choose. The shim needs some links, which go into `folder`. */
bool intercept_prepare(const char *program, const char *route,
                       const char *folder, GStrv *environment, GError **error);

#endif
