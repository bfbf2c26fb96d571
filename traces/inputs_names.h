/* The names of snapshots within a folder of inputs. This needs only libc, since
 * the recorder writes them in place. */
#ifndef TRACES_INPUTS_NAMES_H
#define TRACES_INPUTS_NAMES_H

#include <inttypes.h>

#define INPUTS_SNAPSHOTS "snapshots"
/* From the folder, the snapshot's number and the argument's. */
#define INPUTS_SNAPSHOT_PATH "%s/" INPUTS_SNAPSHOTS "/%" PRIu64 "-%" PRIu32

#endif
