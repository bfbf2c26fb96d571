#include "traces/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define STEP_BYTES (16L << 20)

/* The new file lies beside `path`, where a rename can reach it. It has no name
 * yet, so that a kill leaves nothing, except where NFS needs one. */
static int create(struct draft *draft, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    int file = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);

    draft->own_path = g_strdup_printf("%s.%08x", path, g_random_int());
    draft->is_named = file < 0;
    return file >= 0 ? file
                     : open(draft->own_path,
                            O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

bool draft_open(struct draft *draft, const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS) &&
        !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return FAIL(error, "cannot write %s: it is not a plain file", path);
    draft->descriptor = create(draft, path);
    if (draft->descriptor < 0)
        return FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    draft->file = gzdopen(draft->descriptor,
                          g_str_has_suffix(path, ".gz") ? "wb" : "wbT");
    draft->path = path;
    return true;
}

/* Each step starts on its way to the disk, and the kernel may reuse the pages
 * of those before it. Fresh ones can cost a virtual machine seconds a gigabyte.
 */
void draft_write(struct draft *draft, const void *data, size_t bytes)
{
    off_t sent_bytes = draft->sent_bytes;

    gzfwrite(data, 1, bytes, draft->file);
    if (gzoffset(draft->file) < sent_bytes + STEP_BYTES)
        return;
    sync_file_range(draft->descriptor, sent_bytes, STEP_BYTES,
                    SYNC_FILE_RANGE_WRITE);
    if (sent_bytes > STEP_BYTES)
        posix_fadvise(draft->descriptor, 0, sent_bytes - STEP_BYTES,
                      POSIX_FADV_DONTNEED);
    draft->sent_bytes += STEP_BYTES;
}

bool draft_commit(struct draft *draft, GError **error)
{
    g_autofree char *link =
        g_strdup_printf("/proc/self/fd/%d", draft->descriptor);
    int status;

    gzerror(draft->file, &status);
    if (status != Z_OK ||
        (!draft->is_named && linkat(AT_FDCWD, link, AT_FDCWD, draft->own_path,
                                    AT_SYMLINK_FOLLOW) != 0) ||
        gzclose(g_steal_pointer(&draft->file)) != Z_OK ||
        rename(draft->own_path, draft->path) != 0)
        return FAIL(error, "cannot write %s: %s", draft->path,
                    g_strerror(errno));
    g_clear_pointer(&draft->own_path, g_free);
    return true;
}

void draft_clear(struct draft *draft)
{
    gzclose(draft->file);
    if (draft->own_path)
        unlink(draft->own_path);
    g_free(draft->own_path);
}

bool draft_would_replace(const char *path, const char *other_path)
{
    struct stat one, other;

    return stat(path, &one) == 0 && stat(other_path, &other) == 0 &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}
