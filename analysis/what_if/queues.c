/* more-queues: deals each queue's commands out to in-order queues, one for
 * writes, one for reads and a few for the work of the compute units. */
#include "analysis/what_if/plan.h"

enum {
    LANE_UP,
    LANE_DOWN,
    FIRST_KERNEL_LANE,
    MAX_LANES = FIRST_KERNEL_LANE + REWRITE_MAX_KERNEL_QUEUES
};

struct lane {
    uint32_t queue; /* once it has a tail */
    uint32_t tail;  /* its last command, plus 1 */
};

struct dealer {
    struct plan *plan;
    struct lane (*lanes)[MAX_LANES]; /* by queue of the program */
    GHashTable *names;
};

static bool depends_on(const struct plan *plan, uint32_t call, uint32_t other)
{
    const struct order *order = plan->dependencies;

    for (uint32_t i = order->firsts[call]; i < order->firsts[call + 1]; i++)
        if (order->edges[i].from == other)
            return true;
    return false;
}

/* A stretch is a queue's commands until the host waits for the latest. One that
 * is a single chain has nothing to overlap, as in most set-up. By call: whether
 * its stretch has. */
static bool *find_parallel(const struct plan *plan)
{
    const struct trace *trace = plan->trace;
    bool *is_parallel = g_new0(bool, trace->calls->len);
    g_autofree uint32_t *starts = trace_new_indices(trace->calls->len);
    g_autofree uint32_t *latest = trace_new_indices(trace->queues->len);

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        uint32_t previous;

        if (!trace_is_command(call->op))
            continue;
        previous = latest[call->queue];
        starts[i] = previous == TRACE_NONE || plan->first_waits[previous] < i
                        ? i
                        : starts[previous];
        if (call->op >= TRACE_MARKER)
            continue;
        is_parallel[starts[i]] |=
            starts[i] != i && !depends_on(plan, i, previous);
        latest[call->queue] = i;
    }
    for (uint32_t i = 0; i < trace->calls->len; i++)
        is_parallel[i] = starts[i] != TRACE_NONE && is_parallel[starts[i]];
    return is_parallel;
}

/* A kernel follows what it depends on, or else takes an idle queue, or else the
 * one that was used longest ago. */
static uint32_t choose_lane(const struct plan *plan, const struct lane *lanes,
                            uint32_t index)
{
    enum trace_op op = TRACE_AT(plan->trace, call, index)->op;
    uint32_t end = FIRST_KERNEL_LANE + plan->rewrite->value->kernel_queues;
    uint32_t followed = TRACE_NONE, idle = TRACE_NONE;
    uint32_t oldest = FIRST_KERNEL_LANE;

    if (op == TRACE_WRITE || op == TRACE_READ)
        return op == TRACE_WRITE ? LANE_UP : LANE_DOWN;
    for (uint32_t i = FIRST_KERNEL_LANE; i < end; i++) {
        uint32_t tail = lanes[i].tail;

        if (tail == 0 || plan->first_waits[tail - 1] < index)
            idle = MIN(idle, i);
        else if (followed == TRACE_NONE && depends_on(plan, index, tail - 1))
            followed = i;
        if (tail < lanes[oldest].tail)
            oldest = i;
    }
    return followed != TRACE_NONE ? followed
           : idle != TRACE_NONE   ? idle
                                  : oldest;
}

static uint32_t open_lane(const struct dealer *dealer, uint32_t origin,
                          uint32_t lane)
{
    struct trace *trace = dealer->plan->trace;
    struct trace_queue queue = *TRACE_AT(trace, queue, origin);
    g_autoptr(GString) name = g_string_new(NULL);

    if (lane == FIRST_KERNEL_LANE && !trace_is_out_of_order(trace, origin))
        return origin;
    g_string_printf(name, "%.200s-%s", queue.name,
                    lane == LANE_UP     ? "up"
                    : lane == LANE_DOWN ? "down"
                                        : "run");
    if (lane >= FIRST_KERNEL_LANE)
        g_string_append_printf(name, "%u", lane - FIRST_KERNEL_LANE + 1);
    while (g_hash_table_contains(dealer->names, name->str))
        g_string_append_c(name, '_');
    queue.name = trace_intern(trace, name->str);
    queue.flags &= ~(unsigned)TRACE_OUT_OF_ORDER;
    g_hash_table_add(dealer->names, (char *)queue.name);
    g_array_append_val(trace->queues, queue);
    return trace->queues->len - 1;
}

static const char *words_for(const struct plan *plan, uint32_t lane)
{
    if (lane < FIRST_KERNEL_LANE)
        return lane == LANE_UP ? "move {0} to an in-order queue for writes"
                               : "move {0} to an in-order queue for reads";
    return plan->rewrite->value->kernel_queues == 1
               ? "move {0} to an in-order queue for kernels"
               : "give {0} the queue of the work that it depends on, or else "
                 "the next of the queues for kernels in turn";
}

static void deal(const struct dealer *dealer, uint32_t index)
{
    struct plan *plan = dealer->plan;
    struct trace_call *call = plan_edited(plan, index);
    uint32_t origin = call->queue;
    uint32_t number = choose_lane(plan, dealer->lanes[origin], index);
    struct lane *lane = &dealer->lanes[origin][number];

    if (lane->tail == 0)
        lane->queue = open_lane(dealer, origin, number);
    lane->tail = index + 1;
    call->queue = lane->queue;
    plan->flags[index] |= PLAN_DETACHED;
    if (lane->queue != origin)
        rewrite_note(plan->rewrite, words_for(plan, number), index, TRACE_NONE);
}

/* A flush of the program's queue still submits all that it did. */
static void pass_on_flush(const struct dealer *dealer, uint32_t index)
{
    const struct plan *plan = dealer->plan;
    uint32_t origin = TRACE_AT(plan->trace, call, index)->queue;

    for (const struct lane *lane = dealer->lanes[origin];
         lane < dealer->lanes[origin] + MAX_LANES; lane++)
        if (lane->tail && lane->queue != origin &&
            plan->first_waits[lane->tail - 1] > index)
            plan->flags[lane->tail - 1] |= PLAN_FLUSHED;
}

static void edit(struct plan *plan)
{
    const struct trace *trace = plan->trace;
    g_autofree bool *is_parallel = find_parallel(plan);
    g_autofree void *lanes =
        g_malloc0_n(trace->queues->len, sizeof(struct lane[MAX_LANES]));
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    struct dealer dealer = {plan, lanes, names};

    for (uint32_t i = 0; i < trace->queues->len; i++)
        g_hash_table_add(names, (char *)TRACE_AT(trace, queue, i)->name);
    for (uint32_t i = 0; i < trace->calls->len; i++) {
        enum trace_op op = TRACE_AT(trace, call, i)->op;

        if (op == TRACE_FLUSH || op == TRACE_RELEASE)
            pass_on_flush(&dealer, i);
        else if (is_parallel[i] && op <= TRACE_FILL && plan_is_free(plan, i))
            deal(&dealer, i);
        else if (is_parallel[i])
            plan_remove_sync(plan, i);
    }
}

static bool is_command(const struct trace *trace G_GNUC_UNUSED,
                       const struct trace_call *call)
{
    return trace_is_command(call->op);
}

bool rewrite_more_queues(struct rewrite *rewrite, GError **error)
{
    return plan_run(rewrite, (struct plan_editor){is_command, edit}, error);
}
