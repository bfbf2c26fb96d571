/* The shipped devices and parts, and cpsim devices. */
#include "tests/support.h"

#include "devices/catalogue.h"
#include "devices/keys.h"
#include "devices/load.h"

#include <jansson.h>

TEST(every_figure_has_a_source_and_only_two_gpus_were_measured)
{
    size_t count = 0;

    for (const struct catalogue_entry *entry = catalogue_entries; entry->name;
         entry++) {
        const struct device *device = simulate(entry->name, "")->device;
        g_autoptr(Device) found = device_load_model(device->model);
        bool is_measured = strstr(device->model, "NVIDIA H") != NULL;

        assert_string_equal(device->name, entry->name);
        for (size_t i = 0; i < device_key_count; i++) {
            const struct device_setting *setting = &device->settings[i];

            assert_string_not_equal(setting->source, "no source is given");
            assert_true(is_measured ||
                        strcmp(setting->origin, "measured") != 0);
        }
        if (device->has_contention) {
            assert_string_equal(found->name, entry->name);
            count++;
        }
    }
    assert_true(count >= 12);
}

/* Of work for each of 2^28 work-items, in a nanosecond. */
static double rate_of(const char *device, const char *phase, double work)
{
    const struct run *run = simulate(
        device, format("queue q\nkernel k global=268435456 group-size=256 "
                       "registers=16\nphase %s\nlaunch q k\nfinish q\n",
                       phase));

    return 0x1p28 * work / works_modelled_ns(run->launches->works, 0);
}

/* The figures are clpeak's, for scalar arithmetic and its best reads;
 * docs/devices.md names the sources. mi300x is left out of fp32, which its
 * compiler packs. */
TEST(peak_rates_are_near_the_published_ones)
{
    static const struct {
        const char *device;
        double fp32_gflops, fp64_gflops, bytes_per_ns;
    } peaks[] = {
        {"a100", 19353, 9723, 1464},    {"v100", 14098, 7076, 810},
        {"t4", 8030, 256, 263},         {"rtx4090", 71356, 1289, 921},
        {"mi250x", 21413, 19931, 1301}, {"mi300x", 0, 68227, 3777},
        {"rx6900xt", 24483, 1582, 478}, {"uhd620", 436, 110, 29.7},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(peaks); i++) {
        const char *device = peaks[i].device;

        if (peaks[i].fp32_gflops > 0)
            assert_near(rate_of(device, "ops=fp32:4096", 8192) /
                            peaks[i].fp32_gflops,
                        1, 0.25);
        assert_near(rate_of(device, "ops=fp64:4096", 8192) /
                        peaks[i].fp64_gflops,
                    1, 0.25);
        assert_near(rate_of(device, "global=64", 64) / peaks[i].bytes_per_ns, 1,
                    0.1);
    }
}

TEST(every_part_mixes_with_every_device)
{
    const struct catalogue_entry *kinds[] = {catalogue_links,
                                             catalogue_drivers};

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        for (const struct catalogue_entry *part = kinds[i]; part->name; part++)
            for (const struct catalogue_entry *entry = catalogue_entries;
                 entry->name; entry++)
                assert_int_equal(
                    simulate_file(format("%s+%s", entry->name, part->name),
                                  EXAMPLES
                                  "/pipeline-marker-out-of-order.trace")
                        ->summary->commands,
                    37);
}

static int64_t two_kernels_ms(const char *device, const char *between)
{
    return simulate(device, format("queue q out-of-order\nkernel k time=10ms\n"
                                   "launch q k\n%s\nlaunch q k\nfinish q\n",
                                   between))
               ->timeline->makespan_ns /
           MS;
}

TEST(drivers_differ_in_what_they_overlap)
{
    assert_int_equal(two_kernels_ms("a100+nvidia", "marker q"), 20);
    assert_int_equal(two_kernels_ms("a100+amd", "marker q"), 20);
    assert_int_equal(two_kernels_ms("a100+intel", "marker q"), 10);
    assert_int_equal(two_kernels_ms("a100+pocl", "marker q"), 10);
    assert_int_equal(two_kernels_ms("a100+overlap", "barrier q"), 20);
    assert_int_equal(two_kernels_ms("a100+mali", "think 5ms"), 15);
}

TEST(the_list_has_devices_and_parts_within_a_screen_width)
{
    const char *text = succeed("cpsim devices | tee list").out;
    json_t *root = json_loads(succeed("cpsim devices --json").out, 0, NULL);
    json_t *a100 = json_array_get(json_object_get(root, "devices"), 2);

    succeed("test $(wc -L <list) -le 80");
    /* 108 units of 64 lanes, 2 operations each, at 1.41 GHz. */
    assert_contains(text, "a100        108  1410  19.49   9.75   40");
    assert_contains(text, "pcie3     PCIe 3 x16\n");
    assert_near(json_number_value(json_object_get(a100, "fp32_gflops")),
                19491.84, 1e-6);
    assert_non_null(json_object_get(json_object_get(root, "drivers"), "amd"));
    json_decref(root);
}

TEST(a_comparison_has_only_the_figures_that_differ)
{
    const char *text, *origin;
    json_t *root;
    double number;

    write_file("mine.ini", "extends = t4\ncompute.units = 8\n"
                           "compute.clock = 1.59GHz\n");
    text = succeed("cpsim devices t4 mine.ini | tr -s ' '").out;
    assert_string_equal(text, format(" t4 mine.ini\n"
                                     "compute.units 40 published 8 assumed\n\n"
                                     "%zu of %zu figures are the same.\n",
                                     device_key_count - 1, device_key_count));
    root = json_loads(succeed("cpsim devices t4 mine.ini --json").out, 0, NULL);
    assert_int_equal(json_unpack(root, "{s[{}{s{s{sF ss}!}}]}", "devices",
                                 "figures", "compute.units", "number", &number,
                                 "origin", &origin),
                     0);
    assert_near(number, 8, 0);
    assert_string_equal(origin, "assumed");
    json_decref(root);
}

void test_catalogue(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            every_figure_has_a_source_and_only_two_gpus_were_measured),
        cmocka_unit_test(peak_rates_are_near_the_published_ones),
        cmocka_unit_test(every_part_mixes_with_every_device),
        cmocka_unit_test(drivers_differ_in_what_they_overlap),
        cmocka_unit_test(the_list_has_devices_and_parts_within_a_screen_width),
        cmocka_unit_test(a_comparison_has_only_the_figures_that_differ),
    };

    RUN_TESTS(tally, tests);
}
