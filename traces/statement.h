/* One line of a trace, split up: `label = verb word... key=value...`. */
#ifndef TRACES_STATEMENT_H
#define TRACES_STATEMENT_H

#include "traces/trace.h"

#define STATEMENT_MAX_PARTS 24

struct statement_part {
    const char *key; /* in lower case; NULL for a bare word */
    const char *value;
};

struct statement {
    const char *label; /* or NULL */
    const char *verb;  /* in lower case; NULL if the line is blank */
    struct statement_part *parts;
    unsigned part_count;
    uint32_t line;
    enum trace_op op; /* TRACE_OPS if the statement is no call */
    /* These spare a search for what the statement does not have. */
    uint64_t key_bits;
    uint32_t bare_parts; /* a bit for each part with no key */
    bool is_utf8;        /* but for a comment, which may be in any encoding */
};

/* `key` is not empty. Keys may share a bit. */
static inline uint64_t statement_key_bit(const char *key)
{
    return UINT64_C(1) << ((unsigned)(5 * key[0] + key[1]) % 64);
}

/* Words are short and mostly differ at once, which strcmp is slow to see. */
static inline bool statement_is_word(const char *text, const char *word)
{
    for (; *text == *word; text++, word++)
        if (*text == '\0')
            return true;
    return false;
}

/* Cuts `text` up in place, and points `statement` into it. Its `parts` must
 * have room for the most. Returns what is wrong with the line, or NULL. */
const char *statement_split(char *text, struct statement *statement);

#endif
