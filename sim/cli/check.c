/* cpsim check */
#include "analysis/check/check.h"
#include "sim/cli/cli.h"
#include "sim/cli/report.h"
#include "traces/read.h"

#include <inttypes.h>
#include <stdio.h>

#define MAX_PRINTED 20 /* of each severity */

struct request {
    gboolean wants_json, has_early_writes;
};

static json_t *call_as_json(const struct trace *trace, uint32_t index)
{
    const struct trace_call *call = TRACE_AT(trace, call, index);
    const struct trace_site *site =
        call->site == TRACE_NONE ? NULL : TRACE_AT(trace, site, call->site);
    g_autofree char *place = trace_describe_place(trace, index);
    json_t *object = json_pack(
        "{sI ss ss ss? ss ss sI}", "id", (json_int_t)index, "call",
        trace_op_word(call->op), "name", trace_call_subject(trace, call),
        "queue",
        call->queue == TRACE_NONE ? NULL
                                  : TRACE_AT(trace, queue, call->queue)->name,
        "thread", trace->threads->pdata[call->thread], "place", place,
        "trace_line", (json_int_t)call->line);

    if (site && site->file)
        json_object_update_new(object,
                               json_pack("{ss sI}", "file", site->file, "line",
                                         (json_int_t)site->line));
    return object;
}

static json_t *finding_as_json(const struct trace *trace,
                               const struct finding *finding)
{
    json_t *calls = json_array();
    json_t *object =
        json_pack("{ss ss ss ss sI ss? so}", "severity",
                  finding_severity_word(finding->severity), "kind",
                  finding->kind, "message", finding->message, "fix",
                  finding->fix, "count", (json_int_t)finding->count, "buffer",
                  finding->buffer == TRACE_NONE
                      ? NULL
                      : TRACE_AT(trace, buffer, finding->buffer)->name,
                  "calls", calls);

    for (int i = 0; i < 2 && finding->calls[i] != TRACE_NONE; i++)
        json_array_append_new(calls, call_as_json(trace, finding->calls[i]));
    if (finding->fault != TRACE_NONE) {
        const struct trace_fault *fault =
            TRACE_AT(trace, fault, finding->fault);

        json_object_update_new(
            object, json_pack("{ss sI}", "kernel",
                              TRACE_AT(trace, kernel, fault->kernel)->function,
                              "line", (json_int_t)fault->line));
    }
    return object;
}

static void print_json(const struct findings *findings)
{
    json_t *list = json_array();

    for (guint i = 0; i < findings->all->len; i++)
        json_array_append_new(
            list, finding_as_json(findings->trace, findings->all->pdata[i]));
    report_print_json(json_pack("{so}", "findings", list));
}

static void print_text(const struct findings *findings)
{
    uint32_t printed[FINDING_SEVERITIES] = {0};
    bool is_all = true;

    for (guint i = 0; i < findings->all->len; i++) {
        const struct finding *finding = findings->all->pdata[i];

        if (printed[finding->severity]++ >= MAX_PRINTED) {
            is_all = false;
            continue;
        }
        printf("%s: %s", finding_severity_word(finding->severity),
               finding->kind);
        if (finding->count > 1)
            printf(", %" PRIu64 " times", finding->count);
        printf("\n  %s\n  fix: %s\n\n", finding->message, finding->fix);
    }
    printf("%s:", findings->trace->path);
    for (enum finding_severity i = 0; i < FINDING_SEVERITIES; i++)
        printf("%s %u %s%s", i ? "," : "", findings->counts[i],
               finding_severity_word(i), findings->counts[i] == 1 ? "" : "s");
    puts(is_all ? "" : "; --json lists those not shown");
}

static bool report(const struct request *request, const struct trace *trace,
                   GError **error)
{
    g_autoptr(Order) order = order_new(trace);
    g_autoptr(Findings) findings =
        check_all(&(struct check){trace, order, request->has_early_writes});
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

    (request->wants_json ? print_json : print_text)(findings);
    summary_add_trace_warnings(trace, warnings);
    if (findings->are_too_many)
        g_ptr_array_add(warnings,
                        g_strdup_printf("only the first %d findings of each "
                                        "severity are kept",
                                        FINDINGS_MAX));
    report_warnings(warnings);
    return findings->counts[FINDING_ERROR] == 0 ||
           FAIL(error, "the program has errors");
}

bool cli_check(GStrv *arguments, GError **error)
{
    struct request request = {0};
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &request.wants_json,
         "Print one JSON object", NULL},
        {"early-writes", 0, 0, G_OPTION_ARG_NONE, &request.has_early_writes,
         "Let a blocking write return before it is complete, as OpenCL 1.2 "
         "does",
         NULL},
        G_OPTION_ENTRY_NULL};
    g_autoptr(Trace) trace = NULL;

    if (!options_parse("TRACE",
                       "Finds races, deadlocks and needless synchronisation. "
                       "Exits with 1 if it finds an error.",
                       "cpsim check my.trace", entries, false, arguments,
                       error))
        return false;
    if (g_strv_length(*arguments) != 1)
        return MISUSE(error, "expected one trace, as in \"%s my.trace\"",
                      g_get_prgname());
    trace = trace_read_compact(**arguments, false, error);
    if (trace && trace_lacks_buffers(trace))
        return FAIL(
            error,
            "cannot check %s: it does not say what memory its commands touch",
            trace->path);
    return trace && report(&request, trace, error);
}
