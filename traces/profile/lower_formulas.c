/* Lowers the built-in functions that take several ops for each element. */
#include "traces/profile/lowering.h"

static uint32_t emit(struct lowering *lowering, enum code_action action,
                     const struct code_op *like, uint32_t a, uint32_t b)
{
    struct code_op op = *like;

    op.action = action;
    op.input_count = 2;
    op.inputs[0] = a;
    op.inputs[1] = b;
    return lower_emit(lowering, &op);
}

uint32_t lower_compare(struct lowering *lowering, const struct code_op *like,
                       unsigned outcomes, uint32_t a, uint32_t b)
{
    return emit(lowering, CODE_COMPARE,
                &(struct code_op){.bits = 1,
                                  .input_bits = like->bits,
                                  .is_signed = like->is_signed,
                                  .detail = outcomes},
                a, b);
}

static uint32_t overflows(struct lowering *lowering, const struct code_op *like,
                          uint32_t a, uint32_t b, uint32_t result)
{
    const unsigned differs = CODE_LESS | CODE_GREATER;
    uint32_t has_crossed;

    if (like->action == CODE_MULTIPLY)
        return lower_simple(
            lowering, CODE_AND, 1,
            lower_compare(lowering, like, differs, a, CODE_ZERO),
            lower_compare(lowering, like, differs,
                          emit(lowering, CODE_DIVIDE, like, result, a), b));
    has_crossed = lower_compare(
        lowering, like, like->action == CODE_ADD ? CODE_LESS : CODE_GREATER,
        result, a);
    return lower_simple(lowering, CODE_XOR, 1, has_crossed,
                        lower_compare(lowering, like, CODE_LESS, b, CODE_ZERO));
}

static uint32_t saturate(struct lowering *lowering, const struct code_op *like,
                         uint32_t result, uint32_t has_overflowed)
{
    uint64_t ones = code_mask(like->bits);
    uint32_t limit =
        code_fix(lowering->code, like->action == CODE_ADD ? ones : 0);

    /* A signed result that overflows has the wrong sign. */
    if (like->is_signed)
        limit = lower_simple(lowering, CODE_XOR, like->bits,
                             emit(lowering, CODE_SHIFT_RIGHT, like, result,
                                  code_fix(lowering->code, like->bits - 1U)),
                             code_fix(lowering->code, ones / 2 + 1));
    return lower_select(lowering, like->bits, has_overflowed, limit, result);
}

struct parts lower_formula(struct lowering *lowering, LLVMValueRef call,
                           const struct builtin *builtin)
{
    struct parts first = OPERAND(lowering, call, 0);
    struct parts results = lower_new_parts(
        lowering, lower_fields(lowering, LLVMTypeOf(call))->len);
    struct code_op like = {
        .action = builtin->detail,
        .bits = (uint8_t)lower_bits_of(lowering, call),
        .is_signed = builtin->is_signed ||
                     g_regex_match_simple(
                         "sub_sat(Dv[0-9]+_)?[csil]",
                         optimise_name_of(LLVMGetCalledValue(call)), 0, 0)};

    for (guint i = 0; i < first.count; i++) {
        uint32_t a = first.values[i], b, flag,
                 *result = results.values + MIN(i, results.count);

        if (builtin->kind == BUILTIN_REDUCE) {
            *results.values =
                i ? emit(lowering, like.action, &like, *results.values, a) : a;
        } else if (builtin->kind == BUILTIN_FABS) {
            like.is_priced = true;
            *result = emit(lowering, CODE_AND, &like, a,
                           code_fix(lowering->code, code_mask(like.bits) / 2));
        } else if (builtin->kind == BUILTIN_ABS) {
            like.is_priced = true;
            b = emit(lowering, CODE_SUBTRACT, &like, CODE_ZERO, a);
            *result = lower_simple(lowering, CODE_MIN, like.bits, a, b);
        } else {
            b = lower_part(OPERAND(lowering, call, 1), i);
            *result = emit(lowering, like.action, &like, a, b);
            flag = overflows(lowering, &like, a, b, *result);
            if (builtin->kind == BUILTIN_SATURATE)
                *result = saturate(lowering, &like, *result, flag);
            else
                result[first.count] = flag;
        }
    }
    return results;
}
