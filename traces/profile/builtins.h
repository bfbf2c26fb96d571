/* The built-in functions that the profiler runs itself, because a GPU has
 * instructions or routines of its own for them. libclc supplies the others. */
#ifndef TRACES_PROFILE_BUILTINS_H
#define TRACES_PROFILE_BUILTINS_H

#include "traces/profile/code.h"

/* Put before their names, to keep libclc's versions from being linked. */
#define BUILTINS_PREFIX "cpsim."

enum builtin_kind {
    BUILTIN_IGNORED,
    BUILTIN_ACTION, /* `detail` is a code_action, done on each element */
    BUILTIN_MATH,
    BUILTIN_ID,     /* `detail` is a code_id */
    BUILTIN_ATOMIC, /* `detail` is a code_atomic */
    BUILTIN_ATOMIC_COMPARE_IN_PLACE,
    BUILTIN_ABS,
    BUILTIN_FABS,
    BUILTIN_SATURATE, /* `detail` is the action, in this and the next two */
    BUILTIN_OVERFLOWS,
    BUILTIN_REDUCE,
    BUILTIN_REVERSE, /* `detail` is the size of a piece */
    BUILTIN_BARRIER,
    BUILTIN_FENCE,
    BUILTIN_COPY_MEMORY,
    BUILTIN_SET_MEMORY,
    BUILTIN_MASKED_MOVE, /* `detail` says whether it stores */
    BUILTIN_FIRST_ARGUMENT,
    BUILTIN_READ_IMAGE,
    BUILTIN_WRITE_IMAGE,
    BUILTIN_IMAGE_FIGURE /* `detail` is that of the first element */
};

struct builtin {
    const char *name;
    enum builtin_kind kind;
    unsigned detail;
    enum work_class class; /* of a mathematical function, for floats */
    bool is_signed;
    uint8_t slots;
    uint8_t plain_slots; /* fp32 instructions that come with a special one */
    double (*unary)(double);
    double (*binary)(double, double);
    uint64_t (*on_bits)(uint64_t a, uint64_t b, unsigned input_bits);
};

/* By a function's name in a module; NULL if it is none of these. With
 * `is_relaxed`, a native function stands in wherever there is one. */
const struct builtin *builtins_find(const char *symbol, bool is_relaxed);

/* The name as the source has it. The caller frees it. */
char *builtins_source_name(const char *symbol);

uint32_t builtins_row(const struct builtin *builtin);

/* The result of a CODE_MATH. */
uint64_t builtins_apply(const struct code_op *op, uint64_t a, uint64_t b);

#endif
