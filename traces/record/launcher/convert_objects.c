/* Converts devices and queues. */
#include "traces/record/launcher/converter.h"

#include <CL/cl.h>
#include <inttypes.h>

const char *converter_name(struct converter *converter, const char *prefix,
                           unsigned number)
{
    g_autofree char *name = g_strdup_printf("%s%u", prefix, number);

    return trace_intern(converter->trace, name);
}

/* Processes that use the same device share it in the trace. */
void converter_add_device(struct converter *converter,
                          const struct spool_fact *fact)
{
    struct trace *trace = converter->trace;
    const char *model = (const char *)(fact + 1);
    g_autofree char *text =
        g_strdup_printf("%" PRIu64 " %s", fact->device.identity, model);
    uintptr_t key = (uintptr_t)trace_intern(trace, text);
    uint32_t index = converter_lookup(converter->device_indices, key);

    if (index == TRACE_NONE && trace->devices->len == TRACE_MAX_DEVICES) {
        trace_add_note(trace, "devices past the limit; they count as the last",
                       1);
        index = TRACE_MAX_DEVICES - 1;
    } else if (index == TRACE_NONE) {
        struct trace_device device = {
            converter_name(converter, "d", trace->devices->len),
            trace_intern(trace, model),
            trace_intern(trace,
                         fact->device.is_posing ? converter->pose_name : NULL),
            fact->device.units, fact->device.is_cpu};

        index = trace->devices->len;
        g_array_append_val(trace->devices, device);
        converter_bind(converter->device_indices, key, index);
    }
    converter_bind(converter->process->devices, fact->handle, index);
}

void converter_add_extensions(struct converter *converter,
                              const struct spool_fact *fact)
{
    uint32_t device =
        converter_lookup(converter->process->devices, fact->handle);

    if (device != TRACE_NONE)
        converter->extensions[device] = (const char *)(fact + 1);
}

void converter_add_queue(struct converter *converter,
                         const struct spool_fact *fact)
{
    struct process *process = converter->process;
    GArray *queues = converter->trace->queues;
    uint32_t context = converter_lookup(process->contexts, fact->queue.context);
    struct trace_queue queue = {
        .name = converter_name(converter, "q", queues->len),
        .device = converter_lookup(process->devices, fact->queue.device)};

    if (queue.device == TRACE_NONE)
        return;
    if (context == TRACE_NONE) {
        context = converter->context_count++;
        converter_bind(process->contexts, fact->queue.context, context);
    }
    queue.context = converter_name(converter, "c", context);
    if (fact->queue.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        queue.flags |= TRACE_OUT_OF_ORDER;
    if (fact->queue.properties & CL_QUEUE_PROFILING_ENABLE)
        queue.flags |= TRACE_PROFILING;
    converter_bind(process->queues, fact->handle, queues->len);
    g_array_append_val(queues, queue);
}
