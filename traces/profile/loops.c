/* The limits are those of ptxas 13.0 for sm_90, on loops of growing length. */
#include "traces/profile/loops.h"

#include "traces/profile/builtins.h"
#include "traces/profile/lowering.h"
#include "traces/profile/optimise.h"

#include <llvm-c/DebugInfo.h>

#define LOCAL_ADDRESS_SPACE 3
/* In instructions. */
#define MOST_WITHOUT_LOADS 21
#define MOST_WITH_LOADS 50
#define MORE_FOR_EACH_LOCAL_LOAD 3
#define QUOTIENT_BY_CONSTANT 4
#define MOST_STEPS 8 /* from an address back to a counter */

struct loop {
    GHashTable *blocks;
    LLVMBasicBlockRef header;
    unsigned length, global_loads, local_loads;
    bool has_narrow_index;
};

static bool is_within(const struct loop *loop, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) &&
           g_hash_table_contains(loop->blocks, LLVMGetInstructionParent(value));
}

static const struct builtin *builtin_of(LLVMValueRef value)
{
    return LLVMIsACallInst(value)
               ? builtins_find(optimise_name_of(LLVMGetCalledValue(value)),
                               false)
               : NULL;
}

/* The driver works it out as a product, and cannot tell that it is safe from
 * overflow. */
/* NOLINTNEXTLINE(misc-no-recursion): `steps` bounds it */
static bool is_from_global_size(LLVMValueRef value, unsigned steps)
{
    const struct builtin *builtin = builtin_of(value);

    if (builtin)
        return builtin->kind == BUILTIN_ID &&
               builtin->detail == CODE_GLOBAL_SIZE;
    if (steps == 0 || !(LLVMIsABinaryOperator(value) || LLVMIsACastInst(value)))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (is_from_global_size(LLVMGetOperand(value, (unsigned)i), steps - 1))
            return true;
    return false;
}

static bool keeps_even_steps(LLVMValueRef value)
{
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMMul:
        return !is_from_global_size(LLVMGetOperand(value, 0), MOST_STEPS) &&
               !is_from_global_size(LLVMGetOperand(value, 1), MOST_STEPS);
    case LLVMZExt:
        return !LLVMIsABinaryOperator(LLVMGetOperand(value, 0));
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr:
    case LLVMShl:
    case LLVMSExt:
    case LLVMGetElementPtr:
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
        return true;
    default:
        return false;
    }
}

static bool is_counter(const struct loop *loop, LLVMValueRef value)
{
    if (!LLVMIsAPHINode(value) ||
        LLVMGetInstructionParent(value) != loop->header)
        return false;
    for (unsigned i = 0; i < LLVMCountIncoming(value); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(value, i);

        if (is_within(loop, next) &&
            LLVMGetInstructionOpcode(next) == LLVMAdd &&
            LLVMGetOperand(next, 0) == value &&
            LLVMIsAConstantInt(LLVMGetOperand(next, 1)))
            return true;
    }
    return false;
}

/* Whether an address follows from a counter, but cannot be kept as a pointer
 * that moves on. The compiler then ends the loop by a sum of that counter, in
 * which the assembler finds no count of trips. */
/* NOLINTNEXTLINE(misc-no-recursion): `steps` bounds it */
static bool needs_counter(const struct loop *loop, LLVMValueRef value,
                          bool is_uneven, unsigned steps)
{
    if (steps == 0 || !is_within(loop, value) || LLVMIsALoadInst(value))
        return false;
    if (LLVMIsAPHINode(value))
        return is_uneven && is_counter(loop, value);
    is_uneven |= !keeps_even_steps(value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (needs_counter(loop, LLVMGetOperand(value, (unsigned)i), is_uneven,
                          steps - 1))
            return true;
    return false;
}

static bool has_constant(LLVMValueRef at, int operand)
{
    return LLVMIsAConstant(LLVMGetOperand(at, (unsigned)operand)) != NULL;
}

static unsigned length_of(LLVMValueRef at)
{
    const struct builtin *builtin = builtin_of(at);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);

    if (builtin && builtin->kind == BUILTIN_MATH)
        return code_slots(builtin->class);
    if (builtin)
        return builtin->kind != BUILTIN_IGNORED;
    if (opcode == LLVMFDiv)
        return code_slots(WORK_DIVIDE);
    if (opcode >= LLVMUDiv && opcode <= LLVMFRem)
        return has_constant(at, 1) ? QUOTIENT_BY_CONSTANT
                                   : code_slots(WORK_QUOTIENT);
    switch (opcode) {
    case LLVMGetElementPtr:
        return !has_constant(at, LLVMGetNumOperands(at) - 1);
    case LLVMPHI:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
    case LLVMFNeg:
    case LLVMFreeze:
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
        return 0;
    default:
        return 1;
    }
}

static void survey(struct loop *loop, LLVMBasicBlockRef block)
{
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
         at = LLVMGetNextInstruction(at)) {
        LLVMValueRef address = LLVMIsALoadInst(at)    ? LLVMGetOperand(at, 0)
                               : LLVMIsAStoreInst(at) ? LLVMGetOperand(at, 1)
                                                      : NULL;
        bool is_local;

        loop->length += length_of(at);
        if (!address)
            continue;
        is_local = LLVMGetPointerAddressSpace(LLVMTypeOf(address)) ==
                   LOCAL_ADDRESS_SPACE;
        if (LLVMIsALoadInst(at))
            ++*(is_local ? &loop->local_loads : &loop->global_loads);
        loop->has_narrow_index |=
            !is_local && needs_counter(loop, address, false, MOST_STEPS);
    }
}

static bool is_unrolled(const struct loop *loop)
{
    unsigned most =
        loop->global_loads
            ? MOST_WITH_LOADS
            : MOST_WITHOUT_LOADS + MORE_FOR_EACH_LOCAL_LOAD * loop->local_loads;

    return !loop->has_narrow_index && loop->length <= most;
}

/* A loop's list of hints begins with itself. */
static void add_hint(LLVMValueRef branch, const char *hint)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(branch));
    unsigned kind =
        LLVMGetMDKindIDInContext(context, "llvm.loop", strlen("llvm.loop"));
    LLVMValueRef before = LLVMGetMetadata(branch, kind);
    unsigned count = before ? LLVMGetMDNodeNumOperands(before) : 1;
    g_autofree LLVMValueRef *kept = g_new(LLVMValueRef, count);
    g_autofree LLVMMetadataRef *hints = g_new(LLVMMetadataRef, count + 1);
    LLVMMetadataRef name = LLVMMDStringInContext2(context, hint, strlen(hint));
    LLVMMetadataRef list;

    if (before)
        LLVMGetMDNodeOperands(before, kept);
    hints[0] = LLVMTemporaryMDNode(context, NULL, 0);
    for (unsigned i = 1; i < count; i++)
        hints[i] = LLVMValueAsMetadata(kept[i]);
    hints[count] = LLVMMDNodeInContext2(context, &name, 1);
    list = LLVMMDNodeInContext2(context, hints, count + 1);
    LLVMMetadataReplaceAllUsesWith(hints[0], list);
    LLVMSetMetadata(branch, kind, LLVMMetadataAsValue(context, list));
}

static void judge(LLVMBasicBlockRef *blocks, guint count)
{
    g_autoptr(GHashTable) members = g_hash_table_new(NULL, NULL);
    struct loop loop = {.blocks = members, .header = blocks[0]};

    for (guint i = 0; i < count; i++)
        g_hash_table_add(members, blocks[i]);
    for (guint i = 0; i < count; i++)
        survey(&loop, blocks[i]);
    if (!is_unrolled(&loop))
        add_hint(LLVMGetBasicBlockTerminator(blocks[count - 1]),
                 "llvm.loop.unroll.runtime.disable");
}

void loops_mark_rolled(LLVMValueRef kernel)
{
    g_autoptr(GPtrArray) order = lower_order(kernel);
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);

    for (guint last = 0; last < order->len; last++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(order->pdata[last]);

        g_hash_table_insert(passed, order->pdata[last], order->pdata + last);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            void **first =
                g_hash_table_lookup(passed, LLVMGetSuccessor(branch, i));

            if (first)
                judge((LLVMBasicBlockRef *)first,
                      (guint)(order->pdata + last + 1 - first));
        }
    }
}
