/* A trace made ready to simulate on a target, for run and explain. */
#ifndef SIM_CLI_SCENE_H
#define SIM_CLI_SCENE_H

#include "analysis/check/check.h"
#include "analysis/summary.h"
#include "sim/cli/target.h"
#include "sim/sim.h"

struct scene {
    struct device *device;
    struct trace *trace;
    struct launches *launches;
    struct order *order;
    struct sim_input input; /* which borrows those */
    struct sim *sim;
    /* The search for races needs no times, so it runs beside the simulation. */
    GThread *checker;
};

/* `scene` starts as all zeros, and must be cleared even if this fails. */
bool scene_load(struct scene *scene, const struct target *target, GStrv words,
                bool with_hash, GError **error);
void scene_clear(struct scene *scene);
typedef struct scene Scene;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, scene_clear)

/* Only once. */
struct timeline *scene_simulate(struct scene *scene, GError **error);

/* Adds warnings of races, and the range of an imported trace. Only once. */
void scene_warn(struct scene *scene, const struct timeline *timeline,
                struct summary *summary);

#endif
