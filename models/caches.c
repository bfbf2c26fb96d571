#include "models/caches.h"

#include <math.h>

struct sums {
    double read_lines, read_sectors;
    double write_lines, write_sectors, write_parts, part_lines;
    double atomic_sectors, hottest;
    double read_bytes, write_bytes, pages; /* of the memory */
    double waits;
    double reloads, lost_reloads,
        far_reloads; /* the last two pass each cache */
};

struct context {
    const struct device *device;
    const struct caches_launch *launch;
    const struct trace_stream *streams;
    uint32_t stream_count;
    double group_scale;  /* the launch's groups over the profile's, in size */
    double launch_scale; /* the same for the whole launch */
    double unit_bytes;   /* what local memory leaves of a unit's cache */
    double cold_misses;  /* the share of the data that earlier work left out */
    double distinct_pages; /* the share of awaited pages that differ between
                              warps */
    struct sums sums;
    struct caches_traffic traffic;
};

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static double own_bytes(const struct context *context,
                        const struct trace_stream *stream)
{
    return stream->figures[WORK_OWN_SECTORS] * WORK_SECTOR_BYTES *
           context->group_scale;
}

static double footprint_bytes(const struct context *context,
                              const struct trace_stream *stream)
{
    if (stream->is_private)
        return own_bytes(context, stream) *
               fmin(context->launch->groups,
                    context->launch->resident *
                        (double)context->device->compute.units);
    return fmax(stream->figures[WORK_FOOTPRINT_BYTES] * context->launch_scale,
                own_bytes(context, stream));
}

/* The share of what is used again after so many bytes that a cache has lost. It
 * begins to fail a little before it is full, and is useless a little after. */
static double overflow(const struct device *device, double bytes,
                       double capacity_bytes)
{
    double edge = device->memory.cache_edge * capacity_bytes;

    if (bytes <= capacity_bytes - edge)
        return 0;
    return bytes >= capacity_bytes + edge
               ? 1
               : (bytes - capacity_bytes + edge) / (2 * edge);
}

/* What is touched, of all arguments, while so many groups run. */
static double bytes_of_groups(const struct context *context, double groups,
                              bool only_reads)
{
    double total = 0, of_arg = 0;

    for (uint32_t i = 0; i < context->stream_count; i++) {
        const struct trace_stream *stream = &context->streams[i];

        if (i > 0 && (stream->arg != stream[-1].arg ||
                      stream->is_private != stream[-1].is_private)) {
            total += of_arg;
            of_arg = 0;
        }
        if (!only_reads || stream->direction == WORK_READS)
            of_arg = fmax(of_arg, fmin(footprint_bytes(context, stream),
                                       groups * own_bytes(context, stream)));
    }
    return total + of_arg;
}

static double beyond_near(const struct device *device, double bytes)
{
    return fmax(0, 1 - ratio(device->memory.cache_near *
                                 (double)device->memory.cache_bytes,
                             bytes));
}

/* Of a stream's first touches, the shares that pass each cache. */
struct misses {
    double unit, shared;
    double awaited;  /* that wait for the memory, if for another's miss */
    double far;      /* that pass the near part of the shared cache */
    double of_reuse; /* the same for those that another group made before */
};

static struct misses first_misses(const struct context *context,
                                  const struct trace_stream *stream)
{
    const struct device *device = context->device;
    double own = own_bytes(context, stream);
    double footprint = footprint_bytes(context, stream);
    double cold = fmin(1, ratio(footprint, own * context->launch->groups));
    double units = (double)device->compute.units;
    /* Groups that share data share what lies within one group's reach. */
    double pool =
        fmin(footprint, fmax(own, stream->figures[WORK_WINDOW_BYTES]));
    double near =
        fmin(1, ratio(context->unit_bytes,
                      bytes_of_groups(context, ratio(footprint, own), true)));
    struct misses misses = {
        .unit = 1 - near * fmax(0, 1 - cold * units),
        .of_reuse = fmax(
            0, 1 - ratio((double)device->memory.cache_bytes /
                             device->memory.cache_copies,
                         bytes_of_groups(context, ratio(pool, own), false)))};

    misses.of_reuse *= context->cold_misses;
    /* Groups that take the same way through the data fall into step. */
    if (!context->launch->profile->depends_on_data)
        misses.of_reuse =
            fmin(misses.of_reuse,
                 ratio(footprint, own * units * context->launch->resident));
    if (stream->direction != WORK_READS)
        misses.unit = 1;
    misses.far = fmin(
        misses.unit,
        cold * beyond_near(
                   device,
                   bytes_of_groups(context, context->launch->groups, false)) +
            (1 - cold) *
                beyond_near(device,
                            bytes_of_groups(context, ratio(pool, own), false)));
    misses.shared = fmin(misses.unit, cold * context->cold_misses +
                                          (1 - cold) * misses.of_reuse);
    misses.awaited = misses.shared;
    if (!context->launch->profile->depends_on_data &&
        pool < own * units * context->launch->resident)
        misses.awaited =
            fmax(misses.shared,
                 misses.unit * context->cold_misses *
                     fmin(1, cold * units * context->launch->resident));
    return misses;
}

/* In sectors, and not shares. */
static struct misses later_misses(const struct context *context,
                                  const struct trace_stream *stream)
{
    const struct device *device = context->device;
    const struct caches_launch *launch = context->launch;
    /* Groups on the same lines do not crowd each other out. */
    double most =
        ratio(footprint_bytes(context, stream), own_bytes(context, stream));
    double on_unit = fmin(launch->resident, most);
    double on_device =
        fmin(launch->resident * (double)device->compute.units, most);
    struct misses misses = {0};

    for (int i = 0; i < WORK_DISTANCES; i++) {
        double bytes = WORK_DISTANCE_BYTES(i) * context->group_scale;
        double sectors = stream->reuse[i] * context->group_scale;
        /* The distances of a bin spread over a doubling on either side. */
        double lost =
            CLAMP(0.5 + log2(bytes * on_unit / context->unit_bytes), 0, 1);

        misses.unit += sectors * lost;
        misses.shared += sectors * lost * context->cold_misses *
                         overflow(device, bytes * on_device,
                                  (double)device->memory.cache_bytes);
    }
    return misses;
}

/* A warp waits for the slowest of the pages that it has asked for, and a group
 * for its slowest warp. The slowest of n takes longer by the logarithm of n. */
static void add_waits(struct context *context,
                      const struct trace_stream *stream, struct misses misses)
{
    const struct device *device = context->device;
    const struct device_memory *memory = &device->memory;
    struct caches_traffic *traffic = &context->traffic;
    const double *figures = stream->figures;
    double waits = figures[WORK_WAITS];
    double pages = fmax(1, ratio(figures[WORK_WAIT_PAGES], waits));
    double in_memory = waits * (1 - pow(1 - misses.awaited, pages));
    double in_cache = waits * (1 - pow(1 - misses.unit, pages)) - in_memory;
    double far = fmax(0, waits * (1 - pow(1 - misses.far, pages)) - in_memory);
    double of_cached = log(fmax(1, pages * misses.unit));
    double of_missed = log(fmax(1, pages * misses.awaited));
    double of_warps = log(fmax(1, context->launch->group_size /
                                      (double)device->compute.simd_width *
                                      context->distinct_pages));

    context->sums.waits += waits;
    traffic->fetch.cycles +=
        (waits - in_cache - in_memory) * device->unit_cache.latency_cycles +
        (in_cache - far) * memory->cache_latency_cycles +
        far * memory->cache_far_cycles +
        in_cache * memory->cache_spread_cycles * of_cached +
        in_memory *
            (memory->latency_cycles + memory->spread_cycles * of_missed);
    traffic->fetch.queueing +=
        in_memory *
        (memory->queueing_cycles + memory->queueing_spread_cycles * of_missed);
    traffic->spread.cycles +=
        of_warps * (in_memory * memory->spread_cycles +
                    in_cache * memory->cache_spread_cycles);
    traffic->spread.queueing +=
        of_warps * in_memory * memory->queueing_spread_cycles;
}

static void add_memory(struct context *context,
                       const struct trace_stream *stream, double sectors,
                       bool writes)
{
    const double *figures = stream->figures;
    double share = ratio(sectors, figures[WORK_OWN_SECTORS]);
    double blocks =
        fmin(figures[WORK_OWN_BLOCKS],
             figures[WORK_LONE_PAGES] * WORK_PAGE_BYTES / WORK_BLOCK_BYTES);

    context->sums.pages += share * figures[WORK_LONE_PAGES];
    if (writes)
        context->sums.write_bytes += sectors * WORK_SECTOR_BYTES;
    else if (context->device->memory.burst_bytes > WORK_SECTOR_BYTES)
        context->sums.read_bytes += share * blocks * WORK_BLOCK_BYTES;
    else
        context->sums.read_bytes += sectors * WORK_SECTOR_BYTES;
}

static void add_reads(struct context *context,
                      const struct trace_stream *stream, struct misses first)
{
    const double *figures = stream->figures;
    struct misses later = later_misses(context, stream);
    double own = figures[WORK_OWN_SECTORS] * context->group_scale;
    double sectors = own * first.unit + later.unit;

    context->sums.read_sectors += sectors;
    context->sums.read_lines +=
        sectors * ratio(figures[WORK_SENT_LINES], figures[WORK_SENT_SECTORS]);
    add_memory(context, stream, own * first.shared + later.shared, false);
    for (int i = 0; i < WORK_DISTANCES; i++)
        context->sums.reloads += stream->reuse[i] * context->group_scale;
    context->sums.lost_reloads += later.unit;
    context->sums.far_reloads += later.shared;
}

/* A sector that leaves the cache only partly written has to be read first. */
static void add_writes(struct context *context,
                       const struct trace_stream *stream, struct misses first)
{
    const double *figures = stream->figures;
    double scale = context->group_scale;
    double sectors = figures[WORK_OWN_SECTORS] * scale * first.shared;
    double written_bytes = figures[WORK_OWN_BYTES] * scale;
    double gaps =
        1 - floor(ratio(written_bytes, own_bytes(context, stream)) + 0.25);
    double lasting_gaps =
        1 - fmin(1, floor(ratio(written_bytes * context->launch->groups,
                                footprint_bytes(context, stream)) +
                          0.25));

    context->sums.write_lines += figures[WORK_SENT_LINES] * scale;
    context->sums.write_sectors += figures[WORK_SENT_SECTORS] * scale;
    context->sums.write_parts += figures[WORK_SENT_PARTS] * scale;
    context->sums.part_lines +=
        fmin(figures[WORK_SENT_PARTS], figures[WORK_SENT_LINES]) * scale;
    add_memory(context, stream, sectors, true);
    add_memory(context, stream,
               sectors * fmax(0, gaps) * fmax(lasting_gaps, first.of_reuse),
               false);
}

static void add_stream(struct context *context,
                       const struct trace_stream *stream)
{
    const double *figures = stream->figures;
    /* What a work-item reads of its own, it has just written. */
    struct misses first =
        stream->is_private ? (struct misses){0} : first_misses(context, stream);
    double scale = context->group_scale;

    add_waits(context, stream, first);
    switch (stream->direction) {
    case WORK_READS:
        add_reads(context, stream, first);
        break;
    case WORK_WRITES:
        add_writes(context, stream, first);
        break;
    case WORK_ATOMICS:
    case WORK_DIRECTIONS:
        context->sums.atomic_sectors += figures[WORK_SENT_SECTORS] * scale;
        context->sums.hottest =
            fmax(context->sums.hottest, figures[WORK_HOTTEST] * scale);
        for (int writes = 0; writes < 2; writes++)
            add_memory(context, stream,
                       figures[WORK_OWN_SECTORS] * scale * first.shared,
                       writes);
        break;
    }
}

static void find_demands(struct context *context)
{
    const struct device_memory *memory = &context->device->memory;
    const struct device_unit_cache *unit = &context->device->unit_cache;
    const struct sums *sums = &context->sums;
    struct caches_traffic *traffic = &context->traffic;
    double requests = context->launch->request_scale;
    double bytes = sums->read_bytes + sums->write_bytes;
    /* From 0 if the traffic all goes one way, to 1 if half goes each way. */
    double mixture =
        ratio(4 * sums->read_bytes * sums->write_bytes, bytes * bytes);

    traffic->port_cycles = fmax(
        sums->read_sectors * WORK_SECTOR_BYTES / (double)unit->read_width_bytes,
        (sums->read_lines + sums->part_lines) * requests +
            (sums->write_sectors + sums->atomic_sectors) * WORK_SECTOR_BYTES /
                (double)unit->write_width_bytes);
    traffic->cache_ns =
        fmax(sums->read_lines * requests / memory->cache_requests_per_ns,
             sums->read_sectors * WORK_SECTOR_BYTES /
                 memory->cache_bytes_per_ns) +
        sums->write_lines * requests / memory->cache_requests_per_ns +
        WORK_SECTOR_BYTES *
            (sums->write_sectors + sums->write_parts * memory->part_cost) /
            memory->cache_write_bytes_per_ns +
        sums->atomic_sectors / memory->atomics_per_ns;
    traffic->atomics_ns = sums->hottest * memory->atomic_turn_ns;
    traffic->memory_bytes = bytes;
    traffic->memory_ns =
        fmax(bytes / (1 + memory->one_way_gain * (1 - mixture)),
             sums->pages * (double)memory->page_cost_bytes) /
        memory->bytes_per_ns;
}

static void find_latencies(struct context *context)
{
    const struct device_memory *memory = &context->device->memory;
    const struct sums *sums = &context->sums;
    struct caches_traffic *traffic = &context->traffic;
    double lost = ratio(sums->lost_reloads, sums->reloads);
    double far = ratio(sums->far_reloads, sums->reloads);

    traffic->reload = (struct caches_wait){
        (1 - lost) * context->device->unit_cache.latency_cycles +
            (lost - far) * memory->cache_latency_cycles +
            far * memory->latency_cycles,
        far * memory->queueing_cycles};
    if (sums->waits == 0) {
        traffic->fetch = (struct caches_wait){memory->latency_cycles,
                                              memory->queueing_cycles};
        return;
    }
    traffic->fetch.cycles /= sums->waits;
    traffic->fetch.queueing /= sums->waits;
    traffic->spread.cycles /= sums->waits;
    traffic->spread.queueing /= sums->waits;
}

static double share_distinct_pages(const struct context *context)
{
    double touched = 0, awaited = 0;

    for (uint32_t i = 0; i < context->stream_count; i++) {
        const struct trace_stream *stream = &context->streams[i];

        touched += stream->direction != WORK_WRITES
                       ? stream->figures[WORK_OWN_PAGES]
                       : 0;
        awaited += stream->figures[WORK_WAIT_PAGES];
    }
    return fmin(1, ratio(touched, awaited));
}

/* With no streams, all that the phases ask for comes from the memory. */
static void add_unstreamed(struct context *context)
{
    const struct caches_launch *launch = context->launch;
    struct trace_span phases = launch->profile->phases;

    for (uint32_t i = 0; i < phases.count; i++) {
        const struct trace_phase *phase =
            TRACE_AT(launch->trace, phase, phases.first + i);

        context->traffic.memory_bytes += phase->repeat *
                                         phase->figures[WORK_GLOBAL_BYTES] *
                                         launch->group_size;
    }
    context->traffic.memory_ns =
        context->traffic.memory_bytes / context->device->memory.bytes_per_ns;
}

struct caches_traffic caches_traffic_of(const struct device *device,
                                        const struct caches_launch *launch)
{
    const struct trace_profile *profile = launch->profile;
    double group_scale = profile->group_size
                             ? launch->group_size / (double)profile->group_size
                             : 1;
    struct context context = {
        .device = device,
        .launch = launch,
        .stream_count = profile->streams.count,
        .group_scale = group_scale,
        .launch_scale = profile->groups ? group_scale * launch->groups /
                                              (double)profile->groups
                                        : 1,
        .unit_bytes =
            fmax((double)device->unit_cache.bytes -
                     (device->unit_cache.holds_local ? launch->local_bytes : 0),
                 fmax(1, (double)device->unit_cache.least_bytes))};

    if (context.stream_count == 0) {
        add_unstreamed(&context);
    } else {
        context.streams =
            TRACE_AT(launch->trace, stream, profile->streams.first);
        context.distinct_pages = share_distinct_pages(&context);
        /* Data that fit are taken to be there from whatever made them. */
        context.cold_misses =
            overflow(device, bytes_of_groups(&context, launch->groups, false),
                     (double)device->memory.cache_bytes);
        for (uint32_t i = 0; i < context.stream_count; i++)
            add_stream(&context, &context.streams[i]);
        find_demands(&context);
    }
    find_latencies(&context);
    return context.traffic;
}
