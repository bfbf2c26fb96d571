#include "analysis/figures/gnuplot.h"

#include "analysis/figures/glyphs.h"
#include "analysis/figures/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* The options make text, lines and points equally large in all three. */
static const struct terminal {
    const char *extension, *name, *options;
    int units_per_inch;
    double point_scale, lift;
} terminals[] = {
    {".pdf", "pdfcairo", "fontscale 0.75 linewidth 1.4", 1, 0.75, 0.25},
    {".svg", "svg", "background 'white' linewidth 0.7", 72, 0.8, 0.45},
    {".png", "pngcairo", "fontscale 2.25 linewidth 2.1", 216, 2.25, 0.25},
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
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool is_shown =
            !g_unichar_iscntrl(letter) && letter != 0xfffe && letter != 0xffff;

        if (letter == '\'')
            g_string_append_c(script, '\'');
        g_string_append_unichar(script, is_shown ? letter : ' ');
        /* The SVG terminal lets "&#x" through as an entity, unless an invisible
         * joiner parts it. */
        if (g_str_has_prefix(at, "&#x"))
            g_string_append(script, "\u2060");
    }
    g_string_append_c(script, '\'');
}

static bool append_script(GString *script, const struct gnuplot_job *job,
                          const struct terminal *terminal, const char *output,
                          const char *data, GError **error)
{
    g_string_append_printf(
        script,
        "# Run gnuplot on this file, in its folder, to draw the figure.\n"
        "set encoding utf8\n"
        "width = %.3f; height = %.3f # inches\npoints = %g; lift = %g\n"
        "set terminal %s noenhanced font 'Sans,%d' %s size "
        "%d*width,%d*height\nset output ",
        job->width_inches, job->height_inches, terminal->point_scale,
        terminal->lift, terminal->name, GNUPLOT_FONT_POINTS, terminal->options,
        terminal->units_per_inch, terminal->units_per_inch);
    gnuplot_append_text(script, output);
    g_string_append(script, "\ndata = ");
    gnuplot_append_text(script, data);
    g_string_append_c(script, '\n');
    if (strcmp(terminal->name, "svg") != 0)
        return glyphs_append_drawable(script, job->script, error);
    g_string_append(script, job->script);
    return true;
}

static char *path_beside(const char *path, const char *extension)
{
    return g_strdup_printf("%.*s%s", (int)(strrchr(path, '.') - path), path,
                           extension);
}

bool gnuplot_keep(const struct gnuplot_job *job, const char *path,
                  GError **error)
{
    g_autofree char *script_path = path_beside(path, ".gp");
    g_autofree char *data_path = path_beside(path, ".dat");
    g_autofree char *name = g_path_get_basename(path);
    /* "./" keeps a name that starts with < or | from being run as a command. */
    g_autofree char *output = g_strconcat("./", name, NULL);
    g_autofree char *data = path_beside(output, ".dat");
    g_autoptr(GString) script = g_string_new(NULL);

    return append_script(script, job, find_terminal(path), output, data,
                         error) &&
           output_write(data_path, job->data, strlen(job->data), error) &&
           output_write(script_path, script->str, script->len, error);
}

/* A file in memory that gnuplot inherits. On a full disk it would cut the
 * figure short and report success. */
struct scratch {
    int file;
    char path[32];
};

static bool open_scratch(struct scratch *scratch, const char *text,
                         GError **error)
{
    scratch->file = memfd_create("figure", 0);
    if (scratch->file >= 0)
        g_snprintf(scratch->path, sizeof scratch->path, "/proc/self/fd/%d",
                   scratch->file);
    return (scratch->file >= 0 && dprintf(scratch->file, "%s", text) >= 0) ||
           FAIL(error, "cannot hand the figure to gnuplot: %s",
                g_strerror(errno));
}

static void clear_scratch(struct scratch *scratch)
{
    if (*scratch->path)
        close(scratch->file);
}
typedef struct scratch Scratch;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scratch, clear_scratch)

static bool run(const char *script_path, GError **error)
{
    const char *arguments[] = {"gnuplot", "--default-settings", script_path,
                               NULL};
    g_autofree char *complaints = NULL;
    int status;

    if (!g_spawn_sync(NULL, (char **)arguments, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                      NULL, NULL, NULL, &complaints, &status, error)) {
        g_prefix_error(error,
                       "figures need gnuplot (on Debian, gnuplot-nox): ");
        return false;
    }
    return status == 0 ||
           FAIL(error, "gnuplot failed: %s",
                WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status))
                                    : g_strstrip(complaints));
}

GString *gnuplot_render(const struct gnuplot_job *job, const char *path,
                        GError **error)
{
    g_auto(Scratch) figure = {0}, data = {0}, script = {0};
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *bytes = NULL;
    gsize length;

    return open_scratch(&figure, "", error) &&
                   open_scratch(&data, job->data, error) &&
                   append_script(text, job, find_terminal(path), figure.path,
                                 data.path, error) &&
                   open_scratch(&script, text->str, error) &&
                   run(script.path, error) &&
                   g_file_get_contents(figure.path, &bytes, &length, error)
               ? g_string_new_len(bytes, (gssize)length)
               : NULL;
}
