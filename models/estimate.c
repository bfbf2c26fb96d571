/* The resident work-groups are the customers of a closed network of queues. */
#include "models/estimate.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define BISECTIONS 40
static double knob(const char *n, double d)
{
    const char *v = getenv(n);
    return v ? atof(v) : d;
}

static const struct {
    const char *key, *words;
} limits[ESTIMATE_LIMITS] = {
    [PHASE_ISSUE] = {"issue", "instruction issue"},
    [PHASE_REGISTERS] = {"register_ports", "register ports"},
    [PHASE_LOGIC] = {"logic", "logic lanes"},
    [PHASE_MULTIPLY] = {"multiply", "multiply lanes"},
    [PHASE_FP64] = {"fp64", "fp64 lanes"},
    [PHASE_SPECIAL] = {"special", "special-function lanes"},
    [PHASE_LOAD_STORE] = {"load_store", "local memory and unit cache"},
    [PHASE_CONSTANTS] = {"constants", "constant cache"},
    [PHASE_IMAGES] = {"images", "image units"},
    [PHASE_BARRIERS] = {"barrier_rate", "barrier rate"},
    [PHASE_PORT] = {"unit_port", "a unit's link to the shared cache"},
    [PHASE_CACHE] = {"cache", "shared cache"},
    [PHASE_MEMORY] = {"memory", "memory bandwidth"},
    [PHASE_ATOMICS] = {"atomics", "contended atomics"},
    [PHASE_DISPATCH] = {"dispatch", "dispatch rate"},
    [ESTIMATE_LOADS] = {"load_latency",
                        "latency of loads, with too few warps to hide it"},
    [ESTIMATE_STALLS] = {"barrier_stalls", "stalls at barriers"},
    [ESTIMATE_CHAINS] =
        {"dependent_ops",
         "dependent operations, with too few warps to hide them"},
    [ESTIMATE_TURNAROUND] = {"turnaround", "starting and ending work-groups"},
    [ESTIMATE_TAIL] = {"slow_groups",
                       "a few work-groups that are slower than the rest"},
};

const char *estimate_limit_key(int limit)
{
    return limits[limit].key;
}

const char *estimate_limit_words(int limit)
{
    return limits[limit].words;
}

/* A work-group of the launch. Times are in cycles. */
struct group {
    const struct device *device;
    const struct trace_phase *phases;
    struct phase_cost *costs;
    uint32_t phase_count;
    double warps, schedulers;
    double demands[PHASE_RESOURCES];
    double alone;    /* its life with the device to itself */
    double queueing; /* what it adds with the memory half busy */
    double in_step;
    struct caches_traffic traffic;
};

/* The groups that are resident together. */
struct wave {
    double on_unit, on_device;
};

/* Two things that can overlap take longer than the longer of them, and most so
 * when they are equal. */
static double overlap_by(double loss, double one, double other)
{
    double longer = fmax(one, other), shorter = fmin(one, other);
    double power = M_LN2 / log1p(loss);

    if (shorter == 0 || loss == 0)
        return longer;
    return longer * pow(1 + pow(shorter / longer, power), 1 / power);
}
#define overlap(k, a, b)                                                       \
    overlap_by(knob(k, group->device->compute.overlap_loss), a, b)

/* The time for which a unit is busy with such demands. */
static double unit_cycles(const struct group *group, const double *demands)
{
    double cycles = fmax(demands[PHASE_ISSUE], fmax(demands[PHASE_REGISTERS],
                                                    demands[PHASE_MULTIPLY]));

    if (knob("REG", 0))
        cycles =
            overlap("A", fmax(demands[PHASE_ISSUE], demands[PHASE_MULTIPLY]),
                    demands[PHASE_REGISTERS]);
    for (int i = PHASE_LOGIC; i < PHASE_PORT; i++)
        if (i != PHASE_MULTIPLY)
            cycles = overlap("A", cycles, demands[i]);
    return cycles;
}

static double phase_cycles(const struct group *group, uint32_t index)
{
    const struct phase_cost *cost = &group->costs[index];
    double others = 1 - 1 / group->warps, burst = 0;

    for (int i = 0; i < PHASE_BARRIERS; i++)
        burst = fmax(burst, cost->demands[i]);
    if (group->warps <= group->schedulers)
        burst = others * fmax(cost->demands[PHASE_LOAD_STORE],
                              cost->demands[PHASE_IMAGES]);
    return overlap("B", cost->path + cost->arrivals, burst) + cost->barrier;
}

static void sum_phases(struct group *group)
{
    const struct device *device = group->device;
    const struct caches_traffic *traffic = &group->traffic;
    double clock_ghz = device->compute.clock_ghz, passes = 0;

    group->alone = device->compute.turnaround_cycles +
                   group->warps * device->compute.turnaround_per_warp_cycles;
    for (uint32_t i = 0; i < group->phase_count; i++) {
        double repeat = group->phases[i].repeat;

        for (int j = 0; j < PHASE_PORT; j++)
            group->demands[j] += repeat * group->costs[i].demands[j];
        group->alone += repeat * phase_cycles(group, i);
        group->queueing += repeat * group->costs[i].misses;
        passes += repeat;
    }
    group->demands[PHASE_PORT] = traffic->port_cycles;
    group->demands[PHASE_CACHE] = traffic->cache_ns * clock_ghz;
    group->demands[PHASE_MEMORY] = traffic->memory_ns * clock_ghz;
    group->demands[PHASE_ATOMICS] = traffic->atomics_ns * clock_ghz;
    group->demands[PHASE_DISPATCH] =
        device->compute.dispatch_interval_ns * clock_ghz;
    group->in_step = passes > 1 ? group->warps : 1;
}

static double rivals_of(struct wave wave, int resource)
{
    return resource < PHASE_CACHE ? wave.on_unit : wave.on_device;
}

/* Solves life = base + queueing * busy / (1 - busy), where busy = demand /
 * life. */
static double with_queue(double base, double queueing, double demand)
{
    double half = (base + demand) / 2;

    return half + sqrt(pow((base - demand) / 2, 2) + queueing * demand);
}

static double life_in(const struct group *group, struct wave wave)
{
    const double *demands = group->demands;
    double unit =
        overlap("A", unit_cycles(group, demands), demands[PHASE_PORT]);
    double shared = overlap("D", demands[PHASE_CACHE], demands[PHASE_ATOMICS]);
    double busy = overlap("E", wave.on_unit * unit, wave.on_device * shared);
    double n = wave.on_unit;
    double life =
        fmax(busy, overlap("C", group->alone,
                           busy * (knob("N1", 0) ? 1 - 1 / n : n > 1)));
    double hot = wave.on_device * demands[PHASE_ATOMICS];

    if (knob("ORDER", 0)) {
        life = with_queue(group->alone, group->queueing,
                          wave.on_device * demands[PHASE_MEMORY]);
        life = fmax(busy, overlap("C", life,
                                  busy * (knob("N1", 0) ? 1 - 1 / n : n > 1)));
    } else
        life = with_queue(
            life, group->queueing,
            overlap("D", wave.on_device * demands[PHASE_MEMORY], hot));
    return fmax(life, wave.on_device * demands[PHASE_DISPATCH]);
}

static struct wave wave_of(const struct device *device, uint64_t groups)
{
    return (struct wave){ceil((double)groups / (double)device->compute.units),
                         (double)groups};
}

/* A slow group goes at the pace of a full wave while others are left, and then
 * has the device to itself. */
static double tail_cycles(const struct trace_profile *profile, double total,
                          double life, double alone)
{
    double whole = 0, later = 0, tail = 0;

    for (int i = 0; i < WORK_STRETCHES; i++)
        whole += profile->load[i];
    for (int i = WORK_STRETCHES - 1; i >= 0 && whole > 0; i--) {
        double time_left =
            fmin(total, life + (total - life) * (later + profile->load[i] / 2) /
                                   whole);

        tail = fmax(tail, (profile->peak[i] - time_left / life) * alone);
        later += profile->load[i];
    }
    return tail;
}

static void explain(const struct group *group, struct wave wave, double life,
                    struct estimate *estimate, struct estimate_phase *phases)
{
    double fetch_cycles = 0;

    for (int i = 0; i < PHASE_RESOURCES; i++) {
        estimate->utilisations[i] =
            rivals_of(wave, i) * group->demands[i] / life;
        if (i < PHASE_CACHE)
            estimate->unit_ns =
                fmax(estimate->unit_ns,
                     group->demands[i] / group->device->compute.clock_ghz);
    }
    for (uint32_t i = 0; i < group->phase_count; i++) {
        const struct phase_cost *cost = &group->costs[i];
        double share = group->phases[i].repeat / group->alone;
        struct estimate_phase phase = {
            share * phase_cycles(group, i),
            group->phases[i].fence ? share * (cost->barrier + cost->arrivals +
                                              cost->idle * cost->path)
                                   : 0};

        fetch_cycles += share * group->phases[i].chain[WORK_FETCH] *
                        group->traffic.fetch_cycles;
        estimate->stall += phase.stall;
        if (phases)
            phases[i] = phase;
    }
}

struct estimate estimate_launch(const struct device *device,
                                const struct estimate_launch *launch,
                                struct estimate_phase *phases)
{
    const struct device_compute *compute = &device->compute;
    const struct trace_profile *profile = launch->profile;
    uint64_t slots = launch->residency * compute->units;
    uint64_t full_waves = (launch->groups - 1) / slots;
    struct wave first = wave_of(device, MIN(launch->groups, slots));
    g_autofree struct phase_cost *costs =
        g_new(struct phase_cost, profile->phases.count);
    struct group group = {
        .device = device,
        .phases = (struct trace_phase *)launch->trace->phases->data +
                  profile->phases.first,
        .costs = costs,
        .phase_count = profile->phases.count,
        .warps = ceil((double)launch->group_size / (double)compute->simd_width),
        .schedulers = (double)compute->lanes / (double)compute->simd_width,
        .traffic = caches_traffic_of(
            device, &(struct caches_launch){
                        launch->trace, profile, (double)launch->groups,
                        (double)launch->group_size, first.on_unit,
                        (double)(launch->residency * launch->local_bytes),
                        phase_width_scale(device, profile, WORK_REQUESTS)})};
    struct estimate estimate = {.memory_bytes = group.traffic.memory_bytes};
    double full, last, total;

    for (uint32_t i = 0; i < group.phase_count; i++)
        costs[i] = phase_cost_of(device, profile, &group.phases[i], group.warps,
                                 &group.traffic);
    sum_phases(&group);
    full = life_in(&group, first);
    last =
        life_in(&group, wave_of(device, launch->groups - full_waves * slots));
    if (full == 0)
        return estimate;
    total = (double)full_waves * full + last;
    estimate.full_ns = full / compute->clock_ghz;
    estimate.last_ns = last / compute->clock_ghz;
    estimate.tail_ns =
        tail_cycles(profile, total, full, life_in(&group, wave_of(device, 1))) /
        compute->clock_ghz;
    estimate.time_ns = total / compute->clock_ghz + estimate.tail_ns;
    explain(&group, first, full, &estimate, phases);
    if (getenv("DEBUG_MODEL")) {
        fprintf(stderr,
                "N=%g w=%g waves=%.1f r%d alone=%.0f life=%.0f tail=%.0f "
                "fetch=%.0f/%.2f |",
                first.on_unit, group.warps,
                (double)launch->groups / (double)slots, (int)profile->registers,
                group.alone, full, estimate.tail_ns / 1e3,
                group.traffic.fetch_cycles, group.traffic.fetch_misses);
        const char *n[] = {"iss",  "reg", "log", "mul",  "f64",
                           "sfu",  "lsu", "con", "img",  "bar",
                           "port", "L2",  "mem", "atom", "disp"};
        for (int i = 0; i < PHASE_RESOURCES; i++)
            if (estimate.utilisations[i] > .3)
                fprintf(stderr, " %s%.0f", n[i],
                        100 * estimate.utilisations[i]);
        fprintf(stderr, "\n");
    }
    return estimate;
}
