/* The combinations of rewrites that advice is made of, and which of them are
 * worth telling. */
#ifndef SIM_CLI_ADVICE_RECIPES_H
#define SIM_CLI_ADVICE_RECIPES_H

#include "sim/cli/advice.h"

/* A larger change must gain this much more than a smaller one. */
#define WORTH_MORE 1.03

/* A recipe takes at most one choice from each axis. Later choices
 * ask for more of the programmer. */
enum axis {
    AXIS_MEMORY,
    AXIS_WAITS,
    AXIS_QUEUES,
    AXES
};

struct choice {
    const char *what_if, *summary, *condition;
    bool needs_overlap; /* within an out-of-order queue */
};

#define WAIT_CHOICES 4
#define QUEUE_CHOICES 7
#define FIRST_MORE_QUEUES 3

/* Choice 0 changes nothing. */
extern const struct choice *const recipe_choices[AXES];

struct recipe {
    unsigned choices[AXES];
    const char *places; /* or NULL for everywhere */
};

struct trial {
    struct recipe recipe; /* its places are only to be compared with NULL */
    struct advice_item *item;
    int64_t gain_ns;
};

/* With no edits and no time yet. The recipe has made `draft` of `trace`. */
struct advice_item *recipe_new_item(struct recipe recipe,
                                    const struct trace *trace,
                                    const struct trace *draft);
void recipe_free_item(void *data);

/* Moves the items of the trials into `items`, best first, or frees them. */
void recipe_rank(const GArray *trials, GPtrArray *items);

#endif
