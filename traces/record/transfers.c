/* Wraps the commands that read, write, copy, fill, map and migrate memory. */
#include "traces/record/capture.h"
#include "traces/record/enqueue.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* GPU nodes can have a C library from before Linux 5.14. */
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

static struct spool_place linear(cl_mem buffer, size_t offset_bytes)
{
    return (struct spool_place){
        SPOOL_LINEAR, HANDLE(buffer), {offset_bytes}, 0, 0};
}

static struct spool_place pointer(const void *address)
{
    return (struct spool_place){.layout = SPOOL_POINTER,
                                .memory = HANDLE(address)};
}

static struct spool_place rectangle(cl_mem buffer, const size_t *origin,
                                    size_t row_pitch_bytes,
                                    size_t slice_pitch_bytes)
{
    struct spool_place place = {SPOOL_RECTANGLE,
                                HANDLE(buffer),
                                {0},
                                row_pitch_bytes,
                                slice_pitch_bytes};

    for (int i = 0; origin && i < 3; i++)
        place.origin[i] = origin[i];
    return place;
}

static struct spool_place pixels(cl_mem image, const size_t *origin)
{
    struct spool_place place = rectangle(image, origin, 0, 0);

    place.layout = SPOOL_IMAGE;
    return place;
}

#define BYTES(bytes) .region = {bytes, 1, 1}
#define REGION                                                                 \
    .region = {region ? region[0] : 0, region ? region[1] : 0,                 \
               region ? region[2] : 0}
#define HOST .host_pointer = HANDLE(host)

/* The arguments fill in a spool_transfer. */
#define TRANSFER(op, blocks, own_flags, ...)                                   \
    PLAN(op, .is_blocking = (blocks), .flags = (own_flags),                    \
         .detail = &(struct spool_transfer){__VA_ARGS__},                      \
         .detail_bytes = sizeof(struct spool_transfer))
#define ON_DEVICE(op, ...) TRANSFER(op, CL_FALSE, 0, __VA_ARGS__)

/* Reads and writes differ only in their names and in a `const`. */
#define READ_AND_WRITE(op, Verb, host_type)                                    \
    cl_int clEnqueue##Verb##Buffer(                                            \
        cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,  \
        size_t bytes, host_type host, WAITS_AND_EVENT)                         \
    {                                                                          \
        ENQUEUE(TRANSFER(op, blocks, 0, linear(buffer, offset), BYTES(bytes),  \
                         HOST),                                                \
                clEnqueue##Verb##Buffer, buffer, blocks, offset, bytes, host); \
    }                                                                          \
                                                                               \
    cl_int clEnqueue##Verb##BufferRect(                                        \
        cl_command_queue queue, cl_mem buffer, cl_bool blocks,                 \
        const size_t *origin, const size_t *host_origin, const size_t *region, \
        size_t row, size_t slice, size_t host_row, size_t host_slice,          \
        host_type host, WAITS_AND_EVENT)                                       \
    {                                                                          \
        ENQUEUE(TRANSFER(op, blocks, 0, rectangle(buffer, origin, row, slice), \
                         rectangle(NULL, host_origin, host_row, host_slice),   \
                         REGION, HOST),                                        \
                clEnqueue##Verb##BufferRect, buffer, blocks, origin,           \
                host_origin, region, row, slice, host_row, host_slice, host);  \
    }                                                                          \
                                                                               \
    cl_int clEnqueue##Verb##Image(                                             \
        cl_command_queue queue, cl_mem image, cl_bool blocks,                  \
        const size_t *origin, const size_t *region, size_t row, size_t slice,  \
        host_type host, WAITS_AND_EVENT)                                       \
    {                                                                          \
        ENQUEUE(TRANSFER(op, blocks, 0, pixels(image, origin),                 \
                         rectangle(NULL, NULL, row, slice), REGION, HOST),     \
                clEnqueue##Verb##Image, image, blocks, origin, region, row,    \
                slice, host);                                                  \
    }

READ_AND_WRITE(SPOOL_READ, Read, void *)
READ_AND_WRITE(SPOOL_WRITE, Write, const void *)

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to,
                           size_t from_offset, size_t to_offset, size_t bytes,
                           WAITS_AND_EVENT)
{
    ENQUEUE(ON_DEVICE(SPOOL_COPY, linear(from, from_offset),
                      linear(to, to_offset), BYTES(bytes)),
            clEnqueueCopyBuffer, from, to, from_offset, to_offset, bytes);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                               const size_t *from_origin,
                               const size_t *to_origin, const size_t *region,
                               size_t from_row, size_t from_slice,
                               size_t to_row, size_t to_slice, WAITS_AND_EVENT)
{
    ENQUEUE(ON_DEVICE(SPOOL_COPY,
                      rectangle(from, from_origin, from_row, from_slice),
                      rectangle(to, to_origin, to_row, to_slice), REGION),
            clEnqueueCopyBufferRect, from, to, from_origin, to_origin, region,
            from_row, from_slice, to_row, to_slice);
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to,
                          const size_t *from_origin, const size_t *to_origin,
                          const size_t *region, WAITS_AND_EVENT)
{
    ENQUEUE(ON_DEVICE(SPOOL_COPY, pixels(from, from_origin),
                      pixels(to, to_origin), REGION),
            clEnqueueCopyImage, from, to, from_origin, to_origin, region);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem from,
                                  cl_mem to, const size_t *origin,
                                  const size_t *region, size_t offset,
                                  WAITS_AND_EVENT)
{
    ENQUEUE(
        ON_DEVICE(SPOOL_COPY, pixels(from, origin), linear(to, offset), REGION),
        clEnqueueCopyImageToBuffer, from, to, origin, region, offset);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem from,
                                  cl_mem to, size_t offset,
                                  const size_t *origin, const size_t *region,
                                  WAITS_AND_EVENT)
{
    ENQUEUE(
        ON_DEVICE(SPOOL_COPY, linear(from, offset), pixels(to, origin), REGION),
        clEnqueueCopyBufferToImage, from, to, offset, origin, region);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer,
                           const void *pattern, size_t pattern_bytes,
                           size_t offset, size_t bytes, WAITS_AND_EVENT)
{
    ENQUEUE(TRANSFER(SPOOL_FILL, CL_FALSE, pattern_bytes,
                     linear(buffer, offset), BYTES(bytes)),
            clEnqueueFillBuffer, buffer, pattern, pattern_bytes, offset, bytes);
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image,
                          const void *colour, const size_t *origin,
                          const size_t *region, WAITS_AND_EVENT)
{
    ENQUEUE(ON_DEVICE(SPOOL_FILL, pixels(image, origin), REGION),
            clEnqueueFillImage, image, colour, origin, region);
}

static void *end_map(struct call *call, void *host, cl_int status,
                     cl_int *status_out)
{
    if (call->record)
        ((struct spool_transfer *)(call->record + 1))->host_pointer =
            HANDLE(host);
    if (status_out)
        *status_out = status;
    call_end(call, status);
    return host;
}

/* A CPU device maps memory that may have no pages yet. A GPU's is pinned, which
 * the model charges for, so the faults must not be think time. */
static void fault_in(char *host, size_t bytes)
{
    size_t before = (uintptr_t)host % (size_t)sysconf(_SC_PAGESIZE);
    int saved = errno;

    madvise(host - before, before + bytes, MADV_POPULATE_WRITE);
    errno = saved;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                         cl_map_flags flags, size_t offset, size_t bytes,
                         WAITS_AND_EVENT, cl_int *status_out)
{
    struct call call;
    cl_int status;
    void *host;

    call_begin(&call, TRANSFER(SPOOL_MAP, blocks, flags, linear(buffer, offset),
                               BYTES(bytes)));
    host = recorder_real.clEnqueueMapBuffer(queue, buffer, blocks, flags,
                                            offset, bytes, wait_count, waits,
                                            call.event, &status);
    if (host && call.record && think_is_beside_workers() &&
        (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)))
        fault_in(host, bytes);
    return end_map(&call, host, status, status_out);
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocks,
                        cl_map_flags flags, const size_t *origin,
                        const size_t *region, size_t *row, size_t *slice,
                        WAITS_AND_EVENT, cl_int *status_out)
{
    struct call call;
    cl_int status;
    void *host;

    call_begin(&call, TRANSFER(SPOOL_MAP, blocks, flags, pixels(image, origin),
                               REGION));
    host = recorder_real.clEnqueueMapImage(queue, image, blocks, flags, origin,
                                           region, row, slice, wait_count,
                                           waits, call.event, &status);
    return end_map(&call, host, status, status_out);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem object,
                               void *host, WAITS_AND_EVENT)
{
    ENQUEUE(ON_DEVICE(SPOOL_UNMAP, linear(object, 0), HOST),
            clEnqueueUnmapMemObject, object, host);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count,
                                  const cl_mem *objects,
                                  cl_mem_migration_flags flags, WAITS_AND_EVENT)
{
    ENQUEUE(PLAN(SPOOL_MIGRATE, .flags = flags, .object_count = count,
                 .objects = objects),
            clEnqueueMigrateMemObjects, count, objects, flags);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocks, void *to,
                          const void *from, size_t bytes, WAITS_AND_EVENT)
{
    ENQUEUE(TRANSFER(SPOOL_SVM_COPY, blocks, 0, pointer(from), pointer(to),
                     BYTES(bytes)),
            clEnqueueSVMMemcpy, blocks, to, from, bytes);
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *address,
                           const void *pattern, size_t pattern_bytes,
                           size_t bytes, WAITS_AND_EVENT)
{
    ENQUEUE(TRANSFER(SPOOL_FILL, CL_FALSE, pattern_bytes, pointer(address),
                     BYTES(bytes)),
            clEnqueueSVMMemFill, address, pattern, pattern_bytes, bytes);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocks,
                       cl_map_flags flags, void *host, size_t bytes,
                       WAITS_AND_EVENT)
{
    ENQUEUE(
        TRANSFER(SPOOL_MAP, blocks, flags, pointer(host), BYTES(bytes), HOST),
        clEnqueueSVMMap, blocks, flags, host, bytes);
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *host, WAITS_AND_EVENT)
{
    ENQUEUE(ON_DEVICE(SPOOL_UNMAP, pointer(host), HOST), clEnqueueSVMUnmap,
            host);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count,
                              const void **addresses, const size_t *sizes,
                              cl_mem_migration_flags flags, WAITS_AND_EVENT)
{
    ENQUEUE(PLAN(SPOOL_MIGRATE, .flags = flags, .object_count = count,
                 .objects = addresses),
            clEnqueueSVMMigrateMem, count, addresses, sizes, flags);
}

cl_int
clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void *addresses[],
                 void (*free_them)(cl_command_queue, cl_uint, void *[], void *),
                 void *data, WAITS_AND_EVENT)
{
    for (cl_uint i = 0; addresses && i < count; i++)
        handles_count_reference(addresses[i], -1);
    ENQUEUE(PLAN(SPOOL_SVM_FREE, .object_count = count, .objects = addresses),
            clEnqueueSVMFree, count, addresses, free_them, data);
}
