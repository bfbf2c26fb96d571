/* Lowers arithmetic, conversions, and the parts of vectors and structures. */
#include "traces/profile/lowering.h"

#include <string.h>

/* NOLINTBEGIN(misc-no-recursion): constant expressions nest. */

static const struct {
    LLVMOpcode opcode;
    enum code_action action;
    bool is_signed;
} plain_operations[] = {
    {LLVMAdd, CODE_ADD, false},
    {LLVMSub, CODE_SUBTRACT, false},
    {LLVMMul, CODE_MULTIPLY, false},
    {LLVMUDiv, CODE_DIVIDE, false},
    {LLVMSDiv, CODE_DIVIDE, true},
    {LLVMURem, CODE_REMAINDER, false},
    {LLVMSRem, CODE_REMAINDER, true},
    {LLVMAnd, CODE_AND, false},
    {LLVMOr, CODE_OR, false},
    {LLVMXor, CODE_XOR, false},
    {LLVMShl, CODE_SHIFT_LEFT, false},
    {LLVMLShr, CODE_SHIFT_RIGHT, false},
    {LLVMAShr, CODE_SHIFT_RIGHT, true},
    {LLVMFAdd, CODE_REAL_ADD, false},
    {LLVMFSub, CODE_REAL_SUBTRACT, false},
    {LLVMFMul, CODE_REAL_MULTIPLY, false},
    {LLVMFDiv, CODE_REAL_DIVIDE, false},
    {LLVMSelect, CODE_SELECT, false},
    {LLVMSExt, CODE_EXTEND_SIGN, true},
    {LLVMZExt, CODE_COPY, false},
    {LLVMPtrToInt, CODE_COPY, false},
    {LLVMIntToPtr, CODE_COPY, false},
    {LLVMFPExt, CODE_REAL_RESIZE, false},
    {LLVMFPTrunc, CODE_REAL_RESIZE, false},
    {LLVMUIToFP, CODE_TO_REAL, false},
    {LLVMSIToFP, CODE_TO_REAL, true},
    {LLVMFPToUI, CODE_FROM_REAL, false},
    {LLVMFPToSI, CODE_FROM_REAL, true},
};

static bool is_wide(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);

    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind &&
           LLVMGetIntTypeWidth(type) > 64;
}

struct parts lower_elements(struct lowering *lowering, LLVMValueRef user,
                            struct code_op op)
{
    const GArray *fields = lower_fields(lowering, LLVMTypeOf(user));
    struct parts results = lower_new_parts(lowering, fields->len);

    op.input_bits = (uint8_t)lower_bits_of(lowering, LLVMGetOperand(user, 0));
    for (guint i = 0; i < results.count; i++) {
        op.bits = (uint8_t)g_array_index(fields, struct field, i).bits;
        for (unsigned j = 0; j < op.input_count; j++)
            op.inputs[j] = lower_part(OPERAND(lowering, user, j), i);
        results.values[i] = lower_emit(lowering, &op);
    }
    return results;
}

static struct parts lower_comparison(struct lowering *lowering,
                                     LLVMValueRef user, bool is_real)
{
    static const unsigned orders[] = {CODE_GREATER, CODE_GREATER | CODE_EQUAL,
                                      CODE_LESS, CODE_LESS | CODE_EQUAL};
    struct code_op op = {.action = CODE_REAL_COMPARE, .input_count = 2};
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(user);

    if (is_real) {
        op.detail = LLVMGetFCmpPredicate(user);
    } else {
        op.action = CODE_COMPARE;
        op.is_signed = predicate >= LLVMIntSGT;
        op.detail = predicate == LLVMIntEQ ? CODE_EQUAL
                    : predicate == LLVMIntNE
                        ? CODE_LESS | CODE_GREATER
                        : orders[(predicate - LLVMIntUGT) % 4];
    }
    return lower_elements(lowering, user, op);
}

/* A GPU negates an operand as it reads it. */
static struct parts lower_negation(struct lowering *lowering, LLVMValueRef user)
{
    struct parts source = OPERAND(lowering, user, 0);
    struct parts results = lower_new_parts(lowering, source.count);
    unsigned bits = lower_bits_of(lowering, user);
    uint32_t sign = code_fix(lowering->code, UINT64_C(1) << (bits - 1));

    for (guint i = 0; i < source.count; i++)
        results.values[i] = lower_emit(
            lowering, &(struct code_op){.action = CODE_XOR,
                                        .is_priced = true,
                                        .bits = (uint8_t)bits,
                                        .input_count = 2,
                                        .inputs = {source.values[i], sign}});
    return results;
}

/* `chosen` if `index` is `position`, and else `other`. */
static uint32_t pick(struct lowering *lowering, unsigned bits, uint32_t index,
                     guint position, uint32_t chosen, uint32_t other)
{
    uint32_t is_there =
        lower_compare(lowering, &(struct code_op){.bits = 32}, CODE_EQUAL,
                      index, code_fix(lowering->code, position));

    return lower_select(lowering, bits, is_there, chosen, other);
}

static struct parts lower_element(struct lowering *lowering, LLVMValueRef user,
                                  bool inserts)
{
    struct parts vector = OPERAND(lowering, user, 0);
    struct parts results =
        lower_new_parts(lowering, inserts ? vector.count : 1);
    uint32_t index = *OPERAND(lowering, user, 1U + inserts).values;
    unsigned bits = lower_bits_of(lowering, user);

    for (guint i = 0; i < vector.count; i++) {
        if (inserts)
            results.values[i] =
                pick(lowering, bits, index, i,
                     *OPERAND(lowering, user, 1).values, vector.values[i]);
        else
            *results.values = pick(lowering, bits, index, i, vector.values[i],
                                   *results.values);
    }
    return results;
}

static struct parts lower_shuffle(struct lowering *lowering, LLVMValueRef user)
{
    struct parts first = OPERAND(lowering, user, 0);
    struct parts second = OPERAND(lowering, user, 1);
    struct parts results =
        lower_new_parts(lowering, LLVMGetNumMaskElements(user));

    for (guint i = 0; i < results.count; i++) {
        int from = LLVMGetMaskValue(user, i);

        if (from >= (int)first.count)
            results.values[i] = second.values[(guint)from - first.count];
        else if (from >= 0)
            results.values[i] = first.values[from];
    }
    return results;
}

static struct parts lower_member(struct lowering *lowering, LLVMValueRef user,
                                 bool inserts)
{
    struct parts whole = OPERAND(lowering, user, 0), member, results;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(user, 0));
    guint first = 0;

    for (unsigned i = 0; i < LLVMGetNumIndices(user); i++) {
        bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
        LLVMTypeRef outer = type;

        for (unsigned j = 0; j <= LLVMGetIndices(user)[i]; j++) {
            first += j ? lower_fields(lowering, type)->len : 0;
            type = is_struct ? LLVMStructGetTypeAtIndex(outer, j)
                             : LLVMGetElementType(outer);
        }
    }
    if (!inserts)
        return (struct parts){lower_fields(lowering, type)->len,
                              whole.values + first};
    member = OPERAND(lowering, user, 1);
    results = lower_new_parts(lowering, whole.count);
    memcpy(results.values, whole.values, whole.count * sizeof *whole.values);
    memcpy(results.values + first, member.values,
           member.count * sizeof *member.values);
    return results;
}

struct parts lower_recast(struct lowering *lowering, LLVMValueRef user)
{
    return lower_repack(lowering, OPERAND(lowering, user, 0),
                        lower_bits_of(lowering, LLVMGetOperand(user, 0)),
                        lower_bits_of(lowering, user),
                        lower_fields(lowering, LLVMTypeOf(user))->len);
}

static struct parts lower_plain(struct lowering *lowering, LLVMValueRef user,
                                LLVMOpcode opcode)
{
    bool has_wide = is_wide(user) || is_wide(LLVMGetOperand(user, 0));
    struct parts wide =
        has_wide ? lower_wide(lowering, user, opcode) : (struct parts){0};

    if (wide.count > 0)
        return wide;
    has_wide &= opcode != LLVMSelect && (opcode < LLVMAnd || opcode > LLVMXor);
    for (size_t i = 0; i < G_N_ELEMENTS(plain_operations) && !has_wide; i++)
        if (plain_operations[i].opcode ==
            (opcode == LLVMTrunc ? LLVMZExt : opcode))
            return lower_elements(
                lowering, user,
                (struct code_op){.action = plain_operations[i].action,
                                 .is_signed = plain_operations[i].is_signed,
                                 .input_count =
                                     (uint8_t)LLVMGetNumOperands(user)});

    char *text = LLVMPrintValueToString(user);

    lower_fail(lowering, "the profiler cannot run \"%.80s\"", g_strstrip(text));
    LLVMDisposeMessage(text);
    return lower_single(lowering, CODE_ZERO);
}

struct parts lower_operation(struct lowering *lowering, LLVMValueRef user,
                             LLVMOpcode opcode)
{
    switch (opcode) {
    case LLVMICmp:
    case LLVMFCmp:
        if (is_wide(LLVMGetOperand(user, 0)))
            break;
        return lower_comparison(lowering, user, opcode == LLVMFCmp);
    case LLVMFNeg:
        return lower_negation(lowering, user);
    case LLVMFreeze:
    case LLVMAddrSpaceCast:
        return OPERAND(lowering, user, 0);
    case LLVMBitCast:
        return lower_recast(lowering, user);
    case LLVMGetElementPtr:
        return lower_address(lowering, user);
    case LLVMExtractElement:
    case LLVMInsertElement:
        return lower_element(lowering, user, opcode == LLVMInsertElement);
    case LLVMShuffleVector:
        return lower_shuffle(lowering, user);
    case LLVMExtractValue:
    case LLVMInsertValue:
        return lower_member(lowering, user, opcode == LLVMInsertValue);
    default:
        break;
    }
    return lower_plain(lowering, user, opcode);
}

/* NOLINTEND(misc-no-recursion) */
