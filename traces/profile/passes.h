/* Runs LLVM's passes, with the limits that make them unroll as a GPU's compiler
 * does. Each function does nothing once `*error` is set. */
#ifndef TRACES_PROFILE_PASSES_H
#define TRACES_PROFILE_PASSES_H

#include "traces/profile/optimise.h"

/* Before any of the others. */
void passes_start(void);

/* `list` is in the syntax of opt's -passes. */
void passes_run(LLVMModuleRef module, const char *list, GError **error);

/* What the driver's compiler does, and then its back end and assembler. */
void passes_optimise(LLVMValueRef kernel, GError **error);
void passes_finish(LLVMValueRef kernel, GError **error);

#endif
