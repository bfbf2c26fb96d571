/* What calls cost the host and the command processor, and how fast bytes move.
 */
#include "devices/calibrate/experiments.h"
#include "devices/calibrate/steps.h"
#include "traces/reference.h"

enum {
    PASSES = 15
};

/* A round, at each size from `least` to `most` in steps of a factor. */
struct plan {
    const char *description;
    enum steps_mode mode;
    size_t least_bytes, most_bytes, factor;
};

struct tally {
    struct steps_round round;
    struct curve total, reported, gap, calls[STEPS_MOST];
};

#define ONCE(description, mode)                                                \
    {                                                                          \
        description, STEPS_##mode, KIB, KIB, 2                                 \
    }
#define SIZES(description, mode, least, most, factor)                          \
    {                                                                          \
        description, STEPS_##mode, (size_t)(least), (size_t)(most), factor     \
    }

static GArray *list_rounds(const struct bench *bench, const struct plan *plans,
                           size_t count)
{
    GArray *tallies = g_array_new(FALSE, TRUE, sizeof(struct tally));

    for (const struct plan *plan = plans; plan < plans + count; plan++) {
        size_t limit_bytes =
            wall_largest_bytes(bench) *
            (plan->most_bytes > WALL_LARGEST_BYTES ? STEPS_PIECES : 1);

        for (size_t bytes = plan->least_bytes;
             bytes <= MIN(plan->most_bytes, limit_bytes);
             bytes *= plan->factor) {
            struct tally tally = {
                .round = {plan->description, plan->mode, bytes}};

            g_array_append_val(tallies, tally);
        }
    }
    return tallies;
}

static void add_trial(struct steps *steps, struct tally *tally)
{
    struct steps_times times = steps_time(steps, &tally->round);

    curve_add(&tally->total, 0, times.total_ns);
    curve_add(&tally->reported, 0, times.reported_ns);
    curve_add(&tally->gap, 0, times.gap_ns);
    for (size_t i = 0; i < times.count; i++)
        curve_add(&tally->calls[i], 0, times.call_ns[i]);
}

static void report(struct bench *bench, const struct tally *tally)
{
    static const char *const modes[] = {"plain", "backlog", "profiled",
                                        "profiled-backlog", "threaded"};
    const struct steps_round *round = &tally->round;
    g_autofree char *words =
        g_strdup_printf("round=%s mode=%s size=%zuB", round->description,
                        modes[round->mode], round->bytes);
    bool is_of_host =
        round->mode == STEPS_PLAIN || round->mode == STEPS_PROFILED;

    bench_report(bench, curve_median(&tally->total), "ns", "%s timed=round",
                 words);
    bench_report(bench, curve_median(&tally->reported), "ns", "%s timed=event",
                 words);
    bench_report(bench, curve_median(&tally->gap), "ns", "%s timed=gap", words);
    for (int i = 0; is_of_host && i < STEPS_MOST; i++)
        bench_report(bench, curve_median(&tally->calls[i]), "ns",
                     "%s timed=call%d", words, i + 1);
}

/* A host's speed drifts, so each pass takes every round in turn. Passes stop
 * while there is time for another. */
static void run_plans(struct bench *bench, const struct plan *plans,
                      size_t count)
{
    g_auto(Wall) wall = wall_open(bench);
    g_autoptr(GArray) tallies = list_rounds(bench, plans, count);
    g_autofree struct steps *steps =
        steps_new(&wall, wall_largest_bytes(bench));

    for (size_t pass = 0; pass < bench_rows(bench, PASSES); pass++) {
        gint64 start_us = g_get_monotonic_time();

        for (guint i = 0; i < tallies->len && bench_is_in_time(bench); i++)
            add_trial(steps, &g_array_index(tallies, struct tally, i));
        if (bench->deadline_us &&
            3 * g_get_monotonic_time() - 2 * start_us > bench->deadline_us)
            break;
    }
    for (guint i = 0; i < tallies->len; i++)
        report(bench, &g_array_index(tallies, struct tally, i));
}

void host_calls(struct bench *bench)
{
    static const struct plan plans[] = {
        ONCE("launch", PLAIN),
        ONCE("launch.buffers", PLAIN),
        ONCE("launch.event", PLAIN),
        ONCE("launch.event", PROFILED),
        ONCE("launch.event+finish", PROFILED),
        ONCE("launch.event+finish+query", PROFILED),
        ONCE("launch.event+launch.other.after", PLAIN),
        ONCE("launch+marker", PLAIN),
        ONCE("launch+barrier", PLAIN),
        ONCE("launch+flush", PLAIN),
        ONCE("launch+finish", PLAIN),
        ONCE("finish", PLAIN),
        ONCE("argument", PLAIN),
        ONCE("copy", PLAIN),
        ONCE("fill", PLAIN),
        ONCE("read+finish", PLAIN),
        ONCE("read.blocking", PLAIN),
        ONCE("read.pageable+finish", PLAIN),
        ONCE("read.pageable.blocking", PLAIN),
        ONCE("write.pageable.blocking", PLAIN),
        ONCE("launch+read.blocking", PLAIN),
        ONCE("launch+read.pageable.blocking", PLAIN),
        ONCE("launch+write.pageable.blocking", PLAIN),
        ONCE("launch.long+read.pageable", PLAIN),
        ONCE("launch", BACKLOG),
        ONCE("launch.event", BACKLOG),
        ONCE("launch.event", PROFILED_BACKLOG),
        ONCE("launch+marker", BACKLOG),
        ONCE("launch.long", BACKLOG),
        ONCE("read", BACKLOG),
        ONCE("launch.long+read", BACKLOG)};
    /* These go apart, since a thread that has slept, as this one does while
     * they run, makes slower calls for milliseconds afterwards. */
    static const struct plan threaded[] = {ONCE("launch", THREADED),
                                           ONCE("launch+finish", THREADED)};

    run_plans(bench, plans, G_N_ELEMENTS(plans));
    run_plans(bench, threaded, G_N_ELEMENTS(threaded));
    bench_report(bench, reference_ns(), "ns", "reference");
}

void host_transfers(struct bench *bench)
{
    static const struct plan plans[] = {
        SIZES("write", BACKLOG, KIB, 256 * KIB, 4),
        SIZES("launch+write", BACKLOG, KIB, 256 * KIB, 4),
        SIZES("write.pageable", BACKLOG, KIB, 256 * KIB, 4),
        SIZES("write.pageable+finish", PLAIN, KIB, 256 * KIB, 4),
        SIZES("write+finish", PLAIN, KIB, 64 * MIB, 4),
        SIZES("read+finish", PLAIN, KIB, 64 * MIB, 4),
        SIZES("fill+finish", PLAIN, KIB, 64 * MIB, 4),
        SIZES("map+unmap+finish", PLAIN, 4 * KIB, 16 * MIB, 64),
        SIZES("touch+write+finish", PLAIN, 256 * KIB, MIB, 4),
        SIZES("write.pageable.blocking", PLAIN, 256 * KIB, 256 * KIB, 2),
        SIZES("write.pageable.blocking", PLAIN, 2 * MIB, 256 * MIB, 2),
        SIZES("write.cold.blocking", PLAIN, 2 * MIB, 16 * MIB, 2),
        SIZES("read.cold.blocking", PLAIN, MIB, 16 * MIB, 2),
        SIZES("write.pageable+finish+read.pageable.blocking", PLAIN, MIB,
              4 * MIB, 2),
        SIZES("write.cold.blocking.event", PROFILED, 4 * MIB, 4 * MIB, 2)};

    run_plans(bench, plans, G_N_ELEMENTS(plans));
}

void host_buffers(struct bench *bench)
{
    static const struct plan plans[] = {
        ONCE("launch+finish", PLAIN),
        SIZES("create+launch.new+finish+free", PLAIN, 256 * KIB, 8 * MIB, 2),
        ONCE("create+launch.slow.new+free+finish", PLAIN),
        ONCE("create.filled+launch.slow+launch.new+finish+free", PLAIN),
        SIZES("create.pinned+map.new+unmap.new+finish+free", PLAIN, 64 * KIB,
              4 * MIB, 64),
        SIZES("create.adopted+launch.new+finish+free", PLAIN, 64 * KIB, 4 * MIB,
              64)};

    run_plans(bench, plans, G_N_ELEMENTS(plans));
}

/* These wake a thread of the driver's, which can slow later calls. */
void host_events(struct bench *bench)
{
    static const struct plan plans[] = {
        ONCE("launch+finish", PLAIN),
        ONCE("user+launch.after+set+finish", PLAIN),
        ONCE("launch.event+callback", PLAIN), ONCE("launch.slow+finish", PLAIN),
        ONCE("launch.slow.event+callback", PLAIN)};

    run_plans(bench, plans, G_N_ELEMENTS(plans));
}
