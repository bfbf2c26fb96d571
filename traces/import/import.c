#include "traces/import/import.h"

#include "traces/import/cliloader.h"
#include "traces/import/kineto.h"

#include <errno.h>
#include <zlib.h>

/* A log opens with a banner or a call, whatever the program printed first. */
static bool is_json(const char *text)
{
    if (g_str_has_prefix(text, "\ufeff"))
        text += strlen("\ufeff");
    text += strspn(text, " \t\r\n");
    if (*text != '{' && *text != '[')
        return false;
    text++;
    text += strspn(text, " \t\r\n");
    return strchr("\"{}]", *text);
}

static bool read_opening(const char *path, char *text, unsigned bytes,
                         GError **error)
{
    gzFile file;

    if (g_file_test(path, G_FILE_TEST_EXISTS) &&
        !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return FAIL(error, "cannot import %s: it is not a plain file", path);
    if (!(file = gzopen(path, "rbe")))
        return FAIL(error, "%s: %s", path, g_strerror(errno));
    gzread(file, text, bytes);
    gzclose(file);
    return true;
}

static bool read_any(struct trace *trace, const char *opening,
                     struct import_gpu *gpu, GError **error)
{
    if (!is_json(opening))
        return cliloader_read(trace, error);
    if (strstr(opening, "\"clintercept_start_time\""))
        return FAIL(error,
                    "%s: this is cliloader's Chrome trace, which has no wait "
                    "lists or buffers; expected its call log. " CLILOADER_HOW,
                    trace->path);
    return kineto_read(trace, gpu, error);
}

struct trace *import_read(const char *path, struct import_gpu *gpu,
                          GError **error)
{
    g_autoptr(Trace) trace = trace_new(path);
    char opening[4096] = "";

    if (!read_opening(path, opening, sizeof opening - 1, error) ||
        !read_any(trace, opening, gpu, error))
        return NULL;
    if (trace->calls->len > TRACE_MAX_CALLS ||
        trace->threads->len > TRACE_MAX_THREADS ||
        trace->devices->len > TRACE_MAX_DEVICES) {
        (void)FAIL(error,
                   "%s: it is over the limit of %d calls, %d threads or %d "
                   "devices; record a shorter stretch",
                   path, TRACE_MAX_CALLS, TRACE_MAX_THREADS, TRACE_MAX_DEVICES);
        return NULL;
    }
    return g_steal_pointer(&trace);
}
