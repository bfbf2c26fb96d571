/* Reads another tool's trace, plain or gzipped, and finds out by itself which
 * tool wrote it. docs/import.md describes the formats. */
#ifndef TRACES_IMPORT_IMPORT_H
#define TRACES_IMPORT_IMPORT_H

#include "traces/trace.h"

/* What the file says of its first GPU beyond the trace's model and units. A
 * figure is 0 if it says nothing, and unchecked otherwise. */
struct import_gpu {
    int64_t simd_width, items_per_unit, registers_per_unit;
    int64_t local_per_unit_bytes, memory_bytes;
    bool is_amd;
};

/* `gpu` starts as zeros. */
struct trace *import_read(const char *path, struct import_gpu *gpu,
                          GError **error);

#endif
