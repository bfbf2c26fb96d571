#include "analysis/check/cuts.h"

#include "analysis/radix.h"

/* With fewer cuts, thinning would not repay its pass over the trace. */
#define WORTH_THINNING 4096

static uint64_t value_of(const void *offset)
{
    return *(const uint64_t *)offset;
}

/* Leaves each offset once. */
static void sort_in(struct cuts *cuts)
{
    uint64_t *all = cuts->offsets;
    uint32_t old = cuts->sorted, added = cuts->count - old;
    g_autofree uint64_t *spare = NULL;

    if (added == 0)
        return;
    radix_sort(all + old, added, sizeof *all, value_of);
    spare = g_memdup2(all + old, added * sizeof *all);
    for (uint32_t end = cuts->count; added > 0;)
        all[--end] = old > 0 && all[old - 1] > spare[added - 1]
                         ? all[--old]
                         : spare[--added];
    cuts->sorted = 1;
    for (uint32_t i = 1; i < cuts->count; i++)
        if (all[i] != all[cuts->sorted - 1])
            all[cuts->sorted++] = all[i];
    cuts->count = cuts->sorted;
}

/* The place of the last sorted offset that is not past this one, or 0. Programs
 * often go on where they left off, which is `hint`. */
static inline uint32_t find(const struct cuts *cuts, uint32_t hint,
                            uint64_t offset_bytes)
{
    uint32_t place = 0;

    if (hint + 1 < cuts->sorted && cuts->offsets[hint + 1] == offset_bytes)
        return hint + 1;
    if (cuts->offsets[hint] == offset_bytes)
        return hint;
    for (uint32_t left = cuts->sorted; left > 1; left -= left / 2)
        place += cuts->offsets[place + left / 2] <= offset_bytes ? left / 2 : 0;
    return place;
}

bool cuts_find(struct cuts *cuts, const struct access_extent *extent,
               bool writes, struct cuts_range *range)
{
    if (cuts->sorted == 0 || extent->to_bytes > cuts->offsets[cuts->sorted - 1])
        return false;
    range->from = find(cuts, cuts->hints[writes], extent->from_bytes);
    if (cuts->offsets[range->from] != extent->from_bytes)
        return false;
    range->to = cuts->hints[writes] = find(cuts, range->from, extent->to_bytes);
    return cuts->offsets[range->to] == extent->to_bytes;
}

static void append(struct cuts *cuts, uint64_t offset_bytes)
{
    if (cuts->count == cuts->room) {
        sort_in(cuts);
        cuts->room = cuts->count + cuts->count / 2 + 8;
        cuts->offsets = g_renew(uint64_t, cuts->offsets, cuts->room);
    }
    cuts->offsets[cuts->count++] = offset_bytes;
}

static void cut_at(const struct trace *trace, const struct access *access,
                   struct cuts *cuts)
{
    struct access_extent extent = access_extent_of(trace, access);
    struct cuts_range range;

    if (access->writes) {
        cuts->written_from_bytes =
            cuts->writes++ ? MIN(cuts->written_from_bytes, extent.from_bytes)
                           : extent.from_bytes;
        cuts->written_to_bytes = MAX(cuts->written_to_bytes, extent.to_bytes);
    }
    if (cuts->count == 0) {
        uint64_t bytes = access_extent_of_buffer(trace, extent.memory).to_bytes;

        if (extent.from_bytes == 0 && extent.to_bytes == bytes)
            return;
        append(cuts, 0);
        append(cuts, bytes);
    }
    if (!cuts_find(cuts, &extent, access->writes, &range)) {
        append(cuts, extent.from_bytes);
        append(cuts, extent.to_bytes);
    }
}

static void cut_all(const struct trace *trace, const bool *is_watched,
                    struct cuts *all)
{
    g_auto(Accesses) accesses = {0};

    for (uint32_t call = 0; call < trace->calls->len; call++) {
        accesses_list(trace, call, &accesses);
        for (uint32_t i = 0; i < accesses.count; i++) {
            const struct access *access = &accesses.all[i];
            uint32_t memory = access_memory_of(trace, access->buffer);

            if ((!is_watched || is_watched[memory]) &&
                (access->writes || access->kind != ACCESS_ARG ||
                 access->buffer != memory))
                cut_at(trace, access, &all[memory]);
        }
    }
}

/* Counts up to 2. False if the access spans several pieces, other than the
 * first two: the host's memory has a nominal size of one byte, and so a cut
 * there. */
static bool count_visit(const struct trace *trace, const struct access *access,
                        struct cuts *cuts, uint8_t *visits)
{
    struct access_extent extent = access_extent_of(trace, access);
    struct cuts_range range;

    if (!cuts_find(cuts, &extent, access->writes, &range) ||
        (range.to - range.from != 1 && range.to != 2))
        return false;
    for (uint32_t i = range.from; i < range.to; i++)
        visits[i] = visits[i] ? 2 : 1;
    return true;
}

static void count_visits(const struct trace *trace, struct cuts *all,
                         uint8_t **visits)
{
    g_auto(Accesses) accesses = {0};

    for (uint32_t call = 0; call < trace->calls->len; call++) {
        accesses_list(trace, call, &accesses);
        for (uint32_t i = 0; i < accesses.count; i++) {
            const struct access *access = &accesses.all[i];
            uint32_t memory = access_memory_of(trace, access->buffer);

            if (visits[memory] &&
                !count_visit(trace, access, &all[memory], visits[memory]))
                g_clear_pointer(&visits[memory], g_free);
        }
    }
}

/* Leaves out the pieces that only one access touches. */
static void thin(struct cuts *cuts, const uint8_t *visits)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < cuts->count; i++)
        if (i <= 2 || visits[i] > 1 || visits[i - 1] > 1)
            cuts->offsets[kept++] = cuts->offsets[i];
    cuts->offsets = g_renew(uint64_t, cuts->offsets, kept);
    cuts->count = cuts->sorted = cuts->room = kept;
    cuts->hints[false] = cuts->hints[true] = 0;
}

struct cuts *cuts_new(const struct trace *trace, const bool *is_watched)
{
    uint32_t count = access_other_memory(trace, ACCESS_OTHER_MEMORIES);
    struct cuts *all = g_new0(struct cuts, count);
    g_autofree uint8_t **visits = g_new0(uint8_t *, count);
    bool is_worth_thinning = false;

    cut_all(trace, is_watched, all);
    /* Its accesses are not in the trace. */
    all[access_other_memory(trace, ACCESS_UNSEEN)].writes = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        sort_in(&all[i]);
        if (all[i].count >= WORTH_THINNING) {
            visits[i] = g_new0(uint8_t, all[i].count);
            is_worth_thinning = true;
        }
    }
    if (is_worth_thinning)
        count_visits(trace, all, visits);
    for (uint32_t i = 0; i < count; i++) {
        if (visits[i])
            thin(&all[i], visits[i]);
        g_free(visits[i]);
    }
    return all;
}

void cuts_free(const struct trace *trace, struct cuts *all)
{
    for (uint32_t i = 0; i < access_other_memory(trace, ACCESS_OTHER_MEMORIES);
         i++)
        g_free(all[i].offsets);
    g_free(all);
}
