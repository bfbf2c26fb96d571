/* Lays out a bundle as files that a compiler can read. */
#ifndef TRACES_RECORD_LAUNCHER_UNPACK_H
#define TRACES_RECORD_LAUNCHER_UNPACK_H

#include "traces/inputs.h"

/* The files go under `folder`/`name`, and the paths in `program` are relative
 * to `folder`. A failure becomes the reason for a missing source. */
void unpack_bundle(const char *bundle_path, const char *folder,
                   const char *name, struct inputs_program *program);

#endif
