/* The figures of a GPU, its link to a host, and a driver. docs/keys.md explains
 * each. */
#ifndef DEVICES_FIGURES_H
#define DEVICES_FIGURES_H

#include "traces/work.h"

#include <glib.h>
#include <stdint.h>

#define DEVICE_MAX_COPY_ENGINES 16
#define DEVICE_MAX_CONCURRENT_KERNELS 256

struct device_compute {
    uint64_t units, simd_width, lanes, concurrent_kernels;
    uint64_t groups_per_unit, items_per_unit, registers_per_unit, register_step;
    uint64_t local_per_unit_bytes, local_overhead_bytes, local_width_bytes;
    uint64_t max_group_size, max_group_depth, max_local_bytes;
    double clock_ghz, dispatch_interval_ns;
    uint64_t logic_lanes, multiply_lanes, fp64_lanes, special_lanes,
        image_lanes, operand_lanes, load_lanes;
    double co_issue;
    double turnaround_cycles, turnaround_per_warp_cycles;
    uint64_t image_write_bytes;
    double op_cycles, int_cycles, fp64_cycles, special_cycles, branch_cycles;
    double local_cycles, pass_cycles, image_cycles;
    double constant_cycles, constant_pass_cycles, constant_miss_cycles;
    uint64_t constant_cache_bytes;
    double overlap_loss, barrier_overlap_loss, drain;
    double barrier_cycles, barrier_per_warp_cycles, barrier_release_cycles,
        global_fence_cycles;
};

struct device_routines {
    double slots[WORK_CLASSES - WORK_FIRST_ROUTINE];
    double step_cycles, fp64_share;
};

struct device_unit_cache {
    uint64_t bytes, least_bytes, read_width_bytes, write_width_bytes,
        merged_lines;
    double latency_cycles;
    bool holds_local;
};

struct device_memory {
    uint64_t bytes, max_allocation_bytes, constant_bytes;
    uint64_t cache_bytes, cache_line_bytes, burst_bytes, page_cost_bytes;
    double bytes_per_ns, fill_bytes_per_ns, one_way_gain;
    double latency_cycles, spread_cycles, queueing_cycles,
        queueing_spread_cycles;
    double cache_near, cache_far_cycles, cache_edge, cache_copies,
        cache_latency_cycles, cache_spread_cycles;
    double cache_bytes_per_ns, cache_write_bytes_per_ns, cache_requests_per_ns;
    double part_cost, atomics_per_ns, atomic_turn_ns;
};

struct device_processor {
    uint64_t channels;
    double launch_ns, write_ns, read_ns, inline_ns;
    double signal_ns, marker_ns, timestamp_ns, switch_ns;
};

struct device_link {
    double write_bytes_per_ns, read_bytes_per_ns, duplex;
    uint64_t inline_bytes;
    bool is_shared_memory;
};

struct device_staging {
    double write_bytes_per_ns, cached_bytes_per_ns, read_bytes_per_ns;
    double inline_bytes_per_ns, read_latency_ns, wake_ns, idle_wake_ns;
    double read_retire_ns, write_retire_ns, evict_bytes_per_ns;
    uint64_t threshold_bytes, chunk_bytes, cache_bytes;
};

struct device_buffers {
    uint64_t pooled_bytes;
    double call_ns, allocate_ns, pin_ns, adopt_ns, free_share;
    double pin_bytes_per_ns, adopt_bytes_per_ns;
};

struct device_host {
    double launch_ns, argument_ns;
    double write_ns, read_ns, staged_write_ns, staged_read_ns;
    double copy_ns, fill_ns, marker_ns, barrier_ns;
    double flush_ns, finish_ns, other_ns, query_ns;
    double event_ns, profiling_ns, foreign_event_ns, blocking_ns, retire_ns;
    double wake_ns, handover_ns, user_event_ns, held_ns;
    double callback_ns;
    double copy_bytes_per_ns, snoop_bytes_per_ns, touch_bytes_per_ns;
    double reference_ns;
    uint64_t core_cache_bytes;
    struct device_buffers buffers;
};

struct device_driver {
    bool overlaps, marker_is_barrier, waits_for_flush, has_lock, holds_lock,
        free_waits, first_use_waits;
    double callback_period_ns, callback_watch_ns, timing_overhead_ns,
        idle_timing_overhead_ns;
    uint64_t calls_on_end, group_size, reported_cache_bytes;
};

/* Each issues for one warp at a time. */
static inline double device_schedulers(const struct device_compute *compute)
{
    return MAX(1, compute->co_issue * (double)compute->lanes /
                      (double)compute->simd_width);
}

#endif
