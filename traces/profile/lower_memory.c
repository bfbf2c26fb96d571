/* Lowers variables, parameters, addresses, loads and stores. */
#include "traces/profile/compute.h"
#include "traces/profile/lowering.h"

#define WIDEST_BYTES 16

/* NOLINTBEGIN(misc-no-recursion): a variable's value may point to another. */

enum code_space lower_space_of(LLVMValueRef pointer)
{
    /* The numbers of the NVPTX target. */
    switch (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer))) {
    case 1:
        return CODE_GLOBAL;
    case 3:
        return CODE_LOCAL;
    case 4:
        return CODE_CONSTANT;
    default:
        return CODE_PRIVATE;
    }
}

struct access lower_access(struct lowering *lowering, LLVMValueRef pointer,
                           uint64_t alignment)
{
    return (struct access){*lower_value(lowering, pointer).values,
                           lower_space_of(pointer), MAX(1, alignment), false};
}

/* How many fields from `first` on one instruction can move. */
static guint count_together(const GArray *fields, guint first,
                            uint64_t alignment)
{
    const struct field *field = &g_array_index(fields, struct field, first);
    uint64_t known = field->offset_bytes | alignment | WIDEST_BYTES;
    guint count = 1;

    while (field->bits % 8 == 0 && first + count < fields->len &&
           field[count].bits == field->bits &&
           field[count].offset_bytes ==
               field->offset_bytes + count * field->bits / 8 &&
           (count + 1) * field->bits / 8 <= (known & -known))
        count++;
    return 1U << (g_bit_storage(count) - 1);
}

/* Small elements travel in words of 32 bits. */
static struct code_op plan_move(enum code_action action, struct access access,
                                const struct field *field, guint count)
{
    unsigned bits = MAX(field->bits, MIN(32, count * field->bits));

    return (struct code_op){.action = action,
                            .space = access.space,
                            .is_volatile = access.is_volatile,
                            .bits = (uint8_t)bits,
                            .output_count =
                                (uint8_t)(count * field->bits / bits),
                            .input_count = 1,
                            .inputs = {access.address},
                            .constant = field->offset_bytes};
}

struct parts lower_load(struct lowering *lowering, struct access access,
                        LLVMTypeRef type)
{
    const GArray *fields = lower_fields(lowering, type);
    struct parts parts = lower_new_parts(lowering, fields->len);

    for (guint i = 0, count; i < fields->len; i += count) {
        const struct field *field = &g_array_index(fields, struct field, i);
        struct code_op op;

        count = count_together(fields, i, access.alignment);
        op = plan_move(CODE_LOAD, access, field, count);
        lower_emit(lowering, &op);
        memcpy(parts.values + i,
               lower_repack(lowering,
                            (struct parts){op.output_count, op.outputs},
                            op.bits, field->bits, count)
                   .values,
               count * sizeof *parts.values);
    }
    return parts;
}

void lower_store(struct lowering *lowering, struct access access,
                 LLVMTypeRef type, struct parts parts)
{
    const GArray *fields = lower_fields(lowering, type);

    for (guint i = 0, count; i < MIN(fields->len, parts.count); i += count) {
        const struct field *field = &g_array_index(fields, struct field, i);
        struct code_op op;
        struct parts words;

        count = count_together(fields, i, access.alignment);
        op = plan_move(CODE_STORE, access, field, count);
        words = lower_repack(lowering, (struct parts){count, parts.values + i},
                             field->bits, op.bits, op.output_count);
        for (guint j = 0; j < words.count; j++)
            op.inputs[op.input_count++] = words.values[j];
        op.output_count = 0;
        lower_emit(lowering, &op);
    }
}

LLVMTypeRef lower_bytes_type(LLVMValueRef beside, uint64_t bytes,
                             uint64_t alignment)
{
    uint64_t known = bytes | MAX(1, alignment) | 4;
    unsigned word_bytes = (unsigned)(known & -known);

    return LLVMArrayType(
        LLVMIntTypeInContext(LLVMGetTypeContext(LLVMTypeOf(beside)),
                             8 * word_bytes),
        (unsigned)(bytes / word_bytes));
}

/* The constant part comes last, where a load or a store can take it over. */
struct parts lower_address(struct lowering *lowering, LLVMValueRef user)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(user);
    uint32_t address = *OPERAND(lowering, user, 0).values;
    uint64_t offset_bytes = 0;

    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(user); i++) {
        uint32_t index = *OPERAND(lowering, user, i).values;
        unsigned bits = lower_bits_of(lowering, LLVMGetOperand(user, i));
        uint64_t number = (uint64_t)compute_signed(
            CODE_AT(lowering->code, value, index)->constant, bits);
        uint64_t scale;

        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            offset_bytes +=
                LLVMOffsetOfElement(lowering->layout, type, (unsigned)number);
            type = LLVMStructGetTypeAtIndex(type, (unsigned)number);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        scale = LLVMABISizeOfType(lowering->layout, type);
        if (code_is_fixed(lowering->code, index))
            offset_bytes += number * scale;
        else
            address = lower_emit(
                lowering, &(struct code_op){.action = CODE_INDEX,
                                            .space = lower_space_of(user),
                                            .is_signed = true,
                                            .bits = 64,
                                            .input_bits = (uint8_t)bits,
                                            .input_count = 2,
                                            .inputs = {address, index},
                                            .constant = scale});
    }
    if (offset_bytes)
        address = lower_emit(
            lowering,
            &(struct code_op){
                .action = CODE_ADD,
                .space = lower_space_of(user),
                .bits = 64,
                .input_count = 2,
                .inputs = {address, code_fix(lowering->code, offset_bytes)}});
    return lower_single(lowering, address);
}

uint32_t lower_private(struct lowering *lowering, LLVMTypeRef type)
{
    struct code_object *frame =
        CODE_AT(lowering->code, object, CODE_PRIVATE_OBJECT);
    uint64_t offset_bytes = frame->bytes;

    frame->bytes +=
        (LLVMABISizeOfType(lowering->layout, type) + WIDEST_BYTES - 1) /
        WIDEST_BYTES * WIDEST_BYTES;
    return code_fix(lowering->code,
                    CODE_POINTER(CODE_PRIVATE_OBJECT) + offset_bytes);
}

static uint32_t add_object(struct code *code, enum code_space space,
                           uint64_t bytes)
{
    struct code_object object = {space, bytes, NULL};

    return g_array_append_val(code->objects, object)->len - 1;
}

uint32_t lower_variable(struct lowering *lowering, LLVMValueRef variable)
{
    struct code *code = lowering->code;
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    LLVMValueRef initial = LLVMGetInitializer(variable);
    uint64_t bytes = LLVMABISizeOfType(lowering->layout, type);
    uint32_t object = add_object(code, lower_space_of(variable), bytes);
    uint32_t pointer = code_fix(code, CODE_POINTER(object));

    lower_bind(lowering, variable, lower_single(lowering, pointer));
    if (initial && !LLVMIsUndef(initial) && !LLVMIsNull(initial)) {
        const GArray *fields = lower_fields(lowering, type);
        struct parts parts = lower_value(lowering, initial);
        char *contents = g_malloc0(bytes);

        for (guint i = 0; i < parts.count; i++) {
            struct field field = g_array_index(fields, struct field, i);

            memcpy(contents + field.offset_bytes,
                   &CODE_AT(code, value, parts.values[i])->constant,
                   (field.bits + 7) / 8);
        }
        CODE_AT(code, object, object)->contents = contents;
    }
    return pointer;
}

/* NOLINTEND(misc-no-recursion) */

static LLVMAttributeRef attribute_of(LLVMValueRef kernel, unsigned param,
                                     const char *name)
{
    return LLVMGetEnumAttributeAtIndex(kernel, param + 1,
                                       optimise_attribute(name));
}

/* A structure stays in constant memory unless the kernel changes it. */
static uint32_t lower_struct(struct lowering *lowering, LLVMValueRef kernel,
                             unsigned index, uint32_t object)
{
    LLVMTypeRef type =
        LLVMGetTypeAttributeValue(attribute_of(kernel, index, "byval"));
    struct access access = {code_fix(lowering->code, CODE_POINTER(object)),
                            CODE_CONSTANT, WIDEST_BYTES, false};
    struct parts parts;

    if (attribute_of(kernel, index, "readonly"))
        return access.address;
    type = lower_bytes_type(kernel, LLVMABISizeOfType(lowering->layout, type),
                            WIDEST_BYTES);
    parts = lower_load(lowering, access, type);
    access.address = lower_private(lowering, type);
    access.space = CODE_PRIVATE;
    lower_store(lowering, access, type, parts);
    return access.address;
}

void lower_params(struct lowering *lowering, LLVMValueRef kernel)
{
    struct code *code = lowering->code;

    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMValueRef value = LLVMGetParam(kernel, i);
        const GArray *fields = lower_fields(lowering, LLVMTypeOf(value));
        struct parts parts = lower_new_parts(lowering, fields->len);
        struct code_param param = {
            .is_restricted = attribute_of(kernel, i, "noalias") != NULL,
            .is_struct = attribute_of(kernel, i, "byval") != NULL};

        if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind) {
            param.space =
                param.is_struct ? CODE_CONSTANT : lower_space_of(value);
            param.object = add_object(code, param.space, 0);
        }
        for (guint j = 0; j < parts.count; j++) {
            struct field field = g_array_index(fields, struct field, j);

            parts.values[j] =
                param.is_struct
                    ? lower_struct(lowering, kernel, i, param.object)
                    : code_add_value(
                          code, (struct code_value){CODE_ARGUMENT, field.bits,
                                                    i, field.offset_bytes, 0});
        }
        g_array_append_val(code->params, param);
        lower_bind(lowering, value, parts);
    }
}
