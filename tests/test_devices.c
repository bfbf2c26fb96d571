/* Device files and settings. */
#include "tests/support.h"

static const struct device *device_of(const char *words)
{
    return simulate(words, "")->device;
}

TEST(a_file_extends_another_from_its_own_folder)
{
    const struct device *device;

    succeed("mkdir -p family");
    write_file("family/base.ini",
               "extends = h200\ncompute.units = 10\ncopy.engines = 1\n");
    write_file("family/child.ini",
               "\ufeff; mine\r\nextends = \"base.ini\"\r\n[Compute]\r\n  units "
               "= 20 # more\r\n"
               "  clock: 1.5 GHz (Published: sheet (page 3); "
               "v2)\r\n[link]\r\nbandwidth=16GB/s");
    device = device_of("family/child.ini");
    assert_string_equal(device->name, "child.ini");
    assert_int_equal(device->compute.units, 20);
    assert_int_equal(device->copy_engines, 1);
    assert_near(device->host.launch_ns, 5470, 1e-9);
    assert_near(device->link.write_bytes_per_ns, 16, 0);
    assert_near(device->link.read_bytes_per_ns, 16, 0);
    assert_string_equal(device->settings[1].origin, "published");
    assert_string_equal(device->settings[1].source, "sheet (page 3); v2");
}

TEST(a_shown_device_is_a_device_file)
{
    succeed("cpsim devices h200 >shown.ini && cpsim devices shown.ini | cmp - "
            "shown.ini");
    assert_contains(read_file("shown.ini"), "4250GB/s");
    assert_contains(succeed("cpsim devices").out, "ideal");
}

TEST(every_figure_of_the_catalogue_has_a_source)
{
    static const char *const names[] = {"h100", "h200", "ideal"};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        for (const struct device_setting *setting =
                 device_of(names[i])->settings;
             setting->key; setting++)
            assert_string_not_equal(setting->source, "no source is given");
}

TEST(faults_in_a_file_name_their_line)
{
    static const char *const cases[][2] = {
        {"extends = h100\ncompute.unit = 3",
         "bad.ini:2: there is no key \"compute.unit\"; "
         "expected one of compute.units,"},
        {"extends = h100\nunits = 3", "bad.ini:2: there is no key \"units\""},
        {"extends = h100\n\n[compute]\nunits = 0",
         "bad.ini:4: compute.units is 0; expected 1 to"},
        {"extends = h100\nlink.bandwidth = 16",
         "bad.ini:2: link.bandwidth is \"16\"; expected a rate"},
        {"extends = h100\nlink.bandwidth = 16Gb/s", "expected a rate in bytes"},
        {"extends = h100\ndriver.out_of_order = on",
         "expected serial or overlap"},
        {"extends = h100\ncopy.engines = 1\ncopy.engines = 2",
         "bad.ini:3: copy.engines is set twice"},
        {"extends = h100\njust words", "bad.ini:2: cannot read this line"},
        {"copy.engines = 1\nextends = h100",
         "bad.ini:2: expected extends before any figure"},
        {"extends = h300",
         "bad.ini:1: there is no device \"h300\"; expected h100, h200, ideal"},
        {"extends = bad.ini", "files extend each other in a circle"},
        {"name =", "bad.ini:1: name is empty"},
        {"format = 2", "bad.ini:1: the file has format 2"},
        {"name = caf\xe9", "bad.ini:1: found another encoding"},
        {"compute.units = 1", "bad.ini: compute.clock is missing"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct run *run;

        write_file("bad.ini", cases[i][0]);
        run = try_simulate("bad.ini", "");
        assert_contains(run->error ? run->error->message : NULL, cases[i][1]);
    }
}

void test_devices(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_extends_another_from_its_own_folder),
        cmocka_unit_test(a_shown_device_is_a_device_file),
        cmocka_unit_test(every_figure_of_the_catalogue_has_a_source),
        cmocka_unit_test(faults_in_a_file_name_their_line),
    };

    RUN_TESTS(tally, tests);
}
