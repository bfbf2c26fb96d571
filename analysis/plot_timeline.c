#include "analysis/plot_timeline.h"

#include "analysis/gnuplot.h"
#include "analysis/lanes.h"
#include "traces/quantity.h"

#define WIDTH_INCHES 8.0
#define RIGHT_INCHES 0.3
#define TOP_INCHES 0.45
#define BOTTOM_INCHES 0.6
#define ROW_INCHES 0.22
#define LETTER_INCHES (0.62 * GNUPLOT_FONT_POINTS / 72)
#define MAX_LANE_LETTERS 24
#define MAX_TITLE_LETTERS 100
#define BARS_ACROSS 600

/* Okabe and Ito's colours, which survive colour blindness. */
static const struct {
    const char *title, *colour, *ink;
} styles[LANES_STYLES] = {
    [LANES_CALL] = {"host call", "#555555", "white"},
    [LANES_BLOCKED] = {"host blocked", "#dddddd", "black"},
    [LANES_KERNEL] = {"kernel", "#0072b2", "white"},
    [LANES_WRITE] = {"to device", "#e69f00", "black"},
    [LANES_READ] = {"to host", "#009e73", "white"},
    [LANES_ON_DEVICE] = {"copy or fill", "#cc79a7", "black"},
    [LANES_MOVE] = {"buffer move", "#f0e442", "black"},
    [LANES_MARKER] = {"marker", "#000000", NULL},
    [LANES_BARRIER] = {"barrier", "#d55e00", NULL},
};

struct canvas {
    GString *script, *ticks;
    GString *data[LANES_STYLES];
    const char *unit;
    double unit_ns;
    double from_ns, to_ns; /* on the axis */
    double shift_ns;       /* from the current run's dates to the axis */
    double left_inches;
    double y; /* in rows, downwards */
};

static void append_cut(GString *script, const char *text, glong most_letters)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *start = NULL, *cut = NULL;

    if (g_utf8_strlen(valid, -1) > most_letters) {
        start = g_utf8_substring(valid, 0, most_letters - 1);
        cut = g_strconcat(start, "\u2026", NULL);
    }
    gnuplot_append_text(script, cut ? cut : valid);
}

static double x_of(const struct canvas *canvas, double date_ns)
{
    return (date_ns - canvas->shift_ns) / canvas->unit_ns;
}

static void label_bar(struct canvas *canvas, const struct lanes_bar *bar,
                      double y)
{
    double inches = (bar->end_ns - bar->start_ns) /
                    (canvas->to_ns - canvas->from_ns) *
                    (WIDTH_INCHES - canvas->left_inches - RIGHT_INCHES);
    glong room = (glong)(inches / LETTER_INCHES);

    if (!bar->label || !*bar->label ||
        room < MIN(6, g_utf8_strlen(bar->label, -1) + 1))
        return;
    g_string_append(canvas->script, "set label ");
    append_cut(canvas->script, bar->label, room);
    g_string_append_printf(
        canvas->script,
        " at %.15g,%g center front font ',%d' textcolor rgb '%s'\n",
        x_of(canvas, (bar->start_ns + bar->end_ns) / 2), y,
        GNUPLOT_FONT_POINTS - 1, styles[bar->style].ink);
}

static void draw_bar(struct canvas *canvas, const struct lane *lane,
                     const struct lanes_bar *bar)
{
    GString *data = canvas->data[bar->style];
    double x = x_of(canvas, bar->start_ns), y = canvas->y + bar->row + 0.5;
    /* A hair of white parts a bar from the next. */
    double gap_ns = bar->label && bar->style != LANES_CALL
                        ? MIN((canvas->to_ns - canvas->from_ns) / BARS_ACROSS,
                              (bar->end_ns - bar->start_ns) / 4)
                        : 0;

    if (bar->style >= LANES_MARKER) {
        g_string_append_printf(data, "%.15g %g %u\n", x, canvas->y, lane->rows);
        return;
    }
    g_string_append_printf(data, "%.15g %.15g %g\n", x,
                           x_of(canvas, bar->end_ns - gap_ns), y);
    label_bar(canvas, bar, y);
}

static void draw_lane(struct canvas *canvas, const struct lane *lane)
{
    if (canvas->ticks->len > 0)
        g_string_append(canvas->ticks, ", ");
    append_cut(canvas->ticks, lane->name, MAX_LANE_LETTERS);
    g_string_append_printf(canvas->ticks, " %g", canvas->y + lane->rows / 2.0);
    for (guint i = 0; i < lane->bars->len; i++)
        draw_bar(canvas, lane, &g_array_index(lane->bars, struct lanes_bar, i));
    canvas->y += lane->rows;
}

static void draw_run(struct canvas *canvas, struct lanes *lanes)
{
    lanes_arrange(lanes, canvas->from_ns + canvas->shift_ns,
                  canvas->to_ns + canvas->shift_ns,
                  (canvas->to_ns - canvas->from_ns) / BARS_ACROSS);
    g_string_append(canvas->script, "set label ");
    append_cut(canvas->script, lanes->title, MAX_TITLE_LETTERS);
    g_string_append_printf(
        canvas->script, " at screen 0.01, first %g left font 'Sans Bold,%d'\n",
        canvas->y + 0.7, GNUPLOT_FONT_POINTS);
    canvas->y += 1.1;
    for (int i = 0; i < LANES_SECTIONS; i++) {
        if (lanes->sections[i]->len == 0)
            continue;
        g_string_append_printf(
            canvas->script,
            "set arrow from graph 0, first %g to graph 1, first %g nohead "
            "linecolor rgb '#bbbbbb' linewidth 0.5 back\n",
            canvas->y + 0.2, canvas->y + 0.2);
        canvas->y += 0.4;
        for (guint j = 0; j < lanes->sections[i]->len; j++)
            draw_lane(canvas, lanes->sections[i]->pdata[j]);
    }
    canvas->y += 0.3;
}

static void append_plot(GString *plots, enum lanes_style style)
{
    const char *colour = styles[style].colour, *title = styles[style].title;

    if (style < LANES_MARKER)
        g_string_append_printf(plots,
                               ", $style%d using 1:3:1:2:($3-0.42):($3+0.42) "
                               "with boxxyerror linecolor rgb '%s' title '%s'",
                               style, colour, title);
    else if (style == LANES_MARKER)
        g_string_append_printf(
            plots,
            ", $style%d using 1:2:(0):3 with vectors nohead dashtype '.' "
            "linecolor rgb '%s' notitle, $style%d using 1:2 with points "
            "pointtype 11 pointsize 0.7 linecolor rgb '%s' title '%s'",
            style, colour, style, colour, title);
    else
        g_string_append_printf(
            plots,
            ", $style%d using 1:($2-0.15):(0):($3+0.3) with "
            "vectors nohead linewidth 2.5 linecolor rgb '%s' "
            "title '%s'",
            style, colour, title);
}

static void finish_script(struct canvas *canvas, bool is_shifted, double inches)
{
    /* The first plot keeps gnuplot content when there is nothing to draw. */
    g_autoptr(GString) plots = g_string_new("plot -1 notitle");

    for (enum lanes_style style = 0; style < LANES_STYLES; style++) {
        if (canvas->data[style]->len == 0)
            continue;
        g_string_append_printf(canvas->script, "$style%d << END\n%sEND\n",
                               style, canvas->data[style]->str);
        append_plot(plots, style);
    }
    g_string_append_printf(
        canvas->script,
        "set margins at screen %g, at screen %g, at screen %g, at screen %g\n"
        "set border 1\nset style fill solid noborder\n"
        "set xrange [%.15g:%.15g]\nset yrange [%g:0]\n"
        "set xtics out nomirror offset 0,0.3 format '%%.12g'\nset ytics scale "
        "0 (%s)\n"
        "set xlabel '%s (%s)' offset 0,0.7\n"
        "set key at screen 0.5,0.995 center top horizontal Left reverse "
        "samplen 1.2 width -1\n%s\n",
        canvas->left_inches / WIDTH_INCHES, 1 - RIGHT_INCHES / WIDTH_INCHES,
        BOTTOM_INCHES / inches, 1 - TOP_INCHES / inches,
        canvas->from_ns / canvas->unit_ns, canvas->to_ns / canvas->unit_ns,
        canvas->y, canvas->ticks->len ? canvas->ticks->str : "'' 0",
        is_shifted ? "time since the first command" : "time", canvas->unit,
        plots->str);
}

static double left_inches_for(const struct lanes *lanes)
{
    glong letters = 0;

    for (int i = 0; i < LANES_SECTIONS; i++) {
        for (guint j = 0; j < lanes->sections[i]->len; j++) {
            const struct lane *lane = lanes->sections[i]->pdata[j];

            letters = MAX(letters, g_utf8_strlen(lane->name, -1));
        }
    }
    return (double)(MIN(letters, MAX_LANE_LETTERS) + 3) * LETTER_INCHES;
}

static bool choose_axis(struct canvas *canvas,
                        const struct plot_timeline *request,
                        const GPtrArray *runs, bool is_shifted, GError **error)
{
    static const char *const units[] = {"ns", "\u00b5s", "ms", "s"};
    size_t unit = 0;

    canvas->from_ns = MAX(0, request->from_ns);
    canvas->to_ns = 1;
    for (guint i = 0; i < runs->len; i++) {
        const struct lanes *lanes = runs->pdata[i];

        canvas->to_ns =
            MAX(canvas->to_ns, lanes->makespan_ns -
                                   (is_shifted ? lanes->first_command_ns : 0));
        canvas->left_inches = MAX(canvas->left_inches, left_inches_for(lanes));
    }
    if (request->to_ns >= 0)
        canvas->to_ns = request->to_ns;
    if (canvas->to_ns < canvas->from_ns + 1)
        return FAIL(error, "the window from %s to %s is empty",
                    quantity_format_time(canvas->from_ns).text,
                    quantity_format_time(canvas->to_ns).text);
    for (canvas->unit_ns = 1; canvas->to_ns >= 2000 * canvas->unit_ns &&
                              unit + 1 < G_N_ELEMENTS(units);
         unit++)
        canvas->unit_ns *= 1000;
    canvas->unit = units[unit];
    return true;
}

static bool draw(const struct plot_timeline *request, const GPtrArray *runs,
                 GError **error)
{
    g_autoptr(GString) script = g_string_new(NULL);
    g_autoptr(GString) ticks = g_string_new(NULL);
    struct canvas canvas = {.script = script, .ticks = ticks};
    struct gnuplot_figure figure = {request->figure_path, WIDTH_INCHES, 0};
    bool is_shifted = request->from_ns < 0 && request->to_ns < 0;

    if (!choose_axis(&canvas, request, runs, is_shifted, error))
        return false;
    for (int i = 0; i < LANES_STYLES; i++)
        canvas.data[i] = g_string_new(NULL);
    for (guint i = 0; i < runs->len; i++) {
        struct lanes *lanes = runs->pdata[i];

        canvas.shift_ns = is_shifted ? lanes->first_command_ns : 0;
        draw_run(&canvas, lanes);
    }
    figure.height_inches = TOP_INCHES + canvas.y * ROW_INCHES + BOTTOM_INCHES;
    finish_script(&canvas, is_shifted, figure.height_inches);
    for (int i = 0; i < LANES_STYLES; i++)
        g_string_free(canvas.data[i], TRUE);
    return gnuplot_draw(&figure, script->str, error);
}

bool plot_timeline(const struct plot_timeline *request, GError **error)
{
    g_autoptr(GPtrArray) runs =
        g_ptr_array_new_with_free_func((GDestroyNotify)lanes_free);
    g_autoptr(sqlite3) database = NULL;

    if (!gnuplot_check_path(request->figure_path, error))
        return false;
    database = database_open(request->database_path, false, error);
    for (size_t i = 0; database && i < request->run_count; i++) {
        struct lanes *lanes = lanes_load(database, request->runs[i], error);

        if (!lanes)
            return false;
        g_ptr_array_add(runs, lanes);
    }
    return database && draw(request, runs, error);
}
