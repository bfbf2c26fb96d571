/* Compiles OpenCL C to LLVM's bitcode, with no optimisation yet. */
#ifndef TRACES_PROFILE_CLANG_H
#define TRACES_PROFILE_CLANG_H

#include "traces/inputs.h"

/* It keeps address spaces apart, and libclc is built for it. */
#define CLANG_TARGET "nvptx64-nvidia-nvcl"

/* A GBytes for each unit of the program, which may lack kernels other than
 * `launched`. The error holds clang's first. */
GPtrArray *clang_compile(const struct inputs_program *program,
                         const char *const *launched, GError **error);

/* Whether the program lets the compiler use native functions. */
bool clang_is_relaxed(const struct inputs_program *program);

#endif
