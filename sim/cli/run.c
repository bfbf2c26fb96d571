/* cpsim run */
#include "analysis/store.h"
#include "devices/load.h"
#include "sim/cli/cli.h"
#include "sim/cli/report.h"
#include "sim/sim.h"
#include "traces/read.h"

struct request {
    char *device, *database;
    GStrv settings;
    gboolean has_no_database, wants_json;
};

static bool check_request(const struct request *request, GStrv words,
                          GError **error)
{
    if (g_strv_length(words) != 1)
        return MISUSE(error,
                      "expected one trace, as in \"cpsim run my.trace -d "
                      "h100\"");
    if (!request->device)
        return MISUSE(error,
                      "no device is named; expected such as \"-d h100\"");
    if (request->database && request->has_no_database)
        return MISUSE(error, "found both --db and --no-db; expected one");
    return true;
}

static struct device *load_device(const struct request *request, GError **error)
{
    g_autoptr(Device) device = device_load(request->device, error);

    for (char **setting = request->settings; device && setting && *setting;
         setting++) {
        if (!device_override(device, *setting, error)) {
            g_prefix_error(error, "--set: ");
            (*error)->code = CPSIM_ERROR_MISUSED;
            return NULL;
        }
    }
    return g_steal_pointer(&device);
}

static bool conclude(const struct request *request,
                     const struct sim_input *input,
                     const struct timeline *timeline, GError **error)
{
    g_autoptr(Summary) summary =
        summary_new(input->launches, input->order, timeline);
    g_autofree char *options =
        request->settings ? g_strjoinv(" ", request->settings) : g_strdup("");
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
    report_warnings(&report);
    return true;
}

static bool simulate(const struct request *request, const char *path,
                     GError **error)
{
    g_autoptr(Device) device = load_device(request, error);
    g_autoptr(Trace) trace =
        device ? trace_read(path, !request->has_no_database, error) : NULL;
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
        {"device", 'd', 0, G_OPTION_ARG_FILENAME, &request.device,
         "A name from \"cpsim devices\", or a device file", "DEVICE"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.settings,
         "Change a figure of the device; may be repeated", "KEY=VALUE"},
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
        check_request(&request, *arguments, error) &&
        simulate(&request, **arguments, error);

    g_free(request.device);
    g_free(request.database);
    g_strfreev(request.settings);
    return is_done;
}
