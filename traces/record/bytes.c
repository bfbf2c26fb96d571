/* Builds up bytes in memory, and moves them to and from files. */
#include "traces/record/capture.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool make_room(struct bytes *bytes, size_t count)
{
    size_t needed = bytes->count + count + 1;

    if (!bytes->has_failed && needed > bytes->room) {
        char *data = realloc(bytes->data, 2 * needed);

        bytes->has_failed = !data;
        bytes->data = data ? data : bytes->data;
        bytes->room = 2 * needed;
    }
    return !bytes->has_failed;
}

void bytes_add(struct bytes *bytes, const void *data, size_t count)
{
    if (!make_room(bytes, count))
        return;
    if (count)
        memcpy(bytes->data + bytes->count, data, count);
    bytes->count += count;
    bytes->data[bytes->count] = '\0';
}

void bytes_add_item(struct bytes *bundle, enum bundle_tag tag, const char *text)
{
    bytes_add(bundle, &(char){(char)tag}, 1);
    bytes_add(bundle, text, strlen(text) + 1);
}

bool bytes_add_file(struct bytes *bytes, const char *path)
{
    struct stat status;
    bool is_whole;
    int file;

    /* Opening a pipe or a device could block, or disturb the program. */
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !make_room(bytes, (size_t)status.st_size) ||
        (file = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        return false;
    is_whole = read(file, bytes->data + bytes->count, (size_t)status.st_size) ==
               status.st_size;
    close(file);
    bytes->count += is_whole ? (size_t)status.st_size : 0;
    bytes->data[bytes->count] = '\0';
    return is_whole;
}

bool bytes_save(const struct bytes *bytes, const char *path)
{
    char draft[PATH_MAX];
    bool is_whole;
    int file;

    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    if (bytes->has_failed || !spool_may_grow_to(bytes->count) ||
        (file = mkostemp(draft, O_CLOEXEC)) < 0)
        return false;
    is_whole = write(file, bytes->data, bytes->count) == (ssize_t)bytes->count;
    if (close(file) == 0 && is_whole && rename(draft, path) == 0)
        return true;
    unlink(draft);
    return false;
}
