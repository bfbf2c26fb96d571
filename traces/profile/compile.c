#include "traces/profile/compile.h"

#include "traces/profile/lower.h"
#include "traces/profile/optimise.h"

struct code *compile_kernel(const GPtrArray *modules, const char *name,
                            bool is_relaxed, GError **error)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMValueRef kernel =
        optimise_kernel(context, modules, name, is_relaxed, error);
    struct code *code = kernel ? lower_kernel(kernel, is_relaxed, error) : NULL;
    g_autofree uint64_t *origins = NULL;

    LLVMContextDispose(context);
    if (!code)
        return NULL;
    offsets_fold(code);
    price_code(code);
    predicate_code(code);
    overheads_count(code);
    origins = flow_analyse(code);
    schedule_code(code, origins);
    operands_count(code);
    slots_assign(code);
    return code;
}
