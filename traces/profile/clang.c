#include "traces/profile/clang.h"

#include "traces/profile/unused.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

/* libclc has it only in its own headers. */
#define MAD_HI "-Dmad_hi(a,b,c)=((__typeof__(mul_hi(a,b)))(mul_hi(a,b)+(c)))"

/* The options of the specification that change what a kernel does. Others are
 * vendors' own, or would let a saved folder choose what clang runs. */
static const char *const plain_options[] = {"-cl-single-precision-constant",
                                            "-cl-denorms-are-zero",
                                            "-cl-mad-enable",
                                            "-cl-no-signed-zeros",
                                            "-cl-unsafe-math-optimizations",
                                            "-cl-finite-math-only",
                                            "-cl-fast-relaxed-math",
                                            NULL};

static void add_own_options(GStrvBuilder *words, GStrv options)
{
    for (char **option = options; *option; option++) {
        bool takes_value =
            g_strv_contains((const char *[]){"-D", "-I", "-U", NULL}, *option);

        if (takes_value && option[1]) {
            g_autofree char *joined = g_strconcat(option[0], option[1], NULL);

            g_strv_builder_add(words, joined);
            option++;
        } else if (g_strv_contains(plain_options, *option) ||
                   g_regex_match_simple("^-([DIU].|cl-std=)", *option, 0, 0)) {
            g_strv_builder_add(words, *option);
        }
    }
}

/* A kernel must see the extensions that it saw when it was recorded. Generic
 * pointers would hide which memory it uses, so it has to ask for those. */
static char *extension_option(const char *extensions, GStrv options)
{
    g_auto(GStrv) names = g_strsplit(extensions ? extensions : "", " ", 0);
    GString *option = g_string_new(
        "-cl-ext=-all,+__opencl_c_images,+__opencl_c_read_write_images,"
        "+__opencl_c_int64,+__opencl_c_atomic_order_acq_rel,"
        "+__opencl_c_atomic_order_seq_cst,+__opencl_c_atomic_scope_device");

    if (g_strv_contains((const char *const *)options, "-cl-std=CL3.0"))
        g_string_append(option, ",+__opencl_c_generic_address_space,"
                                "+__opencl_c_program_scope_global_variables");
    for (char **name = names; *name; name++) {
        if (g_str_has_prefix(*name, "cl_"))
            g_string_append_printf(option, ",+%s", *name);
        if (strcmp(*name, "cl_khr_fp64") == 0 ||
            strcmp(*name, "cl_khr_3d_image_writes") == 0)
            g_string_append_printf(option, ",+__opencl_c_%s",
                                   *name + strlen("cl_khr_"));
    }
    return g_string_free(option, FALSE);
}

static GStrv command_for(const struct inputs_program *program,
                         const struct inputs_unit *unit, const char *stand_in,
                         const char *output)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *extensions =
        extension_option(program->extensions, unit->options);

    /* PoCL's default is 3.0, which accepts all that other drivers' 1.2 does.
     * With __NVPTX__ defined, sources would choose inline assembly. */
    g_strv_builder_add_many(
        words, CLANG_PROGRAM, "-x", "cl", "-cl-std=CL3.0", "-target",
        CLANG_TARGET, "-nogpulib", "-O3", "-Xclang", "-disable-llvm-passes",
        "-Xclang", extensions, "-w", "-Wno-everything", "-gline-tables-only",
        "-U__NVPTX__", "-U__PTX__", "-U__CUDA_ARCH__", "-D__IMAGE_SUPPORT__=1",
        "-D__OPENCL_VERSION__=300", "-D__opencl_c_atomic_scope_device=1",
        MAD_HI, "-emit-llvm", "-c", "-o", output, NULL);
    add_own_options(words, unit->options);
    if (stand_in) {
        g_autofree char *pair = g_strconcat(unit->path, ";", stand_in, NULL);

        g_strv_builder_add_many(words, "-Xclang", "-remap-file", "-Xclang",
                                pair, NULL);
    }
    g_strv_builder_add_many(words, "--", unit->path, NULL);
    return g_strv_builder_end(words);
}

static bool run_clang(GStrv command, GError **error)
{
    g_autofree char *log = NULL;
    const char *first;
    int status;

    /* With nothing to close, GLib need not fork and copy LLVM's page tables. */
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL,
                      NULL, NULL, &log, &status, error))
        return false;
    if (status == 0)
        return true;
    first = strstr(log, "error: ");
    first = first ? first + strlen("error: ") : log;
    return FAIL(error, "clang cannot compile it: %.*s",
                (int)strcspn(first, "\n"), first);
}

/* The path of a file that goes when its variable does. */
typedef char Scratch;

static void remove_scratch(Scratch *path)
{
    g_unlink(path);
    g_free(path);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, remove_scratch)

static Scratch *new_scratch(const char *text, GError **error)
{
    g_autoptr(Scratch) path = NULL;
    int file = g_file_open_tmp("cpsim-profile-XXXXXX", &path, error);

    if (file < 0)
        return NULL;
    close(file);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE,
                                    0600, error)
               ? g_steal_pointer(&path)
               : NULL;
}

/* What clang is to read in place of the program's source, or NULL. Units may
 * call each other's kernels, and -remap-file ends a path at a semicolon. */
static char *marked_source(const struct inputs_program *program,
                           const char *const *launched)
{
    const char *path = program->units[0].path;
    g_autofree char *source = NULL;
    gsize bytes;

    if (program->unit_count > 1 || strchr(path, ';') ||
        !g_file_get_contents(path, &source, &bytes, NULL) ||
        strlen(source) < bytes)
        return NULL;
    return unused_mark(source, launched);
}

static GBytes *compile_unit(const struct inputs_program *program,
                            const struct inputs_unit *unit,
                            const char *const *launched, GError **error)
{
    g_autofree char *source = marked_source(program, launched);
    g_autoptr(Scratch) output = new_scratch("", error);
    g_autoptr(Scratch) stand_in =
        output && source ? new_scratch(source, error) : NULL;
    g_auto(GStrv) command = NULL;
    char *bitcode = NULL;
    gsize bytes = 0;

    if (!output || (source && !stand_in))
        return NULL;
    command = command_for(program, unit, stand_in, output);
    if (run_clang(command, error))
        g_file_get_contents(output, &bitcode, &bytes, error);
    return bitcode ? g_bytes_new_take(bitcode, bytes) : NULL;
}

GPtrArray *clang_compile(const struct inputs_program *program,
                         const char *const *launched, GError **error)
{
    g_autoptr(GPtrArray) modules =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);

    if (program->missing) {
        (void)FAIL(error, "%s", program->missing);
        return NULL;
    }
    for (guint i = 0; i < program->unit_count; i++) {
        GBytes *bitcode =
            compile_unit(program, &program->units[i], launched, error);

        if (!bitcode)
            return NULL;
        g_ptr_array_add(modules, bitcode);
    }
    return g_steal_pointer(&modules);
}

bool clang_is_relaxed(const struct inputs_program *program)
{
    for (guint i = 0; i < program->unit_count; i++)
        if (g_strv_contains((const char *const *)program->units[i].options,
                            "-cl-fast-relaxed-math"))
            return true;
    return false;
}
