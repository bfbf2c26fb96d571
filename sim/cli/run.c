/* cpsim run */
#include "sim/cli/scene.h"
#include "sim/cli/storage.h"
#include "traces/draft.h"
#include "traces/write.h"

struct request {
    struct target target;
    struct storage storage;
    char *saved_trace;
    gboolean wants_json;
};

static bool check_request(const struct request *request, GStrv words,
                          GError **error)
{
    if (request->saved_trace && *words &&
        draft_would_replace(request->saved_trace, *words))
        return MISUSE(error, "--save-trace would replace the trace itself; "
                             "expected another file");
    return storage_check(&request->storage, error);
}

static bool conclude(const struct request *request, struct scene *scene,
                     const struct timeline *timeline, GError **error)
{
    g_autoptr(Summary) summary =
        summary_new(scene->launches, scene->order, timeline);
    g_autofree char *options = target_describe_settings(&request->target);
    struct report report = {
        .run = {scene->launches, timeline, summary, options}};

    scene_warn(scene, timeline, summary);
    if (request->saved_trace &&
        !trace_write(scene->trace, request->saved_trace, error))
        return false;
    if (!storage_keep(&request->storage, &report, error))
        return false;
    if (request->wants_json)
        report_as_json(&report);
    else
        report_as_text(&report);
    report_warnings(summary->warnings);
    return true;
}

static bool simulate(const struct request *request, GStrv words, GError **error)
{
    g_auto(Scene) scene = {0};
    g_autoptr(Timeline) timeline = scene_load(&scene, &request->target, words,
                                              !request->storage.is_off, error)
                                       ? scene_simulate(&scene, error)
                                       : NULL;

    return timeline && conclude(request, &scene, timeline, error);
}

bool cli_run(GStrv *arguments, GError **error)
{
    struct request request = {0};
    const GOptionEntry entries[] = {
        TARGET_OPTIONS(&request.target),
        STORAGE_OPTIONS(&request.storage),
        {"save-trace", 0, 0, G_OPTION_ARG_FILENAME, &request.saved_trace,
         "Write the trace as --what-if has rewritten it", "FILE"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &request.wants_json,
         "Print the summary as one JSON object", NULL},
        G_OPTION_ENTRY_NULL};
    bool is_done =
        options_parse("TRACE -d DEVICE",
                      "Simulates a trace, prints a summary and stores the run.",
                      "cpsim run my.trace -d h100 --set compute.units=66",
                      entries, false, arguments, error) &&
        check_request(&request, *arguments, error) &&
        simulate(&request, *arguments, error);

    target_clear(&request.target);
    g_free(request.storage.database);
    g_free(request.saved_trace);
    return is_done;
}
