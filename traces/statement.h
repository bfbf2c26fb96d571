/* One line of a trace, split up: `label = verb word... key=value...`. */
#ifndef TRACES_STATEMENT_H
#define TRACES_STATEMENT_H

#include <stdbool.h>
#include <stdint.h>

#define STATEMENT_MAX_PARTS 24

struct statement_part {
    const char *key; /* in lower case; NULL for a bare word */
    const char *value;
};

struct statement {
    const char *label; /* or NULL */
    const char *verb;  /* in lower case; NULL if the line is blank */
    struct statement_part parts[STATEMENT_MAX_PARTS];
    unsigned part_count;
    uint32_t line;
};

/* Cuts `text` up in place, and points `statement` into it. Returns what is
 * wrong with the line, or NULL. */
const char *statement_split(char *text, struct statement *statement);

#endif
