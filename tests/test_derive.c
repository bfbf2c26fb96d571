/* From rows to a device file, with no device: cpsim calibrate --from. */
#include "devices/load.h"
#include "tests/support.h"

#define MEASURED SOURCE_FOLDER "/devices/calibrate/measured"
#define KIB 1024
#define MIB (1024 * KIB)

/* 4 units at 1 GHz with warps of 32. */
#define HEADER                                                                 \
    "experiment,setting,value,unit\n"                                          \
    "device,name,\"Toy (a, b)\",text\n"                                        \
    "device,units,4,units\ndevice,clock,1000,MHz\ndevice,warp,32,lanes\n"

#define assert_within(value, expected, share)                                  \
    assert_near(value, expected, (double)(expected) * (share))

static struct device *derive_path(const char *path)
{
    struct device *device;

    succeed("mkdir -p none && OCL_ICD_VENDORS=$PWD/none "
            "cpsim calibrate --from %s -o toy.ini",
            path);
    device = device_load("toy.ini", NULL);
    assert_non_null(device);
    return device;
}

static struct device *derive(const char *rows)
{
    write_file("toy.csv", format(HEADER "%s", rows));
    return derive_path("toy.csv");
}

/* As "origin: source". */
static const char *remark(const struct device *device, const char *key)
{
    const struct device_setting *setting = device->settings;

    while (setting->key && !g_str_equal(setting->key, key))
        setting++;
    assert_non_null(setting->key);
    return format("%s: %s", setting->origin, setting->source);
}

/* The expected figures were read off the same rows by eye. */
TEST(an_h100s_rows_give_its_kernel_figures)
{
    g_autoptr(Device) device = derive_path(MEASURED "/h100.csv");
    const struct device_compute *compute = &device->compute;
    const struct device_memory *memory = &device->memory;

    assert_string_equal(device->model, "NVIDIA H100 80GB HBM3");
    assert_int_equal(compute->lanes, 128);
    assert_int_equal(compute->fp64_lanes, 64);
    assert_int_equal(compute->special_lanes, 16);
    assert_int_equal(compute->operand_lanes, 256);
    assert_int_equal(compute->constant_cache_bytes, 2 * KIB);
    assert_int_equal(device->unit_cache.merged_lines, 16);
    assert_int_equal(memory->burst_bytes, 64);
    assert_true(device->unit_cache.holds_local);
    assert_within(compute->local_cycles, 25, 0.05);
    assert_within(compute->barrier_cycles, 10, 0.05);
    assert_within(compute->turnaround_cycles, 291, 0.1);
    assert_within(compute->overlap_loss, 0.14, 0.05);
    assert_within(device->routines.slots[WORK_POW - WORK_FIRST_ROUTINE], 97.6,
                  0.03);
    assert_within(device->unit_cache.bytes, 240 * KIB, 0.05);
    assert_within(memory->cache_bytes, 40 * MIB, 0.05);
    assert_within(memory->cache_latency_cycles, 279, 0.05);
    assert_within(memory->cache_write_bytes_per_ns, 5400, 0.05);
    assert_within(memory->bytes_per_ns, 3050, 0.03);
    assert_within(memory->latency_cycles, 700, 0.05);
    assert_within(device->link.read_bytes_per_ns, 55, 0.05);
    assert_contains(remark(device, "compute.lanes"), "measured: arithmetic");
}

TEST(an_h200s_rows_give_its_limits_and_its_policy)
{
    g_autoptr(Device) device = derive_path(MEASURED "/h200.csv");
    const struct device_compute *compute = &device->compute;

    assert_int_equal(compute->groups_per_unit, 32);
    assert_int_equal(compute->items_per_unit, 2048);
    assert_int_equal(compute->local_per_unit_bytes, 228 * KIB);
    assert_int_equal(compute->local_overhead_bytes, KIB);
    assert_int_equal(compute->concurrent_kernels, 128);
    assert_int_equal(device->processor.channels, 8);
    assert_int_equal(device->copy_engines, 2);
    assert_false(device->driver.overlaps);
    assert_false(device->driver.waits_for_flush);
    assert_within(compute->barrier_overlap_loss, 0.39, 0.05);
    assert_contains(read_file("toy.ini"), "# Driver: 580.178.04\n");
}

TEST(with_no_experiments_the_file_is_complete_and_says_what_it_assumes)
{
    g_autoptr(Device) device =
        derive("device,doubles,0,flag\ndevice,max-group,4096,items\n"
               "device,max-local,524288,B\n"
               "latency,problem,out of time,text\n"
               "barriers,items=32 groups=many,3,cycles/barrier\n");

    assert_string_equal(device->name, "toy");
    assert_string_equal(device->model, "Toy (a, b)");
    assert_string_equal(remark(device, "compute.fp64_lanes"),
                        "assumed: a typical figure; the device has no doubles");
    assert_contains(remark(device, "memory.latency"), "latency: out of time");
    assert_contains(remark(device, "compute.lanes"), "arithmetic was not run");
    assert_contains(remark(device, "compute.barrier"), "does not show it");
    /* The largest group must still fit a unit. */
    assert_int_equal(device->compute.items_per_unit, 4096);
    assert_int_equal(device->compute.local_per_unit_bytes, 512 * KIB);
}

TEST(the_policy_follows_from_what_overtook_a_long_kernel)
{
    g_autoptr(Device) device = derive("policy,finish-after-pause,0.9,kernels\n"
                                      "policy,between=nothing,0.01,kernels\n"
                                      "policy,between=marker,1.1,kernels\n");

    assert_true(device->driver.overlaps);
    assert_true(device->driver.marker_is_barrier);
    assert_true(device->driver.waits_for_flush);
}

TEST(engines_are_counted_by_the_pairs_that_overlap)
{
    const int times[][2] = {{200, 200}, {105, 195}, {105, 150}};

    for (size_t engines = 0; engines < G_N_ELEMENTS(times); engines++) {
        g_autoptr(Device) device = derive(
            format("pairs,pair=kernel+none take=least,100,ns\n"
                   "pairs,pair=pinned-write+none take=least,100,ns\n"
                   "pairs,pair=pinned-read+none take=least,100,ns\n"
                   "pairs,pair=kernel+pinned-write take=least,%d,ns\n"
                   "pairs,pair=pinned-write+pinned-read take=least,%d,ns\n",
                   times[engines][0], times[engines][1]));

        assert_int_equal(device->copy_engines, engines);
    }
}

/* exp takes 100 slots, of which 35 on 2 lanes take 17.5 cycles; the glue 0.5.
 */
TEST(few_fp64_lanes_are_not_counted_twice_in_a_routine)
{
    g_autoptr(Device) device =
        derive("arithmetic,op=fma type=float,124,lanes/cycle/unit\n"
               "arithmetic,op=fma type=double,2,lanes/cycle/unit\n"
               "functions,op=glue-alone type=double,2,lanes/cycle/unit\n"
               "functions,op=exp type=double,0.055556,lanes/cycle/unit\n");

    assert_near(device->routines.slots[WORK_EXP_64 - WORK_FIRST_ROUTINE], 100,
                0.1);
}

TEST(a_stray_point_does_not_move_the_edge_of_a_cache)
{
    const int rates[] = {900, 400, 400, 90, 400, 400, 100, 100, 100};
    g_autoptr(GString) rows = g_string_new(NULL);
    g_autoptr(Device) device = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++)
        g_string_append_printf(
            rows, "l2-capacity,reader=same footprint=%zuMiB,%d,GB/s\n", i + 1,
            rates[i]);
    device = derive(rows->str);
    assert_int_equal(device->memory.cache_bytes, 13 * MIB / 2);
}

TEST(absurd_rows_still_give_a_file_within_the_ranges)
{
    const char *const values[] = {"0", "-$3", "$3 * 1e30", "$3 * 1e-30",
                                  "$3 * rand() * 2"};
    g_autoptr(Device) slow =
        derive("arithmetic,op=fma type=float,0.2,lanes/cycle/unit\n");

    assert_int_equal(slow->compute.lanes, 1);
    assert_contains(remark(slow, "compute.lanes"),
                    "assumed: the nearest that the key takes to 0.2");
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        succeed("awk -F, -v OFS=, 'NR > 1 && $4 != \"text\" { $3 = %s } 1' "
                "%s >absurd.csv",
                values[i], MEASURED "/h200.csv");
        device_free(derive_path("absurd.csv"));
    }
}

TEST(rows_that_a_spreadsheet_saved_give_the_same_file)
{
    succeed(
        "mkdir -p clean saved && "
        "cpsim calibrate --from %s -o clean/gpu.ini && "
        "sed 's/[^,]*/\"&\"/g; s/$/\\r/; 1s/^/\\xef\\xbb\\xbf/' %s >saved.csv"
        " && cpsim calibrate --from saved.csv -o saved/gpu.ini",
        MEASURED "/h200.csv", MEASURED "/h200.csv");
    assert_string_equal(read_file("saved/gpu.ini"), read_file("clean/gpu.ini"));
}

TEST(several_files_give_the_median_of_each_row)
{
    static const int launches_ns[] = {9000, 4000, 5000};
    g_autoptr(Device) device = NULL;

    for (int i = 0; i < 3; i++)
        write_file(
            format("%d.csv", i),
            format(HEADER "calls,round=launch mode=plain timed=call1,%d,ns\n%s",
                   launches_ns[i], i == 1 ? "calls,reference,70,ns\n" : ""));
    device = derive_path("0.csv --from 1.csv --from 2.csv --rows all.csv");
    assert_near(device->host.launch_ns, 5000, 0);
    assert_near(device->host.reference_ns, 70, 0);
    assert_contains(read_file("all.csv"),
                    "call1,5000,ns\ncalls,reference,70,ns\n");
    succeed("cpsim calibrate --from 0.csv --from 1.csv --rows two.csv");
    assert_contains(read_file("two.csv"), "call1,6500,ns\n");
    assert_contains(shell("cpsim calibrate --from 0.csv --from " MEASURED
                          "/h200.csv -o x.ini")
                        .err,
                    "is of NVIDIA H200; expected Toy (a, b)");
}

TEST(what_a_cores_cache_adds_is_counted_up_to_its_size)
{
    g_autoptr(Device) device =
        derive("device,core-cache,2000000,B\n"
               "transfers,round=read.cold.blocking mode=plain size=1000000B "
               "timed=round,100000,ns\n"
               "transfers,round=read.cold.blocking mode=plain size=4000000B "
               "timed=round,400000,ns\n"
               "transfers,round=write.pageable+finish+read.pageable.blocking "
               "mode=plain size=1000000B timed=call3,150000,ns\n"
               "transfers,round=write.pageable+finish+read.pageable.blocking "
               "mode=plain size=4000000B timed=call3,500000,ns\n");

    assert_near(device->staging.evict_bytes_per_ns, 20, 0);
}

TEST(bad_rows_are_explained_and_the_old_file_stays)
{
    static const char *const cases[][2] = {
        {"", "bad.csv names no device"},
        {"format = 1\n", "bad.csv:1: expected the header"},
        {HEADER "a,b,1\n", "bad.csv:6: found 3 cells"},
        {HEADER "a,b,1,5,ns\n", "bad.csv:6: found 5 cells"},
        {HEADER "a,b,fast,ns\n", "bad.csv:6: the value is \"fast\""},
        {HEADER "a,b,nan,ns\n", "bad.csv:6: the value is \"nan\""},
    };

    write_file("old.ini", "old");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct outcome outcome;

        write_file("bad.csv", cases[i][0]);
        outcome = shell("cpsim calibrate --from bad.csv -o old.ini");
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, cases[i][1]);
        assert_string_equal(read_file("old.ini"), "old");
    }
}

void test_derive(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_h100s_rows_give_its_kernel_figures),
        cmocka_unit_test(an_h200s_rows_give_its_limits_and_its_policy),
        cmocka_unit_test(
            with_no_experiments_the_file_is_complete_and_says_what_it_assumes),
        cmocka_unit_test(the_policy_follows_from_what_overtook_a_long_kernel),
        cmocka_unit_test(engines_are_counted_by_the_pairs_that_overlap),
        cmocka_unit_test(few_fp64_lanes_are_not_counted_twice_in_a_routine),
        cmocka_unit_test(a_stray_point_does_not_move_the_edge_of_a_cache),
        cmocka_unit_test(absurd_rows_still_give_a_file_within_the_ranges),
        cmocka_unit_test(rows_that_a_spreadsheet_saved_give_the_same_file),
        cmocka_unit_test(several_files_give_the_median_of_each_row),
        cmocka_unit_test(what_a_cores_cache_adds_is_counted_up_to_its_size),
        cmocka_unit_test(bad_rows_are_explained_and_the_old_file_stays),
    };

    RUN_TESTS(tally, tests);
}
