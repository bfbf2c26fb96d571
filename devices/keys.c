#include "devices/keys.h"

#include "devices/device.h"

#define AT(field) offsetof(struct device, field)
#define ANY(name, field, quantity)                                             \
    {                                                                          \
        name, AT(field), quantity, 0, QUANTITY_MAX, NULL,                      \
        {                                                                      \
            NULL                                                               \
        }                                                                      \
    }
#define WITHIN(name, field, quantity, least, most, range)                      \
    {                                                                          \
        name, AT(field), quantity, least, most, range,                         \
        {                                                                      \
            NULL                                                               \
        }                                                                      \
    }
#define CHOICE(name, field, no, yes)                                           \
    {                                                                          \
        name, AT(field), QUANTITY_COUNT, 0, 0, NULL,                           \
        {                                                                      \
            no, yes                                                            \
        }                                                                      \
    }
#define COUNT(name, field, least, most)                                        \
    WITHIN(name, field, QUANTITY_COUNT, least, most,                           \
           G_STRINGIFY(least) " to " G_STRINGIFY(most))
#define RATE(name, field)                                                      \
    WITHIN(name, field, QUANTITY_RATE, 1e-3, 1e9, "1MB/s to 1000000TB/s")
#define SHARE(name, field) WITHIN(name, field, QUANTITY_NUMBER, 0, 1, "0 to 1")
#define POSITIVE(name, field)                                                  \
    WITHIN(name, field, QUANTITY_NUMBER, 1e-3, 1e9, "0.001 to 1e9")
#define WIDTH(name, field)                                                     \
    WITHIN(name, field, QUANTITY_SIZE, 1, 0x1p20, "1B to 1MiB")
#define ROUTINE(id, word)                                                      \
    POSITIVE("routines." word,                                                 \
             routines.slots[WORK_##id - WORK_FIRST_ROUTINE]),                  \
        POSITIVE("routines." word "64",                                        \
                 routines.slots[WORK_##id##_64 - WORK_FIRST_ROUTINE]),
#define SIZE(name, field) ANY(name, field, QUANTITY_SIZE)
#define TIME(name, field) ANY(name, field, QUANTITY_TIME)
#define CYCLES(name, field) ANY(name, field, QUANTITY_CYCLES)

const struct device_key device_keys[] = {
    COUNT("compute.units", compute.units, 1, 1000000),
    WITHIN("compute.clock", compute.clock_ghz, QUANTITY_FREQUENCY, 1e-3, 1e3,
           "1MHz to 1000GHz"),
    COUNT("compute.simd_width", compute.simd_width, 1, 4096),
    COUNT("compute.lanes", compute.lanes, 1, 1000000),
    WITHIN("compute.co_issue", compute.co_issue, QUANTITY_NUMBER, 1, 8,
           "1 to 8"),
    COUNT("compute.load_lanes", compute.load_lanes, 1, 1000000),
    COUNT("compute.logic_lanes", compute.logic_lanes, 1, 1000000),
    COUNT("compute.multiply_lanes", compute.multiply_lanes, 1, 1000000),
    COUNT("compute.fp64_lanes", compute.fp64_lanes, 1, 1000000),
    COUNT("compute.special_lanes", compute.special_lanes, 1, 1000000),
    COUNT("compute.image_lanes", compute.image_lanes, 1, 1000000),
    WIDTH("compute.image_write_width", compute.image_write_bytes),
    COUNT("compute.operands", compute.operand_lanes, 1, 1000000),
    COUNT("compute.concurrent_kernels", compute.concurrent_kernels, 1,
          DEVICE_MAX_CONCURRENT_KERNELS),
    COUNT("compute.groups_per_unit", compute.groups_per_unit, 1, 4096),
    COUNT("compute.items_per_unit", compute.items_per_unit, 1, 1000000),
    COUNT("compute.registers_per_unit", compute.registers_per_unit, 1,
          1000000000),
    COUNT("compute.register_step", compute.register_step, 1, 4096),
    SIZE("compute.local_per_unit", compute.local_per_unit_bytes),
    SIZE("compute.local_overhead", compute.local_overhead_bytes),
    WIDTH("compute.local_width", compute.local_width_bytes),
    COUNT("compute.max_group_size", compute.max_group_size, 1, 1000000),
    COUNT("compute.max_group_depth", compute.max_group_depth, 1, 1000000),
    SIZE("compute.max_local", compute.max_local_bytes),
    TIME("compute.dispatch_interval", compute.dispatch_interval_ns),
    CYCLES("compute.turnaround", compute.turnaround_cycles),
    CYCLES("compute.turnaround_per_warp", compute.turnaround_per_warp_cycles),
    CYCLES("compute.op_latency", compute.op_cycles),
    CYCLES("compute.int_latency", compute.int_cycles),
    CYCLES("compute.fp64_latency", compute.fp64_cycles),
    CYCLES("compute.special_latency", compute.special_cycles),
    CYCLES("compute.branch_latency", compute.branch_cycles),
    CYCLES("compute.local_latency", compute.local_cycles),
    CYCLES("compute.pass_latency", compute.pass_cycles),
    CYCLES("compute.image_latency", compute.image_cycles),
    CYCLES("compute.constant_latency", compute.constant_cycles),
    CYCLES("compute.constant_pass", compute.constant_pass_cycles),
    SIZE("compute.constant_cache", compute.constant_cache_bytes),
    CYCLES("compute.constant_miss", compute.constant_miss_cycles),
    SHARE("compute.overlap_loss", compute.overlap_loss),
    SHARE("compute.barrier_overlap_loss", compute.barrier_overlap_loss),
    SHARE("compute.drain", compute.drain),
    CYCLES("compute.barrier", compute.barrier_cycles),
    CYCLES("compute.barrier_per_warp", compute.barrier_per_warp_cycles),
    CYCLES("compute.barrier_release", compute.barrier_release_cycles),
    CYCLES("compute.global_fence", compute.global_fence_cycles),
    /* clang-format off */
    WORK_ROUTINES(ROUTINE)
    CYCLES("routines.step", routines.step_cycles),
    /* clang-format on */
    SHARE("routines.fp64_share", routines.fp64_share),
    SIZE("unit_cache.size", unit_cache.bytes),
    CHOICE("unit_cache.holds_local", unit_cache.holds_local, "no", "yes"),
    SIZE("unit_cache.least", unit_cache.least_bytes),
    CYCLES("unit_cache.latency", unit_cache.latency_cycles),
    WIDTH("unit_cache.read_width", unit_cache.read_width_bytes),
    WIDTH("unit_cache.write_width", unit_cache.write_width_bytes),
    COUNT("unit_cache.write_buffer", unit_cache.merged_lines, 0, 1000000),
    SIZE("memory.size", memory.bytes),
    SIZE("memory.max_allocation", memory.max_allocation_bytes),
    SIZE("memory.constant", memory.constant_bytes),
    SIZE("memory.cache", memory.cache_bytes),
    SIZE("memory.cache_line", memory.cache_line_bytes),
    SHARE("memory.cache_edge", memory.cache_edge),
    POSITIVE("memory.cache_copies", memory.cache_copies),
    CYCLES("memory.cache_latency", memory.cache_latency_cycles),
    SHARE("memory.cache_near", memory.cache_near),
    CYCLES("memory.cache_far_latency", memory.cache_far_cycles),
    CYCLES("memory.cache_spread", memory.cache_spread_cycles),
    RATE("memory.cache_bandwidth", memory.cache_bytes_per_ns),
    RATE("memory.cache_write_bandwidth", memory.cache_write_bytes_per_ns),
    POSITIVE("memory.cache_requests", memory.cache_requests_per_ns),
    ANY("memory.part_cost", memory.part_cost, QUANTITY_NUMBER),
    POSITIVE("memory.atomics", memory.atomics_per_ns),
    TIME("memory.atomic_turn", memory.atomic_turn_ns),
    RATE("memory.bandwidth", memory.bytes_per_ns),
    RATE("memory.fill_bandwidth", memory.fill_bytes_per_ns),
    SHARE("memory.one_way_gain", memory.one_way_gain),
    SIZE("memory.burst", memory.burst_bytes),
    SIZE("memory.page_cost", memory.page_cost_bytes),
    CYCLES("memory.latency", memory.latency_cycles),
    CYCLES("memory.spread", memory.spread_cycles),
    CYCLES("memory.queueing_spread", memory.queueing_spread_cycles),
    CYCLES("memory.queueing", memory.queueing_cycles),
    COUNT("processor.channels", processor.channels, 1, 1000000),
    TIME("processor.launch_latency", processor.launch_ns),
    TIME("processor.write_latency", processor.write_ns),
    TIME("processor.read_latency", processor.read_ns),
    TIME("processor.inline_latency", processor.inline_ns),
    TIME("processor.signal_latency", processor.signal_ns),
    TIME("processor.marker_latency", processor.marker_ns),
    TIME("processor.timestamp_latency", processor.timestamp_ns),
    TIME("processor.switch_latency", processor.switch_ns),
    COUNT("copy.engines", copy_engines, 0, DEVICE_MAX_COPY_ENGINES),
    RATE("link.write_bandwidth", link.write_bytes_per_ns),
    RATE("link.read_bandwidth", link.read_bytes_per_ns),
    WITHIN("link.duplex", link.duplex, QUANTITY_NUMBER, 0.5, 1, "0.5 to 1"),
    CHOICE("link.shared_memory", link.is_shared_memory, "no", "yes"),
    SIZE("link.inline_size", link.inline_bytes),
    RATE("staging.write_bandwidth", staging.write_bytes_per_ns),
    RATE("staging.cached_bandwidth", staging.cached_bytes_per_ns),
    RATE("staging.read_bandwidth", staging.read_bytes_per_ns),
    RATE("staging.inline_rate", staging.inline_bytes_per_ns),
    SIZE("staging.cache", staging.cache_bytes),
    SIZE("staging.chunk", staging.chunk_bytes),
    TIME("staging.wake", staging.wake_ns),
    TIME("staging.idle_wake", staging.idle_wake_ns),
    SIZE("staging.threshold", staging.threshold_bytes),
    TIME("staging.read_latency", staging.read_latency_ns),
    TIME("staging.read_retire", staging.read_retire_ns),
    TIME("staging.write_retire", staging.write_retire_ns),
    RATE("staging.evict_rate", staging.evict_bytes_per_ns),
    TIME("host.launch", host.launch_ns),
    TIME("host.argument", host.argument_ns),
    TIME("host.write", host.write_ns),
    TIME("host.read", host.read_ns),
    TIME("host.staged_write", host.staged_write_ns),
    TIME("host.staged_read", host.staged_read_ns),
    TIME("host.copy", host.copy_ns),
    TIME("host.fill", host.fill_ns),
    TIME("host.marker", host.marker_ns),
    TIME("host.barrier", host.barrier_ns),
    TIME("host.flush", host.flush_ns),
    TIME("host.finish", host.finish_ns),
    TIME("host.other", host.other_ns),
    TIME("host.query", host.query_ns),
    TIME("host.event", host.event_ns),
    TIME("host.profiling", host.profiling_ns),
    TIME("host.foreign_event", host.foreign_event_ns),
    TIME("host.blocking", host.blocking_ns),
    TIME("host.retire", host.retire_ns),
    RATE("host.copy_rate", host.copy_bytes_per_ns),
    SIZE("host.core_cache", host.core_cache_bytes),
    RATE("host.snoop_rate", host.snoop_bytes_per_ns),
    RATE("host.touch_rate", host.touch_bytes_per_ns),
    TIME("host.reference", host.reference_ns),
    TIME("host.wake", host.wake_ns),
    TIME("host.handover", host.handover_ns),
    TIME("host.user_event", host.user_event_ns),
    TIME("host.held", host.held_ns),
    TIME("host.callback", host.callback_ns),
    TIME("host.buffer", host.buffers.call_ns),
    SIZE("host.pooled_size", host.buffers.pooled_bytes),
    TIME("host.allocate", host.buffers.allocate_ns),
    TIME("host.pin", host.buffers.pin_ns),
    RATE("host.pin_rate", host.buffers.pin_bytes_per_ns),
    TIME("host.adopt", host.buffers.adopt_ns),
    RATE("host.adopt_rate", host.buffers.adopt_bytes_per_ns),
    SHARE("host.free_share", host.buffers.free_share),
    CHOICE("driver.out_of_order", driver.overlaps, "serial", "overlap"),
    CHOICE("driver.marker", driver.marker_is_barrier, "marker", "barrier"),
    CHOICE("driver.submit", driver.waits_for_flush, "at-once", "flush"),
    CHOICE("driver.calls", driver.has_lock, "parallel", "locked"),
    CHOICE("driver.blocking", driver.holds_lock, "unlocked", "locked"),
    COUNT("driver.calls_on_end", driver.calls_on_end, 0, 1000000),
    CHOICE("driver.free", driver.free_waits, "at-once", "waits"),
    CHOICE("driver.first_use", driver.first_use_waits, "at-once", "waits"),
    TIME("driver.callback_period", driver.callback_period_ns),
    TIME("driver.callback_watch", driver.callback_watch_ns),
    TIME("driver.timing_overhead", driver.timing_overhead_ns),
    TIME("driver.idle_timing_overhead", driver.idle_timing_overhead_ns),
    COUNT("driver.group_size", driver.group_size, 1, 1000000),
    SIZE("driver.reported_cache", driver.reported_cache_bytes),
    CHOICE("simulation.contention", has_contention, "no", "yes"),
};

const size_t device_key_count = G_N_ELEMENTS(device_keys);
