/* What the profiler finds wrong with the kernels of programs/faults.cl. */
#include "tests/support.h"
#include "traces/profile/unused.h"

#include <signal.h>

#define COPY_SOURCES                                                           \
    "cp -f '" TEST_PROGRAMS "/faults.cl' '" TEST_PROGRAMS "/meeting.cl' . && "

static const char *launch(const char *kernel, int n)
{
    return format("launch faults.cl %s 4096 64 zeros:32768 local:256 int:%d",
                  kernel, n);
}

/* PoCL may crash on any of these kernels. */
static const char *warnings_for(const char *kernel, int n)
{
    return shell(COPY_SOURCES "cpsim record -o faults.trace -- %s",
                 launch(kernel, n))
        .err;
}

/* Interrupts a launch once the recorder has the contents of its buffer. */
static struct outcome interrupt(const char *kernel, int n)
{
    return shell(COPY_SOURCES
                 "rm -rf hung; cpsim record -o faults.trace --keep-inputs hung"
                 " -- %s & until find hung -type f -size +16k 2>/dev/null |"
                 " grep -q snapshots; do sleep 0.05; done; sleep 0.3;"
                 " kill $!; wait $!",
                 launch(kernel, n));
}

/* The line that a comment gives to the kernel. */
static int line_of(const char *kernel, const char *file)
{
    return (int)g_ascii_strtoll(
        succeed("grep -nF '/* %s */' %s", kernel, file).out, NULL, 10);
}

/* It must be the only fault, and be both printed and kept. */
static void check_fault(const char *printed, const char *kernel,
                        enum work_fault kind, const char *text)
{
    const struct trace *trace = read_trace("faults.trace");

    assert_contains(faults_of(trace),
                    format("kernel %s, line %d: %s", kernel,
                           line_of(kernel, "faults.cl"), text));
    assert_contains(printed, faults_of(trace));
    assert_int_equal(trace->faults->len, 1);
    assert_int_equal(TRACE_AT(trace, fault, 0)->kind, kind);
    assert_int_equal(trace->profiles->len, kind < WORK_CRASH);
}

static void expect_fault(const char *kernel, int n, enum work_fault kind,
                         const char *text)
{
    check_fault(warnings_for(kernel, n), kernel, kind, text);
}

TEST(a_return_in_the_last_group_alone_splits_it)
{
    expect_fault("early_return", 4090, WORK_DIVERGENT_BARRIER,
                 "only 58 of the 64 work-items of group (63, 0, 0) reach this "
                 "barrier; all of them must");
}

TEST(a_barrier_on_each_side_of_a_branch_splits_a_group)
{
    expect_fault("two_ways", 5, WORK_DIVERGENT_BARRIER,
                 "only 5 of the 64 work-items of group (0, 0, 0) reach this "
                 "barrier, while others wait at line 25");
}

TEST(the_barrier_that_some_skip_is_blamed_and_not_the_next)
{
    expect_fault("extra_barrier", 5, WORK_DIVERGENT_BARRIER, "only 59 of");
}

TEST(loops_of_differing_lengths_split_a_group)
{
    expect_fault("uneven_loop", 100, WORK_DIVERGENT_BARRIER, "only 36 of");
}

TEST(a_barrier_in_a_header_is_blamed_there)
{
    const char *printed = warnings_for("in_header", 5);

    assert_contains(printed, format("line %d of meeting.cl: only 5 of",
                                    line_of("in_header", "meeting.cl")));
}

/* Whether PoCL crashes on this kernel depends on its version and on the
 * processor, so the program is made to crash anyway. */
TEST(a_barrier_is_blamed_though_the_program_crashed)
{
    struct outcome outcome =
        shell(COPY_SOURCES "cpsim record -o faults.trace --"
                           " sh -c '%s; kill -SEGV $$'",
              launch("in_function", 1));

    assert_int_equal(outcome.status, 128 + SIGSEGV);
    check_fault(outcome.err, "in_function", WORK_DIVERGENT_BARRIER,
                "only 32 of");
}

TEST(a_barrier_is_blamed_though_the_driver_hung)
{
    check_fault(interrupt("shrinking_loop", 5).err, "shrinking_loop",
                WORK_DIVERGENT_BARRIER, "only 32 of");
}

TEST(a_fence_must_cover_the_memory_that_is_exchanged)
{
    expect_fault(
        "no_local_fence", 1, WORK_MISSING_FENCE,
        format("after this barrier, line %d reads local memory that "
               "another work-item wrote before it, but its flags lack "
               "CLK_LOCAL_MEM_FENCE",
               line_of("no_local_fence", TEST_PROGRAMS "/faults.cl") + 1));
    expect_fault("no_global_fence", 1, WORK_MISSING_FENCE, "after this");
    assert_contains(read_file("faults.trace"), "lack CLK_GLOBAL_MEM_FENCE");
    expect_fault("unfenced_atomics", 1, WORK_MISSING_FENCE, "after this");
}

TEST(stray_accesses_are_reported)
{
    expect_fault("overrun", 1, WORK_OUT_OF_BOUNDS,
                 "it reads at byte 256 of argument 1, which holds 256");
    expect_fault("null_pointer", 1, WORK_CRASH,
                 "not profiled: it writes through a null pointer");
}

TEST(a_kernel_that_never_ends_is_reported)
{
    struct outcome outcome = interrupt("endless", 1);

    assert_int_equal(outcome.status, 128 + SIGTERM);
    check_fault(outcome.err, "endless", WORK_SPIN,
                "not profiled: a work-group spins");
}

TEST(correct_kernels_raise_no_alarm)
{
    static const char *const kernels[] = {
        "whole_groups_return", "parts_and_meets", "own_data",
        "fenced_later",        "fenced_apart",    "waits_for_earlier_groups",
        "takes_a_lock"};

    for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++) {
        assert_contains(warnings_for(kernels[i], 40), "profiled 1 of 1");
        assert_string_equal(faults_of(read_trace("faults.trace")), "");
    }
}

TEST(a_kernel_that_defeats_the_profiler_harms_no_other)
{
    const char *printed;

    succeed(COPY_SOURCES
            "cpsim record -o two.trace --no-profile --keep-inputs two -- sh -c"
            " 'launch faults.cl lengthy 1 1 zeros:4 local:4 int:100000000; %s'",
            launch("own_data", 1));
    printed = succeed("cpsim profile --work-limit 1e6 two.trace two").err;
    assert_contains(printed, "not profiled: a work-group was still running "
                             "after 1000000 operations");
    assert_contains(printed, "profiled 1 of 2 launches");
    printed = succeed("ulimit -t 1; cpsim profile two.trace two").err;
    assert_contains(printed,
                    "kernel lengthy: not profiled: the profiler failed: ");
    assert_contains(printed, "profiled 1 of 2 launches");
}

TEST(what_cannot_be_run_is_named)
{
    write_file("odd.cl", "#ifdef POCL_DEVICE_ADDRESS_BITS\n"
                         "kernel void vanishes(global int *x) { *x = 1; }\n"
                         "#endif\n"
                         "kernel void assembles(global int *x) {\n"
                         "    __asm__ volatile(\"\");\n"
                         "}\n");
    write_file("broken.cl", "#ifndef POCL_DEVICE_ADDRESS_BITS\n"
                            "#error only for PoCL\n"
                            "#endif\n"
                            "kernel void breaks(global int *x) { *x = 1; }\n");
    succeed("cpsim record -o odd.trace -- sh -c 'for k in \"odd.cl vanishes\""
            " \"odd.cl assembles\" \"broken.cl breaks\";"
            " do launch $k 1 1 zeros:4; done'");
    assert_string_equal(
        faults_of(read_trace("odd.trace")),
        "kernel vanishes: not profiled: its source has no such kernel when "
        "clang reads it\n"
        "kernel assembles: not profiled: the profiler cannot run inline "
        "assembly\n"
        "kernel breaks: not profiled: clang cannot compile it: only for "
        "PoCL\n");
}

static void assert_marked(const char *source, const char *expected)
{
    g_autofree char *marked = unused_mark(source, (const char *[]){"a", NULL});

    assert_string_equal(marked ? marked : "unchanged", expected);
}

TEST(only_a_kernel_that_nothing_can_use_is_left_out)
{
    assert_marked("kernel void a() { c(); }\n"
                  " __kernel __attribute__((x(1, 2)))\nvoid b() {}\n"
                  "kernel void c() {}\n",
                  "kernel void a() { c(); }\n"
                  "__inline__  __kernel __attribute__((x(1, 2)))\nvoid b() {}\n"
                  "kernel void c() {}\n");
    assert_marked("kernel void a() {}\n", "unchanged");
    assert_marked("#include \"names.h\"\nkernel void NAME() {}\n", "unchanged");
}

TEST(a_fault_keeps_its_line_beside_a_kernel_that_is_left_out)
{
    write_file("index.h", "#define INDEX 1\n");
    write_file("pair.cl", "#include \"index.h\"\n"
                          "kernel void idles(global int *x) { *x = 1; }\n"
                          "kernel void reads(global int *x) {\n"
                          "    *x = x[INDEX];\n"
                          "}\n");
    for (const char *mark = "-;"; *mark; mark++)
        assert_contains(
            succeed("cpsim record -o pair.trace --keep-inputs 'a%cb'"
                    " launch pair.cl reads 1 1 zeros:4",
                    *mark)
                .err,
            "kernel reads, line 4");
}

void test_faults(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_return_in_the_last_group_alone_splits_it),
        cmocka_unit_test(a_barrier_on_each_side_of_a_branch_splits_a_group),
        cmocka_unit_test(the_barrier_that_some_skip_is_blamed_and_not_the_next),
        cmocka_unit_test(loops_of_differing_lengths_split_a_group),
        cmocka_unit_test(a_barrier_in_a_header_is_blamed_there),
        cmocka_unit_test(a_barrier_is_blamed_though_the_program_crashed),
        cmocka_unit_test(a_barrier_is_blamed_though_the_driver_hung),
        cmocka_unit_test(a_fence_must_cover_the_memory_that_is_exchanged),
        cmocka_unit_test(stray_accesses_are_reported),
        cmocka_unit_test(a_kernel_that_never_ends_is_reported),
        cmocka_unit_test(correct_kernels_raise_no_alarm),
        cmocka_unit_test(a_kernel_that_defeats_the_profiler_harms_no_other),
        cmocka_unit_test(what_cannot_be_run_is_named),
        cmocka_unit_test(only_a_kernel_that_nothing_can_use_is_left_out),
        cmocka_unit_test(
            a_fault_keeps_its_line_beside_a_kernel_that_is_left_out),
    };

    RUN_TESTS(tally, tests);
}
