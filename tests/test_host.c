/* Closed-form times of the host and the command processor. */
#include "tests/support.h"

#define KERNEL "queue q\nkernel k time=100us\n"

TEST(a_launch_and_a_finish_add_up)
{
    const struct run *run =
        simulate(PLAIN " host.launch=4us processor.launch_latency=2us "
                       "host.wake=3us host.other=1us",
                 KERNEL "think 10us calls=5\na = launch q k\nfinish q\n");

    assert_int_equal(times_of(run, "a")->start_ns, (10 + 5 + 4 + 2) * US);
    assert_int_equal(timeline_wait_ns(times_of(run, "a"), TIMELINE_LATENCY),
                     2 * US);
    assert_int_equal(run->timeline->makespan_ns, (21 + 100 + 3) * US);
    assert_near(run->summary->think_ns + run->summary->call_ns +
                    run->summary->blocked_ns,
                run->timeline->makespan_ns, 0);
}

TEST(the_slower_of_host_and_device_sets_the_pace)
{
    const char *text = KERNEL "repeat 10\nlaunch q k\nend\n";

    assert_int_equal(
        simulate(PLAIN " host.launch=30us", text)->timeline->makespan_ns,
        (30 + 10 * 100) * US);
    assert_int_equal(
        simulate(PLAIN " host.launch=300us", text)->timeline->makespan_ns,
        (10 * 300 + 100) * US);
}

TEST(events_cost_the_host_and_the_device)
{
    const struct run *run = simulate(
        PLAIN " host.event=1us host.profiling=7us processor.signal_latency=2us",
        KERNEL "queue p profiling\na = launch q k event\nb = launch q k\nc = "
               "marker p event\n");

    assert_int_equal(times_of(run, "a")->enqueued_ns, 1 * US);
    assert_int_equal(times_of(run, "b")->start_ns, (1 + 100 + 2) * US);
    assert_int_equal(times_of(run, "c")->enqueued_ns, (1 + 7) * US);
}

TEST(builds_are_shown_apart)
{
    const struct run *run = simulate(PLAIN, KERNEL "build 2s\nlaunch q k\n");

    assert_int_equal(run->timeline->makespan_ns, 100 * US);
    assert_near(run->summary->build_ns, 2000 * MS, 0);
}

TEST(a_lazy_driver_starts_at_the_flush)
{
    const struct run *run = simulate(PLAIN " driver.submit=flush", KERNEL
                                     "a = launch q k\nthink 1ms\nflush q\n");

    assert_int_equal(timeline_wait_ns(times_of(run, "a"), TIMELINE_FLUSH),
                     1 * MS);
}

static const struct run *run_pairs(int queues)
{
    g_autoptr(GString) text = g_string_new("kernel k time=2ms\n");

    for (int i = 0; i < queues; i++)
        g_string_append_printf(
            text, "queue q%d\na%d = launch q%d k\nlaunch q%d k\n", i, i, i, i);
    return simulate("h100", text->str);
}

/* A real H100 takes 2, 3 and 9 kernel times. */
TEST(a_waiting_command_holds_up_its_channel)
{
    assert_int_equal(run_pairs(8)->timeline->makespan_ns / (2 * MS), 2);
    assert_int_equal(run_pairs(16)->timeline->makespan_ns / (2 * MS), 3);
    assert_int_equal(run_pairs(64)->timeline->makespan_ns / (2 * MS), 9);
    assert_near(
        timeline_wait_ns(times_of(run_pairs(16), "a8"), TIMELINE_CHANNEL),
        2 * MS, 100 * US);
}

TEST(a_user_event_does_not_block_a_channel)
{
    const struct run *run =
        simulate(PLAIN " processor.channels=1",
                 KERNEL "queue p\nu = user-event\nlaunch q k after=u\n"
                        "launch p k\nfinish p\nset u\nfinish q\n");

    assert_int_equal(run->timeline->makespan_ns, 200 * US);
}

TEST(threads_keep_the_order_of_a_queue)
{
    const struct run *run = simulate(
        PLAIN, KERNEL "queue p\nthink 1ms\nlaunch q k\n"
                      "thread other\nb = launch p k\nc = launch q k\n");

    assert_int_equal(times_of(run, "b")->called_ns, 0);
    assert_int_equal(times_of(run, "c")->called_ns, 1 * MS);
}

TEST(a_gap_can_count_from_another_thread)
{
    const struct run *run =
        simulate(PLAIN, KERNEL "queue p\nlaunch q k\ndone = finish q\n"
                               "thread other\nthink 7us from=done\n"
                               "b = launch p k\n");

    assert_int_equal(times_of(run, "b")->start_ns, 107 * US);
}

TEST(overlap_is_achieved_only_if_the_driver_takes_it)
{
    const char *text = "queue q out-of-order\nkernel k time=100us\n"
                       "repeat 3\nlaunch q k\nend\nfinish q\nlaunch q k\n";
    const struct summary *serial = simulate("h100", text)->summary;
    const struct summary *ideal = simulate("ideal", text)->summary;

    assert_near(serial->serial_ns, 400 * US, 0);
    assert_near(serial->permitted_ns, 200 * US, 0);
    assert_near(serial->achieved_ns, 0, 0);
    assert_true(serial->wait_ns[TIMELINE_DRIVER] > 250 * US);
    assert_near(ideal->achieved_ns, 200 * US, 0);
}

TEST(markers_over_a_long_backlog_stay_linear)
{
    const struct run *run = simulate(
        "ideal", "queue q out-of-order\nkernel k time=1us\n"
                 "repeat 20000\nlaunch q k\nmarker q\nend\nfinish q\n");

    assert_true(run->order->firsts[run->trace->calls->len] <=
                run->trace->calls->len);
    assert_int_equal(run->timeline->makespan_ns, 1 * US);
}

void test_host(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_launch_and_a_finish_add_up),
        cmocka_unit_test(the_slower_of_host_and_device_sets_the_pace),
        cmocka_unit_test(events_cost_the_host_and_the_device),
        cmocka_unit_test(builds_are_shown_apart),
        cmocka_unit_test(a_lazy_driver_starts_at_the_flush),
        cmocka_unit_test(a_waiting_command_holds_up_its_channel),
        cmocka_unit_test(a_user_event_does_not_block_a_channel),
        cmocka_unit_test(threads_keep_the_order_of_a_queue),
        cmocka_unit_test(a_gap_can_count_from_another_thread),
        cmocka_unit_test(overlap_is_achieved_only_if_the_driver_takes_it),
        cmocka_unit_test(markers_over_a_long_backlog_stay_linear),
    };

    RUN_TESTS(tally, tests);
}
