/* cpsim-calibrate: runs microbenchmarks on an OpenCL device and prints CSV. It
 * needs nothing of the simulator, so it also builds on a bare GPU node. */
#include "devices/calibrate/experiments.h"
#include "traces/options.h"

#include <errno.h>
#include <stdio.h>

static const struct experiment {
    const char *name;
    void (*run)(struct bench *bench);
} experiments[] = {
    {"arithmetic", operations_arithmetic},
    {"native", operations_native},
    {"functions", operations_functions},
    {"mixes", operations_mixes},
    {"overlap", overlap_parts},
    {"branches", operations_branches},
    {"local", patterns_local},
    {"local-atomics", patterns_local_atomics},
    {"l1", patterns_l1},
    {"l1-capacity", chase_l1_capacity},
    {"constant-argument", readonly_constant_argument},
    {"constant-table", readonly_constant_table},
    {"images", readonly_images},
    {"image-writes", readonly_image_writes},
    {"latency", chase_latency},
    {"l2-capacity", traffic_l2_capacity},
    {"l2-requests", traffic_l2_requests},
    {"write-merging", traffic_write_merging},
    {"dram-streams", traffic_streams},
    {"dram-random", traffic_random},
    {"dram-strides", traffic_strides},
    {"dram-in-flight", traffic_in_flight},
    {"dispatch", groups_dispatch},
    {"barriers", groups_barriers},
    {"tiny-kernels", groups_tiny},
    {"default-group", groups_default_size},
    {"global-atomics", atomics_global},
};

struct request {
    char *device, *binaries_folder;
    gboolean is_quick;
    GStrv names;
    int device_number;
};

static bool check_names(char **names, GError **error)
{
    const char *known[G_N_ELEMENTS(experiments) + 1] = {0};
    g_autofree char *list = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(experiments); i++)
        known[i] = experiments[i].name;
    while (*names && g_strv_contains(known, *names))
        names++;
    list = g_strjoinv(", ", (char **)known);
    return !*names ||
           MISUSE(error, "no experiment is called \"%s\"; expected one of %s",
                  *names, list);
}

static bool prepare(struct request *request, GError **error)
{
    const char *folder = request->binaries_folder;
    gint64 number = -1;

    if (request->device && !g_ascii_string_to_signed(request->device, 10, 0,
                                                     G_MAXINT, &number, NULL))
        return MISUSE(error, "--device is \"%s\"; expected a number from 0",
                      request->device);
    request->device_number = (int)number;
    if (!check_names(request->names, error))
        return false;
    return !folder || g_mkdir_with_parents(folder, 0777) == 0 ||
           FAIL(error, "cannot create %s: %s", folder, g_strerror(errno));
}

static void print_device(struct bench *bench)
{
    puts("experiment,setting,value,unit");
    bench->experiment = "device";
    bench_report(bench, bench->units, "units", "%s", bench->name);
    bench_report(bench, bench->cycles_per_ns * 1e3, "MHz", "clock");
    bench_report(bench, bench->warp, "lanes", "warp");
}

/* Time on a GPU node is dear, so one failure does not stop the rest. */
static int run_experiments(struct bench *bench, const char *const *names)
{
    int status = 0;

    print_device(bench);
    for (size_t i = 0; i < G_N_ELEMENTS(experiments); i++) {
        if (*names && !g_strv_contains(names, experiments[i].name))
            continue;
        bench->experiment = experiments[i].name;
        timing_scramble(bench);
        experiments[i].run(bench);
        if (fflush(stdout) != 0 && !bench->error)
            (void)FAIL(&bench->error, "cannot write the results: %s",
                       g_strerror(errno));
        if (bench->error) {
            g_prefix_error(&bench->error, "%s: ", bench->experiment);
            status = options_report(bench->error);
            g_clear_error(&bench->error);
        }
    }
    return status;
}

int main(int argc, char **argv)
{
    /* It lasts as long as the process. */
    static struct request request;
    const GOptionEntry entries[] = {
        {"device", 0, 0, G_OPTION_ARG_FILENAME, &request.device,
         "Measure this device, counted from 0, instead of the first GPU", "N"},
        {"quick", 0, 0, G_OPTION_ARG_NONE, &request.is_quick,
         "Only try each experiment, on little data", NULL},
        {"save-binaries", 0, 0, G_OPTION_ARG_FILENAME, &request.binaries_folder,
         "Save what the driver compiles, as DIR/EXPERIMENT.bin", "DIR"},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GError) error = NULL;
    struct bench bench = {0};
    int status;

    (void)argc;
    request.names = g_strdupv(argv);
    if (!options_parse("[EXPERIMENT...]",
                       "Runs microbenchmarks on an OpenCL device and prints "
                       "its figures as CSV.",
                       entries, false, &request.names, &error) ||
        !prepare(&request, &error))
        return options_report(error);
    bench.is_quick = request.is_quick;
    bench.binaries_folder = request.binaries_folder;
    bench_open(&bench, request.device_number);
    status = bench.error
                 ? options_report(bench.error)
                 : run_experiments(&bench, (const char *const *)request.names);
    bench_close(&bench);
    return status;
}
