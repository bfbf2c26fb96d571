/* The outline of a trace file: its header, repeats and end. */
#include "traces/read.h"

#include "traces/feed.h"
#include "traces/reader.h"

#define MAX_REPEAT_DEPTH 32
#define MAX_REPEATED_STATEMENTS (3.0 * TRACE_MAX_CALLS)

/* A statement inside a repeat, kept to be read again. */
struct kept {
    struct statement statement; /* which owns its array of parts */
    uint64_t rounds;            /* of a `repeat` */
    uint32_t partner; /* a `repeat` and its `end` point at each other */
};

struct outline {
    struct reader reader;
    struct statement last; /* only its line, for faults at the end */
    GArray *kept;
    GStringChunk *kept_text;
    uint32_t open[MAX_REPEAT_DEPTH];
    double rounds[MAX_REPEAT_DEPTH + 1]; /* of a statement at each depth */
    double repeated_statements, repeated_calls;
    unsigned depth;
    bool has_header;
};

static bool is_verb(const struct statement *statement, const char *word)
{
    return statement_is_word(statement->verb, word);
}

static void unroll(struct outline *outline)
{
    uint64_t rounds_left[MAX_REPEAT_DEPTH] = {0};
    unsigned depth = 0;

    for (uint32_t i = 0; i < outline->kept->len && !outline->reader.error;
         i++) {
        const struct kept *kept = &g_array_index(outline->kept, struct kept, i);

        if (kept->partner == TRACE_NONE)
            reader_run_statement(&outline->reader, &kept->statement);
        else if (kept->partner > i && kept->rounds > 0)
            rounds_left[depth++] = kept->rounds;
        else if (kept->partner > i || --rounds_left[depth - 1] > 0)
            i = kept->partner;
        else
            depth--;
    }
    g_array_set_size(outline->kept, 0);
    g_string_chunk_clear(outline->kept_text);
}

static void open_repeat(struct outline *outline, struct kept *kept)
{
    struct reader *reader = &outline->reader;
    double rounds =
        reader_parse(reader, reader_word(reader, "a count"), QUANTITY_COUNT);

    reader_refuse_label(reader);
    reader_end_statement(reader, "N");
    if (outline->depth == MAX_REPEAT_DEPTH) {
        reader_fail(reader, "over the limit of %d nested repeats",
                    MAX_REPEAT_DEPTH);
        return;
    }
    kept->rounds = (uint64_t)rounds;
    outline->open[outline->depth] = outline->kept->len;
    outline->rounds[outline->depth + 1] =
        outline->rounds[outline->depth] * rounds;
    outline->depth++;
}

static void close_repeat(struct outline *outline, struct kept *kept)
{
    reader_refuse_label(&outline->reader);
    reader_end_statement(&outline->reader, "alone on its line");
    if (outline->depth == 0) {
        reader_fail(&outline->reader,
                    "\"end\" closes nothing; expected a repeat before it");
        return;
    }
    kept->partner = outline->open[--outline->depth];
    g_array_index(outline->kept, struct kept, kept->partner).partner =
        outline->kept->len;
}

static const char *keep_text(struct outline *outline, const char *text)
{
    return text ? g_string_chunk_insert(outline->kept_text, text) : NULL;
}

static struct statement copy_statement(struct outline *outline,
                                       struct statement statement)
{
    const struct statement_part *parts = statement.parts;

    statement.label = keep_text(outline, statement.label);
    statement.verb = keep_text(outline, statement.verb);
    statement.parts = g_new(struct statement_part, statement.part_count);
    for (unsigned i = 0; i < statement.part_count; i++)
        statement.parts[i] =
            (struct statement_part){keep_text(outline, parts[i].key),
                                    keep_text(outline, parts[i].value)};
    return statement;
}

static void clear_kept(void *kept)
{
    g_free(((struct kept *)kept)->statement.parts);
}

/* Counts before unrolling, so that an endless trace is refused at once. */
static void keep_statement(struct outline *outline,
                           const struct statement *statement)
{
    struct reader *reader = &outline->reader;
    struct kept kept = {.statement = copy_statement(outline, *statement),
                        .partner = TRACE_NONE};

    reader_begin_statement(reader, statement);
    outline->repeated_statements += outline->rounds[outline->depth];
    if (statement->op < TRACE_THINK)
        outline->repeated_calls += outline->rounds[outline->depth];
    if (outline->repeated_calls > TRACE_MAX_CALLS ||
        outline->repeated_statements > MAX_REPEATED_STATEMENTS)
        reader_fail(reader,
                    "the repeats take the trace over the limit of %d calls",
                    TRACE_MAX_CALLS);
    else if (is_verb(statement, "repeat"))
        open_repeat(outline, &kept);
    else if (is_verb(statement, "end"))
        close_repeat(outline, &kept);
    g_array_append_val(outline->kept, kept);
    if (outline->depth == 0)
        unroll(outline);
}

static void read_header(struct reader *reader, const char *problem)
{
    const struct statement *statement = reader->statement;
    double format;

    if (problem || statement->label || !is_verb(statement, "cpsim-trace") ||
        statement->part_count != 1 ||
        !quantity_parse(statement->parts[0].value, QUANTITY_COUNT, &format))
        reader_fail(reader,
                    "this is not a trace; expected \"cpsim-trace %d\" first. "
                    "\"cpsim import\" converts other tools' traces",
                    TRACE_FORMAT);
    else if (format != TRACE_FORMAT)
        reader_fail(reader,
                    "the trace has format %.0f; this cpsim reads format %d",
                    format, TRACE_FORMAT);
}

static void read_line(struct outline *outline, const struct feed_line *line)
{
    struct reader *reader = &outline->reader;
    const struct statement *statement = &line->statement;
    const char *problem = line->problem;

    reader_begin_statement(reader, statement);
    /* A recording that stops in mid-line may have lost digits. */
    if (!statement->verb || (!line->is_ended && reader->trace->is_cut_short &&
                             !is_verb(statement, "end-of-trace")))
        return;
    if (!outline->has_header)
        read_header(reader, problem);
    else if (problem || !statement->is_utf8)
        reader_fail(reader, "%s",
                    statement->is_utf8
                        ? problem
                        : "found another encoding; expected UTF-8 text");
    else if (reader->has_ended)
        reader_fail(reader,
                    "found \"%.80s\"; expected nothing after "
                    "end-of-trace",
                    statement->verb);
    else if (outline->depth ||
             (statement->op == TRACE_OPS &&
              (is_verb(statement, "repeat") || is_verb(statement, "end"))))
        keep_statement(outline, statement);
    else
        reader_run_statement(reader, statement);
    outline->has_header = true;
}

static void read_lines(struct outline *outline, struct lines *lines)
{
    struct reader *reader = &outline->reader;
    struct feed *feed = feed_open(lines);
    const struct feed_line *line;

    while (!reader->error && (line = feed_next(feed, &reader->error))) {
        outline->last.line = line->statement.line;
        read_line(outline, line);
    }
    feed_close(feed);
    reader_begin_statement(reader, &outline->last);
    if (lines_were_truncated(lines) && !reader->trace->is_recorded)
        reader_fail(reader, "the gzip data stops here; expected a whole file");
    if (!outline->has_header)
        reader_fail(reader, "the file is empty; expected \"cpsim-trace %d\"",
                    TRACE_FORMAT);
    if (outline->depth && !reader->error) {
        outline->last.line = g_array_index(outline->kept, struct kept,
                                           outline->open[outline->depth - 1])
                                 .statement.line;
        reader_fail(reader, "this repeat is left open; expected \"end\"");
    }
    if (!reader->error)
        reader_end_calls(reader);
}

static void open_outline(struct outline *outline, struct trace *trace)
{
    struct reader *reader = &outline->reader;

    *outline = (struct outline){.reader.trace = trace,
                                .reader.open_profile = TRACE_NONE,
                                .last.line = 1,
                                .rounds = {1}};
    outline->kept = g_array_new(FALSE, FALSE, sizeof(struct kept));
    g_array_set_clear_func(outline->kept, clear_kept);
    outline->kept_text = g_string_chunk_new(4096);
    for (int i = 0; i < READER_NAMESPACES; i++) {
        reader->names[i] = g_hash_table_new(g_str_hash, g_str_equal);
        reader_size_recent(reader, (enum reader_namespace)i);
    }
    reader->early_names = g_hash_table_new(g_str_hash, g_str_equal);
    reader->open_maps =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    reader->set_events = g_hash_table_new(NULL, NULL);
    reader->rebound = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    reader->labelled =
        g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint32_t)), 1);
    reader->last_launches = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    reader->threads = g_array_new(FALSE, TRUE, sizeof(struct reader_thread));
    reader->args = g_array_new(FALSE, TRUE, sizeof(struct trace_arg));
}

static void close_outline(struct outline *outline)
{
    struct reader *reader = &outline->reader;

    g_array_unref(outline->kept);
    g_string_chunk_free(outline->kept_text);
    for (int i = 0; i < READER_NAMESPACES; i++) {
        g_hash_table_unref(reader->names[i]);
        g_free(reader->recent[i]);
    }
    g_hash_table_unref(reader->early_names);
    g_hash_table_unref(reader->open_maps);
    g_hash_table_unref(reader->set_events);
    g_array_unref(reader->rebound);
    g_array_unref(reader->labelled);
    g_array_unref(reader->last_launches);
    g_array_unref(reader->threads);
    g_array_unref(reader->args);
}

static struct trace *read_file(const char *path, bool with_hash,
                               bool is_compact, GError **error)
{
    g_autoptr(GChecksum) checksum =
        with_hash ? g_checksum_new(G_CHECKSUM_SHA256) : NULL;
    g_autoptr(Lines) lines = lines_open(path, checksum, error);
    g_autoptr(Trace) trace = trace_new(path);
    struct outline outline;

    if (!lines)
        return NULL;
    trace->is_compact = is_compact;
    open_outline(&outline, trace);
    read_lines(&outline, lines);
    close_outline(&outline);
    if (outline.reader.error) {
        g_propagate_error(error, outline.reader.error);
        return NULL;
    }
    if (checksum)
        trace->sha256 = g_strdup(g_checksum_get_string(checksum));
    return g_steal_pointer(&trace);
}

struct trace *trace_read(const char *path, bool with_hash, GError **error)
{
    return read_file(path, with_hash, false, error);
}

struct trace *trace_read_compact(const char *path, bool with_hash,
                                 GError **error)
{
    return read_file(path, with_hash, true, error);
}
