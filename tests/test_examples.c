/* The answers of docs/tutorial.md. Each holds for the example's own trace, and
 * for a new recording of its program. */
#include "tests/support.h"

#define OVERLAPPING "h100 driver.out_of_order=overlap"

enum {
    KEPT,
    FRESH,
    SOURCES
};

/* A kept trace is named after its command line. */
static const char *trace_of(int source, const char *command)
{
    char *name = g_strdelimit((char *)format("%s.trace", command), " ", '-');

    if (source == KEPT)
        return format(EXAMPLES "/%s", name);
    /* The CPU's kernel times vary, and the answers are about order. */
    succeed("test -e %s || { cpsim record -o raw.trace -- %s &&"
            " sed -E '/launch/s/ran=.*/time=230us/; s/^think [0-9]{6,}ns/think "
            "200us/' raw.trace >%s; }",
            name, command, name);
    return name;
}

static const struct run *run_example(int source, const char *command,
                                     const char *device)
{
    return simulate_file(device, trace_of(source, command));
}

static const struct timeline_call *nth(const struct run *run, enum trace_op op,
                                       int number)
{
    uint32_t i = 0;

    while (i < run->trace->calls->len &&
           (TRACE_AT(run->trace, call, i)->op != op || number-- > 0))
        i++;
    assert_true(i < run->trace->calls->len);
    return &run->timeline->calls[i];
}

TEST(a_hand_off_works_either_way_but_needs_a_flush)
{
    static const char *const forms[] = {"handoff marker flush",
                                        "handoff event flush"};

    for (int source = 0; source < SOURCES; source++) {
        for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
            const struct run *run =
                run_example(source, forms[i], "h100 driver.submit=flush");

            assert_true(nth(run, TRACE_LAUNCH, 1)->start_ns >=
                        nth(run, TRACE_LAUNCH, 0)->end_ns);
        }
        run_example(source, "handoff event no-flush", "h100");
        assert_contains(
            shell("cpsim run '%s' -d h100 --set driver.submit=flush",
                  trace_of(source, "handoff event no-flush"))
                .err,
            "is never flushed");
    }
}

TEST(markers_beat_barriers_only_out_of_order_and_if_the_driver_overlaps)
{
    for (int source = 0; source < SOURCES; source++) {
        const struct summary *markers =
            run_example(source, "pipeline marker out-of-order", OVERLAPPING)
                ->summary;
        const struct summary *barriers =
            run_example(source, "pipeline barrier out-of-order", OVERLAPPING)
                ->summary;
        const struct summary *serial =
            run_example(source, "pipeline marker out-of-order", "h100")
                ->summary;

        assert_true((double)markers->span_ns < 0.8 * (double)barriers->span_ns);
        assert_true(serial->permitted_ns > 1 * MS && serial->achieved_ns == 0);
        assert_near(run_example(source, "pipeline marker in-order", OVERLAPPING)
                        ->summary->permitted_ns,
                    0, 0);
        assert_near(
            run_example(source, "pipeline barrier in-order", OVERLAPPING)
                ->summary->permitted_ns,
            0, 0);
    }
}

TEST(a_finish_gives_the_order_of_a_barrier_but_stalls_the_host)
{
    for (int source = 0; source < SOURCES; source++) {
        const struct summary *barrier =
            run_example(source, "steps barrier", OVERLAPPING)->summary;
        const struct summary *finish =
            run_example(source, "steps finish", OVERLAPPING)->summary;

        assert_near(barrier->permitted_ns + finish->permitted_ns, 0, 0);
        assert_true(finish->span_ns > barrier->span_ns + 1 * MS);
        assert_true(finish->blocked_ns > barrier->blocked_ns + 1 * MS);
    }
}

static struct kernel_work nth_work(const struct run *run, uint32_t number)
{
    const struct trace_call *call = TRACE_AT(run->trace, call, 0);

    while (call->op != TRACE_LAUNCH || number-- > 0)
        call++;
    return launches_shared_work(run->launches, call);
}

TEST(group_barriers_cost_most_when_uneven_and_local_memory_makes_waves)
{
    const struct run *run = run_example(KEPT, "group_barrier", "h100");
    const struct run *recorded =
        run_example(FRESH, "group_barrier short", "h100");
    const struct timeline_call *calls = run->timeline->calls;

    /* 4000 barriers of 10 cycles and 2 for each warp, at 1.98 GHz. */
    assert_near(calls[1].alone_ns - calls[0].alone_ns, 4000 * 26 / 1.98,
                1 * US);
    assert_int_equal(calls[2].alone_ns, calls[1].alone_ns);
    assert_true(calls[3].alone_ns > 5 * calls[1].alone_ns);
    assert_near(calls[5].alone_ns, 2 * calls[4].alone_ns, 3 * US);
    for (uint32_t i = 0; i < 6; i++) {
        struct kernel_work seen = nth_work(recorded, i),
                           written = nth_work(run, i);

        assert_int_equal(seen.groups, written.groups);
        assert_int_equal(seen.footprint.local_bytes,
                         written.footprint.local_bytes);
    }
}

static bool reads_too_early(int source, const char *form, const char *device)
{
    const struct run *run =
        run_example(source, format("read_back %s", form), device);

    return nth(run, TRACE_READ, 0)->start_ns <
           nth(run, TRACE_LAUNCH, 0)->end_ns;
}

TEST(a_blocking_read_out_of_order_can_overtake_its_kernel)
{
    for (int source = 0; source < SOURCES; source++) {
        assert_false(reads_too_early(source, "in-order", "ideal"));
        assert_true(reads_too_early(source, "out-of-order", "ideal"));
        assert_false(reads_too_early(source, "out-of-order", "h100"));
        assert_false(reads_too_early(source, "event", "ideal"));
    }
}

void test_examples(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hand_off_works_either_way_but_needs_a_flush),
        cmocka_unit_test(
            markers_beat_barriers_only_out_of_order_and_if_the_driver_overlaps),
        cmocka_unit_test(
            a_finish_gives_the_order_of_a_barrier_but_stalls_the_host),
        cmocka_unit_test(
            group_barriers_cost_most_when_uneven_and_local_memory_makes_waves),
        cmocka_unit_test(a_blocking_read_out_of_order_can_overtake_its_kernel),
    };

    RUN_TESTS(tally, tests);
}
