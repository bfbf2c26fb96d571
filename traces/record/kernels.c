/* Wraps kernels and their arguments. */
#include "traces/record/capture.h"
#include "traces/record/wrap.h"

#include <stdlib.h>
#include <string.h>

#define MAX_DEVICES 64

/* No argument is set yet, so the local memory is the kernel's own. */
static void describe_groups(cl_kernel kernel, struct spool_fact *fact)
{
    cl_device_id devices[MAX_DEVICES] = {NULL};
    cl_program program = NULL;
    size_t required[3] = {0};
    cl_ulong local_bytes = 0;

    recorder_real.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program),
                                  &program, NULL);
    recorder_real.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices,
                                   devices, NULL);
    for (int i = 0; i < MAX_DEVICES && devices[i]; i++) {
        if (recorder_real.clGetKernelWorkGroupInfo(
                kernel, devices[i], CL_KERNEL_LOCAL_MEM_SIZE,
                sizeof local_bytes, &local_bytes, NULL) == CL_SUCCESS) {
            recorder_real.clGetKernelWorkGroupInfo(
                kernel, devices[i], CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                sizeof required, required, NULL);
            break;
        }
    }
    fact->kernel.program = programs_key_of(program);
    fact->kernel.local_bytes = local_bytes;
    for (int i = 0; i < 3; i++)
        fact->kernel.required_group[i] = (uint32_t)required[i];
}

static void note_kernel(cl_kernel kernel)
{
    struct spool_fact fact = {.handle = HANDLE(kernel)};
    size_t bytes = 0;
    char *name;

    if (!kernel)
        return;
    recorder_real.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL,
                                  &bytes);
    name = calloc(1, bytes + 1);
    recorder_real.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, bytes, name,
                                  NULL);
    recorder_real.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS,
                                  sizeof fact.kernel.arg_count,
                                  &fact.kernel.arg_count, NULL);
    describe_groups(kernel, &fact);
    spool_add_fact(SPOOL_KERNEL, &fact, name ? name : "");
    arguments_add_kernel(
        kernel, inputs_hash(fact.kernel.program, name, name ? bytes : 0),
        fact.kernel.arg_count);
    free(name);
}

WRAP_AND(note_kernel(result), cl_kernel, clCreateKernel, cl_program,
         const char *, cl_int *)

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room,
                                cl_kernel *kernels, cl_uint *count_out)
{
    cl_uint own_count = 0;
    cl_uint *count = count_out || !kernels ? count_out : &own_count;
    cl_int status;

    think_enter();
    status =
        recorder_real.clCreateKernelsInProgram(program, room, kernels, count);
    for (cl_uint i = 0;
         status == CL_SUCCESS && kernels && i < *count && i < room; i++)
        note_kernel(kernels[i]);
    think_leave_other();
    return status;
}

static void note_clone(cl_kernel clone, cl_kernel original)
{
    if (!clone)
        return;
    spool_add_fact(SPOOL_CLONE,
                   &(struct spool_fact){.handle = HANDLE(clone),
                                        .original = HANDLE(original)},
                   NULL);
    arguments_clone(clone, original);
}

WRAP_AND(note_clone(result, p1), cl_kernel, clCloneKernel, cl_kernel, cl_int *)

static void note_arg(cl_int status, cl_kernel kernel, cl_uint index,
                     size_t bytes, const void *value, bool is_svm)
{
    struct spool_fact fact = {
        .handle = HANDLE(kernel),
        .arg = {bytes, 0, index, value != NULL, is_svm, false}};
    bool is_wide = value && bytes > sizeof fact.arg.value;

    if (status != CL_SUCCESS)
        return;
    if (value && !is_wide)
        memcpy(&fact.arg.value, value, bytes);
    arguments_set(&fact, value);
    spool_add_data(SPOOL_ARG, &fact, value, is_wide ? bytes : 0);
}

/* No value means local memory, or else a null buffer. Only local memory could
 * be larger than a handle, and the real call then sets the size right. */
static bool is_null_buffer(cl_kernel kernel, cl_uint index, size_t bytes,
                           const void *value)
{
    return !value && bytes == sizeof(cl_mem) &&
           recorder_real.clSetKernelArg(kernel, index, 2 * bytes, NULL) !=
               CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes,
                      const void *value)
{
    cl_mem null = NULL;
    const void *noted;
    cl_int status;

    think_enter();
    noted = is_null_buffer(kernel, index, bytes, value) ? &null : value;
    status = recorder_real.clSetKernelArg(kernel, index, bytes, value);
    note_arg(status, kernel, index, bytes, noted, false);
    think_leave_other();
    return status;
}

WRAP_AND(note_arg(result, p1, p2, sizeof p3, &p3, true), cl_int,
         clSetKernelArgSVMPointer, cl_kernel, cl_uint, const void *)
