#include "analysis/database.h"

#include "traces/timeline.h"

#include <stdio.h>

#define APPLICATION_ID 0x43505349 /* "CPSI" */
#define LOCK_POLL_MS 10
#define LOCK_NOTE_S 3
#define LOCK_WAIT_S 120
#define PRAGMA(name, value) "PRAGMA " name " = " G_STRINGIFY(value) ";"
#define SIGNATURE                                                              \
    PRAGMA("application_id", APPLICATION_ID)                                   \
    PRAGMA("user_version", DATABASE_FORMAT)

#define WAIT_COLUMNS                                                           \
    " wait_queue_order_ns INTEGER, wait_event_ns INTEGER,"                     \
    " wait_barrier_ns INTEGER, wait_driver_ns INTEGER, wait_flush_ns INTEGER," \
    " wait_move_ns INTEGER, wait_channel_ns INTEGER, wait_latency_ns INTEGER," \
    " wait_copy_engine_ns INTEGER, wait_slots_ns INTEGER,"                     \
    " wait_local_memory_ns INTEGER"
#define SETTING_COLUMNS                                                        \
    " key TEXT NOT NULL, value TEXT NOT NULL, origin TEXT NOT NULL,"           \
    " source TEXT NOT NULL,"

static const char schema[] =
    "CREATE TABLE runs ("
    " id INTEGER PRIMARY KEY, makespan_ns INTEGER,"
    " trace TEXT NOT NULL, trace_sha256 TEXT NOT NULL, device TEXT NOT NULL,"
    " options TEXT NOT NULL, version TEXT NOT NULL, commands INTEGER,"
    " span_ns INTEGER, serial_ns INTEGER, overlap_achieved_ns INTEGER,"
    " overlap_permitted_ns INTEGER, build_ns INTEGER,"
    " kind TEXT NOT NULL CHECK (kind IN ('simulated', 'measured')),"
    " trust TEXT, margin REAL, base INTEGER NOT NULL, think_ns INTEGER,"
    " call_ns INTEGER, blocked_ns INTEGER," WAIT_COLUMNS ","
    " guesswork TEXT, model TEXT, failure TEXT, least_ns INTEGER,"
    " most_ns INTEGER);"
    "CREATE TABLE base_parameters (base INTEGER NOT NULL," SETTING_COLUMNS
    " PRIMARY KEY (base, key)) WITHOUT ROWID;"
    "CREATE TABLE changed_parameters ("
    " run INTEGER NOT NULL REFERENCES runs," SETTING_COLUMNS
    " PRIMARY KEY (run, key)) WITHOUT ROWID;"
    "CREATE TABLE engines ("
    " run INTEGER NOT NULL REFERENCES runs, name TEXT NOT NULL,"
    " busy_ns INTEGER NOT NULL, PRIMARY KEY (run, name)) WITHOUT ROWID;"
    "CREATE TABLE commands ("
    " run INTEGER NOT NULL REFERENCES runs, id INTEGER NOT NULL,"
    " queue TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL,"
    " start_ns INTEGER, end_ns INTEGER, thread TEXT NOT NULL, label TEXT,"
    " line INTEGER, called_ns INTEGER, enqueued_ns INTEGER,"
    " returned_ns INTEGER, outcome TEXT NOT NULL, engine TEXT,"
    " alone_ns INTEGER, bytes INTEGER, time_source TEXT, work_groups INTEGER,"
    " groups_per_unit INTEGER, barrier_stall REAL," WAIT_COLUMNS
    ", wait_host_ns INTEGER, site TEXT,"
    " PRIMARY KEY (run, id)) WITHOUT ROWID;"
    "CREATE TABLE host_calls ("
    " run INTEGER NOT NULL REFERENCES runs, id INTEGER NOT NULL, queue TEXT,"
    " kind TEXT NOT NULL, thread TEXT NOT NULL, label TEXT, line INTEGER,"
    " called_ns INTEGER, enqueued_ns INTEGER, returned_ns INTEGER, site TEXT,"
    " PRIMARY KEY (run, id)) WITHOUT ROWID;"
    "CREATE TABLE moves ("
    " run INTEGER NOT NULL REFERENCES runs, id INTEGER NOT NULL,"
    " command INTEGER NOT NULL, buffer TEXT NOT NULL, bytes INTEGER NOT NULL,"
    " direction TEXT NOT NULL, engine TEXT NOT NULL, start_ns INTEGER,"
    " end_ns INTEGER, PRIMARY KEY (run, id)) WITHOUT ROWID;"
    "CREATE TABLE critical_path ("
    " run INTEGER NOT NULL REFERENCES runs, start_ns INTEGER NOT NULL,"
    " end_ns INTEGER NOT NULL, call INTEGER NOT NULL, move INTEGER,"
    " activity TEXT NOT NULL, link TEXT NOT NULL,"
    " PRIMARY KEY (run, start_ns)) WITHOUT ROWID;"
    "CREATE TABLE ladder ("
    " run INTEGER NOT NULL REFERENCES runs, rung INTEGER NOT NULL,"
    " name TEXT NOT NULL, time_ns INTEGER NOT NULL, resource TEXT,"
    " PRIMARY KEY (run, rung)) WITHOUT ROWID;"
    "CREATE TABLE syncs ("
    " run INTEGER NOT NULL REFERENCES runs, call INTEGER NOT NULL,"
    " permits_ns INTEGER NOT NULL, prevents_ns INTEGER NOT NULL,"
    " is_needed INTEGER NOT NULL, PRIMARY KEY (run, call)) WITHOUT ROWID;"
    "CREATE TABLE warnings ("
    " run INTEGER NOT NULL REFERENCES runs, text TEXT NOT NULL);"
    "CREATE INDEX warnings_by_run ON warnings (run);" SIGNATURE;

static const char sweep_schema[] =
    "CREATE TABLE sweeps ("
    " id INTEGER PRIMARY KEY, first_run INTEGER NOT NULL,"
    " points INTEGER NOT NULL, fingerprint TEXT NOT NULL UNIQUE,"
    " command TEXT NOT NULL, host TEXT, turn INTEGER NOT NULL);"
    "CREATE TABLE axes ("
    " sweep INTEGER NOT NULL REFERENCES sweeps, position INTEGER NOT NULL,"
    " axis TEXT NOT NULL, unit TEXT, levels INTEGER NOT NULL,"
    " stride INTEGER NOT NULL, is_sampled INTEGER NOT NULL,"
    " PRIMARY KEY (sweep, position)) WITHOUT ROWID;"
    "CREATE TABLE levels ("
    " sweep INTEGER NOT NULL REFERENCES sweeps, axis TEXT NOT NULL,"
    " level INTEGER NOT NULL, text TEXT NOT NULL, number REAL,"
    " PRIMARY KEY (sweep, axis, level)) WITHOUT ROWID;"
    "CREATE TABLE points ("
    " sweep INTEGER NOT NULL REFERENCES sweeps,"
    " run INTEGER NOT NULL REFERENCES runs, point INTEGER NOT NULL, "
    "one_host_ns INTEGER,"
    " one_host_margin REAL, PRIMARY KEY (sweep, point)) WITHOUT ROWID;"
    "CREATE INDEX points_by_run ON points (run);"
    "CREATE VIEW point_values AS SELECT p.sweep, p.point, p.run, a.axis,"
    " l.level, l.text, l.number, a.unit FROM points p"
    " CROSS JOIN axes a ON a.sweep = p.sweep"
    " CROSS JOIN levels l ON l.sweep = p.sweep AND l.axis = a.axis"
    " AND l.level = p.point / a.stride % a.levels;";

/* Adds what the call of a row of table `t` is, from whichever table has it. */
#define CALL_COLUMNS                                                           \
    " coalesce(c.kind, h.kind) AS kind,"                                       \
    " CASE c.kind WHEN 'kernel' THEN c.name END AS kernel,"                    \
    " coalesce(c.site, h.site, 'line ' || coalesce(c.line, h.line)) AS place"
#define CALL_JOINS                                                             \
    " t LEFT JOIN commands c ON c.run = t.run AND c.id = t.call"               \
    " LEFT JOIN host_calls h ON h.run = t.run AND h.id = t.call"

static const char views[] =
    "CREATE VIEW parameters AS SELECT r.id AS run, b.key,"
    " coalesce(c.value, b.value) AS value,"
    " coalesce(c.origin, b.origin) AS origin,"
    " coalesce(c.source, b.source) AS source"
    " FROM runs r JOIN base_parameters b USING (base)"
    " LEFT JOIN changed_parameters c ON c.run = r.id AND c.key = b.key;"
    "CREATE VIEW path_steps AS SELECT t.*," CALL_COLUMNS
    " FROM critical_path" CALL_JOINS ";"
    "CREATE VIEW path_by_place AS SELECT run, place, kind, kernel, activity,"
    " link, count(DISTINCT call) AS calls, sum(end_ns - start_ns) AS time_ns"
    " FROM path_steps GROUP BY 1, 2, 3, 4, 5, 6;"
    "CREATE VIEW syncs_by_place AS SELECT run, place, kind, is_needed,"
    " count(*) AS calls, sum(permits_ns) AS permits_ns,"
    " sum(prevents_ns) AS prevents_ns FROM (SELECT t.*," CALL_COLUMNS
    " FROM syncs" CALL_JOINS ") GROUP BY 1, 2, 3, 4;";

bool database_fail(sqlite3 *database, GError **error)
{
    const char *path = sqlite3_db_filename(database, "main");
    int status = sqlite3_errcode(database), cause = 0;

    if (status == SQLITE_BUSY)
        return FAIL(error,
                    "%s is locked by another program; close that, or name "
                    "another database with --db",
                    path);
    /* "disk I/O error" would hide a quota or a limit. */
    if (status == SQLITE_IOERR && !(cause = sqlite3_system_errno(database)))
        sqlite3_file_control(database, "main", SQLITE_FCNTL_LAST_ERRNO, &cause);
    return FAIL(error, "%s: %s", path,
                cause ? g_strerror(cause) : sqlite3_errmsg(database));
}

bool database_execute(sqlite3 *database, const char *sql, GError **error)
{
    return sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK ||
           database_fail(database, error);
}

sqlite3_stmt *database_prepare(sqlite3 *database, const char *sql,
                               int64_t parameter, GError **error)
{
    sqlite3_stmt *statement = NULL;

    if (sqlite3_prepare_v2(database, sql, -1, &statement, NULL) != SQLITE_OK)
        database_fail(database, error);
    else if (sqlite3_bind_parameter_count(statement) > 0)
        sqlite3_bind_int64(statement, 1, parameter);
    return statement;
}

bool database_next(sqlite3_stmt *statement, GError **error)
{
    int status = *error ? SQLITE_DONE : sqlite3_step(statement);

    if (status != SQLITE_ROW && status != SQLITE_DONE)
        database_fail(sqlite3_db_handle(statement), error);
    return status == SQLITE_ROW;
}

static bool create_schema(sqlite3 *database, GError **error)
{
    g_autoptr(GString) sql = g_string_new(schema);

    g_string_append(sql, sweep_schema);
    g_string_append(sql, views);
    g_string_append(sql, "CREATE VIEW run_waits AS ");
    for (enum timeline_reason i = 0; i < TIMELINE_REASONS; i++) {
        const char *key = timeline_reason_key(i);

        g_string_append_printf(sql,
                               "SELECT id AS run, '%s' AS reason, wait_%s_ns AS"
                               " wait_ns FROM runs WHERE wait_%s_ns > 0%s",
                               key, key, key,
                               i + 1 < TIMELINE_REASONS ? " UNION ALL " : ";");
    }
    g_string_append(sql, "CREATE VIEW waits AS ");
    for (enum timeline_reason i = 0; i <= TIMELINE_REASONS; i++) {
        const char *key =
            i < TIMELINE_REASONS ? timeline_reason_key(i) : "host";

        g_string_append_printf(
            sql,
            "%s SELECT run, id AS command, kind, name, site, '%s' AS reason,"
            " wait_%s_ns AS wait_ns FROM commands WHERE wait_%s_ns > 0",
            i ? " UNION ALL" : "", key, key, key);
    }
    return database_execute(database, sql->str, error);
}

static bool check_schema(sqlite3 *database, const char *path, bool is_writing,
                         GError **error)
{
    g_autoptr(sqlite3_stmt) query = NULL;
    int application, format, tables;

    if (sqlite3_exec(database, is_writing ? "BEGIN IMMEDIATE" : "BEGIN", NULL,
                     NULL, NULL) != SQLITE_OK ||
        sqlite3_prepare_v2(database,
                           "SELECT application_id, user_version,"
                           " (SELECT count(*) FROM sqlite_master)"
                           " FROM pragma_application_id, pragma_user_version",
                           -1, &query, NULL) != SQLITE_OK ||
        sqlite3_step(query) != SQLITE_ROW)
        return database_fail(database, error);
    application = sqlite3_column_int(query, 0);
    format = sqlite3_column_int(query, 1);
    tables = sqlite3_column_int(query, 2);
    sqlite3_reset(query);
    if (is_writing && tables == 0 && application == 0)
        return create_schema(database, error);
    if (application != APPLICATION_ID)
        return FAIL(error,
                    "%s is not a cpsim database; expected one that \"cpsim "
                    "run\" made",
                    path);
    return format == DATABASE_FORMAT ||
           FAIL(error, "%s has format %d; this cpsim reads format %d", path,
                format, DATABASE_FORMAT);
}

/* Silence would look like a hang. */
static int wait_for_lock(void *database, int polls)
{
    if (polls == LOCK_NOTE_S * 1000 / LOCK_POLL_MS)
        fprintf(stderr,
                "cpsim: waiting up to %d s for %s, which another program has "
                "locked\n",
                LOCK_WAIT_S, sqlite3_db_filename(database, "main"));
    g_usleep(LOCK_POLL_MS * G_TIME_SPAN_MILLISECOND);
    return polls < LOCK_WAIT_S * 1000 / LOCK_POLL_MS;
}

sqlite3 *database_open(const char *path, bool is_writing, GError **error)
{
    /* SQLite gives "", ":memory:" and "file:..." meanings of their own. */
    g_autofree char *plain_path = g_path_is_absolute(path)
                                      ? g_strdup(path)
                                      : g_strconcat("./", path, NULL);
    /* Even a reader may have to roll back what a killed writer left. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                (is_writing ? SQLITE_OPEN_CREATE : 0);
    g_autoptr(sqlite3) database = NULL;

    if (sqlite3_open_v2(plain_path, &database, flags | SQLITE_OPEN_NOMUTEX,
                        NULL) != SQLITE_OK) {
        (void)FAIL(error, "cannot open the database %s: %s", path,
                   g_strerror(sqlite3_system_errno(database)));
        return NULL;
    }
    sqlite3_busy_handler(database, wait_for_lock, database);
    if (!check_schema(database, path, is_writing, error))
        return NULL;
    return g_steal_pointer(&database);
}

sqlite3 *database_open_in_memory(GError **error)
{
    g_autoptr(sqlite3) database = NULL;

    if (sqlite3_open(":memory:", &database) != SQLITE_OK) {
        database_fail(database, error);
        return NULL;
    }
    return check_schema(database, "", true, error) ? g_steal_pointer(&database)
                                                   : NULL;
}
