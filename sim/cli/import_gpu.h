/* Describes a GPU that a profile names and the catalogue lacks. */
#ifndef SIM_CLI_IMPORT_GPU_H
#define SIM_CLI_IMPORT_GPU_H

#include "traces/import/import.h"

/* Returns the path of a device file in the folder of `trace_path`. It writes
 * one unless it is there, since the user may have corrected it. */
char *import_gpu_describe(const struct trace *trace,
                          const struct import_gpu *gpu, const char *trace_path,
                          GError **error);

#endif
