#include "traces/record/launcher/collect.h"

#include "traces/inputs_index.h"
#include "traces/inputs_names.h"
#include "traces/record/bundle.h"
#include "traces/record/launcher/unpack.h"

#include <glib/gstdio.h>

/* So that a reader may use a value where it lies. */
#define VALUE_ALIGNMENT 16U

struct collector {
    const char *spool_folder, *folder;
    struct inputs_index *index;
    GHashTable *programs;  /* by key: an index plus one */
    GHashTable *snapshots; /* the paths of the whole ones */
    GPtrArray *last_facts; /* by kernel, then argument: its latest detail's */
    uint32_t launches;
};

struct collector *collect_new(const char *spool_folder,
                              const char *inputs_folder)
{
    struct collector *collector = g_new(struct collector, 1);

    *collector = (struct collector){
        .spool_folder = spool_folder,
        .folder = inputs_folder,
        .index = inputs_index_new(),
        .programs = g_hash_table_new(NULL, NULL),
        .snapshots =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .last_facts = g_ptr_array_new_with_free_func(g_free)};
    return collector;
}

void collect_free(struct collector *collector)
{
    if (!collector)
        return;
    inputs_index_free(collector->index);
    g_hash_table_unref(collector->programs);
    g_hash_table_unref(collector->snapshots);
    g_ptr_array_unref(collector->last_facts);
    g_free(collector);
}

static void add_program(struct collector *collector, uint64_t key,
                        const char *extensions)
{
    GPtrArray *programs = collector->index->programs;
    struct inputs_program *program = g_new0(struct inputs_program, 1);
    g_autofree char *name = g_strdup_printf("programs/%u", programs->len);
    g_autofree char *bundle =
        g_strdup_printf(BUNDLE_PATH, collector->spool_folder, key);

    program->extensions = g_strdup(extensions ? extensions : "");
    if (key)
        unpack_bundle(bundle, collector->folder, name, program);
    else
        program->missing = g_strdup("an extension created its program");
    g_ptr_array_add(programs, program);
    g_hash_table_insert(collector->programs, GSIZE_TO_POINTER(key),
                        GUINT_TO_POINTER(programs->len));
}

void collect_kernel(struct collector *collector, uint64_t program_key,
                    const char *extensions)
{
    void *key = GSIZE_TO_POINTER(program_key);
    uint32_t program;

    if (!collector)
        return;
    if (!g_hash_table_contains(collector->programs, key))
        add_program(collector, program_key, extensions);
    program =
        GPOINTER_TO_UINT(g_hash_table_lookup(collector->programs, key)) - 1;
    g_array_append_val(collector->index->kernels, program);
    g_ptr_array_add(collector->last_facts, NULL);
}

void collect_memory(struct collector *collector, uint32_t buffer,
                    const struct spool_fact *fact)
{
    const struct spool_image *image = (const struct spool_image *)(fact + 1);
    struct inputs_buffer more = {.buffer = buffer};

    if (!collector || !(fact->memory.is_svm || fact->memory.pixel_bytes))
        return;
    if (fact->memory.is_svm) {
        more.svm_address = fact->handle;
    } else {
        more.type = image->type;
        more.channel_order = image->channel_order;
        more.channel_type = image->channel_type;
        more.pixel_bytes = fact->memory.pixel_bytes;
        memcpy(more.size, image->size, sizeof more.size);
    }
    g_array_append_val(collector->index->buffers, more);
}

/* NULL if the trace has the bits. */
static const void *opaque_value(const struct spool_fact *fact)
{
    if (fact->arg.bytes > sizeof fact->arg.value)
        return fact + 1;
    return fact->arg.is_svm && fact->arg.value ? &fact->arg.value : NULL;
}

static bool is_same_detail(const struct spool_fact *one,
                           const struct spool_fact *other)
{
    const void *value = opaque_value(one), *other_value = opaque_value(other);

    if (one->arg.bytes != other->arg.bytes ||
        one->arg.is_sampler != other->arg.is_sampler)
        return false;
    return value && other_value ? !memcmp(value, other_value, one->arg.bytes)
                                : value == other_value;
}

static void add_detail(struct inputs_index *index, struct inputs_entry entry,
                       const struct spool_fact *fact)
{
    const void *value = opaque_value(fact);

    entry.kind = fact->arg.is_sampler ? INPUTS_SAMPLER : INPUTS_VALUE;
    entry.bytes = fact->arg.is_sampler ? sizeof(uint32_t) : fact->arg.bytes;
    if (value) {
        g_array_set_size(index->values,
                         (index->values->len + VALUE_ALIGNMENT - 1) &
                             ~(VALUE_ALIGNMENT - 1));
        entry.place = index->values->len;
        g_array_append_vals(index->values, value, (guint)entry.bytes);
    }
    g_array_append_val(index->details, entry);
}

/* There is no file for an alias, or where room ran out. */
static void add_snapshot(struct collector *collector, struct inputs_entry entry,
                         uint64_t number, const struct trace_buffer *storage)
{
    g_autofree char *path = g_strdup_printf(
        INPUTS_SNAPSHOT_PATH, collector->folder, number, entry.arg);
    GStatBuf status;

    if (g_stat(path, &status) != 0 ||
        (uint64_t)status.st_size != storage->bytes)
        return;
    entry.kind = INPUTS_BUFFER;
    entry.bytes = storage->bytes;
    entry.place = number;
    g_array_append_val(collector->index->snapshots, entry);
    g_hash_table_add(collector->snapshots, g_steal_pointer(&path));
}

void collect_launch(struct collector *collector, const struct trace *trace,
                    const struct trace_launch *launch,
                    const struct spool_fact *const *facts, uint64_t snapshot)
{
    const struct spool_fact **last;

    if (!collector)
        return;
    if (!(last = collector->last_facts->pdata[launch->kernel]))
        collector->last_facts->pdata[launch->kernel] = last =
            g_new0(const struct spool_fact *, launch->args.count);
    for (uint32_t i = 0; i < launch->args.count; i++) {
        const struct trace_arg *arg =
            TRACE_AT(trace, arg, launch->args.first + i);
        struct inputs_entry entry = {
            .kernel = launch->kernel, .arg = i, .launch = collector->launches};

        if (arg->kind == TRACE_ARG_BUFFER && snapshot) {
            add_snapshot(
                collector, entry, snapshot,
                TRACE_AT(trace, buffer, inputs_storage_of(trace, arg->buffer)));
        } else if ((arg->kind == TRACE_ARG_VALUE ||
                    arg->kind == TRACE_ARG_OPAQUE) &&
                   !(last[i] && is_same_detail(last[i], facts[i]))) {
            add_detail(collector->index, entry, facts[i]);
            last[i] = facts[i];
        }
    }
    collector->launches++;
}

bool collect_finish(struct collector *collector, const struct trace *trace,
                    GError **error)
{
    g_autofree char *folder = NULL;
    g_autoptr(GDir) listing = NULL;
    const char *name;

    if (!collector)
        return true;
    folder = g_build_filename(collector->folder, INPUTS_SNAPSHOTS, NULL);
    listing = g_dir_open(folder, 0, NULL);
    while (listing && (name = g_dir_read_name(listing))) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (!g_hash_table_contains(collector->snapshots, path))
            g_unlink(path);
    }
    collector->index->fingerprint = inputs_index_fingerprint(trace);
    return inputs_index_write(collector->index, collector->folder, error);
}
