/* How far short of perfect a unit's overlap falls: between two of its parts,
 * and between the warps that hide each other's latency. */
#include "devices/calibrate/experiments.h"

#define STEPS 16 /* as in overlap.cl */

static void measure_mixes(struct bench *bench)
{
    static const char *const kernels[] = {
        "local_alone", "local_fma", "local_sine", "local_fp64", "l1_alone",
        "l1_fma",      "l1_sine",   "l1_fp64",    "sine_fma",   "fp64_fma"};

    FOR_ROWS (bench, kernel, kernels)
        if (bench->has_doubles || !strstr(*kernel, "fp64"))
            bench_report(
                bench,
                timing_warp_cycles(bench, (struct launch){.kernel = *kernel}) /
                    STEPS,
                "cycles/step", "kernel=%s", *kernel);
}

static void measure_chain(struct bench *bench, const char *kernel)
{
    static const cl_uint warp_counts[] = {1, 4, 8, 12, 16, 20, 24, 28, 32};

    FOR_ROWS (bench, warps, warp_counts) {
        struct launch launch = {kernel, bench->units, *warps * bench->warp,
                                .trips = 1};

        if (launch.group_size <= bench->max_group)
            bench_report(bench,
                         timing_trip_ns(bench, launch) * bench->cycles_per_ns /
                             STEPS,
                         "cycles", "kernel=%s warps=%u", kernel, *warps);
    }
}

void overlap_parts(struct bench *bench)
{
    static const cl_uint zeros[BENCH_NOTES];

    bench_build(bench, "overlap.cl", "");
    bench_write_notes(bench, zeros);
    measure_mixes(bench);
    measure_chain(bench, "fma_chain");
    measure_chain(bench, "local_chain");
}
