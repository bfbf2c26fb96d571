#include "devices/calibrate/step_calls.h"

#include <string.h>

enum {
    LINE_BYTES = 64
};

enum flag {
    EVENT = 1 << 0,
    AFTER = 1 << 1,
    OTHER = 1 << 2,
    BLOCKING = 1 << 3,
    PAGEABLE = 1 << 4,
    COLD = 1 << 5,
    LONG = 1 << 6,
    SLOW = 1 << 7,
    BUFFERS = 1 << 8,
    NEW = 1 << 9,
    PINNED = 1 << 10,
    ADOPTED = 1 << 11,
    FILLED = 1 << 12
};

static const char *const flag_words[] = {
    "event", "after",   "other", "blocking", "pageable", "cold",  "long",
    "slow",  "buffers", "new",   "pinned",   "adopted",  "filled"};

#define STEP(name)                                                             \
    static void name(struct step_scene *scene, unsigned flags G_GNUC_UNUSED)

static void keep_event(struct step_scene *scene, cl_event event)
{
    if (!event)
        return;
    g_clear_pointer(&scene->earlier_event, clReleaseEvent);
    scene->earlier_event = scene->event;
    scene->event = event;
}

/* Gives an enqueue its queue, wait list and event. */
#define ENQUEUE(function, ...)                                                 \
    do {                                                                       \
        cl_event event_ = NULL;                                                \
        WALL_CALL(scene->wall, function,                                       \
                  flags &OTHER ? scene->other_queue : scene->queue,            \
                  __VA_ARGS__ __VA_OPT__(, ) flags &AFTER ? 1 : 0,             \
                  flags &AFTER ? &scene->event : NULL,                         \
                  flags &EVENT ? &event_ : NULL);                              \
        keep_event(scene, event_);                                             \
    } while (0)

STEP(launch)
{
    const size_t one = 1;
    cl_kernel kernel = flags & LONG ? scene->longs[scene->round % STEP_LENGTHS]
                       : flags & SLOW    ? scene->slow
                       : flags & BUFFERS ? scene->buffers
                       : flags & NEW     ? scene->on_new
                                         : scene->empty;

    if (flags & NEW)
        WALL_CALL(scene->wall, clSetKernelArg, kernel, 0, sizeof(cl_mem),
                  &scene->made);
    ENQUEUE(clEnqueueNDRangeKernel, kernel, 1, NULL, &one, &one);
    if (flags & NEW)
        WALL_CALL(scene->wall, clSetKernelArg, kernel, 0, sizeof(cl_mem), NULL);
}

static char *host_memory(struct step_scene *scene, unsigned flags)
{
    if (flags & COLD)
        return wall_cold(&scene->pageable, scene->bytes);
    return flags & PAGEABLE ? scene->pageable.start : scene->pinned;
}

STEP(write_buffer)
{
    size_t piece_bytes =
        MIN(scene->bytes, wall_largest_bytes(scene->wall->bench));
    char *memory = host_memory(scene, flags);

    for (size_t at = 0; memory && at < scene->bytes; at += piece_bytes)
        ENQUEUE(clEnqueueWriteBuffer, scene->written, (flags & BLOCKING) != 0,
                0, MIN(piece_bytes, scene->bytes - at), memory + at);
}

STEP(read_buffer)
{
    ENQUEUE(clEnqueueReadBuffer, scene->read, (flags & BLOCKING) != 0, 0,
            scene->bytes, host_memory(scene, flags));
}

/* The host's own stores, one to each line of the cache. */
STEP(touch)
{
    volatile char *memory = host_memory(scene, flags);

    for (size_t i = 0; memory && i < scene->bytes; i += LINE_BYTES)
        memory[i] = 1;
}

STEP(copy)
{
    ENQUEUE(clEnqueueCopyBuffer, scene->read, scene->written, 0, 0,
            scene->bytes);
}

STEP(fill)
{
    const cl_uint word = 1;

    ENQUEUE(clEnqueueFillBuffer, scene->written, &word, sizeof word, 0,
            scene->bytes);
}

STEP(marker)
{
    ENQUEUE(clEnqueueMarkerWithWaitList);
}

STEP(barrier)
{
    ENQUEUE(clEnqueueBarrierWithWaitList);
}

STEP(map)
{
    cl_int status;

    if (scene->wall->bench->error)
        return;
    scene->mapped = clEnqueueMapBuffer(
        scene->queue, flags & NEW ? scene->made : scene->written, CL_TRUE,
        CL_MAP_READ | CL_MAP_WRITE, 0, scene->bytes, 0, NULL, NULL, &status);
    bench_check(scene->wall->bench, status, "mapping a buffer");
}

STEP(unmap)
{
    ENQUEUE(clEnqueueUnmapMemObject, flags & NEW ? scene->made : scene->written,
            scene->mapped);
}

STEP(flush)
{
    WALL_CALL(scene->wall, clFlush, scene->queue);
}

STEP(finish)
{
    WALL_CALL(scene->wall, clFinish, scene->queue);
}

STEP(argument)
{
    const cl_uint zero = 0;

    WALL_CALL(scene->wall, clSetKernelArg, scene->slow, 2, sizeof zero, &zero);
}

STEP(query)
{
    cl_ulong date_ns;

    for (cl_uint name = CL_PROFILING_COMMAND_START;
         name <= CL_PROFILING_COMMAND_END; name++)
        WALL_CALL(scene->wall, clGetEventProfilingInfo, scene->event, name,
                  sizeof date_ns, &date_ns, NULL);
}

STEP(create)
{
    struct bench *bench = scene->wall->bench;
    cl_int status;

    if (bench->error)
        return;
    scene->made = clCreateBuffer(
        bench->context,
        flags & PINNED    ? CL_MEM_ALLOC_HOST_PTR
        : flags & ADOPTED ? CL_MEM_USE_HOST_PTR
        : flags & FILLED  ? CL_MEM_COPY_HOST_PTR
                          : 0,
        scene->bytes, flags & (ADOPTED | FILLED) ? scene->pageable.start : NULL,
        &status);
    bench_check(bench, status, "creating a buffer");
}

STEP(release)
{
    g_clear_pointer(&scene->made, clReleaseMemObject);
}

STEP(user_event)
{
    struct bench *bench = scene->wall->bench;
    cl_int status;

    if (bench->error)
        return;
    keep_event(scene, clCreateUserEvent(bench->context, &status));
    bench_check(bench, status, "creating a user event");
}

/* Even after a failure, or the queue would never finish. */
STEP(set)
{
    if (scene->event)
        clSetUserEventStatus(scene->event, CL_COMPLETE);
}

static void CL_CALLBACK answer(cl_event event, cl_int status G_GNUC_UNUSED,
                               void *called_back)
{
    g_async_queue_push(called_back, event);
}

STEP(callback)
{
    if (!WALL_CALL(scene->wall, clSetEventCallback, scene->event, CL_COMPLETE,
                   answer, scene->called_back))
        return;
    clFlush(scene->queue);
    g_async_queue_pop(scene->called_back);
}

static struct step parse_step(const char *text)
{
    static const struct {
        const char *verb;
        void (*call)(struct step_scene *scene, unsigned flags);
    } verbs[] = {{"launch", launch},    {"write", write_buffer},
                 {"read", read_buffer}, {"copy", copy},
                 {"fill", fill},        {"marker", marker},
                 {"barrier", barrier},  {"map", map},
                 {"unmap", unmap},      {"flush", flush},
                 {"finish", finish},    {"argument", argument},
                 {"query", query},      {"create", create},
                 {"free", release},     {"user", user_event},
                 {"set", set},          {"callback", callback},
                 {"touch", touch}};
    g_auto(GStrv) words = g_strsplit(text, ".", -1);
    struct step step = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
        if (strcmp(verbs[i].verb, words[0]) == 0)
            step.call = verbs[i].call;
    for (size_t i = 0; i < G_N_ELEMENTS(flag_words); i++)
        if (g_strv_contains((const char *const *)words + 1, flag_words[i]))
            step.flags |= 1U << i;
    g_assert(step.call &&
             (guint)__builtin_popcount(step.flags) + 1 == g_strv_length(words));
    return step;
}

size_t step_parse(const char *description, struct step steps[STEPS_MOST])
{
    g_auto(GStrv) texts = g_strsplit(description, "+", STEPS_MOST);
    size_t count = 0;

    for (; texts[count]; count++)
        steps[count] = parse_step(texts[count]);
    return count;
}
