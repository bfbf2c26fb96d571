#include "sim/cli/cli.h"

#include "traces/guess.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const struct subcommand {
    const char *name, *job;
    bool (*run)(GStrv *arguments, GError **error);
} subcommands[] = {
    {"record", "run an OpenCL program and write its trace", cli_record},
    {"profile", "add kernel profiles to a trace, from kept inputs",
     cli_profile},
    {"import", "convert another tool's trace", cli_import},
    {"run", "simulate a trace on a device, and store the run", cli_run},
    {"kernels",
     "show each kernel's time, occupancy, bottleneck and barrier stalls",
     cli_kernels},
    {"explain", "show the critical path, and why each command waits",
     cli_explain},
    {"check", "find races, deadlocks and needless synchronisation", cli_check},
    {"advise", "rank safe changes to the program by their gain", cli_advise},
    {"sweep", "simulate many traces, devices and settings", cli_sweep},
    {"merge", "join the databases of a sweep's shards", cli_merge},
    {"answer", "say what a sweep shows: what matters, and what to buy",
     cli_answer},
    {"validate", "compare a replay with the times that were recorded",
     cli_validate},
    {"compare", "set two stored runs side by side", cli_compare},
    {"plot", "draw stored runs", cli_plot},
    {"table", "print stored results as CSV, JSON or LaTeX", cli_table},
    {"report", "write a page about a stored run or sweep", cli_report},
    {"export", "write a trace or a run for Perfetto, Graphviz or LogGOPSim",
     cli_export},
    {"devices", "list, show or compare devices", cli_devices},
    {"calibrate", "measure an OpenCL device and write its device file",
     cli_calibrate},
};

static void print_usage(FILE *stream)
{
    fputs(
        "Usage: cpsim COMMAND [OPTION...]\n\n"
        "How long would this OpenCL program take on that device, and why?\n\n",
        stream);
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++)
        fprintf(stream, "  %-9s %s\n", subcommands[i].name, subcommands[i].job);
    fputs("\n\"cpsim COMMAND --help\" lists a command's options.\n", stream);
}

static bool dispatch(char **argv, GError **error)
{
    bool wants_help = g_strv_contains(
        (const char *[]){"--help", "-h", "help", NULL}, argv[1]);
    char *asked[] = {argv[2], "--help", NULL};
    char **words = wants_help && argv[2] ? asked : argv + 1;
    const char *word = *words;
    struct guess guess = {.typed = word};

    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++) {
        if (strcmp(word, subcommands[i].name) == 0) {
            g_auto(GStrv) arguments = g_strdupv(words);
            g_autofree char *name = g_strconcat("cpsim ", word, NULL);

            g_set_prgname(name);
            return subcommands[i].run(&arguments, error);
        }
        guess_try(&guess, subcommands[i].name, subcommands[i].name);
    }
    g_set_prgname("cpsim");
    if (strcmp(word, "--version") == 0)
        puts("cpsim " PACKAGE_VERSION);
    else if (wants_help && !argv[2])
        print_usage(stdout);
    else if (guess.best)
        return MISUSE(error, "\"%s\" is not a command; did you mean %s?", word,
                      guess.best);
    else
        return MISUSE(error, "\"%s\" is not a command", word);
    return true;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    if (argc < 2) {
        print_usage(stderr);
        return 2;
    }
    if (dispatch(argv, &error) && (fflush(stdout) != 0 || ferror(stdout)))
        (void)FAIL(&error, "cannot write the output: %s", g_strerror(errno));
    return error ? options_report(error) : 0;
}
