#include "analysis/check/check.h"
#include "analysis/what_if/what_if.h"
#include "tests/random_programs.h"
#include "traces/format.h"

/* On the plain device a copy takes 100 us, as does the kernel. */
#define OBJECTS                                                                \
    "buffer a size=1MB\nbuffer b size=1MB\nbuffer c size=1MB\n"                \
    "buffer d size=1MB\nkernel k time=100us access=b\n"
#define TWO_CHUNKS(between, host)                                              \
    "write q a pinned\n" between "launch q k args=a\n" between                 \
    "read q a pinned host=0\n" between "write q b pinned host=" host           \
    "\n" between "launch q k args=b\n" between "read q b pinned\nfinish q\n"

/* Leaves the result in new.trace, and returns its time in microseconds. */
static int64_t time_us(const char *options, const char *program)
{
    write_file("old.trace", format("cpsim-trace 1\n" OBJECTS "%s", program));
    succeed("cpsim run old.trace -d " PLAIN
            " --no-db --save-trace new.trace %s",
            options);
    return simulate_file(PLAIN, "new.trace")->timeline->makespan_ns / US;
}

static int count_in_new(enum trace_op op, unsigned flags)
{
    const struct trace *trace = read_trace("new.trace");
    int count = 0;

    for (uint32_t i = 0; i < trace->calls->len; i++)
        count += TRACE_AT(trace, call, i)->op == op &&
                 (TRACE_AT(trace, call, i)->flags & flags) == flags;
    return count;
}

TEST(more_queues_overlap_copies_with_kernels)
{
    const char *program = "queue q\n" TWO_CHUNKS("", "1MB");

    assert_int_equal(time_us("", program), 600);
    assert_int_equal(time_us("--what-if more-queues", program), 400);
    assert_contains(succeed("cpsim check new.trace").out,
                    "0 errors, 0 warnings");
    assert_int_equal(time_us("--what-if out-of-order", program), 400);
}

/* So wide that the rewrite gives up on finding which events are needless. */
TEST(a_wide_task_graph_gets_no_race_out_of_order)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) program =
        g_string_new("queue q\nkernel t time=1us access=rrb\n");

    for (int i = 0; i < 600; i++)
        g_string_append_printf(program, "buffer t%d size=4KiB\n", i);
    for (int i = 0; i < 6000; i++) {
        int first = g_rand_int_range(random, 0, 600),
            second = g_rand_int_range(random, 0, 600);

        g_string_append_printf(program, "launch q t args=t%d,t%d,t%d\n", first,
                               second, g_rand_int_range(random, 0, 600));
    }
    assert_true(time_us("--what-if out-of-order",
                        format("%sfinish q\n", program->str)) < 600);
    assert_contains(succeed("cpsim check new.trace").out,
                    "0 errors, 0 warnings");
}

TEST(a_write_stays_behind_the_read_that_fills_its_memory)
{
    const char *program = "queue q\n" TWO_CHUNKS("", "0");

    assert_int_equal(time_us("--what-if more-queues", program), 600);
    assert_int_equal(time_us("--what-if out-of-order", program), 600);
    assert_int_equal(time_us("--what-if more-queues --what-if fewer-waits=all",
                             "queue q\n" TWO_CHUNKS("finish q\n", "0")),
                     600);
}

TEST(markers_keep_the_order_of_the_data_and_a_swap_does_not)
{
    const char *program =
        "queue q out-of-order\n" TWO_CHUNKS("barrier q\n", "1MB");

    assert_int_equal(time_us("--what-if markers", program), 400);
    assert_int_equal(count_in_new(TRACE_MARKER, 0), 5);
    succeed("cpsim check new.trace");
    assert_int_equal(time_us("--what-if swap-barriers", program), 200);
    assert_contains(
        succeed("cpsim run old.trace -d h100 --no-db --what-if swap-barriers")
            .err,
        "the swap creates a race: write a on q (line 8) and launch k");
    assert_int_equal(
        time_us("--what-if swap-markers",
                "queue q out-of-order\n" TWO_CHUNKS("marker q\n", "1MB")),
        600);
}

TEST(waits_stay_where_the_host_may_use_their_results)
{
    const char *program =
        "queue q\nrepeat 3\nwrite q a blocking\n"
        "launch q k args=a\nfinish q\nread q a blocking\nend\n";

    time_us("--what-if fewer-waits", program);
    assert_int_equal(count_in_new(TRACE_FINISH, 0), 0);
    assert_int_equal(count_in_new(TRACE_WRITE, TRACE_BLOCKING), 3);
    time_us("--what-if fewer-waits=writes", program);
    assert_int_equal(count_in_new(TRACE_WRITE, TRACE_BLOCKING), 0);
    assert_int_equal(count_in_new(TRACE_READ, TRACE_BLOCKING), 3);
    time_us("--what-if fewer-waits=all", program);
    assert_int_equal(count_in_new(TRACE_READ, TRACE_BLOCKING), 1);
    time_us("--what-if fewer-waits", "queue q profiling\nrepeat 3\nlaunch q k "
                                     "args=a event\nfinish q\nend\n");
    assert_int_equal(count_in_new(TRACE_FINISH, 0), 3);
}

TEST(an_event_replaces_a_wait_between_devices_but_not_between_contexts)
{
    const char *calls =
        "launch q k args=a\nfinish q\nlaunch r k args=a\nfinish r\n";

    time_us("--what-if fewer-waits",
            format("device g\ndevice h\nqueue q\nqueue r device=h\n%s", calls));
    assert_int_equal(count_in_new(TRACE_LAUNCH, TRACE_LISTED), 1);
    assert_int_equal(count_in_new(TRACE_FLUSH, 0), 1);
    time_us("--what-if fewer-waits",
            format("queue q context=one\nqueue r context=two\n%s", calls));
    assert_int_equal(count_in_new(TRACE_FINISH, 0), 2);
}

TEST(a_recorded_program_allocates_its_pinned_memory_once)
{
    const char *calls =
        "queue q\nqueue r\nrepeat 3\ne = write q a host=0\nflush q\n"
        "read r a host=500000 after=e\nread r b host=9MB pinned\n"
        "f = finish r\nend\nthread b\nthink 1us from=f\nfill q c\n";
    const struct trace *trace;

    time_us("--what-if pinned", calls);
    assert_int_equal(count_in_new(TRACE_CREATE, 0), 0);
    time_us("--what-if pinned", format("recorded\n%send-of-trace\n", calls));
    trace = read_trace("new.trace");
    assert_int_equal(TRACE_AT(trace, call, 0)->op, TRACE_CREATE);
    assert_int_equal(count_in_new(TRACE_FREE, 0), 1);
    assert_int_equal(TRACE_AT(trace, buffer, 4)->bytes, 1500000);
    assert_int_equal(TRACE_AT(trace, buffer, 4)->flags, TRACE_HOST_ALLOCATED);
    assert_int_equal(trace_listed(trace, TRACE_AT(trace, call, 3)->waits, 0),
                     1);
    assert_int_equal(
        trace_listed(trace, trace_think_from(trace, TRACE_AT(trace, call, 16)),
                     0),
        15);
}

TEST(commands_with_unseen_effects_keep_their_order)
{
    time_us("--what-if more-queues",
            "queue q\nmap q a bytes=8 blocking\nunmap q a\n"
            "write q a offset=8\nread q b\nfinish q\n");
    assert_int_equal(count_in_new(TRACE_WRITE, TRACE_LISTED), 1);
    assert_int_equal(
        time_us("--what-if more-queues",
                "queue q\nkernel bare time=100us\nwrite q a pinned\n"
                "launch q bare\nread q b pinned\nfinish q\n"),
        300);
    assert_int_equal(time_us("--what-if more-queues",
                             "queue q\nbuffer p size=8 svm\nwrite q a pinned\n"
                             "launch q k args=p\nread q b pinned\nfinish q\n"),
                     300);
}

TEST(pinned_and_faster_apply_everywhere_or_at_places)
{
    const char *program =
        "queue q\nsite s file=\"m.c\" line=5\nkernel other time=60us\n"
        "write q a at=s\nwrite q b\nlaunch q other\nlaunch q k args=a\nlaunch "
        "q k\n";
    int64_t pinned_us = time_us("--what-if pinned", program);

    assert_int_equal(pinned_us, 460);
    time_us("--what-if pinned@m.c:5", program);
    assert_int_equal(count_in_new(TRACE_WRITE, TRACE_PINNED), 1);
    assert_int_equal(time_us("--what-if faster=k:4 --what-if pinned", program),
                     310);
    assert_int_equal(time_us("--what-if faster=2@14 --what-if pinned", program),
                     410);
}

TEST(a_stored_run_has_the_original_hash_and_the_rewrites)
{
    time_us("", "queue q\n" TWO_CHUNKS("", "1MB"));
    succeed("rm -f w.db; cpsim run old.trace -d h100 --db w.db && cpsim run "
            "old.trace -d h100 --db w.db --set copy.engines=1 --what-if "
            "more-queues");
    assert_string_equal(
        query("w.db",
              "SELECT count(DISTINCT trace_sha256), max(options) FROM runs"),
        "1|copy.engines=1 what-if=more-queues");
}

static void assert_refused(const char *options, int status, const char *message)
{
    struct outcome outcome =
        shell("cpsim run old.trace -d h100 --no-db %s", options);

    assert_int_equal(outcome.status, status);
    assert_contains(outcome.err, message);
}

TEST(mistakes_get_messages)
{
    time_us("", "queue q\n" TWO_CHUNKS("", "1MB"));
    assert_refused("--what-if pined", 2,
                   "no rewrite \"pined\"; expected one of");
    assert_refused("--what-if pinned=1", 2, "expected pinned");
    assert_refused("--what-if more-queues=0", 2, "1 to 32 queues");
    assert_refused("--what-if faster", 2, "expected faster=KERNEL:N");
    assert_refused("--what-if faster=k:0", 2, "N above 0");
    assert_refused("--what-if pinned@", 2, "a place after the @");
    assert_refused("--what-if faster=j:2", 1, "no kernel \"j\"");
    assert_refused("--what-if pinned@m.c:5", 1, "no call is at \"m.c:5\"");
    assert_refused("--save-trace ./old.trace", 2, "would replace the trace");
    assert_refused("--what-if markers", 0, "found nothing that it can change");
    time_us("", "queue q\nu = user-event\nfill q a after=u\nset u failed\n");
    assert_refused("--what-if markers", 1, "a user event fails");
    write_file("old.trace", "cpsim-trace 1\nu = user-event\nwait u\n");
    assert_refused("--what-if markers", 1, "old.trace:3: deadlock");
}

/* The call of the same kind that comes from the same line. */
static uint32_t find_again(const struct trace *trace,
                           const struct trace_call *old)
{
    for (uint32_t i = 0; i < trace->calls->len; i++)
        if (TRACE_AT(trace, call, i)->line == old->line &&
            TRACE_AT(trace, call, i)->op == old->op)
            return i;
    return TRACE_NONE;
}

/* Whether a read or write is complete when the thread goes past a line. */
static bool is_awaited_by(const struct oracle *oracle, uint32_t copy,
                          uint32_t line)
{
    const struct trace *trace = oracle->trace;

    for (uint32_t i = copy; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        if (call->line <= line && trace_blocks_host(call) &&
            call->thread == TRACE_AT(trace, call, copy)->thread &&
            (i == copy || oracle_is_before(oracle, copy, i)))
            return true;
    }
    return false;
}

static void compare_orders(const struct oracle *old, const struct oracle *new,
                           bool keeps_waits, const char *name)
{
    uint32_t count = old->trace->calls->len, places[RANDOM_MAX_CALLS];

    for (uint32_t i = 0; i < count; i++)
        places[i] = find_again(new->trace, TRACE_AT(old->trace, call, i));
    for (uint32_t i = 0; i < count; i++) {
        const struct trace_call *one = TRACE_AT(old->trace, call, i);
        bool is_copy = one->op == TRACE_READ || one->op == TRACE_WRITE;

        for (uint32_t j = 0; j < count; j++) {
            const struct trace_call *other = TRACE_AT(old->trace, call, j);

            if (oracle_conflict(old, i, j) && oracle_is_before(old, i, j) &&
                !oracle_is_before(new, places[i], places[j]))
                fail_msg("%s: line %u is no longer before line %u", name,
                         one->line, other->line);
            if (keeps_waits && is_copy && trace_blocks_host(other) &&
                is_awaited_by(old, i, other->line) &&
                !is_awaited_by(new, places[i], other->line))
                fail_msg("%s: line %u is no longer complete at line %u", name,
                         one->line, other->line);
        }
    }
}

static bool can_hang(const struct trace *trace)
{
    g_autoptr(Order) order = order_new(trace);
    g_autoptr(Findings) findings = findings_new(trace);
    struct check check = {trace, .order = order};

    check_progress(&check, findings);
    check_flushes(&check, findings);
    return findings->counts[FINDING_ERROR] > 0;
}

/* Returns whether the rewrite changed anything. */
static bool try_rewrite(const struct oracle *old, const char *names, int seed)
{
    static struct oracle new;
    g_auto(GStrv) texts = g_strsplit(names, " ", -1);
    g_autoptr(WhatIf) what_if = what_if_parse((const char *const *)texts, NULL);
    g_autoptr(WhatIfDraft) draft = what_if_draft_new(old->trace);
    g_autoptr(Findings) changes = findings_new(draft);
    g_autoptr(GString) text = NULL;
    const char *name = format("%s, seed %d", names, seed);

    assert_true(what_if_apply(what_if, draft, NULL,
                              (struct what_if_log){changes, NULL}, NULL));
    oracle_init(&new, draft);
    if (oracle_hangs(&new) || (can_hang(draft) && !can_hang(old->trace)))
        fail_msg("%s: it can hang", name);
    compare_orders(old, &new, !strstr(names, "=all"), name);
    if (seed % 8 == 0) {
        text = trace_format(draft);
        write_file("new.trace", text->str);
        assert_int_equal(can_hang(read_trace("new.trace")), can_hang(draft));
    }
    return changes->all->len > 0;
}

TEST(no_safe_rewrite_adds_a_race_or_a_hang)
{
    static const char *const rewrites[] = {
        "markers",
        "out-of-order",
        "more-queues",
        "more-queues=1",
        "fewer-waits",
        "fewer-waits=all",
        "fewer-waits more-queues=2",
        "fewer-waits=all markers out-of-order more-queues"};
    static struct oracle old;
    int changed[G_N_ELEMENTS(rewrites)] = {0}, seeds = 600;

    for (int seed = 0; seed < seeds; seed++, support_release()) {
        oracle_init(&old,
                    random_program((guint32)seed,
                                   (struct random_style){
                                       seed % 50 ? 5 + seed % 37 : 130,
                                       1 + (seed % 4 == 1), seed % 3 == 1}));
        for (size_t i = 0; i < G_N_ELEMENTS(rewrites) && !oracle_hangs(&old);
             i++)
            changed[i] += try_rewrite(&old, rewrites[i], seed);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(rewrites); i++)
        assert_in_range(changed[i], seeds / 5, seeds);
}

void test_what_if(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_queues_overlap_copies_with_kernels),
        cmocka_unit_test(a_wide_task_graph_gets_no_race_out_of_order),
        cmocka_unit_test(a_write_stays_behind_the_read_that_fills_its_memory),
        cmocka_unit_test(
            markers_keep_the_order_of_the_data_and_a_swap_does_not),
        cmocka_unit_test(waits_stay_where_the_host_may_use_their_results),
        cmocka_unit_test(
            an_event_replaces_a_wait_between_devices_but_not_between_contexts),
        cmocka_unit_test(a_recorded_program_allocates_its_pinned_memory_once),
        cmocka_unit_test(commands_with_unseen_effects_keep_their_order),
        cmocka_unit_test(pinned_and_faster_apply_everywhere_or_at_places),
        cmocka_unit_test(a_stored_run_has_the_original_hash_and_the_rewrites),
        cmocka_unit_test(mistakes_get_messages),
        cmocka_unit_test(no_safe_rewrite_adds_a_race_or_a_hang),
    };

    RUN_TESTS(tally, tests);
}
