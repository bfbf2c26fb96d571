/* Among many buffers, each link from an access to the earlier ones misses the
 * cache. So accesses to come follow those links a step at a time, and each step
 * asks for what the next will read. Nothing here affects a result. */
#include "analysis/check/shadow_state.h"
#include "traces/prefetch.h"

#define CALLS_AHEAD 16
#define SCOUTS_APART 6
#define LIST_STEPS 5

static struct scout *scout_at(struct shadow *shadow, uint32_t step)
{
    return &shadow
                ->scouts[(shadow->scout_count - step * SCOUTS_APART) % SCOUTS];
}

static void aim_at(const struct shadow *shadow, uint32_t *cursor,
                   uint32_t entry)
{
    *cursor = entry;
    if (entry)
        prefetch(&shadow->entries[entry]);
}

/* It keeps to the first piece, which is all that most buffers have. */
static void enter_lists(const struct shadow *shadow, struct scout *scout)
{
    const struct side *sides = *shadow->memories[scout->memory].nodes;

    aim_at(shadow, &scout->entries[true], sides[true].first);
    aim_at(shadow, &scout->entries[false],
           scout->writes ? sides[false].first : 0);
}

static void follow_list(const struct shadow *shadow, uint32_t *cursor,
                        const struct shadow_client *client)
{
    if (!*cursor)
        return;
    client->expect(client->data, shadow->entries[*cursor].access.call);
    aim_at(shadow, cursor, shadow->entries[*cursor].next);
}

static void step(struct shadow *shadow, const struct access *access,
                 const struct shadow_client *client)
{
    uint32_t memory = access_memory_of(shadow->trace, access->buffer);

    shadow->scout_count++;
    *scout_at(shadow, 0) = (struct scout){memory, .writes = access->writes};
    prefetch(&shadow->memories[memory]);
    prefetch(&shadow->memories[memory].reach);
    prefetch(&shadow->cuts[memory].count);
    prefetch(&shadow->cuts[memory].writes);
    prefetch(shadow->memories[scout_at(shadow, 1)->memory].nodes);
    enter_lists(shadow, scout_at(shadow, 2));
    follow_list(shadow, &scout_at(shadow, 3)->entries[true], client);
    for (uint32_t i = 0; i < LIST_STEPS; i++)
        follow_list(shadow, &scout_at(shadow, 3 + i)->entries[false], client);
}

void shadow_scout(struct shadow *shadow, uint32_t call,
                  const struct shadow_client *client)
{
    if (call + CALLS_AHEAD >= shadow->trace->calls->len)
        return;
    accesses_list(shadow->trace, call + CALLS_AHEAD, &shadow->coming);
    for (uint32_t i = 0; i < shadow->coming.count; i++)
        step(shadow, &shadow->coming.all[i], client);
}
