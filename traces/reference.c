#include "traces/reference.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Changing the work outdates host.reference in every device file. */
enum {
    STEPS = 1 << 16,
    BYTES = 1 << 22,
    TRIALS = 31
};

/* Holds a value in a register, so that no compiler or option reshapes a loop.
 */
#define KEEP(value) __asm__ volatile("" : "+r"(value))

static void chain(char *memory G_GNUC_UNUSED)
{
    guint64 state = 1;

    for (int i = 0; i < STEPS; i++) {
        state = (state ^ state >> 29) * 0xbf58476d1ce4e5b9;
        KEEP(state);
    }
}

static void scan(char *memory)
{
    volatile float *values = (float *)memory;
    float sum = 0;

    for (int i = 0; i < STEPS; i++)
        values[i] = sum += 0.5F * values[STEPS + i];
}

static void copy(char *memory)
{
    memcpy(memory, memory + BYTES / 2, BYTES / 2);
    KEEP(memory);
}

static double cpu_ns(void)
{
    struct timespec time;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static int by_value(const void *a, const void *b)
{
    const double *one = a, *other = b;

    return (*one > *other) - (*one < *other);
}

static double median_ns(void (*work)(char *), char *memory)
{
    double times_ns[TRIALS];

    for (int i = 0; i < TRIALS; i++) {
        double start_ns = cpu_ns();

        work(memory);
        times_ns[i] = cpu_ns() - start_ns;
    }
    qsort(times_ns, TRIALS, sizeof *times_ns, by_value);
    return times_ns[TRIALS / 2];
}

/* Integers, floats and memory count alike in a geometric mean. */
double reference_ns(void)
{
    g_autofree char *memory = memset(g_malloc(BYTES), 0x3e, BYTES);

    return cbrt(median_ns(chain, memory) * median_ns(scan, memory) *
                median_ns(copy, memory));
}
