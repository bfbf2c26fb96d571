/* cpsim report */
#include "analysis/figures/output.h"
#include "sim/cli/choice.h"
#include "sim/cli/html_page.h"
#include "sim/cli/report.h"

#include <stdio.h>

#define DEFAULT_PAGE "report.html"

static bool is_page_name(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);

    return g_str_has_suffix(lower, ".html") || g_str_has_suffix(lower, ".htm");
}

static bool write_page(const struct choice *choice, const char *path,
                       GStrv words, GError **error)
{
    g_autoptr(GString) html = g_string_new(NULL);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Subject) subject = NULL;
    struct page page = {.html = html, .warnings = warnings};
    const char *stray;

    if (*words)
        return MISUSE(
            error,
            "found \"%s\"; expected only options, since a report is of "
            "what \"cpsim run\" or \"cpsim sweep\" has stored",
            *words);
    if (!is_page_name(path))
        return MISUSE(error, "-o is %s; expected a name that ends in .html",
                      path);
    page.subject = subject = choice_open(choice, path, error);
    if (!subject)
        return false;
    stray = choice_find_stray(choice, true, true, false);
    if (stray && choice->runs)
        return MISUSE(error, "the report of a run takes no %s", stray);
    if (!(stray || subject_means_sweep(subject)
              ? html_describe_sweep
              : html_describe_run)(&page, error) ||
        !output_write(path, html->str, html->len, error))
        return false;
    printf("Wrote %s\n", path);
    report_warnings(warnings);
    return true;
}

bool cli_report(GStrv *arguments, GError **error)
{
    struct choice choice = {0};
    char *output = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "Write here, not to " DEFAULT_PAGE, "FILE"},
        CHOICE_OPTIONS(&choice),
        CHOICE_BUYER_OPTIONS(&choice),
        G_OPTION_ENTRY_NULL};
    bool is_done =
        options_parse("",
                      "Writes one page about the latest run or sweep: the "
                      "answer, figures, advice and how far to trust it.",
                      "cpsim report -o my.html", entries, false, arguments,
                      error) &&
        write_page(&choice, output ? output : DEFAULT_PAGE, *arguments, error);

    choice_clear(&choice);
    g_free(output);
    return is_done;
}
