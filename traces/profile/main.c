/* cpsim-profile: measures what the kernels of a recorded trace do. */
#include "traces/options.h"
#include "traces/profile/annotate.h"
#include "traces/quantity.h"
#include "traces/read.h"
#include "traces/write.h"

#include <stdio.h>
#include <unistd.h>

#define DEFAULT_WORK_LIMIT "1e10"

struct tally {
    guint profiled, launches;
};

static struct tally count_launches(const struct trace *trace)
{
    struct tally tally = {0};

    for (guint i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        if (call->op == TRACE_LAUNCH &&
            !trace_launch_of(trace, call)->shape.is_empty) {
            tally.launches++;
            tally.profiled +=
                trace_launch_of(trace, call)->profile != TRACE_NONE;
        }
    }
    return tally;
}

static void warn_of_faults(const struct trace *trace)
{
    for (guint i = 0; i < trace->faults->len; i++) {
        g_autofree char *text =
            trace_describe_fault(trace, TRACE_AT(trace, fault, i));

        fprintf(stderr, "cpsim: warning: %s\n", text);
    }
}

static bool profile(GStrv words, const char *limit_text, GError **error)
{
    g_autoptr(Trace) trace = NULL;
    g_autoptr(Inputs) inputs = NULL;
    struct tally before, after;
    double limit;

    if (g_strv_length(words) != 2)
        return MISUSE(error,
                      "expected a trace and the folder of its inputs, as "
                      "in \"cpsim profile my.trace my-inputs\"");
    if (!quantity_parse(limit_text, QUANTITY_COUNT, &limit) || limit == 0)
        return MISUSE(
            error,
            "--work-limit is \"%s\"; expected such as " DEFAULT_WORK_LIMIT,
            limit_text);
    if (access(CLANG_PROGRAM, X_OK) != 0)
        return FAIL(error,
                    "profiles need clang, and " CLANG_PROGRAM " is missing");
    trace = trace_read(words[0], false, error);
    inputs = trace ? inputs_open(words[1], trace, error) : NULL;
    if (!inputs || !trace_can_write(words[0], error))
        return false;
    before = count_launches(trace);
    annotate_trace(trace, inputs, (uint64_t)limit);
    after = count_launches(trace);
    warn_of_faults(trace);
    /* As when the disk is full or memory is short. */
    if (after.profiled < before.profiled)
        return FAIL(error,
                    "%s has profiles for %u launches, and stays as it is, "
                    "since only %u got one now",
                    words[0], before.profiled, after.profiled);
    if (!trace_write(trace, words[0], error))
        return false;
    fprintf(stderr, "cpsim: profiled %u of %u launch%s\n", after.profiled,
            after.launches, after.launches == 1 ? "" : "es");
    return true;
}

int main(int argc, char **argv)
{
    g_autofree char *limit = NULL;
    const GOptionEntry entries[] = {
        {"work-limit", 0, 0, G_OPTION_ARG_FILENAME, &limit,
         "Give up on a work-group after about this many operations; "
         "the default is " DEFAULT_WORK_LIMIT,
         "N"},
        G_OPTION_ENTRY_NULL};
    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) error = NULL;

    (void)argc;
    g_set_prgname("cpsim profile");
    if (options_parse("TRACE DIR",
                      "Adds kernel profiles to a trace, from the inputs that "
                      "\"record --keep-inputs DIR\" saved.",
                      "cpsim profile my.trace inputs", entries, false, &words,
                      &error))
        profile(words, limit ? limit : DEFAULT_WORK_LIMIT, &error);
    return error ? options_report(error) : 0;
}
