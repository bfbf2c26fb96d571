#include "sim/cli/advice_recipes.h"

#define MORE_QUEUES "use more queues"

static const struct choice memory_choices[] = {
    {0},
    {"pinned", .summary = "use pinned host memory (in OpenCL, a mapped "
                          "CL_MEM_ALLOC_HOST_PTR buffer)"}};
static const struct choice wait_choices[WAIT_CHOICES] = {
    {0},
    {"fewer-waits", .summary = "drop the host's needless waits"},
    {"fewer-waits=writes", "do not wait for writes",
     .condition = "the host leaves the memory that those writes send unchanged "
                  "until the next wait that stays"},
    {"fewer-waits=all", "do not wait for reads and writes",
     .condition = "the host uses neither the memory nor the times of those "
                  "commands until the next wait that stays"}};
static const struct choice queue_choices[QUEUE_CHOICES] = {
    {0},
    {"markers", "turn barriers into markers and events", NULL, true},
    {"out-of-order", "use out-of-order queues and events", NULL, true},
    {"more-queues=1", .summary = MORE_QUEUES},
    {"more-queues=2", .summary = MORE_QUEUES},
    {"more-queues=4", .summary = MORE_QUEUES},
    {"more-queues=8", .summary = MORE_QUEUES}};

const struct choice *const recipe_choices[AXES] = {memory_choices, wait_choices,
                                                   queue_choices};

void recipe_free_item(void *data)
{
    struct advice_item *item = data;

    if (!item)
        return;
    g_strfreev(item->what_ifs);
    g_free(item->summary);
    g_ptr_array_unref(item->edits);
    g_free(item);
}

/* Such as ": add 1 in-order queue for writes and 3 for kernels". */
static void list_new_queues(GString *text, const struct trace *trace,
                            const struct trace *draft)
{
    static const char *const uses[] = {"writes", "reads", "kernels"};
    g_autofree bool *is_counted = g_new0(bool, draft->queues->len);
    unsigned counts[G_N_ELEMENTS(uses)] = {0};
    unsigned all = draft->queues->len - trace->queues->len, left = all;

    for (uint32_t i = 0; left > 0 && i < draft->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(draft, call, i);

        if (call->op > TRACE_FILL || call->queue < trace->queues->len ||
            is_counted[call->queue])
            continue;
        is_counted[call->queue] = true;
        counts[call->op == TRACE_WRITE ? 0 : call->op == TRACE_READ ? 1 : 2]++;
        left--;
    }
    left = all;
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++) {
        if (counts[i] == 0)
            continue;
        if (left == all)
            g_string_append_printf(text, ": add %u in-order queue%s", counts[i],
                                   counts[i] > 1 ? "s" : "");
        else
            g_string_append_printf(text, "%s %u",
                                   left == counts[i] ? " and" : ",", counts[i]);
        g_string_append_printf(text, " for %s", uses[i]);
        left -= counts[i];
    }
}

struct advice_item *recipe_new_item(struct recipe recipe,
                                    const struct trace *trace,
                                    const struct trace *draft)
{
    struct advice_item *item = g_new0(struct advice_item, 1);
    GString *summary = g_string_new(NULL);
    unsigned count = 0;

    item->what_ifs = g_new0(char *, AXES + 1);
    item->edits = g_ptr_array_new_with_free_func(g_free);
    for (enum axis axis = 0; axis < AXES; axis++) {
        const struct choice *choice =
            &recipe_choices[axis][recipe.choices[axis]];

        if (!choice->what_if)
            continue;
        g_string_append_printf(summary, "%s%s", count ? "; " : "",
                               choice->summary);
        item->what_ifs[count++] =
            g_strjoin("@", choice->what_if, recipe.places, NULL);
        item->condition =
            choice->condition ? choice->condition : item->condition;
    }
    list_new_queues(summary, trace, draft);
    if (recipe.places)
        g_string_append_printf(summary, ", only at %s", recipe.places);
    *summary->str = g_ascii_toupper(*summary->str);
    item->summary = g_string_free(summary, FALSE);
    return item;
}

/* Whether `one` asks for a part of what `other` does. */
static bool is_smaller(const struct trial *one, const struct trial *other)
{
    const unsigned *mine = one->recipe.choices, *its = other->recipe.choices;

    for (enum axis axis = 0; axis < AXES; axis++)
        if (mine[axis] > its[axis])
            return false;
    if (mine[AXIS_QUEUES] && mine[AXIS_QUEUES] < FIRST_MORE_QUEUES &&
        mine[AXIS_QUEUES] != its[AXIS_QUEUES])
        return false;
    return memcmp(mine, its, sizeof one->recipe.choices) != 0 ||
           one->item->edits->len < other->item->edits->len ||
           (one->item->edits->len == other->item->edits->len && one < other);
}

/* Of those that differ only in the number of queues, the best is enough. */
static bool has_more_queues(const struct trial *one, const struct trial *other)
{
    const unsigned *mine = one->recipe.choices, *its = other->recipe.choices;

    return !one->recipe.places && !other->recipe.places &&
           mine[AXIS_MEMORY] == its[AXIS_MEMORY] &&
           mine[AXIS_WAITS] == its[AXIS_WAITS] &&
           its[AXIS_QUEUES] >= FIRST_MORE_QUEUES &&
           mine[AXIS_QUEUES] > its[AXIS_QUEUES];
}

static bool is_outdone(const GArray *trials, const struct trial *trial)
{
    for (guint i = 0; i < trials->len; i++) {
        const struct trial *other = &g_array_index(trials, struct trial, i);
        double mine = (double)trial->gain_ns, its = (double)other->gain_ns;

        if ((is_smaller(other, trial) && mine <= WORTH_MORE * its) ||
            (has_more_queues(other, trial) && its > WORTH_MORE * mine))
            return true;
    }
    return false;
}

static int compare_items(const void *a, const void *b)
{
    const struct advice_item *one = *(struct advice_item *const *)a;
    const struct advice_item *other = *(struct advice_item *const *)b;

    if (!one->condition != !other->condition)
        return one->condition ? 1 : -1;
    return (one->makespan_ns > other->makespan_ns) -
           (one->makespan_ns < other->makespan_ns);
}

void recipe_rank(const GArray *trials, GPtrArray *items)
{
    g_autoptr(GPtrArray) outdone =
        g_ptr_array_new_with_free_func(recipe_free_item);

    for (guint i = 0; i < trials->len; i++) {
        const struct trial *trial = &g_array_index(trials, struct trial, i);

        g_ptr_array_add(is_outdone(trials, trial) ? outdone : items,
                        trial->item);
    }
    g_ptr_array_sort(items, compare_items);
}
