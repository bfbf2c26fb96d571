/* cpsim explain */
#include "sim/cli/explain_report.h"
#include "sim/cli/scene.h"
#include "sim/cli/storage.h"

#define MAX_LEAD_UP_STEPS 8

struct request {
    struct target target;
    struct storage storage;
    char *command;
    gboolean wants_json;
};

GArray *explain_lead_up(const struct explanation *explanation, uint32_t call)
{
    GArray *steps;

    if (explanation->run.timeline->calls[call].outcome == TIMELINE_NEVER_RAN)
        return g_array_new(FALSE, FALSE, sizeof(struct path_segment));
    steps = path_find(&explanation->run, explanation->jobs, call);
    if (steps->len > MAX_LEAD_UP_STEPS)
        g_array_remove_range(steps, 0, steps->len - MAX_LEAD_UP_STEPS);
    return steps;
}

int64_t explain_critical_ns(const struct explanation *explanation,
                            uint32_t call)
{
    int64_t time_ns = 0;

    for (guint i = 0; i < explanation->path->len; i++) {
        const struct path_segment *segment =
            &g_array_index(explanation->path, struct path_segment, i);

        if (segment->call == call)
            time_ns += segment->end_ns - segment->start_ns;
    }
    return time_ns;
}

/* By its id, or else the first call with that name. */
static bool find_call(const struct trace *trace, const char *word,
                      uint32_t *call, GError **error)
{
    guint64 id = TRACE_NONE;

    *call = TRACE_NONE;
    if (!word)
        return true;
    g_ascii_string_to_unsigned(word + (*word == '#'), 10, 0, TRACE_NONE, &id,
                               NULL);
    for (*call = 0; *call < trace->calls->len; ++*call)
        if (*call == id ||
            g_strcmp0(trace_label_of(trace, TRACE_AT(trace, call, *call)),
                      word) == 0)
            return true;
    return MISUSE(error,
                  "--command is \"%s\"; expected an id below %u, or a name "
                  "that the trace gives a call",
                  word, trace->calls->len);
}

static bool conclude(const struct request *request, struct scene *scene,
                     uint32_t call, GError **error)
{
    g_autoptr(Timeline) timeline = scene_simulate(scene, error);
    g_autoptr(Explanation) explanation =
        timeline
            ? explanation_new(scene->launches, scene->order, timeline, error)
            : NULL;
    g_autoptr(Summary) summary =
        explanation ? summary_new(scene->launches, scene->order, timeline)
                    : NULL;
    g_autofree char *options = target_describe_settings(&request->target);
    struct report report = {.run = {scene->launches, timeline, summary, options,
                                    STORE_SIMULATED, explanation}};

    if (!summary)
        return false;
    /* Commands that race have no order for the ladder to keep. */
    scene_warn(scene, timeline, summary);
    if (trace_lacks_buffers(scene->trace))
        g_ptr_array_add(
            summary->warnings,
            g_strdup("the trace does not say what memory its commands touch, "
                     "so the rung of true data dependencies is only an upper "
                     "bound, and no call is weighed"));
    if (!storage_keep(&request->storage, &report, error))
        return false;
    (request->wants_json ? explain_as_json : explain_as_text)(&report, call);
    report_warnings(summary->warnings);
    return true;
}

static bool explain(const struct request *request, GStrv words, GError **error)
{
    g_auto(Scene) scene = {0};
    uint32_t call;

    return scene_load(&scene, &request->target, words, !request->storage.is_off,
                      error) &&
           find_call(scene.trace, request->command, &call, error) &&
           conclude(request, &scene, call, error);
}

bool cli_explain(GStrv *arguments, GError **error)
{
    struct request request = {0};
    const GOptionEntry entries[] = {
        TARGET_OPTIONS(&request.target),
        STORAGE_OPTIONS(&request.storage),
        {"command", 0, 0, G_OPTION_ARG_FILENAME, &request.command,
         "Explain one call, by its id or its name in the trace", "ID"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &request.wants_json,
         "Print one JSON object", NULL},
        G_OPTION_ENTRY_NULL};
    bool is_done =
        options_parse("TRACE -d DEVICE",
                      "Says why a trace takes as long as it does, and what "
                      "less order would gain. Stores the run.",
                      "cpsim explain my.trace -d h100", entries, false,
                      arguments, error) &&
        storage_check(&request.storage, error) &&
        explain(&request, *arguments, error);

    target_clear(&request.target);
    g_free(request.storage.database);
    g_free(request.command);
    return is_done;
}
