/* Closed-form times of copies. On the plain device, 1 MB crosses the link in
 * 100 us. */
#include "tests/support.h"

#include "sim/traffic.h"

#define OBJECTS                                                                \
    "queue q out-of-order\nbuffer x size=1MB\nbuffer y size=1MB\nkernel k "    \
    "time=100us\n"
#define TWO_DEVICES                                                            \
    "device a\ndevice b\nqueue p device=a\nqueue q device=b\nkernel k "        \
    "time=1ms\n"

static int64_t total_us(const char *settings, const char *calls)
{
    return simulate(format(PLAIN "%s", settings), format(OBJECTS "%s", calls))
               ->timeline->makespan_ns /
           US;
}

TEST(engines_decide_what_overlaps)
{
    const char *calls = "write q x pinned\nread q y pinned\nlaunch q k\n";

    assert_int_equal(total_us(" copy.engines=2", calls), 100);
    assert_int_equal(total_us(" copy.engines=1", calls), 200);
    assert_int_equal(total_us(" copy.engines=0", calls), 300);
}

TEST(more_engines_share_the_link)
{
    const char *text =
        OBJECTS "a = write q x pinned\nb = write q y bytes=500kB pinned\n";
    const struct run *two = simulate(PLAIN, text);
    const struct run *four = simulate(PLAIN " copy.engines=4", text);

    assert_int_equal(timeline_wait_ns(times_of(two, "b"), TIMELINE_COPY_ENGINE),
                     100 * US);
    assert_int_equal(times_of(two, "b")->end_ns, 150 * US);
    assert_int_equal(times_of(four, "b")->end_ns, 100 * US);
    assert_int_equal(times_of(four, "a")->end_ns, 150 * US);
}

TEST(the_two_directions_slow_each_other)
{
    const struct run *run =
        simulate(PLAIN " link.duplex=0.8", OBJECTS
                 "a = write q x pinned\nthink 20us\nb = read q y pinned\n");

    /* 200 kB alone, 800 kB of each at 8 GB/s, and then 200 kB alone. */
    assert_int_equal(times_of(run, "a")->end_ns, 120 * US);
    assert_int_equal(times_of(run, "b")->end_ns, 140 * US);
}

TEST(pageable_memory_is_staged)
{
    assert_int_equal(total_us("", "write q x\n"), 500);
    assert_int_equal(total_us("", "write q x\nread q y\n"), 1000);
    assert_int_equal(
        total_us(" staging.threshold=16KiB", "write q x bytes=10kB\n"), 1);
    assert_int_equal(total_us(" staging.threshold=16KiB",
                              "write q x region=1000x10 row-pitch=2000\n"),
                     total_us("", "write q x bytes=10kB\n"));
    assert_int_equal(total_us(" link.bandwidth=1GB/s", "write q x\n"), 1000);
}

TEST(a_slow_flow_leaves_its_share_to_a_fast_one)
{
    const struct run *run = simulate(PLAIN " copy.engines=4", OBJECTS
                                     "a = write q x\nb = write q y pinned\n");

    assert_int_equal(times_of(run, "a")->end_ns, 500 * US);
    assert_int_equal(times_of(run, "b")->end_ns, 125 * US);
}

TEST(copies_on_the_device_use_its_memory)
{
    assert_int_equal(total_us("", "copy q x y\n"), 20);
    assert_int_equal(total_us("", "fill q x\n"), 20);
    assert_int_equal(total_us("", "copy q x y\ncopy q x y\n"), 40);
    assert_int_equal(
        total_us("", "write q x region=1000x100 row-pitch=2000 pinned\n"), 10);
}

TEST(maps_copy_unless_memory_is_shared)
{
    const char *const calls =
        "fill q x\nfinish q\nmap q x %s blocking\nunmap q x\n";

    assert_int_equal(total_us("", format(calls, "")), 20 + 200);
    assert_int_equal(total_us("", format(calls, "for-read")), 20 + 100);
    assert_int_equal(total_us("", format(calls, "discard")), 20 + 100);
    assert_int_equal(total_us(" link.shared_memory=yes", format(calls, "")),
                     20);
    assert_int_equal(total_us("", "map q x blocking\n"), 0);
}

TEST(initial_contents_move_at_first_use)
{
    const char *text =
        "queue p\nqueue q\nbuffer x size=1MB initialised\nkernel k time=1us\n"
        "a = launch p k args=x\nb = launch q k\n";
    const struct run *run = simulate(PLAIN, text);

    assert_int_equal(run->timeline->moves->len, 1);
    assert_int_equal(timeline_wait_ns(times_of(run, "a"), TIMELINE_MOVE),
                     500 * US);
    assert_int_equal(timeline_wait_ns(times_of(run, "b"), TIMELINE_MOVE),
                     500 * US);
    assert_int_equal(simulate("ideal", text)->timeline->makespan_ns, 1 * US);
}

TEST(buffers_move_between_devices_through_the_host)
{
    const char *text =
        TWO_DEVICES "buffer x size=1MB %s\nw = write p x pinned\n"
                    "a = launch q k args=x after=w\nb = launch p k after=a\n";
    const struct run *run = simulate(PLAIN, format(text, ""));

    assert_int_equal(timeline_wait_ns(times_of(run, "a"), TIMELINE_MOVE),
                     200 * US);
    assert_int_equal(timeline_wait_ns(times_of(run, "b"), TIMELINE_MOVE),
                     200 * US);
    run = simulate(PLAIN, format(text, "read-only"));
    assert_int_equal(timeline_wait_ns(times_of(run, "b"), TIMELINE_MOVE), 0);
}

TEST(sub_buffers_move_on_their_own)
{
    const struct run *run =
        simulate(PLAIN, TWO_DEVICES
                 "buffer x size=4MB\nbuffer left size=3MB parent=x\n"
                 "buffer right size=1MB parent=x offset=3MB\n"
                 "a = launch p k args=left\nb = launch q k args=right\n"
                 "c = launch p k args=x after=b\n");

    assert_int_equal(times_of(run, "b")->start_ns, 0);
    assert_int_equal(timeline_wait_ns(times_of(run, "c"), TIMELINE_MOVE),
                     200 * US);
}

TEST(a_settled_buffer_moves_again_once_a_part_has_left)
{
    const struct run *run = simulate(
        PLAIN, TWO_DEVICES
        "buffer x size=4MB\nbuffer part size=1MB parent=x\n"
        "repeat 2\nlaunch p k args=x\nend\nfinish p\n"
        "write q part pinned blocking\na = launch p k\nb = launch p k\n");

    assert_int_equal(timeline_wait_ns(times_of(run, "a"), TIMELINE_MOVE),
                     200 * US);
    assert_int_equal(timeline_wait_ns(times_of(run, "b"), TIMELINE_MOVE), 0);
}

TEST(a_migration_moves_ahead_of_need)
{
    const char *text =
        TWO_DEVICES "buffer x size=1MB\nwrite p x pinned blocking\n"
                    "m = migrate q x %s\na = launch q k args=x\n";
    const struct run *run = simulate(PLAIN, format(text, ""));

    assert_int_equal(times_of(run, "m")->end_ns, 300 * US);
    assert_int_equal(times_of(run, "m")->alone_ns, 200 * US);
    assert_int_equal(
        times_of(simulate("ideal link.bandwidth=10GB/s", format(text, "")), "m")
            ->end_ns,
        300 * US);
    assert_int_equal(timeline_wait_ns(times_of(run, "a"), TIMELINE_MOVE), 0);
    assert_int_equal(
        times_of(simulate(PLAIN, format(text, "discard")), "a")->start_ns,
        100 * US);
    run = simulate(PLAIN, format(text, "to-host"));
    assert_int_equal(times_of(run, "m")->end_ns, 200 * US);
    assert_int_equal(timeline_wait_ns(times_of(run, "a"), TIMELINE_MOVE),
                     500 * US);
}

TEST(ideal_takes_what_each_would_alone_on_h100)
{
    const char *text =
        "queue q %s\nbuffer x size=8MiB\n"
        "kernel k groups=5000 group-size=128\nphase ops=300 global=64\n"
        "write q x\nread q x pinned\nlaunch q k\nlaunch q k\nfill q x\n";
    const struct run *alone = simulate("h100", format(text, ""));
    const struct run *ideal = simulate("ideal", format(text, "out-of-order"));

    for (int i = 0; i < 5; i++) {
        const struct timeline_call *times = &alone->timeline->calls[i];

        assert_int_equal(ideal->timeline->calls[i].start_ns, 0);
        assert_near(ideal->timeline->calls[i].end_ns,
                    times->end_ns - times->start_ns, 1);
    }
}

TEST(a_buffer_that_cannot_fit_is_refused)
{
    assert_contains(
        try_simulate("h100", "buffer x size=100GiB\n")->error->message,
        "buffer x does not fit h100: it holds 100GiB, but memory.size is");
}

enum {
    MOST_FLOWS = 7
};

struct sharing {
    const struct device *device;
    struct agenda_actor *actor;
    double worst_error;
    int limited;
};

static bool is_full(const struct device *device,
                    const struct traffic_flow *flows, int count,
                    enum copy_resource resource)
{
    double sum = 0;

    for (int i = 0; i < count; i++)
        sum += copy_route_uses(flows[i].route, resource)
                   ? flows[i].granted_bytes_per_ns
                   : 0;
    return sum > copy_capacity_bytes_per_ns(device, resource) - 1e-9;
}

/* Max-min sharing by its definition: all flows grow together, in small steps.
 */
static void grow_flows(const struct device *device, struct traffic_flow *flows,
                       int count)
{
    for (bool has_grown = true; has_grown;) {
        bool grows[MOST_FLOWS];

        for (int i = 0; i < count; i++) {
            grows[i] =
                flows[i].granted_bytes_per_ns < flows[i].wanted_bytes_per_ns;
            for (enum copy_resource j = 0; j < COPY_RESOURCES; j++)
                grows[i] &= !copy_route_uses(flows[i].route, j) ||
                            !is_full(device, flows, count, j);
        }
        has_grown = false;
        for (int i = 0; i < count; i++) {
            flows[i].granted_bytes_per_ns += grows[i] ? 0.005 : 0;
            has_grown |= grows[i];
        }
    }
}

static void share_random_flows(void *data)
{
    struct sharing *sharing = data;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct traffic *traffic = traffic_new(sharing->device);

    for (int round = 0; round < 400; round++) {
        struct traffic_flow flows[MOST_FLOWS], expected[MOST_FLOWS];
        int count = g_rand_int_range(random, 2, MOST_FLOWS + 1);

        for (int i = 0; i < count; i++) {
            enum copy_route route = g_rand_int(random) % COPY_ROUTES;

            expected[i] = flows[i] = (struct traffic_flow){
                sharing->actor,
                g_rand_double_range(random, 0.5,
                                    route == COPY_ON_DEVICE ? 30 : 10),
                0, route, false};
            traffic_add(traffic, &flows[i]);
        }
        traffic_share(traffic);
        grow_flows(sharing->device, expected, count);
        for (int i = 0; i < count; i++) {
            sharing->worst_error = MAX(sharing->worst_error,
                                       ABS(flows[i].granted_bytes_per_ns -
                                           expected[i].granted_bytes_per_ns));
            sharing->limited +=
                flows[i].granted_bytes_per_ns < flows[i].wanted_bytes_per_ns;
            traffic_remove(traffic, &flows[i]);
        }
    }
    traffic_free(traffic);
}

TEST(remembered_solutions_give_any_flows_their_max_min_shares)
{
    struct sharing sharing = {
        simulate(PLAIN " memory.bandwidth=30GB/s link.duplex=0.7", "queue q\n")
            ->device,
        NULL, 0, 0};
    struct agenda *agenda = agenda_new(false);

    sharing.actor = agenda_add(agenda, "test", share_random_flows, &sharing);
    agenda_wake(sharing.actor, 0);
    agenda_run(agenda);
    agenda_free(agenda);
    assert_true(sharing.limited > 400);
    assert_near(sharing.worst_error, 0, 0.04);
}

void test_copies(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(engines_decide_what_overlaps),
        cmocka_unit_test(more_engines_share_the_link),
        cmocka_unit_test(the_two_directions_slow_each_other),
        cmocka_unit_test(pageable_memory_is_staged),
        cmocka_unit_test(a_slow_flow_leaves_its_share_to_a_fast_one),
        cmocka_unit_test(copies_on_the_device_use_its_memory),
        cmocka_unit_test(maps_copy_unless_memory_is_shared),
        cmocka_unit_test(initial_contents_move_at_first_use),
        cmocka_unit_test(buffers_move_between_devices_through_the_host),
        cmocka_unit_test(sub_buffers_move_on_their_own),
        cmocka_unit_test(a_settled_buffer_moves_again_once_a_part_has_left),
        cmocka_unit_test(a_migration_moves_ahead_of_need),
        cmocka_unit_test(ideal_takes_what_each_would_alone_on_h100),
        cmocka_unit_test(a_buffer_that_cannot_fit_is_refused),
        cmocka_unit_test(
            remembered_solutions_give_any_flows_their_max_min_shares),
    };

    RUN_TESTS(tally, tests);
}
