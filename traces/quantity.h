/* Numbers with units, as people type them in traces and device files. */
#ifndef TRACES_QUANTITY_H
#define TRACES_QUANTITY_H

#include <stdbool.h>

enum quantity {
    QUANTITY_COUNT,     /* a whole number */
    QUANTITY_NUMBER,    /* no unit */
    QUANTITY_TIME,      /* in nanoseconds */
    QUANTITY_SIZE,      /* in whole bytes */
    QUANTITY_RATE,      /* in bytes per nanosecond, which is GB/s */
    QUANTITY_FREQUENCY, /* in cycles per nanosecond, which is GHz */
    QUANTITY_CYCLES
};

/* A double holds every whole number up to here, so no value may exceed it. */
#define QUANTITY_MAX 0x1p53

/* False unless all of `text` is a value from 0 to QUANTITY_MAX. */
bool quantity_parse(const char *text, enum quantity quantity, double *value);

/* The count that a text starts with. Returns its end, or NULL. */
const char *quantity_parse_count(const char *text, double *value);

/* Words to follow "expected" in a message. */
const char *quantity_expected(enum quantity quantity);

bool quantity_is_unit(const char *word);

struct quantity_text {
    char text[32];
};

/* Four significant digits, in the unit that suits. */
struct quantity_text quantity_format_time(double time_ns);

/* Exact, in the largest binary unit that divides it. */
struct quantity_text quantity_format_size(unsigned long long bytes);

#endif
