/* The profiler's counts against those of Oclgrind, which runs every group. */
#include "tests/support.h"

struct counts {
    double fp32, fp64, global_bytes, local_bytes, barriers;
};

/* Sums the numbers that the first group of `pattern` matches. */
static double sum_matches(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    double sum = 0;

    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *number = g_match_info_fetch(match, 1);

        sum += g_ascii_strtod(number, NULL);
    }
    return sum;
}

static struct counts count_profile(const struct trace *trace)
{
    const struct trace_profile *profile = TRACE_AT(trace, profile, 0);
    struct counts counts = {0};

    for (guint i = 0; i < profile->phases.count; i++) {
        const struct trace_phase *phase =
            TRACE_AT(trace, phase, profile->phases.first + i);
        double times =
            phase->repeat * (double)(profile->groups * profile->group_size);

        counts.fp32 += times * phase->ops[WORK_FP32];
        counts.fp64 += times * phase->ops[WORK_FP64];
        counts.global_bytes += times * phase->figures[WORK_GLOBAL_BYTES];
        counts.local_bytes += times * phase->figures[WORK_LOCAL_BYTES];
        counts.barriers += phase->fence ? times : 0;
    }
    return counts;
}

#define assert_counted(value, factor, pattern)                                 \
    do {                                                                       \
        double counted = (factor)*sum_matches(report, pattern);                \
        assert_near(value, counted, counted *tolerance);                       \
    } while (0)

/* Oclgrind counts an operation on a vector of `width` once. */
static struct counts check_launch(const char *launch, int width,
                                  double tolerance)
{
    const char *command =
        format("launch '" TEST_PROGRAMS "/counted.cl' %s", launch);
    const char *report = succeed("oclgrind --inst-counts %s", command).out;
    struct counts counts;

    succeed("cpsim record -o counted.trace -- %s", command);
    counts = count_profile(read_trace("counted.trace"));
    assert_counted(counts.fp32 + counts.fp64, width,
                   "(\\d+) - (fadd|fsub|fmul|call llvm.fmuladd)");
    assert_counted(counts.global_bytes, 1, "global \\((\\d+) bytes");
    assert_counted(counts.local_bytes, 1, "local \\((\\d+) bytes");
    assert_counted(counts.barriers, 1, "(\\d+) - call _Z7barrier");
    return counts;
}

/* A trace holds averages to about six digits. */
#define ROUNDING 1e-5

TEST(vectors_count_by_element)
{
    struct counts counts =
        check_launch("scale 8192 64 floats:32768 floats:32768", 4, ROUNDING);

    assert_near(counts.global_bytes, 8192 * 32, 0);
}

TEST(scattered_loads_count_their_own_bytes)
{
    struct counts counts =
        check_launch("gather 8192 128 random:8192:8192 floats:8192 floats:8192",
                     1, ROUNDING);

    assert_near(counts.fp32, 8192, 0);
}

TEST(a_tiled_product_counts_its_tiles_and_barriers)
{
    struct counts counts = check_launch(
        "multiply 64x64 16x16 floats:4096 floats:4096 floats:4096 int:64", 1,
        ROUNDING);

    assert_near(counts.fp32, 64 * 64 * 64, 1);
    assert_near(counts.barriers, 64 * 64 * 8, 0);
}

TEST(idle_work_items_move_no_bytes)
{
    struct counts counts = check_launch(
        "reduce 16384 256 ramp:16384 zeros:256 local:1024", 1, ROUNDING);

    assert_near(counts.global_bytes, 16384 * 4 + 64 * 4, 1);
}

TEST(a_sample_of_uneven_groups_comes_close)
{
    struct counts counts =
        check_launch("staircase 9600 32 zeros:76800", 1, 0.02);

    assert_near(counts.fp32, 0, 0);
}

void test_counts(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_count_by_element),
        cmocka_unit_test(scattered_loads_count_their_own_bytes),
        cmocka_unit_test(a_tiled_product_counts_its_tiles_and_barriers),
        cmocka_unit_test(idle_work_items_move_no_bytes),
        cmocka_unit_test(a_sample_of_uneven_groups_comes_close),
    };

    RUN_TESTS(tally, tests);
}
