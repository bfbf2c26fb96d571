/* Which launches get which profiles, and "cpsim profile". */
#include "tests/support.h"

/* Every launch must get a profile, and no kernel a fault. */
static const struct trace *record(const char *program)
{
    const struct trace *trace;

    succeed("rm -rf inputs; cpsim record -o p.trace --keep-inputs inputs %s",
            program);
    trace = read_trace("p.trace");
    assert_string_equal(faults_of(trace), "");
    for (guint i = 0; i < trace->launches->len; i++)
        assert_int_not_equal(
            g_array_index(trace->launches, struct trace_launch, i).profile,
            TRACE_NONE);
    return trace;
}

/* Of a launch, counting from 0. */
static const struct trace_profile *profile_of(const struct trace *trace,
                                              guint number)
{
    for (guint i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        if (call->op == TRACE_LAUNCH && number-- == 0)
            return TRACE_AT(trace, profile,
                            trace_launch_of(trace, call)->profile);
    }
    fail_msg("there are too few launches");
    return NULL;
}

/* For a kernel with no barriers. */
static const struct trace_phase *work_of(const struct trace *trace,
                                         guint number)
{
    return TRACE_AT(trace, phase, profile_of(trace, number)->phases.first);
}

static const char *access_of(const struct trace *trace)
{
    return TRACE_AT(trace, kernel, 0)->access;
}

TEST(launches_that_differ_in_nothing_that_steers_share_a_profile)
{
    const struct trace *trace = record("scenario counting");

    assert_int_equal(trace->profiles->len, 2);
    assert_ptr_equal(profile_of(trace, 0), profile_of(trace, 49));
    assert_ptr_equal(profile_of(trace, 0), profile_of(trace, 99));
    assert_false(profile_of(trace, 0)->depends_on_data);
}

TEST(each_length_of_a_loop_gets_a_profile)
{
    const struct trace *trace = record("scenario many");

    assert_int_equal(trace->profiles->len, 100);
    assert_ptr_equal(profile_of(trace, 7), profile_of(trace, 19907));
    assert_near(work_of(trace, 57)->ops[WORK_FP32] -
                    work_of(trace, 7)->ops[WORK_FP32],
                50, 0);
}

TEST(work_that_depends_on_data_gets_a_profile_for_each_snapshot)
{
    const struct trace *trace = record("scenario growing");

    assert_true(profile_of(trace, 0)->depends_on_data);
    assert_in_range(trace->profiles->len, 5, 20);
    assert_near(work_of(trace, 0)->ops[WORK_SQRT], 1, 0);
    for (guint i = 1; i < 40; i++)
        assert_near(work_of(trace, i)->ops[WORK_SQRT], i + 1, (i + 1) / 2.0);
}

TEST(another_launchs_data_raise_no_alarm)
{
    assert_true(profile_of(record("scenario matched"), 47)->depends_on_data);
}

TEST(a_kernel_is_not_steered_by_data_that_were_not_saved)
{
    assert_contains(
        succeed("cpsim record -o p.trace --snapshot-limit 0B scenario growing")
            .err,
        "not profiled: its work depends on buffers whose contents were not "
        "saved; raise --snapshot-limit");
}

TEST(thousands_of_shapes_borrow_from_a_few_and_say_so_once)
{
    const struct trace *trace = record("scenario shapes");
    const char *first = read_file("p.trace");

    assert_in_range(trace->profiles->len, 8, 512);
    assert_near(profile_of(trace, 1999)->groups, 2000, 10);
    assert_contains(first, "of the 3000 launches of count; too many differ");
    succeed("cpsim profile p.trace inputs");
    assert_string_equal(read_file("p.trace"), first);
}

TEST(images_are_read_through_samplers_and_written)
{
    const struct trace *trace = record("scenario sampled");

    assert_string_equal(access_of(trace), "r-w");
    assert_near(work_of(trace, 0)->ops[WORK_IMAGE], 2, 0);
}

/* Profiles a kernel in the format of tests/accuracy, as two groups of 64. */
static const struct trace *record_body(const char *params, const char *body,
                                       const char *args)
{
    write_file("own.cl", format("kernel void k(%s)\n"
                                "{ int i = get_global_id(0); %s }\n",
                                params, body));
    write_file("launches.txt", format("k own 128 64\n    %s\n", args));
    return record("'" BUILD_FOLDER "/accuracy/kernels' . k");
}

static const struct trace_phase *work_of_floats(const char *body)
{
    return work_of(record_body("global float *x, int n", body,
                               "float[512] uniform 1 2, int 40"),
                   0);
}

TEST(built_in_functions_cost_what_the_driver_makes_of_them)
{
    const struct trace_phase *work = work_of_floats(
        "x[i] = clamp(mix(x[i], x[i + 128], x[i + 256]), 0.25f, 3.0f);");

    assert_near(work->ops[WORK_FP32], 3, 0);
    assert_near(work->ops[WORK_LOGIC], 2, 0);
}

TEST(a_sine_stays_in_its_loop_but_a_reciprocal_and_a_logarithm_leave)
{
    const struct trace_phase *work =
        work_of_floats("float a = x[i], s = 0;"
                       "for (int k = 0; k < n; k++)"
                       "    s = s / a + sin(a) * pow(a, x[128 + k]);"
                       "x[i] = s;");

    assert_near(work->ops[WORK_SIN], 40, 0);
    assert_near(work->ops[WORK_EXP], 40, 0);
    assert_near(work->ops[WORK_POW] + work->ops[WORK_DIVIDE], 0, 0);
}

TEST(an_array_that_unrolling_can_put_in_registers_costs_no_traffic)
{
    const struct trace_phase *work = work_of_floats(
        "float t[12], p = 1;"
        "for (int k = 0; k < 12; k++) p *= t[k] = tanh(x[i + k]);"
        "for (int k = 0; k < 12; k++) x[256 + i] += atan(p * t[k]);");

    assert_near(work->ops[WORK_GLOBAL], 12 + 2, 0);
}

TEST(a_loop_that_may_end_early_is_unrolled_for_an_array)
{
    const struct trace_phase *work = work_of_floats(
        "float t[41];"
        "for (int k = 0; k < 41; k++) t[k] = x[i] * k;"
        "for (int last = 39; last >= 0; last--)"
        "    for (int k = 0; k <= last; k++) t[k] = t[k] * t[k + 1] + 1;"
        "x[i] = t[0];");

    assert_near(work->ops[WORK_GLOBAL], 2, 0);
}

static double branches_in_loop(const char *body)
{
    return work_of_floats(format("float s = x[i];"
                                 "for (int k = 0; k < 8 * n; k++) %s;"
                                 "x[i] = s;",
                                 body))
        ->ops[WORK_BRANCH];
}

/* Of 320 passes, the compiler puts 4 together, and the assembler 4 of those. */
TEST(only_short_loops_with_plain_addresses_are_unrolled_twice)
{
    assert_near(branches_in_loop("s += x[k]"), 20, 6);
    assert_near(branches_in_loop("s += x[k & 127]"), 80, 6);
    assert_near(branches_in_loop("s = s * s + 1"), 20, 6);
    assert_near(branches_in_loop("s = ((((((s * s + 1) * s + 2) * s + 3) * s + "
                                 "4) * s + 5) * s + 6) * s + 7"),
                80, 6);
}

TEST(a_routine_costs_only_the_pieces_that_a_warp_enters)
{
    const struct trace_phase *work =
        work_of_floats("x[i] = erfc(x[i]) + tanh(x[i] - 1) + pown(x[i], 2) +"
                       "       length(vload3(i, x));");

    assert_near(work->ops[WORK_ERFC], 0.10 + 0.62, 1e-6);
    assert_near(work->ops[WORK_TANH], 1, 1e-6);
    assert_near(work->ops[WORK_HYPOT], 2 * 1.2, 1e-6);
    assert_near(work->ops[WORK_POW], 0, 0);
}

TEST(what_a_group_has_written_it_need_not_fetch)
{
    const struct trace *trace =
        record_body("global int *x",
                    "x[i] = i; barrier(CLK_GLOBAL_MEM_FENCE);"
                    "x[128 + i] = x[i ^ 32];",
                    "int[256]");

    assert_near(TRACE_AT(trace, stream, 0)->figures[WORK_WRITTEN_FIRST], 8, 0);
    assert_near(TRACE_AT(trace, stream, 0)->figures[WORK_WAITS], 0, 0);
}

TEST(lanes_at_one_word_take_turns_in_each_sector)
{
    const struct trace *trace = record_body(
        "global int *x", "atomic_add(x + i % 4 * 8, i);", "int[32]");

    /* Each of two warps has eight lanes at a word of each of four sectors. */
    assert_near(TRACE_AT(trace, stream, 0)->figures[WORK_HOTTEST], 2 * 8 * 4,
                0);
}

TEST(reading_an_image_costs_more_if_neighbours_pixels_lie_apart)
{
    const struct trace *trace =
        record_body("read_only image2d_t in, global float4 *out",
                    "out[i] = read_imagef(in, (int2)(i, 0)) +"
                    "         read_imagef(in, (int2)(8 * i, 1));",
                    "rgba8[1Kx2] bits, float[512]");

    assert_near(work_of(trace, 0)->figures[WORK_TEXELS], 1 + 4, 0);
}

TEST(a_loop_of_swaps_counts_its_failures_and_its_volatile_read)
{
    const struct trace *trace = record_body(
        "volatile global int *x",
        "int seen = x[i / 2], old;"
        "do old = seen; while ((seen = atomic_cmpxchg(x + i / 2, old, old + 1))"
        "                      != old);",
        "int[64]");
    const struct trace_stream *stream = TRACE_AT(trace, stream, 0);

    /* Of the two work-items that share a word, one has to try again. */
    assert_int_equal(trace->streams->len, 1);
    assert_near(stream->figures[WORK_SWAPS], 96, 0);
    assert_near(stream->figures[WORK_WON_SWAPS], 64, 0);
}

TEST(nothing_waits_for_an_atomic_whose_result_is_unused)
{
    const struct trace *trace =
        record_body("global int *x, global int *y",
                    "int a = y[i]; atomic_max(x + 64 * i, i); y[i] = a + 1;",
                    "int[8K], int[128]");

    assert_int_equal(TRACE_AT(trace, stream, 0)->direction, WORK_ATOMICS);
    assert_near(TRACE_AT(trace, stream, 0)->figures[WORK_WAITS], 0, 0);
}

TEST(a_structure_steers_a_loop)
{
    const struct trace *trace = record("scenario structs");

    assert_true(work_total(work_of(trace, 0)->ops) <
                work_total(work_of(trace, 1)->ops));
    assert_ptr_equal(profile_of(trace, 0), profile_of(trace, 2));
}

TEST(sub_buffers_and_offsets_stay_within_their_buffer)
{
    const struct trace *trace = record("scenario parts");

    assert_string_equal(access_of(trace), "rw");
    assert_int_equal(trace->streams->len, 2);
    for (guint i = 0; i < 2; i++)
        assert_near(TRACE_AT(trace, stream, i)->figures[WORK_FOOTPRINT_BYTES],
                    128 * 4, 0);
}

TEST(aliased_arguments_see_each_others_writes)
{
    const struct trace *trace = record("scenario aliased");

    assert_near(work_of(trace, 0)->ops[WORK_SQRT], 5, 0);
    assert_near(work_of(trace, 1)->ops[WORK_SQRT], 1, 0);
}

TEST(a_launch_with_no_group_size_gets_one_that_divides_it)
{
    const struct trace_profile *profile = profile_of(
        record("launch '" TEST_PROGRAMS "/counted.cl' scale 1000 auto"
               " floats:4000 floats:4000"),
        0);

    assert_int_equal(profile->groups * profile->group_size, 1000);
    assert_in_range(profile->group_size, 100, 256);
}

TEST(programs_are_profiled_however_they_were_built)
{
    assert_int_equal(record("scenario variants")->profiles->len, 3);
    assert_int_equal(record("scenario headers")->profiles->len, 2);
    assert_int_equal(record("scenario linked")->profiles->len, 1);
    /* The second run has only the binary. */
    for (int i = 0; i < 2; i++)
        assert_int_equal(record("scenario cached")->profiles->len, 1);
}

TEST(kept_inputs_give_the_same_bytes_wherever_they_are)
{
    succeed("cpsim record -o bare.trace --no-profile --keep-inputs here launch"
            " '" TEST_PROGRAMS
            "/counted.cl' gather 65536 128 random:65536:65536"
            " floats:65536 floats:65536 &&"
            " cp bare.trace a.trace && cpsim profile a.trace here &&"
            " mv here there && cp bare.trace b.trace &&"
            " taskset -c \"$(cut -d' ' -f39 /proc/self/stat)\""
            " cpsim profile b.trace there");
    assert_int_equal(read_trace("bare.trace")->profiles->len, 0);
    assert_int_equal(read_trace("a.trace")->profiles->len, 1);
    assert_string_equal(read_file("a.trace"), read_file("b.trace"));
}

TEST(bad_arguments_leave_the_trace_alone)
{
    static const struct {
        const char *arguments;
        int status;
        const char *message;
    } cases[] = {
        {"", 2, "expected a trace and the folder of its inputs"},
        {"p.trace inputs more", 2, "expected a trace and the folder"},
        {"--work-limit lots p.trace inputs", 2, "--work-limit is \"lots\""},
        {"--work-limit 0 p.trace inputs", 2, "--work-limit is \"0\""},
        {"--fast p.trace inputs", 2, "--fast"},
        {"absent.trace inputs", 1, "absent.trace"},
        {"p.trace absent", 1, "absent"},
        {"'" EXAMPLES "/steps-finish.trace' inputs", 1, "inputs"},
    };
    const char *before;

    record("scenario once");
    before = read_file("p.trace");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct outcome outcome = shell("cpsim profile %s", cases[i].arguments);

        assert_contains(outcome.err, cases[i].message);
        assert_int_equal(outcome.status, cases[i].status);
        assert_string_equal(read_file("p.trace"), before);
    }
}

void test_profiler(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            launches_that_differ_in_nothing_that_steers_share_a_profile),
        cmocka_unit_test(each_length_of_a_loop_gets_a_profile),
        cmocka_unit_test(
            work_that_depends_on_data_gets_a_profile_for_each_snapshot),
        cmocka_unit_test(another_launchs_data_raise_no_alarm),
        cmocka_unit_test(a_kernel_is_not_steered_by_data_that_were_not_saved),
        cmocka_unit_test(thousands_of_shapes_borrow_from_a_few_and_say_so_once),
        cmocka_unit_test(images_are_read_through_samplers_and_written),
        cmocka_unit_test(built_in_functions_cost_what_the_driver_makes_of_them),
        cmocka_unit_test(
            a_sine_stays_in_its_loop_but_a_reciprocal_and_a_logarithm_leave),
        cmocka_unit_test(
            an_array_that_unrolling_can_put_in_registers_costs_no_traffic),
        cmocka_unit_test(a_loop_that_may_end_early_is_unrolled_for_an_array),
        cmocka_unit_test(
            only_short_loops_with_plain_addresses_are_unrolled_twice),
        cmocka_unit_test(a_routine_costs_only_the_pieces_that_a_warp_enters),
        cmocka_unit_test(what_a_group_has_written_it_need_not_fetch),
        cmocka_unit_test(lanes_at_one_word_take_turns_in_each_sector),
        cmocka_unit_test(
            reading_an_image_costs_more_if_neighbours_pixels_lie_apart),
        cmocka_unit_test(
            a_loop_of_swaps_counts_its_failures_and_its_volatile_read),
        cmocka_unit_test(nothing_waits_for_an_atomic_whose_result_is_unused),
        cmocka_unit_test(a_structure_steers_a_loop),
        cmocka_unit_test(sub_buffers_and_offsets_stay_within_their_buffer),
        cmocka_unit_test(aliased_arguments_see_each_others_writes),
        cmocka_unit_test(a_launch_with_no_group_size_gets_one_that_divides_it),
        cmocka_unit_test(programs_are_profiled_however_they_were_built),
        cmocka_unit_test(kept_inputs_give_the_same_bytes_wherever_they_are),
        cmocka_unit_test(bad_arguments_leave_the_trace_alone),
    };

    RUN_TESTS(tally, tests);
}
