/* Remembers which bundle each binary came from, for programs that reload them.
 * A file is named after the binary's hash, and holds the bundle and its key. */
#include "traces/record/capture.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <utime.h>

static void name_file(uint64_t hash, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%016" PRIx64,
             capture_settings()->binaries_folder, hash);
}

void binaries_remember(const void *binary, size_t bytes,
                       const struct bytes *bundle)
{
    uint64_t key = inputs_hash(0, bundle->data, bundle->count);
    struct bytes file = {0};
    char path[PATH_MAX];

    EACH_ITEM (item, bundle)
        if (*item == BUNDLE_MISSING)
            return;
    name_file(inputs_hash(0, binary, bytes), path);
    bytes_add(&file, bundle->data, bundle->count);
    bytes_add(&file, &key, sizeof key);
    bytes_save(&file, path);
    free(file.data);
}

static bool load(uint64_t hash, struct bytes *bundle)
{
    char path[PATH_MAX];
    uint64_t key;

    name_file(hash, path);
    if (!bytes_add_file(bundle, path) || bundle->count <= sizeof key)
        return false;
    bundle->count -= sizeof key;
    memcpy(&key, bundle->data + bundle->count, sizeof key);
    /* The launcher drops the files that have been unused for longest. */
    utime(path, NULL);
    return key == inputs_hash(0, bundle->data, bundle->count);
}

void binaries_recall(const void *binary, size_t bytes, struct bytes *bundle)
{
    uint64_t hash = inputs_hash(0, binary, bytes);
    char identity[32];

    if (capture_settings()->is_on && load(hash, bundle))
        return;
    bundle->count = 0;
    snprintf(identity, sizeof identity, "%" PRIx64, hash);
    bytes_add_item(bundle, BUNDLE_IDENTITY, identity);
    bytes_add_item(bundle, BUNDLE_MISSING,
                   "the program loaded a binary that cpsim did not see being "
                   "built; empty the program's kernel cache and record again");
}
