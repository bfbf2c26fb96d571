#include "devices/device.h"

#include "traces/quantity.h"

#include <stddef.h>
#include <string.h>

struct key {
    const char *name;
    size_t offset;
    enum quantity quantity;
    double least, most;
    const char *range;      /* in words; NULL if any value will do */
    const char *choices[2]; /* for false and true */
};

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

static const struct key keys[] = {
    COUNT("compute.units", compute.units, 1, 1000000),
    WITHIN("compute.clock", compute.clock_ghz, QUANTITY_FREQUENCY, 1e-3, 1e3,
           "1MHz to 1000GHz"),
    COUNT("compute.simd_width", compute.simd_width, 1, 4096),
    COUNT("compute.lanes", compute.lanes, 1, 1000000),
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
    TIME("processor.copy_latency", processor.copy_ns),
    TIME("processor.signal_latency", processor.signal_ns),
    COUNT("copy.engines", copy_engines, 0, DEVICE_MAX_COPY_ENGINES),
    RATE("link.write_bandwidth", link.write_bytes_per_ns),
    RATE("link.read_bandwidth", link.read_bytes_per_ns),
    WITHIN("link.duplex", link.duplex, QUANTITY_NUMBER, 0.5, 1, "0.5 to 1"),
    CHOICE("link.shared_memory", link.is_shared_memory, "no", "yes"),
    RATE("staging.bandwidth", staging.bytes_per_ns),
    SIZE("staging.threshold", staging.threshold_bytes),
    TIME("staging.read_latency", staging.read_latency_ns),
    TIME("host.launch", host.launch_ns),
    TIME("host.write", host.write_ns),
    TIME("host.read", host.read_ns),
    TIME("host.staged_write", host.staged_write_ns),
    TIME("host.staged_read", host.staged_read_ns),
    TIME("host.copy", host.copy_ns),
    TIME("host.fill", host.fill_ns),
    TIME("host.marker", host.marker_ns),
    TIME("host.barrier", host.barrier_ns),
    TIME("host.flush", host.flush_ns),
    TIME("host.other", host.other_ns),
    TIME("host.event", host.event_ns),
    TIME("host.profiled_event", host.profiled_event_ns),
    TIME("host.wake", host.wake_ns),
    CHOICE("driver.out_of_order", driver.overlaps, "serial", "overlap"),
    CHOICE("driver.marker", driver.marker_is_barrier, "marker", "barrier"),
    CHOICE("driver.submit", driver.waits_for_flush, "at-once", "flush"),
    COUNT("driver.group_size", driver.group_size, 1, 1000000),
    SIZE("driver.reported_cache", driver.reported_cache_bytes),
    CHOICE("simulation.contention", has_contention, "no", "yes"),
};

struct device *device_new(void)
{
    struct device *device = g_new0(struct device, 1);

    device->strings = g_string_chunk_new(4096);
    device->settings = g_new0(struct device_setting, G_N_ELEMENTS(keys) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        device->settings[i].key = keys[i].name;
    return device;
}

void device_free(struct device *device)
{
    if (!device)
        return;
    g_string_chunk_free(device->strings);
    g_free(device->original);
    g_free(device->settings);
    g_free(device);
}

static bool refuse_key(const char *name, GError **error)
{
    size_t section_length = strcspn(name, ".") + 1;
    g_autoptr(GString) known = g_string_new(NULL);

    if (g_ascii_strncasecmp(name, "link.", section_length) == 0)
        g_string_append(known, ", link.bandwidth");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (g_ascii_strncasecmp(keys[i].name, name, section_length) == 0)
            g_string_append_printf(known, ", %s", keys[i].name);
    if (known->len > 0)
        return FAIL(error, "there is no key \"%s\"; expected one of %s", name,
                    known->str + 2);
    return FAIL(error,
                "there is no key \"%s\"; expected one that \"cpsim devices "
                "h100\" lists, such as compute.units",
                name);
}

static bool store_choice(bool *field, const struct key *key, const char *text,
                         GError **error)
{
    bool is_second = g_ascii_strcasecmp(text, key->choices[1]) == 0;

    if (!is_second && g_ascii_strcasecmp(text, key->choices[0]) != 0)
        return FAIL(error, "%s is \"%s\"; expected %s or %s", key->name, text,
                    key->choices[0], key->choices[1]);
    *field = is_second;
    return true;
}

static bool store(struct device *device, const struct key *key,
                  const char *text, GError **error)
{
    void *field = (char *)device + key->offset;
    double value;

    if (key->choices[0])
        return store_choice(field, key, text, error);
    if (!quantity_parse(text, key->quantity, &value))
        return FAIL(error, "%s is \"%s\"; expected %s", key->name, text,
                    quantity_expected(key->quantity));
    if (value < key->least || value > key->most)
        return FAIL(error, "%s is %s; expected %s", key->name, text,
                    key->range);
    if (key->quantity == QUANTITY_COUNT || key->quantity == QUANTITY_SIZE)
        *(uint64_t *)field = (uint64_t)value;
    else
        *(double *)field = value;
    return true;
}

static bool is_named(const struct key *key, const char *name)
{
    if (g_ascii_strcasecmp(name, "link.bandwidth") == 0)
        return g_str_has_prefix(key->name, "link.") &&
               key->quantity == QUANTITY_RATE;
    return g_ascii_strcasecmp(name, key->name) == 0;
}

static bool runs_kernels_alike(const struct device *one,
                               const struct device *other)
{
    size_t bytes = AT(processor) - AT(compute);

    /* NOLINTNEXTLINE(*memory-comparison): zeroed padding, and no NaN. */
    return memcmp((const char *)one + AT(compute),
                  (const char *)other + AT(compute), bytes) == 0;
}

bool device_set(struct device *device, struct device_setting setting,
                GError **error)
{
    GStringChunk *strings = device->strings;
    bool is_known = false;

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        struct key key = keys[i];
        struct device before;

        if (!is_named(&key, setting.key))
            continue;
        key.name = setting.key;
        memcpy(&before, device, sizeof before);
        if (!store(device, &key, setting.value, error))
            return false;
        if (!device->original && !runs_kernels_alike(&before, device))
            device->original = g_memdup2(&before, sizeof before);
        device->settings[i] = (struct device_setting){
            keys[i].name, g_string_chunk_insert(strings, setting.value),
            setting.origin, g_string_chunk_insert(strings, setting.source)};
        is_known = true;
    }
    return is_known || refuse_key(setting.key, error);
}
