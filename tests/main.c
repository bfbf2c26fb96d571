/* Runs every group of tests, or those named as arguments: each in a process and
 * a folder of its own, and as many at once as there are cores. */
#include "tests/support.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *name;
    void (*run)(struct tally *tally);
} groups[] = {
    {"trace", test_trace},
    {"devices", test_devices},
    {"litmus", test_litmus},
    {"host", test_host},
    {"host_memory", test_host_memory},
    {"copies", test_copies},
    {"latencies", test_latencies},
    {"kernels", test_kernels},
    {"model", test_model},
    {"oracle", test_oracle},
    {"waves", test_waves},
    {"cli", test_cli},
    {"mishaps", test_mishaps},
    {"scale", test_scale},
    {"formats", test_formats},
    {"help", test_help},
    {"recorded_calls", test_recorded_calls},
    {"recording", test_recording},
    {"inputs", test_inputs},
    {"handover", test_handover},
    {"values", test_values},
    {"faults", test_faults},
    {"profiler", test_profiler},
    {"counts", test_counts},
    {"accuracy", test_accuracy},
    {"real_programs", test_real_programs},
    {"examples", test_examples},
    {"calibrate", test_calibrate},
    {"catalogue", test_catalogue},
    {"derive", test_derive},
    {"trust", test_trust},
    {"call_sites", test_call_sites},
    {"explain", test_explain},
    {"check", test_check},
    {"what_if", test_what_if},
    {"advise", test_advise},
    {"validate", test_validate},
    {"applications", test_applications},
    {"sweep", test_sweep},
    {"slurm", test_slurm},
    {"answers", test_answers},
    {"figures", test_figures},
    {"tables", test_tables},
    {"report", test_report},
    {"import", test_import},
    {"replay", test_replay},
    {"cliloader", test_cliloader},
    {"export", test_export},
};

#define GROUPS G_N_ELEMENTS(groups)

/* In memory that the groups' processes share. */
struct job {
    pid_t process;
    gint64 start_us;
    struct tally tally;
};

static int run_group(size_t group, struct tally *tally, bool is_alone)
{
    const char *name = groups[group].name;

    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (!is_alone && (!freopen(format("%s.log", name), "w", stdout) ||
                      setvbuf(stdout, NULL, _IOLBF, 0) != 0 ||
                      dup2(STDOUT_FILENO, STDERR_FILENO) < 0))
        return 1;
    if (mkdir(name, 0700) != 0 || chdir(name) != 0)
        return 1;
    write_file(PLAIN, read_file(SOURCE_FOLDER "/tests/plain.ini"));
    groups[group].run(tally);
    support_release();
    return 0;
}

static void finish_one(struct job *jobs, struct tally *total)
{
    int status = 0;
    pid_t process = wait(&status);
    g_autofree char *log = NULL;
    size_t i = 0;

    while (jobs[i].process != process)
        i++;
    if (g_file_get_contents(format("%s.log", groups[i].name), &log, NULL, NULL))
        fputs(log, stdout);
    /* A crash or a sanitizer's report counts as one more test, which failed. */
    total->run += jobs[i].tally.run + (status != 0);
    total->failed += jobs[i].tally.failed + (status != 0);
    printf("Group %s %s after %.0f s\n", groups[i].name,
           status != 0 || jobs[i].tally.failed ? "FAILED" : "passed",
           (double)(g_get_monotonic_time() - jobs[i].start_us) / 1e6);
    fflush(stdout);
}

static struct tally run_groups(struct job *jobs, char **names)
{
    struct tally total = {0};
    guint running = 0;

    for (size_t i = 0; i < GROUPS; i++) {
        pid_t process;

        if (*names &&
            !g_strv_contains((const char *const *)names, groups[i].name))
            continue;
        for (; running >= g_get_num_processors(); running--)
            finish_one(jobs, &total);
        jobs[i].start_us = g_get_monotonic_time();
        process = fork();
        if (process == 0)
            exit(run_group(i, &jobs[i].tally, g_strv_length(names) == 1));
        g_assert(process > 0);
        jobs[i].process = process;
        running++;
    }
    for (; running > 0; running--)
        finish_one(jobs, &total);
    return total;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_autofree char *scratch = g_dir_make_tmp("cpsim-tests-XXXXXX", NULL);
    struct job *jobs = mmap(NULL, GROUPS * sizeof *jobs, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    struct tally tally;

    if (!scratch || jobs == MAP_FAILED || chdir(scratch) != 0)
        return 1;
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_setenv("PATH",
             format("%s:%s/examples:%s/tests:%s", BUILD_FOLDER, BUILD_FOLDER,
                    BUILD_FOLDER, g_getenv("PATH")),
             TRUE);
    /* The tests are about PoCL, whatever else the machine has. */
    g_setenv("OCL_ICD_VENDORS", "pocl.icd", TRUE);
    tally = run_groups(jobs, argv + 1);
    if (tally.failed == 0)
        shell("rm -r '%s'", scratch);
    else
        printf("The tests' files are in %s\n", scratch);
    support_release();
    printf("%d passed, %d failed\n", tally.run - tally.failed, tally.failed);
    return tally.failed > 0 || tally.run == 0;
}
