/* What the experiments found: all that passes from them to the derivation. As
 * a file it is CSV with the columns experiment, setting, value and unit. */
#ifndef DEVICES_CALIBRATE_ROWS_H
#define DEVICES_CALIBRATE_ROWS_H

#include "devices/calibrate/curve.h"
#include "traces/error.h"

/* The setting of the text that says why an experiment lacks rows. */
#define ROWS_PROBLEM "problem"

struct row {
    char *experiment, *setting, *unit;
    char *text;   /* the value as it is written */
    double value; /* NAN if the unit is "text" */
};

struct rows {
    GPtrArray *all;
};

struct rows *rows_new(void);
/* Adds a file's rows, which must be of the device of any earlier ones. */
bool rows_read(struct rows *rows, const char *path, GError **error);
void rows_free(struct rows *rows);
typedef struct rows Rows;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)

/* Leaves out a value that is not finite. */
void rows_add(struct rows *rows, const char *experiment, const char *setting,
              double value, const char *unit);
void rows_add_text(struct rows *rows, const char *experiment,
                   const char *setting, const char *text);

/* One of each row, in the order in which they first come: the median of its
 * numbers, or its first text. The caller frees the result. */
struct rows *rows_medians(const struct rows *rows);

/* The caller frees it. */
char *rows_format(const struct rows *rows);

/* In the look-ups, a row matches if its setting has each of the formatted
 * `words`. A NULL `unit` matches any. */

/* Of the first match; NAN or NULL if there is none. */
double rows_value(const struct rows *rows, const char *experiment,
                  const char *unit, const char *words, ...) G_GNUC_PRINTF(4, 5);
const char *rows_text(const struct rows *rows, const char *experiment,
                      const char *words);

/* The matches' values against the number or size that follows "`axis`=" in
 * their settings. */
struct curve rows_curve(const struct rows *rows, const char *experiment,
                        const char *unit, const char *axis, const char *words,
                        ...) G_GNUC_PRINTF(5, 6);

#endif
