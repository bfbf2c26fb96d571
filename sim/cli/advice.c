#include "sim/cli/advice.h"

#include "analysis/check/check.h"
#include "analysis/summary.h"
#include "models/call_cost.h"
#include "sim/cli/advice_places.h"
#include "sim/cli/advice_recipes.h"
#include "sim/sim.h"
#include "traces/quantity.h"

#include <inttypes.h>

/* A gain counts from this share of the device's work, and from this time. */
#define LEAST_GAIN 0.01
#define LEAST_GAIN_NS 1000
#define MAX_PARTS 6
/* Calls to simulate in all the tries of one rewrite at parts of the program. */
#define CALLS_FOR_PARTS 2000000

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
static double allocation_ns(const struct adviser *adviser,
                            const struct trace *draft)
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

static char *describe_pinning(const struct adviser *adviser,
                              const struct trace *draft)
{
    const struct device_buffers *costs = &adviser->device->host.buffers;

    if (allocation_ns(adviser, draft) > 0)
        return g_strdup_printf(
            "keep the host memory of these copies in one pinned buffer of %s; "
            "the saving allows "
            "%s to allocate and free it",
            quantity_format_size(
                TRACE_AT(draft, buffer, draft->buffers->len - 1)->bytes)
                .text,
            quantity_format_time(allocation_ns(adviser, draft)).text);
    return g_strdup_printf(
        "allocate the pinned memory once: that is not counted, and takes %s "
        "for each buffer and %s for each MiB",
        quantity_format_time(costs->pin_ns).text,
        quantity_format_time(0x1p20 / costs->pin_bytes_per_ns).text);
}

struct total {
    int64_t makespan_ns; /* TRACE_NO_TIME if it cannot run */
    struct range range;
};

/* With `summary`, it is that of the run. */
static struct total simulate(const struct trace *trace,
                             const struct device *device,
                             struct summary **summary, GError **error)
{
    g_autoptr(Launches) launches = launches_new(device, trace, error);
    g_autoptr(Order) order = order_new(trace);
    struct sim_input input = {trace, order, device, launches, false};
    g_autoptr(Timeline) timeline = launches ? sim_run(&input, error) : NULL;
    struct range range;

    if (!timeline)
        return (struct total){.makespan_ns = TRACE_NO_TIME};
    range = range_find(&input, timeline);
    if (summary) {
        *summary = summary_new(launches, order, timeline);
        range_warn(&input, range, (*summary)->warnings);
    }
    return (struct total){timeline->makespan_ns, range};
}

static struct stage rewrite(const struct stage *from, enum axis axis,
                            unsigned choice, const char *places)
{
    g_autofree char *text =
        g_strjoin("@", recipe_choices[axis][choice].what_if, places, NULL);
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
    struct total total =
        stage.draft ? simulate(stage.draft, adviser->device, NULL, NULL)
                    : (struct total){.makespan_ns = TRACE_NO_TIME};

    if (total.makespan_ns == TRACE_NO_TIME)
        return stage;
    stage.gain_ns = adviser->advice->makespan_ns - total.makespan_ns;
    if ((double)stage.gain_ns > adviser->least_gain_ns) {
        struct trial trial = {
            stage.recipe,
            recipe_new_item(stage.recipe, adviser->trace, stage.draft),
            stage.gain_ns};

        trial.item->makespan_ns = total.makespan_ns;
        trial.item->range = total.range;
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

    for (unsigned choice = 1; choice < QUEUE_CHOICES; choice++) {
        int64_t gain_ns;

        if (recipe_choices[AXIS_QUEUES][choice].needs_overlap &&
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
               ? trace_transfer_of(trace, call).bytes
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

    for (unsigned choice = 1; choice < WAIT_CHOICES; choice++) {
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
        g_string_append_printf(
            remark,
            "%s"
            "Pinned memory for every copy would save %s, but takes %s to "
            "allocate and free. It may pay in a longer run that reuses it.",
            remark->len ? " " : "", quantity_format_time(saving_ns).text,
            quantity_format_time(cost_ns).text);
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
    struct total total = simulate(trace, device, &summary, error);
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(struct trial));
    g_autoptr(Order) order = order_new(trace);
    g_autoptr(Findings) races = NULL;
    struct adviser adviser = {trace, device, .trials = trials};

    if (!summary)
        return NULL;
    adviser.advice = g_new(struct advice, 1);
    *adviser.advice = (struct advice){
        .makespan_ns = total.makespan_ns,
        .range = total.range,
        .driver_ns = summary->call_ns + summary->blocked_ns,
        .items = g_ptr_array_new_with_free_func(recipe_free_item),
        .warnings = g_ptr_array_ref(summary->warnings)};
    races = check_races_only(&(struct check){trace, order, false});
    check_warn_of_races(races, adviser.advice->warnings);
    adviser.least_gain_ns =
        MAX(LEAST_GAIN_NS,
            LEAST_GAIN * MIN((double)total.makespan_ns, summary->serial_ns));
    adviser.remark = g_string_new(remark_on(trace, device));
    try_all(&adviser);
    adviser.advice->remark =
        g_string_free(adviser.remark, adviser.remark->len == 0);
    recipe_rank(trials, adviser.advice->items);
    return adviser.advice;
}

char *advice_describe_gain(const struct advice *advice,
                           const struct advice_item *item)
{
    if (range_is_open(advice->range) || range_is_open(item->range))
        return g_strdup_printf(
            "The total becomes %s, where it was %s.",
            range_format(item->range, (double)item->makespan_ns).text,
            range_format(advice->range, (double)advice->makespan_ns).text);
    return g_strdup_printf(
        "Saves %s: the total becomes %s, %.2f times as fast.",
        quantity_format_time((double)(advice->makespan_ns - item->makespan_ns))
            .text,
        quantity_format_time((double)item->makespan_ns).text,
        advice_speed_up(advice, item));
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
