/* Launches one kernel once.
 * Usage: launch FILE.cl KERNEL GLOBAL GROUP|auto ARG...
 * Dimensions are such as 64x64. An ARG is zeros:BYTES, floats:COUNT (0.5 each),
 * ramp:COUNT (uint i), random:COUNT:MODULUS, local:BYTES, int:N or float:X. */
#include "traces/examples/example.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect(bool condition, const char *what, const char *given)
{
    if (!condition) {
        fprintf(stderr, "launch: expected %s, not \"%s\"\n", what, given);
        exit(2);
    }
}

static struct example build_file(const char *path)
{
    FILE *file = fopen(path, "r");
    char *source = NULL;
    struct example example;

    expect(file && getdelim(&source, &(size_t){0}, '\0', file) > 0,
           "a source file", path);
    fclose(file);
    example = example_open(source);
    free(source);
    return example;
}

static cl_uint read_dimensions(const char *text, size_t sizes[3])
{
    const char *rest = text;
    cl_uint count = 0;
    char *end;

    do {
        sizes[count++] = strtoul(rest, &end, 10);
        rest = end + 1;
    } while (*end == 'x' && count < 3);
    expect(!*end, "dimensions such as 64x64", text);
    return count;
}

/* What follows "kind:", or NULL. */
static const char *operand(const char *arg, const char *kind)
{
    size_t length = strlen(kind);

    return strncmp(arg, kind, length) == 0 && arg[length] == ':'
               ? arg + length + 1
               : NULL;
}

static cl_mem new_buffer(const struct example *example, const char *arg)
{
    const char *colon = strchr(arg, ':');
    char *end;
    size_t count = strtoul(colon ? colon + 1 : arg, &end, 10);
    size_t modulus = *end == ':' ? strtoul(end + 1, NULL, 10) : 0;
    size_t bytes = operand(arg, "zeros") ? count : count * sizeof(cl_uint);
    cl_uint *words = calloc(1, bytes + 1);
    cl_int status;
    cl_mem buffer;

    expect(words && count, "an argument such as zeros:4096", arg);
    if (operand(arg, "floats"))
        for (size_t i = 0; i < count; i++)
            memcpy(&words[i], &(float){0.5F}, sizeof(float));
    else if (operand(arg, "ramp"))
        for (size_t i = 0; i < count; i++)
            words[i] = (cl_uint)i;
    else if (operand(arg, "random") && modulus)
        for (size_t i = 0; i < count; i++)
            words[i] = (cl_uint)((size_t)random() % modulus);
    else
        expect(operand(arg, "zeros"), "a known kind of argument", arg);
    buffer = clCreateBuffer(example->context, CL_MEM_COPY_HOST_PTR, bytes,
                            words, &status);
    example_check(status, "clCreateBuffer");
    free(words);
    return buffer;
}

static cl_int set_arg(const struct example *example, cl_kernel kernel,
                      cl_uint index, const char *arg)
{
    const char *text;

    if ((text = operand(arg, "local")))
        return clSetKernelArg(kernel, index, strtoul(text, NULL, 10), NULL);
    if ((text = operand(arg, "int")))
        return clSetKernelArg(kernel, index, sizeof(cl_int),
                              &(cl_int){(cl_int)strtol(text, NULL, 10)});
    if ((text = operand(arg, "float")))
        return clSetKernelArg(kernel, index, sizeof(float),
                              &(float){strtof(text, NULL)});
    return clSetKernelArg(kernel, index, sizeof(cl_mem),
                          &(cl_mem){new_buffer(example, arg)});
}

int main(int argc, char **argv)
{
    size_t global[3], group[3] = {1, 1, 1};
    struct example example;
    cl_command_queue queue;
    cl_uint dimensions;
    cl_kernel kernel;
    cl_int status;
    bool has_group;

    expect(argc >= 5, "FILE.cl KERNEL GLOBAL GROUP|auto ARG...", "less");
    dimensions = read_dimensions(argv[3], global);
    has_group = strcmp(argv[4], "auto") != 0;
    if (has_group)
        read_dimensions(argv[4], group);
    example = build_file(argv[1]);
    queue = example_queue(&example, false);
    kernel = clCreateKernel(example.program, argv[2], &status);
    example_check(status, "clCreateKernel");
    for (int i = 5; i < argc; i++)
        example_check(set_arg(&example, kernel, (cl_uint)(i - 5), argv[i]),
                      argv[i]);
    CHECK(clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, global,
                                 has_group ? group : NULL, 0, NULL, NULL));
    CHECK(clFinish(queue));
    return 0;
}
