/* Lowers integers of over 64 bits. LLVM uses them to take structures apart, and
 * to work out the sums that loops come to. */
#include "traces/profile/lowering.h"

#define DIGIT_BITS 32

static struct parts shift(struct lowering *lowering, LLVMValueRef user,
                          bool is_left)
{
    struct parts source = OPERAND(lowering, user, 0);
    struct parts padded = lower_new_parts(lowering, 2 * source.count);
    struct parts results = lower_new_parts(lowering, source.count);
    uint32_t amount = *OPERAND(lowering, user, 1).values;
    uint64_t bits = CODE_AT(lowering->code, value, amount)->constant;

    if (!code_is_fixed(lowering->code, amount))
        return (struct parts){0};
    memcpy(padded.values + source.count, source.values,
           source.count * sizeof *source.values);
    for (guint i = 0; i < results.count; i++)
        results.values[i] = lower_gather(lowering, padded, 64, 64,
                                         UINT64_C(64) * (source.count + i) +
                                             (is_left ? -bits : bits));
    return results;
}

static struct parts digits_of(struct lowering *lowering, LLVMValueRef user,
                              unsigned operand)
{
    struct parts words = OPERAND(lowering, user, operand);

    return lower_repack(lowering, words, 64, DIGIT_BITS, 2 * words.count);
}

/* Adds `terms` times one digit to `sum`, from its digit `first` on. */
static void accumulate(struct lowering *lowering, struct parts sum, guint first,
                       struct parts terms, uint32_t factor)
{
    uint32_t carry = CODE_ZERO;

    for (guint i = first; i < sum.count; i++) {
        uint32_t total = lower_simple(
            lowering, CODE_ADD, 64,
            lower_simple(lowering, CODE_MULTIPLY, 64, terms.values[i - first],
                         factor),
            lower_simple(lowering, CODE_ADD, 64, sum.values[i], carry));

        sum.values[i] =
            lower_simple(lowering, CODE_COPY, DIGIT_BITS, total, CODE_ZERO);
        carry = lower_simple(lowering, CODE_SHIFT_RIGHT, 64, total,
                             code_fix(lowering->code, DIGIT_BITS));
    }
}

static struct parts calculate(struct lowering *lowering, LLVMValueRef user,
                              bool multiplies)
{
    struct parts a = digits_of(lowering, user, 0);
    struct parts b = digits_of(lowering, user, 1);
    struct parts sum = multiplies ? lower_new_parts(lowering, a.count) : b;

    for (guint i = 0; i < (multiplies ? b.count : 1); i++)
        accumulate(lowering, sum, i, a,
                   multiplies ? b.values[i] : code_fix(lowering->code, 1));
    return lower_repack(lowering, sum, DIGIT_BITS, 64, sum.count / 2);
}

struct parts lower_wide(struct lowering *lowering, LLVMValueRef user,
                        LLVMOpcode opcode)
{
    const GArray *fields = lower_fields(lowering, LLVMTypeOf(user));
    unsigned top_bits =
        g_array_index(fields, struct field, fields->len - 1).bits;
    struct parts results = {0};

    if (opcode == LLVMZExt || opcode == LLVMTrunc)
        results = lower_recast(lowering, user);
    else if (opcode == LLVMShl || opcode == LLVMLShr)
        results = shift(lowering, user, opcode == LLVMShl);
    else if (opcode == LLVMAdd || opcode == LLVMMul)
        results = calculate(lowering, user, opcode == LLVMMul);
    if (results.count > 1 && top_bits < 64)
        results.values[results.count - 1] =
            lower_simple(lowering, CODE_COPY, top_bits,
                         results.values[results.count - 1], CODE_ZERO);
    return results;
}
