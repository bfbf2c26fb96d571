/* Kernels recorded on PoCL, against their times on real GPUs. */
#include "tests/support.h"

#define ACCURACY SOURCE_FOLDER "/tests/accuracy"
#define EMPTY_LAUNCH_US 5

enum {
    KERNEL,
    STEPS,
    GROUP_SIZE,
    GROUPS,
    LOCAL_BYTES,
    MICROSECONDS
};

/* Records two groups, once for each kernel and size, and simulates the row's.
 */
static double predicted_us(char **row)
{
    const char *path = format("%s-%s.trace", row[KERNEL], row[GROUP_SIZE]);
    const char *args =
        strcmp(row[KERNEL], "empty") == 0
            ? ""
            : format("zeros:8192 int:%s %s", row[STEPS],
                     strcmp(row[KERNEL], "chain") == 0 ? "local:4" : "");
    const struct run *run;

    succeed("test -e %s || cpsim record -o %s launch '" TEST_PROGRAMS
            "/behaviour.cl' %s $((2 * %s)) %s %s",
            path, path, row[KERNEL], row[GROUP_SIZE], row[GROUP_SIZE], args);
    succeed("sed -E 's/ global=[0-9]+ group-size/ groups=%s group-size/;"
            " s/local:4B/local:%s/' %s >row.trace",
            row[GROUPS], row[LOCAL_BYTES], path);
    run = simulate_file("h100", "row.trace");
    return works_modelled_ns(run->launches->works, 0) / US;
}

/* Holds the rows of behaviour.csv that match to a mean and a worst error. */
static void check_rows(const char *pattern, double mean, double worst)
{
    g_auto(GStrv) lines =
        g_strsplit(g_strchomp((char *)succeed("grep -E '%s' '" TEST_PROGRAMS
                                              "/behaviour.csv'",
                                              pattern)
                                  .out),
                   "\n", 0);
    double sum = 0;

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) row = g_strsplit(*line, ",", 0);
        double real_us =
            g_ascii_strtod(row[MICROSECONDS], NULL) - EMPTY_LAUNCH_US;
        double error = predicted_us(row) / real_us - 1;

        if (ABS(error) > worst)
            fail_msg("%s is off by %+.0f%%", *line, 100 * error);
        sum += ABS(error);
    }
    assert_near(sum / g_strv_length(lines), 0, mean);
}

TEST(occupancy_steps_are_where_the_h100_has_them)
{
    check_rows("^chain,", 0.04, 0.15);
}

TEST(empty_groups_go_at_the_h100s_rate)
{
    check_rows("^empty,", 0.02, 0.08);
}

TEST(barriers_cost_what_they_do_on_the_h100)
{
    check_rows("^uneven", 0.04, 0.08);
    check_rows("^local_store_", 0.16, 0.32);
}

TEST(a_kernel_of_each_kind_is_near_its_real_time)
{
    const char *scores =
        succeed("'" ACCURACY "/score.py' '" BUILD_FOLDER "' '" ACCURACY
                "/tuning' jacobi3d chase_near min_hash kmeans_assign"
                " integrate_pi tone_map bitonic_sort spmv_uneven sgemm_vectors")
            .out;

    assert_near(
        g_ascii_strtod(strstr(scores, "mean both") + strlen("mean both"), NULL),
        0, 10);
}

void test_accuracy(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(occupancy_steps_are_where_the_h100_has_them),
        cmocka_unit_test(empty_groups_go_at_the_h100s_rate),
        cmocka_unit_test(barriers_cost_what_they_do_on_the_h100),
        cmocka_unit_test(a_kernel_of_each_kind_is_near_its_real_time),
    };

    RUN_TESTS(tally, tests);
}
