/* Runs gnuplot. */
#ifndef ANALYSIS_GNUPLOT_H
#define ANALYSIS_GNUPLOT_H

#include "traces/error.h"

#define GNUPLOT_FONT_POINTS 9

struct gnuplot_figure {
    const char *path; /* ends in .pdf, .svg or .png */
    double width_inches, height_inches;
};

bool gnuplot_check_path(const char *path, GError **error);

/* Appends `text` as a string that gnuplot shows and never interprets. */
void gnuplot_append_text(GString *script, const char *text);

/* `script` sets neither terminal nor output. An existing file is replaced only
 * once the new one is whole. */
bool gnuplot_draw(const struct gnuplot_figure *figure, const char *script,
                  GError **error);

#endif
