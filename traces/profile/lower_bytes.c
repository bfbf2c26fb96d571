/* Lowers memcpy, memmove and memset, and the moves of parts of vectors. */
#include "traces/profile/lowering.h"

#define MAX_UNROLLED_BYTES (1 << 16)

struct transfer {
    struct access to, from;
    uint32_t fill; /* a byte, or TRACE_NONE to copy */
    LLVMValueRef call;
};

static struct access access_argument(struct lowering *lowering,
                                     LLVMValueRef call, unsigned index)
{
    LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(
        call, index + 1, optimise_attribute("align"));

    return lower_access(lowering, LLVMGetOperand(call, index),
                        alignment ? LLVMGetEnumAttributeValue(alignment) : 1);
}

static void move_at_once(struct lowering *lowering, struct transfer transfer,
                         uint64_t bytes)
{
    LLVMTypeRef type = lower_bytes_type(
        transfer.call, bytes, transfer.to.alignment | transfer.from.alignment);
    struct parts parts;

    if (transfer.fill == TRACE_NONE) {
        parts = lower_load(lowering, transfer.from, type);
    } else {
        uint32_t word =
            lower_simple(lowering, CODE_MULTIPLY,
                         LLVMGetIntTypeWidth(LLVMGetElementType(type)),
                         transfer.fill, code_fix(lowering->code, 0x01010101));

        parts = lower_new_parts(lowering, LLVMGetArrayLength(type));
        for (guint i = 0; i < parts.count; i++)
            parts.values[i] = word;
    }
    lower_store(lowering, transfer.to, type, parts);
}

/* Ends the block by going to `loop` with `count` set to `next`, or past it once
 * that is `size`. */
static void go_on(struct lowering *lowering, uint32_t loop, uint32_t count,
                  uint32_t next, uint32_t size)
{
    uint32_t is_short = lower_compare(lowering, &(struct code_op){.bits = 64},
                                      CODE_LESS, next, size);
    struct code_block *block = lower_end_block(lowering, CODE_BRANCH, is_short);

    block->edges[0].block = loop;
    block->edges[1].block = loop + 1;
    g_array_append_vals(block->edges[0].copies,
                        &(struct code_copy){count, next}, 1);
    lowering->block = code_add_block(lowering->code);
}

static void move_in_loop(struct lowering *lowering, struct transfer transfer,
                         uint32_t size)
{
    struct code *code = lowering->code;
    uint32_t loop = code->blocks->len, next, offset;
    uint32_t count =
        code_add_value(code, (struct code_value){CODE_JOINED, .bits = 64});
    /* Then a copy that overlaps reads each byte before it overwrites it. */
    uint32_t goes_down =
        lower_compare(lowering, &(struct code_op){.bits = 64}, CODE_GREATER,
                      transfer.to.address, transfer.from.address);

    go_on(lowering, loop, count, CODE_ZERO, size);
    next = lower_simple(lowering, CODE_ADD, 64, count, code_fix(code, 1));
    offset = lower_select(lowering, 64, goes_down,
                          lower_simple(lowering, CODE_SUBTRACT, 64, size, next),
                          count);
    transfer.to.address =
        lower_simple(lowering, CODE_ADD, 64, transfer.to.address, offset);
    transfer.from.address =
        lower_simple(lowering, CODE_ADD, 64, transfer.from.address, offset);
    move_at_once(lowering, transfer, 1);
    go_on(lowering, loop, count, next, size);
}

void lower_bytes(struct lowering *lowering, LLVMValueRef call, bool copies)
{
    uint32_t size = *OPERAND(lowering, call, 2).values;
    uint64_t bytes = CODE_AT(lowering->code, value, size)->constant;
    struct transfer transfer = {
        access_argument(lowering, call, 0),
        access_argument(lowering, call, copies),
        copies ? TRACE_NONE : *OPERAND(lowering, call, 1).values, call};

    if (code_is_fixed(lowering->code, size) && bytes <= MAX_UNROLLED_BYTES)
        move_at_once(lowering, transfer, bytes);
    else
        move_in_loop(lowering, transfer, size);
}

/* From LLVM 22, accesses with gaps between them become one, with a constant
 * mask. Each run of elements is moved by itself here. */
struct parts lower_masked_move(struct lowering *lowering, LLVMValueRef call,
                               bool stores)
{
    struct access whole = access_argument(lowering, call, stores);
    struct parts mask = OPERAND(lowering, call, 1U + stores);
    LLVMValueRef vector = LLVMGetOperand(call, stores ? 0 : 2);
    LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(vector));
    struct parts parts = lower_new_parts(lowering, mask.count);
    uint32_t one = code_fix(lowering->code, 1);

    memcpy(parts.values, lower_value(lowering, vector).values,
           parts.count * sizeof *parts.values);
    for (guint first = 0, end = 0; first < mask.count; first = ++end) {
        uint64_t skipped = first * LLVMABISizeOfType(lowering->layout, element);
        struct access run = whole;
        LLVMTypeRef type;

        while (end < mask.count && mask.values[end] == one)
            end++;
        if (end < mask.count && mask.values[end] != CODE_ZERO)
            lower_fail(lowering, "the profiler cannot run a varying mask");
        type = LLVMArrayType(element, end - first);
        run.alignment |= skipped;
        if (skipped)
            run.address = lower_simple(lowering, CODE_ADD, 64, whole.address,
                                       code_fix(lowering->code, skipped));
        if (stores)
            lower_store(lowering, run, type,
                        (struct parts){end - first, parts.values + first});
        else
            memcpy(parts.values + first, lower_load(lowering, run, type).values,
                   (end - first) * sizeof *parts.values);
    }
    return parts;
}
