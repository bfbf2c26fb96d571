#include "sim/traffic.h"

#include "sim/platform.h"
#include "traces/hash.h"

#include <float.h>
#include <string.h>

#define REMEMBERED_BITS 12
/* The solver takes rates near its precision for zero. */
#define LEAST_SOLVED_BYTES_PER_NS 1e-6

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

static bool is_oversubscribed(const struct traffic *traffic,
                              const struct platform_flow *flows, size_t count)
{
    double demands[COPY_RESOURCES] = {0};

    for (size_t i = 0; i < count; i++)
        for (enum copy_resource resource = 0; resource < COPY_RESOURCES;
             resource++)
            demands[resource] +=
                traffic->uses[flows[i].route][resource] * flows[i].bytes_per_ns;
    for (enum copy_resource resource = 0; resource < COPY_RESOURCES; resource++)
        if (demands[resource] > traffic->capacities[resource])
            return true;
    return false;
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

/* To the next of 8 steps between two powers of two. */
static double round_up(double bytes_per_ns)
{
    const uint64_t dropped = (UINT64_C(1) << (DBL_MANT_DIG - 4)) - 1;
    uint64_t bits;

    memcpy(&bits, &bytes_per_ns, sizeof bits);
    bits = (bits + dropped) & ~dropped;
    memcpy(&bytes_per_ns, &bits, sizeof bits);
    return bytes_per_ns;
}

/* What a flow wants makes no difference while it gets less. So the solver is
 * first asked about round figures, which it has mostly met before. */
static void share_out(struct traffic *traffic, struct platform_flow *flows,
                      size_t count)
{
    struct platform_flow rounded[PLATFORM_MAX_FLOWS];

    for (size_t i = 0; i < count; i++)
        rounded[i] = (struct platform_flow){round_up(flows[i].bytes_per_ns),
                                            flows[i].route};
    solve(traffic, rounded, count);
    for (size_t i = 0; i < count; i++) {
        if (rounded[i].bytes_per_ns > flows[i].bytes_per_ns) {
            solve(traffic, flows, count);
            return;
        }
    }
    memcpy(flows, rounded, count * sizeof *flows);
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
    size_t count = 0;
    unsigned staged = 0;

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
    if (count > 1 && is_oversubscribed(traffic, rates, count))
        share_out(traffic, rates, count);
    for (size_t i = 0; i < count; i++)
        grant(flows[i], rates[i].bytes_per_ns);
}
