/* Counts the instructions that a compiler adds, and that no op stands for. */
#include "traces/profile/compile.h"

#define ENTRY_SLOTS 3
/* One names the place where lanes meet again, and one waits there. */
#define MEETING_SLOTS 2

/* A value that a loop hands on unchanged has to move to another register. */
static unsigned count_moves(const struct code *code,
                            const struct code_use *uses,
                            const struct code_edge *edge)
{
    unsigned moves = 0;

    for (guint i = 0; i < edge->copies->len; i++) {
        uint32_t from = g_array_index(edge->copies, struct code_copy, i).from;

        moves += CODE_AT(code, value, from)->origin == CODE_JOINED &&
                 uses[from].block == edge->block;
    }
    return moves;
}

void overheads_count(struct code *code)
{
    g_autofree struct code_use *uses = code_find_uses(code);
    g_autofree uint32_t *loops = code_find_loops(code);
    g_autofree bool *varies = varying_find(code, false);

    CODE_AT(code, block, 0)->extra_slots = ENTRY_SLOTS + code->params->len;
    for (uint32_t b = 0; b < code->blocks->len; b++) {
        struct code_block *block = CODE_AT(code, block, b);
        /* Lanes that leave a loop meet only once, after it. */
        bool has_meeting =
            block->exit == CODE_BRANCH && varies[block->condition];

        for (unsigned e = 0; e < code_edge_count(block); e++) {
            const struct code_edge *edge = &block->edges[e];

            has_meeting &= edge->block > b && loops[edge->block] >= loops[b];
            if (edge->block <= b)
                block->extra_slots += count_moves(code, uses, edge);
        }
        block->extra_slots += has_meeting ? MEETING_SLOTS : 0;
    }
}
