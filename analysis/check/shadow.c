#include "analysis/check/shadow_state.h"

struct search {
    struct shadow *shadow;
    const struct shadow_client *client;
    const struct access *access;
    struct memory *memory;
    struct cuts_range range;
    bool replaces; /* it writes all of its range, for all that is known */
    bool writes_rectangle;       /* with gaps, so it replaces only its like */
    struct access_extent extent; /* of that */
    bool has_ended;
    uint64_t steps;
};

static void plant_trees(struct shadow *shadow, uint32_t count)
{
    size_t nodes = 0;

    for (uint32_t i = 0; i < count; i++) {
        struct memory *memory = &shadow->memories[i];

        memory->cuts = &shadow->cuts[i];
        memory->pieces = MAX(memory->cuts->count, 2) - 1;
        memory->reach = 1;
        nodes += 2 * (size_t)memory->pieces;
    }
    shadow->nodes = g_malloc0_n(nodes, sizeof *shadow->nodes);
    for (uint32_t i = count; i-- > 0;) {
        nodes -= 2 * (size_t)shadow->memories[i].pieces;
        shadow->memories[i].nodes = shadow->nodes + nodes;
    }
}

struct shadow *shadow_new(const struct trace *trace, const bool *is_watched)
{
    uint32_t count = access_other_memory(trace, ACCESS_OTHER_MEMORIES);
    struct shadow *shadow = g_new(struct shadow, 1);

    *shadow = (struct shadow){
        trace,
        is_watched,
        cuts_new(trace, is_watched),
        g_new0(struct memory, count),
        .witnesses = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .entry_count = 1};
    plant_trees(shadow, count);
    return shadow;
}

void shadow_free(struct shadow *shadow)
{
    if (!shadow)
        return;
    cuts_free(shadow->trace, shadow->cuts);
    g_hash_table_unref(shadow->witnesses);
    accesses_clear(&shadow->coming);
    g_free(shadow->entries);
    g_free(shadow->memories);
    g_free(shadow->nodes);
    g_free(shadow);
}

static struct witnesses *witnesses_of(const struct shadow *shadow,
                                      struct side *side)
{
    struct witnesses *witnesses = g_hash_table_lookup(shadow->witnesses, side);

    if (!witnesses) {
        witnesses = g_new0(struct witnesses, 1);
        g_hash_table_insert(shadow->witnesses, side, witnesses);
    }
    return witnesses;
}

static struct witness witness_of(const struct search *search)
{
    return (struct witness){search->access->call, search->client->view};
}

static bool follows(const struct search *search, struct witness witness)
{
    const struct shadow_client *client = search->client;

    return (client->view != 0 && client->view == witness.view) ||
           client->follows(client->data, witness.call);
}

/* The search becomes the witness of all that is past the oldest entry that it
 * does not come after. That goes to the front, where later searches stop early.
 */
static void bear_witness(const struct search *search, struct side *side,
                         uint32_t *first, uint32_t *unordered)
{
    struct entry *entries = search->shadow->entries;
    struct witnesses *witnesses = witnesses_of(search->shadow, side);
    uint32_t oldest = unordered ? *unordered : 0;

    witnesses->witnessed = oldest ? entries[oldest].next : *first;
    witnesses->of_list = witness_of(search);
    side->has_list_witness = true;
    if (oldest) {
        *unordered = witnesses->witnessed;
        entries[oldest].next = *first;
        *first = oldest;
    }
}

static bool is_rewritten(const struct search *search,
                         const struct access *earlier)
{
    const struct access_extent *own = &search->extent;
    struct access_extent other;

    if (!search->writes_rectangle)
        return false;
    other = access_extent_of(search->shadow->trace, earlier);
    return other.from_bytes == own->from_bytes &&
           other.width_bytes == own->width_bytes && other.rows == own->rows &&
           other.slices == own->slices &&
           other.row_pitch_bytes == own->row_pitch_bytes &&
           other.slice_pitch_bytes == own->slice_pitch_bytes;
}

/* Returns whether the search comes after all of the list. */
static bool search_list(struct search *search, struct side *side, bool drops)
{
    struct shadow *shadow = search->shadow;
    struct witnesses *witnesses =
        side->has_list_witness ? witnesses_of(shadow, side) : NULL;
    uint32_t first = side->first, *link = &first, *unordered = NULL;
    uint64_t steps = search->steps;

    while (*link && !search->has_ended) {
        uint32_t index = *link;
        struct entry *entry = &shadow->entries[index];
        enum shadow_verdict verdict = drops ? SHADOW_ORDERED : SHADOW_UNORDERED;

        if (witnesses && index == witnesses->witnessed) {
            if (!drops && follows(search, witnesses->of_list))
                break;
            side->has_list_witness = false;
        }
        search->steps++;
        if (entry->access.call != search->access->call)
            verdict = search->client->meet(search->client->data, &entry->access,
                                           search->access);
        search->has_ended = verdict == SHADOW_ENOUGH;
        if ((verdict == SHADOW_ORDERED && drops) ||
            ((verdict == SHADOW_ORDERED || verdict == SHADOW_TOLD) &&
             is_rewritten(search, &entry->access))) {
            *link = entry->next;
            entry->next = shadow->first_free;
            shadow->first_free = index;
            continue;
        }
        if (verdict != SHADOW_ORDERED)
            unordered = link;
        link = &entry->next;
    }
    if (search->steps - steps > SHADOW_PATIENCE && !search->has_ended)
        bear_witness(search, side, &first, unordered);
    side->first = first & INDEX_MASK;
    return !unordered && !search->has_ended;
}

static bool is_leaf(struct cuts_range branch)
{
    return branch.to - branch.from == 1;
}

static struct cuts_range half_of(struct cuts_range branch, unsigned half)
{
    uint32_t middle = branch.from + (branch.to - branch.from) / 2;

    return half ? (struct cuts_range){middle, branch.to}
                : (struct cuts_range){branch.from, middle};
}

static struct side *side_of(const struct memory *memory,
                            struct cuts_range branch, bool of_writes)
{
    return &memory
                ->nodes[is_leaf(branch) ? branch.from
                                        : memory->pieces +
                                              half_of(branch, 0).to][of_writes];
}

static bool is_outside(const struct search *search, struct cuts_range branch)
{
    return branch.to <= search->range.from || search->range.to <= branch.from;
}

static bool is_inside(const struct search *search, struct cuts_range branch)
{
    return search->range.from <= branch.from && branch.to <= search->range.to;
}

/* For a side that is used, and not outside the search.
 * NOLINTNEXTLINE(misc-no-recursion): as deep as the tree */
static bool search_tree(struct search *search, struct cuts_range branch,
                        struct side *side, bool of_writes)
{
    bool is_covered = is_inside(search, branch);
    bool drops = is_covered && search->replaces;
    uint64_t steps = search->steps;
    bool is_ordered, is_used;

    if (side->has_tree_witness && is_covered && !drops &&
        follows(search, witnesses_of(search->shadow, side)->of_tree))
        return true;
    if (search->has_ended)
        return false;
    is_ordered = !side->first || search_list(search, side, drops);
    is_used = side->first != 0;
    for (unsigned i = 0; i < 2 && !is_leaf(branch); i++) {
        struct cuts_range half = half_of(branch, i);
        struct side *below = side_of(search->memory, half, of_writes);

        if (below->is_used && !is_outside(search, half))
            is_ordered &= search_tree(search, half, below, of_writes);
        is_used |= below->is_used;
    }
    side->is_used = is_used;
    if (is_covered && is_ordered && search->steps - steps > SHADOW_PATIENCE) {
        witnesses_of(search->shadow, side)->of_tree = witness_of(search);
        side->has_tree_witness = true;
    }
    return is_ordered;
}

static uint32_t new_entry(struct shadow *shadow)
{
    uint32_t index = shadow->first_free;

    if (index) {
        shadow->first_free = shadow->entries[index].next;
        return index;
    }
    if (shadow->entry_count >= shadow->entry_room) {
        shadow->entry_room = 2 * shadow->entry_count;
        shadow->entries =
            g_renew(struct entry, shadow->entries, shadow->entry_room);
    }
    return shadow->entry_count++;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void remember(const struct search *search, struct cuts_range branch)
{
    struct shadow *shadow = search->shadow;
    struct side *side = side_of(search->memory, branch, search->access->writes);
    uint32_t index;

    side->is_used = true;
    side->has_tree_witness = false;
    if (!is_inside(search, branch)) {
        for (unsigned i = 0; i < 2; i++)
            if (!is_outside(search, half_of(branch, i)))
                remember(search, half_of(branch, i));
        return;
    }
    index = new_entry(shadow);
    shadow->entries[index] = (struct entry){*search->access, side->first};
    side->first = index & INDEX_MASK;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool mark_used(const struct memory *memory, struct cuts_range branch,
                      bool of_writes)
{
    struct side *side = side_of(memory, branch, of_writes);

    for (unsigned i = 0; i < 2 && !is_leaf(branch); i++)
        if (mark_used(memory, half_of(branch, i), of_writes))
            side->is_used = true;
    return side->is_used;
}

/* Finds the search's pieces. False if it is known to conflict with nothing. */
static bool aim(struct search *search)
{
    const struct access *access = search->access;
    struct cuts *cuts = search->memory->cuts;
    bool is_whole = cuts->count == 0;
    struct access_extent extent;

    search->range.to = 1;
    search->replaces = access->writes;
    if (is_whole && (!access->writes || access->kind == ACCESS_ARG))
        return true;
    extent = access_extent_of(search->shadow->trace, access);
    if (!access->writes && (extent.to_bytes <= cuts->written_from_bytes ||
                            extent.from_bytes >= cuts->written_to_bytes))
        return false;
    search->extent = extent;
    search->writes_rectangle =
        access->writes && access_extent_has_gaps(&extent);
    search->replaces &= !search->writes_rectangle;
    return is_whole ||
           (cuts_find(cuts, &extent, access->writes, &search->range) &&
            search->range.from < search->range.to);
}

/* The highest node that is kept up, of those that hold all of a range. */
static struct cuts_range find_start(struct memory *memory,
                                    struct cuts_range range)
{
    struct cuts_range root = {0, memory->pieces}, start = root;

    while (start.to - start.from > memory->reach) {
        uint32_t middle = half_of(start, 0).to;

        if (range.from < middle && middle < range.to) {
            memory->reach = start.to - start.from;
            mark_used(memory, root, false);
            mark_used(memory, root, true);
            break;
        }
        start.from = range.from < middle ? start.from : middle;
        start.to = range.from < middle ? middle : start.to;
    }
    return start;
}

static void visit(struct search *search)
{
    struct memory *memory = search->memory;
    struct cuts_range start = find_start(memory, search->range);
    struct side *sides = side_of(memory, start, false);

    if (sides[true].is_used)
        search_tree(search, start, &sides[true], true);
    if (search->access->writes && sides[false].is_used)
        search_tree(search, start, &sides[false], false);
    memory->writes += search->access->writes;
    /* Only a write would look for a read. */
    if (search->access->writes || memory->writes < memory->cuts->writes)
        remember(search, start);
}

void shadow_visit(struct shadow *shadow, const struct accesses *accesses,
                  const struct shadow_client *client)
{
    if (shadow->trace->buffers->len > ACCESSES_MANY_BUFFERS)
        shadow_scout(shadow, accesses->call, client);
    /* Reads go first, lest one replace a write of the same call. */
    for (int writes = 0; writes < 2; writes++) {
        for (uint32_t i = 0; i < accesses->count; i++) {
            const struct access *access = &accesses->all[i];
            uint32_t memory = access_memory_of(shadow->trace, access->buffer);

            if (access->writes == writes &&
                (!shadow->is_watched || shadow->is_watched[memory])) {
                struct search search = {shadow, client, access,
                                        .memory = &shadow->memories[memory]};

                if (aim(&search))
                    visit(&search);
            }
        }
    }
}
