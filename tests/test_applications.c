/* Guards the accuracy of whole applications, with recordings and real times
 * that are kept in tests/applications/recordings. The limits are a little above
 * the errors in docs/accuracy.md. */
#include "tests/support.h"

#define APPLICATIONS SOURCE_FOLDER "/tests/applications"
#define RECORDINGS APPLICATIONS "/recordings"
#define MEASURED SOURCE_FOLDER "/devices/calibrate/measured"

static const char *calibrated(const char *rows)
{
    succeed("cpsim calibrate --from %s -o host.ini", rows);
    return "host.ini";
}

/* Traces and times are named from the folder of recordings. */
static const char *scored(const char *script, const char *traces,
                          const char *times, const char *device, double percent)
{
    return succeed("python3 -B " APPLICATIONS "/score_%s.py " RECORDINGS
                   "/%s " RECORDINGS "/%s -d %s --within %f",
                   script, traces, times, device, percent)
        .out;
}

static void score(const char *set, const char *route, double percent, int count)
{
    assert_contains(scored("times", format("%s/%s", set, route),
                           format("%s/times.csv", set),
                           calibrated(MEASURED "/h100.csv"), percent),
                    format("%d applications", count));
}

TEST(applications_recorded_on_pocl_are_predicted_for_an_h100)
{
    score("tuning", "pocl", 9.1, 106);
}

TEST(applications_recorded_on_an_h100_are_replayed_for_it)
{
    score("tuning", "shim", 5.7, 106);
    score("tuning", "layer", 5.6, 43);
    score("tuning", "warm", 4.3, 43);
}

TEST(applications_recorded_on_pocl_are_predicted_for_an_h200)
{
    assert_contains(scored("times", "tuning/pocl", "tuning/h200.csv",
                           calibrated(MEASURED "/h200.csv"), 11.4),
                    "43 applications");
}

/* `percents` are for PoCL, the shim, the layer, a warm shim and the advice. */
static void score_held_out(const char *gpu, const double percents[5])
{
    static const char *const routes[] = {"../pocl", "shim", "layer", "warm"};
    const char *device =
        calibrated(format(RECORDINGS "/unseen/%s/calibration.csv", gpu));

    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++)
        assert_contains(scored("times", format("unseen/%s/%s", gpu, routes[i]),
                               format("unseen/%s/times.csv", gpu), device,
                               percents[i]),
                        "36 applications");
    assert_contains(scored("advice", "unseen/advice/pocl",
                           format("unseen/%s/advice.csv", gpu), device,
                           percents[4]),
                    " of 14 within 5%");
}

TEST(held_out_applications_keep_their_published_errors)
{
    score_held_out("h100", (double[]){15.7, 8.7, 8.8, 8, 5.3});
    score_held_out("h200", (double[]){16.6, 7.5, 8.4, 6.9, 4.9});
}

TEST(studied_applications_keep_their_published_errors)
{
    static const struct {
        const char *gpu, *route;
        double percent;
    } cases[] = {{"h100", "../pocl", 11.1}, {"h100", "shim", 5.9},
                 {"h100", "warm", 6},       {"h200", "../pocl", 11.3},
                 {"h200", "shim", 8.6},     {"h200", "warm", 5.4}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *folder = format("studied/%s", cases[i].gpu);

        assert_contains(
            scored("times", format("%s/%s", folder, cases[i].route),
                   format("%s/times.csv", folder),
                   calibrated(format(RECORDINGS "/%s/calibration.csv", folder)),
                   cases[i].percent),
            "30 applications");
    }
}

TEST(the_top_advice_gains_what_is_predicted)
{
    assert_contains(scored("advice", "advice/pocl", "advice/times.csv",
                           calibrated(MEASURED "/h100.csv"), 7),
                    " of 15 within 5%");
}

TEST(the_shipped_devices_match_their_own_hosts)
{
    static const char *const names[] = {"h100", "h200"};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_contains(scored("times", "tuning/pocl",
                               format("tuning/shipped-%s.csv", names[i]),
                               names[i], 6.5),
                        "26 applications");
}

TEST(on_pocl_markers_gain_what_is_predicted)
{
    assert_contains(succeed("python3 -B " APPLICATIONS
                            "/score_overlap.py " RECORDINGS
                            "/overlap %s --within 5",
                            calibrated(RECORDINGS "/overlap/calibration.csv"))
                        .out,
                    "two-equal    predicted 0.5");
}

TEST(a_fresh_recording_agrees_with_the_kept_one)
{
    const char *region =
        "SELECT max(start_ns) FILTER (WHERE name = 'region_end') - max(end_ns) "
        "FILTER (WHERE name = 'region_begin') FROM commands WHERE run = %d";
    double kept_ns;

    succeed("cpsim record -o fresh.trace -- " BUILD_FOLDER
            "/applications/tuning copy-both-ways && "
            "cpsim run fresh.trace -d h100 --db fresh.db && "
            "cpsim run " RECORDINGS
            "/tuning/pocl/copy-both-ways.trace.gz -d h100 --db fresh.db");
    kept_ns = g_ascii_strtod(query("fresh.db", format(region, 2)), NULL);
    assert_true(kept_ns > MS);
    assert_near(g_ascii_strtod(query("fresh.db", format(region, 1)), NULL),
                kept_ns, kept_ns / 4);
}

TEST(the_shipped_gpus_are_what_the_calibrator_derives)
{
    static const char *const names[] = {"h100", "h200"};
    const char *measured =
        "grep -E '^(compute|routines|unit_cache|memory|copy)[.].*[(]measured'";

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *device = calibrated(format(MEASURED "/%s.csv", names[i]));

        assert_string_equal(
            succeed("cpsim devices %s | %s", names[i], measured).out,
            succeed("cpsim devices %s | %s", device, measured).out);
    }
}

void test_applications(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            applications_recorded_on_pocl_are_predicted_for_an_h100),
        cmocka_unit_test(applications_recorded_on_an_h100_are_replayed_for_it),
        cmocka_unit_test(
            applications_recorded_on_pocl_are_predicted_for_an_h200),
        cmocka_unit_test(held_out_applications_keep_their_published_errors),
        cmocka_unit_test(studied_applications_keep_their_published_errors),
        cmocka_unit_test(the_top_advice_gains_what_is_predicted),
        cmocka_unit_test(the_shipped_devices_match_their_own_hosts),
        cmocka_unit_test(on_pocl_markers_gain_what_is_predicted),
        cmocka_unit_test(a_fresh_recording_agrees_with_the_kept_one),
        cmocka_unit_test(the_shipped_gpus_are_what_the_calibrator_derives),
    };

    RUN_TESTS(tally, tests);
}
