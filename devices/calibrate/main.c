/* cpsim-calibrate: measures an OpenCL device and writes its device file. It
 * needs nothing of the simulator, so it also builds on a bare GPU node. */
#include "devices/calibrate/choice.h"
#include "devices/calibrate/derive.h"
#include "devices/calibrate/experiments.h"
#include "devices/calibrate/schedule.h"
#include "traces/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_LIMIT_S 115

struct request {
    char *output, *rows, *device, *binaries_folder;
    gboolean lists, is_all, is_quick;
    int limit_s;
    GStrv from, names;
};

/* With links followed, so that a file is replaced and not a link to it. */
static char *resolve(const char *path)
{
    char *real = realpath(path, NULL);

    return real ? real : g_canonicalize_filename(path, NULL);
}

static bool is_same_file(const char *one, const char *other)
{
    g_autofree char *first = one ? resolve(one) : NULL;
    g_autofree char *second = other ? resolve(other) : NULL;

    return first && g_strcmp0(first, second) == 0;
}

/* Before measuring, so that a slip of the hand does not cost two minutes. */
static bool check_writable(const char *path, GError **error)
{
    g_autofree char *real = path ? resolve(path) : NULL;
    g_autofree char *folder = real ? g_path_get_dirname(real) : NULL;
    g_autofree char *inside = g_strconcat(folder, "/.", NULL);

    if (!path)
        return true;
    if (g_file_test(real, G_FILE_TEST_EXISTS) &&
        !g_file_test(real, G_FILE_TEST_IS_REGULAR))
        return FAIL(error, "cannot write %s: it is not a plain file", path);
    return access(inside, W_OK) == 0 ||
           FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
}

static bool check(const struct request *request, GError **error)
{
    const char *folder = request->binaries_folder;
    bool is_clash = is_same_file(request->output, request->rows);

    if (!schedule_check_names((const char *const *)request->names, error))
        return false;
    if (!request->output && !request->rows)
        return MISUSE(error, "expected -o FILE, --rows FILE or --list");
    if (request->limit_s < 1)
        return MISUSE(error, "--time-limit is %d; expected at least 1",
                      request->limit_s);
    if (request->from &&
        (request->device || folder || request->is_all || *request->names))
        return MISUSE(
            error,
            "--from measures nothing; expected only -o and --rows with it");
    if (request->is_quick && (request->output || request->is_all))
        return MISUSE(
            error, "--quick is no measurement; expected neither -o nor --all");
    for (GStrv from = request->from; from && *from; from++)
        is_clash |= is_same_file(request->output, *from);
    if (is_clash)
        return MISUSE(error, "%s would hold both the rows and the device file",
                      request->output);
    if (!check_writable(request->output, error) ||
        !check_writable(request->rows, error))
        return false;
    return !folder || g_mkdir_with_parents(folder, 0777) == 0 ||
           FAIL(error, "cannot create %s: %s", folder, g_strerror(errno));
}

static bool save(const char *path, const char *text, GError **error)
{
    g_autofree char *real = resolve(path);

    return g_file_set_contents(real, text, -1, error);
}

static bool save_device(const char *path, const struct rows *rows,
                        GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);
    char *extension = strrchr(name, '.');
    g_autofree char *text = NULL;
    struct derive_tally tally;

    if (extension && extension != name)
        *extension = '\0';
    text = derive_file(rows, name, &tally, error);
    if (!text || !save(path, text, error))
        return false;
    printf("Wrote %s for %s: %u figures measured, %u assumed.\n", path,
           rows_text(rows, "device", "name"), tally.measured, tally.assumed);
    return true;
}

static bool save_results(const struct request *request, const struct rows *rows,
                         GError **error)
{
    g_autofree char *csv = rows_format(rows);

    return (!request->rows || save(request->rows, csv, error)) &&
           (!request->output || save_device(request->output, rows, error));
}

static bool measure(const struct request *request, GError **error)
{
    gint64 start_us = g_get_monotonic_time();
    g_autoptr(Rows) rows = rows_new();
    struct bench bench = {.depth = request->is_quick ? BENCH_QUICK
                                   : request->is_all ? BENCH_ALL
                                                     : BENCH_NEEDED,
                          .binaries_folder = request->binaries_folder,
                          .rows = rows,
                          .device = choice_find(request->device, error)};
    bool has_ended, is_saved;

    if (!bench.device)
        return false;
    bench_open(&bench);
    if (bench.error) {
        g_propagate_error(error, g_steal_pointer(&bench.error));
        bench_close(&bench);
        return false;
    }
    describe_device(&bench);
    fprintf(stderr, "Measuring %s, for at most %d s.\n",
            rows_text(rows, "device", "name"), request->limit_s);
    has_ended =
        schedule_run(&bench, (const char *const *)request->names, start_us,
                     start_us + (gint64)request->limit_s * G_USEC_PER_SEC);
    is_saved = save_results(request, rows, error);
    if (!has_ended) {
        fflush(stdout);
        _exit(is_saved ? 0 : options_report(*error));
    }
    bench_close(&bench);
    return is_saved;
}

static bool recall(const struct request *request, GError **error)
{
    g_autoptr(Rows) all = rows_new();
    g_autoptr(Rows) medians = NULL;

    for (GStrv from = request->from; *from; from++)
        if (!rows_read(all, *from, error))
            return false;
    medians = rows_medians(all);
    return save_results(request, medians, error);
}

static bool serve(const struct request *request, GError **error)
{
    g_autofree char *list = NULL;

    if (request->lists) {
        list = choice_list(error);
        return list && ((puts(list) >= 0 && fflush(stdout) == 0) ||
                        FAIL(error, "cannot write the list"));
    }
    return check(request, error) &&
           (request->from ? recall : measure)(request, error);
}

int main(int argc, char **argv)
{
    /* It lasts as long as the process. */
    static struct request request = {.limit_s = DEFAULT_LIMIT_S};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request.output,
         "Write the device file here", "FILE"},
        {"list", 0, 0, G_OPTION_ARG_NONE, &request.lists,
         "List this machine's OpenCL devices", NULL},
        {"device", 'd', 0, G_OPTION_ARG_FILENAME, &request.device,
         "Measure this one instead of the first GPU: its number in the list, "
         "or part of its name",
         "DEVICE"},
        {"time-limit", 0, 0, G_OPTION_ARG_INT, &request.limit_s,
         "Stop after so long; by default " G_STRINGIFY(DEFAULT_LIMIT_S),
         "SECONDS"},
        {"rows", 0, 0, G_OPTION_ARG_FILENAME, &request.rows,
         "Write what the experiments found here, as CSV", "FILE"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.from,
         "Use these saved rows instead of a device; of several files, the "
         "medians",
         "FILE"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &request.is_all,
         "Also measure the rows that no key needs", NULL},
        {"quick", 0, 0, G_OPTION_ARG_NONE, &request.is_quick,
         "Only try each experiment, on little data", NULL},
        {"save-binaries", 0, 0, G_OPTION_ARG_FILENAME, &request.binaries_folder,
         "Save what the driver compiles, as DIR/EXPERIMENT.bin", "DIR"},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GError) error = NULL;

    (void)argc;
    request.names = g_strdupv(argv);
    if (!options_parse("-o FILE [EXPERIMENT...]",
                       "Measures an OpenCL device and writes its device file.",
                       "cpsim calibrate -o mine.ini", entries, false,
                       &request.names, &error) ||
        !serve(&request, &error))
        return options_report(error);
    return 0;
}
