/* Wraps the creation of queues. The recorder turns profiling on in each, and
 * hides that from the program. */
#include "traces/record/recorder.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PROPERTIES 32
#define MAX_DEVICES 64

struct property_list {
    cl_queue_properties items[MAX_PROPERTIES + 3];
    size_t count; /* with the final 0; none for a NULL list */
};

/* Entries stay, and a handle that is used again overwrites its own. */
struct known_queue {
    struct known_queue *next;
    cl_command_queue queue;
    bool is_profiling_hidden;
    struct property_list given;
};

static struct {
    pthread_mutex_t lock;
    struct known_queue *first;
} queues = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The caller holds the lock. */
static struct known_queue *find(cl_command_queue queue)
{
    struct known_queue *known = queues.first;

    while (known && known->queue != queue)
        known = known->next;
    return known;
}

static void remember(cl_command_queue queue, bool is_profiling_hidden,
                     const struct property_list *given)
{
    struct known_queue *known;

    pthread_mutex_lock(&queues.lock);
    known = find(queue);
    if (!known && (known = malloc(sizeof *known))) {
        known->next = queues.first;
        queues.first = known;
    }
    if (known)
        *known = (struct known_queue){known->next, queue, is_profiling_hidden,
                                      *given};
    pthread_mutex_unlock(&queues.lock);
}

/* `given` may be NULL. */
static bool is_hidden(cl_command_queue queue, struct property_list *given)
{
    const struct known_queue *known;
    bool hides;

    pthread_mutex_lock(&queues.lock);
    known = find(queue);
    hides = known && known->is_profiling_hidden;
    if (hides && given)
        *given = known->given;
    pthread_mutex_unlock(&queues.lock);
    return hides;
}

bool queues_hide_profiling(cl_event event)
{
    cl_command_queue queue = NULL;

    recorder_real.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE,
                                 sizeof(cl_command_queue), &queue, NULL);
    return is_hidden(queue, NULL);
}

/* Its place in its platform, or for a sub-device its handle. */
static uint64_t identify(cl_device_id device)
{
    cl_platform_id platform = NULL;
    cl_device_id devices[MAX_DEVICES] = {NULL};

    recorder_real.clGetDeviceInfo(device, CL_DEVICE_PLATFORM,
                                  sizeof(cl_platform_id), &platform, NULL);
    recorder_real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES,
                                 devices, NULL);
    for (uint64_t i = 0; i < MAX_DEVICES; i++)
        if (devices[i] == device)
            return i;
    spool_add_note("the size of sub-devices; each counts as a whole device");
    return HANDLE(device);
}

static void note_extensions(cl_device_id device)
{
    size_t bytes = 0;
    char *names;

    recorder_real.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL,
                                  &bytes);
    if (!(names = calloc(1, bytes + 1)))
        return;
    recorder_real.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, bytes, names,
                                  NULL);
    spool_add_fact(SPOOL_EXTENSIONS,
                   &(struct spool_fact){.handle = HANDLE(device)}, names);
    free(names);
}

static void note_device(cl_device_id device)
{
    struct spool_fact fact = {.handle = HANDLE(device)};
    cl_device_type type = 0;
    char name[1024] = "";

    recorder_real.clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name,
                                  NULL);
    recorder_real.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type,
                                  NULL);
    recorder_real.clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS,
                                  sizeof fact.device.units, &fact.device.units,
                                  NULL);
    fact.device.identity = identify(device);
    fact.device.is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    fact.device.is_posing = pose_applies_to(device);
    if (fact.device.is_cpu)
        think_expect_preemption();
    spool_add_fact(SPOOL_DEVICE, &fact, name);
    note_extensions(device);
}

static cl_command_queue end_creation(cl_command_queue queue, cl_context context,
                                     cl_device_id device,
                                     cl_command_queue_properties properties)
{
    if (queue && (properties & CL_QUEUE_ON_DEVICE)) {
        spool_add_note("kernels that a device enqueues");
    } else if (queue) {
        note_device(device);
        spool_add_fact(
            SPOOL_QUEUE,
            &(struct spool_fact){
                .handle = HANDLE(queue),
                .queue = {HANDLE(device), HANDLE(context), properties}},
            NULL);
    }
    think_leave_other();
    return queue;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties,
                                      cl_int *status_out)
{
    cl_command_queue queue;

    think_enter();
    queue = recorder_real.clCreateCommandQueue(
        context, device, properties | CL_QUEUE_PROFILING_ENABLE, status_out);
    if (queue)
        remember(queue, !(properties & CL_QUEUE_PROFILING_ENABLE),
                 &(struct property_list){0});
    return end_creation(queue, context, device, properties);
}

/* Returns the place of the queue's flags, which it adds if need be. */
static size_t copy_properties(const cl_queue_properties *list,
                              struct property_list *given,
                              struct property_list *extended)
{
    size_t count = 0, flags = 0;

    for (; list && list[count] && count < MAX_PROPERTIES; count += 2)
        if (list[count] == CL_QUEUE_PROPERTIES)
            flags = count + 1;
    if (list) {
        memcpy(given->items, list, count * sizeof *list);
        given->count = count + 1;
    }
    *extended = *given;
    if (flags)
        return flags;
    extended->items[count] = CL_QUEUE_PROPERTIES;
    return count + 1;
}

cl_command_queue
clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                   const cl_queue_properties *list,
                                   cl_int *status_out)
{
    struct property_list given = {0}, extended;
    size_t flags = copy_properties(list, &given, &extended);
    cl_command_queue_properties properties = extended.items[flags];
    bool adds =
        !(properties & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) &&
        given.count <= MAX_PROPERTIES;
    cl_command_queue queue;

    think_enter();
    extended.items[flags] |= CL_QUEUE_PROFILING_ENABLE;
    queue = recorder_real.clCreateCommandQueueWithProperties(
        context, device, adds ? extended.items : list, status_out);
    if (queue)
        remember(queue, adds, &given);
    return end_creation(queue, context, device, properties);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name,
                             size_t bytes, void *value, size_t *bytes_out)
{
    struct property_list given;
    bool hides;
    cl_int status;

    think_enter();
    hides = is_hidden(queue, &given);
    if (hides && name == CL_QUEUE_PROPERTIES_ARRAY) {
        status = recorder_real.clGetCommandQueueInfo(queue, name, 0, NULL,
                                                     bytes_out);
        if (status == CL_SUCCESS)
            status =
                recorder_answer(given.items, given.count * sizeof *given.items,
                                bytes, value, bytes_out);
    } else {
        status = recorder_real.clGetCommandQueueInfo(queue, name, bytes, value,
                                                     bytes_out);
    }
    if (hides && name == CL_QUEUE_PROPERTIES && value && status == CL_SUCCESS)
        *(cl_command_queue_properties *)value &=
            ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
    think_leave_other();
    return status;
}
