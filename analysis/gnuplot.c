#include "analysis/gnuplot.h"

#include <glib/gstdio.h>
#include <string.h>

static const struct terminal {
    const char *extension, *name, *options;
    double units_per_inch;
} terminals[] = {
    {".pdf", "pdfcairo", "fontscale 0.75", 1},
    {".svg", "svg", "background 'white'", 72},
    {".png", "pngcairo", "fontscale 1.5 linewidth 2 pointscale 2", 144},
};

static const struct terminal *find_terminal(const char *path)
{
    const char *extension = strrchr(path, '.');

    for (size_t i = 0; extension && i < G_N_ELEMENTS(terminals); i++)
        if (g_ascii_strcasecmp(extension, terminals[i].extension) == 0)
            return &terminals[i];
    return NULL;
}

bool gnuplot_check_path(const char *path, GError **error)
{
    return find_terminal(path) ||
           FAIL(error,
                "cannot tell the format of %s; expected a name that ends in "
                ".pdf, .svg or .png",
                path);
}

/* Within single quotes gnuplot expands neither backquotes, macros nor escapes.
 * The terminal's "noenhanced" keeps _ and ^ from becoming indices. */
void gnuplot_append_text(GString *script, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);

    g_string_append_c(script, '\'');
    for (const char *letter = valid; *letter; letter++) {
        if (*letter == '\'')
            g_string_append_c(script, '\'');
        g_string_append_c(script, g_ascii_iscntrl(*letter) ? ' ' : *letter);
    }
    g_string_append_c(script, '\'');
}

static bool run_in(const char *folder, GError **error)
{
    const char *arguments[] = {"gnuplot", "--default-settings", "script", NULL};
    g_autofree char *complaints = NULL;
    int status;

    if (!g_spawn_sync(folder, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH,
                      NULL, NULL, NULL, &complaints, &status, error)) {
        g_prefix_error(error, "figures need gnuplot: ");
        return false;
    }
    return status == 0 || FAIL(error, "gnuplot failed: %s", complaints);
}

bool gnuplot_draw(const struct gnuplot_figure *figure, const char *script,
                  GError **error)
{
    const struct terminal *terminal = find_terminal(figure->path);
    g_autofree char *folder = g_dir_make_tmp("cpsim-plot-XXXXXX", error);
    g_autofree char *script_path = NULL, *figure_path = NULL;
    g_autofree char *whole = NULL, *bytes = NULL;
    gsize length;
    bool is_drawn;

    if (!folder)
        return false;
    script_path = g_build_filename(folder, "script", NULL);
    figure_path = g_build_filename(folder, "figure", NULL);
    whole = g_strdup_printf(
        "set encoding utf8\n"
        "set terminal %s noenhanced font 'Sans,%d' %s size %g,%g\n"
        "set output 'figure'\n%s",
        terminal->name, GNUPLOT_FONT_POINTS, terminal->options,
        figure->width_inches * terminal->units_per_inch,
        figure->height_inches * terminal->units_per_inch, script);
    is_drawn = g_file_set_contents(script_path, whole, -1, error) &&
               run_in(folder, error) &&
               g_file_get_contents(figure_path, &bytes, &length, error) &&
               g_file_set_contents(figure->path, bytes, (gssize)length, error);
    g_unlink(script_path);
    g_unlink(figure_path);
    g_rmdir(folder);
    return is_drawn;
}
