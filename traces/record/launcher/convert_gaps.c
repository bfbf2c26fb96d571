/* Takes out of think times what recording added to them, and moves them to
 * another CPU. */
#include "traces/record/launcher/converter.h"

#include "traces/quantity.h"

/* Beyond this, a difference between passes is more likely work than misses. */
#define MOST_MISSES_NS 3000

/* The way from one reading of the clock, out of the recorder and in again, to
 * the next. */
#define MOST_RECORDER_NS 100

struct stretch {
    uint32_t from_site, to_site, other_calls;
    int64_t least_ns;
};

static guint hash_stretch(const void *data)
{
    const struct stretch *stretch = data;

    return (stretch->from_site * 31 + stretch->to_site) * 31 +
           stretch->other_calls;
}

static gboolean is_same_stretch(const void *a, const void *b)
{
    const struct stretch *one = a, *other = b;

    return one->from_site == other->from_site &&
           one->to_site == other->to_site &&
           one->other_calls == other->other_calls;
}

static struct stretch *note_pass(GHashTable *stretches, uint32_t from_site,
                                 const struct trace_call *call)
{
    struct stretch pass = {from_site, call->site, call->other_calls,
                           call->think_ns};
    struct stretch *stretch = g_hash_table_lookup(stretches, &pass);

    if (!stretch)
        g_hash_table_add(stretches, stretch = g_memdup2(&pass, sizeof pass));
    stretch->least_ns = MIN(stretch->least_ns, call->think_ns);
    return stretch;
}

/* On a CPU device the kernels run on the host's cores and empty their caches,
 * so the program comes slowly out of each call. That only ever adds time, and
 * the quickest pass through a stretch of the program shows what it needs. */
static void drop_misses(struct trace *trace)
{
    g_autoptr(GHashTable) stretches =
        g_hash_table_new_full(hash_stretch, is_same_stretch, g_free, NULL);
    g_autofree uint32_t *last_sites = trace_new_indices(trace->threads->len);
    g_autoptr(GPtrArray) passes = g_ptr_array_new();
    bool has_cpu = false;

    for (guint i = 0; i < trace->devices->len; i++)
        has_cpu |= TRACE_AT(trace, device, i)->is_cpu;
    for (guint i = 0; has_cpu && i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        uint32_t *last_site = &last_sites[call->thread];
        bool is_known = *last_site != TRACE_NONE && call->site != TRACE_NONE &&
                        trace_think_from(trace, call).count == 0;

        g_ptr_array_add(
            passes, is_known ? note_pass(stretches, *last_site, call) : NULL);
        *last_site = call->site;
    }
    for (guint i = 0; i < passes->len; i++) {
        const struct stretch *stretch = passes->pdata[i];
        int64_t *think_ns = &TRACE_AT(trace, call, i)->think_ns;

        if (stretch)
            *think_ns = MAX(stretch->least_ns, *think_ns - MOST_MISSES_NS);
    }
}

/* The shortest gap of all is taken to hold nothing else. */
static void drop_recorder(struct trace *trace)
{
    int64_t least_ns = MOST_RECORDER_NS;

    for (guint i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        if (call->think_ns > 0 && trace_think_from(trace, call).count == 0)
            least_ns =
                MIN(least_ns, call->think_ns / (call->other_calls + 1LL));
    }
    for (guint i = 0; i < trace->calls->len; i++) {
        struct trace_call *call = TRACE_AT(trace, call, i);

        call->think_ns =
            MAX(0, call->think_ns - least_ns * (call->other_calls + 1LL));
    }
}

void converter_steady_gaps(struct trace *trace)
{
    drop_misses(trace);
    drop_recorder(trace);
}

void converter_scale_gaps(struct converter *converter, double scale)
{
    for (guint i = 0; i < converter->sources->len; i++) {
        int64_t *think_ns = &TRACE_AT(converter->trace, call, i)->think_ns;

        if (!g_array_index(converter->sources, struct source, i)
                 .record->has_slept)
            *think_ns = (int64_t)MIN((double)*think_ns * scale, QUANTITY_MAX);
    }
}
