/* Saves the memory that a launch uses, as it is just before the launch runs.
 *
 * The host waits for nothing. A chain of commands goes in front of the launch:
 * the first takes over its wait list, each reads one object into a mapped file,
 * and the last reads the snapshot's number into the launch's record. So the
 * number is there only if the files are whole, and both outlive a crash in the
 * launch. */
#include "traces/inputs_names.h"
#include "traces/record/capture.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define MAX_DRAIN_MS 1000

struct storage {
    uint32_t arg;
    struct spool_fact fact;
    struct spool_image image;
};

struct chain {
    cl_context context;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event last, next;
};

/* The last arguments of an enqueue call whose status goes to `extend`. */
#define LINK(chain) (chain)->wait_count, (chain)->waits, &(chain)->next

struct mapping {
    struct mapping *next;
    void *address;
    size_t bytes;
    const struct spool_call *record;
};

static struct mapping *mappings;

static void unmap_finished(void)
{
    capture_lock();
    for (struct mapping **place = &mappings, *mapping; (mapping = *place);) {
        if (__atomic_load_n(&mapping->record->flags, __ATOMIC_ACQUIRE)) {
            *place = mapping->next;
            munmap(mapping->address, mapping->bytes);
            free(mapping);
        } else {
            place = &mapping->next;
        }
    }
    capture_unlock();
}

/* The disk may have filled since the start, and the trace needs room too. */
static bool has_room(int file, size_t bytes)
{
    struct statvfs disk;

    return fstatvfs(file, &disk) != 0 ||
           bytes <= disk.f_bavail * disk.f_frsize / 2;
}

static void *map_file(const char *path, size_t bytes,
                      const struct spool_call *record)
{
    int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    struct mapping *mapping = malloc(sizeof *mapping);
    void *address = NULL;

    if (file >= 0 && mapping && has_room(file, bytes) &&
        spool_map(file, 0, bytes, &address) == 0) {
        capture_lock();
        *mapping = (struct mapping){mappings, address, bytes, record};
        mappings = mapping;
        capture_unlock();
    } else {
        address = NULL;
        free(mapping);
        capture_settings()->budget->has_run_out = true;
    }
    if (file >= 0)
        close(file);
    return address;
}

/* PoCL crashes if a command fails after its event has been released. */
static void release_when_over(cl_event event)
{
    timings_watch(event, NULL);
}

static bool extend(struct chain *chain, cl_int status)
{
    if (status != CL_SUCCESS)
        return false;
    if (chain->last)
        release_when_over(chain->last);
    chain->last = chain->next;
    chain->waits = &chain->last;
    chain->wait_count = 1;
    return true;
}

static bool read_buffer(struct chain *chain, cl_mem buffer, size_t bytes,
                        void *host)
{
    return extend(chain, recorder_real.clEnqueueReadBuffer(chain->queue, buffer,
                                                           CL_FALSE, 0, bytes,
                                                           host, LINK(chain)));
}

/* For an object that the host may not read. */
static bool read_copy(struct chain *chain, const struct storage *storage,
                      const size_t region[3], void *host)
{
    cl_mem object = (cl_mem)(uintptr_t)storage->fact.handle;
    size_t bytes = storage->fact.memory.bytes;
    cl_mem copy = recorder_real.clCreateBuffer(
        chain->context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
    cl_int status;
    bool is_enqueued;

    if (!copy)
        return false;
    if (storage->fact.memory.pixel_bytes)
        status = recorder_real.clEnqueueCopyImageToBuffer(
            chain->queue, object, copy, (size_t[3]){0}, region, 0, LINK(chain));
    else
        status = recorder_real.clEnqueueCopyBuffer(chain->queue, object, copy,
                                                   0, 0, bytes, LINK(chain));
    is_enqueued =
        extend(chain, status) && read_buffer(chain, copy, bytes, host);
    recorder_real.clReleaseMemObject(copy);
    return is_enqueued;
}

static bool read_storage(struct chain *chain, const struct storage *storage,
                         void *host)
{
    const struct spool_fact *fact = &storage->fact;
    const uint64_t *size = storage->image.size;
    const size_t region[3] = {size[0], size[1], size[2]};
    void *object = (void *)(uintptr_t)fact->handle;

    if (fact->memory.is_svm)
        return extend(chain, recorder_real.clEnqueueSVMMemcpy(
                                 chain->queue, CL_FALSE, host, object,
                                 fact->memory.bytes, LINK(chain)));
    if (fact->memory.flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY))
        return read_copy(chain, storage, region, host);
    if (fact->memory.pixel_bytes)
        return extend(chain, recorder_real.clEnqueueReadImage(
                                 chain->queue, object, CL_FALSE, (size_t[3]){0},
                                 region, 0, 0, host, LINK(chain)));
    return read_buffer(chain, object, fact->memory.bytes, host);
}

static void take(struct chain *chain, const struct storage *storages,
                 uint32_t count, struct spool_call *record)
{
    uint64_t number = ++capture_settings()->budget->snapshots;
    cl_mem seal = recorder_real.clCreateBuffer(
        chain->context, CL_MEM_COPY_HOST_PTR, sizeof number, &number, NULL);

    if (!seal)
        return;
    unmap_finished();
    for (uint32_t i = 0; i < count; i++) {
        char path[PATH_MAX];
        void *host;

        snprintf(path, sizeof path, INPUTS_SNAPSHOT_PATH,
                 capture_settings()->inputs_folder, number, storages[i].arg);
        host = map_file(path, storages[i].fact.memory.bytes, record);
        if (!host || !read_storage(chain, &storages[i], host))
            unlink(path);
    }
    if (chain->last)
        read_buffer(chain, seal, sizeof number, &record->flags);
    recorder_real.clReleaseMemObject(seal);
}

static struct storage find_storage(const struct arguments_memory *memory)
{
    const struct handles_object *object = &memory->object;
    struct storage storage = {.arg = memory->arg};

    if (object->kind == HANDLES_SVM) {
        storage.fact = (struct spool_fact){
            .handle = object->handle,
            .memory = {.bytes = object->figure, .is_svm = true}};
        return storage;
    }
    for (uint64_t handle = object->handle; handle;
         handle = storage.fact.memory.parent)
        storage.fact =
            memory_describe((cl_mem)(uintptr_t)handle, &storage.image);
    return storage;
}

static int compare_sizes(const void *first, const void *second)
{
    uint64_t one = ((const struct storage *)first)->fact.memory.bytes;
    uint64_t other = ((const struct storage *)second)->fact.memory.bytes;

    return (one > other) - (one < other);
}

/* Lists each storage once, the smallest first, and returns how many to save. */
static uint32_t list_storages(const struct arguments_choice *choice,
                              struct storage *storages)
{
    uint64_t *sizes = calloc(choice->count, sizeof *sizes);
    uint32_t count = 0;

    if (!sizes)
        return 0;
    for (uint32_t i = 0; i < choice->count; i++) {
        uint32_t same = 0;

        storages[count] = find_storage(&choice->memories[i]);
        while (storages[same].fact.handle != storages[count].fact.handle)
            same++;
        count += same == count;
    }
    qsort(storages, count, sizeof *storages, compare_sizes);
    for (uint32_t i = 0; i < count; i++)
        sizes[i] = storages[i].fact.memory.bytes;
    count = policy_grant(choice->identity, choice->reason, sizes, count);
    free(sizes);
    return count;
}

cl_event snapshots_begin(struct spool_call *record, cl_command_queue queue,
                         cl_uint wait_count, const cl_event *waits)
{
    struct chain chain = {
        .queue = queue, .wait_count = wait_count, .waits = waits};
    struct arguments_choice choice;
    struct storage *storages;
    uint32_t count;

    if (!record || !capture_settings()->is_on)
        return NULL;
    choice = arguments_choose((const struct spool_launch *)(record + 1));
    storages = choice.count ? calloc(choice.count, sizeof *storages) : NULL;
    if (storages &&
        recorder_real.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT,
                                            sizeof(cl_context), &chain.context,
                                            NULL) == CL_SUCCESS &&
        (count = list_storages(&choice, storages)) > 0)
        take(&chain, storages, count, record);
    free(storages);
    free(choice.memories);
    return chain.last;
}

/* After a refused launch the program may free host memory or SVM that the chain
 * is reading. The wait is limited, as the chain may await a user event. */
static void drain(cl_event event, cl_command_queue queue)
{
    cl_int status = CL_QUEUED;

    recorder_real.clFlush(queue);
    for (int i = 0; i < MAX_DRAIN_MS && status > CL_COMPLETE; i++) {
        usleep(1000);
        recorder_real.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                     sizeof status, &status, NULL);
    }
}

void snapshots_end(cl_event event, cl_command_queue queue, cl_int status)
{
    if (status != CL_SUCCESS)
        drain(event, queue);
    release_when_over(event);
}
