/* Turns an optimised LLVM function into code. */
#ifndef TRACES_PROFILE_LOWER_H
#define TRACES_PROFILE_LOWER_H

#include "traces/profile/code.h"

#include <llvm-c/Core.h>

/* Fails, naming it, on anything that the profiler cannot run. */
struct code *lower_kernel(LLVMValueRef kernel, bool is_relaxed, GError **error);

#endif
