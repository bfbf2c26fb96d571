/* Programs that other people wrote, recorded on PoCL and simulated. */
#include "tests/support.h"

/* Returns the program's output, and leaves the run in real.db. */
static const char *record_and_run(const char *program)
{
    const char *out =
        succeed("rm -f real.db; cpsim record -o real.trace -- %s", program).out;

    succeed("cpsim run real.trace -d h100 --db real.db");
    assert_string_equal(
        query("real.db",
              "SELECT count(*) FROM commands WHERE outcome <> 'complete'"
              " OR time_source <> 'profiled'"),
        "0");
    assert_string_equal(
        query("real.db",
              "SELECT count(*) FROM warnings WHERE text NOT LIKE '%it reads'"),
        "0");
    return out;
}

TEST(clpeak_launches_one_kernel_at_a_time)
{
    assert_contains(record_and_run("clpeak --kernel-latency"),
                    "Kernel launch latency");
    assert_string_equal(
        query("real.db", "SELECT count(*) FROM commands WHERE kind = 'kernel'"),
        "20002");
    assert_string_equal(
        query("real.db", "SELECT overlap_permitted_ns FROM runs"), "0");
}

TEST(clblast_tunes_a_dot_product)
{
    assert_contains(record_and_run("clblast_tuner_xdot -n 65536 -runs 2"),
                    "Found best result");
    assert_string_equal(query("real.db", "SELECT DISTINCT name FROM commands "
                                         "WHERE kind = 'kernel' ORDER BY 1"),
                        "Xdot;XdotEpilogue");
    assert_string_equal(query("real.db", "SELECT build_ns > 0 FROM runs"), "1");
}

TEST(clfft_transforms)
{
    record_and_run("clFFT-client -x 1024 -b 64 -p 10");
    assert_string_equal(query("real.db", "SELECT name, count(*) FROM commands "
                                         "WHERE kind = 'kernel' GROUP BY 1"),
                        "fft_fwd|11");
}

TEST(pyopencl_sums_an_array)
{
    /* Debian's own Python is the one that has Debian's modules. */
    assert_string_equal(record_and_run("/usr/bin/python3 '" SOURCE_FOLDER
                                       "/tests/programs/arrays.py'"),
                        "200000\n");
    assert_string_equal(
        query("real.db", "SELECT group_concat(kind) FROM commands"),
        "write,kernel,kernel,kernel,read");
}

void test_real_programs(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clpeak_launches_one_kernel_at_a_time),
        cmocka_unit_test(clblast_tunes_a_dot_product),
        cmocka_unit_test(clfft_transforms),
        cmocka_unit_test(pyopencl_sums_an_array),
    };

    RUN_TESTS(tally, tests);
}
