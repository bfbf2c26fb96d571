/* The report of one run. */
#include "analysis/check/check.h"
#include "analysis/figures/rerun.h"
#include "analysis/figures/text.h"
#include "analysis/trust.h"
#include "sim/cli/html_page.h"

#include <inttypes.h>
#include <string.h>

#define MAX_FINDINGS 10
/* A smaller share of the total is not worth a word. */
#define LEAST_SHARE 0.005

/* All but the run is NULL if it cannot be simulated again. */
struct facts {
    struct stored *run;
    const struct rerun *rerun;
    struct findings *findings;
    struct advice *advice;
    const GError *why_no_rerun, *why_no_advice;
};

static void add_parts(struct page *page, const struct explanation *explanation)
{
    double total_ns = (double)MAX(1, explanation->run.timeline->makespan_ns);
    bool is_told[EXPLANATION_PARTS] = {false};

    for (int rank = 0; rank < EXPLANATION_PARTS; rank++) {
        enum explanation_part top = EXPLANATION_PARTS;

        for (enum explanation_part i = 0; i < EXPLANATION_PARTS; i++)
            if (!is_told[i] &&
                (top == EXPLANATION_PARTS ||
                 explanation->parts_ns[i] > explanation->parts_ns[top]))
                top = i;
        if ((double)explanation->parts_ns[top] < LEAST_SHARE * total_ns)
            return;
        is_told[top] = true;
        page_add(page, "%s %.0f%% %s", rank ? "," : ":",
                 100 * (double)explanation->parts_ns[top] / total_ns,
                 explanation_part_words(top));
    }
}

static void add_prospects(struct page *page, const struct facts *facts)
{
    const int64_t *rungs_ns = facts->rerun->explanation->ladder.times_ns;
    const GPtrArray *items = facts->advice ? facts->advice->items : NULL;
    const struct advice_item *best =
        items && items->len ? items->pdata[0] : NULL;
    double enough_ns = (1 - LEAST_SHARE) * (double)rungs_ns[LADDER_RECORDED];

    if ((double)rungs_ns[LADDER_SPECIFICATION] < enough_ns)
        page_add(page,
                 "<p>Under a driver that adds no order it would take %s.</p>\n",
                 text_time((double)rungs_ns[LADDER_SPECIFICATION]).text);
    if (best && !best->condition)
        page_add(page, "<p>The best safe change brings it to %s. %s.</p>\n",
                 text_time((double)best->makespan_ns).text, best->summary);
    else if ((double)rungs_ns[LADDER_DATA] >= enough_ns)
        page_add(page, "<p>Less order would gain next to nothing.</p>\n");
}

static struct trust assess(const struct rerun *rerun)
{
    return trust_assess(rerun->launches, rerun->timeline, rerun->summary);
}

static void add_answer(struct page *page, const struct facts *facts)
{
    const struct rerun *rerun = facts->rerun;

    page_add(page, "<section id=\"answer\">\n<p>It takes %s",
             text_time((double)facts->run->makespan_ns).text);
    if (rerun)
        add_parts(page, rerun->explanation);
    page_add(page, ".</p>\n");
    if (rerun) {
        struct trust trust = assess(rerun);
        g_autofree char *words = trust_describe(&trust);
        uint32_t errors = facts->findings->counts[FINDING_ERROR];

        if (errors > 0)
            page_add(
                page,
                "<p class=\"warning\">The program has <a href=\"#faults\">%u "
                "error%s</a> of synchronisation.</p>\n",
                errors, errors == 1 ? "" : "s");
        add_prospects(page, facts);
        page_add(page, "<p><a href=\"#trust\">This prediction</a> is %s.</p>\n",
                 words);
    }
    page_add(page, "</section>\n");
    if (!rerun)
        page_add_gap(page, "advice and all that was not stored",
                     facts->why_no_rerun->message);
}

static bool has_running_kernels(const struct stored *run)
{
    return stored_ask(
        run->database,
        "SELECT 1 FROM commands WHERE run = ?1 AND work_groups > 0"
        " AND outcome = 'complete' AND end_ns > start_ns",
        run->id);
}

static void add_path(struct page *page, const struct explanation *explanation)
{
    const struct trace *trace = explanation->run.trace;
    double total_ns = (double)MAX(1, explanation->run.timeline->makespan_ns);
    g_autoptr(Sheet) sheet = sheet_new();

    sheet_add_columns(sheet,
                      "time_ns share_percent step at calls holds_up_the_next");
    for (guint i = 0; i < explanation->path_folds->len; i++) {
        const struct fold *fold =
            &g_array_index(explanation->path_folds, struct fold, i);
        g_autofree char *calls = folds_describe_calls(trace, fold);
        g_autofree char *place = folds_describe_place(trace, fold);
        g_autofree char *step =
            g_strjoin(" ", path_activity_words(fold->activity), calls, NULL);

        if ((double)fold->time_ns < LEAST_SHARE * total_ns && i > 0)
            break;
        sheet_put_integer(sheet, fold->time_ns);
        sheet_put_real(sheet, 100 * (double)fold->time_ns / total_ns);
        sheet_put_text(sheet, g_strchug(step));
        sheet_put_text(sheet, place);
        sheet_put_integer(sheet, fold->count);
        sheet_put_text(sheet, path_link_words(fold->link));
    }
    page_add_sheet(page, sheet, "The main parts of the critical path",
                   "explain --json");
}

static bool add_figures(struct page *page, const struct facts *facts,
                        GError **error)
{
    enum stored_need has = facts->run->has;
    const struct {
        bool is_possible;
        const char *kind, *caption;
    } figures[] = {
        {has >= STORED_COMMANDS, "timeline",
         "What each host thread, queue and engine does."},
        {has >= STORED_EXPLANATION, "ladder",
         "The total time under less and less order."},
        {has >= STORED_COMMANDS, "waits", "What commands wait for."},
        {facts->rerun && has_running_kernels(facts->run), "occupancy",
         "The share of the compute units' work-item slots that kernels hold."}};

    if (has >= STORED_COMMANDS)
        page_add(page, "<h2>Where the time goes</h2>\n");
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        if (figures[i].is_possible)
            page_add_figure(page, figures[i].kind, (struct figure_request){0},
                            figures[i].caption);
    if (facts->rerun)
        add_path(page, facts->rerun->explanation);
    return has < STORED_COMMANDS ||
           page_add_table(page, "kernels", "Kernels", error);
}

static void add_findings(struct page *page, const struct findings *findings)
{
    const GPtrArray *all = findings->all;

    page_add(page, "<h3 id=\"faults\">Races, hangs and needless waits</h3>\n");
    if (all->len == 0)
        page_add(page, "<p>None were found.</p>\n");
    for (guint i = 0; i < MIN(all->len, MAX_FINDINGS); i++) {
        const struct finding *finding = all->pdata[i];

        page_add(page, "<p class=\"%s\"><b>%s, %s",
                 finding->severity == FINDING_NOTE ? "aside" : "warning",
                 finding_severity_word(finding->severity), finding->kind);
        if (finding->count > 1)
            page_add(page, ", %" PRIu64 " times", finding->count);
        page_add(page, ":</b> %s<br>Fix: %s</p>\n", finding->message,
                 finding->fix);
    }
    if (all->len > MAX_FINDINGS)
        page_add(
            page,
            "<p class=\"aside\"><code>cpsim check</code> lists %u more.</p>\n",
            all->len - MAX_FINDINGS);
}

static void add_grounds(struct page *page, const struct rerun *rerun)
{
    struct trust trust = assess(rerun);
    g_autofree char *words = trust_describe(&trust);

    page_add(page, "<p>It is %s.", words);
    if (trust.level != TRUST_IDEAL)
        page_add(
            page,
            " Totals that differ by less than %.0f%% cannot be told apart.",
            100 * trust.margin);
    page_add(page, "</p>\n<ul>\n");
    for (enum launch_source i = 0; i < LAUNCH_SOURCES; i++)
        if (rerun->summary->launch_counts[i] > 0)
            page_add(page, "<li>Kernel times %s: %" PRIu64 "</li>\n",
                     launch_source_words(i), rerun->summary->launch_counts[i]);
    for (size_t i = 0; i < trust.figure_count; i++)
        page_add(
            page,
            "<li>%.0f%% of the time leans on <code>%s = %s</code>, which is "
            "assumed: %s</li>\n",
            100 * trust.figures[i].share, trust.figures[i].setting->key,
            trust.figures[i].setting->value, trust.figures[i].setting->source);
    page_add(page, "</ul>\n");
}

/* Only a measurement of this very device says how good the prediction is. */
static bool add_validation(struct page *page, struct stored *run,
                           GError **error)
{
    int64_t twin = subject_find_twin(run);
    g_autoptr(Stored) measured =
        twin ? stored_load(run->home, twin, error) : NULL;

    if (!measured || strcmp(measured->device, run->device) != 0 ||
        (strcmp(measured->options, run->options) != 0 &&
         !g_str_has_prefix(run->options, OBSERVED_OPTION)))
        return !*error;
    g_ptr_array_add(page->subject->runs, g_steal_pointer(&measured));
    page_add_figure(page, "validation", (struct figure_request){0},
                    "Each command's predicted time against the recorded one.");
    return true;
}

static bool add_all(struct page *page, const struct facts *facts,
                    GError **error)
{
    struct stored *run = facts->run;

    page_begin(page, run->title);
    add_answer(page, facts);
    if (!add_figures(page, facts, error))
        return false;
    if (facts->rerun) {
        page_add(page, "<h2>Advice</h2>\n");
        if (facts->advice)
            html_add_advice(page, facts->advice);
        else
            page_add_gap(page, "advice", facts->why_no_advice->message);
        add_findings(page, facts->findings);
    }
    page_add(page, "<h2 id=\"trust\">How far to trust it</h2>\n");
    if (facts->rerun)
        add_grounds(page, facts->rerun);
    else
        page_add(page, "<p>It was stored with the level <code>%s</code>.</p>\n",
                 run->trust);
    if (!page_add_warnings(page, "SELECT text FROM warnings WHERE run = ?1",
                           run->id, error) ||
        !add_validation(page, run, error))
        return false;
    page_add(page,
             "<footer><p>Run %" PRId64 " of %s, shown by cpsim " PACKAGE_VERSION
             ". The trace is %s, with SHA-256 %s.</p></footer>\n",
             run->id, page->subject->path, run->trace, run->sha256);
    page_end(page);
    return true;
}

/* A measured run is shown through the simulated run that goes with it. */
static struct stored *choose_run(struct subject *subject, GError **error)
{
    GPtrArray *runs = subject->runs;

    if (runs->len == 1 && ((struct stored *)runs->pdata[0])->is_measured) {
        if (!subject_choose_pair(subject, error))
            return NULL;
        g_ptr_array_remove_index(runs, 0);
    }
    return subject_choose_runs(subject, 1, STORED_OUTLINE, true, error)
               ? runs->pdata[0]
               : NULL;
}

bool html_describe_run(struct page *page, GError **error)
{
    struct facts facts = {.run = choose_run(page->subject, error)};
    g_autoptr(GError) why_no_rerun = NULL, why_no_advice = NULL;
    g_autoptr(Findings) findings = NULL;
    g_autoptr(Advice) advice = NULL;

    if (!facts.run)
        return false;
    facts.rerun = stored_rerun(facts.run, STORED_EXPLANATION, &why_no_rerun);
    if (facts.rerun) {
        if (!stored_require(facts.run, STORED_EXPLANATION, error))
            return false;
        findings = check_all(&(struct check){.trace = facts.rerun->trace,
                                             .order = facts.rerun->order});
        advice = html_find_advice(facts.run, &why_no_advice);
    }
    facts.findings = findings;
    facts.advice = advice;
    facts.why_no_rerun = why_no_rerun;
    facts.why_no_advice = why_no_advice;
    return add_all(page, &facts, error);
}
