/* Reads the statements that say what a kernel does. */
#include "traces/reader.h"

#include <math.h>
#include <string.h>

/* The index of `text` among `words`. */
static unsigned choose(struct reader *reader, const char *what,
                       const char *text, const char *const *words)
{
    g_autofree char *known = NULL;

    for (unsigned i = 0; words[i]; i++)
        if (g_ascii_strcasecmp(text, words[i]) == 0)
            return i;
    known = g_strjoinv(", ", (char **)words);
    reader_fail(reader, "found %s%.80s; expected one of %s", what, text, known);
    return 0;
}

/* Measured sizes are averages, and need not be whole. */
static double parse_figure(struct reader *reader, const char *text)
{
    double value;

    if (quantity_parse(text, QUANTITY_SIZE, &value))
        return value;
    return reader_parse(reader, text, QUANTITY_NUMBER);
}

static void read_figures(struct reader *reader, const char *const *keys,
                         double *figures)
{
    for (; *keys; keys++, figures++) {
        const char *text = reader_option(reader, *keys);

        if (text)
            *figures = parse_figure(reader, text);
    }
}

static uint64_t read_count(struct reader *reader, const char *key)
{
    return (uint64_t)reader_quantity(reader, key, QUANTITY_COUNT, 0);
}

static uint32_t read_line_number(struct reader *reader)
{
    uint64_t line = read_count(reader, "line");

    return (uint32_t)MIN(line, UINT32_MAX);
}

/* Such as "fp32:8,exp:1". A bare number counts as fp32. False if absent. */
static bool read_classes(struct reader *reader, const char *key,
                         double classes[WORK_CLASSES])
{
    const char *given = reader_option(reader, key), *list = given;
    char item[READER_MAX_NAME_BYTES + 1];

    while (reader_next_item(reader, &list, item)) {
        char *count = item;
        unsigned class = strchr(item, ':')
                             ? choose(reader, "the class ", strsep(&count, ":"),
                                      work_class_words)
                             : WORK_FP32;

        classes[class] += reader_parse(reader, count, QUANTITY_NUMBER);
    }
    return given != NULL;
}

static void read_stretches(struct reader *reader, const char *key,
                           double stretches[WORK_STRETCHES])
{
    const char *list = reader_option(reader, key);
    char item[READER_MAX_NAME_BYTES + 1];
    unsigned count = 0;

    if (!list)
        return;
    for (; count < WORK_STRETCHES && reader_next_item(reader, &list, item);
         count++)
        stretches[count] = reader_parse(reader, item, QUANTITY_NUMBER);
    if (list || count < WORK_STRETCHES)
        reader_fail(reader, "%s= has another length; expected %d numbers", key,
                    WORK_STRETCHES);
}

static void add_profile(struct reader *reader, struct trace_profile *profile)
{
    struct trace *trace = reader->trace;

    profile->phases.first = trace->phases->len;
    profile->streams.first = trace->streams->len;
    reader->open_profile = trace->profiles->len;
    g_array_append_vals(trace->profiles, profile, 1);
}

void reader_read_profile(struct reader *reader)
{
    struct trace_profile profile = {0};

    profile.name =
        reader_bind(reader, READER_PROFILES, reader_word(reader, "a name"),
                    reader->trace->profiles->len);
    profile.groups = read_count(reader, "groups");
    profile.group_size = read_count(reader, "group-size");
    profile.sampled_groups = read_count(reader, "sampled");
    profile.registers = read_count(reader, "registers");
    profile.table_bytes = reader_size(reader, "tables");
    profile.spread = reader_quantity(reader, "spread", QUANTITY_NUMBER, 0);
    profile.depends_on_data = reader_has_word(reader, "data-dependent");
    read_stretches(reader, "load", profile.load);
    read_stretches(reader, "peak", profile.peak);
    add_profile(reader, &profile);
}

/* The latest profile, or one for the latest kernel if that came after it. */
static struct trace_profile *open_profile(struct reader *reader)
{
    struct trace *trace = reader->trace;
    struct trace_kernel *kernel;

    if (reader->open_profile != TRACE_NONE)
        return TRACE_AT(trace, profile, reader->open_profile);
    if (trace->kernels->len == 0) {
        reader_fail(reader, "a %s has no kernel; expected one before it",
                    reader->statement->verb);
        return NULL;
    }
    kernel = TRACE_AT(trace, kernel, trace->kernels->len - 1);
    if (kernel->time_ns >= 0 || kernel->group_time_ns >= 0)
        reader_fail(reader,
                    "kernel %s already has a time; expected a time or phases, "
                    "not both",
                    kernel->name);
    add_profile(reader, &(struct trace_profile){0});
    kernel->profile = reader->open_profile;
    return TRACE_AT(trace, profile, kernel->profile);
}

/* A phase that gives only totals is one chain, with no conflicts or reuse. */
static void read_work(struct reader *reader, struct trace_phase *phase)
{
    double *figures = phase->figures, ops;

    read_classes(reader, "ops", phase->ops);
    ops = work_total(phase->ops);
    if (!read_classes(reader, "chain", phase->chain))
        memcpy(phase->chain, phase->ops, sizeof phase->chain);
    figures[WORK_SLOWEST_OPS] = ops;
    figures[WORK_LOCAL_PASSES] = -1;
    read_figures(reader, work_figure_words, figures);
    if (figures[WORK_LOCAL_PASSES] < 0)
        figures[WORK_LOCAL_PASSES] =
            figures[WORK_LOCAL_BYTES] * WORK_LANES / WORK_ROW_BYTES;
    if (figures[WORK_IDLE] > 1)
        reader_fail(reader, "idle= is a share; expected 0 to 1");
}

static void check_description(struct reader *reader, struct trace_phase *phase)
{
    double *figures = phase->figures, ops = work_total(phase->ops);

    if (work_total(phase->chain) > ops || figures[WORK_SLOWEST_OPS] < ops)
        reader_fail(reader, "the counts contradict each other; expected "
                            "chain <= ops <= slowest");
}

void reader_read_phase(struct reader *reader)
{
    const char *fence = reader_option(reader, "barrier");
    struct trace_profile *profile = open_profile(reader);
    struct trace_phase phase = {.line = read_line_number(reader)};

    if (!profile)
        return;
    if (fence)
        phase.fence = WORK_BARRIER |
                      2 * choose(reader, "barrier=", fence, work_fence_words);
    phase.repeat = reader_quantity(reader, "repeat", QUANTITY_NUMBER, 1);
    read_work(reader, &phase);
    if (!profile->name)
        check_description(reader, &phase);
    profile->phases.count++;
    g_array_append_val(reader->trace->phases, phase);
}

/* Such as "4KiB:120,64KiB:3". A distance counts as the next of work.h's. */
static void read_reuse(struct reader *reader, double reuse[WORK_DISTANCES])
{
    const char *list = reader_option(reader, "reuse");
    char item[READER_MAX_NAME_BYTES + 1];

    while (reader_next_item(reader, &list, item)) {
        char *count = item;
        double bytes = reader_parse(reader, strsep(&count, ":"), QUANTITY_SIZE);
        int bin = 0;

        while (bin + 1 < WORK_DISTANCES && WORK_DISTANCE_BYTES(bin) < bytes)
            bin++;
        reuse[bin] += reader_parse(reader, count ? count : "", QUANTITY_NUMBER);
    }
}

void reader_read_stream(struct reader *reader)
{
    struct trace_profile *profile = open_profile(reader);
    struct trace_stream stream = {
        .direction = choose(reader, "", reader_word(reader, "a direction"),
                            work_direction_words)};
    double arg = reader_quantity(reader, "arg", QUANTITY_COUNT, TRACE_NONE);

    if (!profile)
        return;
    stream.arg = (uint32_t)fmin(arg, TRACE_NONE);
    stream.is_in_step = reader_has_word(reader, "in-step");
    stream.is_private = reader_has_word(reader, "private");
    read_figures(reader, work_traffic_words, stream.figures);
    read_reuse(reader, stream.reuse);
    profile->streams.count++;
    g_array_append_val(reader->trace->streams, stream);
}

void reader_read_width(struct reader *reader)
{
    static const char *const widths[WORK_WIDTHS + 1] = {"8", "16", "32", "64"};
    struct trace_profile *profile = open_profile(reader);
    unsigned index =
        choose(reader, "", reader_word(reader, "a number of lanes"), widths);

    if (profile)
        read_figures(reader, work_width_words, profile->widths[index]);
}

void reader_read_fault(struct reader *reader)
{
    struct trace *trace = reader->trace;
    struct trace_fault fault = {.line = read_line_number(reader)};

    fault.kernel =
        reader_find(reader, READER_KERNELS, reader_word(reader, "a kernel"));
    fault.kind =
        choose(reader, "", reader_word(reader, "a kind"), work_fault_words);
    fault.text = trace_intern(trace, reader_word(reader, "a text in quotes"));
    fault.file = trace_intern(trace, reader_option(reader, "file"));
    g_array_append_val(trace->faults, fault);
}
