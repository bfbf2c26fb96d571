#include "traces/record/launcher/profiling.h"

#include "traces/options.h"
#include "traces/quantity.h"
#include "traces/record/launcher/folders.h"
#include "traces/record/launcher/supervise.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/statvfs.h>

static bool read_limit(const struct request *request, uint64_t *bytes,
                       GError **error)
{
    const char *text = request->snapshot_limit ? request->snapshot_limit
                                               : REQUEST_DEFAULT_LIMIT;
    double value;

    if (!quantity_parse(text, QUANTITY_SIZE, &value))
        return MISUSE(error, "--snapshot-limit is \"%s\"; expected %s", text,
                      quantity_expected(QUANTITY_SIZE));
    *bytes = (uint64_t)value;
    return true;
}

static bool write_budget(const struct profiling *profiling,
                         uint64_t limit_bytes, GError **error)
{
    g_autofree char *path =
        g_build_filename(profiling->spool_folder, SPOOL_BUDGET, NULL);
    struct spool_budget budget = {.limit_bytes = limit_bytes};
    struct statvfs disk;

    if (statvfs(profiling->draft, &disk) == 0)
        budget.limit_bytes =
            MIN(limit_bytes, disk.f_bavail * disk.f_frsize / 2);
    return g_file_set_contents_full(path, (const char *)&budget, sizeof budget,
                                    G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static void set_variables(const struct profiling *profiling, GStrv *environment)
{
    const struct {
        const char *name, *value;
        bool overrides;
    } variables[] = {
        {SPOOL_INPUTS_VARIABLE, profiling->draft, true},
        {SPOOL_BINARIES_VARIABLE,
         profiling->cache ? profiling->cache : profiling->spool_folder, true},
        /* Their caches may hold binaries from runs without cpsim. */
        {"PYOPENCL_NO_CACHE", "1", false},
        {"OPENCV_OPENCL_CACHE_ENABLE", "0", false},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        *environment =
            g_environ_setenv(*environment, variables[i].name,
                             variables[i].value, variables[i].overrides);
}

bool profiling_prepare(struct profiling *profiling, GStrv *environment,
                       GError **error)
{
    const char *kept = profiling->request->kept_folder;
    g_autofree char *profiler = options_beside_program(REQUEST_PROFILER);
    uint64_t limit_bytes;

    if (!read_limit(profiling->request, &limit_bytes, error))
        return false;
    if (!profiling->request->skips_profile &&
        g_file_test(profiler, G_FILE_TEST_IS_EXECUTABLE))
        profiling->profiler = g_steal_pointer(&profiler);
    *environment = g_environ_unsetenv(*environment, SPOOL_INPUTS_VARIABLE);
    if (!profiling->profiler && !kept)
        return true;
    profiling->is_kept_new = kept && !g_file_test(kept, G_FILE_TEST_EXISTS);
    profiling->draft =
        folders_new_draft(kept ? kept : profiling->spool_folder, error);
    if (!profiling->draft || !write_budget(profiling, limit_bytes, error))
        return false;
    profiling->cache = folders_open_cache();
    set_variables(profiling, environment);
    return true;
}

static void report_shortage(const struct profiling *profiling)
{
    g_autofree char *path =
        g_build_filename(profiling->spool_folder, SPOOL_BUDGET, NULL);
    g_autofree char *contents = NULL;
    gsize bytes;

    if (g_file_get_contents(path, &contents, &bytes, NULL) &&
        bytes == sizeof(struct spool_budget) &&
        ((struct spool_budget *)contents)->has_run_out)
        fputs("cpsim: warning: there was no room for the contents of some "
              "buffers; raise --snapshot-limit, or free disk space\n",
              stderr);
}

static void explain_absence(const struct request *request)
{
    if (request->kept_folder)
        fprintf(stderr,
                "cpsim: to add kernel profiles, run \"cpsim profile %s %s\" "
                "where cpsim has its profiler\n",
                request->output, request->kept_folder);
    else if (!request->skips_profile)
        fputs("cpsim: there is no profiler here; for kernel profiles, record "
              "with \"--keep-inputs DIR\" and run \"cpsim profile TRACE DIR\" "
              "elsewhere\n",
              stderr);
}

static void run_profiler(const struct profiling *profiling)
{
    g_autofree char *trace =
        g_strconcat(*profiling->request->output == '-' ? "./" : "",
                    profiling->request->output, NULL);
    g_autofree char *folder = g_path_get_dirname(profiling->draft);
    char *arguments[] = {profiling->profiler, trace, folder, NULL};
    /* So its own files go too, however it ends. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR",
                                                 profiling->spool_folder, TRUE);
    g_autoptr(GError) error = NULL;

    if (!supervise_helper(arguments, environment, &error))
        fprintf(stderr, "cpsim: warning: the kernels were not profiled: %s\n",
                error->message);
}

bool profiling_finish(const struct profiling *profiling,
                      struct collector *collector, const struct trace *trace,
                      GError **error)
{
    g_autoptr(GError) problem = NULL;

    if (profiling->draft && !(collect_finish(collector, trace, &problem) &&
                              folders_publish(profiling->draft, &problem))) {
        if (profiling->request->kept_folder)
            return FAIL(error, "cannot keep the inputs: %s", problem->message);
        fprintf(stderr, "cpsim: warning: the kernels were not profiled: %s\n",
                problem->message);
        return true;
    }
    if (trace->launches->len == 0)
        return true;
    report_shortage(profiling);
    if (profiling->profiler)
        run_profiler(profiling);
    else
        explain_absence(profiling->request);
    return true;
}

void profiling_clean_up(const struct profiling *profiling)
{
    if (profiling->draft)
        folders_remove(profiling->draft);
    /* This fails if it holds anything. */
    if (profiling->is_kept_new)
        g_rmdir(profiling->request->kept_folder);
    if (profiling->cache)
        folders_trim_cache(profiling->cache);
}
