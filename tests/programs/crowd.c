/* Threads that share a queue and check their results, while the main thread
 * forks. It then ends as told, with the threads still at work.
 * Usage: crowd return|_exit|crash */
#include "tests/programs/scenarios.h"

#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define THREADS 4
#define ROUNDS 50

enum ending {
    ENDING_RETURN,
    ENDING_EXIT,
    ENDING_CRASH
};

static struct example example;
static cl_command_queue shared_queue;
static enum ending ending;
static atomic_int callbacks, threads_done, sum;

static void count(cl_event event, cl_int status, void *unused)
{
    (void)unused;
    EXPECT(status == CL_COMPLETE);
    CHECK(clReleaseEvent(event));
    callbacks++;
}

/* Adds 1 to `value` on the device. */
static float go_round(cl_command_queue own_queue, float value)
{
    cl_mem data = example_buffer(&example, sizeof value);
    cl_kernel kernel = example_kernel(&example, data);
    cl_event written, launched;
    cl_int status;

    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){100}));
    CHECK(clEnqueueWriteBuffer(own_queue, data, CL_TRUE, 0, sizeof value,
                               &value, 0, NULL, &written));
    example_launch(shared_queue, kernel, written, &launched);
    CHECK(clFlush(shared_queue));
    CHECK(clGetEventInfo(launched, CL_EVENT_COMMAND_EXECUTION_STATUS,
                         sizeof status, &status, NULL));
    CHECK(clEnqueueReadBuffer(own_queue, data, CL_TRUE, 0, sizeof value, &value,
                              1, &launched, NULL));
    CHECK(clSetEventCallback(launched, CL_COMPLETE, count, NULL));
    CHECK(clReleaseEvent(written));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseMemObject(data));
    return value;
}

static void *work(void *unused)
{
    cl_command_queue own_queue = example_queue(&example, false);
    float value = 0;

    for (int i = 0; i < ROUNDS; i++)
        value = go_round(own_queue, value);
    sum += (int)value;
    threads_done++;
    while (ending != ENDING_RETURN)
        value = go_round(own_queue, value);
    return unused;
}

/* A lock that another thread held at the fork would hang the child. */
static void fork_a_child(void)
{
    int status;

    if (fork() == 0)
        _exit(7);
    EXPECT(wait(&status) > 0 && WEXITSTATUS(status) == 7);
}

int main(int argc, char **argv)
{
    pthread_t threads[THREADS];

    setlocale(LC_ALL, "");
    ending = (enum ending)example_choose(argc, argv, 1, "return|_exit|crash");
    example = example_open(NULL);
    shared_queue = example_queue(&example, false);
    /* PoCL runs its linker now, and not while we wait for children. */
    go_round(shared_queue, 0);
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&threads[i], NULL, work, NULL) == 0);
    for (int i = 0; i < 10; i++)
        fork_a_child();
    while (threads_done < THREADS || callbacks <= THREADS * ROUNDS)
        usleep(1000);
    printf("sum %d\n", sum);
    fflush(stdout);
    if (ending == ENDING_EXIT)
        _exit(3);
    if (ending == ENDING_CRASH) {
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
