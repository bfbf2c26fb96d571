#include "models/estimate.h"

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
