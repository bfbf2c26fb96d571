/* The page that cpsim report writes. Every text that goes in is escaped. */
#ifndef SIM_CLI_HTML_PAGE_H
#define SIM_CLI_HTML_PAGE_H

#include "analysis/figures/figures.h"
#include "analysis/figures/sheet.h"
#include "sim/cli/advice.h"

#define PAGE_MAX_ROWS 16

struct page {
    GString *html;
    struct subject *subject;
    GPtrArray *warnings; /* of parts that had to be left out */
    int figure_count;
};

/* The pattern is HTML, and the values are text. */
void page_add(struct page *page, const char *pattern, ...) G_GNUC_PRINTF(2, 3);

void page_begin(struct page *page, const char *title);
void page_end(struct page *page);

/* `request` lacks its kind. A figure that cannot be drawn leaves a gap. */
void page_add_figure(struct page *page, const char *kind,
                     struct figure_request request, const char *caption);

/* The first rows, under a heading; nothing if it has none. `command` lists the
 * rest. The second function does it for a kind of cpsim table. */
void page_add_sheet(struct page *page, struct sheet *sheet, const char *heading,
                    const char *command);
bool page_add_table(struct page *page, const char *kind, const char *heading,
                    GError **error);

/* Says on the page and in a warning why a part is missing. */
void page_add_gap(struct page *page, const char *part, const char *cause);

/* Each text of the query's first column, with ?1 bound, as a warning. */
bool page_add_warnings(struct page *page, const char *sql, int64_t parameter,
                       GError **error);

/* NULL, with *why set, if it cannot be had in a moment. */
struct advice *html_find_advice(struct stored *run, GError **why);
void html_add_advice(struct page *page, const struct advice *advice);

bool html_describe_run(struct page *page, GError **error);
bool html_describe_sweep(struct page *page, GError **error);

#endif
