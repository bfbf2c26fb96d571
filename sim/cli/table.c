/* cpsim table */
#include "analysis/figures/output.h"
#include "analysis/figures/tables.h"
#include "sim/cli/choice.h"

#include <stdio.h>
#include <string.h>

static const struct format {
    const char *name, *extension;
    void (*append)(GString *out, const struct sheet *sheet);
} formats[] = {{"csv", ".csv", sheet_append_csv},
               {"json", ".json", sheet_append_json},
               {"latex", ".tex", sheet_append_latex}};

struct request {
    struct choice choice;
    char *output, *format, *sql;
};

static const struct format *find_format(const struct request *request,
                                        GError **error)
{
    const char *extension =
        request->output ? strrchr(request->output, '.') : NULL;

    if (!request->format && !request->output)
        return formats;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (request->format
                ? g_ascii_strcasecmp(request->format, formats[i].name) == 0
                : extension &&
                      g_ascii_strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i];
    if (request->format)
        (void)MISUSE(error, "--format is \"%s\"; expected csv, json or latex",
                     request->format);
    else
        (void)MISUSE(error,
                     "cannot tell the format of %s; expected a name that ends "
                     "in .csv, .json or .tex, or --format",
                     request->output);
    return NULL;
}

static char *list_kinds(const char *heading)
{
    GString *text = g_string_new(heading);

    for (const struct table_kind *kind = table_kinds; kind->name; kind++)
        g_string_append_printf(text, "\n  %-12s %s", kind->name, kind->words);
    return g_string_free(text, FALSE);
}

static bool choose_kind(const struct request *request, GStrv words,
                        const struct table_kind **kind, GError **error)
{
    g_autofree char *expected =
        list_kinds("expected --sql, or one kind of table:");
    const char *stray;

    *kind = g_strv_length(words) == 1 ? tables_find_kind(*words) : NULL;
    if (request->sql ? *words != NULL : !*kind)
        return MISUSE(error, "%s", expected);
    stray = choice_find_stray(&request->choice, *kind && !(*kind)->is_of_sweep,
                              *kind && strcmp((*kind)->name, "validation") != 0,
                              *kind && (*kind)->is_of_sweep);
    return !stray || MISUSE(error, "this table takes no %s", stray);
}

static bool print(const struct request *request, GStrv words, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Subject) subject = NULL;
    g_autoptr(Sheet) sheet = NULL;
    const struct table_kind *kind;
    const struct format *format = choose_kind(request, words, &kind, error)
                                      ? find_format(request, error)
                                      : NULL;

    if (format)
        subject = choice_open(&request->choice, request->output, error);
    if (subject)
        sheet = kind ? tables_make(kind, subject, error)
                     : tables_query(subject, request->sql, error);
    if (!sheet)
        return false;
    format->append(text, sheet);
    if (request->output)
        return output_write(request->output, text->str, text->len, error);
    fwrite(text->str, 1, text->len, stdout);
    return true;
}

bool cli_table(GStrv *arguments, GError **error)
{
    struct request request = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request.output,
         "Write a .csv, .json or .tex file, and print nothing", "FILE"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &request.format,
         "csv (the default), json or latex", "FORMAT"},
        CHOICE_OPTIONS(&request.choice),
        CHOICE_BUYER_OPTIONS(&request.choice),
        {"sql", 0, 0, G_OPTION_ARG_FILENAME, &request.sql,
         "The rows of this query, in place of a KIND", "SELECT"},
        G_OPTION_ENTRY_NULL};
    g_autofree char *summary =
        list_kinds("Prints stored results as a table. KIND is one of:");
    bool is_done =
        options_parse("KIND", summary, "cpsim table runs -o runs.csv", entries,
                      false, arguments, error) &&
        print(&request, *arguments, error);

    choice_clear(&request.choice);
    g_free(request.output);
    g_free(request.format);
    g_free(request.sql);
    return is_done;
}
