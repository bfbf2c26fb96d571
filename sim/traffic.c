#include "sim/traffic.h"

#include "sim/platform.h"
#include "traces/hash.h"

#include <float.h>
#include <string.h>

#define REMEMBERED_BITS 12
/* The solver takes rates near its precision for zero. */
#define LEAST_SOLVED_BYTES_PER_NS 1e-6
#define SOLVER_PRECISION 1e-9

/* Loops meet the same flows again and again. */
struct solution {
    size_t count;
    struct platform_flow flows[]; /* as they were asked for, and then granted */
};

struct traffic {
    const struct device *device;
    double capacities[COPY_RESOURCES];
    double uses[COPY_ROUTES][COPY_RESOURCES]; /* 1 or 0 */
    struct traffic_flow *flows[PLATFORM_MAX_FLOWS];
    size_t count;
    struct solution *solutions[1 << REMEMBERED_BITS]; /* by a hash */
};

struct traffic *traffic_new(const struct device *device)
{
    struct traffic *traffic = g_new0(struct traffic, 1);

    traffic->device = device;
    for (enum copy_resource resource = 0; resource < COPY_RESOURCES;
         resource++) {
        traffic->capacities[resource] =
            copy_capacity_bytes_per_ns(device, resource);
        for (enum copy_route route = 0; route < COPY_ROUTES; route++)
            traffic->uses[route][resource] = copy_route_uses(route, resource);
    }
    return traffic;
}

void traffic_free(struct traffic *traffic)
{
    if (!traffic)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(traffic->solutions); i++)
        g_free(traffic->solutions[i]);
    g_free(traffic);
}

void traffic_add(struct traffic *traffic, struct traffic_flow *flow)
{
    traffic->flows[traffic->count++] = flow;
}

void traffic_remove(struct traffic *traffic, struct traffic_flow *flow)
{
    size_t kept = 0;

    for (size_t i = 0; i < traffic->count; i++)
        if (traffic->flows[i] != flow)
            traffic->flows[kept++] = traffic->flows[i];
    traffic->count = kept;
}

/* A bit for each route that crosses an oversubscribed resource. */
static unsigned contended_routes(const struct traffic *traffic,
                                 const struct platform_flow *flows,
                                 size_t count)
{
    double demands[COPY_RESOURCES] = {0};
    unsigned routes = 0;

    for (size_t i = 0; i < count; i++)
        for (enum copy_resource resource = 0; resource < COPY_RESOURCES;
             resource++)
            demands[resource] +=
                traffic->uses[flows[i].route][resource] * flows[i].bytes_per_ns;
    for (enum copy_resource resource = 0; resource < COPY_RESOURCES; resource++)
        for (enum copy_route route = 0;
             route < COPY_ROUTES &&
             demands[resource] > traffic->capacities[resource];
             route++)
            routes |= traffic->uses[route][resource] > 0 ? 1U << route : 0;
    return routes;
}

static size_t hash_flows(const struct platform_flow *flows, size_t count)
{
    uint64_t hash = 0, bits;

    for (size_t i = 0; i < count; i++) {
        memcpy(&bits, &flows[i].bytes_per_ns, sizeof bits);
        hash = hash_mix(hash ^ hash >> 32, bits + flows[i].route);
    }
    return hash >> (64 - REMEMBERED_BITS);
}

static void solve(struct traffic *traffic, struct platform_flow *flows,
                  size_t count)
{
    size_t bytes = count * sizeof *flows;
    struct solution **slot = &traffic->solutions[hash_flows(flows, count)];

    if (*slot && (*slot)->count == count &&
        memcmp((*slot)->flows, flows, bytes) == 0) {
        memcpy(flows, (*slot)->flows + count, bytes);
        return;
    }
    *slot = g_realloc(*slot, sizeof **slot + 2 * bytes);
    (*slot)->count = count;
    memcpy((*slot)->flows, flows, bytes);
    platform_share(traffic->device, flows, count);
    memcpy((*slot)->flows + count, flows, bytes);
}

/* To a power of two, by carrying out of the mantissa. */
static double round_up(double bytes_per_ns)
{
    const uint64_t dropped = (UINT64_C(1) << (DBL_MANT_DIG - 1)) - 1;
    uint64_t bits;

    memcpy(&bits, &bytes_per_ns, sizeof bits);
    bits = (bits + dropped) & ~dropped;
    memcpy(&bytes_per_ns, &bits, sizeof bits);
    return bytes_per_ns;
}

static bool is_less(double rate, double other)
{
    return rate < other * (1 - SOLVER_PRECISION);
}

/* Turns the solution for higher demands into that for `wanted`. What flows got
 * in excess goes equally to the kernels that are short of memory bandwidth.
 * False where that would not be the max-min share. */
static bool return_excess(struct platform_flow *got,
                          const struct platform_flow *wanted, size_t count)
{
    double excess = 0, link_excess = 0, kernels_level = 0, copies_level = 0;
    unsigned short_kernels = 0;

    for (size_t i = 0; i < count; i++) {
        double rate = got[i].bytes_per_ns, demand = wanted[i].bytes_per_ns;
        bool is_kernel = got[i].route == COPY_ON_DEVICE;

        if (is_less(demand, rate))
            *(is_kernel ? &excess : &link_excess) += rate - demand;
        if (!is_less(rate, demand)) {
            got[i].bytes_per_ns = demand;
        } else if (is_kernel) {
            kernels_level = rate;
            short_kernels++;
        } else {
            copies_level = MAX(copies_level, rate);
        }
    }
    if (excess + link_excess == 0)
        return true;
    if (copies_level > 0 &&
        (link_excess > 0 || !is_less(copies_level, kernels_level)))
        return false;
    for (size_t i = 0; i < count && short_kernels > 0; i++) {
        if (got[i].route == COPY_ON_DEVICE &&
            got[i].bytes_per_ns < wanted[i].bytes_per_ns)
            got[i].bytes_per_ns += (excess + link_excess) / short_kernels;
        if (got[i].bytes_per_ns > wanted[i].bytes_per_ns)
            return false;
    }
    return true;
}

/* A call of the solver takes as long as ten commands. So it is first asked
 * about round figures, which it has mostly met before. */
static void share_out(struct traffic *traffic, struct platform_flow *flows,
                      size_t count)
{
    struct platform_flow rounded[PLATFORM_MAX_FLOWS];

    for (size_t i = 0; i < count; i++)
        rounded[i] = (struct platform_flow){round_up(flows[i].bytes_per_ns),
                                            flows[i].route};
    solve(traffic, rounded, count);
    if (return_excess(rounded, flows, count))
        memcpy(flows, rounded, count * sizeof *flows);
    else
        solve(traffic, flows, count);
}

static void grant(struct traffic_flow *flow, double bytes_per_ns)
{
    if (flow->granted_bytes_per_ns != bytes_per_ns)
        agenda_notify(flow->owner);
    flow->granted_bytes_per_ns = bytes_per_ns;
}

void traffic_share(struct traffic *traffic)
{
    struct platform_flow rates[PLATFORM_MAX_FLOWS];
    struct traffic_flow *flows[PLATFORM_MAX_FLOWS];
    size_t count = 0, contended = 0;
    unsigned staged = 0, routes;

    for (size_t i = 0; i < traffic->count; i++)
        staged += traffic->flows[i]->is_staged;
    for (size_t i = 0; i < traffic->count; i++) {
        struct traffic_flow *flow = traffic->flows[i];
        double wanted =
            MIN(flow->wanted_bytes_per_ns, traffic->capacities[COPY_MEMORY]);

        /* Staged copies take turns on the host. */
        if (flow->is_staged)
            wanted /= staged;
        if (wanted < LEAST_SOLVED_BYTES_PER_NS) {
            grant(flow, wanted);
            continue;
        }
        rates[count] = (struct platform_flow){wanted, flow->route};
        flows[count++] = flow;
    }
    routes = count > 1 ? contended_routes(traffic, rates, count) : 0;
    for (size_t i = 0; i < count; i++) {
        if (routes & (1U << rates[i].route)) {
            rates[contended] = rates[i];
            flows[contended++] = flows[i];
        } else {
            grant(flows[i], rates[i].bytes_per_ns);
        }
    }
    if (contended > 0)
        share_out(traffic, rates, contended);
    for (size_t i = 0; i < contended; i++)
        grant(flows[i], rates[i].bytes_per_ns);
}
