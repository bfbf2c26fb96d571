/* What the files of the lowering share. Private to them.
 *
 * A value of LLVM becomes a list of scalars, its parts. The first fault sticks,
 * and lowering stops after the instruction that met it. */
#ifndef TRACES_PROFILE_LOWERING_H
#define TRACES_PROFILE_LOWERING_H

#include "traces/profile/builtins.h"
#include "traces/profile/optimise.h"

#include <llvm-c/Target.h>

struct parts {
    guint count;
    uint32_t *values;
};

struct field {
    uint64_t offset_bytes;
    unsigned bits;
};

struct lowering {
    struct code *code;
    LLVMTargetDataRef layout;
    GHashTable *parts;  /* by value of LLVM */
    GHashTable *fields; /* by type: a GArray */
    GHashTable *places; /* by text: an index plus one */
    GPtrArray *owned;
    const char *main_file;
    uint32_t block, place; /* of the next op */
    bool is_relaxed;
    GError *error;
};

#define OPERAND(lowering, user, index)                                         \
    lower_value(lowering, LLVMGetOperand(user, index))

/* A scalar serves for each element of a vector. */
static inline uint32_t lower_part(struct parts parts, guint index)
{
    return parts.count ? parts.values[MIN(index, parts.count - 1)] : CODE_ZERO;
}

/* lower.c: leaves the edges to the caller. */
struct code_block *lower_end_block(struct lowering *lowering,
                                   enum code_exit exit, uint32_t condition);

/* lower_values.c */
void lower_fail(struct lowering *lowering, const char *format, ...)
    G_GNUC_PRINTF(2, 3);
const GArray *lower_fields(struct lowering *lowering, LLVMTypeRef type);
/* Of its first scalar. */
unsigned lower_bits_of(struct lowering *lowering, LLVMValueRef value);
/* All CODE_ZERO. It lasts as long as the lowering. */
struct parts lower_new_parts(struct lowering *lowering, guint count);
struct parts lower_single(struct lowering *lowering, uint32_t value);
struct parts lower_value(struct lowering *lowering, LLVMValueRef value);
void lower_bind(struct lowering *lowering, LLVMValueRef value,
                struct parts parts);
/* Adds the op, with new outputs, which it stores in `op` too. Returns the
 * first, or the constant that the op comes to. */
uint32_t lower_emit(struct lowering *lowering, struct code_op *op);
/* An unsigned op on one or two values. */
uint32_t lower_simple(struct lowering *lowering, enum code_action action,
                      unsigned bits, uint32_t a, uint32_t b);
uint32_t lower_select(struct lowering *lowering, unsigned bits,
                      uint32_t condition, uint32_t chosen, uint32_t other);
/* The `to_bits` bits from bit `at` of the parts. */
uint32_t lower_gather(struct lowering *lowering, struct parts parts,
                      unsigned from_bits, unsigned to_bits, uint64_t at);
/* The same bits, as `count` parts of another size. */
struct parts lower_repack(struct lowering *lowering, struct parts parts,
                          unsigned from_bits, unsigned to_bits, guint count);

/* lower_ops.c: for an instruction or a constant expression. */
struct parts lower_operation(struct lowering *lowering, LLVMValueRef user,
                             LLVMOpcode opcode);
/* Does `op` on each element of the first `op.input_count` operands. */
struct parts lower_elements(struct lowering *lowering, LLVMValueRef user,
                            struct code_op op);
/* The bits of the first operand, as the type of `user`. */
struct parts lower_recast(struct lowering *lowering, LLVMValueRef user);

/* lower_wide.c: no parts for an operation that it does not know. */
struct parts lower_wide(struct lowering *lowering, LLVMValueRef user,
                        LLVMOpcode opcode);

/* lower_memory.c */
struct access {
    uint32_t address;
    enum code_space space;
    uint64_t alignment;
    bool is_volatile;
};

enum code_space lower_space_of(LLVMValueRef pointer);
struct access lower_access(struct lowering *lowering, LLVMValueRef pointer,
                           uint64_t alignment);
struct parts lower_load(struct lowering *lowering, struct access access,
                        LLVMTypeRef type);
void lower_store(struct lowering *lowering, struct access access,
                 LLVMTypeRef type, struct parts parts);
/* A type that moves so many bytes in the widest pieces. */
LLVMTypeRef lower_bytes_type(LLVMValueRef beside, uint64_t bytes,
                             uint64_t alignment);
struct parts lower_address(struct lowering *lowering, LLVMValueRef user);
/* These return a pointer. */
uint32_t lower_private(struct lowering *lowering, LLVMTypeRef type);
uint32_t lower_variable(struct lowering *lowering, LLVMValueRef variable);
void lower_params(struct lowering *lowering, LLVMValueRef kernel);

/* lower_bytes.c */
void lower_bytes(struct lowering *lowering, LLVMValueRef call, bool copies);
struct parts lower_masked_move(struct lowering *lowering, LLVMValueRef call,
                               bool stores);

/* lower_formulas.c */
/* Of two integers with the size and the sign of `like`. */
uint32_t lower_compare(struct lowering *lowering, const struct code_op *like,
                       unsigned outcomes, uint32_t a, uint32_t b);
struct parts lower_formula(struct lowering *lowering, LLVMValueRef call,
                           const struct builtin *builtin);

/* lower_calls.c */
struct parts lower_call(struct lowering *lowering, LLVMValueRef call);

/* lower_order.c: a function's blocks, in the order that code must have. */
GPtrArray *lower_order(LLVMValueRef function);

#endif
