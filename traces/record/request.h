/* The options that "cpsim record" passes on to cpsim-record. */
#ifndef TRACES_RECORD_REQUEST_H
#define TRACES_RECORD_REQUEST_H

#include <glib.h>

#define REQUEST_PROFILER "cpsim-profile"
#define REQUEST_DEFAULT_LIMIT "4GiB"

struct request {
    char *output, *route, *kept_folder, *snapshot_limit;
    gboolean skips_profile;
};

/* clang-format off */
#define REQUEST_ENTRIES(request) \
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &(request).output, \
     "The trace to write; gzipped if it ends in .gz", "TRACE"}, \
    {"via", 0, 0, G_OPTION_ARG_FILENAME, &(request).route, \
     "Intercept calls this way, instead of choosing", "layer|shim"}, \
    {"keep-inputs", 0, 0, G_OPTION_ARG_FILENAME, &(request).kept_folder, \
     "Keep sources and buffer contents here, for \"cpsim profile\"", "DIR"}, \
    {"snapshot-limit", 0, 0, G_OPTION_ARG_FILENAME, &(request).snapshot_limit, \
     "Save at most this much of buffer contents; " REQUEST_DEFAULT_LIMIT \
     " by default", "SIZE"}, \
    {"no-profile", 0, 0, G_OPTION_ARG_NONE, &(request).skips_profile, \
     "Do not profile the kernels", NULL}
/* clang-format on */

#endif
