/* The way in for loaders that support layers (cl_loader_layers). */
#include "traces/record/recorder.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>

struct _cl_icd_dispatch recorder_real;

/* The exit handlers call into the loader, so a dlclose must not unmap it. */
void recorder_find_real(void)
{
    Dl_info loader;

    if (dladdr((void *)recorder_real.clGetEventInfo, &loader))
        dlopen(loader.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t bytes, void *value,
                      size_t *bytes_out)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;

    if (name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    return recorder_answer(&version, sizeof version, bytes, value, bytes_out);
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *below,
                   cl_uint *count_out, const cl_icd_dispatch **table_out)
{
    /* The loader fills the gaps in this table from the one below. */
    static const cl_icd_dispatch wrappers = {
#define FUNCTION(name) .name = name,
#include "traces/record/functions.def"
    };
    const cl_uint own_count = sizeof wrappers / sizeof(void *);

    /* A second loader in the process would lead the first one's calls
     * astray. */
    if (recorder_real.clGetPlatformIDs)
        return CL_INVALID_OPERATION;
    *count_out = count < own_count ? count : own_count;
    memcpy(&recorder_real, below, *count_out * sizeof(void *));
    *table_out = &wrappers;
    return CL_SUCCESS;
}
