/* What the recorder makes of each kind of call, on PoCL. */
#include "tests/support.h"

/* The trace from its first queue on, without what varies from run to run. */
static const char *record_via(const char *route, const char *scenario)
{
    succeed("cpsim record --via %s -o calls.trace -- scenario %s", route,
            scenario);
    return succeed(
               "sed -E '1,/^device/d; /^(e. = )?(think|build|device|create)/d;"
               " /^(profile|  )/d; s/ (profile|access|at|host)=[^ ]+//g;"
               " s/ ran=[0-9+]+$/ timed/'"
               " calls.trace")
        .out;
}

static const struct run *check(const char *scenario, const char *objects,
                               const char *calls)
{
    const char *text = record_via("layer", scenario);

    assert_contains(text, objects);
    assert_contains(text,
                    format("thread main\n%sfinish q0\nend-of-trace\n", calls));
    assert_string_equal(record_via("shim", scenario), text);
    return simulate_file("h100", "calls.trace");
}

TEST(buffers_sub_buffers_and_rectangles)
{
    check("buffers",
          "buffer b1 size=4KiB initialised read-only\n"
          "buffer b2 size=2KiB parent=b1 offset=1KiB initialised read-only\n",
          "write q0 b2 offset=100B bytes=200B timed\n"
          "fill q0 b3 pattern=1B timed\n"
          "copy q0 b1 b3 to-offset=512B timed\n"
          "copy q0 b1 b3 offset=136B region=16x4 row-pitch=64B "
          "to-row-pitch=32B timed\n"
          "write q0 b3 offset=136B region=16x4 row-pitch=64B timed\n"
          "read q0 b3 region=16x4 blocking timed\n"
          "migrate q0 b1,b3 timed\n"
          "read q0 b3 offset=512B bytes=8B blocking timed\n");
}

TEST(pinned_memory_and_maps)
{
    check("pinned", "buffer b1 size=4KiB pinned\n",
          "map q0 b1 for-read for-write blocking timed\n"
          "write q0 b2 pinned timed\n"
          "read q0 b2 bytes=64B timed\n"
          "map q0 b2 offset=128B bytes=256B discard blocking timed\n"
          "unmap q0 b2 offset=128 timed\n");
}

TEST(images_count_in_bytes)
{
    check("images", "buffer b1 size=2KiB image\n",
          "write q0 b1 region=256x8 timed\n"
          "fill q0 b2 region=256x8 timed\n"
          "copy q0 b2 b1 region=64x2 row-pitch=256B to-offset=288B "
          "to-row-pitch=256B timed\n"
          "copy q0 b1 b3 offset=288B region=64x2 row-pitch=256B to-offset=128B "
          "timed\n"
          "copy q0 b3 b1 offset=128B region=64x2 to-row-pitch=256B timed\n"
          "map q0 b1 offset=288B region=64x2 row-pitch=256B for-read blocking "
          "timed\n"
          "unmap q0 b1 offset=288 timed\n"
          "read q0 b1 region=256x8 blocking timed\n");
}

TEST(svm_is_found_by_address)
{
    check("svm", "buffer b1 size=1KiB svm\n",
          "fill q0 b2 pattern=4B timed\n"
          "write q0 b1 offset=128B bytes=4B blocking timed\n"
          "launch q0 add_one args=b1+128,100000 timed\n"
          "copy q0 b1 b2 offset=128B bytes=4B timed\n"
          "map q0 b2 for-read blocking timed\n"
          "unmap q0 b2 offset=0 timed\n"
          "read q0 b2 bytes=4B blocking timed\n"
          "command q0 frees=b1\nfinish q0\nfree b2\n");
}

TEST(launches_keep_shapes_arguments_and_local_memory)
{
    const struct run *run = check(
        "kernels", "kernel tiled global=32x8 group-size=8x4 local=400B\n",
        "launch q0 tiled args=b0,local:2KiB,bytes:16,1,b0 timed\n"
        "launch q0 tiled group-size=auto offset=0x5 args=,,,2 timed\n"
        "launch q0 tiled global=1 group-size=1 args=,local:8B,,1,0 timed\n");

    assert_int_equal(run->summary->launch_counts[LAUNCH_PROFILED], 3);
    assert_true(run->summary->build_ns > 0);
}

TEST(wait_lists_user_events_and_legacy_calls)
{
    check("events", "queue q1 out-of-order",
          "e1 = user-event\n"
          "e2 = launch q1 add_one args=b0,100000 after=e1 event timed\n"
          "marker q1 after=e1,e2\nbarrier q1 after=e2\nbarrier q1\n"
          "e2 = marker q1 event\nflush q1\nset e1\nwait e2\nrelease q1\n");
}

TEST(failed_calls_leave_no_command_and_the_unmodelled_is_named)
{
    const struct run *run = check(
        "failures", "queue q0",
        "e1 = user-event\ncommand q0\nfinish q0\n"
        "e2 = launch q0 add_one args=b0,100000 after=e1 event unfinished\n"
        "set e1 failed\nwait e2\n");

    assert_contains(run->summary->warnings->pdata[1], "terminated");
    assert_contains(run->summary->warnings->pdata[0],
                    "not modelled: the time of native kernels");
}

TEST(devices_and_contexts_are_told_apart)
{
    const struct run *run;

    succeed("POCL_DEVICES='pthread pthread' cpsim record -o two.trace -- "
            "scenario devices");
    assert_contains(read_file("two.trace"),
                    "queue q0 device=d0 context=\"c0\"\n"
                    "queue q1 device=d0 context=\"c1\"\n"
                    "queue q2 device=d1 context=\"c1\"\n");
    run = simulate_file("h100", "two.trace");
    assert_int_equal(run->timeline->moves->len, 2);
}

/* With the slow kernel made instant, no trace of its time may be left. */
static void check_wait_is_not_think_time(const char *scenario,
                                         const char *calls)
{
    int64_t slow_ns, fast_ns;

    assert_contains(record_via("layer", scenario), calls);
    succeed("sed -E '/launch/s/ran=.*/time=0/' calls.trace >fast.trace");
    slow_ns = simulate_file("h100", "calls.trace")->timeline->makespan_ns;
    fast_ns = simulate_file("h100", "fast.trace")->timeline->makespan_ns;
    assert_true(fast_ns < slow_ns / 4);
}

TEST(a_polling_loop_is_one_wait)
{
    check_wait_is_not_think_time(
        "poll", "flush q0\npoll e1\npoll e2\npoll e3\nfinish q0\n");
}

TEST(sleeping_until_a_callback_is_a_wait)
{
    check_wait_is_not_think_time(
        "callback", "thread callback1\ne2 = callback e1\nthread main\n");
}

TEST(spinning_until_a_callback_is_a_wait)
{
    /* It shows only if the thread has a core at that moment, so try again. */
    succeed("for n in $(seq 20); do cpsim record -o spin.trace scenario spin &&"
            " grep from= spin.trace && exit; done; exit 1");
}

TEST(joining_threads_waits_for_each)
{
    const struct run *run;
    int64_t written_ns = 0;

    check_wait_is_not_think_time("threads", "thread main\nbarrier q0\n");
    /* Now the upload is the last to end, and no longer the kernel. */
    run = simulate_file("h100 link.bandwidth=1MB/s", "fast.trace");
    for (guint i = 0; i < run->trace->calls->len; i++) {
        if (TRACE_AT(run->trace, call, i)->op == TRACE_WRITE)
            written_ns = run->timeline->calls[i].end_ns;
        if (TRACE_AT(run->trace, call, i)->op == TRACE_BARRIER)
            assert_in_range(written_ns, 4000 * MS,
                            run->timeline->calls[i].called_ns);
    }
}

TEST(sleeping_until_a_call_that_does_not_block_is_a_wait)
{
    const struct trace *trace;
    const struct trace_call *barrier;

    record_via("layer", "handover");
    trace = simulate_file("h100", "calls.trace")->trace;
    barrier = TRACE_AT(trace, call, 3);
    assert_int_equal(barrier->op, TRACE_BARRIER);
    assert_int_equal(trace_think_from(trace, barrier).count, 1);
    assert_true(barrier->think_ns < MS);
    /* The next sleep ends by the clock. */
    assert_int_equal(trace_think_from(trace, barrier + 1).count, 0);
    assert_true(barrier[1].think_ns > 29 * MS);
}

TEST(a_first_call_after_a_sleep_follows_the_wait_that_ended_it)
{
    const struct trace *trace;
    const struct trace_call *call;

    record_via("layer", "late-start");
    trace = simulate_file("h100", "calls.trace")->trace;
    for (call = TRACE_AT(trace, call, 0); call->op != TRACE_BARRIER; call++)
        continue;
    assert_true(call->think_ns < 20 * MS);
    assert_int_equal(
        TRACE_AT(trace, call,
                 trace_listed(trace, trace_think_from(trace, call), 0))
            ->op,
        TRACE_FINISH);
}

TEST(sleep_and_work_between_queries_stay_think_time)
{
    record_via("layer", "peek");
    assert_true(simulate_file("h100", "calls.trace")->summary->think_ns >
                78 * MS);
}

TEST(a_map_of_a_cpu_device_has_its_pages_before_the_program_thinks)
{
    assert_true(g_ascii_strtod(succeed("scenario fill-map").out, NULL) >= 32);
    assert_true(
        g_ascii_strtod(
            succeed(
                "cpsim record -o calls.trace --no-profile scenario fill-map")
                .out,
            NULL) < 8);
}

TEST(callbacks_of_different_queues_are_independent)
{
    assert_contains(
        record_via("layer", "two-callbacks"),
        "thread callback1\ncallback e1\nthread callback2\ncallback e2\n");
}

TEST(time_without_a_core_is_not_think_time)
{
    const struct trace *trace;

    record_via("layer", "crowded");
    trace = simulate_file("h100", "calls.trace")->trace;
    /* The gap before the barrier lasts about 300 ms. */
    assert_in_range(TRACE_AT(trace, call, 3)->think_ns, 45 * MS, 150 * MS);
}

TEST(a_joined_threads_time_without_a_core_is_not_think_time)
{
    const struct trace *trace;
    const struct trace_call *barrier;

    record_via("layer", "crowded-join");
    trace = simulate_file("h100", "calls.trace")->trace;
    barrier = TRACE_AT(trace, call, 3);
    assert_int_equal(barrier->op, TRACE_BARRIER);
    assert_int_equal(trace_think_from(trace, barrier).count, 1);
    assert_in_range(barrier->think_ns, 45 * MS, 150 * MS);
}

void test_recorded_calls(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffers_sub_buffers_and_rectangles),
        cmocka_unit_test(pinned_memory_and_maps),
        cmocka_unit_test(images_count_in_bytes),
        cmocka_unit_test(svm_is_found_by_address),
        cmocka_unit_test(launches_keep_shapes_arguments_and_local_memory),
        cmocka_unit_test(wait_lists_user_events_and_legacy_calls),
        cmocka_unit_test(
            failed_calls_leave_no_command_and_the_unmodelled_is_named),
        cmocka_unit_test(devices_and_contexts_are_told_apart),
        cmocka_unit_test(a_polling_loop_is_one_wait),
        cmocka_unit_test(sleeping_until_a_callback_is_a_wait),
        cmocka_unit_test(spinning_until_a_callback_is_a_wait),
        cmocka_unit_test(joining_threads_waits_for_each),
        cmocka_unit_test(sleeping_until_a_call_that_does_not_block_is_a_wait),
        cmocka_unit_test(
            a_first_call_after_a_sleep_follows_the_wait_that_ended_it),
        cmocka_unit_test(sleep_and_work_between_queries_stay_think_time),
        cmocka_unit_test(
            a_map_of_a_cpu_device_has_its_pages_before_the_program_thinks),
        cmocka_unit_test(callbacks_of_different_queues_are_independent),
        cmocka_unit_test(time_without_a_core_is_not_think_time),
        cmocka_unit_test(
            a_joined_threads_time_without_a_core_is_not_think_time),
    };

    RUN_TESTS(tally, tests);
}
