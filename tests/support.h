/* What the tests share. Each group runs in a scratch folder, the current
 * one. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "analysis/summary.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define EXAMPLES SOURCE_FOLDER "/traces/examples"
#define TEST_PROGRAMS SOURCE_FOLDER "/tests/programs"
#define US INT64_C(1000)
#define MS INT64_C(1000000)

#define TEST(name) static void name(void **state G_GNUC_UNUSED)

struct tally {
    int run, failed;
};

/* The body of each test_...() below. */
#define RUN_TESTS(tally, tests)                                                \
    ((tally)->run += (int)G_N_ELEMENTS(tests),                                 \
     (tally)->failed += cmocka_run_group_tests(tests, NULL, NULL))

void test_trace(struct tally *tally);
void test_devices(struct tally *tally);
void test_litmus(struct tally *tally);
void test_host(struct tally *tally);
void test_host_memory(struct tally *tally);
void test_copies(struct tally *tally);
void test_latencies(struct tally *tally);
void test_kernels(struct tally *tally);
void test_model(struct tally *tally);
void test_accuracy(struct tally *tally);
void test_oracle(struct tally *tally);
void test_waves(struct tally *tally);
void test_cli(struct tally *tally);
void test_mishaps(struct tally *tally);
void test_scale(struct tally *tally);
void test_formats(struct tally *tally);
void test_help(struct tally *tally);
void test_recorded_calls(struct tally *tally);
void test_recording(struct tally *tally);
void test_inputs(struct tally *tally);
void test_handover(struct tally *tally);
void test_values(struct tally *tally);
void test_faults(struct tally *tally);
void test_profiler(struct tally *tally);
void test_counts(struct tally *tally);
void test_real_programs(struct tally *tally);
void test_examples(struct tally *tally);
void test_calibrate(struct tally *tally);
void test_catalogue(struct tally *tally);
void test_derive(struct tally *tally);
void test_trust(struct tally *tally);
void test_call_sites(struct tally *tally);
void test_explain(struct tally *tally);
void test_check(struct tally *tally);
void test_what_if(struct tally *tally);
void test_advise(struct tally *tally);
void test_validate(struct tally *tally);
void test_applications(struct tally *tally);
void test_sweep(struct tally *tally);
void test_slurm(struct tally *tally);
void test_answers(struct tally *tally);
void test_figures(struct tally *tally);
void test_tables(struct tally *tally);
void test_report(struct tally *tally);
void test_import(struct tally *tally);
void test_replay(struct tally *tally);
void test_cliloader(struct tally *tally);
void test_export(struct tally *tally);

/* All that these functions return lasts until support_release. */
void support_release(void);

const char *format(const char *pattern, ...) G_GNUC_PRINTF(1, 2);
void write_file(const char *path, const char *text);
const char *read_file(const char *path);

#define assert_contains(text, part)                                            \
    do {                                                                       \
        const char *whole_ = (text), *part_ = (part);                          \
        if (!whole_ || !strstr(whole_, part_))                                 \
            fail_msg("no \"%s\" in:\n%s", part_, whole_ ? whole_ : "nothing"); \
    } while (0)

#define assert_near(value, expected, tolerance)                                \
    do {                                                                       \
        double value_ = (double)(value), expected_ = (double)(expected);       \
        if (!(ABS(value_ - expected_) <= (double)(tolerance)))                 \
            fail_msg("%s is %.3f, not %.3f", #value, value_, expected_);       \
    } while (0)

/* A run within the test's own process. */
struct run {
    struct trace *trace;
    struct device *device;
    struct order *order;
    struct launches *launches;
    struct timeline *timeline;
    struct summary *summary;
    GError *error;
};

/* A device with no overheads and round figures, for working times out by hand:
 * 4 units at 1 GHz, 10 GB/s each way, 100 GB/s of memory, overlapping
 * queues. */
#define PLAIN "plain.ini"

/* `device` is a name and then settings, parted by spaces. `text` lacks the
 * header. Only the first two may fail, and then set `error`. */
const struct run *try_simulate(const char *device, const char *text);
const struct run *simulate_lock_step(const char *device, const char *text);
const struct run *simulate(const char *device, const char *text);
const struct run *simulate_file(const char *device, const char *path);

const struct trace *read_trace(const char *path);
/* As the profiler prints them, one to a line. */
const char *faults_of(const struct trace *trace);

/* The first call with that label. */
const struct timeline_call *times_of(const struct run *run, const char *label);

struct outcome {
    int status; /* 128 + the signal, if one ended it */
    const char *out, *err;
};

/* With the build's programs on the PATH. */
struct outcome shell(const char *pattern, ...) G_GNUC_PRINTF(1, 2);
/* Fails the test unless the command succeeds. */
struct outcome succeed(const char *pattern, ...) G_GNUC_PRINTF(1, 2);

/* The rows, parted by ";", with "|" between columns. */
const char *query(const char *database, const char *sql);

#endif
