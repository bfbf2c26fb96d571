#include "traces/profile/habits.h"

#include "traces/profile/builtins.h"

#define CONSTANT_ADDRESS_SPACE 4

static void rescale_result(LLVMBuilderRef builder, LLVMValueRef call)
{
    LLVMValueRef scaled;

    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(call));
    scaled = optimise_call_pure(builder, LLVMGetCalledValue(call),
                                "cpsim_rescale", LLVMTypeOf(call), call);
    LLVMReplaceAllUsesWith(call, scaled);
    LLVMSetOperand(scaled, 0, call);
}

/* Once to find the length, and once to divide by it. */
static void rescale_argument(LLVMBuilderRef builder, LLVMValueRef call)
{
    LLVMValueRef vector = LLVMGetOperand(call, 0), element;
    LLVMValueRef first = LLVMConstNull(
        LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(call))));

    LLVMPositionBuilderBefore(builder, call);
    element = LLVMBuildExtractElement(builder, vector, first, "");
    for (int i = 0; i < 2; i++)
        element =
            optimise_call_pure(builder, LLVMGetCalledValue(call),
                               "cpsim_rescale", LLVMTypeOf(element), element);
    LLVMSetOperand(call, 0,
                   LLVMBuildInsertElement(builder, vector, element, first, ""));
}

/* The driver always guards a length against overflow, as hypot does. libclc
 * does so only where there is a danger. */
void habits_rescale_lengths(LLVMModuleRef module)
{
    static const char *const names[] = {"length", "distance", "normalize",
                                        NULL};
    LLVMBuilderRef builder =
        LLVMCreateBuilderInContext(LLVMGetModuleContext(module));

    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        g_autofree char *name =
            builtins_source_name(optimise_name_of(function));

        if (!LLVMIsDeclaration(function) || !g_strv_contains(names, name) ||
            LLVMCountParams(function) == 0 ||
            LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(function, 0))) !=
                LLVMVectorTypeKind)
            continue;
        for (LLVMUseRef use = LLVMGetFirstUse(function); use;
             use = LLVMGetNextUse(use))
            if (LLVMIsACallInst(LLVMGetUser(use)))
                (strcmp(name, "normalize") == 0
                     ? rescale_argument
                     : rescale_result)(builder, LLVMGetUser(use));
    }
    LLVMDisposeBuilder(builder);
}

static bool changes_in_a_loop(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) ||
           (LLVMIsABinaryOperator(value) &&
            (LLVMIsAPHINode(LLVMGetOperand(value, 0)) ||
             LLVMIsAPHINode(LLVMGetOperand(value, 1))));
}

/* LLVM sees that a stride which doubles stays a power of two, and does without
 * the division in "id % stride". Drivers' compilers are older, and do not. */
void habits_hide_divisors(LLVMValueRef kernel)
{
    LLVMBuilderRef builder =
        LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(kernel)));

    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(kernel); block;
         block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
             at = LLVMGetNextInstruction(at)) {
            LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
            LLVMTypeRef type = LLVMTypeOf(at);

            if ((opcode != LLVMURem && opcode != LLVMSRem) ||
                LLVMGetTypeKind(type) != LLVMIntegerTypeKind ||
                !changes_in_a_loop(LLVMGetOperand(at, 1)))
                continue;
            g_autofree char *name =
                g_strdup_printf("llvm.expect.%u", LLVMGetIntTypeWidth(type));

            LLVMPositionBuilderBefore(builder, at);
            LLVMSetOperand(at, 1,
                           optimise_call_pure(builder, kernel, name, type,
                                              LLVMGetOperand(at, 1)));
        }
    }
    LLVMDisposeBuilder(builder);
}

/* No store changes constant memory, so a load from it need not be repeated. */
void habits_trust_constants(LLVMValueRef kernel)
{
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, i));

        if (LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
            LLVMGetPointerAddressSpace(type) == CONSTANT_ADDRESS_SPACE)
            optimise_add_attribute(kernel, i + 1, "noalias");
    }
}
