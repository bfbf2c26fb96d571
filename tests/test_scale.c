/* The memory that a run needs for each command, and the short cuts of long
 * ones. */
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

/* 3,000 random tasks on 600 buffers, of the `declared`. */
static const char *make_tasks(int declared)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(
        "queue q\nkernel k groups=8 group-size=128 time=40us access=rrb\n");

    for (int i = 0; i < 5000; i++)
        g_string_append_printf(text, "%sbuffer b%d size=4KiB%s\n",
                               i < declared ? "" : "# ", i,
                               i % 9 ? "" : " initialised");
    for (int i = 0; i < 3000; i++) {
        g_string_append(text, "think 5us\nlaunch q k args=");
        for (int arg = 0; arg < 3; arg++)
            g_string_append_printf(
                text, "b%d%c", g_rand_int_range(random, 0, 600), ",,\n"[arg]);
    }
    return format("%sfinish q\n", text->str);
}

TEST(a_host_that_goes_in_strides_changes_no_date)
{
    const struct run *run = simulate("h100", make_tasks(600));
    const struct run *locked = simulate_lock_step("h100", make_tasks(600));

    assert_memory_equal(run->timeline->calls, locked->timeline->calls,
                        run->trace->calls->len * sizeof *run->timeline->calls);
}

static const char *analyse_tasks(int declared)
{
    write_file("t.trace", format("cpsim-trace 1\n%s", make_tasks(declared)));
    return succeed("cpsim explain t.trace -d h100+overlap --no-db && "
                   "cpsim advise t.trace -d h100+overlap")
        .out;
}

TEST(fetching_ahead_among_many_buffers_changes_no_answer)
{
    const char *among_few = analyse_tasks(600);

    assert_contains(among_few, "Saves");
    assert_string_equal(analyse_tasks(5000), among_few);
}

TEST(a_long_export_is_whole)
{
    write_file("t.trace", "cpsim-trace 1\nqueue q\nkernel k time=1us\n"
                          "repeat 120000\nlaunch q k\nend\n");
    succeed("cpsim export t.trace -d h100 -o t.json");
    /* Past the size from which its first pages are let go. */
    succeed("test $(wc -c <t.json) -gt 60000000");
    assert_string_equal(succeed("tr '{' '\\n' <t.json | grep -c "
                                "'\"name\":\"k\"'; tail -c 2 t.json; rm t.json")
                            .out,
                        "120000\n]}");
}

void test_scale(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(launches_that_all_differ_take_little_memory),
        cmocka_unit_test(copies_that_all_differ_take_little_memory),
        cmocka_unit_test(a_host_that_goes_in_strides_changes_no_date),
        cmocka_unit_test(fetching_ahead_among_many_buffers_changes_no_answer),
        cmocka_unit_test(a_long_export_is_whole),
    };

    RUN_TESTS(tally, tests);
}
