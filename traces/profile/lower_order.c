/* Orders a function's blocks so that work-items which always run the earliest
 * block that any of them has reached come together again as soon as they can.
 */
#include "traces/profile/lowering.h"

struct node {
    LLVMBasicBlockRef block;
    GPtrArray *sources, *targets; /* by edges that close no loop */
    GPtrArray *latches;           /* by those that do */
    unsigned next_edge, depth, unplaced_sources;
    bool is_open;
    const struct node *last_loop;
};

static void free_node(void *data)
{
    struct node *node = data;

    g_ptr_array_unref(node->sources);
    g_ptr_array_unref(node->targets);
    g_ptr_array_unref(node->latches);
    g_free(node);
}

static struct node *open_node(GHashTable *nodes, GPtrArray *path,
                              LLVMBasicBlockRef block)
{
    struct node *node = g_new(struct node, 1);

    *node = (struct node){block, g_ptr_array_new(), g_ptr_array_new(),
                          g_ptr_array_new(), .is_open = true};
    g_hash_table_insert(nodes, block, node);
    g_ptr_array_add(path, node);
    return node;
}

static struct node *explore(GHashTable *nodes, LLVMBasicBlockRef entry)
{
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    struct node *first = open_node(nodes, path, entry);

    while (path->len > 0) {
        struct node *node = path->pdata[path->len - 1], *target;
        LLVMValueRef last = LLVMGetBasicBlockTerminator(node->block);
        LLVMBasicBlockRef next;

        if (node->next_edge == LLVMGetNumSuccessors(last)) {
            node->is_open = false;
            g_ptr_array_remove_index(path, path->len - 1);
            continue;
        }
        next = LLVMGetSuccessor(last, node->next_edge++);
        target = g_hash_table_lookup(nodes, next);
        if (target && target->is_open) {
            g_ptr_array_add(target->latches, node);
            continue;
        }
        target = target ? target : open_node(nodes, path, next);
        g_ptr_array_add(node->targets, target);
        g_ptr_array_add(target->sources, node);
        target->unplaced_sources++;
    }
    return first;
}

static void deepen_loop(void *block, void *data, void *unused)
{
    struct node *header = data;
    g_autoptr(GPtrArray) rest = g_ptr_array_copy(header->latches, NULL, NULL);

    (void)block;
    (void)unused;
    header->depth += rest->len > 0;
    header->last_loop = header;
    while (rest->len > 0) {
        struct node *node = g_ptr_array_remove_index(rest, rest->len - 1);

        if (node->last_loop == header)
            continue;
        node->last_loop = header;
        node->depth++;
        g_ptr_array_extend(rest, node->sources, NULL, NULL);
        g_ptr_array_extend(rest, node->latches, NULL, NULL);
    }
}

GPtrArray *lower_order(LLVMValueRef function)
{
    g_autoptr(GHashTable) nodes =
        g_hash_table_new_full(NULL, NULL, NULL, free_node);
    g_autoptr(GPtrArray) ready = g_ptr_array_new();
    GPtrArray *order = g_ptr_array_new();

    g_ptr_array_add(ready, explore(nodes, LLVMGetEntryBasicBlock(function)));
    g_hash_table_foreach(nodes, deepen_loop, NULL);
    while (ready->len > 0) {
        struct node **choices = (struct node **)ready->pdata, *node;
        guint deepest = 0;

        for (guint i = 1; i < ready->len; i++)
            if (choices[i]->depth >= choices[deepest]->depth)
                deepest = i;
        node = g_ptr_array_remove_index(ready, deepest);
        g_ptr_array_add(order, node->block);
        for (guint i = node->targets->len; i-- > 0;) {
            struct node *target = node->targets->pdata[i];

            if (--target->unplaced_sources == 0)
                g_ptr_array_add(ready, target);
        }
    }
    return order;
}
