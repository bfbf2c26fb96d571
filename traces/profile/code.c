#include "traces/profile/code.h"

#define ARRAY_OF(type) g_array_new(FALSE, TRUE, sizeof(type))

static void clear_block(void *data)
{
    struct code_block *block = data;

    g_array_unref(block->ops);
    g_array_unref(block->edges[0].copies);
    g_array_unref(block->edges[1].copies);
}

static void clear_object(void *object)
{
    g_free(((struct code_object *)object)->contents);
}

struct code *code_new(void)
{
    struct code *code = g_new0(struct code, 1);

    code->blocks = ARRAY_OF(struct code_block);
    code->values = ARRAY_OF(struct code_value);
    code->places = g_array_set_size(ARRAY_OF(struct code_place), 1);
    code->barriers = ARRAY_OF(struct code_barrier);
    code->objects =
        g_array_set_size(ARRAY_OF(struct code_object), CODE_PRIVATE_OBJECT + 1);
    code->params = ARRAY_OF(struct code_param);
    code->fixed = g_hash_table_new(NULL, NULL);
    g_array_set_clear_func(code->blocks, clear_block);
    g_array_set_clear_func(code->objects, clear_object);
    code_fix(code, 0);
    return code;
}

void code_free(struct code *code)
{
    if (!code)
        return;

    GArray *arrays[] = {code->blocks,   code->values,  code->places,
                        code->barriers, code->objects, code->params};

    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_hash_table_unref(code->fixed);
    g_free(code);
}

uint32_t code_add_block(struct code *code)
{
    struct code_block block = {.ops = ARRAY_OF(struct code_op),
                               .edges = {{0, ARRAY_OF(struct code_copy)},
                                         {0, ARRAY_OF(struct code_copy)}}};

    return g_array_append_val(code->blocks, block)->len - 1;
}

uint32_t code_add_value(struct code *code, struct code_value value)
{
    return g_array_append_val(code->values, value)->len - 1;
}

uint32_t code_fix(struct code *code, uint64_t constant)
{
    gpointer key = GSIZE_TO_POINTER(constant);
    uint32_t value = GPOINTER_TO_UINT(g_hash_table_lookup(code->fixed, key));

    if (value > 0)
        return value - 1;
    value = code_add_value(
        code, (struct code_value){.origin = CODE_FIXED, .constant = constant});
    g_hash_table_insert(code->fixed, key, GUINT_TO_POINTER(value + 1));
    return value;
}

static void note_use(struct code_use *use, uint32_t block)
{
    use->count++;
    use->last_block = MAX(use->last_block, block);
    use->leaves_block |= !use->definition || use->block != block;
}

static void note_edge(struct code_use *uses, const struct code_edge *edge,
                      uint32_t block)
{
    for (guint i = 0; i < edge->copies->len; i++) {
        const struct code_copy *copy =
            &g_array_index(edge->copies, struct code_copy, i);

        note_use(&uses[copy->from], block);
        uses[copy->to].block = edge->block;
        uses[copy->to].leaves_block = true;
    }
}

struct code_use *code_find_uses(const struct code *code)
{
    struct code_use *uses = g_new0(struct code_use, code->values->len);

    for (uint32_t b = 0; b < code->blocks->len; b++) {
        const struct code_block *block = CODE_AT(code, block, b);

        for (guint i = 0; i < block->ops->len; i++) {
            struct code_op *op = CODE_AT(block, op, i);

            for (unsigned j = 0; j < op->input_count; j++)
                note_use(&uses[op->inputs[j]], b);
            for (unsigned j = 0; j < op->output_count; j++)
                uses[op->outputs[j]] = (struct code_use){op, b, 0, b, false};
        }
        if (block->exit == CODE_BRANCH)
            note_use(&uses[block->condition], b);
        for (unsigned i = 0; i < code_edge_count(block); i++)
            note_edge(uses, &block->edges[i], b);
    }
    return uses;
}

static bool is_needed(const struct code_op *op, const bool *needed)
{
    for (unsigned i = 0; i < op->output_count; i++)
        if (needed[op->outputs[i]])
            return true;
    return code_writes_memory(op) || op->is_volatile;
}

/* Returns whether a value was newly found to be needed. */
static bool find_needs(const struct code_block *block, bool *needed)
{
    bool is_news = false;

    needed[block->condition] = true;
    for (unsigned e = 0; e < code_edge_count(block); e++) {
        const GArray *copies = block->edges[e].copies;

        for (guint i = 0; i < copies->len; i++) {
            struct code_copy copy = g_array_index(copies, struct code_copy, i);

            is_news |= needed[copy.to] && !needed[copy.from];
            needed[copy.from] |= needed[copy.to];
        }
    }
    for (guint i = block->ops->len; i-- > 0;) {
        const struct code_op *op = CODE_AT(block, op, i);

        for (unsigned j = 0; j < op->input_count && is_needed(op, needed);
             j++) {
            is_news |= !needed[op->inputs[j]];
            needed[op->inputs[j]] = true;
        }
    }
    return is_news;
}

static void drop_needless(struct code_block *block, const bool *needed)
{
    guint kept = 0;

    for (guint i = 0; i < block->ops->len; i++)
        if (is_needed(CODE_AT(block, op, i), needed))
            *CODE_AT(block, op, kept++) = *CODE_AT(block, op, i);
    g_array_set_size(block->ops, kept);
    for (unsigned e = 0; e < code_edge_count(block); e++) {
        GArray *copies = block->edges[e].copies;

        for (guint i = copies->len; i-- > 0;)
            if (!needed[g_array_index(copies, struct code_copy, i).to])
                g_array_remove_index_fast(copies, i);
    }
}

void code_prune(struct code *code)
{
    g_autofree bool *needed = g_new0(bool, code->values->len);

    for (bool is_news = true; is_news;) {
        is_news = false;
        for (guint b = code->blocks->len; b-- > 0;)
            is_news |= find_needs(CODE_AT(code, block, b), needed);
    }
    for (guint b = 0; b < code->blocks->len; b++)
        drop_needless(CODE_AT(code, block, b), needed);
}

uint32_t *code_find_loops(const struct code *code)
{
    uint32_t *loops = g_new0(uint32_t, code->blocks->len);

    for (uint32_t b = 0; b < code->blocks->len; b++) {
        const struct code_block *block = CODE_AT(code, block, b);

        for (unsigned e = 0; e < code_edge_count(block); e++)
            for (uint32_t i = block->edges[e].block; i <= b; i++)
                loops[i] = MAX(loops[i], block->edges[e].block);
    }
    return loops;
}
