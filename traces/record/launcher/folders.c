#include "traces/record/launcher/folders.h"

#include "traces/inputs_index.h"
#include "traces/inputs_names.h"

#include <errno.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define MAX_OPEN_FOLDERS 16
#define CACHE_BYTES (256 << 20)

static int remove_entry(const char *path, const struct stat *status, int type,
                        struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    g_remove(path);
    return 0;
}

void folders_remove(const char *folder)
{
    nftw(folder, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static bool check_replaceable(const char *path, GError **error)
{
    GStatBuf status;

    return g_lstat(path, &status) != 0 ||
           (S_ISDIR(status.st_mode) && inputs_index_exists(path)) ||
           FAIL(error, "%s is in the way; expected it to be cpsim's own", path);
}

char *folders_new_draft(const char *parent, GError **error)
{
    g_autofree char *real =
        g_mkdir_with_parents(parent, 0700) == 0 ? realpath(parent, NULL) : NULL;
    g_autofree char *final = NULL;
    g_autofree char *draft = NULL;
    g_autofree char *snapshots = NULL;

    if (real) {
        final = g_build_filename(real, INPUTS_SUBFOLDER, NULL);
        draft = g_strconcat(final, ".XXXXXX", NULL);
        if (!check_replaceable(final, error))
            return NULL;
    }
    if (draft && g_mkdtemp(draft)) {
        snapshots = g_build_filename(draft, INPUTS_SNAPSHOTS, NULL);
        if (g_mkdir(snapshots, 0700) == 0)
            return g_steal_pointer(&draft);
    }
    (void)FAIL(error, "cannot keep inputs in %s: %s", parent,
               g_strerror(errno));
    if (snapshots)
        g_rmdir(draft);
    return NULL;
}

bool folders_publish(const char *draft, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(draft);
    g_autofree char *final = g_build_filename(parent, INPUTS_SUBFOLDER, NULL);

    if (!check_replaceable(final, error))
        return false;
    folders_remove(final);
    return g_rename(draft, final) == 0 ||
           FAIL(error, "cannot write %s: %s", final, g_strerror(errno));
}

char *folders_open_cache(void)
{
    g_autofree char *named =
        g_build_filename(g_get_user_cache_dir(), "cpsim", "binaries-1", NULL);
    GStatBuf status;

    if (g_mkdir_with_parents(named, 0700) != 0 ||
        g_lstat(named, &status) != 0 || !S_ISDIR(status.st_mode) ||
        status.st_uid != geteuid() || g_chmod(named, 0700) != 0)
        return NULL;
    return realpath(named, NULL);
}

struct cached {
    const char *path;
    int64_t used_s, bytes;
};

static int compare_newest_first(const void *first, const void *second)
{
    const struct cached *one = first, *other = second;

    return (one->used_s < other->used_s) - (one->used_s > other->used_s);
}

void folders_trim_cache(const char *cache)
{
    g_autoptr(GDir) listing = g_dir_open(cache, 0, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct cached));
    const char *name;
    int64_t bytes = 0;

    while (listing && (name = g_dir_read_name(listing))) {
        char *path = g_build_filename(cache, name, NULL);
        GStatBuf status;

        g_ptr_array_add(paths, path);
        if (g_lstat(path, &status) == 0)
            g_array_append_vals(
                files,
                &(struct cached){path, status.st_mtime,
                                 MAX(status.st_size, status.st_blksize)},
                1);
    }
    g_array_sort(files, compare_newest_first);
    for (guint i = 0; i < files->len; i++) {
        const struct cached *file = &g_array_index(files, struct cached, i);

        bytes += file->bytes;
        if (bytes > CACHE_BYTES)
            g_unlink(file->path);
    }
}
