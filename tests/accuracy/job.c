#include "tests/accuracy/job.h"

#include <stdlib.h>

static size_t bytes_of(const struct input *input)
{
    return input->count * input->type->bytes;
}

static cl_mem new_image(const struct job *job, const struct example *example,
                        const struct argument *argument, const void *data)
{
    const size_t *sizes = argument->shape.sizes;
    const size_t origin[3] = {0}, region[3] = {sizes[0], sizes[1], 1};
    const cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                       .image_width = sizes[0],
                                       .image_height = sizes[1]};
    cl_int status;
    cl_mem image = clCreateImage(example->context, CL_MEM_READ_WRITE,
                                 &argument->input.type->image, &description,
                                 NULL, &status);

    example_check(status, "clCreateImage");
    CHECK(clEnqueueWriteImage(job->queue, image, CL_TRUE, origin, region, 0, 0,
                              data, 0, NULL, NULL));
    return image;
}

static cl_mem new_array(const struct job *job, const struct example *example,
                        const struct argument *argument, const void *data)
{
    size_t bytes = bytes_of(&argument->input);
    cl_mem buffer;

    if (argument->input.type->image.image_channel_order)
        return new_image(job, example, argument, data);
    buffer = example_buffer(example, bytes);
    CHECK(clEnqueueWriteBuffer(job->queue, buffer, CL_TRUE, 0, bytes, data, 0,
                               NULL, NULL));
    return buffer;
}

static void set_argument(struct job *job, const struct example *example,
                         cl_uint index)
{
    const struct argument *argument = &job->launch->arguments[index];
    const struct input *input = &argument->input;
    void *data = NULL;

    switch (argument->form) {
    case ARGUMENT_LOCAL:
        CHECK(clSetKernelArg(job->kernel, index, input->count, NULL));
        break;
    case ARGUMENT_SCALAR:
        data = inputs_generate(input, index);
        CHECK(clSetKernelArg(job->kernel, index, bytes_of(input), data));
        break;
    case ARGUMENT_ARRAY:
        data = inputs_generate(input, index);
        job->memory[index] = new_array(job, example, argument, data);
        CHECK(clSetKernelArg(job->kernel, index, sizeof(cl_mem),
                             &job->memory[index]));
        break;
    }
    free(data);
}

struct job job_open(const struct example *example, cl_command_queue queue,
                    const struct launch *launch)
{
    struct job job = {.launch = launch, .queue = queue};
    cl_int status;

    job.kernel = clCreateKernel(example->program, launch->name, &status);
    example_check(status, "clCreateKernel");
    for (cl_uint i = 0; i < launch->argument_count; i++)
        set_argument(&job, example, i);
    return job;
}

void job_close(struct job *job)
{
    CHECK(clReleaseKernel(job->kernel));
    for (cl_uint i = 0; i < job->launch->argument_count; i++)
        if (job->memory[i])
            CHECK(clReleaseMemObject(job->memory[i]));
}

void job_run(const struct job *job, cl_event *event)
{
    const struct shape *global = &job->launch->global;
    const struct shape *group = &job->launch->group;

    CHECK(clEnqueueNDRangeKernel(
        job->queue, job->kernel, global->dimensions, NULL, global->sizes,
        group->dimensions ? group->sizes : NULL, 0, NULL, event));
    CHECK(clFinish(job->queue));
}

void job_restore(const struct job *job)
{
    const cl_uchar zero = 0;

    for (cl_uint i = 0; i < job->launch->argument_count; i++) {
        const struct argument *argument = &job->launch->arguments[i];

        if (argument->is_cleared)
            CHECK(clEnqueueFillBuffer(
                job->queue, job->memory[i], &zero, sizeof zero, 0,
                bytes_of(&argument->input), 0, NULL, NULL));
    }
    CHECK(clFinish(job->queue));
}
