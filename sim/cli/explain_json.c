#include "sim/cli/explain_report.h"

/* Sums can pass the range of an integer. */
static json_t *new_ns(double time_ns)
{
    return time_ns < 0x1p63 ? json_integer((json_int_t)time_ns)
                            : json_real(time_ns);
}

static json_t *new_calls(const struct trace *trace, const struct fold *fold)
{
    const struct trace_call *call = TRACE_AT(trace, call, fold->call);
    bool is_launch = call->op == TRACE_LAUNCH;
    g_autofree char *place = folds_describe_place(trace, fold);

    return json_pack("{sI sI ss ss? ss}", "id", (json_int_t)fold->call, "calls",
                     (json_int_t)fold->count, "kind",
                     is_launch ? "kernel" : trace_op_word(call->op), "kernel",
                     is_launch ? trace_call_subject(trace, call) : NULL,
                     "place", place);
}

static json_t *new_step(const struct trace *trace, const struct fold *fold)
{
    json_t *object = new_calls(trace, fold);

    json_object_update_new(object,
                           json_pack("{ss ss sI}", "activity",
                                     path_activity_key(fold->activity), "link",
                                     path_link_key(fold->link), "time_ns",
                                     (json_int_t)fold->time_ns));
    return object;
}

static json_t *add_overlap(json_t *object, double permits_ns,
                           double prevents_ns, bool is_needed)
{
    json_object_update_new(object, json_pack("{so so sb}", "permits_ns",
                                             new_ns(permits_ns), "prevents_ns",
                                             new_ns(prevents_ns), "is_needed",
                                             is_needed));
    return object;
}

static json_t *add_array(json_t *parent, const char *key)
{
    json_t *array = json_array();

    json_object_set_new(parent, key, array);
    return array;
}

static void add_run(json_t *root, const struct store_run *run)
{
    const struct explanation *explanation = run->explanation;
    const struct trace *trace = explanation->run.trace;
    json_t *ladder = report_add_object(root, "ladder_ns");
    json_t *parts = report_add_object(root, "critical_ns");
    json_t *waits = report_add_object(root, "wait_ns");
    json_t *path = add_array(root, "critical_path");
    json_t *syncs = add_array(root, "syncs");

    for (enum ladder_rung i = 0; i < LADDER_RUNGS; i++)
        json_object_set_new(ladder, ladder_rung_key(i),
                            json_integer(explanation->ladder.times_ns[i]));
    json_object_set_new(root, "busiest_resource",
                        json_string(explanation->ladder.resource));
    for (enum explanation_part i = 0; i < EXPLANATION_PARTS; i++)
        json_object_set_new(parts, explanation_part_key(i),
                            json_integer(explanation->parts_ns[i]));
    json_object_set_new(waits, "host", new_ns(explanation->host_wait_ns));
    for (enum timeline_reason i = 0; i < TIMELINE_REASONS; i++)
        json_object_set_new(waits, timeline_reason_key(i),
                            new_ns(run->summary->wait_ns[i]));
    for (guint i = 0; i < explanation->path_folds->len; i++)
        json_array_append_new(
            path, new_step(trace, &g_array_index(explanation->path_folds,
                                                 struct fold, i)));
    for (guint i = 0; i < explanation->sync_folds->len; i++) {
        const struct fold *fold =
            &g_array_index(explanation->sync_folds, struct fold, i);

        json_array_append_new(
            syncs, add_overlap(new_calls(trace, fold), fold->permits_ns,
                               fold->prevents_ns, fold->is_needed));
    }
}

static json_t *new_call(const struct explanation *explanation, uint32_t call)
{
    const struct trace *trace = explanation->run.trace;
    const struct timeline_call *times = &explanation->run.timeline->calls[call];
    const struct sync *sync = explanation_sync_of(explanation, call);
    g_autoptr(GArray) steps = explain_lead_up(explanation, call);
    json_t *object = new_calls(trace, &(struct fold){.call = call, .count = 1});
    json_t *waits = report_add_object(object, "wait_ns");
    json_t *lead_up = add_array(object, "lead_up");
    const struct {
        const char *key;
        int64_t time_ns;
    } times_ns[] = {{"critical_ns", explain_critical_ns(explanation, call)},
                    {"called_ns", times->called_ns},
                    {"enqueued_ns", times->enqueued_ns},
                    {"returned_ns", times->returned_ns},
                    {"start_ns", times->start_ns},
                    {"end_ns", times->end_ns},
                    {"alone_ns", times->alone_ns}};
    size_t known =
        times->outcome == TIMELINE_NEVER_RAN ? 4 : G_N_ELEMENTS(times_ns);

    for (size_t i = 0; i < known; i++)
        json_object_set_new(object, times_ns[i].key,
                            json_integer(times_ns[i].time_ns));
    json_object_set_new(waits, "host",
                        json_integer(explanation->host_waits_ns[call]));
    for (enum timeline_reason i = 0; i < TIMELINE_REASONS; i++)
        json_object_set_new(waits, timeline_reason_key(i),
                            json_integer(timeline_wait_ns(times, i)));
    for (guint i = 0; i < steps->len; i++) {
        struct fold step =
            folds_of_segment(&g_array_index(steps, struct path_segment, i));

        json_array_append_new(lead_up, new_step(trace, &step));
    }
    return sync ? add_overlap(object, (double)sync->permits_ns,
                              (double)sync->prevents_ns, sync->is_needed)
                : object;
}

void explain_as_json(const struct report *report, uint32_t call)
{
    const struct store_run *run = &report->run;
    json_t *root = report_new_json(run->launches, run->options);
    json_t *warnings;

    json_object_set_new(root, "makespan_ns",
                        json_integer(run->timeline->makespan_ns));
    if (report->database)
        json_object_set_new(root, "run", json_integer(report->id));
    if (call == TRACE_NONE)
        add_run(root, run);
    else
        json_object_set_new(root, "command", new_call(run->explanation, call));
    warnings = add_array(root, "warnings");
    for (guint i = 0; i < run->summary->warnings->len; i++)
        json_array_append_new(warnings,
                              json_string(run->summary->warnings->pdata[i]));
    report_print_json(root);
}
