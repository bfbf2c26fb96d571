/* A block runs to its end for one set of lanes before it runs for the next. So
 * the values that stay within a block can share a few slots, which keeps the
 * machine in the processor's cache. */
#include "traces/profile/compile.h"

struct assigner {
    struct code_use *uses;
    uint32_t *slots; /* by value */
    GArray *spare;
    uint32_t count;
};

static void release(struct assigner *assigner, uint32_t value)
{
    if (!assigner->uses[value].leaves_block && assigner->uses[value].count == 0)
        g_array_append_val(assigner->spare, assigner->slots[value]);
}

static uint32_t take(struct assigner *assigner)
{
    GArray *spare = assigner->spare;
    uint32_t slot;

    if (spare->len == 0)
        return assigner->count++;
    slot = g_array_index(spare, uint32_t, spare->len - 1);
    g_array_set_size(spare, spare->len - 1);
    return slot;
}

static void assign_within(struct assigner *assigner, const struct code_op *op)
{
    for (unsigned i = 0; i < op->output_count; i++)
        if (!assigner->uses[op->outputs[i]].leaves_block)
            assigner->slots[op->outputs[i]] = take(assigner);
    for (unsigned i = 0; i < op->output_count; i++)
        release(assigner, op->outputs[i]);
    for (unsigned i = 0; i < op->input_count; i++) {
        assigner->uses[op->inputs[i]].count--;
        release(assigner, op->inputs[i]);
    }
}

/* Where one copy would overwrite what a later one reads, a spare slot holds
 * that meanwhile. */
static void serialise(struct code *code, GArray *copies)
{
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) savings =
        g_array_new(FALSE, FALSE, sizeof(struct code_copy));

    for (guint i = 0; i < copies->len; i++) {
        struct code_copy *copy = &g_array_index(copies, struct code_copy, i);

        if (g_hash_table_contains(written, GUINT_TO_POINTER(copy->from))) {
            struct code_copy saving = {
                code_add_value(code,
                               (struct code_value){.origin = CODE_JOINED}),
                copy->from};

            copy->from = saving.to;
            g_array_append_val(savings, saving);
        }
        g_hash_table_add(written, GUINT_TO_POINTER(copy->to));
    }
    g_array_prepend_vals(copies, savings->data, savings->len);
}

static void rename_block(struct code_block *block, const uint32_t *slots)
{
    block->condition = slots[block->condition];
    for (guint i = 0; i < block->ops->len; i++) {
        struct code_op *op = CODE_AT(block, op, i);

        for (unsigned j = 0; j < op->input_count; j++)
            op->inputs[j] = slots[op->inputs[j]];
        for (unsigned j = 0; j < op->output_count; j++)
            op->outputs[j] = slots[op->outputs[j]];
    }
    for (unsigned e = 0; e < code_edge_count(block); e++) {
        for (guint i = 0; i < block->edges[e].copies->len; i++) {
            struct code_copy *copy =
                &g_array_index(block->edges[e].copies, struct code_copy, i);

            *copy = (struct code_copy){slots[copy->to], slots[copy->from]};
        }
    }
}

static void assign(struct assigner *assigner, struct code *code)
{
    guint value_count = code->values->len, given;

    /* The values that the launch gives move to the front. */
    for (guint i = 0; i < value_count; i++) {
        struct code_value value = *CODE_AT(code, value, i);

        if (value.origin < CODE_FIXED || (i > 0 && !assigner->uses[i].count))
            continue;
        *CODE_AT(code, value, assigner->count) = value;
        assigner->slots[i] = assigner->count++;
    }
    given = assigner->count;
    for (guint b = 0; b < code->blocks->len; b++) {
        const struct code_block *block = CODE_AT(code, block, b);

        g_array_set_size(assigner->spare, 0);
        for (uint32_t slot = given; slot < assigner->count; slot++)
            g_array_append_val(assigner->spare, slot);
        for (guint i = 0; i < block->ops->len; i++)
            assign_within(assigner, CODE_AT(block, op, i));
    }
    code->shared_slots = assigner->count;
    for (guint i = 0; i < value_count; i++)
        if (assigner->slots[i] == TRACE_NONE && assigner->uses[i].leaves_block)
            assigner->slots[i] = assigner->count++;
    code->slots = assigner->count;
    g_array_set_size(code->values, given);
}

void slots_assign(struct code *code)
{
    g_autoptr(GArray) spare = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct assigner assigner = {.spare = spare};

    for (guint b = 0; b < code->blocks->len; b++)
        for (unsigned e = 0; e < code_edge_count(CODE_AT(code, block, b)); e++)
            serialise(code, CODE_AT(code, block, b)->edges[e].copies);
    assigner.uses = code_find_uses(code);
    assigner.slots = trace_new_indices(code->values->len);
    assign(&assigner, code);
    for (guint b = 0; b < code->blocks->len; b++)
        rename_block(CODE_AT(code, block, b), assigner.slots);
    g_free(assigner.uses);
    g_free(assigner.slots);
}
