/* Finds the values that a compiler cannot keep once for a whole warp. */
#include "traces/profile/compile.h"

/* Only integer arithmetic is done once. */
static bool gives_each_its_own(const bool *varies, const struct code_op *op)
{
    bool is_own =
        op->action == CODE_ID
            ? op->detail < CODE_GLOBAL_SIZE && op->detail != CODE_GROUP_ID
            : op->action >= CODE_REAL_ADD && op->slots > 0 &&
                  op->space != CODE_CONSTANT;

    for (unsigned i = 0; i < op->input_count; i++)
        is_own |= varies[op->inputs[i]];
    return is_own;
}

static bool spread_in(bool *varies, const struct code_block *block)
{
    bool is_news = false;

    for (guint i = 0; i < block->ops->len; i++) {
        const struct code_op *op = CODE_AT(block, op, i);

        for (unsigned j = 0; j < op->output_count; j++)
            is_news |= code_mark(varies, op->outputs[j],
                                 gives_each_its_own(varies, op));
    }
    for (unsigned e = 0; e < code_edge_count(block); e++) {
        const GArray *copies = block->edges[e].copies;

        for (guint i = 0; i < copies->len; i++) {
            struct code_copy copy = g_array_index(copies, struct code_copy, i);

            is_news |= code_mark(varies, copy.to, varies[copy.from]);
        }
    }
    return is_news;
}

bool *varying_find(const struct code *code, bool do_joins_vary)
{
    bool *varies = g_new(bool, code->values->len);

    for (guint i = 0; i < code->values->len; i++)
        varies[i] =
            do_joins_vary && CODE_AT(code, value, i)->origin == CODE_JOINED;
    for (bool is_news = true; is_news;) {
        is_news = false;
        for (guint b = 0; b < code->blocks->len; b++)
            is_news |= spread_in(varies, CODE_AT(code, block, b));
    }
    return varies;
}
