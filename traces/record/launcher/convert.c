/* Walks the spools of all processes together, in the order of their calls. */
#include "traces/record/launcher/convert.h"

#include "traces/record/launcher/converter.h"

static int compare_addresses(const void *one, const void *other)
{
    return ((uintptr_t)one > (uintptr_t)other) -
           ((uintptr_t)one < (uintptr_t)other);
}

static struct process *open_process(const char *path, GError **error)
{
    GMappedFile *file = g_mapped_file_new(path, FALSE, error);
    struct process *process;

    if (!file)
        return NULL;
    process = g_new(struct process, 1);
    *process = (struct process){.file = file,
                                .next = g_mapped_file_get_contents(file),
                                .devices = g_hash_table_new(NULL, NULL),
                                .queues = g_hash_table_new(NULL, NULL),
                                .events = g_hash_table_new(NULL, NULL),
                                .threads = g_hash_table_new(NULL, NULL),
                                .contexts = g_hash_table_new(NULL, NULL),
                                .memories = g_hash_table_new_full(
                                    NULL, NULL, NULL, converter_free_memory),
                                .kernels = g_hash_table_new_full(
                                    NULL, NULL, NULL, converter_free_kernel),
                                .stacks = g_hash_table_new(NULL, NULL),
                                .svm = g_tree_new(compare_addresses),
                                .pinned = g_tree_new(compare_addresses)};
    if (process->next)
        process->end = process->next + g_mapped_file_get_length(file);
    return process;
}

static void free_process(void *data)
{
    struct process *process = data;
    GHashTable *tables[] = {process->devices,  process->queues,
                            process->events,   process->threads,
                            process->contexts, process->memories,
                            process->kernels,  process->stacks};

    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_tree_unref(process->svm);
    g_tree_unref(process->pinned);
    g_mapped_file_unref(process->file);
    g_free(process);
}

static const struct spool_header *peek(const struct process *process)
{
    const struct spool_header *header =
        (const struct spool_header *)process->next;

    if (!header || process->next == process->end ||
        header->bytes < sizeof *header ||
        header->bytes > (size_t)(process->end - process->next))
        return NULL;
    return header;
}

static void add_fact(struct converter *converter,
                     const struct spool_header *header)
{
    const struct spool_fact *fact = (const struct spool_fact *)header;

    switch ((enum spool_type)header->type) {
    case SPOOL_DEVICE:
        converter_add_device(converter, fact);
        break;
    case SPOOL_EXTENSIONS:
        converter_add_extensions(converter, fact);
        break;
    case SPOOL_QUEUE:
        converter_add_queue(converter, fact);
        break;
    case SPOOL_MEMORY:
        converter_add_memory(converter, fact);
        break;
    case SPOOL_RETAIN_MEMORY:
    case SPOOL_RELEASE_MEMORY:
        converter_count_reference(converter, fact->handle,
                                  header->type == SPOOL_RETAIN_MEMORY ? 1 : -1);
        break;
    case SPOOL_KERNEL:
        converter_add_kernel(converter, fact);
        break;
    case SPOOL_CLONE:
        converter_clone_kernel(converter, fact);
        break;
    case SPOOL_ARG:
        converter_set_arg(converter, fact);
        break;
    case SPOOL_STACK:
        g_hash_table_insert(converter->process->stacks, KEY(fact->handle),
                            (char *)(fact + 1));
        break;
    case SPOOL_NOTE:
        trace_add_note(converter->trace, (const char *)(fact + 1), 1);
        break;
    case SPOOL_PADDING:
    case SPOOL_PROCESS:
    case SPOOL_CALL:
        break;
    }
}

/* INT64_MAX if the process has no call left. */
static int64_t next_call_ns(const struct process *process)
{
    struct process ahead = *process;
    const struct spool_header *header;

    while ((header = peek(&ahead)) && header->type != SPOOL_CALL)
        ahead.next += header->bytes;
    return header ? ((const struct spool_call *)header)->entered_ns : INT64_MAX;
}

/* Converts up to the first call after a date. */
static void convert_until(struct converter *converter, struct process *process,
                          int64_t date_ns)
{
    const struct spool_header *header;

    converter->process = process;
    while ((header = peek(process)) &&
           converter->trace->calls->len < TRACE_MAX_CALLS) {
        const struct spool_call *call = (const struct spool_call *)header;

        if (header->type != SPOOL_CALL)
            add_fact(converter, header);
        else if (call->entered_ns > date_ns)
            return;
        else
            converter_add_call(converter, call);
        process->next += header->bytes;
    }
}

static void merge(struct converter *converter, const GPtrArray *processes)
{
    while (converter->trace->calls->len < TRACE_MAX_CALLS) {
        struct process *first = NULL;
        int64_t first_ns = INT64_MAX, second_ns = INT64_MAX;

        for (guint i = 0; i < processes->len; i++) {
            int64_t date_ns = next_call_ns(processes->pdata[i]);

            second_ns = MIN(second_ns, MAX(first_ns, date_ns));
            if (date_ns < first_ns) {
                first = processes->pdata[i];
                first_ns = date_ns;
            }
        }
        if (first_ns == INT64_MAX)
            break;
        convert_until(converter, first, second_ns);
    }
    for (guint i = 0; i < processes->len; i++)
        convert_until(converter, processes->pdata[i], INT64_MAX);
}

static bool open_processes(const char *folder, int launcher_pid,
                           GPtrArray *processes,
                           struct convert_outcome *outcome, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    const char *name;

    while (listing && (name = g_dir_read_name(listing))) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        const struct spool_process *start;
        struct process *process;

        if (!g_str_has_prefix(name, SPOOL_PREFIX))
            continue;
        if (!(process = open_process(path, error)))
            return false;
        g_ptr_array_add(processes, process);
        start = (const struct spool_process *)peek(process);
        outcome->processes++;
        process->was_killed = start && !start->has_exited;
        if (process->was_killed)
            *(start->parent_pid == launcher_pid
                  ? &outcome->has_program_vanished
                  : &outcome->has_child_vanished) = true;
        outcome->has_lost_records |= !start || start->has_lost_records;
    }
    return listing != NULL;
}

static void convert(struct trace *trace, const GPtrArray *processes,
                    struct convert_pose pose, struct collector *collector)
{
    g_autoptr(GHashTable) devices = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) kernels = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) launches = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) threads =
        g_array_new(FALSE, FALSE, sizeof(struct thread));
    g_autoptr(GArray) sources =
        g_array_new(FALSE, FALSE, sizeof(struct source));
    g_autoptr(GArray) in_progress = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) host_uses =
        g_array_new(FALSE, FALSE, sizeof(struct host_use));
    g_autoptr(GHashTable) callbacks = g_hash_table_new(NULL, NULL);
    struct converter converter = {.callback_threads = callbacks,
                                  .trace = trace,
                                  .collector = collector,
                                  .pose_name = pose.name,
                                  .device_indices = devices,
                                  .kernel_indices = kernels,
                                  .kernel_names = names,
                                  .last_launches = launches,
                                  .threads = threads,
                                  .sources = sources,
                                  .host_uses = host_uses,
                                  .in_progress = in_progress};

    merge(&converter, processes);
    converter_add_timings(&converter);
    converter_add_hosts(&converter);
    converter_add_sites(&converter);
    converter_steady_gaps(trace);
    converter_scale_gaps(&converter, pose.think_scale);
}

struct trace *convert_spools(const char *folder, struct convert_pose pose,
                             int launcher_pid, struct collector *collector,
                             struct convert_outcome *outcome, GError **error)
{
    g_autoptr(GPtrArray) processes =
        g_ptr_array_new_with_free_func(free_process);
    struct trace *trace;

    *outcome = (struct convert_outcome){0};
    if (!open_processes(folder, launcher_pid, processes, outcome, error))
        return NULL;
    trace = trace_new(folder);
    trace->is_recorded = true;
    convert(trace, processes, pose, collector);
    if (trace->calls->len == TRACE_MAX_CALLS) {
        trace_add_note(
            trace, "calls past the limit of " G_STRINGIFY(TRACE_MAX_CALLS), 1);
        outcome->has_lost_records = true;
    }
    return trace;
}
