/* The device under test: builds the embedded kernels, times their launches and
 * prints the figures. The first failure stays in `error` and makes every later
 * call do nothing, so that an experiment need not check each step. */
#ifndef DEVICES_CALIBRATE_BENCH_H
#define DEVICES_CALIBRATE_BENCH_H

#include "traces/error.h"

#include <CL/cl.h>

#define KIB 1024U
#define MIB (1024 * KIB)

enum {
    BENCH_GROUP = 256,
    BENCH_NOTES = 4096,
    /* The accesses in one trip of a kernel that tests memory. */
    BENCH_ACCESSES = 16
};

struct bench {
    bool is_quick;
    const char *binaries_folder; /* NULL to save none */
    const char *experiment;      /* the first column of what is printed */
    GError *error;

    char name[256];
    cl_uint units, warp, max_group, max_local_bytes;
    cl_uint data_bytes; /* a power of two */
    double cycles_per_ns;
    bool has_doubles, has_images;

    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_mem data;  /* what the kernels work on */
    cl_mem notes; /* BENCH_NOTES words to or from the host */
    cl_mem sink;
    cl_uint serial;
};

/* Every kernel takes the parameters of KERNEL in common.cl, and may add one:
 * either local memory or `object`. */
struct launch {
    const char *kernel;
    cl_uint groups, group_size;
    cl_uint trips;
    cl_uint values[4]; /* a, b, c and d */
    cl_uint local_bytes;
    cl_mem object;
};

/* How many rows of a table to measure: in a quick run, only the first. */
static inline size_t bench_rows(const struct bench *bench, size_t count)
{
    return bench->is_quick ? 1 : count;
}

#define FOR_ROWS(bench, row, table)                                            \
    for (const __typeof__((table)[0]) *row = (table);                          \
         row < (table) + bench_rows(bench, G_N_ELEMENTS(table)); row++)

/* Devices count from 0 across platforms; a negative `number` means the first
 * GPU, or else the first device. Call bench_close even after a failure. */
void bench_open(struct bench *bench, int number);
void bench_close(struct bench *bench);

/* False if this call or an earlier one has failed. */
bool bench_check(struct bench *bench, cl_int status, const char *action);

/* Launches from now on come from the embedded `file`, if any, followed by
 * `more`. */
void bench_build(struct bench *bench, const char *file, const char *more);

void bench_write_notes(struct bench *bench, const cl_uint *words);
void bench_read_notes(struct bench *bench, cl_uint *words);

/* Prints a row whose setting is the formatted text. */
void bench_report(struct bench *bench, double value, const char *unit,
                  const char *setting, ...) G_GNUC_PRINTF(4, 5);

#endif
