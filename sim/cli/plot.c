/* cpsim plot */
#include "analysis/plot_timeline.h"
#include "sim/cli/cli.h"
#include "traces/quantity.h"

#include <string.h>

#define MAX_RUNS 8

struct request {
    char *database, *figure, *from, *to;
    GStrv runs;
};

static bool parse(const char *option, const char *text, enum quantity quantity,
                  double *value, GError **error)
{
    *value = -1;
    return !text || quantity_parse(text, quantity, value) ||
           MISUSE(error, "%s is \"%s\"; expected %s", option, text,
                  quantity_expected(quantity));
}

static bool parse_runs(GStrv options, int64_t *runs, size_t *count,
                       GError **error)
{
    g_autofree char *joined = options ? g_strjoinv(",", options) : NULL;
    g_auto(GStrv) texts = g_strsplit(joined ? joined : "0", ",", -1);

    *count = g_strv_length(texts);
    if (*count < 1 || *count > MAX_RUNS)
        return MISUSE(error, "expected from 1 to %d runs", MAX_RUNS);
    for (size_t i = 0; i < *count; i++) {
        double id;

        if (!parse("--run", g_strstrip(texts[i]), QUANTITY_COUNT, &id, error))
            return false;
        runs[i] = (int64_t)id;
    }
    return true;
}

static bool draw(const struct request *request, GStrv words, GError **error)
{
    int64_t runs[MAX_RUNS];
    struct plot_timeline plot = {.database_path = request->database
                                                      ? request->database
                                                      : CLI_DEFAULT_DATABASE,
                                 .figure_path = request->figure,
                                 .runs = runs};

    if (g_strv_length(words) != 1 || strcmp(words[0], "timeline") != 0)
        return MISUSE(error, "expected one kind of figure: timeline");
    if (!request->figure)
        return MISUSE(error,
                      "no file is named; expected such as \"-o run.pdf\"");
    return parse_runs(request->runs, runs, &plot.run_count, error) &&
           parse("--from", request->from, QUANTITY_TIME, &plot.from_ns,
                 error) &&
           parse("--to", request->to, QUANTITY_TIME, &plot.to_ns, error) &&
           plot_timeline(&plot, error);
}

bool cli_plot(GStrv *arguments, GError **error)
{
    struct request request = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request.figure,
         "The figure: a .pdf, .svg or .png", "FILE"},
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &request.database,
         "Read runs from here, not from " CLI_DEFAULT_DATABASE, "FILE"},
        {"run", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.runs,
         "The runs to draw, not the latest", "ID,ID..."},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &request.from,
         "Start at this time of the run, such as 2ms", "TIME"},
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &request.to,
         "End at this time of the run", "TIME"},
        G_OPTION_ENTRY_NULL};
    bool is_done =
        options_parse("timeline -o FILE",
                      "Draws the host threads, queues and engines of "
                      "stored runs.",
                      entries, false, arguments, error) &&
        draw(&request, *arguments, error);

    g_free(request.database);
    g_free(request.figure);
    g_free(request.from);
    g_free(request.to);
    g_strfreev(request.runs);
    return is_done;
}
