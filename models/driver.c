#include "models/driver.h"

#include "models/call_cost.h"

static void note_user(const struct trace *trace, uint32_t *users,
                      uint32_t buffer, uint32_t call)
{
    if (buffer == TRACE_NONE)
        return;
    if (TRACE_AT(trace, buffer, buffer)->parent != TRACE_NONE)
        buffer = TRACE_AT(trace, buffer, buffer)->parent;
    users[buffer] = call;
}

static void note_users(const struct trace *trace, uint32_t *users,
                       uint32_t index)
{
    const struct trace_call *call = TRACE_AT(trace, call, index);

    if (call->op == TRACE_LAUNCH) {
        struct trace_span args = trace_launch_of(trace, call)->args;

        for (uint32_t i = args.first; i < args.first + args.count; i++)
            if (TRACE_AT(trace, arg, i)->kind == TRACE_ARG_BUFFER)
                note_user(trace, users, TRACE_AT(trace, arg, i)->buffer, index);
    } else if (trace_is_transfer(call->op)) {
        struct trace_transfer transfer = trace_transfer_of(trace, call);

        note_user(trace, users, transfer.place.buffer, index);
        note_user(trace, users, transfer.destination.buffer, index);
    }
}

/* A driver cannot wait for a command that it keeps back, so from the first user
 * event on, frees are taken not to wait. */
static void add_free_edges(const struct trace *trace, uint32_t *edges)
{
    g_autofree uint32_t *users = trace_new_indices(trace->buffers->len);

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        if (call->op == TRACE_USER_EVENT)
            return;
        if (call->op == TRACE_FREE)
            edges[i] = users[call->detail];
        note_users(trace, users, i);
    }
}

uint32_t *driver_edges(const struct device *device, const struct trace *trace)
{
    const struct device_driver *driver = &device->driver;
    uint32_t *edges = g_new(uint32_t, trace->calls->len);
    g_autofree uint32_t *fences = trace_new_indices(trace->queues->len);
    bool has_frees = false;

    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        edges[i] = TRACE_NONE;
        has_frees |= call->op == TRACE_FREE;
        if (!trace_is_command(call->op) ||
            !trace_is_out_of_order(trace, call->queue))
            continue;
        edges[i] = fences[call->queue];
        if (!driver->overlaps ||
            (driver->marker_is_barrier && call->op == TRACE_MARKER))
            fences[call->queue] = i;
    }
    if (has_frees && driver->free_waits && !driver->waits_for_flush)
        add_free_edges(trace, edges);
    return edges;
}

/* `is_used` starts true for all but the buffers made from pageable data. */
static bool take_first_use(const struct trace *trace, bool *is_used,
                           uint32_t buffer)
{
    if (buffer == TRACE_NONE)
        return false;
    if (TRACE_AT(trace, buffer, buffer)->parent != TRACE_NONE)
        buffer = TRACE_AT(trace, buffer, buffer)->parent;
    if (is_used[buffer])
        return false;
    return is_used[buffer] = true;
}

static bool is_first_user(const struct trace *trace, bool *is_used,
                          const struct trace_call *call)
{
    struct trace_transfer transfer;
    bool is_first = false;

    if (call->op == TRACE_LAUNCH) {
        struct trace_span args = trace_launch_of(trace, call)->args;

        for (uint32_t i = args.first; i < args.first + args.count; i++)
            if (TRACE_AT(trace, arg, i)->kind == TRACE_ARG_BUFFER)
                is_first |= take_first_use(trace, is_used,
                                           TRACE_AT(trace, arg, i)->buffer);
        return is_first;
    }
    if (call->op == TRACE_MIGRATE) {
        transfer = trace_transfer_of(trace, call);
        for (uint32_t i = 0; i < transfer.migrated.count; i++)
            take_first_use(trace, is_used,
                           trace_listed(trace, transfer.migrated, i));
    } else if (call->op <= TRACE_FILL && call->op != TRACE_READ) {
        transfer = trace_transfer_of(trace, call);
        take_first_use(trace, is_used, transfer.place.buffer);
        take_first_use(trace, is_used, transfer.destination.buffer);
    }
    return false;
}

bool *driver_uploads(const struct device *device, const struct trace *trace)
{
    g_autofree bool *is_used = g_new(bool, trace->buffers->len);
    bool *uploads = NULL, has_host_data = false;

    for (uint32_t i = 0; i < trace->buffers->len; i++) {
        is_used[i] =
            (TRACE_AT(trace, buffer, i)->flags &
             (TRACE_INITIALISED | TRACE_HOST_ALLOCATED | TRACE_USES_HOST)) !=
            TRACE_INITIALISED;
        has_host_data |= !is_used[i];
    }
    if (!has_host_data || !device->driver.first_use_waits ||
        device->driver.waits_for_flush || !device->has_contention ||
        device->link.is_shared_memory)
        return NULL;
    /* As with frees, the driver cannot wait once there is a user event. */
    for (uint32_t i = 0; i < trace->calls->len &&
                         TRACE_AT(trace, call, i)->op != TRACE_USER_EVENT;
         i++) {
        if (!is_first_user(trace, is_used, TRACE_AT(trace, call, i)))
            continue;
        uploads = uploads ? uploads : g_new0(bool, trace->calls->len);
        uploads[i] = true;
    }
    return uploads;
}

/* Queues take the channels of their device in turn, as they are created. A
 * queue whose commands overlap needs no channel to keep them in order. */
uint32_t *driver_shared_channels(const struct device *device,
                                 const struct trace *trace)
{
    g_autofree uint32_t *channels = trace_new_indices(trace->queues->len);
    g_autofree uint32_t *members = g_new(uint32_t, trace->queues->len);
    bool is_any_shared = false;

    for (uint32_t number = 0; number < trace->devices->len; number++) {
        uint32_t count = 0;

        for (uint32_t i = 0; i < trace->queues->len; i++)
            if (TRACE_AT(trace, queue, i)->device == number &&
                !(device->driver.overlaps && trace_is_out_of_order(trace, i)))
                members[count++] = i;
        for (uint64_t i = device->processor.channels; i < count; i++) {
            uint32_t before = members[i - device->processor.channels];

            if (channels[before] == TRACE_NONE)
                channels[before] = before;
            channels[members[i]] = channels[before];
            is_any_shared = device->has_contention;
        }
    }
    return is_any_shared ? g_steal_pointer(&channels) : NULL;
}

/* The call that sets it, or 0. */
static uint32_t setter_of(const struct order *order, uint32_t user_event)
{
    return user_event == TRACE_NONE ||
                   order->firsts[user_event] == order->firsts[user_event + 1]
               ? 0
               : order->edges[order->firsts[user_event]].from;
}

/* Of the user events that a command depends on, the last to be set, if that is
 * still to come. */
static uint32_t find_holder(const struct order *order,
                            const struct driver_hold *holds, uint32_t call)
{
    uint32_t holder = TRACE_NONE;

    for (uint32_t i = order->firsts[call]; i < order->firsts[call + 1]; i++) {
        uint32_t event = holds[order->edges[i].from].user_event;

        if (setter_of(order, event) > MAX(call, setter_of(order, holder)))
            holder = event;
    }
    return holder;
}

struct driver_hold *driver_holds(const struct device *device,
                                 const struct trace *trace,
                                 const struct order *order)
{
    struct driver_hold *holds;

    if (device->host.held_ns == 0)
        return NULL;
    holds = g_new0(struct driver_hold, trace->calls->len);
    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        uint32_t holder = trace_is_command(call->op)
                              ? find_holder(order, holds, i)
                              : TRACE_NONE;

        holds[i].user_event = call->op == TRACE_USER_EVENT ? i : holder;
        if (holder != TRACE_NONE)
            holds[i].delay_ns = holds[holder].delay_ns +=
                call_cost_ns(device, trace, call);
    }
    return holds;
}

/* A driver cannot wait in its lock for what another thread has yet to do. */
bool driver_holds_lock(const struct device *device, const struct trace *trace)
{
    if (!device->driver.holds_lock || device->driver.waits_for_flush)
        return false;
    for (uint32_t i = 0; i < trace->calls->len; i++)
        if (TRACE_AT(trace, call, i)->op == TRACE_USER_EVENT)
            return false;
    return true;
}
