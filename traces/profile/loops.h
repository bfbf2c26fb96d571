/* Which loops NVIDIA's assembler unrolls again, after its compiler. */
#ifndef TRACES_PROFILE_LOOPS_H
#define TRACES_PROFILE_LOOPS_H

#include <llvm-c/Core.h>

/* Marks the others, so that LLVM unrolls them only if it knows their trips. */
void loops_mark_rolled(LLVMValueRef kernel);

#endif
