/* Learns from the launcher whether to capture inputs, and where. */
#include "traces/record/capture.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static struct capture capture;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

const struct capture *capture_settings(void)
{
    return &capture;
}

void capture_lock(void)
{
    pthread_mutex_lock(&lock);
}

void capture_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* The program may change its environment later. */
static const char *copy_variable(const char *name)
{
    const char *value = getenv(name);

    return value ? strdup(value) : NULL;
}

void capture_start(void)
{
    char path[PATH_MAX];
    void *budget;
    int file;

    pthread_atfork(capture_lock, capture_unlock, capture_unlock);
    capture.spool_folder = copy_variable(SPOOL_FOLDER_VARIABLE);
    capture.inputs_folder = copy_variable(SPOOL_INPUTS_VARIABLE);
    capture.binaries_folder = copy_variable(SPOOL_BINARIES_VARIABLE);
    if (!capture.spool_folder || !capture.inputs_folder ||
        !capture.binaries_folder)
        return;
    snprintf(path, sizeof path, "%s/" SPOOL_BUDGET, capture.spool_folder);
    file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return;
    capture.is_on = spool_map(file, 0, sizeof *capture.budget, &budget) == 0;
    capture.budget = capture.is_on ? budget : NULL;
    close(file);
}
