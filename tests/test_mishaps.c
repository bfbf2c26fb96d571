/* Full disks, locks, signals, missing programs, limits and locales. */
#include "analysis/database.h"
#include "tests/sweep_support.h"

#include <signal.h>

#define RUNS(database) query(database, "SELECT count(*) FROM runs")

static void write_loop(const char *path, int rounds)
{
    write_file(path, format("cpsim-trace 1\nqueue q\nbuffer x size=1.5MB\n"
                            "kernel k time=2.5us\nrepeat %d\nwrite q x pinned\n"
                            "launch q k args=x\nend\nfinish q\n",
                            rounds));
}

TEST(a_file_that_cannot_grow_stays_as_it_was)
{
    /* In blocks of 512 bytes. SimGrid's platform needs about 100. */
    static const struct {
        int limit;
        const char *arguments;
    } cases[] = {
        {400, "run long.trace -d h100 --db out/kept.db"},
        {400, "explain long.trace -d h100 --db out/kept.db"},
        {400, "merge long.db --db out/kept.db"},
        {200, "export long.trace -d h100 -o out/f.json"},
        {200, "run long.trace -d h100 --no-db --what-if more-queues"
              " --save-trace out/f.trace"},
        {1, "import " SOURCE_FOLDER
            "/tests/kineto/tuning/pipeline.json.gz -o out/f.trace"},
        {1, "table commands --run 1 --db long.db -o out/f.csv"},
        {1, "plot timeline --db out/kept.db -o out/f.svg"},
        {1, "report --db out/kept.db -o out/f.html"},
    };

    write_loop("long.trace", 5000);
    succeed("mkdir out; for type in json trace csv svg html; do"
            " echo old >out/f.$type; done;"
            " cpsim run " PIPELINE " -d h100 --db out/kept.db &&"
            " cpsim sweep long.trace -d h100 --commands --db long.db &&"
            " sha256sum out/* >sums");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_refused(format("ulimit -f %d; cpsim %s", cases[i].limit,
                              cases[i].arguments),
                       1, "File too large");
        succeed("cpsim table runs --db out/kept.db &&"
                " sha256sum out/* | cmp - sums");
    }
    assert_refused("cpsim table runs --db long.db >/dev/full", 1,
                   "No space left");
}

/* gnuplot does not notice a write that fails. */
TEST(a_figure_needs_no_room_but_its_own)
{
    succeed("cpsim run " PIPELINE " -d h100 --db figure.db &&"
            " TMPDIR=absent cpsim plot timeline --db figure.db -o f.svg &&"
            " grep -q '</svg>' f.svg");
    assert_refused("ulimit -f $(($(wc -c <f.svg) / 512 - 1)); trap '' XFSZ;"
                   " cpsim plot timeline --db figure.db -o short.svg",
                   1, "gnuplot failed: File size limit exceeded");
    succeed("test ! -e short.svg");
}

TEST(a_run_that_is_stopped_while_it_is_stored_leaves_no_part)
{
    static const int signals[] = {SIGINT, SIGKILL};

    write_loop("longer.trace", 150000);
    succeed("cpsim run " PIPELINE " -d h100 --db stop.db; cp stop.db first.db");
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        assert_int_equal(
            shell("env --default-signal cpsim run longer.trace -d h100 --db"
                  " stop.db & until [ $(stat -c %%s stop.db) -gt 1000000 ]; do"
                  " kill -0 $! || exit; done; kill -%d $!; wait $!",
                  signals[i])
                .status,
            128 + signals[i]);
        succeed("cpsim table runs --db stop.db && cmp stop.db first.db");
    }
}

TEST(a_writer_that_is_killed_leaves_the_old_file_and_no_other)
{
    write_loop("longer.trace", 150000);
    assert_int_equal(shell("mkdir drafts; echo old >drafts/f.json.gz; cpsim "
                           "export longer.trace -d h100 -o drafts/f.json.gz &"
                           " until ls -l /proc/$!/fd | grep -q /drafts/; do "
                           "kill -0 $! || exit; done; kill -KILL $!; wait $!")
                         .status,
                     128 + SIGKILL);
    assert_string_equal(succeed("cat drafts/*").out, "old\n");
    assert_string_equal(succeed("ls drafts").out, "f.json.gz\n");
}

TEST(a_locked_database_is_waited_for_and_named)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(sqlite3) holder = NULL;
    g_autoptr(sqlite3) impatient = NULL;

    succeed("cpsim run " PIPELINE " -d h100 --db locked.db");
    holder = database_open("locked.db", true, NULL);
    impatient = database_open("locked.db", false, NULL);
    sqlite3_busy_timeout(impatient, 0);
    assert_false(database_execute(impatient, "DELETE FROM runs", &error));
    assert_contains(error->message, "locked.db is locked by another program");
    g_clear_pointer(&impatient, sqlite3_close);

    succeed("(cpsim run " PIPELINE " -d h100 --db locked.db; echo status $?)"
            " >log 2>&1 & until test -s log; do sleep 0.1; done");
    assert_contains(read_file("log"), "waiting up to 120 s for ");
    g_clear_pointer(&holder, sqlite3_close);
    succeed("until grep -q ^status log; do sleep 0.05; done");
    assert_contains(read_file("log"), "status 0");
    assert_string_equal(RUNS("locked.db"), "2");
}

TEST(no_command_touches_a_foreign_database)
{
    static const char *const commands[] = {"explain " PIPELINE " -d h100",
                                           "validate " PIPELINE,
                                           "sweep " PIPELINE " -d h100",
                                           "merge own.db",
                                           "plot timeline -o f.png",
                                           "table runs",
                                           "report",
                                           "answer",
                                           "compare"};

    query("foreign.db", "CREATE TABLE runs (x); INSERT INTO runs VALUES (1)");
    succeed(SWEEP "-d h100 --db own.db; cp foreign.db copy.db");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        assert_refused(format("cpsim %s --db foreign.db", commands[i]), 1,
                       "foreign.db is not a cpsim database");
    succeed("cmp foreign.db copy.db");
}

TEST(a_profiler_that_cannot_work_keeps_the_old_profiles)
{
    succeed("cpsim record -o p.trace --keep-inputs inputs crowd return && grep "
            "-q ^profile p.trace && cp p.trace first.trace");
    /* A copy of the profiler that looks for another compiler. */
    succeed("LC_ALL=C sed s,/clang,/clung,g " BUILD_FOLDER
            "/cpsim-profile >lost; chmod +x lost");
    assert_refused("./lost p.trace inputs", 1, "profiles need clang");
    assert_refused("TMPDIR=absent cpsim profile p.trace inputs", 1,
                   "stays as it is");
    succeed("cmp p.trace first.trace");
}

TEST(without_gnuplot_a_figure_says_so)
{
    succeed("cpsim run " PIPELINE " -d h100 --db bare.db; echo old >old.png");
    assert_refused("PATH=" BUILD_FOLDER
                   " cpsim plot timeline --db bare.db -o old.png",
                   1, "figures need gnuplot");
    assert_string_equal(read_file("old.png"), "old\n");
    assert_string_equal(succeed("PATH=" BUILD_FOLDER
                                " cpsim report --db bare.db 2>&1 | grep -c "
                                "'lacks a figure: figures need gnuplot'")
                            .out,
                        "1\n");
}

/* The sanitizer's own mappings do not fit under a cap on memory. */
#ifdef __SANITIZE_ADDRESS__
#define CAPPED "ulimit -t 5; "
#else
#define CAPPED "ulimit -t 2; ulimit -v 400000; "
#endif
#define CAPPED_RUN(lines)                                                      \
    CAPPED "{ echo 'cpsim-trace 1\nqueue q'; " lines "; } |"                   \
           " cpsim run /dev/stdin -d h100 --no-db"

TEST(input_past_a_limit_is_refused_at_once)
{
    static const char *const sweeps[][2] = {
        {"--vary compute.units=1..9999 --vary compute.lanes=1..9999",
         "over 10000000 points"},
        {"-d h200 --sample compute.units=1..9 --samples 6000000",
         "over 10000000 points"},
        {"--vary link.duplex=0.5..1:+1e-9", "over 100000 values"},
        {"--vary compute.units=1..60000,60001..120000", "over 100000 values"},
    };

    assert_refused(CAPPED_RUN("echo 'repeat 20000001\nmarker q\nend'"), 1,
                   "over the limit of 20000000 calls");
    assert_refused(CAPPED_RUN("yes repeat 1"), 1, "limit of 32 nested");
    assert_refused(CAPPED_RUN("seq -f 'thread t%.0f' 1e9"), 1,
                   "limit of 10000 threads");
    assert_refused(CAPPED_RUN("seq -f 'device d%.0f' 1e9"), 1,
                   "limit of 64 devices");
    assert_refused(CAPPED_RUN("tr '\\0' x </dev/zero"), 1,
                   "over the limit of 16 MiB");
    for (size_t i = 0; i < G_N_ELEMENTS(sweeps); i++)
        assert_refused(format(CAPPED SWEEP "-d h100 %s", sweeps[i][0]), 2,
                       sweeps[i][1]);
#ifndef __SANITIZE_ADDRESS__
    assert_refused(CAPPED_RUN("echo 'repeat 19000000\nmarker q\nend'"), 1,
                   "cpsim: out of memory\n");
#endif
}

TEST(a_trace_may_spell_units_otherwise_and_typos_get_a_guess)
{
    assert_int_equal(simulate(PLAIN " link.bandwidth=1GBps",
                              "queue q\nbuffer x size=1MB\nthink 2 msec\nthink "
                              "3usec\nwrite q x pinned\nfinish q\n")
                         ->timeline->makespan_ns,
                     3003 * US);
    assert_contains(try_simulate(PLAIN, "buffer x sise=1MB\n")->error->message,
                    "did you mean size for \"sise\"?");
    assert_contains(
        try_simulate(PLAIN, "queue q out_of_order\n")->error->message,
        "did you mean out-of-order");
}

TEST(an_experiment_file_may_quote_but_not_repeat_or_misspell)
{
    write_file("plan.ini", "traces = '" PIPELINE "'\ndevices = h100\n"
                           "samples = \"3\"\n[sample]\n"
                           "link.bandwidth = \"8..16GB/s\"\n");
    succeed("cpsim sweep -f plan.ini --db plan.db");
    assert_string_equal(RUNS("plan.db"), "3");
    assert_contains(
        shell("echo 'samples = 5' >>plan.ini; cpsim sweep -f plan.ini").err,
        "plan.ini:6: samples is given twice");
    assert_contains(
        shell("echo 'own_hosts = yes' >plan.ini; cpsim sweep -f plan.ini").err,
        "plan.ini:1: found \"own_hosts\"; did you mean own-hosts?");
}

/* Turkish has a decimal comma, and another capital for "i". */
#define TURKISH "export LOCPATH=\"$PWD/locales\" LC_ALL=tr_TR.UTF-8; "

TEST(the_locale_changes_no_byte)
{
    const char *work =
        "cpsim run ../l.trace -d ../l.ini >run &&"
        " cpsim sweep ../l.trace -d h100,t4 --vary LINK.BANDWIDTH=1.5,2.5GiB/s"
        " >sweep && cpsim answer --price h100=2.5,t4=0.5 --json >answer &&"
        " cpsim table sweep -o t.tex && cpsim plot lines -o f.png &&"
        " cpsim report";

    write_loop("l.trace", 3);
    write_file("l.ini", "extends = h100\n[LINK]\nBANDWIDTH = 12.5GB/s\n");
    succeed("mkdir locales c tr; localedef -i tr_TR -f UTF-8 "
            "locales/tr_TR.UTF-8");
    assert_string_equal(succeed(TURKISH "locale decimal_point").out, ",\n");
    succeed("export LC_ALL=C; cd c; %s", work);
    succeed(TURKISH "cd tr; %s", work);
    succeed("diff -r -x cpsim.db c tr");
    succeed(TURKISH "cpsim record -o tr.trace crowd return &&"
                    " cpsim run tr.trace -d h100 --no-db");
}

TEST(a_program_with_threads_and_children_ends_as_it_would_unrecorded)
{
    static const struct {
        const char *ending;
        int status;
    } cases[] = {{"return", 0}, {"_exit", 3}, {"crash", 128 + SIGSEGV}};

    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        struct outcome outcome =
            shell("ulimit -c 0; cpsim record -o t.trace --via %s crowd %s",
                  i % 2 ? "shim" : "layer", cases[i / 2].ending);

        /* Each of 4 threads adds 1 in each of 50 rounds of 3 commands. */
        assert_string_equal(outcome.out, "sum 200\n");
        assert_int_equal(outcome.status, cases[i / 2].status);
        assert_true(simulate_file("h100", "t.trace")->summary->commands >= 600);
    }
}

void test_mishaps(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_cannot_grow_stays_as_it_was),
        cmocka_unit_test(a_figure_needs_no_room_but_its_own),
        cmocka_unit_test(
            a_run_that_is_stopped_while_it_is_stored_leaves_no_part),
        cmocka_unit_test(
            a_writer_that_is_killed_leaves_the_old_file_and_no_other),
        cmocka_unit_test(a_locked_database_is_waited_for_and_named),
        cmocka_unit_test(no_command_touches_a_foreign_database),
        cmocka_unit_test(a_profiler_that_cannot_work_keeps_the_old_profiles),
        cmocka_unit_test(without_gnuplot_a_figure_says_so),
        cmocka_unit_test(input_past_a_limit_is_refused_at_once),
        cmocka_unit_test(
            a_trace_may_spell_units_otherwise_and_typos_get_a_guess),
        cmocka_unit_test(
            an_experiment_file_may_quote_but_not_repeat_or_misspell),
        cmocka_unit_test(the_locale_changes_no_byte),
        cmocka_unit_test(
            a_program_with_threads_and_children_ends_as_it_would_unrecorded),
    };

    RUN_TESTS(tally, tests);
}
