#include "tests/support.h"

#define OBJECTS                                                                \
    "cpsim-trace 1\nbuffer a size=8MiB\nbuffer b size=8MiB\n"                  \
    "buffer c size=8MiB\nbuffer d size=8MiB\nkernel k time=100us access=b\n"
#define CHUNK(buffer, memory, between)                                         \
    "write q " buffer memory " at=up\n" between "launch q k args=" buffer      \
    " at=run\n" between "read q " buffer memory " at=down\n" between
#define PIPELINE(memory, between)                                              \
    "site up file=\"m.c\" line=1\nsite run file=\"m.c\" line=2\n"              \
    "site down file=\"m.c\" line=3\n" CHUNK("a", memory, between)              \
        CHUNK("b", memory, between) CHUNK("c", memory, between)                \
            CHUNK("d", memory, between) "finish q\n"

static const char *advise(const char *options, const char *program)
{
    write_file("a.trace", format(OBJECTS "%s", program));
    return succeed("cpsim advise a.trace %s", options).out;
}

/* A Python expression of `a`, the advice for a.trace. */
static const char *ask(const char *device, const char *expression)
{
    return succeed("cpsim advise a.trace -d %s --json | python3 -c 'import "
                   "json, sys; a = json.load(sys.stdin); print(%s, end=\"\")'",
                   device, expression)
        .out;
}

#define TOP "*a[\"advice\"][0][\"what_if\"]"

TEST(a_serial_driver_gets_queues_and_an_overlapping_one_markers)
{
    const char *text = advise(
        "-d h100", "queue q out-of-order\n" PIPELINE(" pinned", "barrier q\n"));

    assert_contains(text, "1. Use more queues: add 1 in-order queue for "
                          "writes, 1 for reads and 1 for kernels.");
    assert_contains(text, "move write a on q (m.c:1) to an in-order queue for "
                          "writes, 4 times");
    assert_contains(text,
                    "make read a on q (m.c:3) wait for the event of launch k");
    assert_null(strstr(text, "marker"));
    assert_contains(ask("h100 --set driver.out_of_order=overlap",
                        "[item[\"what_if\"] for item in a[\"advice\"]]"),
                    "['markers']");
}

TEST(the_predicted_time_is_that_of_the_what_if)
{
    advise("-d h100", "queue q\n" PIPELINE("", ""));
    assert_string_equal(ask("h100", TOP), "pinned more-queues=1");
    assert_contains(
        succeed("cpsim run a.trace -d h100 --no-db --json --what-if pinned "
                "--what-if more-queues=1")
            .out,
        format("\"makespan_ns\": %s,",
               ask("h100", "a[\"advice\"][0][\"makespan_ns\"]")));
    assert_string_equal(
        ask("h100", "(g := [item[\"gain_ns\"] for item in a[\"advice\"]]) == "
                    "sorted(g, reverse=True), len(g) > 2"),
        "True True");
}

TEST(what_needs_a_promise_is_kept_apart)
{
    const char *text =
        advise("-d h100", "queue q\n" PIPELINE(" pinned", "finish q\n"));

    assert_contains(text, "Only if the host uses neither");
    assert_null(strstr(ask("h100", "a[\"advice\"]"), "fewer-waits="));
    assert_string_equal(ask("h100", "*a[\"conditional\"][0][\"what_if\"]"),
                        "fewer-waits=all more-queues=1");
}

TEST(a_wait_that_stays_is_named_with_the_command_that_needs_it)
{
    const char *text = advise(
        "-d h100", "queue q\nsite sync file=\"m.c\" line=1\nsite down "
                   "file=\"m.c\" line=2\n"
                   "read q a pinned bytes=4 at=down\nfinish q at=sync\n"
                   "repeat 50\nlaunch q k args=b\nfinish q at=sync\nend\n");

    assert_contains(text, "- remove finish on q (m.c:1), 49 times\n"
                          "   - but keep the wait of finish on q (m.c:1) where "
                          "it is the first after read a on q (m.c:2)\n"
                          "   - but keep the wait of finish on q (m.c:1) where "
                          "it is the last");
}

TEST(one_place_is_enough_where_it_has_all_the_gain)
{
    advise("-d h100",
           "queue q\nsite big file=\"m.c\" line=9\nrepeat 4\n"
           "read q a blocking at=big\nwrite q b bytes=64 blocking\nend\n");
    assert_string_equal(ask("h100", TOP), "pinned@m.c:9");
}

TEST(pinning_must_gain_more_than_it_costs_to_allocate)
{
    advise("-d h100",
           "recorded\nqueue q\nwrite q a bytes=1MiB blocking\nend-of-trace\n");
    assert_string_equal(ask("h100", "a[\"advice\"]"), "[]");
    advise("-d h100", "recorded\nqueue q\nrepeat 100\nwrite q a bytes=1MiB "
                      "blocking\nend\nend-of-trace\n");
    assert_string_equal(ask("h100", TOP), "pinned");
    assert_contains(ask("h100", "a[\"advice\"]"), "one pinned buffer of 1MiB");
}

TEST(pinning_is_left_out_of_a_change_that_gains_without_it)
{
    assert_contains(advise("-d h100",
                           "recorded\nqueue q\nwrite q a blocking\nrepeat 200\n"
                           "launch q k args=a\nfinish q\nend\nend-of-trace\n"),
                    "to allocate and free. It may pay in a longer run");
    assert_string_equal(ask("h100", "*(i[\"what_if\"] for i in a[\"advice\"])"),
                        "['fewer-waits']");
}

TEST(a_loop_is_tried_alone)
{
    advise(
        "-d h100",
        "queue q\nkernel s time=1us access=rb\nrepeat 4\nwrite q a pinned\n"
        "read q b pinned\nend\nfinish q\nrepeat 50\nwrite q c bytes=4 pinned\n"
        "launch q s args=c,d\nread q a bytes=4 pinned\nend\nfinish q\n");
    assert_contains(ask("h100", "a[\"advice\"]"), "['more-queues=1@10,11']");
}

TEST(a_program_with_nothing_to_gain_is_told_so)
{
    assert_contains(
        advise("-d h100",
               "queue q\nrepeat 9\nlaunch q k args=a\nend\nfinish q\n"),
        "No safe change");
    assert_string_equal(ask("h100", "a[\"advice\"]"), "[]");
    assert_contains(advise("-d h100", ""), "No safe change");
}

TEST(broken_programs_get_a_warning_or_no_advice)
{
    advise("-d h100", "queue q\nqueue r\nfill q a\nfill r a\n");
    assert_contains(succeed("cpsim advise a.trace -d h100").err, "has a race");
    write_file("a.trace", "cpsim-trace 1\nu = user-event\nwait u\n");
    assert_contains(shell("cpsim advise a.trace -d h100").err, "deadlock");
    assert_int_equal(shell("cpsim advise a.trace").status, 2);
}

TEST(a_recorded_solver_keeps_the_wait_for_its_residual)
{
    succeed("cpsim record -o a.trace -- " BUILD_FOLDER
            "/applications/advice solver-before");
    assert_contains(succeed("cpsim check a.trace").out, "0 errors, 0 warnings");
    assert_string_equal(ask("h100", TOP), "fewer-waits");
    assert_string_equal(
        succeed("cpsim run a.trace -d h100 --no-db --what-if fewer-waits "
                "--save-trace b.trace >/dev/null && grep -c '^read.*blocking' "
                "b.trace && grep -c '^finish q1' b.trace || true")
            .out,
        "40\n0\n");
}

void test_advise(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_serial_driver_gets_queues_and_an_overlapping_one_markers),
        cmocka_unit_test(the_predicted_time_is_that_of_the_what_if),
        cmocka_unit_test(what_needs_a_promise_is_kept_apart),
        cmocka_unit_test(
            a_wait_that_stays_is_named_with_the_command_that_needs_it),
        cmocka_unit_test(one_place_is_enough_where_it_has_all_the_gain),
        cmocka_unit_test(pinning_must_gain_more_than_it_costs_to_allocate),
        cmocka_unit_test(pinning_is_left_out_of_a_change_that_gains_without_it),
        cmocka_unit_test(a_loop_is_tried_alone),
        cmocka_unit_test(a_program_with_nothing_to_gain_is_told_so),
        cmocka_unit_test(broken_programs_get_a_warning_or_no_advice),
        cmocka_unit_test(a_recorded_solver_keeps_the_wait_for_its_residual),
    };

    RUN_TESTS(tally, tests);
}
