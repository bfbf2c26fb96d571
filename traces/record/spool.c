/* Appends records to this process's file. */
#include "traces/record/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define CHUNK_BYTES ((size_t)1 << 20)
#define MAX_RECORD_BYTES ((size_t)1 << 30)

static struct {
    pthread_mutex_t lock;
    char folder[PATH_MAX - 32], path[PATH_MAX];
    struct spool_process *process; /* NULL until the first record */
    char *next;
    size_t left_bytes, file_bytes;
    bool is_stopped;
} spool = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void stop(int problem)
{
    fprintf(stderr, "cpsim: recording has stopped: %s: %s\n", spool.path,
            strerror(problem));
    spool.is_stopped = true;
    if (spool.process)
        spool.process->has_lost_records = true;
}

bool spool_may_grow_to(size_t bytes)
{
    struct rlimit limit;

    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
}

/* Space is allocated first, because a full disk under a mapping means SIGBUS.
 */
int spool_map(int file, size_t offset_bytes, size_t bytes, void **address)
{
    int problem = spool_may_grow_to(offset_bytes + bytes)
                      ? posix_fallocate(file, (off_t)offset_bytes, (off_t)bytes)
                      : EFBIG;

    if (problem)
        return problem;
    *address = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_POPULATE, file, (off_t)offset_bytes);
    return *address == MAP_FAILED ? errno : 0;
}

/* No descriptor stays open, for programs close those they do not know. */
static int map_chunk(size_t bytes)
{
    int file = spool.process ? open(spool.path, O_RDWR | O_CLOEXEC)
                             : mkostemp(spool.path, O_CLOEXEC);
    void *chunk = NULL;
    int problem;

    if (file < 0)
        return errno;
    problem = spool_map(file, spool.file_bytes, bytes, &chunk);
    spool.next = chunk;
    close(file);
    spool.file_bytes += bytes;
    spool.left_bytes = bytes;
    return problem;
}

static void *take(size_t bytes)
{
    struct spool_header *header = (struct spool_header *)spool.next;

    header->bytes = (uint32_t)bytes;
    spool.next += bytes;
    spool.left_bytes -= bytes;
    return header;
}

static void grow(size_t record_bytes)
{
    int saved_errno = errno, problem = E2BIG;

    if (spool.left_bytes > 0)
        take(spool.left_bytes);
    if (!spool.process)
        snprintf(spool.path, sizeof spool.path, "%s/" SPOOL_PREFIX "XXXXXX",
                 spool.folder);
    if (record_bytes < MAX_RECORD_BYTES)
        problem = map_chunk(
            ((record_bytes + sizeof *spool.process) / CHUNK_BYTES + 1) *
            CHUNK_BYTES);
    if (problem) {
        stop(problem);
    } else if (!spool.process) {
        spool.process = take(sizeof *spool.process);
        spool.process->parent_pid = getppid();
        spool_commit(&spool.process->header, SPOOL_PROCESS);
    }
    errno = saved_errno;
}

void *spool_reserve(size_t bytes)
{
    void *record = NULL;

    bytes = (bytes + 7) & ~(size_t)7;
    pthread_mutex_lock(&spool.lock);
    if (!spool.is_stopped && bytes > spool.left_bytes)
        grow(bytes);
    if (!spool.is_stopped)
        record = take(bytes);
    pthread_mutex_unlock(&spool.lock);
    return record;
}

void spool_commit(struct spool_header *header, enum spool_type type)
{
    __atomic_store_n(&header->type, type, __ATOMIC_RELEASE);
}

void spool_add_data(enum spool_type type, const struct spool_fact *fact,
                    const void *data, size_t data_bytes)
{
    struct spool_fact *record = spool_reserve(sizeof *fact + data_bytes);

    if (!record)
        return;
    memcpy(&record->handle, &fact->handle, sizeof *fact - sizeof fact->header);
    if (data_bytes)
        memcpy(record + 1, data, data_bytes);
    spool_commit(&record->header, type);
}

void spool_add_fact(enum spool_type type, const struct spool_fact *fact,
                    const char *text)
{
    spool_add_data(type, fact, text, text ? strlen(text) + 1 : 0);
}

void spool_add_note(const char *text)
{
    spool_add_fact(SPOOL_NOTE, &(struct spool_fact){0}, text);
}

static void note_exit(void)
{
    if (spool.process)
        spool.process->has_exited = true;
}

static void forget_parents_file(void)
{
    pthread_mutex_init(&spool.lock, NULL);
    spool.process = NULL;
    spool.left_bytes = spool.file_bytes = 0;
}

void spool_start(void)
{
    const char *folder = getenv(SPOOL_FOLDER_VARIABLE);

    spool.is_stopped = !folder;
    if (!folder)
        return;
    snprintf(spool.folder, sizeof spool.folder, "%s", folder);
    pthread_atfork(NULL, NULL, forget_parents_file);
    /* The file itself says that a call was seen. */
    spool_reserve(sizeof(struct spool_header));
    atexit(note_exit);
}
