/* Writes the statements that say what a kernel does. */
#include "traces/quantity.h"
#include "traces/writer.h"

#include <inttypes.h>

/* Enough for any count of bytes. The profiler rounds its averages itself. */
#define NUMBER "%.15g"

static void put_figures(struct writer *writer, const char *const *keys,
                        const double *figures)
{
    for (; *keys; keys++, figures++)
        if (*figures > 0)
            writer_put(writer, " %s=" NUMBER, *keys, *figures);
}

static void put_classes(struct writer *writer, const char *key,
                        const double classes[WORK_CLASSES])
{
    char separator = '=';

    writer_put(writer, " %s", key);
    for (int i = 0; i < WORK_CLASSES; i++) {
        if (classes[i] > 0) {
            writer_put(writer, "%c%s:" NUMBER, separator, work_class_words[i],
                       classes[i]);
            separator = ',';
        }
    }
    if (separator == '=')
        writer_put(writer, "=0");
}

static void put_phase(struct writer *writer, const struct trace_phase *phase)
{
    writer_put(writer, "  phase repeat=" NUMBER, phase->repeat);
    if (phase->fence)
        writer_put(writer, " barrier=%s", work_fence_words[phase->fence / 2]);
    if (phase->line)
        writer_put(writer, " line=%u", phase->line);
    put_classes(writer, "ops", phase->ops);
    put_classes(writer, "chain", phase->chain);
    put_figures(writer, work_figure_words, phase->figures);
    writer_put(writer, "\n");
}

static void put_stream(struct writer *writer, const struct trace_stream *stream)
{
    const char *separator = " reuse=";

    writer_put(writer, "  traffic %s", work_direction_words[stream->direction]);
    if (stream->arg != TRACE_NONE)
        writer_put(writer, " arg=%u", stream->arg);
    if (stream->is_in_step)
        writer_put(writer, " in-step");
    if (stream->is_private)
        writer_put(writer, " private");
    put_figures(writer, work_traffic_words, stream->figures);
    for (int i = 0; i < WORK_DISTANCES; i++) {
        if (stream->reuse[i] > 0) {
            writer_put(
                writer, "%s%s:" NUMBER, separator,
                quantity_format_size((uint64_t)WORK_DISTANCE_BYTES(i)).text,
                stream->reuse[i]);
            separator = ",";
        }
    }
    writer_put(writer, "\n");
}

static void put_stretches(struct writer *writer, const char *key,
                          const double stretches[WORK_STRETCHES])
{
    for (int i = 0; i < WORK_STRETCHES; i++)
        writer_put(writer, "%s" NUMBER, i ? "," : key, stretches[i]);
}

static void put_heading(struct writer *writer,
                        const struct trace_profile *profile)
{
    writer_put(writer,
               "profile %s groups=%" PRIu64 " group-size=%" PRIu64
               " sampled=%" PRIu64 " spread=" NUMBER " registers=%" PRIu64 "%s",
               profile->name, profile->groups, profile->group_size,
               profile->sampled_groups, profile->spread, profile->registers,
               profile->depends_on_data ? " data-dependent" : "");
    if (profile->table_bytes)
        writer_put(writer, " tables=%s",
                   quantity_format_size(profile->table_bytes).text);
    if (profile->load[0] > 0) {
        put_stretches(writer, " load=", profile->load);
        put_stretches(writer, " peak=", profile->peak);
    }
    writer_put(writer, "\n");
}

void writer_put_profile(struct writer *writer,
                        const struct trace_profile *profile)
{
    const struct trace *trace = writer->trace;

    if (profile->name)
        put_heading(writer, profile);
    for (uint32_t i = 0; i < profile->phases.count; i++)
        put_phase(writer, TRACE_AT(trace, phase, profile->phases.first + i));
    for (uint32_t i = 0; i < profile->streams.count; i++)
        put_stream(writer, TRACE_AT(trace, stream, profile->streams.first + i));
    for (unsigned i = 0; i < WORK_WIDTHS; i++) {
        if (profile->widths[i][WORK_ACTIVE] > 0) {
            writer_put(writer, "  width %u", WORK_WIDTH(i));
            put_figures(writer, work_width_words, profile->widths[i]);
            writer_put(writer, "\n");
        }
    }
}

void writer_put_fault(struct writer *writer, const struct trace_fault *fault)
{
    writer_put(writer, "fault %s %s",
               TRACE_AT(writer->trace, kernel, fault->kernel)->name,
               work_fault_words[fault->kind]);
    writer_put_text(writer, "file=", fault->file);
    if (fault->line)
        writer_put(writer, " line=%u", fault->line);
    writer_put_text(writer, "", fault->text);
    writer_put(writer, "\n");
}
