/* cpsim validate */
#include "analysis/figures/figures.h"
#include "analysis/figures/gnuplot.h"
#include "analysis/validation/observed.h"
#include "devices/load.h"
#include "models/replay.h"
#include "sim/cli/comparison_report.h"
#include "sim/cli/storage.h"
#include "sim/cli/target.h"
#include "sim/sim.h"
#include "traces/read.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

struct request {
    struct target target;
    struct storage storage;
    struct comparison_request comparison;
    char *figure;
    gboolean uses_profiles, wants_json;
};

static struct device *find_device(struct request *request, GStrv words,
                                  const struct trace *trace, GError **error)
{
    const char *model = observed_model(trace, error);
    g_autoptr(Device) device = NULL;

    if (!model)
        return NULL;
    if (!request->target.device)
        request->target.device = replay_machine(trace);
    if (!request->target.device) {
        g_autoptr(Device) shipped = device_load_model(model);

        request->target.device = shipped ? g_strdup(shipped->name) : NULL;
    }
    if (request->target.device &&
        !(device = target_load(&request->target, words, error)))
        return NULL;
    if (device && g_strcmp0(device->model, model) == 0)
        return g_steal_pointer(&device);
    (void)FAIL(error,
               "%s was recorded on \"%s\"; expected -d with a device file of "
               "that model, "
               "which \"cpsim calibrate\" writes",
               trace->path, model);
    return NULL;
}

static bool store(struct request *request, const struct sim_input *input,
                  const struct timeline *timeline, enum store_kind kind,
                  GError **error)
{
    g_autoptr(Summary) summary =
        summary_new(input->launches, input->order, timeline);
    g_autofree char *settings = target_describe_settings(&request->target);
    g_autofree char *options = g_strconcat(
        request->uses_profiles ? OBSERVED_PROFILES_OPTION : OBSERVED_OPTION,
        *settings ? " " : "", settings, NULL);
    struct store_run run = {.launches = input->launches,
                            .timeline = timeline,
                            .summary = summary,
                            .options = kind == STORE_MEASURED ? "" : options,
                            .kind = kind};

    return store_run(request->comparison.database, &run,
                     &request->comparison.runs[kind == STORE_SIMULATED], error);
}

static bool replay(struct request *request, struct trace *trace,
                   const struct device *device, GError **error)
{
    g_autoptr(Timeline) measured = observed_timeline(trace);
    g_autoptr(Order) order = order_new(trace);
    g_autoptr(Launches) launches = NULL;
    g_autoptr(Timeline) predicted = NULL;
    struct sim_input input = {.trace = trace, .order = order, .device = device};

    observed_rewrite(trace, request->uses_profiles);
    input.launches = launches = launches_new(device, trace, error);
    predicted = launches ? sim_run(&input, error) : NULL;
    if (!predicted)
        return false;
    observed_align(device, trace, predicted, measured);
    return store(request, &input, measured, STORE_MEASURED, error) &&
           store(request, &input, predicted, STORE_SIMULATED, error);
}

static bool conclude(const struct request *request, const struct trace *trace,
                     GError **error)
{
    g_autoptr(Comparison) comparison =
        comparison_new(&request->comparison, error);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

    if (!comparison || (request->figure &&
                        !figures_draw_validation(request->comparison.database,
                                                 comparison->runs[0].id,
                                                 comparison->runs[1].id,
                                                 request->figure, error)))
        return false;
    if (request->wants_json) {
        comparison_print_json(comparison);
    } else {
        printf("%s on %s, with the recorder's events and %s kernel times\n",
               trace->path, comparison->runs[1].device,
               request->uses_profiles ? "modelled" : "measured");
        comparison_print_text(comparison,
                              (const char *const[]){"measured", "predicted"});
        if (!request->storage.is_off)
            printf("\nStored as runs %" PRId64 " and %" PRId64
                   " in %s; \"cpsim plot validation\" draws them\n",
                   comparison->runs[0].id, comparison->runs[1].id,
                   request->comparison.database);
    }
    summary_add_trace_warnings(trace, warnings);
    report_warnings(warnings);
    return true;
}

/* The comparison is one of stored runs, so with --no-db they are stored for a
 * moment. */
static bool validate(struct request *request, GStrv words, GError **error)
{
    g_autoptr(Trace) trace = trace_read_compact(*words, true, error);
    g_autoptr(Device) device =
        trace ? find_device(request, words, trace, error) : NULL;
    g_autofree char *scratch = NULL;
    bool is_done;

    if (!device ||
        (request->storage.is_off &&
         close(g_file_open_tmp("cpsim-XXXXXX.db", &scratch, error)) != 0))
        return false;
    request->comparison.database = scratch ? scratch
                                   : request->storage.database
                                       ? request->storage.database
                                       : CLI_DEFAULT_DATABASE;
    is_done = replay(request, trace, device, error) &&
              conclude(request, trace, error);
    if (scratch)
        g_unlink(scratch);
    return is_done;
}

static bool check_request(const struct request *request, GStrv words,
                          GError **error)
{
    if (g_strv_length(words) != 1)
        return MISUSE(error, "expected one recorded trace");
    return storage_check(&request->storage, error) &&
           (!request->figure || gnuplot_check_path(request->figure, error));
}

bool cli_validate(GStrv *arguments, GError **error)
{
    struct request request = {0};
    const GOptionEntry entries[] = {
        DEVICE_OPTIONS(&request.target),
        {"profiles", 0, 0, G_OPTION_ARG_NONE, &request.uses_profiles,
         "Time kernels by their profiles, to test the kernel model too", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request.figure,
         "Plot predicted against measured: a .pdf, .svg or .png", "FILE"},
        COMPARISON_OPTIONS(&request.comparison, &request.wants_json),
        STORAGE_OPTIONS(&request.storage),
        G_OPTION_ENTRY_NULL};
    bool is_done = options_parse("TRACE [-d DEVICE]",
                                 "Replays a trace on the device that it was "
                                 "recorded on, and compares the "
                                 "prediction with the recorded times.",
                                 "cpsim validate my.trace", entries, false,
                                 arguments, error) &&
                   check_request(&request, *arguments, error) &&
                   validate(&request, *arguments, error);

    target_clear(&request.target);
    g_free(request.storage.database);
    g_free(request.figure);
    g_free((char *)request.comparison.from);
    g_free((char *)request.comparison.to);
    return is_done;
}
