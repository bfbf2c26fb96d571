/* cpsim run */
#include "analysis/store.h"
#include "sim/cli/cli.h"
#include "sim/cli/report.h"
#include "sim/cli/target.h"
#include "sim/sim.h"
#include "traces/read.h"

struct request {
    struct target target;
    char *database;
    gboolean has_no_database, wants_json;
};

static bool check_request(const struct request *request, GError **error)
{
    return !request->database || !request->has_no_database ||
           MISUSE(error, "found both --db and --no-db; expected one");
}

static bool conclude(const struct request *request,
                     const struct sim_input *input,
                     const struct timeline *timeline, GError **error)
{
    g_autoptr(Summary) summary =
        summary_new(input->launches, input->order, timeline);
    g_autofree char *options = target_describe_settings(&request->target);
    struct report report = {
        .run = {input->launches, timeline, summary, options}};

    if (!request->has_no_database) {
        report.database =
            request->database ? request->database : CLI_DEFAULT_DATABASE;
        if (!store_run(report.database, &report.run, &report.id, error))
            return false;
    }
    if (request->wants_json)
        report_as_json(&report);
    else
        report_as_text(&report);
    report_warnings(summary->warnings);
    return true;
}

static bool simulate(const struct request *request, GStrv words, GError **error)
{
    g_autoptr(Device) device = target_load(&request->target, words, error);
    g_autoptr(Trace) trace =
        device ? trace_read(*words, !request->has_no_database, error) : NULL;
    g_autoptr(Launches) launches =
        trace ? launches_new(device, trace, error) : NULL;
    g_autoptr(Order) order = launches ? order_new(trace) : NULL;
    struct sim_input input = {trace, order, device, launches, false};
    g_autoptr(Timeline) timeline = launches ? sim_run(&input, error) : NULL;

    return timeline && conclude(request, &input, timeline, error);
}

bool cli_run(GStrv *arguments, GError **error)
{
    struct request request = {0};
    const GOptionEntry entries[] = {
        TARGET_OPTIONS(&request.target),
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &request.database,
         "Store the run here, not in " CLI_DEFAULT_DATABASE, "FILE"},
        {"no-db", 0, 0, G_OPTION_ARG_NONE, &request.has_no_database,
         "Do not store the run", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &request.wants_json,
         "Print the summary as one JSON object", NULL},
        G_OPTION_ENTRY_NULL};
    bool is_done =
        options_parse("TRACE -d DEVICE",
                      "Simulates a trace, prints a summary and stores the run.",
                      entries, false, arguments, error) &&
        check_request(&request, error) && simulate(&request, *arguments, error);

    target_clear(&request.target);
    g_free(request.database);
    return is_done;
}
