/* The costs of calls, and the command processor's latencies. */
#include "devices/calibrate/rules.h"

#define PLAIN(round) "round=" round " mode=plain"
#define BACKLOG(round) "round=" round " mode=backlog"
#define PROFILED(round) "round=" round " mode=profiled"

double rules_calls_ns(const struct rows *rows, const char *words,
                      const char *timed)
{
    return rows_value(rows, "calls", NULL, "%s timed=%s", words, timed);
}

static double round_ns(const struct rows *rows, const char *words)
{
    return rules_calls_ns(rows, words, "round");
}

static double call_ns(const struct rows *rows, const char *words)
{
    return rules_calls_ns(rows, words, "call1");
}

static double excess_ns(double time_ns, double against_ns)
{
    return curve_at_least(0, time_ns - against_ns);
}

FIGURE(first_call)
{
    return call_ns(rows, rule->words);
}

FIGURE(second_call)
{
    return rules_calls_ns(rows, rule->words, "call2");
}

FIGURE(beyond_launch)
{
    return excess_ns(call_ns(rows, rule->words),
                     call_ns(rows, PLAIN("launch")));
}

FIGURE(for_each_of_eight)
{
    return beyond_launch(rows, rule) / 8;
}

FIGURE(foreign_event)
{
    return excess_ns(second_call(rows, rule), call_ns(rows, PLAIN("launch")));
}

FIGURE(profiling)
{
    return excess_ns(call_ns(rows, PROFILED("launch.event")),
                     call_ns(rows, PLAIN("launch.event")));
}

FIGURE(query)
{
    return rules_calls_ns(rows, PROFILED("launch.event+finish+query"),
                          "call3") /
           2;
}

FIGURE(wake)
{
    return excess_ns(rules_calls_ns(rows, PLAIN("launch+finish"), "call2"),
                     round_ns(rows, BACKLOG("launch")));
}

FIGURE(blocking)
{
    return excess_ns(round_ns(rows, PLAIN("read.blocking")),
                     round_ns(rows, PLAIN("read+finish")));
}

static double less_turnaround_ns(const struct rows *rows, double time_ns)
{
    return excess_ns(time_ns, fmax(0, rules_turnaround_ns(rows)));
}

FIGURE(launch_latency)
{
    return less_turnaround_ns(rows, round_ns(rows, BACKLOG("launch")));
}

/* Single reports alternate between two lengths, so this takes their mean. */
FIGURE(timing_overhead)
{
    return less_turnaround_ns(rows,
                              round_ns(rows, rule->words) -
                                  rules_calls_ns(rows, rule->words, "gap"));
}

FIGURE(idle_timing_overhead)
{
    return less_turnaround_ns(rows, rules_calls_ns(rows, rule->words, "event"));
}

FIGURE(beyond_backlog)
{
    return excess_ns(round_ns(rows, rule->words),
                     round_ns(rows, BACKLOG("launch")));
}

FIGURE(read_latency)
{
    return excess_ns(round_ns(rows, BACKLOG("read")), 0);
}

FIGURE(staged_read_latency)
{
    return excess_ns(
        rules_calls_ns(rows, PLAIN("read.pageable+finish"), "call2"),
        rules_calls_ns(rows, PLAIN("read+finish"), "call2"));
}

/* What a round of a long kernel and a read loses between the two. */
static double turns_ns(const struct rows *rows, const char *words)
{
    return excess_ns(round_ns(rows, words),
                     round_ns(rows, BACKLOG("launch.long")) +
                         read_latency(rows, NULL));
}

double rules_switch_ns(const struct rows *rows)
{
    return turns_ns(rows, BACKLOG("launch.long+read")) / 2;
}

FIGURE(switch_latency)
{
    return rules_switch_ns(rows);
}

FIGURE(worker_wake)
{
    return excess_ns(turns_ns(rows, PLAIN("launch.long+read.pageable")),
                     staged_read_latency(rows, rule) + rules_switch_ns(rows));
}

/* An empty kernel is over before the copy gets to the device. */
FIGURE(retire)
{
    g_autofree char *alone = g_strdup_printf(PLAIN("%s"), rule->words);
    g_autofree char *behind = g_strdup_printf(PLAIN("launch+%s"), rule->words);

    return excess_ns(rules_calls_ns(rows, behind, "call2"),
                     call_ns(rows, alone));
}

/* A thread that never waits keeps the lock for many calls on end, which
 * programs seldom do. */
FIGURE(handover)
{
    return excess_ns(round_ns(rows, "round=launch+finish mode=threaded"),
                     call_ns(rows, PLAIN("launch")) +
                         call_ns(rows, PLAIN("finish"))) /
           2;
}

/* Four threads that did not wait for each other would take a quarter. */
FIGURE(is_locked)
{
    double share = round_ns(rows, "round=launch mode=threaded") /
                   round_ns(rows, PLAIN("launch"));

    return isnan(share) ? share : share > 0.75;
}

static double event_ns(const struct rows *rows, const char *round,
                       const char *against)
{
    return excess_ns(
        rows_value(rows, "events", NULL, "round=%s timed=round", round),
        rows_value(rows, "events", NULL, "round=%s timed=round", against));
}

FIGURE(after_event)
{
    return event_ns(rows, rule->words, "launch+finish");
}

#define HELD_LAUNCH "user+launch.after+set+finish"

/* The driver's threads slow the calls of this experiment, so only the share is
 * taken from it. A driver that saves little does not put the work off. */
FIGURE(held_call)
{
    double share =
        rows_value(rows, "events", NULL, "round=" HELD_LAUNCH " timed=call2") /
        rows_value(rows, "events", NULL, "round=launch+finish timed=call1");

    return share > 0.75 ? 0 : share * call_ns(rows, PLAIN("launch"));
}

FIGURE(user_event)
{
    return excess_ns(after_event(rows, rule), fmax(0, held_call(rows, rule)));
}

FIGURE(callback_period)
{
    double slow_ns = rows_value(rows, "events", NULL,
                                "round=launch.slow+finish timed=round");
    double late_ns =
        event_ns(rows, "launch.slow.event+callback", "launch.slow+finish");

    return late_ns < slow_ns ? 0 : late_ns + slow_ns;
}

/* The calls that make a new buffer usable, against the buffer's size. */
static struct curve creation(const struct rows *rows, const char *round)
{
    struct curve times = rows_curve(rows, "buffers", NULL, "size",
                                    "round=%s timed=call1", round);
    double launch_ns =
        rows_value(rows, "buffers", NULL, "round=launch+finish timed=call1");

    for (size_t i = 0; i < times.count; i++)
        times.points[i].y = excess_ns(
            times.points[i].y + rows_value(rows, "buffers", NULL,
                                           "round=%s size=%.0fB timed=call2",
                                           round, times.points[i].x),
            launch_ns);
    return times;
}

#define PLAIN_BUFFER "create+launch.new+finish+free"
#define PINNED_BUFFER "create.pinned+map.new+unmap.new+finish+free"

FIGURE(smallest_creation)
{
    struct curve times = creation(rows, rule->words);

    return curve_first(&times).y;
}

FIGURE(allocation)
{
    struct curve times = creation(rows, PLAIN_BUFFER);

    return excess_ns(curve_last(&times).y, curve_first(&times).y);
}

FIGURE(pooled_size)
{
    struct curve times = creation(rows, PLAIN_BUFFER);
    double middle_ns = (curve_first(&times).y + curve_last(&times).y) / 2;
    double bytes = NAN;

    for (size_t i = 0; i < times.count && times.points[i].y <= middle_ns; i++)
        bytes = times.points[i].x;
    return bytes;
}

FIGURE(creation_rate)
{
    struct curve times = creation(rows, rule->words);

    return curve_slope(&times) > 0 ? 1 / curve_slope(&times) : NAN;
}

FIGURE(free_share)
{
    struct curve made = creation(rows, PLAIN_BUFFER);
    struct curve freed = rows_curve(rows, "buffers", NULL, "size",
                                    "round=%s timed=call4", PLAIN_BUFFER);

    return curve_at_most(1, curve_last(&freed).y / curve_last(&made).y);
}

/* Whether the third call takes most of a round that has a slow kernel. */
FIGURE(third_waits)
{
    double share =
        rows_value(rows, "buffers", NULL, "round=%s timed=call3", rule->words) /
        rows_value(rows, "buffers", NULL, "round=%s timed=round", rule->words);

    return isnan(share) ? share : share > 0.5;
}

#define CALLS(key, figure, words, how, typical)                                \
    RULE(key, figure, "calls", words, how, typical)
#define BUFFERS(key, figure, words, how, typical)                              \
    RULE(key, figure, "buffers", words, how, typical)

const struct rule rules_host[] = {
    CALLS("host.launch", first_call, PLAIN("launch"), "empty launches in a row",
          5000),
    CALLS("host.argument", for_each_of_eight, PLAIN("launch.buffers"),
          "a launch with eight buffers, less one with none", 300),
    CALLS("host.event", beyond_launch, PLAIN("launch.event"),
          "a launch with an event, less one without", 2000),
    CALLS("host.profiling", profiling, NULL,
          "a launch with an event in a profiling queue, less one in another",
          6000),
    CALLS("host.foreign_event", foreign_event,
          PLAIN("launch.event+launch.other.after"),
          "a launch that waits for another queue, less a plain one", 300),
    CALLS("host.marker", second_call, PLAIN("launch+marker"),
          "a marker after each launch", 2000),
    CALLS("host.barrier", second_call, PLAIN("launch+barrier"),
          "a barrier after each launch", 1000),
    CALLS("host.flush", second_call, PLAIN("launch+flush"),
          "a flush after each launch", 1000),
    CALLS("host.finish", first_call, PLAIN("finish"),
          "finishes of an idle queue", 2000),
    CALLS("host.other", first_call, PLAIN("argument"), "setting an argument",
          50),
    CALLS("host.query", query, NULL, "reading an event's start and end", 500),
    CALLS("host.copy", first_call, PLAIN("copy"), "small copies in a row",
          8000),
    CALLS("host.fill", first_call, PLAIN("fill"), "small fills in a row", 8000),
    CALLS("host.read", first_call, PLAIN("read+finish"),
          "the call of a small pinned read", 4000),
    CALLS("host.staged_read", first_call, PLAIN("read.pageable+finish"),
          "the call of a small pageable read", 10000),
    CALLS("host.blocking", blocking, NULL,
          "a blocking read, less a read and a finish", 500),
    CALLS("host.retire", retire, "read.blocking",
          "a blocking read behind a launch, less one alone", 0),
    CALLS("staging.read_retire", retire, "read.pageable.blocking",
          "a blocking pageable read behind a launch, less one alone", 0),
    CALLS("staging.write_retire", retire, "write.pageable.blocking",
          "a blocking pageable write behind a launch, less one alone", 0),
    CALLS("host.reference", rules_row, "reference",
          "a fixed piece of work on the CPU", 0),
    RULE("host.core_cache", rules_row, "device", "core-cache",
         "the system's answer", 0x1p20),
    CALLS("host.wake", wake, NULL,
          "a finish after a launch, less the launch in a backlog", 4000),
    CALLS("host.handover", handover, NULL,
          "launches and finishes from four threads, less their own cost", 4000),
    CALLS("driver.calls", is_locked, NULL,
          "whether four threads launch faster than one", true),
    RULE("driver.blocking", is_locked, .how = "as driver.calls"),
    CALLS("processor.launch_latency", launch_latency, NULL,
          "each empty kernel in a backlog, less one turnaround", 2000),
    CALLS("processor.signal_latency", beyond_backlog, BACKLOG("launch.event"),
          "what an event adds in a backlog", 2000),
    CALLS("processor.marker_latency", beyond_backlog, BACKLOG("launch+marker"),
          "what a marker adds in a backlog", 2000),
    CALLS("processor.timestamp_latency", rules_row,
          "round=launch.event mode=profiled-backlog timed=gap",
          "the gap between profiled kernels in a backlog", 1000),
    CALLS("processor.read_latency", read_latency, NULL,
          "each small pinned read in a backlog", 2000),
    CALLS("processor.switch_latency", switch_latency, NULL,
          "kernels and reads in turn, less each alone", 4000),
    CALLS("staging.wake", worker_wake, NULL,
          "kernels and pageable reads in turn, less each alone", 30000),
    CALLS("staging.read_latency", staged_read_latency, NULL,
          "a finish after a pageable read, less one after a pinned read", 3000),
    CALLS("driver.timing_overhead", timing_overhead,
          "round=launch.event mode=profiled-backlog",
          "what an empty kernel's event reports in a backlog", 4000),
    CALLS("driver.idle_timing_overhead", idle_timing_overhead,
          PROFILED("launch.event+finish"),
          "what an empty kernel's event reports in an idle queue", 5000),
    RULE("host.user_event", user_event, "events", HELD_LAUNCH,
         "a kernel behind a user event, less one without", 20000),
    RULE("host.held", held_call, "events", NULL,
         "the call of a launch behind an unset user event", 0),
    RULE("host.callback", after_event, "events", "launch.event+callback",
         "a callback for an empty kernel, less a finish", 40000),
    RULE("driver.callback_period", callback_period, "events", NULL,
         "when a callback comes for a kernel of 1 ms", 0),
    ASSUMED("driver.calls_on_end", 11,
            "on an H200, threads that made blocking reads kept the lock for 5 "
            "to 60 calls"),
    ASSUMED("driver.callback_watch", 50000,
            "on an H200, callbacks after 45 us are often late, and after 225 "
            "us always"),
    BUFFERS("host.buffer", smallest_creation, PLAIN_BUFFER,
            "creating and first using a small buffer", 2500),
    BUFFERS("host.allocate", allocation, NULL,
            "creating and first using a large buffer, less a small one", 30000),
    BUFFERS("host.pooled_size", pooled_size, NULL,
            "buffers up to here are made quickly", 0x1p21),
    BUFFERS("host.pin", smallest_creation, PINNED_BUFFER,
            "creating and mapping a small pinned buffer", 500000),
    BUFFERS("host.pin_rate", creation_rate, PINNED_BUFFER,
            "creating and mapping pinned buffers, by size", 2),
    BUFFERS("host.adopt", smallest_creation,
            "create.adopted+launch.new+finish+free",
            "creating and first using a buffer over host memory", 70000),
    BUFFERS("host.adopt_rate", creation_rate,
            "create.adopted+launch.new+finish+free",
            "buffers over host memory, by size", 20),
    BUFFERS("host.free_share", free_share, NULL,
            "releasing a large buffer, against making it", 0.5),
    BUFFERS("driver.free", third_waits, "create+launch.slow.new+free+finish",
            "whether releasing a buffer waits for its kernel", false),
    BUFFERS(
        "driver.first_use", third_waits,
        "create.filled+launch.slow+launch.new+finish+free",
        "whether the first launch on host data waits for the kernel before it",
        true),
    {0}};
