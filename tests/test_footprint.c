/* The memory that a run needs for each command. */
#include "tests/support.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define COMMANDS 300000
/* The goal is 200. So short a run varies by 15, and details that are no longer
 * shared would add over 100. */
#define MOST_BYTES 230

/* Short arrays then take memory as long ones do: page by page, until freed. */
static void shun_huge_pages(void *unused G_GNUC_UNUSED)
{
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
}

/* Each `i` of `line`, an expression of awk, is the command's number. */
static double peak_bytes(const char *line, int commands)
{
    const char *words[] = {"env",     "MALLOC_MMAP_THRESHOLD_=131072",
                           "cpsim",   "run",
                           "t.trace", "-d",
                           "h100",    "--no-db",
                           NULL};
    struct rusage usage;
    GPid process;
    int status;

    write_file("t.trace",
               "cpsim-trace 1\n"
               "device d model=\"NVIDIA H100 80GB HBM3\" units=132\n"
               "queue q\nbuffer x size=1GiB\n"
               "kernel k groups=2000 group-size=256 time=50us access=w\n"
               "kernel timed groups=2000 group-size=256 access=w\n");
    succeed("awk 'BEGIN { for (i = 1; i <= %d; i++) print %s }' >>t.trace",
            commands, line);
    assert_true(g_spawn_async(NULL, (char **)words, NULL,
                              G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                  G_SPAWN_STDOUT_TO_DEV_NULL,
                              shun_huge_pages, NULL, &process, NULL));
    assert_int_equal(wait4(process, &status, 0, &usage), process);
    assert_int_equal(status, 0);
    return 1024 * (double)usage.ru_maxrss;
}

static void assert_lean(const char *line)
{
    double each_bytes;

#ifdef __SANITIZE_ADDRESS__
    skip();
#endif
    each_bytes = (peak_bytes(line, COMMANDS) - peak_bytes(line, 1)) / COMMANDS;
    if (each_bytes > MOST_BYTES)
        fail_msg("%s takes %.0f bytes a command", line, each_bytes);
}

TEST(launches_that_all_differ_take_little_memory)
{
    assert_lean("\"launch q k args=x,\" i");
    assert_lean("\"launch q k args=x,\" i \" groups=\" i");
    assert_lean("\"launch q k args=x+\" i \" offset=\" i");
    assert_lean("\"launch q k args=x time=\" i \"ns\"");
    assert_lean(
        "\"launch q k args=x,local:\" i % 40000 \" group-size=\" 1 + i % 1021");
    assert_lean(
        "\"launch q timed args=x groups=\" i \" ran=\" i \"00000+50000\"");
}

TEST(copies_that_all_differ_take_little_memory)
{
    assert_lean("\"write q x bytes=\" i");
    /* A halo's faces, which differ in one dimension alone. */
    assert_lean("\"write q x row-pitch=64 offset=\" i \" region=8x\" 1 + i % 2 "
                "\"x\" 1 + i % 3");
}

void test_footprint(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(launches_that_all_differ_take_little_memory),
        cmocka_unit_test(copies_that_all_differ_take_little_memory),
    };

    RUN_TESTS(tally, tests);
}
