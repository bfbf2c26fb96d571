/* The profiler's values, which steer branches and addresses, against PoCL's.
 * programs/values/compare.cl explains how. */
#include "tests/support.h"

/* Only PoCL heeds -cl-opt-disable, and builds much sooner for it. */
static const struct trace *compare(const char *name, const char *options)
{
    succeed("cpsim record -o values.trace -- compare '" TEST_PROGRAMS
            "/values/%s.cl' '-cl-opt-disable %s'",
            name, options);
    return read_trace("values.trace");
}

static void check_agreement(const char *name, const char *options)
{
    const struct trace *trace = compare(name, options);

    assert_string_equal(faults_of(trace), "");
    assert_true(trace->kernels->len > 0);
    assert_int_equal(trace->profiles->len, 2 * trace->kernels->len);
}

TEST(a_value_that_differs_is_noticed)
{
    const struct trace *trace = compare("differing", "");

    assert_int_equal(trace->faults->len, 2);
    assert_contains(faults_of(trace), "line 6 of differing.cl");
    assert_contains(faults_of(trace), "line 8 of differing.cl");
}

TEST(integers_and_vectors_agree)
{
    check_agreement("integers", "");
}

TEST(real_numbers_agree)
{
    check_agreement("reals", "");
}

TEST(conversions_loads_and_stores_agree)
{
    check_agreement("conversions", "");
}

TEST(atomics_and_group_copies_agree)
{
    check_agreement("sharing", "");
    check_agreement("sharing", "-cl-std=CL3.0");
}

TEST(images_and_samplers_agree)
{
    check_agreement("images", "");
}

TEST(every_version_of_the_language_agrees)
{
    check_agreement("language", "");
    check_agreement("language", "-cl-std=CL1.1");
    check_agreement("language", "-cl-std=CL2.0");
    check_agreement("language", "-cl-std=CL3.0");
}

void test_values(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_that_differs_is_noticed),
        cmocka_unit_test(integers_and_vectors_agree),
        cmocka_unit_test(real_numbers_agree),
        cmocka_unit_test(conversions_loads_and_stores_agree),
        cmocka_unit_test(atomics_and_group_copies_agree),
        cmocka_unit_test(images_and_samplers_agree),
        cmocka_unit_test(every_version_of_the_language_agrees),
    };

    RUN_TESTS(tally, tests);
}
