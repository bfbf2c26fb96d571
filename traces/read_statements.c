/* Hands each statement to its reader, and says what was expected of it. */
#include "traces/guess.h"
#include "traces/reader.h"

#define COMMAND_TAIL " [after=EVENTS] [event] [at=SITE] [ran=START+LENGTH]"
#define EXTENT " [offset=SIZE] [bytes=SIZE | region=BYTESxROWSxSLICES]"
#define SHAPE " [groups=N | global=N] [group-size=N] [offset=N]"

static const char *const call_syntax[TRACE_OPS] = {
    [TRACE_LAUNCH] = "QUEUE KERNEL [args=LIST] [time=TIME] [profile=NAME]" SHAPE
        COMMAND_TAIL,
    [TRACE_WRITE] =
        "QUEUE BUFFER" EXTENT " [host=OFFSET] [pinned] [blocking]" COMMAND_TAIL,
    [TRACE_READ] =
        "QUEUE BUFFER" EXTENT " [host=OFFSET] [pinned] [blocking]" COMMAND_TAIL,
    [TRACE_COPY] = "QUEUE FROM TO" EXTENT " [to-offset=SIZE]" COMMAND_TAIL,
    [TRACE_FILL] = "QUEUE BUFFER" EXTENT " [pattern=SIZE]" COMMAND_TAIL,
    [TRACE_MAP] = "QUEUE BUFFER" EXTENT
                  " [for-read] [for-write] [discard] [blocking]" COMMAND_TAIL,
    [TRACE_UNMAP] = "QUEUE BUFFER [offset=SIZE]" COMMAND_TAIL,
    [TRACE_MIGRATE] = "QUEUE BUFFERS [to-host] [discard]" COMMAND_TAIL,
    [TRACE_OTHER] = "QUEUE [frees=BUFFERS] [blocking]" COMMAND_TAIL,
    [TRACE_MARKER] = "QUEUE" COMMAND_TAIL,
    [TRACE_BARRIER] = "QUEUE" COMMAND_TAIL,
    [TRACE_FLUSH] = "QUEUE",
    [TRACE_FINISH] = "QUEUE",
    [TRACE_RELEASE] = "QUEUE",
    [TRACE_WAIT] = "EVENT,EVENT...",
    [TRACE_POLL] = "EVENT,EVENT...",
    [TRACE_CALLBACK] = "EVENT",
    [TRACE_USER_EVENT] = "with \"NAME =\" before it",
    [TRACE_SET] = "USER-EVENT [failed]",
    [TRACE_CREATE] = "BUFFER",
    [TRACE_FREE] = "BUFFER",
    [TRACE_BUILD] = "TIME",
    [TRACE_THINK] = "TIME [calls=N] [queries=N] [from=NAMES]",
};

static void read_recorded(struct reader *reader)
{
    reader->trace->is_recorded = reader->trace->is_cut_short = true;
}

static void read_end_of_trace(struct reader *reader)
{
    reader->trace->is_cut_short = false;
    reader->has_ended = true;
}

static const struct verb {
    const char *word, *syntax;
    void (*read)(struct reader *reader);
} verbs[] = {
    {"thread", "NAME", reader_read_thread},
    {"queue", "NAME [out-of-order] [profiling] [device=NAME] [context=NAME]",
     reader_read_queue},
    {"buffer",
     "NAME size=SIZE [parent=BUFFER offset=SIZE] [image] [svm] [initialised] "
     "[read-only] [pinned] [use-host]",
     reader_read_buffer},
    {"kernel",
     "NAME [time=TIME | group-time=TIME]" SHAPE
     " [registers=N] [local=SIZE] [function=TEXT] [access=LETTERS]",
     reader_read_kernel},
    {"phase",
     "[ops=N] [chain=N] [slowest=N] [global=SIZE] [local=SIZE] "
     "[barrier=local|global] [repeat=N]",
     reader_read_phase},
    {"profile",
     "NAME [groups=N] [group-size=N] [sampled=N] [spread=N] [registers=N] "
     "[tables=SIZE] [data-dependent] [load=LIST peak=LIST]",
     reader_read_profile},
    {"traffic",
     "reads|writes|atomics [arg=N | private] [in-step] [FIGURE=N]... "
     "[reuse=LIST]",
     reader_read_stream},
    {"width", "LANES [active=N] [passes=N] [requests=N]", reader_read_width},
    {"fault", "KERNEL KIND [file=TEXT] [line=N] TEXT", reader_read_fault},
    {"device", "NAME [model=TEXT] [cpu] [units=N] [posed-as=TEXT]",
     reader_read_device},
    {"site", "NAME [file=TEXT] [line=N] [function=TEXT] [object=TEXT offset=N]",
     reader_read_site},
    {"unmodelled", "TEXT [count=N]", reader_read_note},
    {"imported", "TOOL [cuda] [no-buffers] [machine=DEVICE] [wake=TIME]",
     reader_read_origin},
    {"recorded", "alone on its line", read_recorded},
    {"end-of-trace", "alone on its line", read_end_of_trace},
};

/* For the first unused key or flag that is near one in `syntax`. */
static void suggest_word(GString *message, const struct reader *reader,
                         const char *syntax)
{
    g_auto(GStrv) words =
        g_regex_split_simple("[^-a-z]+|=[-a-z|]+", syntax, 0, 0);

    for (unsigned i = 0; i < reader->statement->part_count; i++) {
        const struct statement_part *part = &reader->statement->parts[i];
        struct guess guess = {.typed = part->key ? part->key : part->value};

        for (char **word = words; *word; word++)
            if (strlen(*word) > 1)
                guess_try(&guess, *word, *word);
        if (guess.best && guess.distance > 0 &&
            !(reader->used_parts & (1U << i))) {
            g_string_append_printf(message,
                                   "\n  did you mean %s for \"%.80s\"?",
                                   guess.best, guess.typed);
            return;
        }
    }
}

void reader_end_statement(struct reader *reader, const char *syntax)
{
    GString *message;

    reader_refuse_leftovers(reader);
    if (!reader->error)
        return;
    message = g_string_new(reader->error->message);
    g_string_append_printf(message, "\n  expected: %s %s",
                           reader->statement->verb, syntax);
    suggest_word(message, reader, syntax);
    g_free(reader->error->message);
    reader->error->message = g_string_free(message, FALSE);
}

static void refuse_verb(struct reader *reader)
{
    g_autoptr(GString) known = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
        g_string_append_printf(known, "%s, ", verbs[i].word);
    for (enum trace_op op = 0; op < TRACE_OPS; op++)
        g_string_append_printf(known, "%s, ", trace_op_word(op));
    reader_fail(reader, "\"%.80s\" is no statement; expected %srepeat or end",
                reader->statement->verb, known->str);
}

void reader_begin_statement(struct reader *reader,
                            const struct statement *statement)
{
    reader->statement = statement;
    reader->used_parts = 0;
}

void reader_refuse_label(struct reader *reader)
{
    if (reader->statement->label)
        reader_fail(reader, "only a call can have \"%.80s =\" before it",
                    reader->statement->label);
}

void reader_run_statement(struct reader *reader,
                          const struct statement *statement)
{
    enum trace_op op = statement->op;

    reader_begin_statement(reader, statement);
    if (op < TRACE_OPS) {
        reader_read_call(reader, op);
        reader_end_statement(reader, call_syntax[op]);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++) {
        if (statement_is_word(statement->verb, verbs[i].word)) {
            reader_refuse_label(reader);
            verbs[i].read(reader);
            reader_end_statement(reader, verbs[i].syntax);
            return;
        }
    }
    refuse_verb(reader);
}
