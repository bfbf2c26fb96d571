/* Joins a device's work to the calls that made it, and puts both in one order
 * that every thread and every stream agrees with. */
#include "traces/import/kineto.h"

#include "traces/quantity.h"

/* Work that starts this soon after its predecessor was waiting for it. */
#define BACKLOG_GAP_NS 10000
/* A kernel this small, such as a collective, keeps no other off a GPU. */
#define MAX_HARMLESS_GROUPS 32

/* The first part of a name that fits counts. CUDA's runtime, its driver and
 * HIP differ in little but their prefixes. */
static const struct {
    const char *part;
    enum kineto_role role;
} roles[] = {{"EventRecord", KINETO_RECORD},
             {"StreamWaitEvent", KINETO_STREAM_WAIT},
             {"StreamSynchronize", KINETO_STREAM_SYNC},
             {"EventSynchronize", KINETO_EVENT_SYNC},
             {"EventQuery", KINETO_EVENT_QUERY},
             {"Synchronize", KINETO_DEVICE_SYNC},
             {"FreeAsync", KINETO_NO_ROLE},
             {"Free", KINETO_FREE},
             {"Launch", KINETO_ENQUEUE},
             {"Memcpy", KINETO_ENQUEUE},
             {"Memset", KINETO_ENQUEUE},
             /* A call that is newer than the profiler. */
             {"INVALID", KINETO_ENQUEUE}};

enum kineto_role kineto_role_of(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        if (strstr(name, roles[i].part))
            return roles[i].role;
    return KINETO_NO_ROLE;
}

struct arranger {
    struct kineto_file *file;
    struct trace *trace;
    GArray *steps;
    /* By correlation: a call, the sync that describes it, and its last work. */
    GHashTable *calls, *syncs, *works, *branching;
};

static struct kineto_event *event_at(const struct arranger *arranger, guint i)
{
    return &g_array_index(arranger->file->events, struct kineto_event, i);
}

static struct kineto_step *step_at(const struct arranger *arranger, guint i)
{
    return &g_array_index(arranger->steps, struct kineto_step, i);
}

static struct kineto_event *find(GHashTable *table, int64_t correlation)
{
    return correlation < 0
               ? NULL
               : g_hash_table_lookup(table, BUILDER_KEY(correlation));
}

static uint64_t stream_of(const struct kineto_event *work)
{
    return kineto_stream_key(work->device, work->stream);
}

/* A runtime call can enclose the driver's, with the same correlation. */
static void index_event(struct arranger *arranger, struct kineto_event *event)
{
    void *key = BUILDER_KEY(event->correlation);
    const struct kineto_event *known;

    if (event->category == KINETO_CALL) {
        known = find(arranger->calls, event->correlation);
        if (!known || known->length_ns < event->length_ns)
            g_hash_table_insert(arranger->calls, key, event);
    } else if (event->category == KINETO_SYNC) {
        g_hash_table_insert(arranger->syncs, key, event);
        if (event->awaited_record >= 0 && event->awaited_stream >= 0)
            g_hash_table_insert(arranger->syncs,
                                BUILDER_KEY(event->awaited_record), event);
    } else {
        event->device = event->device < 0 ? event->process : event->device;
        event->stream = event->stream < 0 ? event->thread : event->stream;
        known = find(arranger->works, event->correlation);
        if (known && stream_of(known) != stream_of(event))
            g_hash_table_add(arranger->branching, key);
        g_hash_table_insert(arranger->works, key, event);
    }
}

/* Under ROCm the call has the sizes, and hipExtModuleLaunchKernel's grid counts
 * work-items. Later versions repeat that grid on the kernel. */
static void borrow_sizes(struct kineto_event *work,
                         const struct kineto_event *call)
{
    bool counts_items = strstr(call->name, "ExtModuleLaunch") ||
                        strstr(call->name, "HccModuleLaunch");

    work->bytes = work->bytes ? work->bytes : call->bytes;
    work->local_bytes =
        work->local_bytes ? work->local_bytes : call->local_bytes;
    if (call->block[0] == 0 ||
        (work->block[0] > 0 &&
         memcmp(work->grid, call->grid, sizeof work->grid) != 0))
        return;
    for (int i = 0; i < 3; i++) {
        uint32_t step = counts_items ? MAX(1, call->block[i]) : 1;

        work->block[i] = call->block[i];
        work->grid[i] = call->grid[i] / step + (call->grid[i] % step > 0);
    }
}

/* The two clocks can disagree. No work began before its call did. */
static void add_work(struct arranger *arranger)
{
    int64_t skew_ns = 0;

    for (guint i = 0; i < arranger->file->events->len; i++) {
        struct kineto_event *work = event_at(arranger, i);
        struct kineto_step step = {.work = work};

        if (work->category >= KINETO_CALL)
            continue;
        step.call = find(arranger->calls, work->correlation);
        if (step.call) {
            borrow_sizes(work, step.call);
            skew_ns = MAX(skew_ns, step.call->start_ns - work->start_ns);
            step.date_ns = step.call->start_ns;
            step.is_in_graph = strstr(step.call->name, "GraphLaunch");
            step.has_branches = find(arranger->branching, work->correlation);
        }
        g_array_append_val(arranger->steps, step);
    }
    for (guint i = 0; i < arranger->file->events->len; i++)
        if (event_at(arranger, i)->category < KINETO_CALL)
            event_at(arranger, i)->start_ns += skew_ns;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_stream(const void *a, const void *b)
{
    const struct kineto_event *one = ((const struct kineto_step *)a)->work;
    const struct kineto_event *other = ((const struct kineto_step *)b)->work;

    return stream_of(one) != stream_of(other)
               ? COMPARE(stream_of(one), stream_of(other))
               : COMPARE(one->start_ns, other->start_ns);
}

static int by_date(const void *a, const void *b)
{
    const struct kineto_step *one = a, *other = b;

    if (one->date_ns != other->date_ns)
        return COMPARE(one->date_ns, other->date_ns);
    return COMPARE(one->work ? one->work->start_ns : INT64_MAX,
                   other->work ? other->work->start_ns : INT64_MAX);
}

static int by_start(const void *a, const void *b)
{
    const struct kineto_event *one = ((const struct kineto_step *)a)->work;
    const struct kineto_event *other = ((const struct kineto_step *)b)->work;

    return one->device != other->device
               ? COMPARE(one->device, other->device)
               : COMPARE(one->start_ns, other->start_ns);
}

static int64_t blocks_until_ns(const struct kineto_event *work)
{
    double groups = kineto_groups(work);

    return groups > 0 && groups <= MAX_HARMLESS_GROUPS ? 0
                                                       : kineto_end_ns(work);
}

static void find_busy_times(struct arranger *arranger)
{
    g_array_sort(arranger->steps, by_start);
    for (guint i = 1; i < arranger->steps->len; i++) {
        const struct kineto_step *before = step_at(arranger, i - 1);

        if (before->work->device == step_at(arranger, i)->work->device)
            step_at(arranger, i)->busy_until_ns =
                MAX(before->busy_until_ns, blocks_until_ns(before->work));
    }
}

static const struct kineto_step *neighbour(const struct arranger *arranger,
                                           guint i, guint other)
{
    return other < arranger->steps->len &&
                   stream_of(step_at(arranger, i)->work) ==
                       stream_of(step_at(arranger, other)->work)
               ? step_at(arranger, other)
               : NULL;
}

/* What precedes a stream's first call was enqueued before the profiler began.
 * At one date for all streams it comes in the order of its starts, so that each
 * piece can wait for any earlier one. */
static void date_backlog(struct arranger *arranger)
{
    int64_t began_ns = INT64_MAX;
    guint first = 0;

    for (guint i = 0; i < arranger->steps->len; i++)
        if (step_at(arranger, i)->call)
            began_ns = MIN(began_ns, step_at(arranger, i)->date_ns);
    for (guint i = 0; i < arranger->steps->len; i++) {
        if (!neighbour(arranger, i, i - 1))
            first = i;
        if (!step_at(arranger, i)->call)
            continue;
        for (; first < i; first++)
            step_at(arranger, first)->date_ns =
                MIN(began_ns, step_at(arranger, first)->date_ns);
        first = G_MAXUINT;
    }
}

/* Threads that enter at once may reach a stream in either order, and some work
 * has no call, having been enqueued before the profiler began. */
static void keep_stream_order(struct arranger *arranger)
{
    g_array_sort(arranger->steps, by_stream);
    for (guint i = arranger->steps->len; i-- > 0;) {
        struct kineto_step *step = step_at(arranger, i);
        const struct kineto_step *next = neighbour(arranger, i, i + 1);

        if (!step->call)
            step->date_ns =
                MIN(step->work->start_ns, next ? next->date_ns : INT64_MAX);
    }
    date_backlog(arranger);
    for (guint i = 0; i < arranger->steps->len; i++) {
        struct kineto_step *step = step_at(arranger, i);
        const struct kineto_step *before = neighbour(arranger, i, i - 1);

        if (!step->call)
            trace_add_note(arranger->trace,
                           "calls that the profiler missed, whose commands "
                           "are enqueued in time to start as they did",
                           1);
        if (before &&
            (before->date_ns > step->date_ns ||
             (!step->call && step->work->start_ns <
                                 kineto_end_ns(before->work) + BACKLOG_GAP_NS)))
            step->date_ns = before->date_ns;
    }
}

static void add_calls(struct arranger *arranger)
{
    for (guint i = 0; i < arranger->file->events->len; i++) {
        const struct kineto_event *call = event_at(arranger, i);
        struct kineto_step step = {call->start_ns, .call = call};

        if (call->category != KINETO_CALL ||
            find(arranger->works, call->correlation))
            continue;
        if (call->role != KINETO_ENQUEUE) {
            step.sync = find(arranger->syncs, call->correlation);
            g_array_append_val(arranger->steps, step);
        } else if (strstr(call->name, "LaunchKernel")) {
            trace_add_note(arranger->trace,
                           "launches with no kernel, as when a graph is "
                           "captured or the profiler stops or drops events",
                           1);
        }
    }
}

static bool check_events(const struct kineto_file *file, GError **error)
{
    const struct kineto_event *call = NULL;
    int64_t first_ns = INT64_MAX, last_ns = 0;
    bool has_work = false;

    for (guint i = 0; i < file->events->len; i++) {
        const struct kineto_event *event =
            &g_array_index(file->events, struct kineto_event, i);

        first_ns = MIN(first_ns, event->start_ns);
        last_ns = MAX(last_ns, kineto_end_ns(event));
        has_work |= event->category < KINETO_CALL;
        if (event->category != KINETO_CALL)
            continue;
        if (call && call->process != event->process)
            return FAIL(error,
                        "%s: it has the calls of several processes; expected "
                        "the file of one rank",
                        file->path);
        call = event;
    }
    if (!has_work)
        return FAIL(error,
                    "%s: it has no kernels or copies of a CUDA or ROCm device; "
                    "expected a trace of torch.profiler with "
                    "ProfilerActivity.CUDA",
                    file->path);
    return (double)(last_ns - first_ns) < QUANTITY_MAX / 2 ||
           FAIL(error, "%s: its events lie months apart; expected one run",
                file->path);
}

GArray *kineto_arrange(struct kineto_file *file, struct trace *trace,
                       GError **error)
{
    g_autoptr(GHashTable) calls = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) syncs = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) works = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) branching = g_hash_table_new(NULL, NULL);
    struct arranger arranger = {file,  trace, NULL,     calls,
                                syncs, works, branching};

    if (!check_events(file, error))
        return NULL;
    arranger.steps = g_array_new(FALSE, FALSE, sizeof(struct kineto_step));
    for (guint i = 0; i < file->events->len; i++)
        index_event(&arranger, event_at(&arranger, i));
    add_work(&arranger);
    find_busy_times(&arranger);
    keep_stream_order(&arranger);
    add_calls(&arranger);
    g_array_sort(arranger.steps, by_date);
    return arranger.steps;
}

bool kineto_read(struct trace *trace, struct import_gpu *gpu, GError **error)
{
    g_autoptr(GArray) events =
        g_array_new(FALSE, FALSE, sizeof(struct kineto_event));
    g_autoptr(GArray) devices =
        g_array_new(FALSE, FALSE, sizeof(struct kineto_device));
    g_autoptr(GStringChunk) names = g_string_chunk_new(4096);
    struct kineto_file file = {trace->path, events, devices, names, 0};
    g_autoptr(GArray) steps =
        kineto_parse(&file, error) ? kineto_arrange(&file, trace, error) : NULL;

    if (steps)
        kineto_convert(&file, steps, trace, gpu);
    return steps != NULL;
}
