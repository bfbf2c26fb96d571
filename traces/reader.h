/* What the files of the trace reader share. Private to them.
 *
 * The first fault sticks, and the getters then return harmless values, so a
 * statement is read straight through and checked once. */
#ifndef TRACES_READER_H
#define TRACES_READER_H

#include "traces/quantity.h"
#include "traces/sharing.h"
#include "traces/statement.h"
#include "traces/trace.h"
#include "traces/words.h"

#define READER_MAX_NAME_BYTES 255

enum reader_namespace {
    READER_DEVICES,
    READER_QUEUES,
    READER_BUFFERS,
    READER_KERNELS,
    READER_PROFILES,
    READER_SITES,
    READER_THREADS,
    READER_EVENTS, /* these stand for labels, not for calls */
    READER_NAMESPACES
};

struct reader_thread {
    struct trace_call thinking; /* think time that awaits the next call */
    bool is_thinking;
};

/* A name that was looked up lately. Long traces use a few again and again. */
struct reader_recent {
    uint64_t letters; /* its bytes, if it has 8 at most */
    uint32_t index;
};

struct reader {
    struct trace *trace;
    GError *error;
    const struct statement *statement;
    uint32_t used_parts; /* a bit for each part that a getter took */
    GHashTable *names[READER_NAMESPACES];
    /* Each grows with its names: a hit reads one line of the cache, and a
     * search of `names` four. */
    struct reader_recent *recent[READER_NAMESPACES];
    unsigned recent_bits[READER_NAMESPACES];
    struct sharing shared_launches, shared_transfers;
    GArray *labelled;        /* by label: the last call that has it */
    GHashTable *early_names; /* used as NAME~N before any binding: the line */
    GArray *rebound;         /* by call: the last call with the same label */
    GArray *last_launches;   /* by kernel */
    GArray *threads;
    GHashTable *open_maps; /* by buffer: a GArray of calls */
    GHashTable *set_events;
    GArray *args; /* scratch */
    uint32_t thread;
    uint32_t open_profile; /* that takes the next phase, or TRACE_NONE */
    bool has_ended;
};

void reader_fail(struct reader *reader, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

/* The next bare word, which is required; `what` names it in a message. */
const char *reader_word(struct reader *reader, const char *what);
const char *reader_search_options(struct reader *reader, const char *key);

/* NULL if there is no such option. Most that are asked for are absent, which
 * for a constant key takes one instruction to see. */
static inline const char *reader_option(struct reader *reader, const char *key)
{
    return reader->statement->key_bits & statement_key_bit(key)
               ? reader_search_options(reader, key)
               : NULL;
}

/* The flags among `allowed` that the statement spells out. */
unsigned reader_flags(struct reader *reader, const struct words_flag *table,
                      unsigned allowed);
bool reader_has_word(struct reader *reader, const char *word);
void reader_refuse_leftovers(struct reader *reader);

double reader_parse(struct reader *reader, const char *text,
                    enum quantity quantity);

static inline double reader_quantity(struct reader *reader, const char *key,
                                     enum quantity quantity, double absent)
{
    const char *text = reader_option(reader, key);

    return text ? reader_parse(reader, text, quantity) : absent;
}

/* 0 if absent. */
static inline uint64_t reader_size(struct reader *reader, const char *key)
{
    return (uint64_t)reader_quantity(reader, key, QUANTITY_SIZE, 0);
}

static inline int64_t reader_parse_time(struct reader *reader, const char *text)
{
    double time_ns = reader_parse(reader, text, QUANTITY_TIME);
    int64_t whole_ns = (int64_t)time_ns;

    return whole_ns + (time_ns - (double)whole_ns >= 0.5);
}

/* TRACE_NO_TIME if absent. */
static inline int64_t reader_time(struct reader *reader, const char *key)
{
    const char *text = reader_option(reader, key);

    return text ? reader_parse_time(reader, text) : TRACE_NO_TIME;
}

/* Reads such as 16x16, with `rest` for the dimensions left out. False, with
 * `sizes` untouched, if absent. */
bool reader_dimensions(struct reader *reader, const char *key, uint64_t rest,
                       uint64_t sizes[3]);

/* Copies the next item of a comma-separated list and moves past it. *list is
 * NULL after the last one. */
bool reader_next_item(struct reader *reader, const char **list,
                      char item[READER_MAX_NAME_BYTES + 1]);

/* TRACE_NONE if the name is not bound. */
uint32_t reader_lookup(struct reader *reader, enum reader_namespace space,
                       const char *name);
/* The same, but an unbound name is a fault. */
uint32_t reader_find(struct reader *reader, enum reader_namespace space,
                     const char *name);
/* Fits a table of recent names to its namespace. */
void reader_size_recent(struct reader *reader, enum reader_namespace space);
/* Returns the trace's copy of the name. */
const char *reader_bind(struct reader *reader, enum reader_namespace space,
                        const char *name, uint32_t index);

/* read_statements.c */
void reader_run_statement(struct reader *reader,
                          const struct statement *statement);
/* For the outline's own statements. The end adds the syntax to any fault. */
void reader_begin_statement(struct reader *reader,
                            const struct statement *statement);
void reader_refuse_label(struct reader *reader);
void reader_end_statement(struct reader *reader, const char *syntax);

/* read_objects.c */
void reader_read_device(struct reader *reader);
void reader_read_queue(struct reader *reader);
void reader_read_buffer(struct reader *reader);
void reader_read_kernel(struct reader *reader);
void reader_read_site(struct reader *reader);
void reader_read_note(struct reader *reader);
void reader_read_origin(struct reader *reader);
/* Overrides whatever parts of `shape` the statement gives. */
void reader_read_shape(struct reader *reader, struct trace_shape *shape);

/* read_profiles.c */
void reader_read_profile(struct reader *reader);
void reader_read_phase(struct reader *reader);
void reader_read_stream(struct reader *reader);
void reader_read_width(struct reader *reader);
void reader_read_fault(struct reader *reader);

/* read_commands.c: each fills in call->detail. */
void reader_read_launch(struct reader *reader, struct trace_call *call);
void reader_read_transfer(struct reader *reader, struct trace_call *call);
void reader_read_freed(struct reader *reader, struct trace_call *call);

/* read_calls.c */
void reader_read_thread(struct reader *reader);
void reader_read_call(struct reader *reader, enum trace_op op);
void reader_end_calls(struct reader *reader);

#endif
