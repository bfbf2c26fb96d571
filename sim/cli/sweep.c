/* cpsim sweep */
#include "sim/cli/answer_report.h"
#include "sim/cli/cli.h"
#include "sim/cli/sweep_slurm.h"
#include "sim/cli/sweep_workers.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#define MAX_JOBS 4096

struct request {
    struct sweep_request sweep;
    char *file, *database, *shard, *jobs, *slurm;
    GStrv sbatch;
};

/* How the work is shared out. */
struct sharing {
    guint64 jobs, shard, shard_count, slurm_count;
};

static bool read_count(const char *option, const char *text, guint64 most,
                       guint64 *count, GError **error)
{
    return !text ||
           g_ascii_string_to_unsigned(text, 10, 1, most, count, NULL) ||
           MISUSE(error, "%s is \"%s\"; expected 1 to %u", option, text,
                  (unsigned)most);
}

static bool read_shard(const char *text, struct sharing *sharing,
                       GError **error)
{
    g_auto(GStrv) halves = g_strsplit(text, "/", 2);

    return (g_strv_length(halves) == 2 &&
            g_ascii_string_to_unsigned(g_strstrip(halves[1]), 10, 1,
                                       GRID_MAX_POINTS, &sharing->shard_count,
                                       NULL) &&
            g_ascii_string_to_unsigned(g_strstrip(halves[0]), 10, 0,
                                       sharing->shard_count, &sharing->shard,
                                       NULL)) ||
           MISUSE(error, "--shard is \"%s\"; expected I/N, such as 1/8 to 8/8",
                  text);
}

static bool read_sharing(const struct request *request, struct sharing *sharing,
                         GError **error)
{
    if (request->slurm && (request->shard || request->jobs))
        return MISUSE(error, "found --slurm with --shard or --jobs; expected "
                             "such as --slurm 8 --sbatch=--cpus-per-task=16");
    if (request->sbatch && !request->slurm)
        return MISUSE(error,
                      "found --sbatch alone; expected --slurm N with it");
    if (request->sweep.host && request->sweep.keeps_own_hosts)
        return MISUSE(error, "found both --host and --own-hosts; expected one");
    return read_count("--jobs", request->jobs, MAX_JOBS, &sharing->jobs,
                      error) &&
           read_count("--slurm", request->slurm, GRID_MAX_POINTS,
                      &sharing->slurm_count, error) &&
           (!request->shard || read_shard(request->shard, sharing, error));
}

/* Each round of points starts one shard further on, so that no shard gets just
 * the costly value of the last axis. Shard 0 is shard N. */
static bool is_in_shard(const struct sharing *sharing, size_t point)
{
    guint64 count = sharing->shard_count;

    return (point + point / count + 1) % count == sharing->shard % count;
}

/* Opening the file also rolls back what a killed worker left. */
static GArray *list_missing(struct workload *workload,
                            const struct sharing *sharing,
                            const GArray *fatal_points, GError **error)
{
    size_t count = workload->design->grid->point_count;
    g_autoptr(sqlite3) database = database_open(workload->path, true, error);
    g_autofree bool *is_done = NULL;
    struct ledger ledger = {.database = database};
    GArray *points;

    if (database && ledger_enter(&ledger, workload->design, error))
        is_done = ledger_list_done(&ledger, count, error);
    if (!is_done || !database_execute(database, "COMMIT", error))
        return NULL;
    workload->ledger = (struct ledger){NULL, ledger.sweep, ledger.first_run};
    for (guint i = 0; i < fatal_points->len; i++)
        is_done[g_array_index(fatal_points, size_t, i)] = true;
    points = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t point = 0; point < count; point++)
        if (!is_done[point] && is_in_shard(sharing, point))
            g_array_append_val(points, point);
    return points;
}

static void tell_of_resuming(const struct workload *workload,
                             const struct sharing *sharing)
{
    size_t count = 0;

    for (size_t i = 0; i < workload->design->grid->point_count; i++)
        count += is_in_shard(sharing, i);
    if (workload->points->len < count)
        fprintf(stderr, "cpsim: %zu of %zu points are in %s already\n",
                count - workload->points->len, count, workload->path);
}

static bool check_deaths(const struct design *design,
                         const struct workers_outcome *outcome, GError **error)
{
    const GArray *points = outcome->fatal_points;
    g_autofree char *last = NULL;

    if (points->len == 0)
        return true;
    last = grid_describe_point(design->grid,
                               g_array_index(points, size_t, points->len - 1));
    return FAIL(
        error,
        "%u of the points lost their worker, the last (%s) at %s; the "
        "same command tries them again, and fewer --jobs need less memory",
        points->len,
        WIFSIGNALED(outcome->fatal_status)
            ? g_strsignal(WTERMSIG(outcome->fatal_status))
            : "it exited",
        last);
}

/* Dying of the signal stops a shell's loop too. */
static void die_of(int number, const struct workload *workload)
{
    fprintf(stderr,
            "cpsim: stopped with %u points to do; the same command does them\n",
            workload->points->len);
    signal(number, SIG_DFL);
    raise(number);
}

/* A second round makes up for what a dead worker had not yet stored. */
static bool run_missing(struct workload *workload,
                        const struct sharing *sharing,
                        struct workers_outcome *outcome, GError **error)
{
    for (bool is_first = true;; is_first = false) {
        g_autoptr(GArray) points =
            list_missing(workload, sharing, outcome->fatal_points, error);

        workload->points = points;
        if (points && is_first)
            tell_of_resuming(workload, sharing);
        if (points && outcome->signal)
            die_of(outcome->signal, workload);
        if (!points || points->len == 0)
            return points != NULL;
        if (!workers_run(workload, outcome, error)) {
            g_prefix_error(
                error,
                "the sweep stopped, and the same command goes on with it: ");
            return false;
        }
    }
}

static bool run_here(const struct design *design, const char *path,
                     const struct sharing *sharing, GError **error)
{
    g_autoptr(GArray) fatal_points = g_array_new(FALSE, FALSE, sizeof(size_t));
    struct workload workload = {design, path, .jobs = (unsigned)sharing->jobs};
    struct workers_outcome outcome = {.fatal_points = fatal_points};

    if (!run_missing(&workload, sharing, &outcome, error))
        return false;
    if (sharing->shard_count > 1)
        printf("Shard %u of %u is in %s\n", (unsigned)sharing->shard,
               (unsigned)sharing->shard_count, path);
    else if (!answer_conclude(path, workload.ledger.sweep, error))
        return false;
    return check_deaths(design, &outcome, error);
}

/* The database is tried now, and not first by the merge hours later. */
static bool submit(const struct design *design, const char *path,
                   const struct sharing *sharing, GStrv options, GError **error)
{
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(size_t));
    struct workload workload = {design, .path = path};
    g_autoptr(GArray) points = list_missing(&workload, sharing, none, error);

    if (points && points->len == 0)
        return run_here(design, path, sharing, error);
    return points && slurm_submit(design, path,
                                  (unsigned)MIN(sharing->slurm_count,
                                                design->grid->point_count),
                                  options, error);
}

static bool sweep(struct request *request, GError **error)
{
    struct sharing sharing = {.shard_count = 1};
    g_autoptr(Design) design = NULL;

    if ((request->file &&
         !request_read_file(&request->sweep, request->file, error)) ||
        !read_sharing(request, &sharing, error))
        return false;
    design = design_new(&request->sweep, error);
    if (!request->database)
        request->database =
            request->shard
                ? g_strdup_printf("cpsim-%u-of-%u.db", (unsigned)sharing.shard,
                                  (unsigned)sharing.shard_count)
                : g_strdup(CLI_DEFAULT_DATABASE);
    return design && (request->slurm ? submit(design, request->database,
                                              &sharing, request->sbatch, error)
                                     : run_here(design, request->database,
                                                &sharing, error));
}

/* GLib refuses "-j8", which is how people type it for make. */
static void detach_jobs(GStrv words)
{
    for (; *words && strcmp(*words, "--") != 0; words++) {
        char *word = *words;

        if (g_str_has_prefix(word, "-j") && g_ascii_isdigit(word[2])) {
            *words = g_strconcat("--jobs=", word + 2, NULL);
            g_free(word);
        }
    }
}

static bool parse(struct request *request, GStrv *arguments, GError **error)
{
    const GOptionArg one = G_OPTION_ARG_FILENAME,
                     many = G_OPTION_ARG_FILENAME_ARRAY;
    struct sweep_request *what = &request->sweep;
    const GOptionEntry entries[] = {
        {"device", 'd', 0, many, &what->devices,
         "Names from \"cpsim devices\", or device files", "DEVICE,..."},
        {"vary", 0, 0, many, &what->varied,
         "Try each value of a key: 1,2,4 or 1..8 or 8..32GB/s:+4 or 1..64:x2. "
         "The key what-if takes none,pinned,pinned+more-queues",
         "KEY=VALUES"},
        {"sample", 0, 0, many, &what->sampled,
         "Draw a key by Latin hypercube from FROM..TO, FROM..TO:log or a list",
         "KEY=RANGE"},
        {"samples", 0, 0, one, &what->samples, "How many to draw, if not 100",
         "N"},
        {"seed", 0, 0, one, &what->seed, "Of the samples, if not 1", "N"},
        {"set", 0, 0, many, &what->settings, "Change a figure at every point",
         "KEY=VALUE"},
        {"what-if", 0, 0, many, &what->what_ifs,
         "Rewrite the traces at every point", "NAME"},
        {"host", 0, 0, one, &what->host,
         "Rank the devices in this one's host, not in the first's", "DEVICE"},
        {"own-hosts", 0, 0, G_OPTION_ARG_NONE, &what->keeps_own_hosts,
         "Rank each device in its own host", NULL},
        {"commands", 0, 0, G_OPTION_ARG_NONE, &what->stores_commands,
         "Store every command's times too", NULL},
        {"file", 'f', 0, one, &request->file,
         "Read the above from an experiment file", "FILE"},
        {"db", 0, 0, one, &request->database,
         "Store the runs here, not in " CLI_DEFAULT_DATABASE, "FILE"},
        {"jobs", 'j', 0, one, &request->jobs, "Use this many cores, not all",
         "N"},
        {"shard", 0, 0, one, &request->shard,
         "Do one of N parts, into cpsim-I-of-N.db, for \"cpsim merge\"", "I/N"},
        {"slurm", 0, 0, one, &request->slurm,
         "Submit N shards and their merge to Slurm", "N"},
        {"sbatch", 0, 0, many, &request->sbatch,
         "Pass an option on, as in --sbatch=--time=1:00:00", "OPTION"},
        {G_OPTION_REMAINING, 0, 0, many, &what->traces, NULL, NULL},
        G_OPTION_ENTRY_NULL};

    detach_jobs(*arguments);
    return options_parse(
        "TRACE... -d DEVICE[,DEVICE...]",
        "Simulates every combination and stores the runs. The "
        "same command again does only what is missing.",
        "cpsim sweep my.trace -d h100,a100 --vary link.bandwidth=8..64GB/s:x2",
        entries, false, arguments, error);
}

bool cli_sweep(GStrv *arguments, GError **error)
{
    struct request request = {0};
    bool is_done = parse(&request, arguments, error) && sweep(&request, error);

    request_clear(&request.sweep);
    g_free(request.file);
    g_free(request.database);
    g_free(request.shard);
    g_free(request.jobs);
    g_free(request.slurm);
    g_strfreev(request.sbatch);
    return is_done;
}
