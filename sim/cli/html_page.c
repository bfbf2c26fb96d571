#include "sim/cli/html_page.h"

#include "analysis/figures/tables.h"

#include <string.h>

/* A figure's 8 points become 13 pixels. */
#define PIXELS_PER_POINT 1.6

static const char style[] =
    "body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a;"
    " background: #fff; max-width: 840px; margin: 2em auto; padding: 0 1em;"
    " overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.3em; line-height: 1.3 }\n"
    "h2 { font-size: 1.2em; margin-top: 2em; border-bottom: 1px solid #ccc }\n"
    "h3 { font-size: 1em; margin: 1.5em 0 0.4em }\n"
    "#answer { background: #eef4fa; border-left: 4px solid #0b4a8f;"
    " padding: 0.3em 1.2em }\n"
    "#answer p { margin: 0.6em 0 }\n"
    "#answer p:first-child { font-size: 1.3em; font-weight: 600 }\n"
    ".warning { border-left: 4px solid #b84a5c; background: #fbeff1;"
    " padding: 0.4em 0.8em }\n"
    "figure { margin: 1.8em 0 }\n"
    "svg { display: block; max-width: 100%; height: auto }\n"
    "figcaption, .aside, footer { color: #555; font-size: 0.9em }\n"
    ".table { overflow-x: auto }\n"
    "table { border-collapse: collapse; font-size: 0.9em;"
    " overflow-wrap: break-word }\n"
    "th, td { padding: 0.2em 1.2em 0.2em 0; text-align: left;"
    " vertical-align: top; border-bottom: 1px solid #e3e3e3; max-width: 24em "
    "}\n"
    "th { border-bottom-color: #888; vertical-align: bottom }\n"
    ".number { text-align: right; font-variant-numeric: tabular-nums }\n"
    "code { font-size: 0.9em; background: #f2f2f2; padding: 0 0.2em }\n"
    "li { margin: 0.3em 0 }\n"
    "footer { margin-top: 3em; border-top: 1px solid #ccc }\n"
    "@media print { figure, tr { break-inside: avoid } }\n";

void page_add(struct page *page, const char *pattern, ...)
{
    g_autofree char *html = NULL, *valid = NULL;
    va_list values;

    va_start(values, pattern);
    html = g_markup_vprintf_escaped(pattern, values);
    va_end(values);
    valid = g_utf8_make_valid(html, -1);
    g_string_append(page->html, valid);
}

void page_begin(struct page *page, const char *title)
{
    page_add(page,
             "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n"
             "<meta charset=\"utf-8\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" "
             "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
             "<meta name=\"viewport\" content=\"width=device-width\">\n"
             "<title>%s</title>\n<style>\n",
             title);
    g_string_append(page->html, style);
    page_add(page, "</style>\n</head>\n<body>\n<h1>%s</h1>\n", title);
}

void page_end(struct page *page)
{
    page_add(page, "</body>\n</html>\n");
}

/* Ids must be unique in a page. Within text, < is escaped, so this finds tags
 * only; \G goes on to a tag's second id. */
static char *make_ids_unique(const char *svg, int number)
{
    g_autoptr(GRegex) ids = g_regex_new(
        "((?:<|\\G(?!^))[^<>]*?(?: id=|href=)[\"']#?)", G_REGEX_RAW, 0, NULL);
    g_autofree char *prefixed = g_strdup_printf("\\1f%d-", number);

    return g_regex_replace(ids, svg, -1, 0, prefixed, 0, NULL);
}

/* Gnuplot's own tag has a size in points and its titles would pop up as
 * "gnuplot_plot_1", so both go. */
static bool add_svg(struct page *page, const char *svg, const char *caption,
                    GError **error)
{
    g_autoptr(GRegex) head =
        g_regex_new("<svg[^>]*viewBox=\"0 0 ([0-9.]+) ([0-9.]+)\"[^>]*>(.*)",
                    G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GRegex) titles =
        g_regex_new("<(title|desc)>[^<]*</\\1>", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_auto(GStrv) parts = NULL;
    g_autofree char *plain = NULL, *unique = NULL;

    if (!g_regex_match(head, svg, 0, &match))
        return FAIL(error, "gnuplot's SVG has no size");
    parts = g_match_info_fetch_all(match);
    plain = g_regex_replace_literal(titles, parts[3], -1, 0, "", 0, NULL);
    unique = make_ids_unique(plain, ++page->figure_count);
    page_add(page,
             "<figure>\n<svg role=\"img\" aria-label=\"%s\" width=\"%.0f\" "
             "viewBox=\"0 0 %s %s\">",
             caption, PIXELS_PER_POINT * g_ascii_strtod(parts[1], NULL),
             parts[1], parts[2]);
    g_string_append(page->html, unique);
    page_add(page, "<figcaption>%s</figcaption>\n</figure>\n", caption);
    return true;
}

void page_add_figure(struct page *page, const char *kind,
                     struct figure_request request, const char *caption)
{
    g_autoptr(GError) why = NULL;
    g_autoptr(GString) svg = NULL;

    request.kind = figures_find_kind(kind);
    request.width_inches = request.kind->width_inches < FIGURES_PAGE_INCHES
                               ? 0.8 * FIGURES_PAGE_INCHES
                               : FIGURES_PAGE_INCHES;
    request.omits_title = true;
    svg = figures_render_svg(page->subject, &request, &why);
    if (!svg || !add_svg(page, svg->str, caption, &why))
        page_add_gap(page, "a figure", why->message);
}

void page_add_sheet(struct page *page, struct sheet *sheet, const char *heading,
                    const char *command)
{
    guint rows = sheet_count_rows(sheet);

    if (rows == 0)
        return;
    g_array_set_size(sheet->cells,
                     MIN(rows, PAGE_MAX_ROWS) * sheet->columns->len);
    page_add(page, "<h3>%s</h3>\n<div class=\"table\">", heading);
    sheet_append_html(page->html, sheet);
    page_add(page, "</div>\n");
    if (rows > PAGE_MAX_ROWS)
        page_add(
            page,
            "<p class=\"aside\"><code>cpsim %s</code> lists %u more.</p>\n",
            command, rows - PAGE_MAX_ROWS);
}

bool page_add_table(struct page *page, const char *kind, const char *heading,
                    GError **error)
{
    g_autoptr(Sheet) sheet =
        tables_make(tables_find_kind(kind), page->subject, error);
    g_autofree char *command = g_strconcat("table ", kind, NULL);

    if (sheet)
        page_add_sheet(page, sheet, heading, command);
    return sheet != NULL;
}

void page_add_gap(struct page *page, const char *part, const char *cause)
{
    char *text = g_strdup_printf("the report lacks %s: %s", part, cause);

    page_add(page, "<p class=\"warning\">T%s.</p>\n", text + 1);
    if (g_ptr_array_find_with_equal_func(page->warnings, text, g_str_equal,
                                         NULL))
        g_free(text);
    else
        g_ptr_array_add(page->warnings, text);
}

bool page_add_warnings(struct page *page, const char *sql, int64_t parameter,
                       GError **error)
{
    g_autoptr(sqlite3_stmt) row =
        database_prepare(page->subject->database, sql, parameter, error);

    while (database_next(row, error))
        page_add(page, "<p class=\"warning\">Warning: %s.</p>\n",
                 stored_text(row, 0));
    return !*error;
}
