#include "analysis/what_if/rewrite.h"

#include "traces/quantity.h"

#include <assert.h>
#include <string.h>

static bool parse_promise(const char *text, struct rewrite_value *value)
{
    value->promise = strcmp(text, "all") == 0 ? PROMISES_ALL : PROMISES_WRITES;
    return value->promise == PROMISES_ALL || strcmp(text, "writes") == 0;
}

static bool parse_queues(const char *text, struct rewrite_value *value)
{
    double count;

    if (!quantity_parse(text, QUANTITY_COUNT, &count) || count < 1 ||
        count > REWRITE_MAX_KERNEL_QUEUES)
        return false;
    value->kernel_queues = (uint32_t)count;
    return true;
}

static bool parse_speed_up(const char *text, struct rewrite_value *value)
{
    const char *colon = strrchr(text, ':');

    if (colon)
        value->kernel = g_strndup(text, (size_t)(colon - text));
    return quantity_parse(colon ? colon + 1 : text, QUANTITY_NUMBER,
                          &value->speed_up) &&
           value->speed_up > 0;
}

/* They are applied in this order, whatever the order of their names. */
static const struct kind {
    const char *name, *usage;
    bool (*apply)(struct rewrite *rewrite, GError **error);
    bool (*parse)(const char *text, struct rewrite_value *value);
    bool needs_value, keeps_order;
} kinds[] = {
    {"swap-barriers", .apply = rewrite_swap_barriers},
    {"swap-markers", .apply = rewrite_swap_markers},
    {"pinned", .apply = rewrite_pinned, .keeps_order = true},
    {"faster", "faster=KERNEL:N or faster=N, with N above 0", rewrite_faster,
     parse_speed_up, true, true},
    {"fewer-waits", "fewer-waits, fewer-waits=writes or fewer-waits=all",
     rewrite_fewer_waits, parse_promise, false, false},
    {"markers", .apply = rewrite_markers},
    {"out-of-order", .apply = rewrite_out_of_order},
    {"more-queues",
     "more-queues, or more-queues=N with 1 to " G_STRINGIFY(
         REWRITE_MAX_KERNEL_QUEUES) " queues for kernels",
     rewrite_more_queues, parse_queues, false, false},
};

struct step {
    const struct kind *kind;
    char *text;
    struct rewrite_value value;
    GStrv places;
};

struct what_if {
    GArray *steps;
};

static void clear_step(void *data)
{
    struct step *step = data;

    g_free(step->text);
    g_free(step->value.kernel);
    g_strfreev(step->places);
}

static bool find_kind(const char *name, struct step *step, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        step->kind = &kinds[i];
        if (strcmp(name, kinds[i].name) == 0)
            return true;
        g_string_append_printf(names, "%s%s", i ? ", " : "", kinds[i].name);
    }
    return FAIL(error, "there is no rewrite \"%s\"; expected one of %s", name,
                names->str);
}

static bool parse_step(struct step *step, GError **error)
{
    g_autofree char *copy = g_strdup(step->text);
    char *places = copy, *value = strsep(&places, "@");
    const struct kind *kind;

    if (!find_kind(strsep(&value, "="), step, error))
        return false;
    kind = step->kind;
    if (value ? !kind->parse || !kind->parse(value, &step->value)
              : kind->needs_value)
        return FAIL(error, "found \"%s\"; expected %s", step->text,
                    kind->usage ? kind->usage : kind->name);
    if (places)
        step->places = g_strsplit(places, ",", -1);
    return !places || *places ||
           FAIL(error, "found \"%s\"; expected a place after the @",
                step->text);
}

static int compare_steps(const void *a, const void *b)
{
    const struct step *one = a, *other = b;

    return (one->kind > other->kind) - (one->kind < other->kind);
}

struct what_if *what_if_parse(const char *const *texts, GError **error)
{
    g_autoptr(WhatIf) what_if = g_new(struct what_if, 1);

    what_if->steps = g_array_new(FALSE, FALSE, sizeof(struct step));
    g_array_set_clear_func(what_if->steps, clear_step);
    for (; texts && *texts; texts++) {
        struct step step = {.text = g_strdup(*texts),
                            .value.kernel_queues = REWRITE_USUAL_KERNEL_QUEUES};
        bool is_valid = parse_step(&step, error);

        g_array_append_val(what_if->steps, step);
        if (!is_valid)
            return NULL;
    }
    g_array_sort(what_if->steps, compare_steps);
    return g_steal_pointer(&what_if);
}

void what_if_free(struct what_if *what_if)
{
    if (!what_if)
        return;
    g_array_unref(what_if->steps);
    g_free(what_if);
}

void rewrite_note(struct rewrite *rewrite, const char *message, uint32_t call,
                  uint32_t other)
{
    struct finding_form form = {FINDING_NOTE, "change", message, ""};

    rewrite->has_changed = true;
    if (rewrite->log.changes)
        findings_add(rewrite->log.changes, &form, call, other, TRACE_NONE);
}

struct trace_call rewrite_call_beside(const struct trace_call *neighbour,
                                      enum trace_op op, uint32_t queue)
{
    struct trace_call call = trace_blank_call(op);

    call.thread = neighbour->thread;
    call.line = neighbour->line;
    call.queue = queue;
    return call;
}

static bool apply_step(const struct step *step, struct rewrite rewrite,
                       GError **error)
{
    g_autofree bool *is_chosen =
        rewrite_choose_calls(rewrite.trace, step->places, NULL);

    if (rewrite.log.changes)
        rewrite.log.changes->tells_queues_apart = true;
    rewrite.value = &step->value;
    rewrite.is_chosen = is_chosen;
    if (!step->kind->keeps_order && trace_lacks_buffers(rewrite.trace))
        return FAIL(error,
                    "the trace does not say what memory its commands touch, so "
                    "no change of their order is known to be safe");
    if (!step->kind->apply(&rewrite, error))
        return false;
    if (!rewrite.has_changed && rewrite.log.warnings)
        g_ptr_array_add(rewrite.log.warnings,
                        g_strdup_printf("--what-if %s found nothing that it "
                                        "can change",
                                        step->text));
    return true;
}

static bool check_places(const struct step *step, const struct trace *trace,
                         GError **error)
{
    g_autoptr(GError) problem = NULL;

    if (step->places)
        g_free(rewrite_choose_calls(trace, step->places, &problem));
    return !problem ||
           FAIL(error, "--what-if %s: %s", step->text, problem->message);
}

bool what_if_apply(const struct what_if *what_if, struct trace *trace,
                   const struct device *device, struct what_if_log log,
                   GError **error)
{
    const struct step *steps = (struct step *)what_if->steps->data;

    /* Places are checked first, since one rewrite can remove another's. */
    for (guint i = 0; i < what_if->steps->len; i++)
        if (!check_places(&steps[i], trace, error))
            return false;
    for (guint i = 0; i < what_if->steps->len; i++) {
        if (!apply_step(&steps[i], (struct rewrite){trace, device, .log = log},
                        error)) {
            g_prefix_error(error, "--what-if %s: ", steps[i].text);
            return false;
        }
    }
    return true;
}

bool what_if_apply_to_draft(const struct what_if *what_if, struct trace *draft,
                            struct what_if_study *study, struct what_if_log log)
{
    assert(what_if->steps->len == 1);
    return apply_step((struct step *)what_if->steps->data,
                      (struct rewrite){draft, .study = study, .log = log},
                      NULL);
}

struct trace *what_if_draft_new(const struct trace *trace)
{
    struct trace *draft = g_memdup2(trace, sizeof *trace);

    draft->buffers = g_array_copy(trace->buffers);
    draft->calls = g_array_copy(trace->calls);
    draft->asides = g_array_copy(trace->asides);
    draft->launches = g_array_ref(trace->launches);
    draft->args = g_array_ref(trace->args);
    draft->scalars = g_array_ref(trace->scalars);
    draft->lists = g_array_copy(trace->lists);
    draft->queues = g_array_copy(trace->queues);
    return draft;
}

void what_if_draft_free(struct trace *draft)
{
    if (!draft)
        return;
    g_array_unref(draft->buffers);
    g_array_unref(draft->calls);
    g_array_unref(draft->asides);
    g_array_unref(draft->launches);
    g_array_unref(draft->args);
    g_array_unref(draft->scalars);
    g_array_unref(draft->lists);
    g_array_unref(draft->queues);
    g_free(draft);
}
