/* Explanations, against times worked out by hand. On the plain device 1 MB
 * crosses the link in 100 us. */
#include "analysis/explain/explanation.h"
#include "tests/support.h"

#include <inttypes.h>

#define OBJECTS                                                                \
    "queue q\nqueue r\nqueue o out-of-order\n"                                 \
    "buffer x size=1MB\nbuffer y size=1MB\nbuffer z size=1MB initialised\n"    \
    "buffer c size=4 read-only\nkernel k time=300us\n"                         \
    "kernel full groups=4 group-size=1024 time=200us\n"

static struct explanation *explain(const struct run *run)
{
    g_autoptr(GError) error = NULL;
    struct explanation *explanation =
        explanation_new(run->launches, run->order, run->timeline, &error);

    if (!explanation)
        fail_msg("%s", error->message);
    return explanation;
}

/* Each segment as "CALL ACTIVITY MICROSECONDS LINK". */
static const char *path_of(const char *device, const char *text)
{
    g_autoptr(Explanation) explanation = explain(simulate(device, text));
    const char *path = "";

    for (guint i = 0; i < explanation->path->len; i++) {
        const struct path_segment *segment =
            &g_array_index(explanation->path, struct path_segment, i);

        path = format("%s%s%u %s %" PRId64 " %s", path, i ? ", " : "",
                      segment->call, path_activity_key(segment->activity),
                      (segment->end_ns - segment->start_ns) / US,
                      path_link_key(segment->link));
    }
    return path;
}

/* In microseconds. */
static const char *ladder_of(const char *device, const char *text)
{
    g_autoptr(Explanation) explanation = explain(simulate(device, text));
    const char *ladder = "";

    for (enum ladder_rung i = 0; i < LADDER_RUNGS; i++)
        ladder = format("%s%" PRId64 " ", ladder,
                        explanation->ladder.times_ns[i] / US);
    return format("%s%s", ladder, explanation->ladder.resource);
}

/* Each as "CALL +PERMITS -PREVENTS", in microseconds. */
static const char *syncs_of(const char *device, const char *text)
{
    g_autoptr(Explanation) explanation = explain(simulate(device, text));
    const char *syncs = "";

    for (guint i = 0; i < explanation->syncs->len; i++) {
        const struct sync *sync =
            &g_array_index(explanation->syncs, struct sync, i);

        syncs =
            format("%s%s%u +%" PRId64 " -%" PRId64 "%s", syncs, i ? ", " : "",
                   sync->call, sync->permits_ns / US, sync->prevents_ns / US,
                   sync->is_needed ? " needed" : "");
    }
    return syncs;
}

TEST(the_path_follows_prerequisites_and_the_driver)
{
    assert_string_equal(
        path_of(PLAIN, OBJECTS "think 5us\nwrite q x pinned\ne = launch q k\n"
                               "read r x pinned after=e\nfinish r\nthink 7us"),
        "0 think 5 queue_order, 0 run 100 queue_order, 1 run 300 event, "
        "2 run 100 blocked, 4 think 7 end");
    assert_string_equal(
        path_of(PLAIN, OBJECTS "launch o k\nbarrier o\nwrite o x pinned"),
        "0 run 300 barrier, 2 run 100 end");
    assert_string_equal(path_of(PLAIN " driver.out_of_order=serial", OBJECTS
                                "launch o k\nmarker o\nwrite o x pinned"),
                        "0 run 300 driver, 2 run 100 end");
    assert_string_equal(path_of(PLAIN " driver.submit=flush",
                                OBJECTS "launch q k\nthink 40us\nflush q"),
                        "1 think 40 flush, 0 run 300 end");
    /* The second kernel waits in the channel, and the write behind it. */
    assert_string_equal(
        path_of(PLAIN " processor.channels=1",
                OBJECTS "launch q k\nlaunch q k time=1us\nwrite r x pinned"),
        "0 run 300 queue_order, 2 run 100 end");
}

TEST(the_path_goes_through_what_holds_a_resource)
{
    assert_string_equal(path_of(PLAIN " copy.engines=1",
                                OBJECTS "write q x pinned\nread r y pinned"),
                        "0 run 100 copy_engine, 1 run 100 end");
    assert_string_equal(path_of(PLAIN, OBJECTS "launch q full\nlaunch r full"),
                        "0 run 200 slots, 1 run 200 end");
    assert_string_equal(
        path_of(PLAIN,
                OBJECTS "kernel greedy groups=4 group-size=32 local=40KiB "
                        "time=50us\nlaunch q greedy\nlaunch r greedy"),
        "0 run 50 local_memory, 1 run 50 end");
    assert_string_equal(
        path_of(PLAIN " copy.engines=1",
                OBJECTS "buffer p size=1MB initialised pinned\n"
                        "write q x pinned\nlaunch r k args=p"),
        "0 run 100 copy_engine, 1 move 100 move, 1 run 300 end");
    /* Two writes on engines of their own halve each other's rate. */
    assert_string_equal(path_of(PLAIN " copy.engines=4",
                                OBJECTS "write q x pinned\nwrite r y pinned"),
                        "1 run 100 end, 1 sharing 100 end");
}

TEST(the_path_has_the_hosts_calls_latencies_and_threads)
{
    assert_string_equal(
        path_of(PLAIN
                " host.launch=2us processor.launch_latency=3us host.wake=4us",
                OBJECTS "launch q k\nfinish q"),
        "0 call 2 blocked, 0 latency 3 blocked, 0 run 300 blocked, "
        "1 wake 4 end");
    assert_string_equal(path_of(PLAIN, OBJECTS
                                "launch q k\nf = finish q\nthread other\n"
                                "think 9us from=f\nwrite r x pinned"),
                        "0 run 300 blocked, 2 think 9 end, 2 run 100 end");
    assert_string_equal(path_of(PLAIN,
                                OBJECTS "u = user-event\nlaunch q k after=u\n"
                                        "thread other\nthink 50us\nset u"),
                        "2 think 50 event, 1 run 300 end");
}

TEST(a_flush_that_follows_a_poll_of_its_command_ends_the_walk)
{
    assert_string_equal(
        path_of(PLAIN " driver.submit=flush",
                OBJECTS "m = marker q\npoll m\nflush q\nthread other\n"
                        "think 5us\nwait m\nthread main\nlaunch r k\nflush r"),
        "0 wait 5 blocked, 4 run 300 end");
}

TEST(the_host_is_blamed_only_while_nothing_else_is_in_the_way)
{
    const struct run *run = simulate(
        PLAIN, OBJECTS "think 10us\nlaunch q k\nthink 100us\nlaunch q k\n"
                       "think 550us\nlaunch q k\nwrite r x pinned\n"
                       "think 130us\nwrite o y pinned");
    g_autoptr(Explanation) explanation = explain(run);
    static const int64_t expected_us[] = {10, 0, 50, 660, 30};

    for (size_t i = 0; i < G_N_ELEMENTS(expected_us); i++)
        assert_int_equal(explanation->host_waits_ns[i], expected_us[i] * US);
}

TEST(the_serial_rung_is_not_held_up_by_a_call_that_blocks_in_the_driver)
{
    assert_true(g_str_has_prefix(
        ladder_of(PLAIN " driver.first_use=waits",
                  OBJECTS "buffer s size=200kB initialised\nlaunch r full\n"
                          "launch q full args=s\nwrite o x pinned\n"),
        "600 "));
    assert_true(g_str_has_prefix(
        ladder_of(PLAIN " driver.calls=locked driver.blocking=locked", OBJECTS
                  "launch r k\nlaunch q k\nfinish q\nlaunch q k\n"
                  "thread other\nthink 350us\nread o x pinned blocking\n"),
        "1000 "));
}

TEST(each_rung_takes_away_one_kind_of_order)
{
    /* A second queue hides the read, a lenient driver the second write, and the
     * lack of a barrier the short kernel. */
    assert_string_equal(ladder_of(PLAIN " driver.out_of_order=serial", OBJECTS
                                  "buffer w size=200kB\nread r w pinned\n"
                                  "launch o k args=c time=50us\nbarrier o\n"
                                  "e = write o x pinned\nwrite o y pinned\n"
                                  "launch o k args=x after=e"),
                        "570 550 450 400 300 the longest command");
}

TEST(the_data_rung_keeps_the_waits_that_the_host_may_need)
{
    assert_string_equal(
        ladder_of(PLAIN, OBJECTS "launch q k\nfinish q\nthink 200us"),
        "500 500 500 300 300 the longest command");
    assert_string_equal(
        ladder_of(PLAIN,
                  OBJECTS "read q x pinned\nlaunch q k args=c\nfinish q\n"
                          "think 250us"),
        "650 650 650 350 300 the longest command");
    assert_string_equal(ladder_of(PLAIN, OBJECTS
                                  "write q x pinned host=0\nfinish q\n"
                                  "think 50us\nwrite q y pinned host=0"),
                        "250 250 250 250 200 the link to the device");
}

TEST(a_kernel_that_names_no_buffer_may_touch_anything)
{
    assert_contains(ladder_of(PLAIN, OBJECTS "launch q k\nlaunch q k"),
                    " 600 300 ");
    assert_contains(ladder_of(PLAIN, OBJECTS "launch q k args=c\nlaunch q k"),
                    " 300 300 ");
}

TEST(the_bound_names_the_busiest_resource)
{
    assert_contains(ladder_of(PLAIN, OBJECTS "launch q full\nlaunch r full"),
                    " 400 work-item slots");
    assert_contains(ladder_of(PLAIN " copy.engines=1",
                              OBJECTS "write q x pinned\nread r y pinned"),
                    " 200 the copy engine");
    assert_contains(ladder_of(PLAIN, OBJECTS "think 400us\nlaunch q k"),
                    " 400 host thread main");
}

#define AROUND(sync)                                                           \
    OBJECTS "launch o k args=x\ne = " sync " o\nread o x pinned after=e\n"     \
            "write o y pinned\nwrite o z pinned\n"

TEST(a_marker_permits_the_overlap_that_a_barrier_prevents)
{
    /* The writes take 200 us, and would hide all but the read's 100. */
    assert_string_equal(syncs_of(PLAIN, AROUND("marker")), "1 +100 -0");
    assert_string_equal(syncs_of(PLAIN, AROUND("barrier")), "1 +0 -100");
    assert_string_equal(
        syncs_of(PLAIN " driver.out_of_order=serial", AROUND("marker")),
        "1 +100 -0");
    assert_string_equal(
        syncs_of(PLAIN,
                 OBJECTS "launch q k args=c\nbarrier q\nwrite q y pinned"),
        "1 +0 -0");
    assert_string_equal(
        syncs_of(PLAIN,
                 OBJECTS "launch o full args=c\nbarrier o\nlaunch o full"),
        "1 +0 -0");
}

TEST(a_blocking_call_keeps_the_host_from_working_ahead)
{
    assert_string_equal(syncs_of(PLAIN,
                                 OBJECTS "launch q k\nfinish q\nthink 80us\n"
                                         "launch q k\nfinish q"),
                        "1 +0 -80, 3 +0 -0");
    assert_string_equal(
        syncs_of(PLAIN, OBJECTS "read q x pinned blocking\nlaunch r k args=c"),
        "0 +0 -100 needed");
    assert_string_equal(
        syncs_of(PLAIN,
                 OBJECTS "launch q k args=c\ne = write r x pinned\nwait e\n"
                         "think 50us\nwrite r y pinned"),
        "2 +150 -0");
}

static void add_random_call(GRand *random, GString *text, int *events)
{
    static const char *const commands[] = {
        "launch %c k args=x time=7us",
        "launch %c full args=y time=9us",
        "launch %c full groups=9 args=z time=5us",
        "launch %c busy args=x",
        "write %c x bytes=70kB pinned",
        "write %c y bytes=90kB host=0",
        "read %c y bytes=50kB pinned",
        "read %c z bytes=4 blocking",
        "copy %c x y",
        "migrate %c z",
        "marker %c",
        "barrier %c"};
    char queue = "qropd"[g_rand_int_range(random, 0, 5)];
    int choice = g_rand_int_range(random, 0, G_N_ELEMENTS(commands) + 4);
    g_auto(GStrv) halves = NULL;

    if (g_rand_boolean(random))
        g_string_append_printf(text, "think %dns calls=1\n",
                               g_rand_int_range(random, 0, 9000));
    if (choice < (int)G_N_ELEMENTS(commands)) {
        halves = g_strsplit(commands[choice], "%c", 2);
        g_string_append_printf(text, "e%d = %s%c%s", *events, halves[0], queue,
                               halves[1]);
        if (*events > 0 && g_rand_int_range(random, 0, 3) == 0)
            g_string_append_printf(text, " after=e%d",
                                   g_rand_int_range(random, 0, *events));
        g_string_append_c(text, '\n');
        ++*events;
    } else if (choice % 4 == 0 && *events > 0) {
        g_string_append_printf(text, "%s e%d\n",
                               g_rand_boolean(random) ? "wait"
                                                      : "free y\ncallback",
                               g_rand_int_range(random, 0, *events));
    } else if (choice % 4 == 1) {
        g_string_append_printf(text, "finish %c\n", queue);
    } else if (choice % 4 == 2) {
        g_string_append_printf(text, "thread t%d\n",
                               g_rand_int_range(random, 0, 2));
    } else {
        g_string_append_printf(text,
                               "u = user-event\nlaunch %c k after=u\n"
                               "think 3us\nset u\n",
                               queue);
    }
}

static const char *make_program(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text =
        g_string_new(OBJECTS "queue p out-of-order profiling\ndevice second\n"
                             "kernel busy groups=600 group-size=256\n"
                             "phase ops=200 global=16\n");
    int events = 0;

    g_string_append(text, seed % 4 ? "queue d\n" : "queue d device=second\n");
    for (int i = 0; i < 40; i++)
        add_random_call(random, text, &events);
    return format("%sflush q\nflush r\nflush o\nflush p\nflush d\n", text->str);
}

static void check_invariants(const struct run *run)
{
    g_autoptr(Explanation) explanation = explain(run);
    const int64_t *ladder_ns = explanation->ladder.times_ns;
    int64_t date_ns = 0, folded_ns = 0;

    for (guint i = 0; i < explanation->path->len; i++) {
        const struct path_segment *segment =
            &g_array_index(explanation->path, struct path_segment, i);
        const struct timeline_call *times =
            &run->timeline->calls[segment->call];

        assert_int_equal(segment->start_ns, date_ns);
        date_ns = segment->end_ns;
        assert_int_not_equal(segment->activity, PATH_WAIT);
        if (segment->activity == PATH_RUN)
            assert_true(segment->start_ns == times->start_ns &&
                        segment->end_ns <= times->end_ns);
        if (segment->activity == PATH_THINK)
            assert_true(segment->end_ns - segment->start_ns <=
                        TRACE_AT(run->trace, call, segment->call)->think_ns);
    }
    for (guint i = 0; i < explanation->path_folds->len; i++)
        folded_ns +=
            g_array_index(explanation->path_folds, struct fold, i).time_ns;
    assert_int_equal(date_ns, run->timeline->makespan_ns);
    assert_int_equal(folded_ns, date_ns);
    /* Each command's time is rounded to a nanosecond. */
    for (enum ladder_rung i = 0; i < LADDER_BOUND; i++)
        assert_true(ladder_ns[LADDER_BOUND] <=
                    ladder_ns[i] + run->trace->calls->len);
    for (guint i = 0; i < explanation->syncs->len; i++) {
        const struct sync *sync =
            &g_array_index(explanation->syncs, struct sync, i);

        assert_true(sync->permits_ns >= 0 && sync->prevents_ns >= 0);
    }
}

TEST(random_programs_are_explained_to_the_nanosecond)
{
    static const char *const devices[] = {
        "h100",
        "ideal",
        PLAIN,
        PLAIN " copy.engines=1 processor.channels=2",
        PLAIN " copy.engines=0 driver.submit=flush driver.marker=barrier",
        "h100 driver.out_of_order=overlap compute.units=2",
        "h100 processor.channels=1"};
    int explained = 0;

    for (guint32 seed = 0; seed < 700; seed++) {
        const struct run *run = try_simulate(
            devices[seed % G_N_ELEMENTS(devices)], make_program(seed));

        /* A queue that nobody flushes can hang a program. */
        if (run->error)
            assert_contains(run->error->message, "flush");
        else
            check_invariants(run);
        explained += !run->error;
        support_release();
    }
    assert_true(explained > 600);
}

#define STEPS                                                                  \
    "cpsim-trace 1\nsite loop file=main.c line=7 function=step\n"              \
    "site wait file=main.c line=8\nqueue q\nkernel k time=300us\n"             \
    "repeat 3\nthink 100us\nfirst = launch q k at=loop\nfinish q "             \
    "at=wait\nend\n"

TEST(the_command_prints_the_answer_first_and_stores_one_run)
{
    const char *out;

    write_file("steps.trace", STEPS);
    out = succeed("cpsim explain steps.trace -d " PLAIN " --db why.db").out;
    assert_contains(out,
                    "\n\nIt takes 1.200 ms: 75% kernels, 25% host work.\n");
    assert_contains(out, "900.0 us  75%  kernel k at main.c:7 in step (#0, 3 "
                         "times), by blocking the host\n");
    assert_string_equal(query("why.db", "SELECT count(*), kind FROM runs"),
                        "1|simulated");
    assert_string_equal(
        query("why.db", "SELECT place, kernel, activity, sum(time_ns) FROM "
                        "path_by_place GROUP BY 1, 2, 3 ORDER BY 4"),
        "main.c:7 in step|k|think|300000;main.c:7 in step|k|run|900000");
    assert_string_equal(
        query("why.db",
              "SELECT place, kind, calls, prevents_ns FROM syncs_by_place"),
        "main.c:8|finish|3|200000");
    assert_string_equal(
        query("why.db", "SELECT site, reason, sum(wait_ns) FROM waits"),
        "main.c:7 in step|host|300000");
    assert_string_equal(
        query("why.db", "SELECT time_ns FROM ladder WHERE name = 'recorded'"),
        "1200000");
}

TEST(one_command_can_be_looked_at)
{
    struct outcome outcome;

    write_file("steps.trace", STEPS);
    assert_contains(
        succeed("cpsim explain steps.trace -d " PLAIN " --no-db --command 2")
            .out,
        "It waits for\n   100.0 us  the host to enqueue\n");
    assert_contains(succeed("cpsim explain steps.trace -d " PLAIN
                            " --no-db --json --command first")
                        .out,
                    "\"end_ns\": 400000");
    assert_contains(
        succeed("cpsim explain steps.trace -d " PLAIN " --no-db --json").out,
        "\"prevents_ns\": 200000");
    outcome = shell("cpsim explain steps.trace -d " PLAIN " --command 6");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "expected an id below 6");
    assert_contains(succeed("cpsim explain steps.trace -d " PLAIN
                            " --no-db --what-if faster=k:3")
                        .out,
                    "It takes 600.0 us");
    write_file("empty.trace", "cpsim-trace 1\n");
    assert_contains(succeed("cpsim explain empty.trace -d h100 --no-db").out,
                    "It takes 0 ns.");
}

void test_explain(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_path_follows_prerequisites_and_the_driver),
        cmocka_unit_test(the_path_goes_through_what_holds_a_resource),
        cmocka_unit_test(the_path_has_the_hosts_calls_latencies_and_threads),
        cmocka_unit_test(
            a_flush_that_follows_a_poll_of_its_command_ends_the_walk),
        cmocka_unit_test(
            the_host_is_blamed_only_while_nothing_else_is_in_the_way),
        cmocka_unit_test(
            the_serial_rung_is_not_held_up_by_a_call_that_blocks_in_the_driver),
        cmocka_unit_test(each_rung_takes_away_one_kind_of_order),
        cmocka_unit_test(the_data_rung_keeps_the_waits_that_the_host_may_need),
        cmocka_unit_test(a_kernel_that_names_no_buffer_may_touch_anything),
        cmocka_unit_test(the_bound_names_the_busiest_resource),
        cmocka_unit_test(a_marker_permits_the_overlap_that_a_barrier_prevents),
        cmocka_unit_test(a_blocking_call_keeps_the_host_from_working_ahead),
        cmocka_unit_test(random_programs_are_explained_to_the_nanosecond),
        cmocka_unit_test(
            the_command_prints_the_answer_first_and_stores_one_run),
        cmocka_unit_test(one_command_can_be_looked_at),
    };

    RUN_TESTS(tally, tests);
}
