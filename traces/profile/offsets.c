/* Moves constants from additions into the accesses that use them. */
#include "traces/profile/compile.h"

#define MAX_OFFSET_BYTES (1 << 23)

static bool adds_offset(const struct code *code, const struct code_op *op)
{
    return op && op->action == CODE_ADD && code_is_fixed(code, op->inputs[1]);
}

/* An access adds a small constant itself, and two constants add up to one. */
static void fold_offset(struct code *code, const struct code_use *uses,
                        struct code_op *op)
{
    const struct code_op *sum = uses[op->inputs[0]].definition;
    uint64_t offset;

    if (!adds_offset(code, sum))
        return;
    offset = CODE_AT(code, value, sum->inputs[1])->constant;
    if (adds_offset(code, op) && op->bits == sum->bits)
        op->inputs[1] = code_fix(
            code, (offset + CODE_AT(code, value, op->inputs[1])->constant) &
                      code_mask(op->bits));
    else if (code_accesses_memory(op) && op->action != CODE_READ_IMAGE &&
             op->action != CODE_WRITE_IMAGE &&
             offset + MAX_OFFSET_BYTES < 2 * MAX_OFFSET_BYTES)
        op->constant += offset;
    else
        return;
    op->inputs[0] = sum->inputs[0];
}

void offsets_fold(struct code *code)
{
    g_autofree struct code_use *uses = code_find_uses(code);

    for (guint b = 0; b < code->blocks->len; b++) {
        const struct code_block *block = CODE_AT(code, block, b);

        for (guint i = 0; i < block->ops->len; i++)
            fold_offset(code, uses, CODE_AT(block, op, i));
    }
    code_prune(code);
}
