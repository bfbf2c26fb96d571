/* cpsim advise */
#include "sim/cli/advice.h"
#include "sim/cli/cli.h"
#include "sim/cli/report.h"
#include "sim/cli/target.h"
#include "traces/pages.h"
#include "traces/quantity.h"

#include <stdio.h>

#define MAX_SAFE 5
#define MAX_CONDITIONAL 2
#define MAX_EDITS 40

static void print_item(const struct advice *advice,
                       const struct advice_item *item, guint rank)
{
    g_autofree char *gain = advice_describe_gain(advice, item);

    printf("\n%u. %s.\n   %s\n", rank, item->summary, gain);
    if (item->condition)
        printf("   Only if %s.\n", item->condition);
    for (guint i = 0; i < MIN(item->edits->len, MAX_EDITS); i++)
        printf("   - %s\n", (char *)item->edits->pdata[i]);
    if (item->edits->len > MAX_EDITS)
        printf("   - and %u more, which --json lists; the change is safe only "
               "with all of them\n",
               item->edits->len - MAX_EDITS);
    printf("   To see it, add to cpsim run:");
    for (char **what_if = item->what_ifs; *what_if; what_if++) {
        g_autofree char *quoted = g_shell_quote(*what_if);

        printf(" --what-if %s", strchr(*what_if, '@') ? quoted : *what_if);
    }
    putchar('\n');
}

static void print_text(const struct advice *advice)
{
    guint safe = 0, conditional = 0, rank = 0;

    if (advice->remark)
        puts(advice->remark);
    if (advice->items->len == 0 ||
        ((struct advice_item *)advice->items->pdata[0])->condition)
        puts("\nNo safe change gains anything worth its trouble.");
    for (guint i = 0; i < advice->items->len; i++) {
        const struct advice_item *item = advice->items->pdata[i];

        if (item->condition && conditional == 0)
            puts("\nThe trace cannot show that these are safe:");
        if (item->condition ? conditional++ < MAX_CONDITIONAL
                            : safe++ < MAX_SAFE)
            print_item(advice, item, ++rank);
    }
    if (rank < advice->items->len)
        printf("\n--json lists %u more.\n", advice->items->len - rank);
}

static json_t *texts_as_json(char *const *texts, guint count)
{
    json_t *list = json_array();

    for (guint i = 0; i < count; i++)
        json_array_append_new(list, json_string(texts[i]));
    return list;
}

static void print_json(const struct advice *advice, json_t *root)
{
    json_t *safe = json_array(), *conditional = json_array();

    for (guint i = 0; i < advice->items->len; i++) {
        const struct advice_item *item = advice->items->pdata[i];
        json_t *entry = json_pack(
            "{ss so sI sI sf ss* so}", "summary", item->summary, "what_if",
            texts_as_json(item->what_ifs, g_strv_length(item->what_ifs)),
            "makespan_ns", (json_int_t)item->makespan_ns, "gain_ns",
            (json_int_t)(advice->makespan_ns - item->makespan_ns), "speed_up",
            advice_speed_up(advice, item), "condition", item->condition,
            "edits",
            texts_as_json((char **)item->edits->pdata, item->edits->len));

        report_add_range(entry, item->range);
        json_array_append_new(item->condition ? conditional : safe, entry);
    }
    report_add_range(root, advice->range);
    json_object_update_new(root,
                           json_pack("{sI so so}", "makespan_ns",
                                     (json_int_t)advice->makespan_ns, "advice",
                                     safe, "conditional", conditional));
    report_print_json(root);
}

static bool advise(const struct target *target, GStrv words, bool wants_json,
                   GError **error)
{
    g_autoptr(Device) device = target_load(target, words, error);
    g_autoptr(Trace) trace =
        device ? target_read_trace(target, device, *words, false, error) : NULL;
    g_autoptr(Advice) advice = NULL;
    g_autofree char *options = target_describe_settings(target);

    pages_keep_freed();
    advice = trace ? advice_new(trace, device, error) : NULL;
    if (!advice)
        return false;
    if (wants_json) {
        print_json(advice, report_new_json(&(struct launches){.device = device,
                                                              .trace = trace},
                                           options));
    } else {
        printf("%s on %s%s%s takes %s, with %s in API calls.\n", trace->path,
               device->name, *options ? " with " : "", options,
               range_format(advice->range, (double)advice->makespan_ns).text,
               quantity_format_time(advice->driver_ns).text);
        print_text(advice);
    }
    report_warnings(advice->warnings);
    return true;
}

bool cli_advise(GStrv *arguments, GError **error)
{
    struct target target = {0};
    gboolean wants_json = FALSE;
    const GOptionEntry entries[] = {TARGET_OPTIONS(&target),
                                    {"json", 0, 0, G_OPTION_ARG_NONE,
                                     &wants_json, "Print one JSON object",
                                     NULL},
                                    G_OPTION_ENTRY_NULL};
    bool is_done =
        options_parse("TRACE -d DEVICE",
                      "Ranks safe changes to the program by their gain.",
                      "cpsim advise my.trace -d h100", entries, false,
                      arguments, error) &&
        advise(&target, *arguments, wants_json, error);

    target_clear(&target);
    return is_done;
}
