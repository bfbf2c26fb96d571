#include "sim/cli/scene.h"

#include "analysis/range.h"

static void *find_order(void *trace)
{
    return order_new(trace);
}

static void *find_races(void *data)
{
    const struct scene *scene = data;

    return check_races_only(&(struct check){scene->trace, scene->order, false});
}

bool scene_load(struct scene *scene, const struct target *target, GStrv words,
                bool with_hash, GError **error)
{
    GThread *orderer;

    scene->device = target_load(target, words, error);
    if (scene->device)
        scene->trace =
            target_read_trace(target, scene->device, *words, with_hash, error);
    if (!scene->trace)
        return false;
    orderer = g_thread_new("order", find_order, scene->trace);
    scene->launches = launches_new(scene->device, scene->trace, error);
    scene->order = g_thread_join(orderer);
    if (!scene->launches)
        return false;
    scene->input = (struct sim_input){scene->trace, scene->order, scene->device,
                                      scene->launches, false};
    scene->checker = g_thread_new("races", find_races, scene);
    return true;
}

void scene_clear(struct scene *scene)
{
    if (scene->checker)
        findings_free(g_thread_join(scene->checker));
    order_free(scene->order);
    launches_free(scene->launches);
    trace_free(scene->trace);
    device_free(scene->device);
}

void scene_warn(struct scene *scene, const struct timeline *timeline,
                GPtrArray *warnings)
{
    g_autoptr(Findings) races = g_thread_join(g_steal_pointer(&scene->checker));

    check_warn_of_races(races, warnings);
    range_warn(&scene->input, timeline, warnings);
}
