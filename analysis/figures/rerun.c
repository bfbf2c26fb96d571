#include "analysis/figures/rerun.h"

#include "analysis/trust.h"
#include "analysis/validation/observed.h"
#include "analysis/what_if/what_if.h"
#include "devices/load.h"
#include "sim/sim.h"
#include "traces/read.h"

#include <inttypes.h>
#include <string.h>

#define WHAT_IF " what-if="

void rerun_free(struct rerun *rerun)
{
    if (!rerun)
        return;
    explanation_free(rerun->explanation);
    summary_free(rerun->summary);
    timeline_free(rerun->timeline);
    launches_free(rerun->launches);
    order_free(rerun->order);
    trace_free(rerun->trace);
    device_free(rerun->device);
    g_free(rerun);
}

/* The path is as it was typed, so it may start at the database's folder. */
static struct trace *read_trace(const struct stored *run, GError **error)
{
    g_autofree char *folder =
        g_path_get_dirname(sqlite3_db_filename(run->home, "main"));
    g_autofree char *beside = g_canonicalize_filename(run->trace, folder);
    const char *paths[] = {run->trace, beside};
    bool is_found = false;

    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(Trace) trace = NULL;

        if (!g_file_test(paths[i], G_FILE_TEST_IS_REGULAR))
            continue;
        is_found = true;
        trace = trace_read_compact(paths[i], true, NULL);
        if (trace && strcmp(trace->sha256, run->sha256) == 0)
            return g_steal_pointer(&trace);
    }
    (void)FAIL(error, "%s %s", run->trace,
               is_found ? "has changed" : "is not here");
    return NULL;
}

static bool set_parameters(struct device *device, const struct stored *run,
                           GError **error)
{

    g_autoptr(sqlite3_stmt) row = database_prepare(
        run->home,
        "SELECT key, value, origin, source FROM parameters WHERE run = ?1",
        run->id, error);

    while (database_next(row, error))
        device_set(device,
                   (struct device_setting){stored_text(row, 0),
                                           stored_text(row, 1),
                                           g_intern_string(stored_text(row, 2)),
                                           stored_text(row, 3)},
                   error);
    return !*error;
}

/* The parameters hold every figure, but recorded kernel times are scaled from
 * the GPU as it was before any changes. So they go on top of the device of the
 * run's name, or else of the catalogue's device of the same GPU. */
static struct device *load_device(const struct stored *run, GError **error)
{
    g_autofree char *file = g_strconcat(run->device, ".ini", NULL);
    g_autoptr(Device) device = device_load(run->device, NULL);

    if (!device)
        device = device_load(file, NULL);
    if (!device && run->model)
        device = device_load_model(run->model);
    if (!device && (device = device_load("h100", error)))
        device->model = NULL;
    if (!device || !set_parameters(device, run, error))
        return NULL;
    device->name = g_string_chunk_insert(device->strings, run->device);
    return g_steal_pointer(&device);
}

/* The rewrites come last among the options. */
static bool rewrite(struct rerun *rerun, const char *options, GError **error)
{
    g_autofree char *spaced = g_strconcat(" ", options, NULL);
    g_auto(GStrv) parts = g_strsplit(spaced, WHAT_IF, -1);
    g_autoptr(WhatIf) what_if =
        what_if_parse((const char *const *)parts + 1, error);

    if (g_str_has_prefix(options, OBSERVED_OPTION))
        observed_rewrite(rerun->trace,
                         g_str_has_prefix(options, OBSERVED_PROFILES_OPTION));
    return what_if && what_if_apply(what_if, rerun->trace, rerun->device,
                                    (struct what_if_log){NULL, NULL}, error);
}

static bool simulate(struct rerun *rerun, const struct stored *run,
                     GError **error)
{
    rerun->trace = read_trace(run, error);
    if (rerun->trace)
        rerun->device = load_device(run, error);
    if (rerun->device && rewrite(rerun, run->options, error))
        rerun->launches = launches_new(rerun->device, rerun->trace, error);
    if (!rerun->launches)
        return false;
    rerun->order = order_new(rerun->trace);
    rerun->timeline =
        sim_run(&(struct sim_input){rerun->trace, rerun->order, rerun->device,
                                    rerun->launches, false},
                error);
    if (!rerun->timeline)
        return false;
    /* A guess at which GPU it is must not pass for a validated one. */
    if (strcmp(run->trust, trust_level_key(TRUST_UNVALIDATED)) == 0)
        rerun->device->model = NULL;
    rerun->summary =
        summary_new(rerun->launches, rerun->order, rerun->timeline);
    return rerun->timeline->makespan_ns == run->makespan_ns ||
           FAIL(error, "it now takes %" PRId64 " ns, not %" PRId64,
                rerun->timeline->makespan_ns, run->makespan_ns);
}

struct rerun *rerun_new(const struct stored *run, GError **error)
{
    g_autoptr(GError) cause = NULL;
    struct rerun *rerun;

    if (run->is_measured) {
        (void)FAIL(error,
                   "run %" PRId64 " is measured, so it has only the times of "
                   "its commands; expected a simulated run",
                   run->id);
        return NULL;
    }
    rerun = g_new0(struct rerun, 1);
    if (simulate(rerun, run, &cause))
        return rerun;
    rerun_free(rerun);
    (void)FAIL(error,
               "run %" PRId64 " must be simulated again for this, but %s; go "
               "to the folder where it was made, or store it anew with "
               "\"cpsim explain %s -d %s\"%s%s",
               run->id, cause->message, run->trace, run->device,
               *run->options ? " and the options " : "", run->options);
    return NULL;
}
