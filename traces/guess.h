/* The search for what a mistyped name was meant to be. */
#ifndef TRACES_GUESS_H
#define TRACES_GUESS_H

#include <stddef.h>

struct guess {
    const char *typed;
    const char *best; /* NULL while no name is near */
    size_t distance;
};

/* Considers `name`, which users may also type as `alias`. */
void guess_try(struct guess *guess, const char *name, const char *alias);

#endif
