#include "tests/programs/scenarios.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static void use_cpu_ms(double length_ms)
{
    struct timespec start, now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    do
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    while ((double)(now.tv_sec - start.tv_sec) * 1e3 +
               (double)(now.tv_nsec - start.tv_nsec) / 1e6 <
           length_ms);
}

/* Takes PoCL a good part of a second. */
static cl_event launch_slowly(const struct scene *scene)
{
    cl_event event;

    CHECK(
        clSetKernelArg(scene->kernel, 1, sizeof(cl_int), &(cl_int){300000000}));
    example_launch(scene->queue, scene->kernel, NULL, &event);
    CHECK(clFlush(scene->queue));
    return event;
}

void scenario_events(const struct scene *scene)
{
    cl_command_queue queue = example_queue(&scene->example, true);
    cl_event gate = clCreateUserEvent(scene->example.context, NULL), launched,
             marker;

    example_launch(queue, scene->kernel, gate, &launched);
    CHECK(clEnqueueMarkerWithWaitList(queue, 2, (cl_event[]){gate, launched},
                                      NULL));
    CHECK(clEnqueueBarrierWithWaitList(queue, 1, &launched, NULL));
    CHECK(clEnqueueBarrier(queue));
    CHECK(clEnqueueMarker(queue, &marker));
    CHECK(clFlush(queue));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clWaitForEvents(1, &marker));
    CHECK(clReleaseCommandQueue(queue));
}

static void do_nothing(void *unused)
{
    (void)unused;
}

void scenario_failures(const struct scene *scene)
{
    cl_event gate = clCreateUserEvent(scene->example.context, NULL), event;
    char host[8];

    EXPECT(clEnqueueMarker(scene->queue, NULL) == CL_INVALID_VALUE);
    EXPECT(clWaitForEvents(0, NULL) == CL_INVALID_VALUE);
    EXPECT(clEnqueueBarrierWithWaitList(scene->queue, 1, NULL, NULL) ==
           CL_INVALID_EVENT_WAIT_LIST);
    EXPECT(clEnqueueReadBuffer(scene->queue, scene->data, CL_TRUE, 0, 8, host,
                               NO_EVENTS) == CL_INVALID_VALUE);
    EXPECT(clEnqueueNDRangeKernel(scene->queue, scene->kernel, 9, NULL,
                                  &(size_t){1}, NULL,
                                  NO_EVENTS) == CL_INVALID_WORK_DIMENSION);
    CHECK(clEnqueueNativeKernel(scene->queue, do_nothing, NULL, 0, 0, NULL,
                                NULL, NO_EVENTS));
    CHECK(clFinish(scene->queue));
    example_launch(scene->queue, scene->kernel, gate, &event);
    CHECK(clSetUserEventStatus(gate, -1));
    EXPECT(clSetUserEventStatus(gate, CL_COMPLETE) == CL_INVALID_OPERATION);
    EXPECT(clWaitForEvents(1, &event) ==
           CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

static void post(cl_event event, cl_int status, void *semaphore)
{
    (void)event;
    EXPECT(status == CL_COMPLETE);
    sem_post(semaphore);
}

void scenario_callback(const struct scene *scene)
{
    static sem_t done;

    sem_init(&done, 0, 0);
    CHECK(clSetEventCallback(launch_slowly(scene), CL_COMPLETE, post, &done));
    sem_wait(&done);
    CHECK(clEnqueueBarrier(scene->queue));
}

void scenario_spin(const struct scene *scene)
{
    static sem_t done;

    sem_init(&done, 0, 0);
    CHECK(clSetEventCallback(launch_slowly(scene), CL_COMPLETE, post, &done));
    while (sem_trywait(&done) != 0)
        continue;
    CHECK(clEnqueueBarrier(scene->queue));
}

static bool is_complete(cl_event event)
{
    cl_int status;

    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                         sizeof status, &status, NULL));
    return status == CL_COMPLETE;
}

/* Each round flushes, and asks about finished events too. */
void scenario_poll(const struct scene *scene)
{
    cl_event events[3];

    example_launch(scene->queue, scene->kernel, NULL, &events[0]);
    example_launch(scene->queue, scene->kernel, NULL, &events[1]);
    CHECK(clFinish(scene->queue));
    events[2] = launch_slowly(scene);
    while (!(is_complete(events[0]) && is_complete(events[1]) &&
             is_complete(events[2]))) {
        CHECK(clFlush(scene->queue));
        usleep(100);
    }
}

static cl_event poll_in_vain(const struct scene *scene)
{
    cl_event gate = clCreateUserEvent(scene->example.context, NULL);

    for (int i = 0; i < 3; i++)
        EXPECT(!is_complete(gate));
    return gate;
}

void scenario_endless_poll(const struct scene *scene)
{
    cl_event gate = poll_in_vain(scene);

    puts("hanging");
    fflush(stdout);
    while (!is_complete(gate))
        usleep(1000);
}

void scenario_abandoned_poll(const struct scene *scene)
{
    poll_in_vain(scene);
    poll_in_vain(scene);
    exit(0);
}

/* 40 ms of sleep that no completion ends, then 40 ms of work that one does. */
void scenario_peek(const struct scene *scene)
{
    cl_event gate = clCreateUserEvent(scene->example.context, NULL), event;

    for (int i = 0; i < 4; i++) {
        EXPECT(!is_complete(gate));
        usleep(10000);
    }
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    event = launch_slowly(scene);
    for (int i = 0; i < 4; i++) {
        is_complete(event);
        use_cpu_ms(10);
    }
    while (!is_complete(event))
        usleep(100);
}

/* Prints the page faults of writing to a new buffer through a map. */
void scenario_fill_map(const struct scene *scene)
{
    const size_t bytes = 64 << 20;
    cl_mem buffer = clCreateBuffer(scene->example.context,
                                   CL_MEM_ALLOC_HOST_PTR, bytes, NULL, NULL);
    void *host = clEnqueueMapBuffer(scene->queue, buffer, CL_TRUE, CL_MAP_WRITE,
                                    0, bytes, 0, NULL, NULL, NULL);
    struct rusage before, after;

    EXPECT(host);
    getrusage(RUSAGE_THREAD, &before);
    memset(host, 1, bytes);
    getrusage(RUSAGE_THREAD, &after);
    printf("%ld\n", after.ru_minflt - before.ru_minflt);
    CHECK(clEnqueueUnmapMemObject(scene->queue, buffer, host, 0, NULL, NULL));
}

static void *work(void *scene)
{
    CHECK(clWaitForEvents(1, (cl_event[]){launch_slowly(scene)}));
    return NULL;
}

static void *upload(void *data)
{
    static char host[1 << 22];
    const struct example *example = data;

    usleep(20000);
    CHECK(clEnqueueWriteBuffer(example_queue(example, false),
                               example_buffer(example, sizeof host), CL_TRUE, 0,
                               sizeof host, host, NO_EVENTS));
    return NULL;
}

void scenario_threads(const struct scene *scene)
{
    pthread_t workers[2];

    pthread_create(&workers[0], NULL, work, (void *)scene);
    pthread_create(&workers[1], NULL, upload, (void *)&scene->example);
    for (int i = 0; i < 2; i++)
        pthread_join(workers[i], NULL);
    CHECK(clEnqueueBarrier(scene->queue));
}

static void *sleep_and_flush(void *scene)
{
    usleep(50000);
    CHECK(clFlush(((const struct scene *)scene)->queue));
    return NULL;
}

/* The thread that is joined never blocks in a call. */
void scenario_handover(const struct scene *scene)
{
    pthread_t worker;

    pthread_create(&worker, NULL, sleep_and_flush, (void *)scene);
    pthread_join(worker, NULL);
    CHECK(clEnqueueBarrier(scene->queue));
    usleep(30000);
    CHECK(clFinish(scene->queue));
}

static sem_t late_start;

static void *await_start(void *scene)
{
    sem_wait(&late_start);
    CHECK(clEnqueueBarrier(((const struct scene *)scene)->queue));
    return NULL;
}

/* One thread sleeps through a long finish, during which another makes a call.
 */
void scenario_late_start(const struct scene *scene)
{
    pthread_t sleeper, other;

    sem_init(&late_start, 0, 0);
    pthread_create(&sleeper, NULL, await_start, (void *)scene);
    launch_slowly(scene);
    pthread_create(&other, NULL, sleep_and_flush, (void *)scene);
    CHECK(clFinish(scene->queue));
    sem_post(&late_start);
    pthread_join(sleeper, NULL);
    pthread_join(other, NULL);
}

/* Both callbacks run on this thread, inside clSetEventCallback. */
void scenario_two_callbacks(const struct scene *scene)
{
    static sem_t done;
    cl_event slow = launch_slowly(scene), quick;

    CHECK(clEnqueueMarker(example_queue(&scene->example, false), &quick));
    CHECK(clWaitForEvents(2, (cl_event[]){slow, quick}));
    sem_init(&done, 0, 0);
    CHECK(clSetEventCallback(slow, CL_COMPLETE, post, &done));
    CHECK(clSetEventCallback(quick, CL_COMPLETE, post, &done));
}

static void *spin(void *is_over)
{
    while (!*(atomic_bool *)is_over)
        continue;
    return NULL;
}

/* Runs `part` on a core that five other threads want too. */
static void crowd(const struct scene *scene, void *(*part)(void *))
{
    atomic_bool is_over = false;
    pthread_t rivals[5];
    cpu_set_t one_core;

    CPU_ZERO(&one_core);
    CPU_SET((size_t)sched_getcpu(), &one_core);
    EXPECT(sched_setaffinity(0, sizeof one_core, &one_core) == 0);
    for (int i = 0; i < 5; i++)
        pthread_create(&rivals[i], NULL, spin, &is_over);
    part((void *)scene);
    CHECK(clEnqueueBarrier(scene->queue));
    is_over = true;
    for (int i = 0; i < 5; i++)
        pthread_join(rivals[i], NULL);
}

static void *flush_and_work(void *scene)
{
    CHECK(clFlush(((const struct scene *)scene)->queue));
    use_cpu_ms(50);
    return NULL;
}

void scenario_crowded(const struct scene *scene)
{
    crowd(scene, flush_and_work);
}

static void *finish_and_work(void *scene)
{
    CHECK(clFinish(((const struct scene *)scene)->queue));
    use_cpu_ms(50);
    return NULL;
}

static void *join_worker(void *scene)
{
    pthread_t worker;

    pthread_create(&worker, NULL, finish_and_work, scene);
    pthread_join(worker, NULL);
    return NULL;
}

void scenario_crowded_join(const struct scene *scene)
{
    crowd(scene, join_worker);
}

static unsigned long long device_figure(const struct scene *scene,
                                        cl_device_info name)
{
    cl_ulong value = 0;

    CHECK(clGetDeviceInfo(scene->example.device, name, sizeof value, &value,
                          NULL));
    return value;
}

void scenario_queries(const struct scene *scene)
{
    cl_queue_properties list[8] = {0};
    cl_command_queue_properties properties;
    size_t bytes, group_size;
    cl_ulong time_ns;
    cl_event event;
    char name[256];

    CHECK(clGetCommandQueueInfo(scene->queue, CL_QUEUE_PROPERTIES,
                                sizeof properties, &properties, NULL));
    CHECK(clGetCommandQueueInfo(scene->queue, CL_QUEUE_PROPERTIES_ARRAY,
                                sizeof list, list, &bytes));
    EXPECT(properties == 0 && list[1] == 0 && bytes == 3 * sizeof *list);
    example_launch(scene->queue, scene->kernel, NULL, &event);
    CHECK(clFinish(scene->queue));
    EXPECT(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END,
                                   sizeof time_ns, &time_ns,
                                   NULL) == CL_PROFILING_INFO_NOT_AVAILABLE);
    CHECK(clGetDeviceInfo(scene->example.device, CL_DEVICE_NAME, sizeof name,
                          name, NULL));
    CHECK(clGetKernelWorkGroupInfo(scene->kernel, NULL,
                                   CL_KERNEL_WORK_GROUP_SIZE, sizeof group_size,
                                   &group_size, NULL));
    printf("%s: %s, %llu units, groups of %llu and %zu, %llu local bytes\n",
           name,
           device_figure(scene, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU ? "GPU"
                                                                     : "CPU",
           device_figure(scene, CL_DEVICE_MAX_COMPUTE_UNITS),
           device_figure(scene, CL_DEVICE_MAX_WORK_GROUP_SIZE), group_size,
           device_figure(scene, CL_DEVICE_LOCAL_MEM_SIZE));
}
