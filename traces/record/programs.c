/* Wraps the making and building of programs, and saves a bundle for each. */
#include "traces/record/capture.h"
#include "traces/record/wrap.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

typedef void (*build_callback)(cl_program, void *);

struct known_program {
    uint64_t key;
    bool has_source;
};

static struct table programs = TABLE_OF(struct known_program);

static struct known_program find(cl_program program)
{
    struct known_program known = {0};
    const struct known_program *found;

    capture_lock();
    if ((found = table_find(&programs, HANDLE(program))))
        known = *found;
    capture_unlock();
    return known;
}

static void remember(cl_program program, uint64_t key, bool has_source)
{
    struct known_program *known;

    capture_lock();
    if ((known = table_add(&programs, HANDLE(program))))
        *known = (struct known_program){key, has_source};
    capture_unlock();
}

uint64_t programs_key_of(cl_program program)
{
    return find(program).key;
}

static bool load(uint64_t key, struct bytes *bundle)
{
    char path[PATH_MAX];

    if (!capture_settings()->is_on)
        return false;
    snprintf(path, sizeof path, BUNDLE_PATH, capture_settings()->spool_folder,
             key);
    return bytes_add_file(bundle, path);
}

/* Frees the bundle and returns its key. The launcher notices a file that could
 * not be saved. */
static uint64_t save(struct bytes *bundle)
{
    uint64_t key = inputs_hash(0, bundle->data, bundle->count);
    char path[PATH_MAX];

    if (capture_settings()->is_on) {
        snprintf(path, sizeof path, BUNDLE_PATH,
                 capture_settings()->spool_folder, key);
        bytes_save(bundle, path);
    }
    free(bundle->data);
    return key;
}

static void add_identity(struct bytes *bundle, uint64_t hash)
{
    char text[32];

    snprintf(text, sizeof text, "%" PRIx64, hash);
    bytes_add_item(bundle, BUNDLE_IDENTITY, text);
}

static void note_sourceless(cl_program program, const void *code, size_t bytes,
                            const char *reason)
{
    struct bytes bundle = {0};

    if (!program)
        return;
    add_identity(&bundle, inputs_hash(0, code, bytes));
    bytes_add_item(&bundle, BUNDLE_MISSING, reason);
    remember(program, save(&bundle), false);
}

static void note_binary(cl_program program, const size_t *sizes,
                        const unsigned char **binaries)
{
    struct bytes bundle = {0};

    if (!program)
        return;
    binaries_recall(*binaries, *sizes, &bundle);
    remember(program, save(&bundle), false);
}

/* clang-format off */
WRAP_AND(remember(result, 0, true), cl_program, clCreateProgramWithSource,
         cl_context, cl_uint, const char **, const size_t *, cl_int *)
WRAP_AND(note_binary(result, p4, p5), cl_program, clCreateProgramWithBinary,
         cl_context, cl_uint, const cl_device_id *, const size_t *,
         const unsigned char **, cl_int *, cl_int *)
WRAP_AND(note_sourceless(result, NULL, 0, "it is built into the device"),
         cl_program, clCreateProgramWithBuiltInKernels, cl_context, cl_uint,
         const cl_device_id *, const char *, cl_int *)
WRAP_AND(note_sourceless(result, p2, p3,
                         "the program gave it as SPIR-V, not as OpenCL C"),
         cl_program, clCreateProgramWithIL, cl_context, const void *, size_t,
         cl_int *)
/* clang-format on */

/* The caller frees the answer, which has a NUL after it. It may be NULL. */
static void *ask(cl_program program, cl_program_info name, size_t *bytes)
{
    void *answer;

    *bytes = 0;
    recorder_real.clGetProgramInfo(program, name, 0, NULL, bytes);
    answer = calloc(1, *bytes + 1);
    if (answer && *bytes)
        recorder_real.clGetProgramInfo(program, name, *bytes, answer, NULL);
    return answer;
}

static void note_saved_binaries(cl_program program, void *const *binaries,
                                size_t list_bytes)
{
    struct bytes bundle = {0};
    size_t bytes = 0, *sizes = NULL;

    if (load(programs_key_of(program), &bundle))
        sizes = ask(program, CL_PROGRAM_BINARY_SIZES, &bytes);
    for (size_t i = 0;
         sizes && i < bytes / sizeof *sizes && i < list_bytes / sizeof(void *);
         i++)
        if (binaries[i] && sizes[i])
            binaries_remember(binaries[i], sizes[i], &bundle);
    free(sizes);
    free(bundle.data);
}

WRAP_AND(result == CL_SUCCESS && p2 == CL_PROGRAM_BINARIES && p4
             ? note_saved_binaries(p1, p4, p3)
             : (void)0,
         cl_int, clGetProgramInfo, cl_program, cl_program_info, size_t, void *,
         size_t *)

static void add_source(struct bytes *bundle, enum bundle_tag tag,
                       cl_program program)
{
    size_t bytes;
    char *source = ask(program, CL_PROGRAM_SOURCE, &bytes);

    bundle->has_failed |= !source;
    bytes_add_item(bundle, tag, source ? source : "");
    free(source);
}

/* Comes before the build, whose callback may already make kernels. Returns what
 * end_build needs. */
static struct known_program begin_build(struct call *call, cl_program program,
                                        const char *options, cl_uint count,
                                        const cl_program *headers,
                                        const char **names)
{
    struct known_program before;
    struct bytes bundle = {0};

    think_enter();
    before = find(program);
    if (before.has_source) {
        add_source(&bundle, BUNDLE_SOURCE, program);
        build_options_add(&bundle, options);
        for (cl_uint i = 0; headers && names && i < count && names[i]; i++) {
            bytes_add_item(&bundle, BUNDLE_EMBEDDED, names[i]);
            add_source(&bundle, BUNDLE_TEXT, headers[i]);
        }
        includes_add(&bundle);
        remember(program, save(&bundle), true);
    }
    /* That was neither think time nor a part of the build. */
    think_leave();
    call_begin(call, &(struct call_plan){.op = SPOOL_BUILD});
    return before;
}

static cl_int end_build(struct call *call, cl_program program,
                        struct known_program before, cl_int status)
{
    /* A refused build leaves the earlier one in force. */
    if (status != CL_SUCCESS && before.has_source)
        remember(program, before.key, true);
    /* It took its time even if it failed. */
    call_end(call, CL_SUCCESS);
    return status;
}

cl_int clBuildProgram(cl_program program, cl_uint device_count,
                      const cl_device_id *devices, const char *options,
                      build_callback callback, void *data)
{
    struct call call;
    struct known_program before =
        begin_build(&call, program, options, 0, NULL, NULL);

    return end_build(&call, program, before,
                     recorder_real.clBuildProgram(program, device_count,
                                                  devices, options, callback,
                                                  data));
}

cl_int clCompileProgram(cl_program program, cl_uint device_count,
                        const cl_device_id *devices, const char *options,
                        cl_uint count, const cl_program *headers,
                        const char **names, build_callback callback, void *data)
{
    struct call call;
    struct known_program before =
        begin_build(&call, program, options, count, headers, names);

    return end_build(
        &call, program, before,
        recorder_real.clCompileProgram(program, device_count, devices, options,
                                       count, headers, names, callback, data));
}

static uint64_t save_linked(const char *options, cl_uint count,
                            const cl_program *parts)
{
    struct bytes bundle = {0};

    bytes_add_item(&bundle, BUNDLE_IDENTITY, options ? options : "");
    for (cl_uint i = 0; parts && i < count; i++) {
        uint64_t key = programs_key_of(parts[i]);

        if (!load(key, &bundle)) {
            add_identity(&bundle, key);
            bytes_add_item(&bundle, BUNDLE_MISSING,
                           "the source of a linked part could not be saved");
        }
    }
    return save(&bundle);
}

struct link {
    uint64_t key;
    build_callback callback;
    void *data;
};

/* The callback may see the program before clLinkProgram has returned it. */
static void call_back_linked(cl_program program, void *data)
{
    struct link link = *(struct link *)data;

    free(data);
    remember(program, link.key, false);
    link.callback(program, link.data);
}

cl_program clLinkProgram(cl_context context, cl_uint device_count,
                         const cl_device_id *devices, const char *options,
                         cl_uint count, const cl_program *parts,
                         build_callback callback, void *data,
                         cl_int *status_out)
{
    struct link *link;
    struct call call;
    cl_program program;
    uint64_t key;

    think_enter();
    key = save_linked(options, count, parts);
    think_leave();
    /* Drivers differ on which failures they call back for, so one may leak. */
    if (callback && (link = malloc(sizeof *link))) {
        *link = (struct link){key, callback, data};
        callback = call_back_linked;
        data = link;
    }
    call_begin(&call, &(struct call_plan){.op = SPOOL_BUILD});
    program =
        recorder_real.clLinkProgram(context, device_count, devices, options,
                                    count, parts, callback, data, status_out);
    remember(program, key, false);
    call_end(&call, CL_SUCCESS);
    return program;
}
