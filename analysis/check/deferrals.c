#include "analysis/check/deferrals.h"

#include "traces/prefetch.h"

/* What is dear, for each point of the schedule so far. */
#define MAX_JOINED_NODES 1
#define MAX_STEPS 128
#define STEPS_OF_A_JOIN 8
/* If a search may give up: the calls that it visits, and how much of each one's
 * list it reads. */
#define MAX_VISITS 16
#define MAX_READ 32

#define NEAR_SOURCES 5

/* Half a line of the cache, which is all that a search reads of most calls. */
struct list {
    uint32_t count;
    uint32_t mark; /* the last search to come by */
    uint32_t near[NEAR_SOURCES];
    uint32_t rest; /* in `sources` */
};

struct deferrals {
    GArray *sources;
    struct list *lists; /* by call; aligned within `block` */
    void *block;
    GArray *path; /* of calls, and how much of their lists is done */
    uint32_t searches;
    uint64_t steps;
    bool has_ended;
};

struct visit {
    uint32_t call, done;
};

static struct deferrals *deferrals_new(uint32_t count)
{
    struct deferrals *deferrals = g_new(struct deferrals, 1);
    char *block = g_malloc0_n(count + 1, sizeof(struct list));

    *deferrals = (struct deferrals){
        g_array_new(FALSE, FALSE, sizeof(uint32_t)), .block = block,
        .lists =
            (struct list *)(block + -(uintptr_t)block % sizeof(struct list)),
        .path = g_array_new(FALSE, FALSE, sizeof(struct visit))};
    return deferrals;
}

void deferrals_free(struct deferrals *deferrals)
{
    if (!deferrals)
        return;
    g_array_unref(deferrals->sources);
    g_array_unref(deferrals->path);
    g_free(deferrals->block);
    g_free(deferrals);
}

static uint32_t source_of(const struct deferrals *deferrals, uint32_t call,
                          uint32_t number)
{
    const struct list *list = &deferrals->lists[call];

    return number < NEAR_SOURCES
               ? list->near[number]
               : g_array_index(deferrals->sources, uint32_t,
                               list->rest + number - NEAR_SOURCES);
}

static void add_source(struct deferrals *deferrals, uint32_t call,
                       uint32_t from)
{
    struct list *list = &deferrals->lists[call];

    if (list->count == NEAR_SOURCES)
        list->rest = deferrals->sources->len;
    if (list->count < NEAR_SOURCES)
        list->near[list->count] = from;
    else
        g_array_append_val(deferrals->sources, from);
    list->count++;
}

void deferrals_expect(const struct deferrals *deferrals, uint32_t call)
{
    prefetch(&deferrals->lists[call]);
}

/* It has no branches, which could not be foretold. An unused source is 0. */
void deferrals_expect_sources(const struct precedence *precedence,
                              uint32_t call, uint32_t oldest)
{
    const struct list *lists = precedence->deferrals->lists;

    for (unsigned i = 0; i < NEAR_SOURCES; i++) {
        uint32_t from = MAX(lists[call].near[i], oldest);

        prefetch(&lists[from]);
        prefetch(&precedence->nodes[from]);
    }
}

/* Returns whether it had to, and so nothing defers any more. */
static bool catch_up_if_dear(struct precedence *precedence)
{
    struct deferrals *deferrals = precedence->deferrals;

    if (deferrals->steps <= (uint64_t)MAX_STEPS * precedence->position)
        return false;
    for (uint32_t call = 0; call <= precedence->current; call++) {
        precedence->nodes[call].defers = false;
        for (uint32_t i = 0; i < deferrals->lists[call].count; i++)
            chains_join(precedence, call, source_of(deferrals, call, i), true);
        if (call < precedence->current)
            drop_if_unused(precedence, call);
    }
    deferrals->has_ended = true;
    return true;
}

/* Searches rely on the order of the trace, which user events upset. */
bool deferrals_add(struct precedence *precedence, uint32_t from)
{
    uint32_t call = precedence->current;
    struct deferrals *deferrals = precedence->deferrals;

    if (precedence->schedule->points || precedence->call->op >= TRACE_MARKER ||
        trace_blocks_host(precedence->call))
        return false;
    if (!deferrals && precedence->clocks.joined_nodes >
                          (uint64_t)MAX_JOINED_NODES * precedence->position)
        deferrals = precedence->deferrals =
            deferrals_new(precedence->trace->calls->len);
    if (!deferrals || deferrals->has_ended ||
        is_in_clock(precedence, from, call))
        return false;
    add_source(deferrals, call, from);
    precedence->nodes[call].defers = true;
    add_use(precedence, from);
    return true;
}

/* It goes breadth first, since the command is most often near. */
bool deferrals_find(struct precedence *precedence, uint32_t command)
{
    struct deferrals *deferrals = precedence->deferrals;
    GArray *queue = precedence->stack;
    uint32_t call = precedence->current;
    bool may_give_up = precedence->options.may_give_up, is_found = false;

    if (catch_up_if_dear(precedence))
        return is_in_clock(precedence, command, call);
    deferrals->searches++;
    for (guint next = 0;; call = g_array_index(queue, uint32_t, next++)) {
        uint32_t count = deferrals->lists[call].count;

        if (may_give_up)
            count = MIN(count, MAX_READ);
        for (uint32_t i = 0; i < count && !is_found; i++) {
            uint32_t from = source_of(deferrals, call, i);

            deferrals->steps += !may_give_up;
            if (from < command ||
                deferrals->lists[from].mark == deferrals->searches)
                continue;
            deferrals->lists[from].mark = deferrals->searches;
            is_found = from == command || is_before(precedence, command, from);
            if (!is_found && precedence->nodes[from].defers) {
                deferrals_expect_sources(precedence, from, command);
                g_array_append_val(queue, from);
            }
        }
        if (is_found || next == queue->len ||
            (may_give_up && next == MAX_VISITS))
            break;
    }
    g_array_set_size(queue, 0);
    return is_found;
}

/* A command enters the clock only after all that it lists. */
void deferrals_collect(struct precedence *precedence, uint32_t from)
{
    struct deferrals *deferrals = precedence->deferrals;
    GArray *path = deferrals->path;
    struct visit next = {from, 0};

    if (is_in_clock(precedence, from, precedence->current) ||
        catch_up_if_dear(precedence))
        return;
    for (g_array_append_val(path, next); path->len > 0;) {
        struct visit *last = &g_array_index(path, struct visit, path->len - 1);

        if (last->done == 0)
            deferrals_expect_sources(precedence, last->call, 0);
        if (last->done < deferrals->lists[last->call].count) {
            next.call = source_of(deferrals, last->call, last->done++);
            if (!is_in_clock(precedence, next.call, precedence->current))
                g_array_append_val(path, next);
            deferrals->steps++;
        } else {
            if (path->len > 1)
                chains_join(precedence, precedence->current, last->call, false);
            g_array_set_size(path, path->len - 1);
            deferrals->steps += STEPS_OF_A_JOIN;
        }
    }
}
