/* Replays a trace on a device. */
#ifndef SIM_SIM_H
#define SIM_SIM_H

#include "models/launches.h"
#include "traces/order.h"
#include "traces/timeline.h"

struct sim_input {
    const struct trace *trace;
    const struct order *order;
    const struct device *device; /* each device of the trace is one of these */
    const struct launches *launches;
    /* Keeps host threads from running ahead of the engines' dates. It is slower
     * and must give the same timeline, which makes it a test. */
    bool is_lock_step;
};

/* Fails on a deadlock, and says which calls wait for which. */
struct timeline *sim_run(const struct sim_input *input, GError **error);

/* sim_run in two steps. The first does without the launches, and any thread may
 * take it. The second frees `sim`. */
struct sim *sim_new(const struct sim_input *input);
struct timeline *sim_finish(struct sim *sim, const struct launches *launches,
                            GError **error);
void sim_free(struct sim *sim);

#endif
