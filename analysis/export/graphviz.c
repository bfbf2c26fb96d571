/* Writes the dependency graph in the DOT language. */
#include "analysis/export/export.h"

#include "traces/import/signature.h"
#include "traces/quantity.h"

#define MAX_LABEL_LETTERS 48

/* A label's backslashes and ampersands mean something to Graphviz. */
static void put_text(gzFile file, const char *text)
{
    for (int letters = 0; *text; text++) {
        if ((*text & 0xc0) != 0x80 && letters++ == MAX_LABEL_LETTERS) {
            gzputs(file, "...");
            return;
        }
        if (*text == '"' || *text == '\\')
            gzputc(file, '\\');
        gzputc(file, *text);
        if (*text == '&')
            gzputs(file, "amp;");
    }
}

static bool is_node(const struct trace_call *call)
{
    return trace_is_command(call->op) || trace_blocks_host(call) ||
           call->op == TRACE_USER_EVENT || call->op == TRACE_SET;
}

static const char *shape_of(enum trace_op op)
{
    if (op == TRACE_MARKER || op == TRACE_BARRIER)
        return op == TRACE_MARKER ? "shape=invtriangle" : "shape=octagon";
    if (!trace_is_command(op))
        return "shape=ellipse";
    return op == TRACE_LAUNCH ? "fillcolor=lightblue" : "fillcolor=wheat";
}

static void put_node(const struct export_source *source, uint32_t index,
                     gzFile file)
{
    const struct trace *trace = source->trace;
    const struct trace_call *call = TRACE_AT(trace, call, index);
    const struct timeline_call *times =
        source->timeline ? &source->timeline->calls[index] : NULL;
    g_autofree char *place = trace_describe_place(trace, index);

    gzprintf(file, "  c%u [%s, label=\"%u: %s ", index, shape_of(call->op),
             index, trace_op_word(call->op));
    put_text(file, signature_from_name(trace_call_subject(trace, call)));
    gzputs(file, "\\n");
    put_text(file, call->queue == TRACE_NONE
                       ? trace->threads->pdata[call->thread]
                       : TRACE_AT(trace, queue, call->queue)->name);
    gzputs(file, ", ");
    put_text(file, place);
    if (times && times->end_ns > times->start_ns)
        gzprintf(file, "\\n%s from %s",
                 quantity_format_time((double)(times->end_ns - times->start_ns))
                     .text,
                 quantity_format_time((double)times->start_ns).text);
    gzputs(file, "\"];\n");
}

static void put_edge(const struct export_source *source, uint32_t from,
                     uint32_t to, const char *style, gzFile file)
{
    /* What lies outside the window is only named. */
    if (from < source->first || from >= source->end)
        gzprintf(file, "  c%u [shape=plain, style=\"\", label=\"%u\"];\n", from,
                 from);
    gzprintf(file, "  c%u -> c%u [%s];\n", from, to, style);
}

static void put_edges(const struct export_source *source, uint32_t index,
                      gzFile file)
{
    static const char *const styles[] = {[ORDER_QUEUE] = "color=black",
                                         [ORDER_EVENT] = "color=blue",
                                         [ORDER_BARRIER] = "color=red"};
    const struct order *order = source->order;
    bool is_inferred =
        TRACE_AT(source->trace, call, index)->flags & TRACE_INFERRED;

    for (uint32_t i = order->firsts[index]; i < order->firsts[index + 1]; i++)
        put_edge(source, order->edges[i].from, index,
                 is_inferred && order->edges[i].kind == ORDER_EVENT
                     ? "color=blue, style=dotted, label=inferred"
                     : styles[order->edges[i].kind],
                 file);
}

void export_graphviz(const struct export_source *source, gzFile file)
{
    const struct trace *trace = source->trace;
    g_autofree uint32_t *blockers = trace_new_indices(trace->threads->len);
    g_autofree uint32_t *heeded = trace_new_indices(trace->queues->len);

    gzputs(file, "digraph commands {\n  node [shape=box, style=filled, "
                 "fillcolor=white, fontname=Helvetica, fontsize=10];\n");
    for (uint32_t i = 0; i < source->end; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        uint32_t blocker = blockers[call->thread];

        if (!is_node(call))
            continue;
        /* An in-order queue passes a thread's wait on by itself. */
        if (call->queue != TRACE_NONE &&
            !trace_is_out_of_order(trace, call->queue)) {
            if (heeded[call->queue] == blocker)
                blocker = TRACE_NONE;
            heeded[call->queue] =
                trace_blocks_host(call) ? i : blockers[call->thread];
        }
        if (i >= source->first) {
            put_node(source, i, file);
            put_edges(source, i, file);
            if (blocker != TRACE_NONE)
                put_edge(source, blocker, i, "color=gray, style=dashed", file);
        }
        if (trace_blocks_host(call))
            blockers[call->thread] = i;
    }
    gzputs(file, "}\n");
}
