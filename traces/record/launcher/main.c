/* cpsim-record: runs a program with the recorder in it, and writes its trace.
 * It needs nothing of the simulator, so it also builds on a bare GPU node. */
#include "traces/options.h"
#include "traces/record/launcher/convert.h"
#include "traces/record/launcher/folders.h"
#include "traces/record/launcher/intercept.h"
#include "traces/record/launcher/profiling.h"
#include "traces/record/launcher/supervise.h"
#include "traces/record/spool.h"
#include "traces/reference.h"
#include "traces/write.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct recording {
    struct request request;
    struct profiling profiling;
    char *pose_figures, *pose_name;
    gboolean poses_only_on_cpu;
    /* The posed host's, or 0; and this one's before the program ran. */
    double pose_reference_ns, own_reference_ns;
    GStrv program, environment;
    char *folder;
    int pid;
};

static void clean_up(const struct recording *recording)
{
    profiling_clean_up(&recording->profiling);
    folders_remove(recording->folder);
}

static unsigned count_commands(const struct trace *trace)
{
    unsigned count = 0;

    for (guint i = 0; i < trace->calls->len; i++)
        count += trace_is_command(TRACE_AT(trace, call, i)->op);
    return count;
}

/* A program can hang on a user event before it has any command. */
static bool ends_in_a_wait(const struct trace *trace)
{
    return trace->calls->len > 0 &&
           trace_blocks_host(TRACE_AT(trace, call, trace->calls->len - 1));
}

static void report(const struct recording *recording, const struct trace *trace)
{
    unsigned commands = count_commands(trace);

    for (guint i = 0; i < trace->devices->len; i++) {
        const struct trace_device *device = TRACE_AT(trace, device, i);

        if (device->posed_as)
            fprintf(stderr,
                    "cpsim: %s posed as %s; \"--as native\" turns that off\n",
                    device->is_cpu ? "the CPU" : device->model,
                    device->posed_as);
    }
    for (guint i = 0; i < trace->notes->len; i++)
        fprintf(stderr, "cpsim: warning: not modelled: %s\n",
                TRACE_AT(trace, note, i)->text);
    fprintf(stderr, "cpsim: recorded %u command%s in %s%s\n", commands,
            commands == 1 ? "" : "s", recording->request.output,
            trace->is_cut_short ? ", which is cut short" : "");
    if (commands == 0)
        fputs("cpsim: warning: the program may have turned the device down, or "
              "failed to build its kernels, and done without OpenCL\n",
              stderr);
}

/* A machine's speed drifts with its load, so it is taken on both sides. */
static struct convert_pose find_pose(const struct recording *recording)
{
    struct convert_pose pose = {recording->pose_name, 1};

    if (recording->pose_reference_ns == 0)
        return pose;
    pose.think_scale = 2 * recording->pose_reference_ns /
                       (recording->own_reference_ns + reference_ns());
    fprintf(stderr,
            "cpsim: think time is multiplied by %.2f, for the CPU of %s\n",
            pose.think_scale, pose.name);
    return pose;
}

static bool save(const struct recording *recording,
                 enum supervise_ending ending, GError **error)
{
    struct convert_outcome outcome;
    const char *draft = recording->profiling.draft;
    g_autoptr(Collector) collector =
        draft ? collect_new(recording->folder, draft) : NULL;
    g_autoptr(Trace) trace =
        convert_spools(recording->folder, find_pose(recording), recording->pid,
                       collector, &outcome, error);

    if (!trace)
        return false;
    if (outcome.processes == 0)
        return FAIL(error,
                    "saw no OpenCL call, so wrote no trace. If %s does use "
                    "OpenCL, check "
                    "that a platform is installed, and try \"--via shim\" or "
                    "\"--via layer\"",
                    *recording->program);
    trace->is_cut_short =
        ending == SUPERVISE_KILLED || outcome.has_lost_records ||
        (ending == SUPERVISE_FAILED &&
         (outcome.has_program_vanished || outcome.has_child_vanished));
    if (outcome.has_child_vanished && !trace->is_cut_short)
        trace_add_note(trace,
                       "the rest of a child process that ended without exit(), "
                       "and may have crashed",
                       1);
    if (count_commands(trace) == 0 && !ends_in_a_wait(trace) &&
        (ending == SUPERVISE_FAILED || trace->is_cut_short))
        return FAIL(error,
                    "%s failed before its first command, so wrote no trace",
                    *recording->program);
    if (!trace_write(trace, recording->request.output, error))
        return false;
    report(recording, trace);
    if (!profiling_finish(&recording->profiling, collector, trace, error))
        return false;
    return !outcome.has_lost_records ||
           FAIL(error, "the recording stopped early");
}

static int conclude(enum supervise_ending ending, void *data)
{
    const struct recording *recording = data;
    g_autoptr(GError) error = NULL;

    if (ending != SUPERVISE_NEVER_STARTED)
        save(recording, ending, &error);
    clean_up(recording);
    return error ? options_report(error) : 0;
}

static void set_variable(struct recording *recording, const char *name,
                         const char *value)
{
    recording->environment =
        value ? g_environ_setenv(recording->environment, name, value, TRUE)
              : g_environ_unsetenv(recording->environment, name);
}

static bool check_request(const struct recording *recording, GError **error)
{
    const char *route = recording->request.route;

    if (!recording->request.output)
        return MISUSE(error,
                      "no trace is named; expected such as \"-o my.trace\"");
    if (!*recording->program)
        return MISUSE(error, "no program is named; expected one after \"--\"");
    if (route && strcmp(route, "layer") != 0 && strcmp(route, "shim") != 0)
        return MISUSE(error, "--via is \"%s\"; expected layer or shim", route);
    return trace_can_write(recording->request.output, error);
}

static bool prepare(struct recording *recording, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("cpsim-record-XXXXXX", error);

    if (!folder)
        return false;
    recording->folder = g_canonicalize_filename(folder, NULL);
    recording->pid = getpid();
    if (recording->pose_reference_ns > 0)
        recording->own_reference_ns = reference_ns();
    recording->environment = g_get_environ();
    set_variable(recording, SPOOL_FOLDER_VARIABLE, recording->folder);
    set_variable(recording, SPOOL_POSE_VARIABLE, recording->pose_figures);
    set_variable(recording, SPOOL_POSE_ONLY_CPU_VARIABLE,
                 recording->poses_only_on_cpu ? "1" : NULL);
    recording->profiling = (struct profiling){
        .request = &recording->request, .spool_folder = recording->folder};
    if (profiling_prepare(&recording->profiling, &recording->environment,
                          error) &&
        intercept_prepare(*recording->program, recording->request.route,
                          recording->folder, &recording->environment, error))
        return true;
    clean_up(recording);
    return false;
}

int main(int argc, char **argv)
{
    /* It lasts as long as the process, and the writer's exit needs it too. */
    static struct recording recording;
    const GOptionEntry entries[] = {
        REQUEST_ENTRIES(recording.request),
        {"pose-figures", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME,
         &recording.pose_figures, NULL, NULL},
        {"pose-name", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME,
         &recording.pose_name, NULL, NULL},
        {"pose-reference", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_DOUBLE,
         &recording.pose_reference_ns, NULL, NULL},
        {"pose-only-cpu", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE,
         &recording.poses_only_on_cpu, NULL, NULL},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GError) error = NULL;

    (void)argc;
    recording.program = g_strdupv(argv);
    if (!options_parse("-o TRACE -- PROGRAM [ARGUMENT...]",
                       "Runs an OpenCL program once and writes its trace.",
                       "cpsim-record -o my.trace -- ./my-program", entries,
                       true, &recording.program, &error) ||
        !check_request(&recording, &error) || !prepare(&recording, &error))
        return options_report(error);
    return supervise(&(struct supervise_job){
        recording.program, recording.environment, conclude, &recording});
}
