/* Walks a function, and lowers the flow of control between its blocks. */
#include "traces/profile/lower.h"

#include "traces/profile/lowering.h"

#include <llvm/Config/llvm-config.h>

#if LLVM_VERSION_MAJOR >= 22
#define CASE_VALUE(branch, successor) LLVMGetSwitchCaseValue(branch, successor)
#else
#define CASE_VALUE(branch, successor) LLVMGetOperand(branch, 2 * (successor))
#endif

/* An edge whose block may not have been lowered yet. */
struct link {
    uint32_t block;
    unsigned edge;
    LLVMBasicBlockRef target;
};

static void find_place(struct lowering *lowering, LLVMValueRef instruction)
{
    unsigned length = 0;
    const char *path = LLVMGetDebugLocFilename(instruction, &length);
    struct code_place place = {NULL, LLVMGetDebugLocLine(instruction)};
    char *key;

    if (place.line == 0)
        return;
    key = g_strdup_printf("%u %.*s", place.line, (int)length, path);
    lowering->place =
        GPOINTER_TO_UINT(g_hash_table_lookup(lowering->places, key));
    if (lowering->place == 0) {
        g_autofree char *file = g_path_get_basename(strchr(key, ' ') + 1);

        if (strcmp(file, lowering->main_file) != 0)
            place.file = g_intern_string(file);
        lowering->place =
            g_array_append_val(lowering->code->places, place)->len - 1;
    }
    g_hash_table_insert(lowering->places, key,
                        GUINT_TO_POINTER(lowering->place));
}

static void add_edge(struct lowering *lowering, GArray *links, unsigned edge,
                     LLVMValueRef last, unsigned successor)
{
    struct link link = {lowering->block, edge,
                        LLVMGetSuccessor(last, successor)};

    g_array_append_val(links, link);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(link.target);
         LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
        struct parts to = lower_value(lowering, phi), from;
        unsigned i = 0;

        while (LLVMGetIncomingBlock(phi, i) != LLVMGetInstructionParent(last))
            i++;
        from = lower_value(lowering, LLVMGetIncomingValue(phi, i));
        for (guint j = 0; j < to.count; j++) {
            struct code_copy copy = {to.values[j], lower_part(from, j)};

            g_array_append_val(
                CODE_AT(lowering->code, block, link.block)->edges[edge].copies,
                copy);
        }
    }
}

struct code_block *lower_end_block(struct lowering *lowering,
                                   enum code_exit exit, uint32_t condition)
{
    struct code_block *block = CODE_AT(lowering->code, block, lowering->block);

    block->exit = exit;
    block->condition = condition;
    block->place = lowering->place;
    return block;
}

static void lower_case(struct lowering *lowering, GArray *links,
                       LLVMValueRef last, unsigned successor)
{
    uint32_t next;
    struct code_op test = {
        .action = CODE_COMPARE,
        .detail = CODE_EQUAL,
        .bits = 1,
        .input_bits = (uint8_t)lower_bits_of(lowering, LLVMGetOperand(last, 0)),
        .input_count = 2,
        .inputs = {*OPERAND(lowering, last, 0).values,
                   *lower_value(lowering, CASE_VALUE(last, successor)).values}};

    lower_end_block(lowering, CODE_BRANCH, lower_emit(lowering, &test));
    add_edge(lowering, links, 0, last, successor);
    next = code_add_block(lowering->code);
    CODE_AT(lowering->code, block, lowering->block)->edges[1].block = next;
    lowering->block = next;
}

static void lower_exit(struct lowering *lowering, GArray *links,
                       LLVMValueRef last)
{
    unsigned count = LLVMGetNumSuccessors(last);

    if (LLVMIsASwitchInst(last))
        for (; count > 1; count--)
            lower_case(lowering, links, last, count - 1);
    if (count == 2)
        lower_end_block(lowering, CODE_BRANCH,
                        *lower_value(lowering, LLVMGetCondition(last)).values);
    else
        lower_end_block(lowering, count ? CODE_JUMP : CODE_RETURN, CODE_ZERO);
    for (unsigned i = 0; i < count; i++)
        add_edge(lowering, links, i, last, i);
}

static struct parts lower_move(struct lowering *lowering, LLVMValueRef move,
                               bool stores)
{
    LLVMValueRef first = LLVMGetOperand(move, 0);
    struct access access = lower_access(lowering, LLVMGetOperand(move, stores),
                                        LLVMGetAlignment(move));

    access.is_volatile = LLVMGetVolatile(move);
    if (!stores)
        return lower_load(lowering, access, LLVMTypeOf(move));
    lower_store(lowering, access, LLVMTypeOf(first),
                lower_value(lowering, first));
    return (struct parts){0};
}

static struct parts lower_instruction(struct lowering *lowering,
                                      LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);

    switch (opcode) {
    case LLVMPHI:
        return lower_value(lowering, instruction);
    case LLVMAlloca:
        return lower_single(
            lowering,
            lower_private(lowering, LLVMGetAllocatedType(instruction)));
    case LLVMLoad:
    case LLVMStore:
        return lower_move(lowering, instruction, opcode == LLVMStore);
    case LLVMCall:
        return lower_call(lowering, instruction);
    case LLVMFence:
        return (struct parts){0};
    default:
        return lower_operation(lowering, instruction, opcode);
    }
}

static void lower_blocks(struct lowering *lowering, const GPtrArray *order)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(struct link));
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < order->len; i++) {
        if (i > 0)
            lowering->block = code_add_block(lowering->code);
        g_hash_table_insert(starts, order->pdata[i],
                            GUINT_TO_POINTER(lowering->block));
        for (LLVMValueRef at = LLVMGetFirstInstruction(order->pdata[i]);
             at && !lowering->error; at = LLVMGetNextInstruction(at)) {
            find_place(lowering, at);
            if (LLVMIsATerminatorInst(at))
                lower_exit(lowering, links, at);
            else
                lower_bind(lowering, at, lower_instruction(lowering, at));
        }
    }
    for (guint i = 0; i < links->len; i++) {
        struct link link = g_array_index(links, struct link, i);

        CODE_AT(lowering->code, block, link.block)->edges[link.edge].block =
            GPOINTER_TO_UINT(g_hash_table_lookup(starts, link.target));
    }
}

struct code *lower_kernel(LLVMValueRef kernel, bool is_relaxed, GError **error)
{
    g_autoptr(Code) code = code_new();
    g_autoptr(GPtrArray) order = lower_order(kernel);
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) parts =
        g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) fields =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) places =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    g_autofree char *main_file =
        g_path_get_basename(LLVMGetSourceFileName(module, &(size_t){0}));
    struct lowering lowering = {.code = code,
                                .layout = LLVMGetModuleDataLayout(module),
                                .parts = parts,
                                .fields = fields,
                                .places = places,
                                .owned = owned,
                                .main_file = main_file,
                                .block = code_add_block(code),
                                .is_relaxed = is_relaxed};

    lower_params(&lowering, kernel);
    lower_blocks(&lowering, order);
    if (!lowering.error)
        return g_steal_pointer(&code);
    g_propagate_error(error, lowering.error);
    return NULL;
}
