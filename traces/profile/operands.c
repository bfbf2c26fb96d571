/* A scheduler can read only so many registers in a cycle. Constants cost it
 * nothing, nor does an operand that the instruction before had too. */
#include "traces/profile/compile.h"

/* What an op of several instructions reads, for each of them. */
#define USUAL_OPERANDS 2

struct operands {
    uint32_t values[CODE_MAX_INPUTS];
    unsigned count;
};

static bool contains(const struct operands *operands, uint32_t value)
{
    for (unsigned i = 0; i < operands->count; i++)
        if (operands->values[i] == value)
            return true;
    return false;
}

static void add(struct operands *operands, uint32_t value)
{
    if (!contains(operands, value) && operands->count < CODE_MAX_INPUTS)
        operands->values[operands->count++] = value;
}

/* The inputs of an op that costs nothing are read by the one that uses it. */
static struct operands operands_of(const struct code_op *op,
                                   const struct operands *stand_ins)
{
    struct operands operands = {0};

    for (unsigned i = 0; i < op->input_count; i++) {
        const struct operands *inner = &stand_ins[op->inputs[i]];

        for (unsigned j = 0; j < inner->count; j++)
            add(&operands, inner->values[j]);
        if (inner->count == 0)
            add(&operands, op->inputs[i]);
    }
    return operands;
}

static void count_block(const struct code *code, struct code_block *block,
                        struct operands *stand_ins)
{
    struct operands previous = {0};

    for (guint i = 0; i < block->ops->len; i++) {
        const struct code_op *op = CODE_AT(block, op, i);
        struct operands operands = operands_of(op, stand_ins);
        unsigned read = 0;

        if (op->slots == 0 && op->action != CODE_SELECT && op->bits > 1)
            stand_ins[*op->outputs] = operands;
        if (op->slots == 0)
            continue;
        for (unsigned j = 0; j < operands.count && op->slots == 1; j++)
            if (!contains(&previous, operands.values[j]))
                read += CODE_AT(code, value, operands.values[j])->registers;
        /* Registers lie in two banks, and the fuller one sets the pace. */
        block->operands += read > 1 ? read + read % 2 : read;
        if (op->slots > 1 && op->action != CODE_COPY && op->action != CODE_ID)
            block->operands += USUAL_OPERANDS * op->slots;
        previous = operands;
    }
}

void operands_count(struct code *code)
{
    g_autofree struct operands *stand_ins =
        g_new0(struct operands, code->values->len);

    for (guint i = 0; i < code->blocks->len; i++)
        count_block(code, CODE_AT(code, block, i), stand_ins);
}
