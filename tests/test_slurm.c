/* Shards and their merge, by hand and on a Slurm of one node, which these tests
 * start on 127.0.0.1. */
#include "tests/sweep_support.h"

#include <netinet/in.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define AXES "-d h100,h200 --vary copy.engines=1..3 --vary memory.size=1B,8GiB"
#define WRAPPER "libnss_wrapper.so"

static GPid daemons[2];

TEST(merged_shards_equal_a_local_sweep)
{
    succeed(SWEEP AXES " --commands --db whole.db");
    succeed("for i in 3 1 2; do " SWEEP AXES
            " --commands --shard $i/3 || exit; done");
    assert_contains(succeed("cpsim merge cpsim-2-of-3.db --db parts.db").err,
                    "8 of 12 points are still to do");
    assert_contains(succeed(": >cpsim-4-of-3.db; cpsim merge cpsim-?-of-3.db "
                            "parts.db --db parts.db")
                        .out,
                    "The shortest time is");
    assert_same_sweeps("parts.db", "whole.db");
    /* Counting from 0 works too, and a target's own runs keep their ids. */
    succeed(SWEEP AXES " --commands --shard 0/3");
    assert_same_sweeps("cpsim-0-of-3.db", "cpsim-3-of-3.db");
    succeed("cpsim run " PIPELINE
            " -d t4 --db used.db && cpsim merge whole.db --db used.db");
    assert_string_equal(
        query("used.db",
              "SELECT id - 1, makespan_ns FROM runs JOIN points ON id = run"),
        query("whole.db", "SELECT id, makespan_ns FROM runs"));
    assert_contains(succeed("cpsim merge used.db --db other.db").err,
                    "belong to no sweep");
}

TEST(a_merge_takes_all_or_nothing)
{
    succeed(SWEEP "-d h100 --db one.db && " SWEEP "-d h200 --db two.db");
    write_file("text.db", "This is some other file, and it is no database.\n");
    assert_refused("cpsim merge one.db text.db --db two.db", 1, "text.db");
    assert_refused("cpsim merge one.db absent.db --db two.db", 1, "absent.db");
    assert_string_equal(query("two.db", "SELECT count(*) FROM runs"), "1");
    assert_refused("cpsim merge", 2, "expected the shards' files");
    assert_refused("cpsim merge two.db --db two.db", 1, "found no sweep");
    assert_contains(succeed("cpsim merge one.db two.db --db both.db").err,
                    "hold 2 sweeps");
}

static unsigned take_port(int listener)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;

    assert_int_equal(bind(listener, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)&address, &size),
                     0);
    return ntohs(address.sin_port);
}

static void write_configuration(const char *folder)
{
    int first = socket(AF_INET, SOCK_STREAM, 0),
        second = socket(AF_INET, SOCK_STREAM, 0);
    const char *user = g_get_user_name();

    write_file(
        "slurm/slurm.conf",
        format(
            "ClusterName=test\nSlurmctldHost=localhost(127.0.0.1)\n"
            "SlurmctldPort=%u\nSlurmdPort=%u\nSlurmUser=%s\nSlurmdUser=%s\n"
            "AuthType=auth/none\nCredType=cred/none\nMpiDefault=none\n"
            "ProctrackType=proctrack/linuxproc\nTaskPlugin=task/none\n"
            "CommunicationParameters=NoCtldInAddrAny,NoInAddrAny\n"
            "StateSaveLocation=%s/state\nSlurmdSpoolDir=%s/spool\n"
            "SlurmctldPidFile=%s/ctld.pid\nSlurmdPidFile=%s/d.pid\n"
            "SlurmctldLogFile=%s/ctld.log\nSlurmdLogFile=%s/d.log\n"
            "MailProg=/bin/true\nSelectType=select/cons_tres\n"
            "SelectTypeParameters=CR_CPU\nSlurmdParameters=config_overrides\n"
            "SchedulerParameters=batch_sched_delay=0,sched_interval=1\n"
            "NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=4\n"
            "PartitionName=all Nodes=node Default=YES\n",
            take_port(first), take_port(second), user, user, folder, folder,
            folder, folder, folder, folder));
    close(first);
    close(second);
}

static void end_with_parent(void *data G_GNUC_UNUSED)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

/* The daemons listen at the address of the machine's name, and ask nobody for
 * credentials. So that name must lead to 127.0.0.1, whatever the machine says.
 */
static GStrv daemons_environment(const char *folder)
{
    const char *hosts = format("%s/hosts", folder);
    GStrv all = g_get_environ();

    /* The loader only warns of a library that it cannot preload. */
    assert_string_equal(
        succeed("LD_PRELOAD=" WRAPPER " NSS_WRAPPER_HOSTNAME=wrapped hostname")
            .out,
        "wrapped\n");
    write_file(hosts, "127.0.0.1 localhost\n");
    all = g_environ_setenv(all, "LD_PRELOAD", WRAPPER, TRUE);
    all = g_environ_setenv(all, "NSS_WRAPPER_HOSTNAME", "localhost", TRUE);
    return g_environ_setenv(all, "NSS_WRAPPER_HOSTS", hosts, TRUE);
}

static void start_daemon(char **words, char **environment, GPid *process)
{
    g_autoptr(GError) error = NULL;

    if (!g_spawn_async(NULL, words, environment,
                       G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                           G_SPAWN_STDERR_TO_DEV_NULL,
                       end_with_parent, NULL, process, &error))
        fail_msg("%s", error->message);
}

static void wait_until(const char *condition)
{
    succeed("end=$(($(date +%%s) + 120)); while [ $(date +%%s) -lt $end ]; do"
            " %s && exit; sleep 0.2; done;"
            "tail slurm/*.log >&2; exit 1",
            condition);
}

TEST(the_node_comes_up)
{
    g_autofree char *folder = g_canonicalize_filename("slurm", NULL);
    g_auto(GStrv) environment = NULL;

    succeed("mkdir -p slurm/state slurm/spool");
    write_configuration(folder);
    g_setenv("SLURM_CONF", format("%s/slurm.conf", folder), TRUE);
    environment = daemons_environment(folder);
    start_daemon((char *[]){"/usr/sbin/slurmctld", "-D", NULL}, environment,
                 &daemons[0]);
    start_daemon((char *[]){"/usr/sbin/slurmd", "-D", "-N", "node", NULL},
                 environment, &daemons[1]);
    wait_until("sinfo -h -o %t | grep -qx idle");
}

static void stop_slurm(void)
{
    for (size_t i = G_N_ELEMENTS(daemons); i-- > 0;)
        if (daemons[i] && kill(daemons[i], SIGTERM) == 0)
            waitpid(daemons[i], NULL, 0);
    g_unsetenv("SLURM_CONF");
}

static void wait_for_jobs(void)
{
    wait_until("test -z \"$(squeue -h 2>&1)\"");
}

TEST(an_array_and_its_merge_equal_a_local_sweep_whatever_the_names)
{
    const char *folder = "a %j 'b' \"c\" $(touch pwned)";
    const char *trace = "-`touch pwned`;\n#SBATCH --hold *.trace";
    struct outcome outcome;

    g_setenv("FOLDER", folder, TRUE);
    g_setenv("TRACE", trace, TRUE);
    succeed("mkdir \"$FOLDER\" && cp " PIPELINE " \"$FOLDER/$TRACE\"");
    outcome = succeed("cd \"$FOLDER\" && cpsim sweep " AXES
                      " --db ../local.db -- \"$TRACE\" &&"
                      " cpsim sweep " AXES
                      " --slurm 3 --sbatch=--time=5 -- \"$TRACE\"");
    assert_contains(outcome.out, "runs 12 points in 3 shards");
    wait_for_jobs();
    succeed("cp \"$FOLDER/cpsim.db\" merged.db");
    assert_string_equal(
        query("merged.db",
              "SELECT count(makespan_ns), count(failure) FROM runs"),
        "6|6");
    assert_same_sweeps("merged.db", "local.db");
    assert_contains(succeed("cat \"$FOLDER\"/cpsim.db.shards/*/merge.log").out,
                    "The shortest time is");
    assert_string_equal(succeed("find . -name pwned").out, "");
    /* With nothing left to do, nothing is submitted. */
    assert_contains(succeed("cd \"$FOLDER\" && cpsim sweep " AXES
                            " --slurm 3 -- \"$TRACE\"")
                        .err,
                    "12 of 12 points are in cpsim.db already");
}

TEST(a_cancelled_shard_is_made_up_for_by_the_same_command)
{
    const char *sweep = SWEEP "" AXES " --slurm 2 --db again.db";

    succeed("%s --sbatch=--hold", sweep);
    assert_refused(sweep, 1, "in Slurm's queue already");
    succeed("scancel $(squeue -hr -o %%i | grep _2) && scontrol release "
            "$(squeue -hr -o %%i)");
    wait_for_jobs();
    assert_contains(succeed("cat again.db.shards/*/merge.log").out,
                    "6 of 12 points are still to do");
    succeed("%s", sweep);
    wait_for_jobs();
    assert_string_equal(query("again.db", "SELECT count(*) FROM points"), "12");
    assert_contains(succeed("cat again.db.shards/*/1.log").out,
                    "6 of 6 points are in");
}

TEST(a_refusal_and_a_missing_slurm_are_errors)
{
    struct outcome refused =
        shell(SWEEP "-d h100 --slurm 2 --sbatch=--partition=no");
    struct outcome missing = shell("PATH=" BUILD_FOLDER " cpsim sweep " PIPELINE
                                   " -d h100 --slurm 2");

    assert_int_equal(refused.status, 1);
    assert_contains(refused.err, "nvalid partition");
    assert_contains(refused.err, "sbatch failed");
    assert_int_equal(missing.status, 1);
    assert_contains(missing.err, "cannot run squeue");
    assert_contains(shell(SWEEP "-d h100 --slurm 2 --db 'a\\b.db'").err,
                    "no backslash");
}

void test_slurm(struct tally *tally)
{
    const struct CMUnitTest start[] = {cmocka_unit_test(the_node_comes_up)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            an_array_and_its_merge_equal_a_local_sweep_whatever_the_names),
        cmocka_unit_test(a_cancelled_shard_is_made_up_for_by_the_same_command),
        cmocka_unit_test(a_refusal_and_a_missing_slurm_are_errors)};
    const struct CMUnitTest merges[] = {
        cmocka_unit_test(merged_shards_equal_a_local_sweep),
        cmocka_unit_test(a_merge_takes_all_or_nothing)};
    int failed = tally->failed;

    /* Without their own Slurm, the others would reach the machine's. */
    RUN_TESTS(tally, start);
    if (tally->failed == failed)
        RUN_TESTS(tally, tests);
    stop_slurm();
    RUN_TESTS(tally, merges);
}
