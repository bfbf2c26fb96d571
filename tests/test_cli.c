/* cpsim run, as users call it. */
#include "tests/support.h"

#include <jansson.h>

static void write_sample(void)
{
    write_file("sample.trace",
               "cpsim-trace 1\nqueue q out-of-order\n"
               "buffer x size=1MB\nbuffer y size=1MB initialised\n"
               "kernel k function=saxpy time=300us\n"
               "up = write q x pinned\nmarker q\nlaunch q k after=up args=y\n"
               "barrier q\nread q x pinned\nfinish q\n");
}

TEST(a_run_is_stored_under_the_documented_schema)
{
    write_sample();
    succeed("rm -f cpsim.db; cpsim run sample.trace -d " PLAIN
            " --set copy.engines=1");
    assert_string_equal(
        query("cpsim.db", "SELECT id, makespan_ns, device, options FROM runs"),
        "1|1000000|plain|copy.engines=1");
    assert_string_equal(
        query("cpsim.db",
              "SELECT run, queue, kind, name, start_ns, end_ns, wait_event_ns,"
              " wait_move_ns, wait_barrier_ns FROM commands ORDER BY id"),
        "1|q|write|x|0|100000|0|0|0;1|q|marker||100000|100000|0|0|0;"
        "1|q|kernel|saxpy|600000|900000|100000|500000|0;1|q|barrier||900000|"
        "900000|0|0|0;"
        "1|q|read|x|900000|1000000|0|0|900000");
    assert_string_equal(
        query("cpsim.db", "SELECT command, buffer, start_ns FROM moves"),
        "2|y|100000");
    assert_string_equal(
        query("cpsim.db", "SELECT kind, returned_ns FROM host_calls"),
        "finish|1000000");
    assert_string_equal(
        query(
            "cpsim.db",
            "SELECT value, origin FROM parameters WHERE key = 'copy.engines'"),
        "1|set");
    assert_contains(succeed("sha256sum sample.trace").out,
                    query("cpsim.db", "SELECT trace_sha256 FROM runs"));
}

TEST(wait_columns_follow_the_order_of_the_reasons)
{
    write_sample();
    succeed("cpsim run sample.trace -d h100 --db columns.db");
    for (enum timeline_reason i = 0; i < TIMELINE_REASONS; i++)
        assert_string_equal(
            query(
                "columns.db",
                format(
                    "SELECT name FROM pragma_table_info('commands') WHERE name"
                    " LIKE 'wait%%' ORDER BY cid LIMIT 1 OFFSET %u",
                    i)),
            format("wait_%s_ns", timeline_reason_key(i)));
}

TEST(a_stored_run_can_be_reproduced_from_its_parameters)
{
    write_sample();
    succeed("cpsim run sample.trace -d h200 --set link.bandwidth=3GB/s --db "
            "first.db");
    write_file("stored.ini",
               query("first.db",
                     "SELECT group_concat(key || '=' || value, char(10))"
                     " FROM parameters"));
    succeed("cpsim run sample.trace -d stored.ini --db first.db");
    assert_string_equal(
        query("first.db",
              "SELECT count(*), count(DISTINCT makespan_ns) FROM runs"),
        "2|1");
}

TEST(the_same_run_twice_gives_the_same_bytes)
{
    write_sample();
    succeed("for n in 1 2; do mkdir twice$n && cd twice$n &&"
            " cpsim run ../sample.trace -d h100 >summary && cpsim plot "
            "timeline -o t.svg &&"
            " cd .. || exit 1; done; diff -r twice1 twice2");
}

TEST(the_summary_fits_a_screen_and_json_is_one_object)
{
    json_t *root;

    write_sample();
    succeed("rm -f cpsim.db; cpsim run sample.trace -d " PLAIN
            " --no-db >summary &&"
            " test $(wc -l <summary) -le 24 && test $(wc -L <summary) -le 80 "
            "&& test ! -e cpsim.db");
    assert_contains(read_file("summary"), "Total time     1.000 ms");
    assert_contains(read_file("summary"), "written in the trace");
    root = json_loads(succeed("cpsim run sample.trace -d " PLAIN " --json").out,
                      0, NULL);
    assert_int_equal(json_integer_value(json_object_get(root, "makespan_ns")),
                     1 * MS);
    json_decref(root);
}

TEST(runs_at_once_all_get_stored)
{
    write_sample();
    succeed("for n in 1 2 3 4 5 6; do cpsim run sample.trace -d h100 --db "
            "busy.db & done; wait");
    assert_string_equal(
        query("busy.db", "SELECT count(DISTINCT run), count(*) FROM commands"),
        "6|30");
}

TEST(a_failure_prints_no_number_and_changes_no_file)
{
    static const struct {
        const char *arguments;
        int status;
        const char *message;
    } cases[] = {
        {"run stuck.trace -d h100 --db kept.db", 1, "deadlock"},
        {"run absent.trace -d h100 --db kept.db", 1,
         "absent.trace: No such file"},
        {"run . -d h100 --db kept.db", 1, "Is a directory"},
        {"run sample.trace -d h300 --db kept.db", 1,
         "there is no device \"h300\""},
        {"run sample.trace -d h100 --db sample.trace", 1,
         "file is not a database"},
        {"run sample.trace -d h100 --db foreign.db", 1,
         "foreign.db is not a cpsim database"},
        {"run sample.trace -d h100 --db newer.db", 1, "newer.db has format 99"},
        {"run sample.trace -d h100 --db absent/x.db", 1,
         "cannot open the database absent/x.db"},
        {"run sample.trace -d h100 --set compute.units", 2,
         "expected KEY=VALUE"},
        {"run sample.trace -d h100 --set copy.engines=17", 2,
         "expected 0 to 16"},
        {"run sample.trace -d h100 --db x --no-db", 2,
         "found both --db and --no-db"},
        {"run sample.trace", 2, "no device is named"},
        {"run -d h100", 2, "expected one trace"},
        {"run --fast", 2, "Unknown option --fast"},
        {"run --devcie=h100", 2, "did you mean --device?"},
        {"swep", 2, "did you mean sweep?"},
        {"walk", 2, "\"walk\" is not a command"},
    };

    write_sample();
    write_file("stuck.trace", "cpsim-trace 1\nu = user-event\nwait u\n");
    query("foreign.db", "CREATE TABLE runs (x)");
    succeed(
        "cpsim run sample.trace -d h100 --db kept.db && cp kept.db newer.db");
    query("newer.db", "PRAGMA user_version = 99");
    succeed("sha256sum *.db sample.trace >sums");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct outcome outcome = shell("cpsim %s", cases[i].arguments);

        assert_contains(outcome.err, cases[i].message);
        assert_int_equal(outcome.status, cases[i].status);
        assert_string_equal(outcome.out, "");
    }
    succeed("sha256sum *.db sample.trace | cmp - sums");
}

void test_cli(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_is_stored_under_the_documented_schema),
        cmocka_unit_test(wait_columns_follow_the_order_of_the_reasons),
        cmocka_unit_test(a_stored_run_can_be_reproduced_from_its_parameters),
        cmocka_unit_test(the_same_run_twice_gives_the_same_bytes),
        cmocka_unit_test(the_summary_fits_a_screen_and_json_is_one_object),
        cmocka_unit_test(runs_at_once_all_get_stored),
        cmocka_unit_test(a_failure_prints_no_number_and_changes_no_file),
    };

    RUN_TESTS(tally, tests);
}
