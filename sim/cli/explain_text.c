#include "sim/cli/explain_report.h"

#include "traces/quantity.h"

#include <inttypes.h>
#include <stdio.h>

#define MAX_PATH_ROWS 6
#define MAX_SYNC_ROWS 4
#define MAX_REASONS 4
/* A smaller share of the total is not worth a word. */
#define LEAST_SHARE 0.005

#define TIME(time_ns) quantity_format_time((double)(time_ns)).text

/* A figure with its words, to be ranked. */
struct item {
    double time_ns;
    const char *words;
};

static int by_time(const void *one, const void *other,
                   void *unused G_GNUC_UNUSED)
{
    double difference_ns = ((const struct item *)other)->time_ns -
                           ((const struct item *)one)->time_ns;

    return (difference_ns > 0) - (difference_ns < 0);
}

static void rank(struct item *items, int count)
{
    g_qsort_with_data(items, count, sizeof *items, by_time, NULL);
}

static double share(const struct explanation *explanation, double time_ns)
{
    return time_ns / (double)MAX(1, explanation->run.timeline->makespan_ns);
}

static void print_total(const struct explanation *explanation)
{
    struct item parts[EXPLANATION_PARTS];

    for (enum explanation_part i = 0; i < EXPLANATION_PARTS; i++)
        parts[i] = (struct item){(double)explanation->parts_ns[i],
                                 explanation_part_words(i)};
    rank(parts, EXPLANATION_PARTS);
    printf("It takes %s", TIME(explanation->run.timeline->makespan_ns));
    for (int i = 0; i < EXPLANATION_PARTS &&
                    share(explanation, parts[i].time_ns) >= LEAST_SHARE;
         i++)
        printf("%s %.0f%% %s", i ? "," : ":",
               100 * share(explanation, parts[i].time_ns), parts[i].words);
    puts(".");
}

static void print_verdict(const struct explanation *explanation)
{
    const int64_t *times_ns = explanation->ladder.times_ns;
    double driver_ns =
        (double)(times_ns[LADDER_RECORDED] - times_ns[LADDER_SPECIFICATION]);
    double program_ns = (double)(MIN(times_ns[LADDER_RECORDED],
                                     times_ns[LADDER_SPECIFICATION]) -
                                 times_ns[LADDER_DATA]);
    bool blames_driver = share(explanation, driver_ns) >= LEAST_SHARE;

    if (blames_driver)
        printf("%s is lost to order that the driver adds.\n", TIME(driver_ns));
    if (trace_lacks_buffers(explanation->run.trace))
        printf("Less order would gain between nothing and %s.\n",
               TIME(times_ns[LADDER_RECORDED] - times_ns[LADDER_BOUND]));
    else if (share(explanation, program_ns) >= LEAST_SHARE)
        printf("%s is lost to order that the program asks for and its data "
               "does not need.\n",
               TIME(program_ns));
    else if (!blames_driver)
        puts("Less order would gain next to nothing.");
}

static void print_ladder(const struct ladder *ladder)
{
    puts("\nLadder");
    for (enum ladder_rung rung = 0; rung < LADDER_RUNGS; rung++)
        printf("%11s  %s%s%s\n", TIME(ladder->times_ns[rung]),
               ladder_rung_words(rung), rung == LADDER_BOUND ? ": " : "",
               rung == LADDER_BOUND ? ladder->resource : "");
}

static void print_calls(const struct trace *trace, const struct fold *fold,
                        const char *before)
{
    g_autofree char *calls = folds_describe_calls(trace, fold);
    g_autofree char *place = folds_describe_place(trace, fold);

    printf("  %s%s%s at %s (#%u", before, *before ? " " : "", calls, place,
           fold->call);
    if (fold->count > 1)
        printf(", %u times", fold->count);
    putchar(')');
}

static void print_step(const struct trace *trace, const struct fold *fold)
{
    print_calls(trace, fold, path_activity_words(fold->activity));
    if (*path_link_words(fold->link))
        printf(", %s", path_link_words(fold->link));
    putchar('\n');
}

static void print_path(const struct explanation *explanation)
{
    const GArray *folds = explanation->path_folds;
    int64_t rest_ns = explanation->run.timeline->makespan_ns;

    if (folds->len > 0)
        puts("\nCritical path, and how each part holds up the next");
    for (guint i = 0; i < MIN(folds->len, MAX_PATH_ROWS); i++) {
        const struct fold *fold = &g_array_index(folds, struct fold, i);

        printf("%11s %3.0f%%", TIME(fold->time_ns),
               100 * share(explanation, (double)fold->time_ns));
        print_step(explanation->run.trace, fold);
        rest_ns -= fold->time_ns;
    }
    if (rest_ns > 0)
        printf("%11s %3.0f%%  %u more, which --json lists\n", TIME(rest_ns),
               100 * share(explanation, (double)rest_ns),
               folds->len - MAX_PATH_ROWS);
}

static void print_syncs(const struct explanation *explanation)
{
    const GArray *folds = explanation->sync_folds;

    if (folds->len > 0)
        puts("\nOverlap that each call, taken alone,\n"
             "   prevents    permits");
    for (guint i = 0; i < MIN(folds->len, MAX_SYNC_ROWS); i++) {
        const struct fold *fold = &g_array_index(folds, struct fold, i);

        printf("%11s %10s", TIME(fold->prevents_ns), TIME(fold->permits_ns));
        print_calls(explanation->run.trace, fold, "");
        puts(fold->is_needed && fold->prevents_ns > 0 ? "; the host may need it"
                                                      : "");
    }
    if (folds->len > MAX_SYNC_ROWS)
        printf("%24s%u more, which --json lists\n", "",
               folds->len - MAX_SYNC_ROWS);
}

/* `waits` has the timeline's reasons, and room for the host's. */
static void print_waits(const char *heading, struct item *waits, double host_ns,
                        int most)
{
    for (enum timeline_reason i = 0; i < TIMELINE_REASONS; i++)
        waits[i].words = timeline_reason_words(i);
    waits[TIMELINE_REASONS] = (struct item){host_ns, "the host to enqueue"};
    rank(waits, TIMELINE_REASONS + 1);
    if (waits[0].time_ns > 0)
        printf("\n%s\n", heading);
    for (int i = 0; i < most && waits[i].time_ns > 0; i++)
        printf("%11s  %s\n", TIME(waits[i].time_ns), waits[i].words);
}

static void print_run(const struct store_run *run)
{
    struct item waits[TIMELINE_REASONS + 1];

    print_total(run->explanation);
    print_verdict(run->explanation);
    print_ladder(&run->explanation->ladder);
    print_path(run->explanation);
    print_syncs(run->explanation);
    for (int i = 0; i < TIMELINE_REASONS; i++)
        waits[i].time_ns = run->summary->wait_ns[i];
    print_waits("Commands wait, side by side, for", waits,
                run->explanation->host_wait_ns, MAX_REASONS);
}

static void print_dates(const struct explanation *explanation, uint32_t index)
{
    const struct trace_call *call =
        TRACE_AT(explanation->run.trace, call, index);
    const struct timeline_call *times =
        &explanation->run.timeline->calls[index];

    printf("It is called at %s and returns after %s.\n", TIME(times->called_ns),
           TIME(times->returned_ns - times->called_ns));
    if (trace_is_command(call->op) && times->outcome == TIMELINE_COMPLETE)
        printf("It starts %s after its enqueue and runs for %s; alone it takes "
               "%s.\n",
               TIME(times->start_ns - times->enqueued_ns),
               TIME(times->end_ns - times->start_ns), TIME(times->alone_ns));
    else if (trace_is_command(call->op))
        puts(times->outcome == TIMELINE_NEVER_RAN
                 ? "It never runs."
                 : "A failed user event terminates it.");
}

static void print_lead_up(const struct explanation *explanation, uint32_t call)
{
    g_autoptr(GArray) steps = explain_lead_up(explanation, call);

    if (steps->len > 0)
        puts("\nThe last steps that lead up to it");
    for (guint i = 0; i < steps->len; i++) {
        struct fold step =
            folds_of_segment(&g_array_index(steps, struct path_segment, i));

        printf("%11s", TIME(step.time_ns));
        print_step(explanation->run.trace, &step);
    }
}

static void print_call(const struct explanation *explanation, uint32_t call)
{
    g_autofree char *text = trace_describe_call(explanation->run.trace, call);
    const struct sync *sync = explanation_sync_of(explanation, call);
    int64_t critical_ns = explain_critical_ns(explanation, call);
    struct item waits[TIMELINE_REASONS + 1];

    printf("#%u: %s\n", call, text);
    print_dates(explanation, call);
    if (critical_ns > 0)
        printf("It puts %s on the critical path.\n", TIME(critical_ns));
    else
        puts("It puts no time on the critical path.");
    if (sync)
        printf("It prevents %s of overlap and permits %s%s.\n",
               TIME(sync->prevents_ns), TIME(sync->permits_ns),
               sync->is_needed ? "; the host may need it" : "");
    for (int i = 0; i < TIMELINE_REASONS; i++)
        waits[i].time_ns = (double)timeline_wait_ns(
            &explanation->run.timeline->calls[call], i);
    print_waits("It waits for", waits, (double)explanation->host_waits_ns[call],
                TIMELINE_REASONS + 1);
    print_lead_up(explanation, call);
}

void explain_as_text(const struct report *report, uint32_t call)
{
    const struct store_run *run = &report->run;

    printf("%s on %s%s%s\n\n", run->launches->trace->path,
           run->launches->device->name, *run->options ? " with " : "",
           run->options);
    if (call == TRACE_NONE)
        print_run(run);
    else
        print_call(run->explanation, call);
    if (report->database)
        printf("\nStored as run %" PRId64 " in %s\n", report->id,
               report->database);
}
