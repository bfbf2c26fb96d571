/* Measures what the machine does, warp by warp. */
#ifndef TRACES_PROFILE_METER_H
#define TRACES_PROFILE_METER_H

#include "traces/profile/machine.h"

/* The sums over one work-group, in one block of memory that g_free frees. */
struct tally {
    /* By barrier, and then the end. A phase's `repeat` counts its passes. */
    struct trace_phase *phases;
    struct trace_stream *streams; /* by object and then by direction */
    /* For each width, WORK_ACTIVE holds the lanes that were issued. */
    double widths[WORK_WIDTHS][WORK_WIDTH_FIGURES];
    double active_lanes;
    double work, duration; /* by code_latency, to compare groups */
};

struct meter;

struct meter *meter_new(const struct machine *machine);
void meter_free(struct meter *meter);
struct streams *meter_streams(const struct meter *meter);

void meter_start_group(struct meter *meter);
struct tally *meter_end_group(struct meter *meter);

/* For an op that accesses memory, before meter_op. */
void meter_access(struct meter *meter, const struct wavefront *wavefront,
                  const struct code_op *op, uint64_t mask,
                  const uint64_t *addresses, unsigned bytes);
void meter_op(struct meter *meter, const struct wavefront *wavefront,
              const struct code_op *op, uint64_t mask);
void meter_copies(struct meter *meter, const struct wavefront *wavefront,
                  const struct code_edge *edge, uint64_t mask);
void meter_exit(struct meter *meter, const struct wavefront *wavefront,
                const struct code_block *block, uint64_t mask, uint64_t taken);
void meter_barrier(struct meter *meter, uint32_t barrier);

#endif
