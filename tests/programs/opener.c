/* Reaches OpenCL only through dlopen, as OpenCV and hashcat do, and closes it
 * again with a command still unfinished.
 * Usage: opener LIBRARY */
#include <CL/cl.h>
#include <dlfcn.h>

#define CALL(function, ...)                                                    \
    ((__typeof__(function) *)dlsym(library, #function))(__VA_ARGS__)

int main(int argc, char **argv)
{
    void *library = argc == 2 ? dlopen(argv[1], RTLD_LAZY) : NULL;
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem buffer;
    cl_event gate;
    char host[64] = "";

    if (!library || CALL(clGetPlatformIDs, 1, &platform, NULL) != CL_SUCCESS ||
        CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) !=
            CL_SUCCESS)
        return 1;
    context = CALL(clCreateContext, NULL, 1, &device, NULL, NULL, NULL);
    queue =
        CALL(clCreateCommandQueueWithProperties, context, device, NULL, NULL);
    buffer = CALL(clCreateBuffer, context, 0, sizeof host, NULL, NULL);
    CALL(clEnqueueFillBuffer, queue, buffer, "x", 1, 0, sizeof host, 0, NULL,
         NULL);
    CALL(clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, sizeof host, host, 0,
         NULL, NULL);
    gate = CALL(clCreateUserEvent, context, NULL);
    CALL(clEnqueueFillBuffer, queue, buffer, "y", 1, 0, sizeof host, 1, &gate,
         NULL);
    dlclose(library);
    return host[63] != 'x';
}
