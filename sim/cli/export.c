/* cpsim export */
#include "analysis/export/export.h"
#include "sim/cli/cli.h"
#include "sim/cli/report.h"
#include "sim/cli/target.h"
#include "sim/sim.h"
#include "traces/draft.h"
#include "traces/read.h"

/* Graphviz takes minutes over a few thousand nodes. */
#define USUAL_GRAPH_COMMANDS 100

enum format {
    PERFETTO,
    GRAPHVIZ,
    GOAL
};

struct request {
    struct target target;
    char *output;
    gint64 first, count; /* a count of -1 is not given */
    enum format format;
};

static bool find_format(struct request *request, GError **error)
{
    static const struct {
        const char *ending;
        enum format format;
    } endings[] = {{".json", PERFETTO},
                   {".json.gz", PERFETTO},
                   {".dot", GRAPHVIZ},
                   {".gv", GRAPHVIZ},
                   {".goal", GOAL}};
    g_autofree char *name =
        g_ascii_strdown(request->output ? request->output : "", -1);

    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        request->format = endings[i].format;
        if (g_str_has_suffix(name, endings[i].ending))
            return true;
    }
    return MISUSE(error, "expected -o with a file that ends in .json or "
                         ".json.gz for Perfetto, .dot or .gv for Graphviz, or "
                         ".goal for LogGOPSim");
}

static bool check_request(struct request *request, GStrv words, GError **error)
{
    const struct target *target = &request->target;

    if (g_strv_length(words) != 1)
        return MISUSE(error,
                      "expected one trace, as in \"%s my.trace -d h100 "
                      "-o my.json\"",
                      g_get_prgname());
    if (!find_format(request, error))
        return false;
    if (draft_would_replace(request->output, *words))
        return MISUSE(error, "-o would replace the trace itself; expected "
                             "another file");
    if (request->first < 0 || request->count < -1 || request->count == 0)
        return MISUSE(error, "expected --first from 0 and --count from 1");
    if (request->format == GOAL && (request->first > 0 || request->count > 0))
        return MISUSE(error, "a schedule is of a whole run; expected no "
                             "--first or --count");
    return target->device ||
           !(request->format == GOAL || target->settings || target->what_ifs) ||
           MISUSE(error, "no device is named; expected such as \"-d h100\"");
}

static bool choose_window(const struct request *request,
                          struct export_source *source, GPtrArray *warnings,
                          GError **error)
{
    const struct trace *trace = source->trace;
    bool is_limited = request->count < 0 && request->format == GRAPHVIZ;
    gint64 left = is_limited ? USUAL_GRAPH_COMMANDS : request->count;
    bool has_times = source->timeline != NULL;

    if (trace->calls->len == 0)
        return FAIL(error, "%s has no calls, so there is nothing to export",
                    trace->path);
    if (request->first >= trace->calls->len)
        return FAIL(error,
                    "%s has %u calls, so none has the id %" G_GINT64_FORMAT,
                    trace->path, trace->calls->len, request->first);
    source->first = (uint32_t)request->first;
    for (source->end = source->first; source->end < trace->calls->len;
         source->end++) {
        const struct trace_call *call = TRACE_AT(trace, call, source->end);

        if (trace_is_command(call->op) && left-- == 0)
            break;
        has_times |= trace_is_command(call->op) && call->ran_ns >= 0;
    }
    if (is_limited && source->end < trace->calls->len)
        g_ptr_array_add(warnings,
                        g_strdup_printf("the graph stops after %d commands; "
                                        "--first %u or --count goes on",
                                        USUAL_GRAPH_COMMANDS, source->end));
    return has_times || request->format != PERFETTO ||
           FAIL(error,
                "%s has no recorded times to show; expected such as "
                "\"-d h100\" to predict some",
                trace->path);
}

static void warn_of_range(const struct export_source *source,
                          GPtrArray *warnings)
{
    struct sim_input input = {source->trace, source->order,
                              source->launches->device, source->launches,
                              false};

    range_warn(&input, range_find(&input, source->timeline), warnings);
}

static bool write_file(const struct request *request,
                       struct export_source source, GError **error)
{
    g_autoptr(Summary) summary =
        source.timeline
            ? summary_new(source.launches, source.order, source.timeline)
            : NULL;
    g_autoptr(GPtrArray) warnings =
        summary ? g_ptr_array_ref(summary->warnings)
                : g_ptr_array_new_with_free_func(g_free);
    g_auto(Draft) draft = {0};

    if (summary)
        warn_of_range(&source, warnings);
    else
        summary_add_trace_warnings(source.trace, warnings);
    if (!choose_window(request, &source, warnings, error) ||
        !draft_open(&draft, request->output, error))
        return false;
    if (request->format == PERFETTO)
        export_perfetto(&source, &draft);
    else if (request->format == GRAPHVIZ)
        export_graphviz(&source, draft.file);
    else if (!export_goal(&source, draft.file, error))
        return false;
    report_warnings(warnings);
    return draft_commit(&draft, error);
}

static bool export_trace(const struct request *request, GStrv words,
                         GError **error)
{
    g_autoptr(Trace) trace = trace_read_compact(*words, false, error);
    g_autoptr(Order) order = trace ? order_new(trace) : NULL;

    return trace &&
           write_file(request, (struct export_source){trace, .order = order},
                      error);
}

static bool export_run(const struct request *request, GStrv words,
                       GError **error)
{
    g_autoptr(Device) device = target_load(&request->target, words, error);
    g_autoptr(Trace) trace =
        device
            ? target_read_trace(&request->target, device, *words, false, error)
            : NULL;
    g_autoptr(Launches) launches =
        trace ? launches_new(device, trace, error) : NULL;
    g_autoptr(Order) order = launches ? order_new(trace) : NULL;
    struct sim_input input = {trace, order, device, launches, false};
    g_autoptr(Timeline) timeline = launches ? sim_run(&input, error) : NULL;

    return timeline && write_file(request,
                                  (struct export_source){trace, order, launches,
                                                         timeline, 0, 0},
                                  error);
}

bool cli_export(GStrv *arguments, GError **error)
{
    struct request request = {.count = -1};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request.output,
         "A .json or .json.gz for Perfetto, a .dot for Graphviz, or a .goal "
         "for LogGOPSim",
         "FILE"},
        TARGET_OPTIONS(&request.target),
        {"first", 0, 0, G_OPTION_ARG_INT64, &request.first,
         "Start at the call with this id, as in the database", "ID"},
        {"count", 0, 0, G_OPTION_ARG_INT64, &request.count,
         "Write this many commands; a graph has " G_STRINGIFY(
             USUAL_GRAPH_COMMANDS) " otherwise",
         "N"},
        G_OPTION_ENTRY_NULL};
    bool is_done =
        options_parse("TRACE [-d DEVICE] -o FILE",
                      "Writes a trace, and with a device its run, for another "
                      "tool.",
                      "cpsim export my.trace -d h100 -o perfetto.json", entries,
                      false, arguments, error) &&
        check_request(&request, *arguments, error) &&
        (request.target.device ? export_run : export_trace)(&request,
                                                            *arguments, error);

    target_clear(&request.target);
    g_free(request.output);
    return is_done;
}
