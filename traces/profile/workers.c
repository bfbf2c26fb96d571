#include "traces/profile/workers.h"

#include "traces/profile/machine.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* The machine has limits of its own, but LLVM has none. */
#define MAX_CPU_S 3600

struct worker {
    FILE *results;
    struct survey *survey;
};

struct workers {
    GHashTable *running; /* by process */
};

struct workers *workers_new(void)
{
    struct workers *workers = g_new(struct workers, 1);

    workers->running = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return workers;
}

static bool pass_arrays(struct survey *survey, FILE *file, bool sends)
{
    GArray *arrays[] = {survey->findings->profiles,
                        survey->findings->phases,
                        survey->findings->streams,
                        survey->choices,
                        survey->faults,
                        survey->access,
                        survey->borrowers};
    bool is_whole = true;

    for (size_t i = 0; i < G_N_ELEMENTS(arrays) && is_whole; i++) {
        size_t bytes = g_array_get_element_size(arrays[i]);
        guint count = arrays[i]->len;

        if (sends)
            is_whole = fwrite(&count, sizeof count, 1, file) == 1 &&
                       (count == 0 ||
                        fwrite(arrays[i]->data, bytes, count, file) == count);
        else
            is_whole =
                fread(&count, sizeof count, 1, file) == 1 &&
                (count == 0 || fread(g_array_set_size(arrays[i], count)->data,
                                     bytes, count, file) == count);
    }
    return is_whole && (!sends || fflush(file) == 0);
}

static void blame(struct survey *survey, const char *reason)
{
    g_autofree char *text = g_strconcat("the profiler failed: ", reason, NULL);

    g_array_set_size(survey->choices, 0);
    machine_add_failure(survey->faults, text);
}

static void collect_one(struct workers *workers)
{
    int status = 0;
    gpointer process = GINT_TO_POINTER(wait(&status));
    const struct worker *worker =
        g_hash_table_lookup(workers->running, process);

    if (!worker)
        return;
    rewind(worker->results);
    if (WIFSIGNALED(status))
        blame(worker->survey, g_strsignal(WTERMSIG(status)));
    else if (status != 0 ||
             !pass_arrays(worker->survey, worker->results, false))
        blame(worker->survey, "it gave no results");
    fclose(worker->results);
    g_hash_table_remove(workers->running, process);
}

void workers_start(struct workers *workers,
                   const struct survey_request *request, struct survey *survey)
{
    struct worker worker = {.survey = survey};
    pid_t process = -1;

    signal(SIGCHLD, SIG_DFL);
    while (g_hash_table_size(workers->running) >= g_get_num_processors())
        collect_one(workers);
    worker.results = fdopen(memfd_create("survey", MFD_CLOEXEC), "w+");
    if (!worker.results || (process = fork()) < 0) {
        blame(survey, g_strerror(errno));
        g_clear_pointer(&worker.results, fclose);
    } else if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_CPU_S, MAX_CPU_S + 1});
        survey_kernel(request, survey);
        _exit(!pass_arrays(survey, worker.results, true));
    } else {
        g_hash_table_insert(workers->running, GINT_TO_POINTER(process),
                            g_memdup2(&worker, sizeof worker));
    }
}

void workers_finish(struct workers *workers)
{
    while (g_hash_table_size(workers->running) > 0)
        collect_one(workers);
    g_hash_table_unref(workers->running);
    g_free(workers);
}
