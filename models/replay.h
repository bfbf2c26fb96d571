/* What a call costs, if the trace brings measurements of its own.
 *
 * A device file describes OpenCL's driver, so a CUDA trace says what its calls,
 * latencies and copies took. Each is scaled by the model's figure for the
 * target over its figure for the machine of the recording, the basis. With any
 * other trace these functions give the model's figures as they are. */
#ifndef MODELS_REPLAY_H
#define MODELS_REPLAY_H

#include "models/latency.h"
#include "models/launches.h"

/* The DEVICE that an import named, or NULL. A file that has gone is taken to
 * have moved with the trace. The caller frees it. */
char *replay_machine(const struct trace *trace);

/* Fills in the basis and the copies' times, for launches_new. */
bool replay_find_basis(struct launches *launches, GError **error);

double replay_call_ns(const struct launches *launches,
                      const struct trace_call *call);

/* From a command's turn to its engine, after a prerequisite in that lane.
 * `latency` is the model's, on the target. */
double replay_latency_ns(const struct launches *launches,
                         const struct trace_call *call,
                         const struct latency *latency,
                         enum latency_lane after);

double replay_signal_ns(const struct launches *launches,
                        const struct trace_call *call);

double replay_wake_ns(const struct launches *launches);

/* `plan` is the model's, on the target. */
struct copy_plan replay_copy(const struct launches *launches, uint32_t call,
                             struct copy_plan plan);

/* What a launch of LAUNCH_BY_WAVES takes if its limit is whichever the target
 * helps most, or with `is_most` whichever it helps least. */
double replay_bound_ns(const struct launches *launches, uint32_t call,
                       bool is_most);

#endif
