/* The report's advice on a program. */
#include "analysis/figures/rerun.h"
#include "sim/cli/html_page.h"

/* Advice takes tens of simulations. */
#define MAX_CALLS 200000
#define MAX_ITEMS 5 /* of the safe ones, and of the others */
#define MAX_EDITS 6

struct advice *html_find_advice(struct stored *run, GError **why)
{
    const struct rerun *rerun = stored_rerun(run, STORED_COMMANDS, why);

    if (rerun && rerun->trace->calls->len > MAX_CALLS)
        (void)FAIL(why,
                   "with over %d calls it is slow to find, so run "
                   "\"cpsim advise\"",
                   MAX_CALLS);
    return rerun && !*why ? advice_new(rerun->trace, rerun->device, why) : NULL;
}

static void add_item(struct page *page, const struct advice *advice,
                     const struct advice_item *item)
{
    g_autofree char *gain = advice_describe_gain(advice, item);

    page_add(page, "<li><b>%s.</b> %s", item->summary, gain);
    if (item->condition)
        page_add(page, " <b>Only if %s;</b> the trace cannot show that.",
                 item->condition);
    page_add(page, "\n<ul class=\"aside\">\n");
    for (guint i = 0; i < MIN(item->edits->len, MAX_EDITS); i++)
        page_add(page, "<li>%s</li>\n", (char *)item->edits->pdata[i]);
    if (item->edits->len > MAX_EDITS)
        page_add(page,
                 "<li>and %u more, which <code>cpsim advise</code> lists; the "
                 "change is safe only with all of them</li>\n",
                 item->edits->len - MAX_EDITS);
    page_add(page, "</ul></li>\n");
}

void html_add_advice(struct page *page, const struct advice *advice)
{
    const GPtrArray *items = advice->items;
    guint shown[2] = {0};

    if (advice->remark)
        page_add(page, "<p>%s</p>\n", advice->remark);
    if (items->len == 0 || ((struct advice_item *)items->pdata[0])->condition)
        page_add(page, "<p>No safe change to the program gains anything worth "
                       "its trouble.</p>\n");
    page_add(page, "<ol>\n");
    for (guint i = 0; i < items->len; i++) {
        const struct advice_item *item = items->pdata[i];

        if (shown[item->condition != NULL]++ < MAX_ITEMS)
            add_item(page, advice, item);
    }
    page_add(page, "</ol>\n");
}
