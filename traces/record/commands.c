/* Wraps launches, markers, barriers, and commands that are only ordered. */
#include "traces/record/capture.h"
#include "traces/record/enqueue.h"

#define DETAIL(value) .detail = &(value), .detail_bytes = sizeof(value)

/* Like ENQUEUE, with a snapshot in front of the launch if one is due. */
#define LAUNCH(launch, function, ...)                                          \
    struct call call;                                                          \
    cl_event snapshot;                                                         \
    cl_int status;                                                             \
    call_begin(&call, PLAN(SPOOL_LAUNCH, DETAIL(launch)));                     \
    snapshot = snapshots_begin(call.record, queue, wait_count, waits);         \
    status =                                                                   \
        recorder_real.function(queue, __VA_ARGS__, snapshot ? 1 : wait_count,  \
                               snapshot ? &snapshot : waits, call.event);      \
    if (snapshot)                                                              \
        snapshots_end(snapshot, queue, status);                                \
    return call_end(&call, status)

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel,
                              cl_uint dimensions, const size_t *offset,
                              const size_t *global, const size_t *group,
                              WAITS_AND_EVENT)
{
    struct spool_launch launch = {.kernel = HANDLE(kernel)};
    /* With a bad count the arrays may be of any length. */
    cl_uint given = dimensions <= 3 ? dimensions : 0;

    for (cl_uint i = 0; i < 3; i++) {
        launch.global[i] = !global ? 0 : i < given ? global[i] : 1;
        launch.group[i] = !group ? 0 : i < given ? group[i] : 1;
        launch.offset[i] = offset && i < given ? offset[i] : 0;
    }
    LAUNCH(launch, clEnqueueNDRangeKernel, kernel, dimensions, offset, global,
           group);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, WAITS_AND_EVENT)
{
    struct spool_launch launch = {HANDLE(kernel), {1, 1, 1}, {1, 1, 1}, {0}};

    LAUNCH(launch, clEnqueueTask, kernel);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, WAITS_AND_EVENT)
{
    ENQUEUE(PLAN(SPOOL_MARKER), clEnqueueMarkerWithWaitList);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, WAITS_AND_EVENT)
{
    ENQUEUE(PLAN(SPOOL_BARRIER), clEnqueueBarrierWithWaitList);
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    struct call call;

    call_begin(&call, &(struct call_plan){
                          .op = SPOOL_MARKER, .queue = queue, .event = event});
    return call_end(&call, recorder_real.clEnqueueMarker(queue, event));
}

cl_int clEnqueueBarrier(cl_command_queue queue)
{
    struct call call;

    call_begin(&call, &(struct call_plan){.op = SPOOL_BARRIER, .queue = queue});
    return call_end(&call, recorder_real.clEnqueueBarrier(queue));
}

/* Despite its name, this is a barrier with a wait list. */
cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint wait_count,
                              const cl_event *waits)
{
    cl_event *event = NULL;
    struct call call;

    call_begin(&call, PLAN(SPOOL_BARRIER));
    return call_end(
        &call, recorder_real.clEnqueueWaitForEvents(queue, wait_count, waits));
}

/* Its detail is the note that names it. */
#define UNMODELLED(text) PLAN(SPOOL_OTHER, DETAIL((char[64]){text}))

cl_int clEnqueueNativeKernel(cl_command_queue queue, void (*function)(void *),
                             void *args, size_t args_bytes, cl_uint count,
                             const cl_mem *objects, const void **places,
                             WAITS_AND_EVENT)
{
    ENQUEUE(UNMODELLED("the time of native kernels"), clEnqueueNativeKernel,
            function, args, args_bytes, count, objects, places);
}

#define GRAPHICS_COMMAND(function)                                             \
    cl_int function(cl_command_queue queue, cl_uint count,                     \
                    const cl_mem *objects, WAITS_AND_EVENT)                    \
    {                                                                          \
        ENQUEUE(UNMODELLED("the time of sharing objects with graphics"),       \
                function, count, objects);                                     \
    }

GRAPHICS_COMMAND(clEnqueueAcquireGLObjects)
GRAPHICS_COMMAND(clEnqueueReleaseGLObjects)
GRAPHICS_COMMAND(clEnqueueAcquireEGLObjectsKHR)
GRAPHICS_COMMAND(clEnqueueReleaseEGLObjectsKHR)
