/* Closed-form times of kernels. The plain device has 4 units, each with room
 * for 8 groups, 1024 work-items, 32768 registers and 64 KiB, and 32 lanes. */
#include "tests/support.h"

#define QUEUE "queue q out-of-order\n"

static int64_t time_ns(const char *settings, const char *kernel)
{
    return simulate(format(PLAIN "%s", settings),
                    format(QUEUE "kernel k %s\nlaunch q k\n", kernel))
        ->timeline->makespan_ns;
}

TEST(the_scarcest_resource_sets_the_waves)
{
    assert_int_equal(time_ns("", "group-time=1us groups=64 group-size=32"),
                     2 * US);
    assert_int_equal(time_ns("", "group-time=1us groups=65 group-size=32"),
                     3 * US);
    assert_int_equal(time_ns("", "group-time=1us groups=64 group-size=256"),
                     4 * US);
    assert_int_equal(
        time_ns("", "group-time=1us groups=64 group-size=32 registers=512"),
        8 * US);
    assert_int_equal(
        time_ns("", "group-time=1us groups=64 group-size=32 local=33KiB"),
        16 * US);
    assert_int_equal(
        time_ns(" compute.units=8", "group-time=1us groups=64 group-size=32"),
        1 * US);
}

TEST(groups_hold_whole_warps_and_the_last_may_be_small)
{
    /* 129 work-items hold 160 slots, so 6 groups fit on a unit and not 7. */
    assert_int_equal(time_ns("", "group-time=1us groups=25 group-size=129"),
                     2 * US);
    assert_int_equal(time_ns("", "group-time=1us global=1025 group-size=32"),
                     2 * US);
    /* The driver's groups of 256 fit 16 at a time. */
    assert_int_equal(time_ns("", "group-time=1us global=8192"), 2 * US);
}

TEST(a_huge_launch_is_exact)
{
    assert_int_equal(time_ns("", "group-time=1us groups=1e12 group-size=32"),
                     INT64_C(31250000000) * US);
    assert_int_equal(time_ns("", "time=7ms groups=1e12 group-size=32"), 7 * MS);
    assert_int_equal(time_ns("", "time=0 groups=1e12 group-size=32"), 0);
}

TEST(a_huge_launch_shares_the_units_with_a_long_one)
{
    const struct run *run = simulate(
        PLAIN, QUEUE "kernel long time=1000s group-size=32\n"
                     "kernel k group-time=1us groups=63e9 group-size=32\n"
                     "launch q long\nlaunch q k\n");

    /* 31 slots for 1000 s, and then 32. */
    assert_near(run->timeline->makespan_ns, 2000000 * MS, 1 * US);
}

TEST(the_next_kernel_overlaps_only_the_tail)
{
    const struct run *run = simulate(
        PLAIN, QUEUE "kernel big group-time=10us groups=72 group-size=32\n"
                     "kernel small group-time=1us group-size=32\n"
                     "launch q big\nb = launch q small\n");

    assert_int_equal(timeline_wait_ns(times_of(run, "b"), TIMELINE_SLOTS),
                     20 * US);
    assert_int_equal(run->timeline->makespan_ns, 30 * US);
}

TEST(a_wait_for_local_memory_is_told_from_one_for_slots)
{
    const struct run *run =
        simulate(PLAIN, QUEUE "kernel k time=10us groups=4 group-size=32\n"
                              "launch q k args=local:40KiB\nb = launch q k\n");

    assert_int_equal(
        timeline_wait_ns(times_of(run, "b"), TIMELINE_LOCAL_MEMORY), 10 * US);
    assert_int_equal(timeline_wait_ns(times_of(run, "b"), TIMELINE_SLOTS), 0);
}

TEST(only_so_many_kernels_run_at_once)
{
    assert_int_equal(simulate(PLAIN " compute.concurrent_kernels=2", QUEUE
                              "kernel k time=1us\nrepeat 6\nlaunch q k\nend\n")
                         ->timeline->makespan_ns,
                     3 * US);
}

TEST(resident_groups_hide_latency_until_the_lanes_are_full)
{
    /* A warp's chain takes 4000 cycles, and the lanes for 1000 of them. */
    assert_int_equal(time_ns("", "groups=4 group-size=32\nphase ops=1000"),
                     4 * US);
    assert_int_equal(time_ns("", "groups=16 group-size=32\nphase ops=1000"),
                     4 * US);
    assert_int_equal(time_ns("", "groups=32 group-size=32\nphase ops=1000"),
                     8 * US);
    /* Each result that a warp waits for costs it 3 cycles beyond the slot. */
    assert_int_equal(
        time_ns("", "groups=4 group-size=32\nphase ops=1000 chain=100"), 1300);
    assert_int_equal(time_ns(" compute.clock=2GHz",
                             "groups=4 group-size=32\nphase ops=1000"),
                     2 * US);
    assert_int_equal(time_ns("", "group-size=32\nphase local=4000"), 1 * US);
}

TEST(a_barrier_waits_for_the_slowest_warp)
{
    const char *const kernel =
        "group-size=64\nphase ops=10 slowest=50 repeat=100 %s";

    assert_int_equal(time_ns("", format(kernel, "")), 100 * 40);
    assert_int_equal(time_ns("", format(kernel, "barrier=local")),
                     100 * (200 + 10));
    assert_int_equal(time_ns(" compute.global_fence=90cycles",
                             format(kernel, "barrier=local")),
                     100 * 210);
    assert_int_equal(time_ns(" compute.global_fence=90cycles",
                             format(kernel, "barrier=global")),
                     100 * 300);
}

TEST(kernels_share_the_lanes_of_a_unit)
{
    const struct run *run =
        simulate(PLAIN, QUEUE "kernel k groups=4 group-size=128\n"
                              "phase ops=1000\na = launch q k\nlaunch q k\n");

    assert_int_equal(times_of(run, "a")->alone_ns, 4 * US);
    assert_int_equal(times_of(run, "a")->end_ns, 8 * US);
    assert_near(run->summary->achieved_ns, 0, 0);
}

TEST(kernels_and_copies_share_the_memory)
{
    const char *kernel =
        QUEUE "buffer x size=10MB\nkernel k groups=10 group-size=10\n"
              "phase ops=1 global=90kB\na = launch q k\n";

    /* 9 MB at 100 GB/s, or at what is left of it. */
    assert_int_equal(times_of(simulate(PLAIN, kernel), "a")->end_ns, 90 * US);
    assert_int_equal(
        times_of(simulate(PLAIN, format("%slaunch q k\n", kernel)), "a")
            ->end_ns,
        180 * US);
    assert_int_equal(
        times_of(simulate(PLAIN, format("%swrite q x pinned\n", kernel)), "a")
            ->end_ns,
        100 * US);
}

TEST(the_dispatcher_has_a_rate)
{
    assert_int_equal(time_ns(" compute.dispatch_interval=1ns",
                             "group-time=2ns groups=32000 group-size=32"),
                     32 * US);
}

TEST(a_launch_that_cannot_fit_is_refused_by_its_limit)
{
    static const char *const cases[][3] = {
        {"", "group-size=64x32",
         "2048 work-items, but compute.max_group_size is 1024"},
        {"", "group-size=1x1x128",
         "128 work-items in its third dimension, but compute.max_group_depth"},
        {"", "local=40KiB",
         "49153 bytes of local memory, but compute.max_local is 49152"},
        {"", "group-size=1024 registers=65",
         "73728 registers, but compute.registers_per_unit"},
        {" compute.local_per_unit=8KiB", "",
         "9217 bytes of local memory with the overhead"},
        {" compute.items_per_unit=64", "group-size=65",
         "96 work-item slots, but compute.items_per_unit"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_contains(
            try_simulate(format("h100%s", cases[i][0]),
                         format(QUEUE "kernel k time=1us %s\n"
                                      "launch q k args=local:8193\n",
                                cases[i][1]))
                ->error->message,
            format("test.trace:4: cannot launch k: it does not fit h100: a "
                   "work-group needs %s",
                   cases[i][2]));
}

TEST(a_recorded_time_names_its_source)
{
    const char *text =
        "device d model=\"NVIDIA H100 80GB HBM3\"\nqueue q\nkernel k\n"
        "launch q k ran=0+500\n";

    assert_int_equal(
        simulate("h100 copy.engines=1", text)->launches->times[0].source,
        LAUNCH_MEASURED);
    assert_int_equal(simulate("h200", text)->launches->times[0].source,
                     LAUNCH_UNSCALED);
    assert_int_equal(
        simulate("h100 compute.units=66", text)->launches->times[0].source,
        LAUNCH_UNSCALED);
}

TEST(an_unfinished_launch_borrows_a_time_or_is_left_out)
{
    const struct run *run =
        simulate("ideal", "queue q\nkernel k\nkernel j\nlaunch q k ran=0+500\n"
                          "launch q k unfinished\nlaunch q j unfinished\n");

    assert_int_equal(run->timeline->makespan_ns, 1000);
    assert_int_equal(run->summary->launch_counts[LAUNCH_LEFT_OUT], 1);
}

TEST(a_time_from_a_cpu_is_never_used)
{
    const char *text = "device d cpu\nqueue q\nkernel k group-size=32\n"
                       "profile p\nphase ops=1000\nlaunch q k %s ran=0+500\n";

    assert_int_equal(
        simulate(PLAIN, format(text, "profile=p"))->timeline->makespan_ns,
        4 * US);
    assert_contains(try_simulate(PLAIN, format(text, ""))->error->message,
                    "test.trace:7: cannot launch k: it ran on a CPU");
}

/* A millisecond, and what an idle queue adds to it. */
static struct launch_time time_from(const char *model, const char *device)
{
    return simulate(device, format("device d model=\"%s\"\nqueue q\n"
                                   "kernel k groups=1e6 group-size=256\n"
                                   "profile p\nphase ops=1 global=1KiB\n"
                                   "launch q k profile=p ran=0+1005600\n",
                                   model))
        ->launches->times[0];
}

TEST(a_time_from_a_gpu_is_scaled_by_the_models_ratio)
{
    const char *h100 = "NVIDIA H100 80GB HBM3";

    assert_int_equal(time_from(h100, "h100").source, LAUNCH_MEASURED);
    assert_near(time_from(h100, "h100").alone_ns, 1 * MS, 0);
    assert_int_equal(time_from(h100, "h200").source, LAUNCH_SCALED);
    assert_near(time_from(h100, "h200").alone_ns, MS * 3061 / 4243, 2 * US);
    assert_near(time_from(h100, "h100 memory.bandwidth=1530.5GB/s").alone_ns,
                2 * MS, 2 * US);
    assert_near(time_from("NVIDIA H200", "h100").alone_ns, MS * 4243 / 3061,
                2 * US);
    /* With no figures for the recording GPU there is no ratio. */
    assert_int_equal(time_from("Another GPU", "h100").source, LAUNCH_PROFILED);
}

void test_kernels(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scarcest_resource_sets_the_waves),
        cmocka_unit_test(groups_hold_whole_warps_and_the_last_may_be_small),
        cmocka_unit_test(a_huge_launch_is_exact),
        cmocka_unit_test(a_huge_launch_shares_the_units_with_a_long_one),
        cmocka_unit_test(the_next_kernel_overlaps_only_the_tail),
        cmocka_unit_test(a_wait_for_local_memory_is_told_from_one_for_slots),
        cmocka_unit_test(only_so_many_kernels_run_at_once),
        cmocka_unit_test(resident_groups_hide_latency_until_the_lanes_are_full),
        cmocka_unit_test(a_barrier_waits_for_the_slowest_warp),
        cmocka_unit_test(kernels_share_the_lanes_of_a_unit),
        cmocka_unit_test(kernels_and_copies_share_the_memory),
        cmocka_unit_test(the_dispatcher_has_a_rate),
        cmocka_unit_test(a_launch_that_cannot_fit_is_refused_by_its_limit),
        cmocka_unit_test(a_recorded_time_names_its_source),
        cmocka_unit_test(an_unfinished_launch_borrows_a_time_or_is_left_out),
        cmocka_unit_test(a_time_from_a_cpu_is_never_used),
        cmocka_unit_test(a_time_from_a_gpu_is_scaled_by_the_models_ratio),
    };

    RUN_TESTS(tally, tests);
}
