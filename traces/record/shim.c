/* The way in for loaders without layers: the library takes the loader's name,
 * and opens the real one by its path. */
#include "traces/record/recorder.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

struct _cl_icd_dispatch recorder_real;

static cl_int find_no_platforms(cl_uint room, cl_platform_id *platforms,
                                cl_uint *count)
{
    (void)room;
    (void)platforms;
    if (count)
        *count = 0;
    return CL_PLATFORM_NOT_FOUND_KHR;
}

void recorder_find_real(void)
{
    const char *path = getenv(SPOOL_LOADER_VARIABLE);
    void *loader = path ? dlopen(path, RTLD_LAZY | RTLD_LOCAL) : NULL;

    if (!loader) {
        fprintf(stderr, "cpsim: cannot open the OpenCL loader: %s\n",
                path ? dlerror() : SPOOL_LOADER_VARIABLE " is not set");
        recorder_real.clGetPlatformIDs = find_no_platforms;
        return;
    }
#define FUNCTION(name) *(void **)&recorder_real.name = dlsym(loader, #name);
#include "traces/record/functions.def"
}
