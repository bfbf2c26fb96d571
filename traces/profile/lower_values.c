/* Types, constants, and the ops that make new values. */
#include "traces/profile/compute.h"
#include "traces/profile/lowering.h"

#define MAX_FIELDS (1 << 22)

void lower_fail(struct lowering *lowering, const char *format, ...)
{
    va_list values;

    if (lowering->error)
        return;
    va_start(values, format);
    lowering->error =
        g_error_new_valist(CPSIM_ERROR, CPSIM_ERROR_FAILED, format, values);
    va_end(values);
}

/* NOLINTNEXTLINE(misc-no-recursion): types nest. */
static void add_fields(struct lowering *lowering, GArray *fields,
                       LLVMTypeRef type, uint64_t offset_bytes)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    LLVMTargetDataRef layout = lowering->layout;

    if (kind == LLVMStructTypeKind) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            add_fields(lowering, fields, LLVMStructGetTypeAtIndex(type, i),
                       offset_bytes + LLVMOffsetOfElement(layout, type, i));
    } else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        LLVMTypeRef element = LLVMGetElementType(type);
        unsigned count = kind == LLVMArrayTypeKind ? LLVMGetArrayLength(type)
                                                   : LLVMGetVectorSize(type);

        for (unsigned i = 0; i < count && fields->len < MAX_FIELDS; i++)
            add_fields(lowering, fields, element,
                       offset_bytes + i * LLVMABISizeOfType(layout, element));
    } else if (kind != LLVMVoidTypeKind) {
        uint64_t bits = LLVMSizeOfTypeInBits(layout, type);

        for (uint64_t at = 0; at < bits; at += 64) {
            struct field field = {offset_bytes + at / 8,
                                  (unsigned)MIN(64, bits - at)};

            g_array_append_val(fields, field);
        }
    }
}

const GArray *lower_fields(struct lowering *lowering, LLVMTypeRef type)
{
    GArray *fields = g_hash_table_lookup(lowering->fields, type);

    if (fields)
        return fields;
    fields = g_array_new(FALSE, FALSE, sizeof(struct field));
    add_fields(lowering, fields, type, 0);
    if (fields->len >= MAX_FIELDS)
        lower_fail(lowering, "a variable is over the limit of %d numbers",
                   MAX_FIELDS);
    g_hash_table_insert(lowering->fields, type, fields);
    return fields;
}

unsigned lower_bits_of(struct lowering *lowering, LLVMValueRef value)
{
    const GArray *fields = lower_fields(lowering, LLVMTypeOf(value));

    return fields->len ? g_array_index(fields, struct field, 0).bits : 64;
}

struct parts lower_new_parts(struct lowering *lowering, guint count)
{
    struct parts parts = {count, g_new0(uint32_t, count + 1)};

    g_ptr_array_add(lowering->owned, parts.values);
    return parts;
}

struct parts lower_single(struct lowering *lowering, uint32_t value)
{
    struct parts parts = lower_new_parts(lowering, 1);

    *parts.values = value;
    return parts;
}

void lower_bind(struct lowering *lowering, LLVMValueRef value,
                struct parts parts)
{
    g_hash_table_insert(lowering->parts, value,
                        g_memdup2(&parts, sizeof parts));
}

/* A builder works an operation on constants out at once. */
static uint64_t word_of(LLVMValueRef integer, unsigned index)
{
    LLVMTypeRef type = LLVMTypeOf(integer);
    LLVMContextRef context = LLVMGetTypeContext(type);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMValueRef word = LLVMBuildIntCast2(
        builder,
        LLVMBuildLShr(builder, integer,
                      LLVMConstInt(type, UINT64_C(64) * index, false), ""),
        LLVMInt64TypeInContext(context), false, "");

    LLVMDisposeBuilder(builder);
    return LLVMConstIntGetZExtValue(word);
}

static uint64_t bits_of_real(struct lowering *lowering, LLVMValueRef value)
{
    return compute_bits(LLVMConstRealGetDouble(value, &(LLVMBool){0}),
                        lower_bits_of(lowering, value));
}

/* NOLINTNEXTLINE(misc-no-recursion): constants nest. */
static struct parts find_parts(struct lowering *lowering, LLVMValueRef value)
{
    const GArray *fields = lower_fields(lowering, LLVMTypeOf(value));
    struct parts parts = lower_new_parts(lowering, fields->len);
    LLVMValueRef element;

    if (LLVMIsAPHINode(value)) {
        for (guint i = 0; i < parts.count; i++)
            parts.values[i] = code_add_value(
                lowering->code,
                (struct code_value){
                    CODE_JOINED,
                    .bits = g_array_index(fields, struct field, i).bits});
    } else if (LLVMIsAGlobalVariable(value)) {
        *parts.values = lower_variable(lowering, value);
    } else if (LLVMIsAConstantExpr(value)) {
        return lower_operation(lowering, value, LLVMGetConstOpcode(value));
    } else if (LLVMIsAConstantInt(value)) {
        for (guint i = 0; i < parts.count; i++)
            parts.values[i] = code_fix(lowering->code, word_of(value, i));
    } else if (LLVMIsAConstantFP(value)) {
        *parts.values = code_fix(lowering->code, bits_of_real(lowering, value));
    } else if (!LLVMIsAConstant(value) || LLVMIsAGlobalValue(value)) {
        lower_fail(lowering, "the profiler cannot run a pointer to a function");
    } else if (!LLVMIsUndef(value) && !LLVMIsNull(value)) {
        for (unsigned i = 0, at = 0;
             at < parts.count && (element = LLVMGetAggregateElement(value, i));
             i++) {
            struct parts inner = lower_value(lowering, element);

            for (guint j = 0; j < inner.count && at < parts.count; j++)
                parts.values[at++] = inner.values[j];
        }
    }
    return parts;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
struct parts lower_value(struct lowering *lowering, LLVMValueRef value)
{
    const struct parts *known = g_hash_table_lookup(lowering->parts, value);
    struct parts parts = known ? *known : find_parts(lowering, value);

    if (!known)
        lower_bind(lowering, value, parts);
    return parts;
}

static bool folds(const struct code *code, const struct code_op *op)
{
    for (unsigned i = 0; i < op->input_count; i++)
        if (!code_is_fixed(code, op->inputs[i]))
            return false;
    return op->action < CODE_ID;
}

uint32_t lower_emit(struct lowering *lowering, struct code_op *op)
{
    struct code *code = lowering->code;

    op->input_bits = op->input_bits ? op->input_bits : op->bits;
    op->output_count |= op->action < CODE_LOAD;
    op->place = lowering->place;
    if (folds(code, op)) {
        uint64_t result = 0;

        compute(op, 1, &result, &CODE_AT(code, value, op->inputs[0])->constant,
                &CODE_AT(code, value, op->inputs[1])->constant,
                &CODE_AT(code, value, op->inputs[2])->constant);
        return *op->outputs = code_fix(code, result);
    }
    for (unsigned i = 0; i < op->output_count; i++)
        op->outputs[i] =
            code_add_value(code, (struct code_value){.bits = op->bits});
    g_array_append_vals(CODE_AT(code, block, lowering->block)->ops, op, 1);
    return *op->outputs;
}

uint32_t lower_simple(struct lowering *lowering, enum code_action action,
                      unsigned bits, uint32_t a, uint32_t b)
{
    return lower_emit(
        lowering, &(struct code_op){.action = action,
                                    .bits = (uint8_t)bits,
                                    .input_count = action == CODE_COPY ? 1 : 2,
                                    .inputs = {a, b}});
}

uint32_t lower_select(struct lowering *lowering, unsigned bits,
                      uint32_t condition, uint32_t chosen, uint32_t other)
{
    if (code_is_fixed(lowering->code, condition))
        return condition == CODE_ZERO ? other : chosen;
    return lower_emit(lowering,
                      &(struct code_op){.action = CODE_SELECT,
                                        .bits = (uint8_t)bits,
                                        .input_count = 3,
                                        .inputs = {condition, chosen, other}});
}

uint32_t lower_gather(struct lowering *lowering, struct parts parts,
                      unsigned from_bits, unsigned to_bits, uint64_t at)
{
    uint32_t result = CODE_ZERO;

    for (unsigned done = 0;
         done < to_bits && (at + done) / from_bits < parts.count;) {
        uint32_t piece = parts.values[(at + done) / from_bits];
        unsigned skipped = (unsigned)((at + done) % from_bits);

        if (skipped)
            piece = lower_simple(lowering, CODE_SHIFT_RIGHT, from_bits, piece,
                                 code_fix(lowering->code, skipped));
        if (done)
            piece = lower_simple(lowering, CODE_OR, to_bits, result,
                                 lower_simple(lowering, CODE_SHIFT_LEFT,
                                              to_bits, piece,
                                              code_fix(lowering->code, done)));
        else if (from_bits - skipped > to_bits)
            piece =
                lower_simple(lowering, CODE_COPY, to_bits, piece, CODE_ZERO);
        result = piece;
        done += from_bits - skipped;
    }
    return result;
}

struct parts lower_repack(struct lowering *lowering, struct parts parts,
                          unsigned from_bits, unsigned to_bits, guint count)
{
    struct parts packed = lower_new_parts(lowering, count);

    for (guint i = 0; i < count; i++)
        packed.values[i] = lower_gather(lowering, parts, from_bits, to_bits,
                                        (uint64_t)i * to_bits);
    return packed;
}
