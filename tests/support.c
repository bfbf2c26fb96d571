#include "tests/support.h"

#include "analysis/database.h"
#include "devices/load.h"
#include "sim/sim.h"
#include "traces/read.h"

#include <sys/wait.h>

struct kept {
    void *data;
    GDestroyNotify release;
};

/* A failed assertion jumps out of its test, past any cleanup there. */
static GSList *kept_list;

static void *keep(void *data, GDestroyNotify release)
{
    struct kept kept = {data, release};

    kept_list = g_slist_prepend(kept_list, g_memdup2(&kept, sizeof kept));
    return data;
}

static void release_kept(void *data)
{
    struct kept *kept = data;

    kept->release(kept->data);
    g_free(kept);
}

void support_release(void)
{
    g_slist_free_full(g_steal_pointer(&kept_list), release_kept);
}

#define FORMAT_ARGUMENTS(text, pattern)                                        \
    do {                                                                       \
        va_list values;                                                        \
        va_start(values, pattern);                                             \
        (text) = keep(g_strdup_vprintf(pattern, values), g_free);              \
        va_end(values);                                                        \
    } while (0)

const char *format(const char *pattern, ...)
{
    const char *text;

    FORMAT_ARGUMENTS(text, pattern);
    return text;
}

void write_file(const char *path, const char *text)
{
    assert_true(g_file_set_contents_full(
        path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
}

const char *read_file(const char *path)
{
    char *text = NULL;

    if (!g_file_get_contents(path, &text, NULL, NULL))
        fail_msg("cannot read %s", path);
    return keep(text, g_free);
}

static void free_run(void *data)
{
    struct run *run = data;

    summary_free(run->summary);
    timeline_free(run->timeline);
    launches_free(run->launches);
    order_free(run->order);
    device_free(run->device);
    trace_free(run->trace);
    g_clear_error(&run->error);
    g_free(run);
}

static const struct run *run_path(const char *device, const char *path,
                                  bool is_lock_step)
{
    struct run *run = keep(g_new0(struct run, 1), free_run);
    char **words =
        keep(g_strsplit(device, " ", -1), (GDestroyNotify)g_strfreev);

    run->device = device_load(words[0], &run->error);
    for (int i = 1; !run->error && words[i]; i++)
        device_override(run->device, words[i], &run->error);
    if (run->error ||
        !(run->trace = trace_read_compact(path, false, &run->error)) ||
        !(run->launches = launches_new(run->device, run->trace, &run->error)))
        return run;
    run->order = order_new(run->trace);
    run->timeline =
        sim_run(&(struct sim_input){run->trace, run->order, run->device,
                                    run->launches, is_lock_step},
                &run->error);
    if (run->timeline)
        run->summary = summary_new(run->launches, run->order, run->timeline);
    return run;
}

/* Line N of `text` is line N + 1 of the file. */
static const char *save_trace(const char *text)
{
    write_file("test.trace", format("cpsim-trace 1\n%s", text));
    return "test.trace";
}

static const struct run *require(const struct run *run)
{
    if (run->error)
        fail_msg("%s", run->error->message);
    return run;
}

const struct run *try_simulate(const char *device, const char *text)
{
    return run_path(device, save_trace(text), false);
}

const struct run *simulate_lock_step(const char *device, const char *text)
{
    return run_path(device, save_trace(text), true);
}

const struct run *simulate(const char *device, const char *text)
{
    return require(try_simulate(device, text));
}

const struct run *simulate_file(const char *device, const char *path)
{
    return require(run_path(device, path, false));
}

const struct trace *read_trace(const char *path)
{
    g_autoptr(GError) error = NULL;
    struct trace *trace = trace_read(path, false, &error);

    if (!trace)
        fail_msg("%s", error->message);
    return keep(trace, (GDestroyNotify)trace_free);
}

const char *faults_of(const struct trace *trace)
{
    const char *text = "";

    for (guint i = 0; i < trace->faults->len; i++) {
        g_autofree char *fault =
            trace_describe_fault(trace, TRACE_AT(trace, fault, i));

        text = format("%s%s\n", text, fault);
    }
    return text;
}

const struct timeline_call *times_of(const struct run *run, const char *label)
{
    uint32_t i = 0;

    while (i < run->trace->calls->len &&
           g_strcmp0(trace_label_of(run->trace, TRACE_AT(run->trace, call, i)),
                     label) != 0)
        i++;
    if (i == run->trace->calls->len)
        fail_msg("no call is named %s", label);
    return &run->timeline->calls[i];
}

static struct outcome run_shell(const char *command)
{
    const char *arguments[] = {"timeout", "600", "sh", "-c", command, NULL};
    char *out = NULL, *err = NULL;
    int status = 0;

    assert_true(g_spawn_sync(NULL, (char **)arguments, NULL,
                             G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err,
                             &status, NULL));
    /* A sanitizer's exit status could pass for an expected failure. */
    if (strstr(err, "Sanitizer") || strstr(err, "runtime error") ||
        strstr(err, "CRITICAL"))
        fail_msg("%s:\n%s", command, err);
    return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status)
                                              : 128 + WTERMSIG(status),
                            keep(out, g_free), keep(err, g_free)};
}

struct outcome shell(const char *pattern, ...)
{
    const char *command;

    FORMAT_ARGUMENTS(command, pattern);
    return run_shell(command);
}

struct outcome succeed(const char *pattern, ...)
{
    struct outcome outcome;
    const char *command;

    FORMAT_ARGUMENTS(command, pattern);
    outcome = run_shell(command);
    if (outcome.status != 0)
        fail_msg("%s: status %d\n%s%s", command, outcome.status, outcome.out,
                 outcome.err);
    return outcome;
}

static int append_row(void *data, int count, char **values,
                      char **names G_GNUC_UNUSED)
{
    GString *text = data;

    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s",
                               i           ? "|"
                               : text->len ? ";"
                                           : "",
                               values[i] ? values[i] : "NULL");
    return 0;
}

const char *query(const char *database, const char *sql)
{
    g_autoptr(sqlite3) connection = NULL;
    GString *text = g_string_new(NULL);

    if (sqlite3_open(database, &connection) != SQLITE_OK ||
        sqlite3_exec(connection, sql, append_row, text, NULL) != SQLITE_OK)
        fail_msg("%s: %s", sql, sqlite3_errmsg(connection));
    return keep(g_string_free(text, FALSE), g_free);
}
