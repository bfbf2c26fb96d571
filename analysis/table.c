#include "analysis/table.h"

#define ROWS_AT_ONCE 16

/* The run is bound once, as ?1. After a failure the caller abandons the
 * transaction, so OR FAIL spares SQLite a journal for each statement. */
static void prepare(struct table *table)
{
    g_autoptr(GString) sql = g_string_new(NULL);

    table->rows = table->rows_left >= ROWS_AT_ONCE ? ROWS_AT_ONCE : 1;
    g_string_printf(sql, "INSERT OR FAIL INTO %s VALUES", table->name);
    for (int row = 0; row < table->rows; row++) {
        g_string_append(sql, row ? ",(?1" : "(?1");
        for (int i = 1; i < table->columns; i++)
            g_string_append(sql, ",?");
        g_string_append_c(sql, ')');
    }
    if (!table->error && sqlite3_prepare_v2(table->database, sql->str, -1,
                                            &table->insert, NULL) != SQLITE_OK)
        database_fail(table->database, &table->error);
    sqlite3_bind_int64(table->insert, 1, table->run);
    table->column = 1;
}

void table_open_many(struct table *table, const char *name, int columns,
                     uint64_t count)
{
    table->name = name;
    table->columns = columns;
    table->rows_left = count;
    prepare(table);
}

void table_open(struct table *table, const char *name, int columns)
{
    table_open_many(table, name, columns, 0);
}

void table_close(struct table *table)
{
    g_clear_pointer(&table->insert, sqlite3_finalize);
}

void table_put_integer(struct table *table, int64_t value)
{
    sqlite3_bind_int64(table->insert, ++table->column, value);
}

void table_put_text(struct table *table, const char *text)
{
    sqlite3_bind_text(table->insert, ++table->column, text, -1, SQLITE_STATIC);
}

void table_put_real(struct table *table, double value)
{
    sqlite3_bind_double(table->insert, ++table->column, value);
}

void table_put_nulls(struct table *table, int count)
{
    while (count-- > 0)
        sqlite3_bind_null(table->insert, ++table->column);
}

void table_end_row(struct table *table)
{
    if (table->rows > 1 && table->column <= table->rows * (table->columns - 1))
        return;
    if (!table->error && sqlite3_step(table->insert) != SQLITE_DONE)
        database_fail(table->database, &table->error);
    sqlite3_reset(table->insert);
    table->column = 1;
    if (table->rows > 1 && (table->rows_left -= ROWS_AT_ONCE) < ROWS_AT_ONCE) {
        table_close(table);
        prepare(table);
    }
}

bool table_finish(struct table *table, GError **error)
{
    table_close(table);
    if (!table->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&table->error));
    return false;
}
