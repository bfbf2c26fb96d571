#include "analysis/critical_path.h"

/* Each call has two points: its thread reaches it, and it is complete. */
#define REACHED(call) (2U * (call))
#define COMPLETE(call) (2U * (call) + 1)

struct visit {
    uint32_t point, inputs_done;
    int64_t depth_ns;
};

struct search {
    const struct trace *trace;
    const struct order *order;
    const struct timeline *timeline;
    uint32_t *previous_in_thread; /* NULL if there is one thread */
    int64_t *depths_ns;           /* by point; -1 until it is visited */
    GArray *stack;
};

/* Before the first call comes TRACE_NONE. */
static uint32_t previous_of(const struct search *search, uint32_t call)
{
    return search->previous_in_thread ? search->previous_in_thread[call]
                                      : call - 1;
}

static uint32_t return_of(const struct search *search, uint32_t call)
{
    if (call == TRACE_NONE)
        return TRACE_NONE;
    return trace_blocks_host(TRACE_AT(search->trace, call, call))
               ? COMPLETE(call)
               : REACHED(call);
}

/* False past the last input. An input that exists may be TRACE_NONE. */
static inline bool find_input(const struct search *search,
                              const struct visit *visit, uint32_t *input)
{
    uint32_t call = visit->point / 2, number = visit->inputs_done;
    uint32_t edge = search->order->firsts[call] + number - 1;

    if (visit->point == REACHED(call)) {
        struct trace_span from = trace_think_from(
            search->trace, TRACE_AT(search->trace, call, call));

        if (number > from.count)
            return false;
        *input = return_of(
            search, number ? trace_listed(search->trace, from, number - 1)
                           : previous_of(search, call));
        return true;
    }
    if (number > 0 && edge >= search->order->firsts[call + 1])
        return false;
    *input = number ? COMPLETE(search->order->edges[edge].from) : REACHED(call);
    return true;
}

static struct visit begin(struct search *search, uint32_t point)
{
    search->depths_ns[point] = 0;
    return (struct visit){.point = point};
}

/* A user event depends on a later call, so the trace's order will not do. */
static inline void visit_from(struct search *search, uint32_t start)
{
    GArray *stack = search->stack;

    for (struct visit visit = begin(search, start);;) {
        uint32_t input, call = visit.point / 2;

        while (find_input(search, &visit, &input)) {
            if (input != TRACE_NONE && search->depths_ns[input] < 0) {
                struct visit paused = visit;

                g_array_append_val(stack, paused);
                visit = begin(search, input);
                call = input / 2;
                continue;
            }
            if (input != TRACE_NONE)
                visit.depth_ns = MAX(visit.depth_ns, search->depths_ns[input]);
            visit.inputs_done++;
        }
        if (visit.point == COMPLETE(call))
            visit.depth_ns += search->timeline->calls[call].alone_ns;
        search->depths_ns[visit.point] = visit.depth_ns;
        if (stack->len == 0)
            return;
        visit = g_array_index(stack, struct visit, stack->len - 1);
        g_array_set_size(stack, stack->len - 1);
    }
}

int64_t critical_path_ns(const struct trace *trace, const struct order *order,
                         const struct timeline *timeline)
{
    uint32_t count = trace->calls->len;
    g_autofree uint32_t *previous =
        trace->threads->len > 1
            ? trace_link_calls(trace, TRACE_PREVIOUS_IN_THREAD)
            : NULL;
    g_autofree int64_t *depths_ns = g_new(int64_t, 2 * (size_t)count);
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(struct visit));
    struct search search = {trace, order, timeline, previous, depths_ns, stack};
    int64_t longest_ns = 0;

    for (uint32_t i = 0; i < count; i++)
        depths_ns[REACHED(i)] = depths_ns[COMPLETE(i)] = -1;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t point = REACHED(i); point <= COMPLETE(i); point++)
            if (depths_ns[point] < 0)
                visit_from(&search, point);
        longest_ns = MAX(longest_ns, depths_ns[COMPLETE(i)]);
    }
    return longest_ns;
}
