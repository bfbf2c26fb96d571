/* What the rewrites share. */
#ifndef ANALYSIS_WHAT_IF_REWRITE_H
#define ANALYSIS_WHAT_IF_REWRITE_H

#include "analysis/what_if/what_if.h"

#define REWRITE_USUAL_KERNEL_QUEUES 4
#define REWRITE_MAX_KERNEL_QUEUES 32

/* What the user promises that the host leaves alone until a later wait. */
enum rewrite_promise {
    PROMISES_NOTHING,
    PROMISES_WRITES, /* the memory that writes send */
    PROMISES_ALL     /* and the memory that reads fill */
};

struct rewrite_value {
    enum rewrite_promise promise;
    uint32_t kernel_queues;
    char *kernel;
    double speed_up;
};

struct rewrite {
    struct trace *trace;
    const struct device *device;
    const struct rewrite_value *value;
    const bool *is_chosen;       /* by call */
    struct what_if_study *study; /* or NULL */
    struct what_if_log log;
    bool has_changed;
};

/* Notes an edit, in the words of a finding_form's message. */
void rewrite_note(struct rewrite *rewrite, const char *message, uint32_t call,
                  uint32_t other);

/* A new call, of the same thread and line as another. */
struct trace_call rewrite_call_beside(const struct trace_call *neighbour,
                                      enum trace_op op, uint32_t queue);

/* By call: whether it is at one of the places; all are if that is NULL. Fails
 * if `error` is given and a place has no call. */
bool *rewrite_choose_calls(const struct trace *trace, char **places,
                           GError **error);

bool rewrite_pinned(struct rewrite *rewrite, GError **error);
bool rewrite_faster(struct rewrite *rewrite, GError **error);
bool rewrite_swap_barriers(struct rewrite *rewrite, GError **error);
bool rewrite_swap_markers(struct rewrite *rewrite, GError **error);
bool rewrite_fewer_waits(struct rewrite *rewrite, GError **error);
bool rewrite_markers(struct rewrite *rewrite, GError **error);
bool rewrite_out_of_order(struct rewrite *rewrite, GError **error);
bool rewrite_more_queues(struct rewrite *rewrite, GError **error);

#endif
