#include "sim/cli/advice.h"

#include "analysis/check/check.h"
#include "analysis/summary.h"
#include "models/call_cost.h"
#include "sim/cli/advice_places.h"
#include "sim/sim.h"
#include "traces/quantity.h"

#include <inttypes.h>

/* A gain counts from this share of the device's work, and from this time. */
#define LEAST_GAIN 0.01
#define LEAST_GAIN_NS 1000
/* A larger change must gain this much more than a smaller one. */
#define WORTH_MORE 1.03
#define MAX_PARTS 6
/* Calls to simulate in all the tries of one rewrite at parts of the program. */
#define CALLS_FOR_PARTS 2000000

/* A recipe takes at most one choice from each of these tables. Later choices
 * ask for more of the programmer. */
enum axis {
    AXIS_MEMORY,
    AXIS_WAITS,
    AXIS_QUEUES,
    AXES
};

struct choice {
    const char *what_if, *summary, *condition;
    bool needs_overlap; /* within an out-of-order queue */
};

#define MORE_QUEUES "separate in-order queues for writes, reads and kernels"

static const struct choice memory_choices[] = {
    {0},
    {"pinned",
     .summary =
         "use pinned host memory (a mapped CL_MEM_ALLOC_HOST_PTR buffer)"}};
static const struct choice wait_choices[] = {
    {0},
    {"fewer-waits", .summary = "drop the host's needless waits"},
    {"fewer-waits=writes", "do not wait for writes",
     .condition = "the host leaves the memory that those writes send unchanged "
                  "until the next wait that stays"},
    {"fewer-waits=all", "do not wait for reads and writes",
     .condition = "the host uses neither the memory nor the times of those "
                  "commands until the next wait that stays"}};
static const struct choice queue_choices[] = {
    {0},
    {"markers", "turn barriers into markers and events", NULL, true},
    {"out-of-order", "use out-of-order queues and events", NULL, true},
    {"more-queues=1", .summary = "use more queues: " MORE_QUEUES},
    {"more-queues=2",
     .summary = "use more queues: " MORE_QUEUES ", with 2 for kernels"},
    {"more-queues=4",
     .summary = "use more queues: " MORE_QUEUES ", with 4 for kernels"},
    {"more-queues=8",
     .summary = "use more queues: " MORE_QUEUES ", with 8 for kernels"}};
#define FIRST_MORE_QUEUES 3

static const struct choice *const choices[AXES] = {memory_choices, wait_choices,
                                                   queue_choices};

struct recipe {
    unsigned choices[AXES];
    const char *places; /* or NULL for everywhere */
};

struct trial {
    struct recipe recipe; /* its places are only to be compared with NULL */
    struct advice_item *item;
    int64_t gain_ns;
};

struct adviser {
    const struct trace *trace;
    const struct device *device;
    struct advice *advice;
    GArray *trials; /* those that gain */
    GString *remark;
    double least_gain_ns;
};

/* A trace with a recipe applied, from which further ones start. */
struct stage {
    struct recipe recipe;
    struct trace *draft; /* NULL if some part of the recipe changes nothing */
    struct findings *changes;
    struct what_if_study *study;
    int64_t gain_ns;
};

static void clear_stage(struct stage *stage)
{
    what_if_study_free(stage->study);
    findings_free(stage->changes);
    what_if_draft_free(stage->draft);
}
typedef struct stage Stage;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stage, clear_stage)

static void free_item(void *data)
{
    struct advice_item *item = data;

    if (!item)
        return;
    g_strfreev(item->what_ifs);
    g_free(item->summary);
    g_ptr_array_unref(item->edits);
    g_free(item);
}

static struct advice_item *new_item(struct recipe recipe)
{
    struct advice_item *item = g_new0(struct advice_item, 1);
    GString *summary = g_string_new(NULL);
    unsigned count = 0;

    item->what_ifs = g_new0(char *, AXES + 1);
    item->edits = g_ptr_array_new_with_free_func(g_free);
    for (enum axis axis = 0; axis < AXES; axis++) {
        const struct choice *choice = &choices[axis][recipe.choices[axis]];

        if (!choice->what_if)
            continue;
        g_string_append_printf(summary, "%s%s", count ? "; " : "",
                               choice->summary);
        item->what_ifs[count++] =
            g_strjoin("@", choice->what_if, recipe.places, NULL);
        item->condition =
            choice->condition ? choice->condition : item->condition;
    }
    if (recipe.places)
        g_string_append_printf(summary, ", only at %s", recipe.places);
    *summary->str = g_ascii_toupper(*summary->str);
    item->summary = g_string_free(summary, FALSE);
    return item;
}

static void list_edits(const struct findings *changes, GPtrArray *edits)
{
    for (guint i = 0; i < changes->all->len; i++) {
        const struct finding *change = changes->all->pdata[i];

        g_ptr_array_add(edits,
                        change->count > 1
                            ? g_strdup_printf("%s, %" PRIu64 " times",
                                              change->message, change->count)
                            : g_strdup(change->message));
    }
}

/* Of the pinned buffer that a rewrite has added, or 0. */
static double allocation_ns(const struct adviser *adviser, const struct trace *draft)
{
    struct trace_call call = trace_blank_call(TRACE_CREATE);
    double create_ns;

    if (!draft || draft->buffers->len == adviser->trace->buffers->len)
        return 0;
    call.detail = draft->buffers->len - 1;
    create_ns = call_cost_ns(adviser->device, draft, &call);
    call.op = TRACE_FREE;
    return create_ns + call_cost_ns(adviser->device, draft, &call);
}

static char *describe_pinning(const struct adviser *adviser, const struct trace *draft)
{
    const struct device_buffers *costs = &adviser->device->host.buffers;

    if (allocation_ns(adviser, draft) > 0)
        return g_strdup_printf(
            "keep the host memory of these copies in one pinned buffer of %s; the saving allows "
            "%s to allocate and free it",
            quantity_format_size(TRACE_AT(draft, buffer, draft->buffers->len - 1)->bytes).text,
            quantity_format_time(allocation_ns(adviser, draft)).text);
    return g_strdup_printf(
        "allocate the pinned memory once: that is not counted, and takes %s "
        "for each buffer and %s for each MiB",
        quantity_format_time(costs->pin_ns).text,
        quantity_format_time(0x1p20 / costs->pin_bytes_per_ns).text);
}

/* With `summary`, it is that of the run. */
static int64_t simulate(const struct trace *trace, const struct device *device,
                        struct summary **summary, GError **error)
{
    g_autoptr(Launches) launches = launches_new(device, trace, error);
    g_autoptr(Order) order = order_new(trace);
    struct sim_input input = {trace, order, device, launches, false};
    g_autoptr(Timeline) timeline = launches ? sim_run(&input, error) : NULL;

    if (timeline && summary)
        *summary = summary_new(launches, order, timeline);
    return timeline ? timeline->makespan_ns : TRACE_NO_TIME;
}

static struct stage rewrite(const struct stage *from, enum axis axis,
                            unsigned choice, const char *places)
{
    g_autofree char *text =
        g_strjoin("@", choices[axis][choice].what_if, places, NULL);
    g_autoptr(WhatIf) what_if =
        what_if_parse((const char *[]){text, NULL}, NULL);
    g_autoptr(GPtrArray) idle = g_ptr_array_new_with_free_func(g_free);
    struct stage stage = {from->recipe, what_if_draft_new(from->draft),
                          .study = what_if_study_new()};

    stage.recipe.choices[axis] = choice;
    stage.recipe.places = places;
    stage.changes = findings_copy(from->changes, stage.draft);
    if (!what_if ||
        !what_if_apply_to_draft(what_if, stage.draft, from->study,
                                (struct what_if_log){stage.changes, idle}) ||
        idle->len > 0)
        g_clear_pointer(&stage.draft, what_if_draft_free);
    return stage;
}

static struct stage try_stage(const struct adviser *adviser,
                              const struct stage *from, enum axis axis,
                              unsigned choice, const char *places)
{
    struct stage stage = rewrite(from, axis, choice, places);
    int64_t makespan_ns =
        stage.draft ? simulate(stage.draft, adviser->device, NULL, NULL)
                    : TRACE_NO_TIME;

    if (makespan_ns != TRACE_NO_TIME)
        stage.gain_ns = adviser->advice->makespan_ns - makespan_ns;
    if ((double)stage.gain_ns >
        adviser->least_gain_ns) {
        struct trial trial = {stage.recipe, new_item(stage.recipe),
                              stage.gain_ns};

        trial.item->makespan_ns = makespan_ns;
        if (stage.recipe.choices[AXIS_MEMORY])
            g_ptr_array_add(trial.item->edits,
                            describe_pinning(adviser, stage.draft));
        list_edits(stage.changes, trial.item->edits);
        g_array_append_val(adviser->trials, trial);
    }
    return stage;
}

/* Returns the gain. */
static int64_t try_choice(const struct adviser *adviser,
                          const struct stage *from, enum axis axis,
                          unsigned choice, const char *places)
{
    g_auto(Stage) stage = try_stage(adviser, from, axis, choice, places);

    return stage.gain_ns;
}

/* More queues for kernels are tried while they make a difference. Returns the
 * best choice. */
static unsigned try_queues(const struct adviser *adviser,
                           const struct stage *from)
{
    unsigned best = FIRST_MORE_QUEUES;
    int64_t best_ns = 0, last_ns = 0;

    for (unsigned choice = 1; choice < G_N_ELEMENTS(queue_choices); choice++) {
        int64_t gain_ns;

        if (queue_choices[choice].needs_overlap &&
            !adviser->device->driver.overlaps)
            continue;
        gain_ns = try_choice(adviser, from, AXIS_QUEUES, choice, NULL);
        if ((double)gain_ns > WORTH_MORE * (double)best_ns) {
            best = choice;
            best_ns = gain_ns;
        }
        if (choice > FIRST_MORE_QUEUES &&
            (double)ABS(gain_ns - last_ns) <= adviser->least_gain_ns)
            break;
        last_ns = gain_ns;
    }
    return best;
}

static uint64_t weigh_pageable(const struct trace *trace,
                               const struct trace_call *call)
{
    return (call->op == TRACE_WRITE || call->op == TRACE_READ) &&
                   !(call->flags & TRACE_PINNED)
               ? TRACE_AT(trace, transfer, call->detail)->bytes
               : 0;
}

static uint64_t weigh_wait(const struct trace *trace G_GNUC_UNUSED,
                           const struct trace_call *call)
{
    return trace_blocks_host(call);
}

static void try_parts(const struct adviser *adviser, const struct stage *from,
                      enum axis axis, unsigned choice)
{
    const struct trace *trace = from->draft;
    guint most = MIN(MAX_PARTS, CALLS_FOR_PARTS / MAX(trace->calls->len, 1));
    g_autoptr(GPtrArray) parts =
        axis == AXIS_QUEUES
            ? advice_loops(trace, most)
            : advice_sites(trace,
                           axis == AXIS_MEMORY ? weigh_pageable : weigh_wait,
                           most);

    for (guint i = 0; i < parts->len; i++)
        try_choice(adviser, from, axis, choice, parts->pdata[i]);
}

/* Waits can gain nothing alone and yet much with more queues, so all are tried
 * with them. */
static void try_waits(const struct adviser *adviser, const struct stage *from)
{
    int64_t last_ns = 0;

    for (unsigned choice = 1; choice < G_N_ELEMENTS(wait_choices); choice++) {
        g_auto(Stage) stage =
            try_stage(adviser, from, AXIS_WAITS, choice, NULL);

        if (stage.draft && stage.gain_ns != last_ns)
            try_queues(adviser, &stage);
        if (stage.gain_ns > 0 && !from->recipe.choices[AXIS_MEMORY] &&
            choice == 1)
            try_parts(adviser, from, AXIS_WAITS, choice);
        last_ns = stage.gain_ns;
    }
}

static void try_all(const struct adviser *adviser)
{
    const struct trace *trace = adviser->trace;
    GString *remark = adviser->remark;
    g_auto(Stage) plain = {.draft = what_if_draft_new(trace),
                           .changes = findings_new(trace),
                           .study = what_if_study_new()};
    g_auto(Stage) pinned = try_stage(adviser, &plain, AXIS_MEMORY, 1, NULL);
    double cost_ns = allocation_ns(adviser, pinned.draft);
    /* With other changes, or at some places, it may yet repay that. */
    double saving_ns = (double)pinned.gain_ns + cost_ns;

    try_parts(adviser, &plain, AXIS_QUEUES, try_queues(adviser, &plain));
    if (saving_ns > 0) {
        try_parts(adviser, &plain, AXIS_MEMORY, 1);
        try_queues(adviser, &pinned);
    }
    try_waits(adviser, &plain);
    if (saving_ns > 0)
        try_waits(adviser, &pinned);
    if (pinned.gain_ns < 0 && saving_ns > adviser->least_gain_ns)
        g_string_append_printf(remark, "%s"
                   "Pinned memory for every copy would save %s, but takes %s to "
                   "allocate and free. It may pay in a longer run that reuses it.", remark->len ? " " : "",
                   quantity_format_time(saving_ns).text,
                   quantity_format_time(cost_ns).text);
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

static void rank(const struct adviser *adviser)
{
    g_autoptr(GPtrArray) outdone = g_ptr_array_new_with_free_func(free_item);

    for (guint i = 0; i < adviser->trials->len; i++) {
        const struct trial *trial =
            &g_array_index(adviser->trials, struct trial, i);

        g_ptr_array_add(is_outdone(adviser->trials, trial)
                            ? outdone
                            : adviser->advice->items,
                        trial->item);
    }
    g_ptr_array_sort(adviser->advice->items, compare_items);
}

static const char *remark_on(const struct trace *trace,
                             const struct device *device)
{
    if (trace_lacks_buffers(trace))
        return "The trace does not say what memory its commands touch, so no "
               "change of their order was tried.";
    for (uint32_t i = 0; i < trace->queues->len; i++)
        if (trace_is_out_of_order(trace, i) && !device->driver.overlaps)
            return "This driver runs an out-of-order queue in order, so only "
                   "separate queues overlap.";
    return NULL;
}

struct advice *advice_new(const struct trace *trace,
                          const struct device *device, GError **error)
{
    g_autoptr(Summary) summary = NULL;
    int64_t makespan_ns = simulate(trace, device, &summary, error);
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(struct trial));
    g_autoptr(Order) order = order_new(trace);
    g_autoptr(Findings) races = NULL;
    struct adviser adviser = {trace, device, .trials = trials};

    if (!summary)
        return NULL;
    adviser.advice = g_new(struct advice, 1);
    *adviser.advice =
        (struct advice){.makespan_ns = makespan_ns,
                        .opencl_ns = summary->call_ns + summary->blocked_ns,
                        .items = g_ptr_array_new_with_free_func(free_item),
                        .warnings = g_ptr_array_ref(summary->warnings)};
    races = check_races_only(&(struct check){trace, order, false});
    check_warn_of_races(races, adviser.advice->warnings);
    adviser.least_gain_ns =
        MAX(LEAST_GAIN_NS,
            LEAST_GAIN * MIN((double)makespan_ns, summary->serial_ns));
    adviser.remark = g_string_new(remark_on(trace, device));
    try_all(&adviser);
    adviser.advice->remark = g_string_free(adviser.remark, adviser.remark->len == 0);
    rank(&adviser);
    return adviser.advice;
}

void advice_free(struct advice *advice)
{
    if (!advice)
        return;
    g_ptr_array_unref(advice->items);
    g_ptr_array_unref(advice->warnings);
    g_free(advice->remark);
    g_free(advice);
}
