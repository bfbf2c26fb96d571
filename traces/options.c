#include "traces/options.h"

#include "traces/guess.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void print_as_it_is(const char *text)
{
    fputs(text, stdout);
}

static bool refuse_options(const GOptionEntry *entries, const GError *problem,
                           GError **error)
{
    const char *dashes = strstr(problem->message, " --");
    g_autofree char *name =
        dashes ? g_strndup(dashes + 3, strcspn(dashes + 3, "=")) : NULL;
    struct guess guess = {.typed = name};

    for (; name && problem->code == G_OPTION_ERROR_UNKNOWN_OPTION &&
           entries->long_name;
         entries++)
        if (!(entries->flags & G_OPTION_FLAG_HIDDEN))
            guess_try(&guess, entries->long_name, entries->long_name);
    return guess.best ? MISUSE(error, "%s; did you mean --%s?",
                               problem->message, guess.best)
                      : MISUSE(error, "%s", problem->message);
}

static void carry_on(int signal_number G_GNUC_UNUSED)
{
}

/* GLib would dump core, with a message about its own source. */
static void stop_for_memory(const char *domain, GLogLevelFlags level,
                            const char *message, void *data)
{
    if (!strstr(message, "failed to allocate")) {
        g_log_default_handler(domain, level, message, data);
        return;
    }
    fputs("cpsim: out of memory\n", stderr);
    _exit(1);
}

static void prepare_process(void)
{
    /* In the C locale GLib would print the help's ellipsis as "?". */
    g_set_print_handler(print_as_it_is);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL,
                      stop_for_memory, NULL);
    /* A file that may not grow is then an error, like a full disk. Unlike
     * SIG_IGN, a handler is not passed on to other programs. */
    signal(SIGXFSZ, carry_on);
}

bool options_parse(const char *usage, const char *summary, const char *example,
                   const GOptionEntry *entries, bool has_program,
                   GStrv *arguments, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_autoptr(GError) problem = NULL;
    g_autofree char *ending = g_strdup_printf("Example:\n  %s\n", example);
    char **words;

    prepare_process();
    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context, ending);
    g_option_context_set_strict_posix(context, has_program);
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse_strv(context, arguments, &problem))
        return refuse_options(entries, problem, error);
    /* Left in front are the program's name and, at times, "--". */
    words = *arguments + 1;
    *arguments = g_strdupv(words + (g_strcmp0(*words, "--") == 0));
    g_strfreev(words - 1);
    return true;
}

int options_report(const GError *error)
{
    bool is_misuse = g_error_matches(error, CPSIM_ERROR, CPSIM_ERROR_MISUSED);

    fprintf(stderr, "cpsim: %s\n", error->message);
    if (is_misuse)
        fprintf(stderr, "Try \"%s --help\".\n", g_get_prgname());
    return is_misuse ? 2 : 1;
}

char *options_beside_program(const char *name)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");

    return g_build_filename(folder, name, NULL);
}
