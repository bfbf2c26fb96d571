#include "traces/guess.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* The insertions, deletions and replacements that turn one into the other. */
static size_t count_edits(const char *one, const char *other)
{
    size_t length = strlen(other);
    g_autofree size_t *row = g_new0(size_t, length + 1);

    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *one; one++) {
        size_t diagonal = row[0]++;

        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (*one != other[j - 1]);

            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

void guess_try(struct guess *guess, const char *name, const char *alias)
{
    g_autofree char *typed = g_ascii_strdown(guess->typed, -1);
    size_t distance = count_edits(typed, alias), length = strlen(typed);
    bool is_near = distance <= MIN(3, (length + 2) / 3) ||
                   (length > 2 && strstr(alias, typed));

    if (is_near && (!guess->best || distance < guess->distance)) {
        guess->best = name;
        guess->distance = distance;
    }
}
