#include "traces/write.h"

#include "traces/format.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

/* Opens a new file beside `path`, where a rename can reach it. */
static int open_draft(const char *path, char **draft, GError **error)
{
    int file;

    *draft = g_strconcat(path, ".XXXXXX", NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS) &&
        !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        (void)FAIL(error, "cannot write %s: it is not a plain file", path);
        return -1;
    }
    file = g_mkstemp_full(*draft, O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0)
        (void)FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    return file;
}

bool trace_can_write(const char *path, GError **error)
{
    g_autofree char *draft = NULL;
    int file = open_draft(path, &draft, error);

    if (file < 0)
        return false;
    close(file);
    unlink(draft);
    return true;
}

bool trace_write(const struct trace *trace, const char *path, GError **error)
{
    g_autoptr(GString) text = trace_format(trace);
    g_autofree char *draft = NULL;
    int file = open_draft(path, &draft, error);
    gzFile stream;
    bool is_whole;

    if (file < 0)
        return false;
    stream = gzdopen(file, g_str_has_suffix(path, ".gz") ? "wb" : "wbT");
    is_whole = gzfwrite(text->str, 1, text->len, stream) == text->len;
    if (gzclose(stream) == Z_OK && is_whole && rename(draft, path) == 0)
        return true;
    (void)FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    unlink(draft);
    return false;
}
