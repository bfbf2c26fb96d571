/* The ways to build a program. Each kernel fills 64 words with one number. */
#include "tests/programs/scenarios.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define STORE(number)                                                          \
    "kernel void store(global uint *out) {\n"                                  \
    "    out[get_global_id(0)] = " number ";\n"                                \
    "}\n"

static void expect_stored(const struct scene *scene, cl_kernel kernel,
                          cl_uint number)
{
    cl_mem out = scene_ramp(scene, 64, 0);

    scene_set_buffer(kernel, 0, out);
    scene_launch(scene, kernel, 64);
    EXPECT(scene_word(scene, out, 63) == number);
}

static void write_bytes(const char *path, const void *data, size_t bytes)
{
    FILE *file = fopen(path, "w");

    EXPECT(file && fwrite(data, 1, bytes, file) == bytes && fclose(file) == 0);
}

#define WRITE(path, text) write_bytes(path, text, sizeof text - 1)

/* The first and the last program are equal. */
void scenario_variants(const struct scene *scene)
{
    expect_stored(scene, scene_kernel(scene, "store", "-DN=1", STORE("N")), 1);
    expect_stored(scene, scene_kernel(scene, "store", "-DN=2", STORE("N")), 2);
    expect_stored(scene, scene_kernel(scene, "store", "-DN=1", STORE("-N")),
                  -1U);
    expect_stored(scene, scene_kernel(scene, "store", "-DN=1", STORE("N")), 1);
}

/* Builds twice with headers that are gone by the end, and one that changes. */
void scenario_headers(const struct scene *scene)
{
    static const char *const made[] = {
        "folder/deep/two.h", "folder/deep", "folder/one.h",
        "folder/four.h",     "folder",      "here.h",
        "whole.h",           "computed.h"};
    char folder[PATH_MAX], source[2 * PATH_MAX], options[2 * PATH_MAX];

    EXPECT(getcwd(folder, sizeof folder));
    mkdir("folder", 0700);
    mkdir("folder/deep", 0700);
    WRITE("folder/one.h", "#ifndef ONE\n#define ONE 1\n"
                          "#include \"deep/two.h\"\n#endif\n");
    WRITE("folder/deep/two.h", "#include \"../one.h\"\n"
                               "  #  include \"../four.h\"\n#define TWO 2\n");
    WRITE("folder/four.h", "#define FOUR 4\n");
    WRITE("whole.h", "#define WHOLE 8\n");
    WRITE("computed.h", "#define COMPUTED 16\n");
    snprintf(source, sizeof source,
             "#include <one.h>\n#include \"here.h\"\n#include \"%s/whole.h\"\n"
             "#define QUOTE(x) #x\n#define NAME(x) QUOTE(x)\n"
             "#include NAME(FOLDER/computed.h)\n" STORE(
                 "SUM + FOUR + WHOLE + COMPUTED + HERE"),
             folder);
    snprintf(options, sizeof options,
             "-I folder -D FOLDER=%s -DSUM=\"ONE + TWO\"", folder);
    WRITE("here.h", "#define HERE 100\n");
    expect_stored(scene, scene_kernel(scene, "store", options, source), 131);
    WRITE("here.h", "#define HERE 200\n");
    expect_stored(scene, scene_kernel(scene, "store", options, source), 231);
    for (size_t i = 0; i < sizeof made / sizeof *made; i++)
        EXPECT(remove(made[i]) == 0);
}

static cl_program compile(const struct scene *scene, const char *options,
                          const char *source)
{
    cl_program header = scene_program(scene, "uint triple(uint x);\n");
    cl_program program = scene_program(scene, source);

    CHECK(clCompileProgram(program, 0, NULL, options, 1, &header,
                           (const char *[]){"triple.h"}, NULL, NULL));
    CHECK(clReleaseProgram(header));
    return program;
}

static void make_kernel(cl_program program, void *kernel)
{
    *(cl_kernel *)kernel = clCreateKernel(program, "store", NULL);
}

/* A kernel and a library, which share an embedded header. */
void scenario_linked(const struct scene *scene)
{
    cl_context context = scene->example.context;
    cl_program part = compile(scene, "-DFACTOR=3",
                              "#include \"triple.h\"\n"
                              "uint triple(uint x) { return FACTOR * x; }\n");
    cl_program parts[] = {
        compile(scene, "-DN=5", "#include \"triple.h\"\n" STORE("triple(N)")),
        clLinkProgram(context, 0, NULL, "-create-library", 1, &part, NULL, NULL,
                      NULL)};
    cl_kernel kernel = NULL;

    CHECK(clReleaseProgram(part));
    /* PoCL calls back before it returns. */
    clLinkProgram(context, 0, NULL, "", 2, parts, make_kernel, &kernel, NULL);
    expect_stored(scene, kernel, 15);
}

static void save_binary(const struct scene *scene, const char *path)
{
    cl_program program = scene_program(scene, STORE("N"));
    unsigned char *binary;
    size_t bytes;

    CHECK(clBuildProgram(program, 0, NULL, "-DN=9", NULL, NULL));
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes,
                           &bytes, NULL));
    binary = malloc(bytes);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary,
                           NULL));
    write_bytes(path, binary, bytes);
    free(binary);
    CHECK(clReleaseProgram(program));
}

/* Runs from cached.bin, which it makes if there is none. */
void scenario_cached(const struct scene *scene)
{
    static unsigned char binary[1 << 22];
    cl_program program;
    size_t bytes;
    FILE *file;

    if (access("cached.bin", R_OK) != 0)
        save_binary(scene, "cached.bin");
    file = fopen("cached.bin", "r");
    EXPECT(file);
    bytes = fread(binary, 1, sizeof binary, file);
    fclose(file);
    program = clCreateProgramWithBinary(
        scene->example.context, 1, &scene->example.device, &bytes,
        (const unsigned char *[]){binary}, NULL, NULL);
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    expect_stored(scene, clCreateKernel(program, "store", NULL), 9);
}
