/* Wraps the calls that order nothing, to keep their time out of think time. */
#include "traces/record/wrap.h"

#include <stdio.h>
#include <string.h>

typedef void (*context_callback)(const char *, const void *, size_t, void *);
typedef void (*context_destructor)(cl_context, void *);
typedef void (*memory_destructor)(cl_mem, void *);
typedef void (*program_destructor)(cl_program, void *);

#define INFO(function, ...)                                                    \
    WRAP(cl_int, function, __VA_ARGS__, size_t, void *, size_t *)

/* clang-format off */
WRAP(cl_int, clRetainDevice, cl_device_id)
WRAP(cl_int, clRetainDeviceEXT, cl_device_id)
WRAP(cl_int, clRetainContext, cl_context)
WRAP(cl_int, clRetainCommandQueue, cl_command_queue)
WRAP(cl_int, clRetainProgram, cl_program)
WRAP(cl_int, clRetainKernel, cl_kernel)
WRAP(cl_int, clRetainEvent, cl_event)
WRAP(cl_int, clReleaseDevice, cl_device_id)
WRAP(cl_int, clReleaseDeviceEXT, cl_device_id)
WRAP(cl_int, clReleaseContext, cl_context)
WRAP(cl_int, clReleaseProgram, cl_program)
WRAP(cl_int, clReleaseKernel, cl_kernel)
WRAP(cl_int, clReleaseEvent, cl_event)

INFO(clGetPlatformInfo, cl_platform_id, cl_platform_info)
INFO(clGetContextInfo, cl_context, cl_context_info)
INFO(clGetMemObjectInfo, cl_mem, cl_mem_info)
INFO(clGetImageInfo, cl_mem, cl_image_info)
INFO(clGetPipeInfo, cl_mem, cl_pipe_info)
INFO(clGetSamplerInfo, cl_sampler, cl_sampler_info)
INFO(clGetProgramBuildInfo, cl_program, cl_device_id, cl_program_build_info)
INFO(clGetKernelInfo, cl_kernel, cl_kernel_info)
INFO(clGetKernelArgInfo, cl_kernel, cl_uint, cl_kernel_arg_info)
INFO(clGetKernelSubGroupInfo, cl_kernel, cl_device_id, cl_kernel_sub_group_info,
     size_t, const void *)
INFO(clGetKernelSubGroupInfoKHR, cl_kernel, cl_device_id,
     cl_kernel_sub_group_info, size_t, const void *)
INFO(clGetGLTextureInfo, cl_mem, cl_gl_texture_info)
INFO(clGetGLContextInfoKHR, const cl_context_properties *, cl_gl_context_info)

WRAP(cl_int, clGetPlatformIDs, cl_uint, cl_platform_id *, cl_uint *)
WRAP(cl_int, clGetSupportedImageFormats, cl_context, cl_mem_flags,
     cl_mem_object_type, cl_uint, cl_image_format *, cl_uint *)
WRAP(cl_int, clGetGLObjectInfo, cl_mem, cl_gl_object_type *, cl_GLuint *)
WRAP(cl_int, clGetDeviceAndHostTimer, cl_device_id, cl_ulong *, cl_ulong *)
WRAP(cl_int, clGetHostTimer, cl_device_id, cl_ulong *)

WRAP(cl_int, clCreateSubDevices, cl_device_id,
     const cl_device_partition_property *, cl_uint, cl_device_id *, cl_uint *)
WRAP(cl_int, clCreateSubDevicesEXT, cl_device_id,
     const cl_device_partition_property_ext *, cl_uint, cl_device_id *,
     cl_uint *)
WRAP(cl_context, clCreateContext, const cl_context_properties *, cl_uint,
     const cl_device_id *, context_callback, void *, cl_int *)

WRAP(cl_int, clSetContextDestructorCallback, cl_context, context_destructor,
     void *)
WRAP(cl_int, clSetMemObjectDestructorCallback, cl_mem, memory_destructor,
     void *)
WRAP(cl_int, clSetProgramReleaseCallback, cl_program, program_destructor,
     void *)
WRAP(cl_int, clSetProgramSpecializationConstant, cl_program, cl_uint, size_t,
     const void *)
WRAP(cl_int, clSetDefaultDeviceCommandQueue, cl_context, cl_device_id,
     cl_command_queue)
WRAP(cl_int, clUnloadPlatformCompiler, cl_platform_id)

WRAP_AND(spool_add_note("moves of SVM that kernels reach through pointers"),
         cl_int, clSetKernelExecInfo, cl_kernel, cl_kernel_exec_info, size_t,
         const void *)
WRAP_AND(spool_add_note("changes made by clSetCommandQueueProperty"), cl_int,
         clSetCommandQueueProperty, cl_command_queue,
         cl_command_queue_properties, cl_bool, cl_command_queue_properties *)
WRAP_AND(spool_add_note("waits for graphics"), cl_event,
         clCreateEventFromGLsyncKHR, cl_context, cl_GLsync, cl_int *)
WRAP_AND(spool_add_note("waits for graphics"), cl_event,
         clCreateEventFromEGLSyncKHR, cl_context, CLeglSyncKHR, CLeglDisplayKHR,
         cl_int *)
/* clang-format on */

cl_int clUnloadCompiler(void)
{
    cl_int status;

    think_enter();
    status = recorder_real.clUnloadCompiler();
    think_leave_other();
    return status;
}

/* The address leads straight into the driver, past the recorder. */
static void note_extension(const void *address, const char *name)
{
    char text[256];

    if (!address || !strstr(name, "Enqueue"))
        return;
    snprintf(text, sizeof text, "any call of %s, which the program looked up",
             name);
    spool_add_note(text);
}

WRAP_AND(note_extension(result, p1), void *, clGetExtensionFunctionAddress,
         const char *)

WRAP_AND(note_extension(result, p2), void *,
         clGetExtensionFunctionAddressForPlatform, cl_platform_id, const char *)
