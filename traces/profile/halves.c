/* Finds the values of 64 bits whose upper half something uses. The others take
 * one register, and half the instructions. */
#include "traces/profile/compile.h"

/* Addresses of local and private memory take one register. */
static bool needs_upper_half(const bool *is_wide, const struct code_op *op,
                             unsigned input)
{
    bool passes_low_bits =
        op->action <= CODE_MULTIPLY ||
        (op->action >= CODE_AND && op->action <= CODE_SHIFT_LEFT) ||
        op->action == CODE_SELECT || op->action == CODE_INDEX;

    if (code_accesses_memory(op) && input == 0)
        return op->space == CODE_GLOBAL || op->space == CODE_CONSTANT;
    return !passes_low_bits || (op->bits > 32 && is_wide[*op->outputs]);
}

static bool widen_block(bool *is_wide, const struct code_block *block)
{
    bool is_news = false;

    for (unsigned e = 0; e < code_edge_count(block); e++) {
        const GArray *copies = block->edges[e].copies;

        for (guint i = 0; i < copies->len; i++) {
            struct code_copy copy = g_array_index(copies, struct code_copy, i);

            is_news |= code_mark(is_wide, copy.from, is_wide[copy.to]);
        }
    }
    for (guint i = block->ops->len; i-- > 0;) {
        const struct code_op *op = CODE_AT(block, op, i);

        for (unsigned j = 0; j < op->input_count; j++)
            is_news |= code_mark(is_wide, op->inputs[j],
                                 needs_upper_half(is_wide, op, j));
    }
    return is_news;
}

bool *halves_find_wide(const struct code *code)
{
    bool *is_wide = g_new0(bool, code->values->len);

    for (bool is_news = true; is_news;) {
        is_news = false;
        for (guint b = code->blocks->len; b-- > 0;)
            is_news |= widen_block(is_wide, CODE_AT(code, block, b));
    }
    return is_wide;
}
