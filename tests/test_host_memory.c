/* Closed-form times of what the host's caches and the driver's lock add to
 * copies. On the plain device, 1 MB crosses the link in 100 us, and is staged
 * in 500. */
#include "tests/support.h"

/* The host fills 1 MB in 200 us. */
#define CACHES                                                                 \
    "staging.cached_bandwidth=5GB/s host.core_cache=2MB "                      \
    "host.touch_rate=5GB/s host.snoop_rate=20GB/s staging.evict_rate=10GB/s"
#define LOCKED "driver.calls=locked driver.blocking=locked"

static const struct run *run_on(const char *settings, const char *calls)
{
    return simulate(format(PLAIN " %s", settings),
                    format("queue q\nqueue p\nbuffer x size=1MB\n"
                           "buffer big size=5MB\nkernel k time=100us\n%s",
                           calls));
}

static int64_t copy_us(const char *calls)
{
    return times_of(run_on(CACHES, calls), "a")->alone_ns / US;
}

TEST(staging_leaves_what_it_has_read_in_out_of_the_cache)
{
    assert_int_equal(copy_us("write q x host=0\na = write q x host=0\n"), 200);
    assert_int_equal(copy_us("read q x host=0\na = write q x host=0\n"), 500);
    assert_int_equal(
        copy_us("read q x host=0 bytes=500kB\na = write q x host=0\n"), 350);
    assert_int_equal(copy_us("read q x host=7000000\na = write q x host=0\n"),
                     200);
    /* The host has had the time to fill it again. */
    assert_int_equal(copy_us("read q x host=0 blocking\nthink 200us\n"
                             "a = write q x host=0 blocking\n"),
                     200);
}

TEST(a_read_takes_its_lines_from_the_core_that_staged_them)
{
    assert_int_equal(
        copy_us("write q x host=0\na = read q x host=0 blocking\n"), 600);
    assert_int_equal(
        copy_us("write q big host=0\na = read q big host=0 blocking\n"),
        2500 + 200);
    /* The same core pushes them out as it goes, and so do later copies. */
    assert_int_equal(copy_us("write q x host=0\na = read q x host=0\n"), 500);
    assert_int_equal(copy_us("write q x host=0\nwrite q x host=7000000\n"
                             "a = read q x host=0 blocking\n"),
                     500);
}

TEST(a_copy_is_slower_on_what_the_host_had_time_to_touch)
{
    assert_int_equal(copy_us("a = write q x host=0 pinned\n"), 100);
    assert_int_equal(copy_us("think 80us\na = write q x host=0 pinned\n"), 120);
    assert_int_equal(copy_us("think 1s\na = write q x host=0 pinned\n"), 150);
    assert_int_equal(copy_us("think 1s\na = write q big host=0 pinned\n"), 550);
    assert_int_equal(copy_us("think 1s\na = write q x pinned\n"), 100);
    assert_int_equal(
        copy_us("think 1s\nlaunch q k\na = write q x host=0 pinned\n"), 100);
    assert_int_equal(copy_us("read q x host=0 pinned blocking\nthink 1s\n"
                             "a = read q x host=0 pinned\n"),
                     100);
    assert_int_equal(copy_us("read q x host=0 blocking\nthink 80us\n"
                             "a = read q x host=0\n"),
                     540);
    assert_int_equal(
        copy_us("map q x discard blocking\nthink 1s\na = unmap q x\n"), 150);
}

TEST(a_read_that_just_misses_a_kernel_waits_a_whole_period)
{
    static const int cases[][2] = {
        {500, 6}, {1000, 10}, {9000, 10}, {11000, 17}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_int_equal(
            times_of(
                run_on(
                    "processor.read_latency=2us processor.switch_latency=4us",
                    format("launch q k time=%dns\na = read q x pinned\n",
                           cases[i][0])),
                "a")
                ->start_ns,
            cases[i][1] * US);
}

static int64_t launch_beside_us(const char *settings, const char *calls)
{
    return times_of(run_on(settings, format("%s\nthread other\nthink 10us\n"
                                            "a = launch p k\n",
                                            calls)),
                    "a")
               ->enqueued_ns /
           US;
}

TEST(a_blocking_copy_keeps_other_threads_out_of_a_locked_driver)
{
    const char *read = "launch q k\nread q x pinned blocking";

    assert_int_equal(launch_beside_us(LOCKED, read), 200);
    assert_int_equal(launch_beside_us(LOCKED " host.handover=3us", read), 203);
    assert_int_equal(launch_beside_us("driver.calls=locked", read), 10);
    assert_int_equal(launch_beside_us(LOCKED, "read q x pinned\nfinish q"), 10);
    assert_int_equal(launch_beside_us(LOCKED, "launch q k\nmap q x blocking"),
                     10);
}

/* The first read ends at 200 us, and each further one takes 100. */
TEST(a_thread_that_comes_straight_back_keeps_the_lock_for_a_while)
{
    static const struct {
        int calls_on_end, think_us, launch_us;
    } cases[] = {
        {0, 1, 203}, {1, 1, 304}, {2, 1, 405}, {9, 1, 506}, {9, 4, 203}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_int_equal(
            launch_beside_us(
                format(LOCKED " host.handover=3us driver.calls_on_end=%d",
                       cases[i].calls_on_end),
                format("launch q k\nrepeat 4\nread q x pinned blocking\n"
                       "think %dus\nend",
                       cases[i].think_us)),
            cases[i].launch_us);
}

#define FIRST_USE                                                              \
    "buffer z size=1MB initialised\nlaunch q k\nb = launch q k args=z\n"

static int64_t first_use_returns_us(const char *settings, const char *calls)
{
    return times_of(run_on(settings, calls), "b")->returned_ns / US;
}

TEST(the_first_launch_on_host_data_waits_for_its_queue_and_the_copy)
{
    const char *waits = LOCKED " driver.first_use=waits";
    int64_t start_us = times_of(run_on(waits, FIRST_USE), "b")->start_ns / US;

    assert_true(start_us >= 200);
    assert_int_equal(first_use_returns_us(waits, FIRST_USE), start_us);
    assert_int_equal(launch_beside_us(waits, FIRST_USE), start_us);
    assert_int_equal(
        first_use_returns_us(waits, FIRST_USE "b = launch q k args=z\n"),
        start_us);
    assert_int_equal(first_use_returns_us(LOCKED, FIRST_USE), 0);
    assert_int_equal(
        first_use_returns_us(waits, "u = user-event\n" FIRST_USE "set u\n"), 0);
}

TEST(the_lock_is_not_kept_against_a_thread_that_must_go_first)
{
    assert_int_equal(run_on(LOCKED,
                            "u = user-event\nread q x pinned blocking after=u\n"
                            "thread other\nthink 10us\nlaunch p k\nset u\n")
                         ->timeline->makespan_ns,
                     110 * US);
    assert_int_equal(run_on(LOCKED " driver.submit=flush",
                            "a = launch p k\nread q x pinned blocking after=a\n"
                            "thread other\nthink 10us\nflush p\n")
                         ->timeline->makespan_ns,
                     210 * US);
}

static double think_before_ns(const char *verb)
{
    return g_ascii_strtod(
        succeed("grep -B1 '^%s ' t.trace | sed -n '1s/^think //p'", verb).out,
        NULL);
}

/* It sleeps for 40 ms in one gap, and computes for 40 ms in another. */
TEST(posing_as_a_slower_host_stretches_work_but_not_sleep)
{
    const char *err;
    double scale;

    write_file("slow.ini", "extends = h100\nhost.reference = 1s\n");
    err =
        succeed(
            "cpsim record -o t.trace --no-profile --as slow.ini scenario peek")
            .err;
    assert_contains(err, "think time is multiplied by ");
    scale = g_ascii_strtod(strstr(err, " by ") + strlen(" by "), NULL);
    assert_true(scale > 100);
    assert_true(think_before_ns("set") < 1000 * MS);
    assert_near(think_before_ns("poll") / scale, 50 * MS, 15 * MS);
}

void test_host_memory(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(staging_leaves_what_it_has_read_in_out_of_the_cache),
        cmocka_unit_test(a_read_takes_its_lines_from_the_core_that_staged_them),
        cmocka_unit_test(a_copy_is_slower_on_what_the_host_had_time_to_touch),
        cmocka_unit_test(a_read_that_just_misses_a_kernel_waits_a_whole_period),
        cmocka_unit_test(
            a_blocking_copy_keeps_other_threads_out_of_a_locked_driver),
        cmocka_unit_test(
            the_lock_is_not_kept_against_a_thread_that_must_go_first),
        cmocka_unit_test(
            a_thread_that_comes_straight_back_keeps_the_lock_for_a_while),
        cmocka_unit_test(
            the_first_launch_on_host_data_waits_for_its_queue_and_the_copy),
        cmocka_unit_test(posing_as_a_slower_host_stretches_work_but_not_sleep),
    };

    RUN_TESTS(tally, tests);
}
