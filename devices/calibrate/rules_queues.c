/* What may run at the same time: the driver's policy, channels and engines. */
#include "devices/calibrate/rules.h"
#include "devices/figures.h"

/* The row is near 0 if the device did not wait for a long kernel, and near 1 if
 * it did. */
static double waited(const struct rows *rows, const char *words)
{
    double kernels = rows_value(rows, "policy", NULL, "%s", words);

    return isnan(kernels) ? NAN : (double)(kernels > 0.5);
}

FIGURE(refuses_out_of_order)
{
    return rules_device(rows, "out-of-order") == 0 ? 0 : NAN;
}

FIGURE(overlaps)
{
    return 1 - waited(rows, "between=nothing");
}

FIGURE(marker_is_barrier)
{
    return overlaps(rows, rule) == 1 ? waited(rows, "between=marker") : NAN;
}

FIGURE(marker_if_serial)
{
    return overlaps(rows, rule) == 0 ? 0 : NAN;
}

FIGURE(waits_for_flush)
{
    return waited(rows, "finish-after-pause");
}

FIGURE(holds_lock)
{
    return waited(rows, "launch-beside-read");
}

/* The most queues whose kernels took no more turns than those of one queue. NAN
 * if the experiment stopped before it found a limit or reached its end. */
static double queues_at_once(const struct rows *rows, int depth)
{
    struct curve turns =
        rows_curve(rows, "concurrency", NULL, "queues", "each=%d", depth);
    double count = NAN;

    for (size_t i = 0; i < turns.count; i++)
        if (turns.points[i].y <= depth + 0.75)
            count = turns.points[i].x;
    return count < curve_last(&turns).x ||
                   count == DEVICE_MAX_CONCURRENT_KERNELS
               ? count
               : NAN;
}

FIGURE(concurrent_kernels)
{
    return queues_at_once(rows, 1);
}

FIGURE(channels)
{
    double count = queues_at_once(rows, 2);

    return count < queues_at_once(rows, 1) ? count : NAN;
}

FIGURE(unlimited_channels)
{
    return queues_at_once(rows, 2) >= queues_at_once(rows, 1)
               ? DEVICE_MAX_CONCURRENT_KERNELS
               : NAN;
}

/* The share of the shorter command that the longer one hides. */
static double hidden(const struct rows *rows, const char *one,
                     const char *other)
{
    const char *const pairs[][2] = {
        {one, "none"}, {other, "none"}, {one, other}};
    double times_ns[G_N_ELEMENTS(pairs)];

    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        times_ns[i] = rows_value(rows, "pairs", NULL, "pair=%s+%s take=least",
                                 pairs[i][0], pairs[i][1]);
    return (times_ns[0] + times_ns[1] - times_ns[2]) /
           fmin(times_ns[0], times_ns[1]);
}

/* Two copies slow each other even on two engines, so a little is enough. */
FIGURE(engines)
{
    double beside_kernel = hidden(rows, "kernel", "pinned-write");
    double both_ways = hidden(rows, "pinned-write", "pinned-read");

    if (isnan(beside_kernel + both_ways))
        return NAN;
    return beside_kernel < 0.5 ? 0 : both_ways < 0.2 ? 1 : 2;
}

const struct rule rules_queues[] = {
    RULE("driver.out_of_order", overlaps, "policy", NULL,
         "whether a short kernel overtakes a long one", false),
    RULE("driver.out_of_order", refuses_out_of_order, "device", NULL,
         "the driver has no out-of-order queues"),
    RULE("driver.marker", marker_is_barrier, "policy", NULL,
         "whether a short kernel overtakes a marker", false, "out-of-order"),
    RULE("driver.marker", marker_if_serial,
         .how = "it makes no difference while queues run serially"),
    RULE("driver.submit", waits_for_flush, "policy", NULL,
         "whether an unflushed kernel runs", false),
    RULE("driver.blocking", holds_lock, "policy", NULL,
         "whether a launch waits for another thread's blocking read", false),
    RULE("compute.concurrent_kernels", concurrent_kernels, "concurrency", NULL,
         "queues whose kernels take one turn", 16),
    RULE("processor.channels", channels, "concurrency", NULL,
         "queues whose pairs of kernels take two turns", 8),
    RULE("processor.channels", unlimited_channels,
         .how = "kernels run short of room before queues do"),
    RULE("copy.engines", engines, "pairs", NULL,
         "whether a write overlaps a kernel and a read", 1),
    ASSUMED("simulation.contention", true, "as on any real device"),
    {0}};
