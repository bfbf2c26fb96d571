/* The share of the compute units' work-item slots that kernels hold over time,
 * and how much of it stalls at barriers. */
#include "analysis/figures/kinds.h"
#include "analysis/figures/rerun.h"

#include <math.h>

#define COLUMN_INCHES 0.01

enum part {
    WORKING,
    STALLED,
    UNKNOWN, /* of a kernel with neither profile nor phases */
    PARTS
};

/* What kernels hold of one device. `room` is the share of what would fit. */
struct load {
    double room, parts[PARTS];
};

struct change {
    double date_ns;
    uint32_t device;
    struct load load; /* negative when it leaves */
};

struct painter {
    const struct rerun *rerun;
    struct window window;
    double shift_ns, column_ns;
    struct load *columns;
    size_t count;
};

static void add_stretch(GArray *changes, uint32_t device, double start_ns,
                        double end_ns, struct load full, double share)
{
    for (int sign = 1; end_ns > start_ns && sign >= -1; sign -= 2) {
        struct change change = {
            sign > 0 ? start_ns : end_ns, device, {.room = sign * share}};

        for (int i = 0; i < PARTS; i++)
            change.load.parts[i] = sign * share * full.parts[i];
        g_array_append_val(changes, change);
    }
}

/* Its waves take equal times, and all but the last are full. */
static void add_launch(GArray *changes, const struct rerun *rerun,
                       uint32_t index)
{
    const struct trace_call *call = TRACE_AT(rerun->trace, call, index);
    const struct timeline_call *times = &rerun->timeline->calls[index];
    const struct device_compute *compute = &rerun->device->compute;
    struct kernel_work work = launches_shared_work(rerun->launches, call);
    double residency = (double)kernel_residency(compute, &work);
    double waves = (double)work.groups / (residency * (double)compute->units);
    double held = fmin(1, residency * (double)work.footprint.items /
                              (double)compute->items_per_unit);
    double last_ns = (double)times->end_ns -
                     (double)(times->end_ns - times->start_ns) / ceil(waves);
    uint32_t device = trace_device_of(rerun->trace, call);
    struct load full = {0};

    if (trace_launch_of(rerun->trace, call)->profile == TRACE_NONE) {
        full.parts[UNKNOWN] = held;
    } else {
        full.parts[STALLED] = held * work.stall;
        full.parts[WORKING] = held - full.parts[STALLED];
    }
    add_stretch(changes, device, (double)times->start_ns, last_ns, full, 1);
    add_stretch(changes, device, last_ns, (double)times->end_ns, full,
                waves - ceil(waves) + 1);
}

static int by_device_and_date(const void *a, const void *b)
{
    const struct change *one = a, *other = b;

    if (one->device != other->device)
        return one->device > other->device ? 1 : -1;
    return (one->date_ns > other->date_ns) - (one->date_ns < other->date_ns);
}

/* Kernels that together want more room than there is share it evenly. */
static void spread(struct painter *painter, const struct load *load,
                   double start_ns, double end_ns)
{
    double origin_ns = painter->window.from_ns + painter->shift_ns;
    double start = fmax(0, (start_ns - origin_ns) / painter->column_ns);
    double end =
        fmin((double)painter->count, (end_ns - origin_ns) / painter->column_ns);
    double scale =
        100 / fmax(1, load->room) / painter->rerun->trace->devices->len;

    for (size_t i = (size_t)start; start < end && (double)i < end; i++)
        for (int j = 0; j < PARTS; j++)
            painter->columns[i].parts[j] +=
                scale * load->parts[j] *
                (fmin(end, (double)i + 1) - fmax(start, (double)i));
}

static bool is_running_kernel(const struct rerun *rerun, uint32_t index)
{
    const struct timeline_call *times = &rerun->timeline->calls[index];
    const struct trace_call *call = TRACE_AT(rerun->trace, call, index);

    return call->op == TRACE_LAUNCH && times->outcome == TIMELINE_COMPLETE &&
           times->end_ns > times->start_ns &&
           launches_shared_work(rerun->launches, call).groups > 0;
}

static bool fill_columns(struct painter *painter)
{
    g_autoptr(GArray) array = g_array_new(FALSE, FALSE, sizeof(struct change));
    const struct change *changes;
    struct load load = {0};

    for (uint32_t i = 0; i < painter->rerun->trace->calls->len; i++)
        if (is_running_kernel(painter->rerun, i))
            add_launch(array, painter->rerun, i);
    g_array_sort(array, by_device_and_date);
    changes = (struct change *)array->data;
    for (guint i = 0; i + 1 < array->len; i++) {
        load.room += changes[i].load.room;
        for (int j = 0; j < PARTS; j++)
            load.parts[j] += changes[i].load.parts[j];
        if (changes[i].device == changes[i + 1].device)
            spread(painter, &load, changes[i].date_ns, changes[i + 1].date_ns);
    }
    return array->len > 0;
}

/* Each part is drawn from the floor up to its top, the highest first, so that
 * no seam shows between them. Returns the highest. */
static double draw_parts(const struct painter *painter, struct canvas *canvas)
{
    static const struct {
        const char *words;
        enum canvas_colour colour;
    } styles[PARTS] = {{"working", CANVAS_NAVY},
                       {"stalled at barriers", CANVAS_GOLD},
                       {"stalls unknown: no profile", CANVAS_GREY}};
    double highest = 0;

    for (int part = PARTS - 1; part >= 0; part--) {
        g_autoptr(GString) rows = g_string_new(NULL);
        bool is_there = false;

        for (size_t i = 0; i < 2 * painter->count; i++) {
            const double *parts = painter->columns[i / 2].parts;
            size_t edge = (i + 1) / 2;
            double top = 0;

            for (int j = 0; j <= part; j++)
                top += parts[j];
            is_there |= parts[part] > 1e-7;
            highest = fmax(highest, top);
            g_string_append_printf(
                rows, "%.12g %.5f\n",
                (painter->window.from_ns + (double)edge * painter->column_ns) /
                    painter->window.unit.size,
                top);
        }
        if (!is_there)
            continue;
        canvas_plot(canvas, styles[part].words, rows,
                    "with filledcurves x1 linestyle %d",
                    styles[part].colour + 1);
        canvas_add_to_key(canvas, styles[part].words, CANVAS_BOX,
                          styles[part].colour);
    }
    return highest;
}

/* The column that a date falls in, or the nearest edge. */
static size_t column_of(const struct painter *painter, int64_t date_ns)
{
    double origin_ns = painter->window.from_ns + painter->shift_ns;

    return (size_t)CLAMP(((double)date_ns - origin_ns) / painter->column_ns, 0,
                         (double)painter->count);
}

/* Names the launches that are wide enough and run alone, above the plot. */
static void name_kernels(const struct painter *painter, struct canvas *canvas)
{
    const struct rerun *rerun = painter->rerun;
    const struct timeline_call *times = rerun->timeline->calls;
    g_autofree int64_t *changes = g_new0(int64_t, painter->count + 1);
    /* How many columns before each have several kernels. */
    g_autofree size_t *shared = g_new0(size_t, painter->count + 1);
    int64_t running = 0;

    for (uint32_t i = 0; i < rerun->trace->calls->len; i++) {
        if (is_running_kernel(rerun, i)) {
            changes[column_of(painter, times[i].start_ns)]++;
            changes[column_of(painter, times[i].end_ns)]--;
        }
    }
    for (size_t i = 0; i < painter->count; i++) {
        running += changes[i];
        shared[i + 1] = shared[i] + (running > 1);
    }
    for (uint32_t i = 0; i < rerun->trace->calls->len; i++) {
        size_t start = column_of(painter, times[i].start_ns);
        size_t end = column_of(painter, times[i].end_ns);
        double inches = (double)(end - start) * COLUMN_INCHES;
        const char *name;

        if (end <= start || shared[end] > shared[start] ||
            !is_running_kernel(rerun, i))
            continue;
        name =
            trace_call_subject(rerun->trace, TRACE_AT(rerun->trace, call, i));
        if (inches >= fmin(0.5, text_inches(name)))
            canvas_label(canvas, name, inches,
                         "graph %.4f, 0.95 center font ',7'",
                         (double)(start + end) / 2 / (double)painter->count);
    }
}

static double first_call_ns(const struct rerun *rerun)
{
    double first_ns = INFINITY;

    for (uint32_t i = 0; i < rerun->trace->calls->len; i++)
        if (rerun->timeline->calls[i].engine != TIMELINE_NO_ENGINE)
            first_ns =
                fmin(first_ns, (double)rerun->timeline->calls[i].called_ns);
    return isinf(first_ns) ? 0 : first_ns;
}

bool kinds_occupancy(struct canvas *canvas, struct subject *subject,
                     const struct figure_request *request, GError **error)
{
    static const double marks[] = {0, 25, 50, 75, 100};
    g_autofree struct load *columns = NULL;
    struct painter painter = {0};
    struct axis axis = {'y', "occupancy", "%", .has_grid = true};
    struct stored *run;
    double highest;

    if (!subject_choose_runs(subject, 1, STORED_OUTLINE, true, error))
        return false;
    run = subject->runs->pdata[0];
    painter.rerun = stored_rerun(run, STORED_COMMANDS, error);
    if (painter.rerun && window_is_shifted(request))
        painter.shift_ns = first_call_ns(painter.rerun);
    if (!painter.rerun ||
        !window_choose(&painter.window, request,
                       (double)run->makespan_ns - painter.shift_ns, error))
        return false;
    painter.count = (size_t)(canvas_across_inches(canvas) / COLUMN_INCHES);
    painter.column_ns =
        (painter.window.to_ns - painter.window.from_ns) / (double)painter.count;
    columns = g_new0(struct load, painter.count);
    painter.columns = columns;
    if (!fill_columns(&painter))
        return FAIL(error, "%s runs no kernel, so it has no occupancy",
                    run->title);
    canvas->title = g_strdup(run->title);
    canvas->plot_inches = 1.5;
    highest = draw_parts(&painter, canvas);
    if (highest > 50 || highest == 0) {
        highest = 100;
        axis.marks = marks;
        axis.mark_count = G_N_ELEMENTS(marks);
    }
    axis.to = 1.15 * highest;
    axis_draw(canvas, &axis);
    window_draw_axis(&painter.window, canvas);
    name_kernels(&painter, canvas);
    return true;
}
