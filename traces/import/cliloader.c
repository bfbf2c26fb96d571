/* Pairs the lines on which calls enter and return, and converts the calls in
 * the order of entry. A first pass collects the device's times, which come long
 * after their calls, and measures what logging cost. */
#include "traces/import/cliloader.h"

#include "traces/import/cliloader_clock.h"
#include "traces/import/cliloader_log.h"
#include "traces/lines.h"
#include "traces/quantity.h"

#define TIMELINE "Device Timeline for "

struct pairing {
    struct log *log;
    struct log_clock clock;
    GQueue entered;    /* and not yet converted */
    GHashTable *inner; /* by thread: the call that it is in */
    bool has_calls, has_times, has_counters, is_open;
};

/* Moves past such as "TID = 7 ", if the text opens with that. */
static uint64_t take_number(const char **text, const char *key)
{
    uint64_t number = 0;
    char *end;

    if (g_str_has_prefix(*text, key)) {
        number = g_ascii_strtoull(*text + strlen(key), &end, 10);
        *text = end + strspn(end, " ");
    }
    return number;
}

/* Moves past the arrows and the date of a call's line. */
static int64_t take_date_ns(const char **text)
{
    uint64_t time_us;

    *text += strlen(">>>> ");
    time_us = take_number(text, "Time: ");
    return 1000 * (int64_t)MIN(time_us, (uint64_t)QUANTITY_MAX / 1000);
}

/* On standard error, the program's own output may come first on a line. */
static const char *find_arrows(const struct line *line)
{
    const char *entry = strstr(line->text, ">>>> ");

    return entry ? entry : strstr(line->text, "<<<< ");
}

static void read_timing(struct pairing *pairing, const struct line *line)
{
    const char *counter = log_find(line->text, "(enqueue ");
    struct log_timing timing = {
        (int64_t)log_number(counter, "(submit), "),
        (int64_t)log_number(counter, "(start), "),
        (uint64_t)MIN(log_number(line->text, "SLM="), UINT32_MAX)};

    if (log_find(counter, "(end)") && timing.start_ns >= 0 &&
        timing.end_ns >= timing.start_ns &&
        (double)(timing.end_ns - timing.start_ns) < QUANTITY_MAX)
        g_hash_table_insert(pairing->log->timings,
                            BUILDER_KEY(log_number(line->text, "(enqueue ")),
                            g_memdup2(&timing, sizeof timing));
}

static void survey(struct pairing *pairing, const struct line *line)
{
    const char *arrows = find_arrows(line), *text = arrows;

    if (arrows) {
        log_clock_measure(&pairing->clock, take_date_ns(&text), *arrows == '>');
    } else if (strstr(line->text, TIMELINE)) {
        pairing->clock.timings++;
        read_timing(pairing, line);
    }
}

static void free_logged(void *data)
{
    struct logged *call = data;

    g_free(call->function);
    g_free(call->given);
    g_free(call->result);
    g_free(call);
}

static void convert_head(struct pairing *pairing)
{
    struct logged *call = g_queue_pop_head(&pairing->entered);

    log_convert(pairing->log, call);
    free_logged(call);
}

static void leave(struct pairing *pairing, struct logged *seen)
{
    void *thread = BUILDER_KEY(seen->dates.thread);
    struct logged *call = g_hash_table_lookup(pairing->inner, thread);

    if (!call || strcmp(call->function, seen->function) != 0) {
        log_fail(pairing->log, seen,
                 "returns without having been entered; a program with several "
                 "threads needs cliloader's --tid");
        return;
    }
    call->result = g_steal_pointer(&seen->given);
    call->dates.returned_ns = seen->dates.returned_ns;
    g_hash_table_insert(pairing->inner, thread, call->outer);
    while ((call = g_queue_peek_head(&pairing->entered)) && call->result)
        convert_head(pairing);
}

static void read_call(struct pairing *pairing, const char *text, uint32_t line)
{
    struct logged *call = g_new0(struct logged, 1);
    bool is_entry = *text == '>';
    size_t bytes;

    pairing->has_calls = true;
    pairing->has_times |= g_str_has_prefix(text + strlen(">>>> "), "Time: ");
    call->dates.entered_ns = call->dates.returned_ns =
        log_clock_correct(&pairing->clock, take_date_ns(&text), is_entry);
    call->dates.thread = take_number(&text, "TID = ");
    call->dates.thread += take_number(&text, "TNum = ") << 32;
    bytes = strcspn(text, "(:; ");
    call->function = g_strndup(text, bytes);
    call->given = g_strdup(text + bytes);
    call->line = line;
    if (is_entry) {
        void *thread = BUILDER_KEY(call->dates.thread);

        pairing->has_counters |= log_find(text, "EnqueueCounter: ") != NULL;
        call->outer = g_hash_table_lookup(pairing->inner, thread);
        g_hash_table_insert(pairing->inner, thread, call);
        g_queue_push_tail(&pairing->entered, call);
    } else {
        leave(pairing, call);
        free_logged(call);
    }
}

static void read_line(struct pairing *pairing, const struct line *line)
{
    const char *text = find_arrows(line);

    if (!line->is_ended && !strstr(line->text, "-> CL_SUCCESS")) {
        pairing->is_open |= text != NULL;
    } else if (text && log_find(text, "cl")) {
        read_call(pairing, text, line->number);
    } else if (strstr(line->text, TIMELINE)) {
        pairing->clock.timings++;
    } else if (strstr(line->text, "CLIntercept") &&
               strstr(line->text, " is loading")) {
        if (pairing->has_calls)
            (void)FAIL(&pairing->log->error,
                       "%s:%u: a second process starts here; expected the log "
                       "of one, as cliloader's --appendpid gives",
                       pairing->log->builder.trace->path, line->number);
        pairing->is_open = true;
    } else if (strstr(line->text, "CLIntercept is shutting down")) {
        pairing->is_open = false;
    }
}

static void read_pass(struct pairing *pairing,
                      void (*read)(struct pairing *, const struct line *))
{
    struct log *log = pairing->log;
    g_autoptr(Lines) lines =
        log->error ? NULL
                   : lines_open(log->builder.trace->path, NULL, &log->error);
    struct line line;

    while (!log->error && lines_next(lines, &line, &log->error))
        read(pairing, &line);
    pairing->is_open |= lines && lines_were_truncated(lines);
}

static void conclude(struct pairing *pairing)
{
    struct log *log = pairing->log;
    struct trace *trace = log->builder.trace;

    trace->origin.tool = "cliloader";
    trace->is_recorded = true;
    trace->is_cut_short = pairing->is_open || pairing->entered.length > 0;
    while (pairing->entered.length > 0)
        convert_head(pairing);
    log_end_threads(log);
    builder_rebase_times(&log->builder, false);
    if (log->error)
        return;
    if (!pairing->has_calls)
        (void)FAIL(&log->error,
                   "%s: found neither JSON nor logged calls; expected a trace "
                   "of PyTorch's profiler or a call log of "
                   "cliloader. " CLILOADER_HOW,
                   trace->path);
    else if (!pairing->has_counters && g_hash_table_size(log->timings) > 0)
        (void)FAIL(&log->error,
                   "%s: its calls have no counters to match the device's times "
                   "to. " CLILOADER_HOW,
                   trace->path);
    else if (trace->queues->len == 0)
        (void)FAIL(&log->error,
                   "%s: none of its calls creates a command queue; expected "
                   "the log of a whole program",
                   trace->path);
    else if (!pairing->has_times)
        trace_add_note(trace,
                       "the host's own work, since the log was made without "
                       "CLI_CallLoggingElapsedTime=1",
                       1);
}

static int by_address(const void *one, const void *other,
                      void *data G_GNUC_UNUSED)
{
    return (one > other) - (one < other);
}

bool cliloader_read(struct trace *trace, GError **error)
{
    g_autoptr(GHashTable) inner = g_hash_table_new(NULL, NULL);
    g_autoptr(GTree) ranges = g_tree_new_full(by_address, NULL, NULL, g_free);
    g_autoptr(GArray) references = g_array_new(FALSE, FALSE, sizeof(int));
    struct log log = {.ranges = ranges, .references = references};
    struct pairing pairing = {&log, .inner = inner};
    const struct {
        GHashTable **table;
        GDestroyNotify free;
    } tables[] = {{&log.devices, NULL},
                  {&log.queues, NULL},
                  {&log.events, NULL},
                  {&log.buffers, NULL},
                  {&log.timings, g_free},
                  {&log.threads, g_free},
                  {&log.kernels, log_free_kernel},
                  {&log.maps, (GDestroyNotify)g_array_unref}};

    builder_init(&log.builder, trace);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        *tables[i].table =
            g_hash_table_new_full(NULL, NULL, NULL, tables[i].free);
    read_pass(&pairing, survey);
    log_clock_rewind(&pairing.clock);
    read_pass(&pairing, read_line);
    conclude(&pairing);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(*tables[i].table);
    builder_clear(&log.builder);
    if (log.error)
        g_propagate_error(error, log.error);
    return !log.error;
}
