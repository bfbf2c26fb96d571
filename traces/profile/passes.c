#include "traces/profile/passes.h"

#include "traces/profile/clang.h"
#include "traces/profile/loops.h"

#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>

/* The passes that LLVM's own GPU back ends begin with. NVIDIA's driver unrolls
 * by four, and its assembler small loops again. */
static const char late_passes[] =
    "function(infer-address-spaces,separate-const-offset-from-gep,slsr,"
    "early-cse,nary-reassociate,early-cse,loop-simplify)";

static const char *const llvm_options[] = {"cpsim-profile",
                                           "-disable-vector-combine",
                                           "-scev-cheap-expansion-budget=12"};

struct unrolling {
    unsigned length;        /* up to which a loop is unrolled entirely */
    unsigned trips;         /* the same, for a loop that may end early */
    unsigned copies;        /* of other loops' bodies */
    unsigned copied_length; /* which those may add up to */
};

static const struct unrolling usual = {300, 8, 4, 140},
                              only_whole = {300, 8, 1, 140};
/* The driver goes six times as far if that may put an array in registers. */
static const struct unrolling for_arrays = {2400, 128, 1, 140};
static const struct unrolling assemblers = {600, 8, 4, 350};

void passes_start(void)
{
    static gsize is_started;

    if (!g_once_init_enter(&is_started))
        return;
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMParseCommandLineOptions(G_N_ELEMENTS(llvm_options), llvm_options, NULL);
    g_once_init_leave(&is_started, 1);
}

static void run_passes_for(const char *target, const char *triple,
                           LLVMModuleRef module, const char *list,
                           GError **error)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
        LLVMGetTargetFromName(target), triple, "", "",
        LLVMCodeGenLevelAggressive, LLVMRelocDefault, LLVMCodeModelDefault);
    LLVMErrorRef problem;

    LLVMPassBuilderOptionsSetLoopVectorization(options, false);
    LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
    LLVMPassBuilderOptionsSetSLPVectorization(options, false);
    problem = *error ? NULL : LLVMRunPasses(module, list, machine, options);
    if (problem) {
        char *text = LLVMGetErrorMessage(problem);

        g_clear_error(error);
        (void)FAIL(error, "LLVM says: %s", text);
        LLVMDisposeErrorMessage(text);
    }
    LLVMDisposeTargetMachine(machine);
    LLVMDisposePassBuilderOptions(options);
}

void passes_run(LLVMModuleRef module, const char *list, GError **error)
{
    run_passes_for("nvptx64", CLANG_TARGET, module, list, error);
}

/* Drivers replace a loop that counts bits. LLVM's NVPTX back end does not say
 * that it has the instruction, but its AMDGPU one does. */
static void replace_counting_loops(LLVMValueRef kernel, GError **error)
{
    static const char *const targeted[] = {"target-cpu", "target-features"};

    for (size_t i = 0; i < G_N_ELEMENTS(targeted); i++)
        LLVMRemoveStringAttributeAtIndex(kernel, OF_FUNCTION, targeted[i],
                                         (unsigned)strlen(targeted[i]));
    run_passes_for("amdgcn", "amdgcn--", LLVMGetGlobalParent(kernel),
                   "function(loop(loop-idiom,loop-deletion),simplifycfg)",
                   error);
}

static bool has_arrays(LLVMValueRef kernel)
{
    return LLVMIsAAllocaInst(
        LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel)));
}

static void unroll_in(LLVMModuleRef module, const char *passes,
                      struct unrolling limits, GError **error)
{
    g_autofree char *text = g_strdup_printf(
        "cpsim-profile -unroll-threshold-aggressive=%u "
        "-unroll-max-upperbound=%u -unroll-max-count=%u "
        "-unroll-partial-threshold=%u",
        limits.length, limits.trips, limits.copies, limits.copied_length);
    g_auto(GStrv) words = g_strsplit(text, " ", 0);

    LLVMParseCommandLineOptions((int)g_strv_length(words),
                                (const char *const *)words, NULL);
    passes_run(module, passes, error);
}

/* Inner loops go first, so one whose bound an outer loop sets is unrolled to
 * its most trips, and may make the outer one too long. */
static void unroll_arrays(LLVMValueRef kernel, GError **error)
{
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);

    unroll_in(module, "default<O3>", only_whole, error);
    if (has_arrays(kernel)) {
        unroll_in(module, "function(loop-unroll<O3;upperbound>)", for_arrays,
                  error);
        unroll_in(module, "default<O3>", only_whole, error);
    }
    unroll_in(
        module,
        "function(loop-unroll<O3>,instcombine,simplifycfg,loop-mssa(licm))",
        usual, error);
}

void passes_optimise(LLVMValueRef kernel, GError **error)
{
    if (has_arrays(kernel))
        unroll_arrays(kernel, error);
    else
        unroll_in(LLVMGetGlobalParent(kernel), "default<O3>", usual, error);
    replace_counting_loops(kernel, error);
}

void passes_finish(LLVMValueRef kernel, GError **error)
{
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);

    passes_run(module, late_passes, error);
    loops_mark_rolled(kernel);
    unroll_in(module, "function(loop-unroll<O3>,early-cse,dce)", assemblers,
              error);
}
