/* cpsim-calibrate on PoCL. A CPU's figures vary, so these tests are about the
 * shape of the output and about bounds that any machine meets. */
#include "tests/support.h"

#include <math.h>

/* The value of the first row that starts with `start` and has this unit. */
static double value_of(const char *csv, const char *start, const char *unit)
{
    g_auto(GStrv) rows = g_strsplit(csv, "\n", -1);

    for (char **row = rows; *row; row++) {
        g_auto(GStrv) cells = g_strsplit(*row, ",", -1);

        if (g_str_has_prefix(*row, start) && g_strv_length(cells) == 4 &&
            g_str_equal(cells[3], unit))
            return g_ascii_strtod(cells[2], NULL);
    }
    fail_msg("no \"%s\" in %s in:\n%s", start, unit, csv);
    return NAN;
}

/* Each experiment once, in the order of its rows. */
static const char *experiments_in(const char *path)
{
    return succeed("tail -n +2 %s | cut -d, -f1 | uniq | xargs", path).out;
}

TEST(a_quick_run_tries_every_experiment)
{
    struct outcome outcome = succeed("cpsim-calibrate --quick >quick.csv");
    const char *csv = read_file("quick.csv");
    double fma_cycles = value_of(csv, "arithmetic,op=fma ", "cycles");

    assert_string_equal(outcome.err, "");
    assert_true(g_str_has_prefix(csv, "experiment,setting,value,unit\n"));
    assert_string_equal(
        experiments_in("quick.csv"),
        experiments_in(SOURCE_FOLDER "/devices/calibrate/measured/h100.csv"));
    assert_string_equal(
        shell("tail -n +2 quick.csv | "
              "grep -Ev '^[a-z0-9-]+,[^,]+,-?[0-9][0-9.e+-]*,[A-Za-z/]+$'")
            .out,
        "");
    /* A chain that the compiler had dropped would take next to no time. */
    assert_true(fma_cycles > 0.1 && fma_cycles < 1e5);
    assert_true(value_of(csv, "latency,lanes=1 last=read", "cycles") > 0.5);
    assert_true(value_of(csv, "dram-streams,", "GB/s") > 0);
    assert_int_equal(
        1000 % (int)value_of(csv, "default-group,global=1000x1x1", "items"), 0);
}

TEST(bytes_in_flight_are_bandwidth_times_latency)
{
    const char *csv = succeed("cpsim-calibrate --quick dram-in-flight").out;
    const char *row = "dram-in-flight,width=4B loads=1 warps=1,";
    double latency_ns = value_of(csv, row, "cycles") * 1e3 /
                        value_of(csv, "device,clock", "MHz");
    double bytes = 4 * value_of(csv, "device,warp", "lanes") *
                   value_of(csv, "device,", "units");

    assert_near(value_of(csv, row, "GB/s") * latency_ns, bytes, bytes / 1e3);
}

TEST(only_the_named_experiments_run_and_their_binaries_are_saved)
{
    succeed("cpsim-calibrate --quick --device 0 --save-binaries saved/here "
            "default-group barriers >named.csv");
    assert_string_equal(experiments_in("named.csv"),
                        "device barriers default-group\n");
    assert_string_equal(
        succeed("find saved/here -type f -size +0 | sort | xargs").out,
        "saved/here/barriers.bin saved/here/default-group.bin\n");
}

TEST(a_failed_experiment_does_not_stop_the_next)
{
    struct outcome outcome =
        shell("mkdir -p blocked/barriers.bin/full && cpsim-calibrate --quick "
              "--save-binaries blocked barriers default-group >failed.csv");

    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "cpsim: barriers: ");
    assert_string_equal(experiments_in("failed.csv"), "device default-group\n");
}

TEST(bad_requests_are_explained)
{
    static const struct {
        const char *command;
        int status;
        const char *message;
    } cases[] = {
        {"cpsim-calibrate --slow", 2, "Unknown option --slow"},
        {"cpsim-calibrate l1 l3", 2,
         "no experiment is called \"l3\"; expected one of arithmetic, native"},
        {"cpsim-calibrate --device -1", 2,
         "--device is \"-1\"; expected a number from 0"},
        {"cpsim-calibrate --device 99", 2, "--device is 99; expected 0 to "},
        {"cpsim-calibrate --save-binaries " PLAIN "/folder", 1,
         "cannot create " PLAIN "/folder"},
        {"cpsim-calibrate --quick default-group >/dev/full", 1,
         "cannot write the results"},
        {"mkdir -p none && OCL_ICD_VENDORS=$PWD/none cpsim-calibrate", 1,
         "found no OpenCL device"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct outcome outcome = shell("%s", cases[i].command);

        assert_int_equal(outcome.status, cases[i].status);
        assert_contains(outcome.err, cases[i].message);
        assert_string_equal(outcome.out, "");
    }
}

void test_calibrate(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quick_run_tries_every_experiment),
        cmocka_unit_test(bytes_in_flight_are_bandwidth_times_latency),
        cmocka_unit_test(
            only_the_named_experiments_run_and_their_binaries_are_saved),
        cmocka_unit_test(a_failed_experiment_does_not_stop_the_next),
        cmocka_unit_test(bad_requests_are_explained),
    };

    RUN_TESTS(tally, tests);
}
