/* Kernels with every kind of argument. */
#include "tests/programs/scenarios.h"

#include <pthread.h>

/* Blurs a 16x8 image through a sampler. Its pixels' channels count up. */
void scenario_sampled(const struct scene *scene)
{
    cl_context context = scene->example.context;
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                 .image_width = 16,
                                 .image_height = 8};
    cl_kernel kernel = scene_kernel(
        scene, "blur", "",
        "kernel void blur(read_only image2d_t in, sampler_t how,\n"
        "                 write_only image2d_t out) {\n"
        "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
        "    float2 corner = convert_float2(at) / (float2)(16, 8);\n"
        "    write_imagef(out, at, read_imagef(in, how, corner));\n"
        "}\n");
    cl_sampler sampler = clCreateSampler(
        context, CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR, NULL);
    cl_uchar pixels[8 * 16 * 4];
    cl_mem in, out = clCreateImage(context, 0, &format, &shape, NULL, NULL);

    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (cl_uchar)i;
    in = clCreateImage(context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS,
                       &format, &shape, pixels, NULL);
    CHECK(clEnqueueFillImage(scene->queue, out, (float[]){1, 1, 1, 1},
                             (size_t[3]){0}, (size_t[]){16, 8, 1}, NO_EVENTS));
    scene_set_buffer(kernel, 0, in);
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_sampler), &sampler));
    scene_set_buffer(kernel, 2, out);
    CHECK(clEnqueueNDRangeKernel(scene->queue, kernel, 2, NULL,
                                 (size_t[]){16, 8}, (size_t[]){8, 4},
                                 NO_EVENTS));
    CHECK(clEnqueueReadImage(scene->queue, out, CL_TRUE, (size_t[3]){0},
                             (size_t[]){16, 8, 1}, 0, 0, pixels, NO_EVENTS));
    EXPECT(pixels[4] == 2);
}

/* Loops 3 times, then 5, and then 3 again through a clone. */
void scenario_structs(const struct scene *scene)
{
    cl_kernel kernel = scene_kernel(
        scene, "weigh", "",
        "struct job { int rounds; int weights[40]; };\n"
        "kernel void weigh(global uint *out, struct job job, int4 more,\n"
        "                  char little, global uint *absent) {\n"
        "    uint sum = more.w + little + (absent ? *absent : 0);\n"
        "    for (int i = 0; i < job.rounds; i++)\n"
        "        sum = sum * 2 + job.weights[i];\n"
        "    out[get_global_id(0)] = sum;\n"
        "}\n");
    cl_int job[41] = {3, [40] = 77};
    cl_mem out = scene_ramp(scene, 64, 0);
    cl_kernel clone;

    scene_set_buffer(kernel, 0, out);
    CHECK(clSetKernelArg(kernel, 1, sizeof job, job));
    CHECK(clSetKernelArg(kernel, 2, sizeof(cl_int4), &(cl_int4){{1, 2, 3, 4}}));
    CHECK(clSetKernelArg(kernel, 3, 1, &(cl_char){6}));
    CHECK(clSetKernelArg(kernel, 4, sizeof(cl_mem), NULL));
    clone = clCloneKernel(kernel, NULL);
    scene_launch(scene, kernel, 64);
    job[0] = 5;
    CHECK(clSetKernelArg(kernel, 1, sizeof job, job));
    scene_launch(scene, kernel, 64);
    EXPECT(scene_word(scene, out, 0) == 320);
    scene_launch(scene, clone, 64);
    EXPECT(scene_word(scene, out, 0) == 80);
}

/* Copies from the second KiB of a ramp to its third, with a global offset. The
 * program holds only the parts. */
void scenario_parts(const struct scene *scene)
{
    cl_kernel kernel = scene_kernel(
        scene, "move", "",
        "kernel void move(global const uint *from, global uint *to) {\n"
        "    to[get_global_id(0)] = from[get_global_id(0)];\n"
        "}\n");
    cl_mem whole = scene_ramp(scene, 1024, 0), part = NULL;

    for (cl_uint i = 0; i < 2; i++) {
        part =
            clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                              &(cl_buffer_region){1024 * (i + 1), 1024}, NULL);
        scene_set_buffer(kernel, i, part);
    }
    CHECK(clReleaseMemObject(whole));
    CHECK(clEnqueueNDRangeKernel(scene->queue, kernel, 1, &(size_t){128},
                                 &(size_t){128}, &(size_t){64}, NO_EVENTS));
    EXPECT(scene_word(scene, part, 127) == 512 + 127);
    EXPECT(scene_word(scene, part, 128) == 256 + 128);
}

static cl_kernel counting_kernel(const struct scene *scene, cl_mem counter)
{
    cl_kernel kernel =
        scene_kernel(scene, "count", "",
                     "kernel void count(global uint *counter, int unused) {\n"
                     "    if (get_global_id(0) == 0) ++*counter;\n"
                     "}\n");

    scene_set_buffer(kernel, 0, counter);
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){0}));
    return kernel;
}

/* Out of order, a user event holds back a fill of 41, which two launches
 * follow. The host may not read the buffer. */
void scenario_gated(const struct scene *scene)
{
    cl_command_queue queue = example_queue(&scene->example, true);
    cl_mem counter = scene_ramp(scene, 1 << 20, CL_MEM_HOST_NO_ACCESS);
    cl_kernel kernel = counting_kernel(scene, counter);
    cl_event gate = clCreateUserEvent(scene->example.context, NULL);
    cl_event filled, first, second;

    CHECK(clEnqueueFillBuffer(queue, counter, &(cl_uint){41}, sizeof(cl_uint),
                              0, 4 << 20, 1, &gate, &filled));
    example_launch(queue, kernel, filled, &first);
    example_launch(queue, kernel, first, &second);
    CHECK(clEnqueueCopyBuffer(queue, counter, scene->data, 0, 0,
                              sizeof(cl_uint), 1, &second, NULL));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(queue));
    EXPECT(scene_word(scene, scene->data, 0) == 43);
}

/* 100 launches count up in a buffer of 4 KiB. Only the 50th has another scalar.
 * Then another kernel runs once on the same buffer. */
void scenario_counting(const struct scene *scene)
{
    cl_mem counter = scene_ramp(scene, 1024, 0);
    cl_kernel kernel = counting_kernel(scene, counter);

    for (int i = 1; i <= 100; i++) {
        CHECK(clSetKernelArg(kernel, 1, sizeof i, &(cl_int){i == 50}));
        scene_launch(scene, kernel, 1);
    }
    EXPECT(scene_word(scene, counter, 0) == 100);
    scene_set_buffer(scene->kernel, 0, counter);
    scene_launch(scene, scene->kernel, 1);
}

/* 3000 launches, each with a shape and a buffer of its own. */
void scenario_shapes(const struct scene *scene)
{
    cl_kernel kernel = counting_kernel(scene, NULL);

    for (size_t i = 1; i <= 3000; i++) {
        cl_mem counter = scene_ramp(scene, 16, 0);

        scene_set_buffer(kernel, 0, counter);
        CHECK(clEnqueueNDRangeKernel(scene->queue, kernel, 1, NULL, &i,
                                     &(size_t){1}, NO_EVENTS));
        CHECK(clReleaseMemObject(counter));
    }
}

static void *launch_twice(void *scene)
{
    scene_launch(scene, ((const struct scene *)scene)->kernel, 1);
    scene_launch(scene, ((const struct scene *)scene)->kernel, 1);
    return NULL;
}

/* Joins a thread that launches on 128 MiB. Neither thread thinks. */
void scenario_bulky(const struct scene *scene)
{
    pthread_t worker;

    scene_set_buffer(scene->kernel, 0,
                     example_buffer(&scene->example, 128 << 20));
    CHECK(clFinish(scene->queue));
    pthread_create(&worker, NULL, launch_twice, (void *)scene);
    pthread_join(worker, NULL);
}

/* The driver refuses one launch, a failed event cancels the next, and the last
 * runs. */
void scenario_refused(const struct scene *scene)
{
    cl_command_queue doomed = example_queue(&scene->example, false);
    cl_mem counter = scene_ramp(scene, 16, 0);
    cl_kernel kernel = counting_kernel(scene, counter);
    cl_event gate = clCreateUserEvent(scene->example.context, NULL), cancelled;

    EXPECT(clEnqueueNDRangeKernel(scene->queue, kernel, 1, NULL, &(size_t){7},
                                  &(size_t){1 << 30},
                                  NO_EVENTS) == CL_INVALID_WORK_GROUP_SIZE);
    example_launch(doomed, kernel, gate, &cancelled);
    CHECK(clSetUserEventStatus(gate, -1));
    EXPECT(clWaitForEvents(1, &cancelled) != CL_SUCCESS);
    scene_launch(scene, kernel, 1);
    EXPECT(scene_word(scene, counter, 0) == 1);
}
