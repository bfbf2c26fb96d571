#include "tests/support.h"

#include <jansson.h>

/* On the plain device: two kernels side by side, and a write of 100 us. */
#define OVERLAPPING                                                            \
    "cpsim-trace 1\nqueue q out-of-order\nbuffer b size=1MB\n"                 \
    "kernel k function=\"a\\\"b\\\\N&c\" time=30us group-size=64 global=64\n"  \
    "w = write q b pinned ran=0+7000\n"                                        \
    "launch q k after=w ran=7000+5000\nlaunch q k after=w\n"                   \
    "write q b pinned\nfinish q\nbarrier q\n"

static const char *text_of(const json_t *event, const char *key)
{
    const char *text = json_string_value(json_object_get(event, key));

    return text ? text : "";
}

/* As the versions of Perfetto do that truncate. */
static int64_t time_of(const json_t *event, const char *key)
{
    return (int64_t)(json_number_value(json_object_get(event, key)) * 1000);
}

static bool is_within(const json_t *event, const json_t *slice)
{
    return event != slice && *text_of(slice, "ph") == 'X' &&
           json_equal(json_object_get(event, "tid"),
                      json_object_get(slice, "tid")) &&
           time_of(event, "ts") >= time_of(slice, "ts") &&
           time_of(event, "ts") < time_of(slice, "ts") + time_of(slice, "dur");
}

/* The innermost slice around an event, or NULL. */
static const json_t *slice_around(const json_t *events, const json_t *event)
{
    const json_t *found = NULL;

    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *slice = json_array_get(events, i);

        if (is_within(event, slice) &&
            (!found || time_of(slice, "ts") > time_of(found, "ts")))
            found = slice;
    }
    return found;
}

/* One line for each event, after checking that only a return starts within
 * another slice, and that each arrow leads from a slice to no earlier one. */
static const char *export_events(const char *arguments)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    json_t *root, *events;
    int64_t left_ns = 0;

    succeed("cpsim export %s -o e.json", arguments);
    root = json_load_file("e.json", 0, NULL);
    events = json_object_get(root, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        g_autofree char *details =
            json_dumps(json_object_get(event, "args"), JSON_COMPACT);
        char phase = *text_of(event, "ph");
        const json_t *slice = slice_around(events, event);

        if (strchr("Xsf", phase))
            assert_int_equal(slice != NULL,
                             phase != 'X' ||
                                 strcmp(text_of(event, "name"), "return") == 0);
        if (phase == 'f')
            assert_true(time_of(slice, "ts") >= left_ns);
        left_ns = time_of(slice, "ts");
        g_string_append_printf(lines, "%c %s %ld+%ld %s\n", phase,
                               text_of(event, "name"), time_of(event, "ts"),
                               time_of(event, "dur"), details ? details : "");
    }
    json_decref(root);
    return format("%s", lines->str);
}

TEST(perfetto_gets_lanes_arrows_waits_and_counters)
{
    const char *events;

    write_file("e.trace", OVERLAPPING);
    events = export_events("e.trace -d " PLAIN);
    assert_contains(events, "{\"name\":\"q (3)\"}");
    assert_contains(events, "X a\"b\\N&c 100000+30000 {\"id\":2,");
    assert_contains(events, "\"wait_ns\":{\"event\":100000}");
    assert_contains(events, "X a busy copy engine 0+100000 {\"id\":3}");
    assert_contains(events, "s event 0+0 \nf event 100000+0");
    assert_contains(events, "C gpu 100000+0 {\"kernels running\":2.0}");
    assert_contains(events, "C gpu 130000+0 {\"occupancy %\":0.0}");
    assert_contains(events, "X a\"b\\N&c 7000+5000 {\"id\":1}");
}

TEST(perfetto_can_take_a_real_run_a_recording_alone_or_a_window)
{
    const char *events;

    export_events(EXAMPLES "/pipeline-marker-out-of-order.trace -d h100 --set "
                           "driver.out_of_order=overlap");
    write_file("e.trace", OVERLAPPING);
    events = export_events("e.trace");
    assert_contains(events, "f event 7000+0");
    assert_null(strstr(events, "predicted"));
    events = export_events("e.trace -d " PLAIN " --first 2 --count 1");
    assert_contains(events, "\"id\":2");
    assert_true(!strstr(events, "\"id\":1") && !strstr(events, "\"id\":3"));
    succeed("cpsim export e.trace -o e.json.gz && gzip -t e.json.gz");
}

TEST(graphviz_gets_each_kind_of_edge_and_names_as_text)
{
    const char *graph;

    write_file("e.trace", OVERLAPPING);
    succeed("cpsim export e.trace -o e.dot --first 1");
    graph = read_file("e.dot");
    assert_contains(graph, "label=\"1: launch a\\\"b\\\\N&amp;c\\nq, line 6\"");
    assert_contains(graph, "c0 [shape=plain");
    assert_contains(graph, "c0 -> c2 [color=blue]");
    assert_contains(graph, "c3 -> c4 [color=black]");
    assert_contains(graph, "c4 -> c5 [color=gray, style=dashed]");
    write_file("e.trace",
               "cpsim-trace 1\nqueue q\nrepeat 500\nmarker q\nend\n");
    assert_contains(succeed("cpsim export e.trace -o e.dot").err,
                    "--first 100");
    write_file("e.trace", "cpsim-trace 1\n");
    assert_contains(shell("cpsim export e.trace -o e.dot").err,
                    "nothing to export");
}

#define MAX_OPERATIONS 4096

static size_t read_label(const char *label)
{
    size_t place = 5 * g_ascii_strtoull(label + 1, NULL, 10) +
                   strcspn("hdrsw", format("%c", *label));

    assert_in_range(place, 0, MAX_OPERATIONS - 1);
    return place;
}

/* The longest path of the schedule, which is what LogGOPSim finds too. */
static int64_t goal_length_ns(void)
{
    g_auto(GStrv) lines = g_strsplit(read_file("e.goal"), "\n", -1);
    int64_t lengths_ns[MAX_OPERATIONS] = {0}, starts_ns[MAX_OPERATIONS] = {0};
    int64_t last_ns = 0;

    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (char **line = lines; *line; line++) {
            const char *calc = strstr(*line, ": calc ");
            const char *other = strstr(*line, " requires ");
            size_t own = calc || other ? read_label(*line) : 0;

            if (calc)
                lengths_ns[own] = g_ascii_strtoll(calc + 7, NULL, 10);
            if (other) {
                size_t before = read_label(other + 10);
                int64_t end_ns = starts_ns[before] + lengths_ns[before];

                has_moved |= end_ns > starts_ns[own];
                starts_ns[own] = MAX(starts_ns[own], end_ns);
            }
            last_ns = MAX(last_ns, starts_ns[own] + lengths_ns[own]);
        }
    }
    return last_ns;
}

TEST(a_schedule_is_as_long_as_the_run)
{
    static const char *const names[] = {"pipeline-marker-out-of-order",
                                        "pipeline-barrier-in-order",
                                        "steps-finish", "handoff-event-flush"};

    write_file("e.trace", OVERLAPPING);
    succeed("cpsim export e.trace -d " PLAIN " -o e.goal");
    assert_contains(read_file("e.goal"), "r3: calc 100000 cpu 2\n");
    assert_int_equal(goal_length_ns(), 200 * US);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(names); i++) {
        const char *path = format(EXAMPLES "/%s.trace", names[i / 2]);
        const char *device = i % 2 ? "ideal" : "h100";

        succeed("cpsim export %s -d %s -o e.goal", path, device);
        assert_int_equal(goal_length_ns(),
                         simulate_file(device, path)->timeline->makespan_ns);
    }
}

TEST(a_refused_export_leaves_the_file_as_it_was)
{
    static const struct {
        const char *arguments, *message;
        int status;
    } cases[] = {{"-o kept.png", ".goal for LogGOPSim", 2},
                 {"-o kept.goal", "no device is named", 2},
                 {"-o kept.goal -d h100 --count 3", "a whole run", 2},
                 {"-o kept.dot --count 0", "--count from 1", 2},
                 {"-o kept.dot --first 300", "none has the id 300", 1},
                 {"-o kept.json", "no recorded times", 1},
                 {"-o kept.goal -d ideal", "only 254 cpus", 1}};

    write_file("e.trace", "cpsim-trace 1\nqueue q out-of-order\nkernel k "
                          "time=1ms\nrepeat 300\nlaunch q k\nend\n");
    write_file("kept.goal", "kept");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct outcome outcome =
            shell("cpsim export e.trace %s", cases[i].arguments);

        assert_int_equal(outcome.status, cases[i].status);
        assert_contains(outcome.err, cases[i].message);
    }
    assert_string_equal(succeed("cat kept.goal*").out, "kept");
    assert_contains(shell("cp e.trace e.dot; cpsim export e.dot -o e.dot").err,
                    "would replace the trace");
}

void test_export(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perfetto_gets_lanes_arrows_waits_and_counters),
        cmocka_unit_test(
            perfetto_can_take_a_real_run_a_recording_alone_or_a_window),
        cmocka_unit_test(graphviz_gets_each_kind_of_edge_and_names_as_text),
        cmocka_unit_test(a_schedule_is_as_long_as_the_run),
        cmocka_unit_test(a_refused_export_leaves_the_file_as_it_was),
    };

    RUN_TESTS(tally, tests);
}
