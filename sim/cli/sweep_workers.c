#include "sim/cli/sweep_workers.h"

#include "sim/cli/sweep_point.h"
#include "traces/pages.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each worker stores what it has this often, and less often if there are so
 * many that they would queue for the file. */
#define STORE_PERIOD_US 500000
#define STORE_PERIOD_PER_WORKER_US 50000
#define TERMINAL_PERIOD_US 200000
#define LOG_PERIOD_US 10000000

struct slot {
    pid_t process; /* 0 if there is none */
    size_t point;
    char error[512];
};

/* In memory that all the processes share. */
struct board {
    atomic_size_t taken, done;
    struct slot slots[];
};

struct pool {
    const struct workload *workload;
    struct workers_outcome *outcome;
    struct board *board;
    unsigned size, alive;
    sigset_t signals, usual_mask;
    int64_t start_us, shown_us;
    bool is_stopping;
};

static bool store(const struct workload *workload, const struct ledger *batch,
                  GError **error)
{
    g_autoptr(sqlite3) database = database_open(workload->path, true, error);
    struct ledger ledger = {database, batch->sweep, batch->first_run};

    return database && ledger_copy_points(batch, &ledger, error) &&
           database_execute(database, "COMMIT", error);
}

/* Points gather in memory, so the file is locked and synced seldom. */
static bool run_batch(const struct pool *pool, struct slot *slot,
                      struct point_runner *runner, GError **error)
{
    const struct workload *workload = pool->workload;
    g_autoptr(sqlite3) memory = database_open_in_memory(error);
    struct ledger batch = workload->ledger;
    int64_t until_us =
        g_get_monotonic_time() +
        MAX(STORE_PERIOD_US, STORE_PERIOD_PER_WORKER_US * (int64_t)pool->size);

    batch.database = memory;
    while (!*error && g_get_monotonic_time() < until_us) {
        size_t index = pool->board->taken++;

        if (index >= workload->points->len)
            break;
        slot->point = g_array_index(workload->points, size_t, index);
        point_runner_run(runner, slot->point, &batch, error);
        pool->board->done++;
    }
    return !*error && store(workload, &batch, error);
}

static int work(const struct pool *pool, struct slot *slot)
{
    g_autoptr(PointRunner) runner = point_runner_new(pool->workload->design);
    g_autoptr(GError) error = NULL;

    pages_keep_freed();
    while (pool->board->taken < pool->workload->points->len &&
           run_batch(pool, slot, runner, &error))
        ;
    if (error)
        g_strlcpy(slot->error, error->message, sizeof slot->error);
    return error != NULL;
}

static bool start_worker(struct pool *pool, struct slot *slot, GError **error)
{
    pid_t parent = getpid(), child;

    slot->point = g_array_index(pool->workload->points, size_t, 0);
    child = fork();
    if (child == 0) {
        /* No worker outlives a sweep that was killed. It leaves Ctrl-C, which
         * stays blocked, to its parent. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        _exit(getppid() == parent ? work(pool, slot) : 1);
    }
    if (child < 0)
        return FAIL(error, "cannot start a worker: %s", g_strerror(errno));
    slot->process = child;
    pool->alive++;
    return true;
}

static void stop_workers(struct pool *pool)
{
    pool->is_stopping = true;
    for (unsigned i = 0; i < pool->size; i++)
        if (pool->board->slots[i].process)
            kill(pool->board->slots[i].process, SIGKILL);
}

static void collect(struct pool *pool, struct slot *slot, GError **error)
{
    int status;

    if (!slot->process || waitpid(slot->process, &status, WNOHANG) <= 0)
        return;
    slot->process = 0;
    pool->alive--;
    if (status == 0 || pool->is_stopping)
        return;
    if (*slot->error) {
        (void)FAIL(error, "%s", slot->error);
        return;
    }
    g_array_append_val(pool->outcome->fatal_points, slot->point);
    pool->outcome->fatal_status = status;
    if (pool->board->taken < pool->workload->points->len)
        start_worker(pool, slot, error);
}

static void show_progress(struct pool *pool)
{
    bool is_terminal = isatty(STDERR_FILENO);
    size_t done = pool->board->done, count = pool->workload->points->len;
    int64_t now_us = g_get_monotonic_time();
    int left_s;

    if (done == 0 || now_us - pool->shown_us <
                         (is_terminal ? TERMINAL_PERIOD_US : LOG_PERIOD_US))
        return;
    pool->shown_us = now_us;
    left_s = (int)MIN(G_MAXINT, 1 + (double)(now_us - pool->start_us) / 1e6 *
                                        (double)(count - done) / (double)done);
    fprintf(stderr, "%s%zu of %zu points, %d:%02d:%02d left%s",
            is_terminal ? "\r" : "", done, count, left_s / 3600,
            left_s / 60 % 60, left_s % 60, is_terminal ? "\033[K" : "\n");
}

static void supervise(struct pool *pool, GError **error)
{
    const struct timespec period = {0, TERMINAL_PERIOD_US * 1000L};

    while (pool->alive > 0) {
        int signal;

        if (*error || pool->outcome->signal)
            stop_workers(pool);
        signal = sigtimedwait(&pool->signals, NULL, &period);
        if (signal == SIGINT || signal == SIGTERM)
            pool->outcome->signal = signal;
        for (unsigned i = 0; i < pool->size; i++) {
            collect(pool, &pool->board->slots[i], error);
            pool->is_stopping |= *error != NULL;
        }
        show_progress(pool);
    }
    if (pool->shown_us > pool->start_us && isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

/* Those that a scheduler or taskset has left to this process. */
static unsigned count_cores(void)
{
    cpu_set_t cores;

    return sched_getaffinity(0, sizeof cores, &cores) == 0
               ? (unsigned)CPU_COUNT(&cores)
               : g_get_num_processors();
}

bool workers_run(const struct workload *workload,
                 struct workers_outcome *outcome, GError **error)
{
    unsigned jobs = workload->jobs ? workload->jobs : count_cores();
    struct pool pool = {workload, outcome,
                        .size = MIN(jobs, workload->points->len)};
    size_t bytes = sizeof(struct board) + pool.size * sizeof(struct slot);

    pool.board = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pool.board == MAP_FAILED)
        return FAIL(error, "cannot start workers: %s", g_strerror(errno));
    pool.start_us = pool.shown_us = g_get_monotonic_time();
    /* If this was inherited as ignored, workers would leave no status. */
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&pool.signals);
    sigaddset(&pool.signals, SIGCHLD);
    sigaddset(&pool.signals, SIGINT);
    sigaddset(&pool.signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &pool.signals, &pool.usual_mask);
    for (unsigned i = 0; i < pool.size && !*error; i++)
        start_worker(&pool, &pool.board->slots[i], error);
    supervise(&pool, error);
    sigprocmask(SIG_SETMASK, &pool.usual_mask, NULL);
    munmap(pool.board, bytes);
    return !*error;
}
