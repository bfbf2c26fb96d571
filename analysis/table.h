/* Inserts the rows of one run, a column at a time. After a failure it does
 * nothing, and `error` says why. Texts must last until their row ends. */
#ifndef ANALYSIS_TABLE_H
#define ANALYSIS_TABLE_H

#include "analysis/database.h"

#include <stdint.h>

struct table {
    sqlite3 *database;
    sqlite3_stmt *insert;
    int64_t run; /* or the sweep, or whatever else the rows belong to */
    const char *name;
    int columns, column;
    int rows; /* that `insert` takes at once */
    uint64_t rows_left;
    GError *error;
};

/* `columns` includes the first, which is the run and is filled in. */
void table_open(struct table *table, const char *name, int columns);
/* A third faster. It takes exactly `count` rows, whose texts must last until
 * the table is closed. */
void table_open_many(struct table *table, const char *name, int columns,
                     uint64_t count);
void table_close(struct table *table);

void table_put_integer(struct table *table, int64_t value);
void table_put_text(struct table *table, const char *text);
void table_put_real(struct table *table, double value);
void table_put_nulls(struct table *table, int count);
void table_end_row(struct table *table);

/* Closes it, and hands the error on if there was one. */
bool table_finish(struct table *table, GError **error);

#endif
