#include "traces/profile/optimise.h"

#include "traces/profile/builtins.h"
#include "traces/profile/clang.h"
#include "traces/profile/habits.h"
#include "traces/profile/passes.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

/* LLVM's own handler would end the process at an error. */
static void note_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *data)
{
    GError **error = data;
    char *text = LLVMGetDiagInfoDescription(diagnostic);

    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError && !*error)
        (void)FAIL(error, "LLVM says: %s", text);
    LLVMDisposeMessage(text);
}

void optimise_add_attribute(LLVMValueRef function, LLVMAttributeIndex index,
                            const char *name)
{
    LLVMAddAttributeAtIndex(
        function, index,
        LLVMCreateEnumAttribute(LLVMGetTypeContext(LLVMTypeOf(function)),
                                optimise_attribute(name), 0));
}

static void add_attribute(LLVMValueRef function, const char *name)
{
    optimise_add_attribute(function, OF_FUNCTION, name);
}

static void remove_attribute(LLVMValueRef function, const char *name)
{
    unsigned kind = optimise_attribute(name);

    LLVMRemoveEnumAttributeAtIndex(function, OF_FUNCTION, kind);
    for (LLVMUseRef use = LLVMGetFirstUse(function); use;
         use = LLVMGetNextUse(use))
        if (LLVMIsACallInst(LLVMGetUser(use)))
            LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use), OF_FUNCTION,
                                            kind);
}

LLVMValueRef optimise_declare(LLVMModuleRef module, const char *symbol,
                              LLVMTypeRef type, bool may_move)
{
    LLVMValueRef function = LLVMAddFunction(module, symbol, type);

    /* From LLVM 16, "memory" with no value says what "readnone" did. */
    add_attribute(function,
                  optimise_attribute("memory") ? "memory" : "readnone");
    add_attribute(function, "nounwind");
    add_attribute(function, "willreturn");
    add_attribute(function, may_move ? "speculatable" : "convergent");
    return function;
}

LLVMValueRef optimise_call_pure(LLVMBuilderRef builder, LLVMValueRef model,
                                const char *name, LLVMTypeRef result,
                                LLVMValueRef argument)
{
    LLVMModuleRef module = LLVMGetGlobalParent(model);
    LLVMTypeRef parameter = LLVMTypeOf(argument);
    LLVMTypeRef type = LLVMFunctionType(result, &parameter, 1, false);
    g_autofree char *symbol =
        g_strconcat(BUILTINS_PREFIX, name, ".", optimise_name_of(model), NULL);
    LLVMValueRef function = LLVMGetNamedFunction(module, symbol);

    if (!function)
        function = optimise_declare(module, symbol, type, true);
    return LLVMBuildCall2(builder, type, function, &argument, 1, "");
}

LLVMBuilderRef optimise_open_body(LLVMValueRef function)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);

    LLVMPositionBuilderAtEnd(
        builder, LLVMAppendBasicBlockInContext(context, function, ""));
    return builder;
}

/* A GPU keeps ids in 32 bits, and both results of sincos in registers. */
static void redefine(LLVMValueRef function, const struct builtin *builtin)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMBuilderRef builder = optimise_open_body(function);
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMTypeRef word = LLVMInt32TypeInContext(context);
    LLVMValueRef first = LLVMCountParams(function) ? LLVMGetParam(function, 0)
                                                   : LLVMConstNull(word);
    LLVMValueRef result;

    if (builtin->kind == BUILTIN_ID) {
        result = LLVMBuildZExt(
            builder,
            optimise_call_pure(builder, function, builtin->name, word, first),
            type, "");
    } else {
        result = optimise_call_pure(builder, function, "sincos", type, first);
        LLVMBuildStore(
            builder,
            optimise_call_pure(builder, function, "cos_of_sincos", type, first),
            LLVMGetParam(function, 1));
    }
    LLVMBuildRet(builder, result);
    LLVMDisposeBuilder(builder);
}

static void claim_builtin(LLVMValueRef function, const struct builtin *builtin)
{
    g_autofree char *name =
        g_strconcat(BUILTINS_PREFIX, optimise_name_of(function), NULL);

    if (builtin->kind == BUILTIN_ID || builtin->class == WORK_SINCOS) {
        redefine(function, builtin);
        return;
    }
    LLVMSetValueName2(function, name, strlen(name));
    /* Two barriers made into one would hide that a group is split. */
    if (builtin->kind == BUILTIN_BARRIER)
        add_attribute(function, "nomerge");
}

/* Returns whether the module needs libclc. */
static bool claim_builtins(LLVMModuleRef module)
{
    bool needs_library = false;

    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        const char *name = optimise_name_of(function);
        const struct builtin *builtin;

        if (!LLVMIsDeclaration(function) || LLVMGetIntrinsicID(function) ||
            g_str_has_prefix(name, BUILTINS_PREFIX))
            continue;
        builtin = builtins_find(name, false);
        /* clang marks every call so, which keeps loops from being unrolled. */
        if (!builtin || builtin->kind != BUILTIN_BARRIER)
            remove_attribute(function, "convergent");
        if (builtin)
            claim_builtin(function, builtin);
        needs_library |= !builtin && LLVMGetFirstUse(function);
    }
    return needs_library;
}

/* libclc's versions for private pointers serve generic ones too, and it copies
 * vectors of three as vectors of four. */
static void use_library_names(LLVMModuleRef module)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        g_autoptr(GString) name = g_string_new(optimise_name_of(function));
        LLVMValueRef namesake;

        if (!LLVMIsDeclaration(function))
            continue;
        if (strstr(name->str, "async_work_group"))
            g_string_replace(name, "Dv3_", "Dv4_", 0);
        g_string_replace(name, "U9CLgeneric", "", 0);
        namesake = LLVMGetNamedFunction(module, name->str);
        if (!namesake)
            LLVMSetValueName2(function, name->str, name->len);
        else if (namesake != function)
            LLVMReplaceAllUsesWith(function, namesake);
    }
}

static void link_library(LLVMModuleRef module, GError **error)
{
    LLVMMemoryBufferRef bitcode;
    LLVMModuleRef library;
    char *problem;

    if (LLVMCreateMemoryBufferWithContentsOfFile(LIBCLC_BITCODE, &bitcode,
                                                 &problem)) {
        (void)FAIL(error, "cannot read libclc's " LIBCLC_BITCODE ": %s",
                   problem);
        LLVMDisposeMessage(problem);
        return;
    }
    use_library_names(module);
    if (LLVMGetBitcodeModuleInContext2(LLVMGetModuleContext(module), bitcode,
                                       &library))
        return;
    /* So only the functions that are missing are loaded. */
    for (LLVMValueRef function = LLVMGetFirstFunction(library); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function) &&
            LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    LLVMLinkModules2(module, library);
}

static LLVMModuleRef link_units(LLVMContextRef context,
                                const GPtrArray *modules)
{
    LLVMModuleRef whole = NULL, unit;

    for (guint i = 0; i < modules->len; i++) {
        gsize bytes;
        const char *data = g_bytes_get_data(modules->pdata[i], &bytes);
        LLVMMemoryBufferRef bitcode =
            LLVMCreateMemoryBufferWithMemoryRange(data, bytes, "", false);
        bool has_failed = LLVMParseBitcodeInContext2(context, bitcode, &unit);

        LLVMDisposeMemoryBuffer(bitcode);
        if (has_failed || (whole && LLVMLinkModules2(whole, unit)))
            return NULL;
        whole = whole ? whole : unit;
    }
    return whole;
}

static void keep_only(LLVMModuleRef module, LLVMValueRef kernel)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        if (function == kernel || LLVMIsDeclaration(function))
            continue;
        LLVMSetLinkage(function, LLVMInternalLinkage);
        remove_attribute(function, "optnone");
        remove_attribute(function, "noinline");
        add_attribute(function, "alwaysinline");
    }
}

static void transform(LLVMValueRef kernel, bool is_relaxed, GError **error)
{
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);

    habits_weigh_routines(module, is_relaxed);
    keep_only(module, kernel);
    passes_run(module, "always-inline", error);
    habits_hide_divisors(kernel);
    habits_trust_constants(kernel);
    passes_optimise(kernel, error);
    /* Drivers unroll loops with barriers too, which LLVM would not. */
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        remove_attribute(function, "convergent");
    passes_finish(kernel, error);
}

static LLVMValueRef build(LLVMContextRef context, const GPtrArray *modules,
                          const char *name, bool is_relaxed, GError **error)
{
    LLVMModuleRef module = link_units(context, modules);
    LLVMValueRef kernel = module ? LLVMGetNamedFunction(module, name) : NULL;

    if (!kernel || LLVMIsDeclaration(kernel)) {
        if (!*error)
            (void)FAIL(error,
                       "its source has no such kernel when clang reads it");
        return NULL;
    }
    keep_only(module, kernel);
    passes_run(module, "globaldce", error);
    habits_define_builtins(module);
    if (claim_builtins(module) && !*error)
        link_library(module, error);
    claim_builtins(module);
    keep_only(module, kernel);
    passes_run(module, "always-inline,function(sroa,scalarizer,early-cse)",
               error);
    transform(kernel, is_relaxed, error);
    return *error ? NULL : kernel;
}

LLVMValueRef optimise_kernel(LLVMContextRef context, const GPtrArray *modules,
                             const char *name, bool is_relaxed, GError **error)
{
    GError *problem = NULL;
    LLVMValueRef kernel;

    passes_start();
    LLVMContextSetDiagnosticHandler(context, note_diagnostic, &problem);
    kernel = build(context, modules, name, is_relaxed, &problem);
    LLVMContextSetDiagnosticHandler(context, NULL, NULL);
    if (problem)
        g_propagate_error(error, problem);
    return kernel;
}
