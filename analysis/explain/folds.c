#include "analysis/explain/folds.h"

#include "analysis/explain/syncs.h"

#include <string.h>

/* A longer trace has its loops written out, so its lines fold nothing. */
#define MAX_HANDWRITTEN_LINES 1000

struct key {
    uint32_t site, line, kernel, op;
    uint32_t is_blocking, activity, link, is_needed;
};

struct entry {
    struct key key;
    struct fold fold;
    uint32_t last_call;
};

struct folder {
    const struct trace *trace;
    GHashTable *entries; /* a set */
    bool folds_by_line;
};

static guint hash_key(const void *data)
{
    const struct key *key = data;

    return ((key->site * 31 + key->line) * 31 + key->kernel) * 8191 +
           (key->op * PATH_ACTIVITIES + key->activity) * PATH_LINKS + key->link;
}

static gboolean are_keys_equal(const void *one, const void *other)
{
    return memcmp(one, other, sizeof(struct key)) == 0;
}

static struct folder open_folder(const struct trace *trace)
{
    struct folder folder = {
        trace, g_hash_table_new_full(hash_key, are_keys_equal, g_free, NULL),
        !trace->is_recorded};

    for (uint32_t i = 0; folder.folds_by_line && i < trace->calls->len; i++)
        folder.folds_by_line =
            TRACE_AT(trace, call, i)->line <= MAX_HANDWRITTEN_LINES;
    return folder;
}

static void add(struct folder *folder, struct fold like)
{
    const struct trace *trace = folder->trace;
    const struct trace_call *call = TRACE_AT(trace, call, like.call);
    bool has_site = call->site != TRACE_NONE;
    struct key key = {
        call->site,
        !has_site && folder->folds_by_line ? call->line : 0,
        call->op == TRACE_LAUNCH ? trace_launch_of(trace, call)->kernel : 0,
        call->op,
        call->flags & TRACE_BLOCKING,
        like.activity,
        like.link,
        like.is_needed};
    struct entry *entry = g_hash_table_lookup(folder->entries, &key);

    if (!entry) {
        entry = g_new(struct entry, 1);
        *entry = (struct entry){key, like, like.call};
        g_hash_table_add(folder->entries, entry);
        return;
    }
    entry->fold.count += entry->last_call != like.call;
    entry->last_call = like.call;
    entry->fold.has_other_places |=
        !has_site &&
        TRACE_AT(trace, call, entry->fold.call)->line != call->line;
    entry->fold.time_ns += like.time_ns;
    entry->fold.permits_ns += like.permits_ns;
    entry->fold.prevents_ns += like.prevents_ns;
}

static int compare_folds(const void *first, const void *second)
{
    const struct fold *one = first, *other = second;
    const double differences[] = {(double)(other->time_ns - one->time_ns),
                                  other->prevents_ns + other->permits_ns -
                                      one->prevents_ns - one->permits_ns,
                                  (double)one->call - other->call,
                                  (double)one->activity - other->activity,
                                  (double)one->link - other->link};

    for (size_t i = 0; i < G_N_ELEMENTS(differences); i++)
        if (differences[i] != 0)
            return differences[i] > 0 ? 1 : -1;
    return 0;
}

static GArray *close_folder(struct folder *folder)
{
    GArray *folds = g_array_new(FALSE, FALSE, sizeof(struct fold));
    GHashTableIter iterator;
    void *entry;

    g_hash_table_iter_init(&iterator, folder->entries);
    while (g_hash_table_iter_next(&iterator, &entry, NULL))
        g_array_append_val(folds, ((struct entry *)entry)->fold);
    g_hash_table_unref(folder->entries);
    g_array_sort(folds, compare_folds);
    return folds;
}

struct fold folds_of_segment(const struct path_segment *segment)
{
    /* The host's own time holds everything up in the same way. */
    bool is_hosts =
        segment->activity <= PATH_WAKE && segment->link != TIMELINE_FLUSH;

    return (struct fold){.call = segment->call,
                         .count = 1,
                         .activity = segment->activity,
                         .link = is_hosts ? PATH_HOST : segment->link,
                         .time_ns = segment->end_ns - segment->start_ns};
}

GArray *folds_of_path(const struct trace *trace, const GArray *segments)
{
    struct folder folder = open_folder(trace);

    for (guint i = 0; i < segments->len; i++)
        add(&folder,
            folds_of_segment(&g_array_index(segments, struct path_segment, i)));
    return close_folder(&folder);
}

GArray *folds_of_syncs(const struct trace *trace, const GArray *syncs)
{
    struct folder folder = open_folder(trace);

    for (guint i = 0; i < syncs->len; i++) {
        const struct sync *sync = &g_array_index(syncs, struct sync, i);

        add(&folder, (struct fold){.call = sync->call,
                                   .count = 1,
                                   .permits_ns = (double)sync->permits_ns,
                                   .prevents_ns = (double)sync->prevents_ns,
                                   .is_needed = sync->is_needed});
    }
    return close_folder(&folder);
}

char *folds_describe_calls(const struct trace *trace, const struct fold *fold)
{
    const struct trace_call *call = TRACE_AT(trace, call, fold->call);

    if (call->op == TRACE_LAUNCH)
        return g_strconcat(
            "kernel ",
            trace_is_cuda(trace)
                ? TRACE_AT(trace, kernel, trace_launch_of(trace, call)->kernel)
                      ->name
                : trace_call_subject(trace, call),
            NULL);
    return g_strconcat(call->flags & TRACE_BLOCKING ? "blocking " : "",
                       trace_op_word(call->op), NULL);
}

char *folds_describe_place(const struct trace *trace, const struct fold *fold)
{
    g_autofree char *place = trace_describe_place(trace, fold->call);

    return g_strconcat(place, fold->has_other_places ? " and others" : "",
                       NULL);
}
