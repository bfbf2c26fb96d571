#include "traces/record/launcher/intercept.h"

#include "traces/options.h"
#include "traces/record/spool.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

#define LOADER "libOpenCL.so.1"

/* Only ldd knows the program's own search path. */
static char *find_linked_loader(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);
    const char *arguments[] = {"ldd", "--", path, NULL};
    g_autofree char *output = NULL;
    const char *start, *end;

    if (!path || !g_spawn_sync(NULL, (char **)arguments, NULL,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                               NULL, NULL, &output, NULL, NULL, NULL))
        return NULL;
    start = strstr(output, LOADER " => ");
    end = start ? strstr(start, " (0x") : NULL;
    if (!end || memchr(start, '\n', (size_t)(end - start)))
        return NULL;
    start += strlen(LOADER " => ");
    return g_strndup(start, (size_t)(end - start));
}

static char *find_loader(const char *program)
{
    g_autofree char *path = find_linked_loader(program);
    void *library = path ? NULL : dlopen(LOADER, RTLD_LAZY);
    struct link_map *map;

    if (library && dlinfo(library, RTLD_DI_LINKMAP, &map) == 0)
        path = g_strdup(map->l_name);
    return path ? g_canonicalize_filename(path, NULL) : NULL;
}

/* Loaders ignore a layer in silence, but one that has layers must hold the name
 * of the variable that lists them. */
static bool has_layers(const char *loader)
{
    g_autofree char *bytes = NULL;
    gsize length;

    return g_file_get_contents(loader, &bytes, &length, NULL) &&
           memmem(bytes, length, "OPENCL_LAYERS", strlen("OPENCL_LAYERS"));
}

/* In the build tree, in an installation that may have been moved, or else where
 * it was installed. */
static char *find_library(const char *name)
{
    static const char *const folders[] = {"recorder/.libs", "../lib/cpsim"};

    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *folder = options_beside_program(folders[i]);
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return g_build_filename(PKGLIBDIR, name, NULL);
}

/* Programs find libraries through lists that a colon or a space would split, so
 * they get a link and not the path of the installation. */
static char *link_library(const char *name, const char *folder,
                          const char *link_name, GError **error)
{
    g_autofree char *library = find_library(name);
    g_autofree char *link = g_build_filename(folder, link_name, NULL);

    if (access(library, R_OK) == 0 && symlink(library, link) == 0)
        return g_steal_pointer(&link);
    (void)FAIL(error, "cannot use %s: %s", library, g_strerror(errno));
    return NULL;
}

static void prepend(GStrv *environment, const char *variable, const char *item)
{
    const char *rest = g_environ_getenv(*environment, variable);
    g_autofree char *list =
        g_strjoin(":", item, rest && *rest ? rest : NULL, NULL);

    *environment = g_environ_setenv(*environment, variable, list, TRUE);
}

/* Preloading catches linked programs whatever their search path; the links
 * catch those that dlopen the loader by either name. */
static bool prepare_shim(const char *loader, const char *folder,
                         GStrv *environment, GError **error)
{
    static const char *const names[] = {"libOpenCL.so", LOADER};

    if (!loader)
        return FAIL(error, "cannot find " LOADER "; expected an OpenCL loader "
                           "such as ocl-icd");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *link = link_library(LOADER, folder, names[i], error);

        if (!link)
            return false;
        if (i == 0)
            prepend(environment, "LD_PRELOAD", link);
    }
    prepend(environment, "LD_LIBRARY_PATH", folder);
    *environment =
        g_environ_setenv(*environment, SPOOL_LOADER_VARIABLE, loader, TRUE);
    return true;
}

bool intercept_prepare(const char *program, const char *route,
                       const char *folder, GStrv *environment, GError **error)
{
    g_autofree char *loader =
        g_strcmp0(route, "layer") == 0 ? NULL : find_loader(program);
    g_autofree char *layer = NULL;

    if (route ? strcmp(route, "shim") == 0 : loader && !has_layers(loader))
        return prepare_shim(loader, folder, environment, error);
    layer = link_library("libcpsim-layer.so", folder, "layer.so", error);
    /* First, because ocl-icd cuts the list at its first colon in place. */
    if (layer)
        prepend(environment, "OPENCL_LAYERS", layer);
    return layer != NULL;
}
