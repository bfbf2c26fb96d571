/* What price.c and price_routines.c share. */
#ifndef TRACES_PROFILE_PRICER_H
#define TRACES_PROFILE_PRICER_H

#include "traces/profile/compile.h"

#define MAX_LOGIC_INPUTS 3

/* The inputs of the one instruction that ends in a value. */
struct leaves {
    uint32_t values[2 * MAX_LOGIC_INPUTS];
    unsigned count;
};

struct pricer {
    struct code *code;
    struct code_use *uses;
    bool *is_wide;   /* by value: something needs its upper half */
    uint32_t *loops; /* by block: the first of its innermost loop, or 0 */
    struct code_op **divisions; /* by value: the latest by it */
    struct leaves *leaves;      /* by value */
    struct code_op **products;  /* by value: the latest with it as a factor */
    uint32_t block;
};

static inline uint64_t constant_of(const struct pricer *pricer, uint32_t value)
{
    return CODE_AT(pricer->code, value, value)->constant;
}

static inline void set(struct code_op *op, enum work_class class,
                       unsigned slots)
{
    op->class = class;
    op->slots = (uint8_t)slots;
}

void price_division(const struct pricer *pricer, struct code_op *op);
void price_real_division(const struct pricer *pricer, struct code_op *op);
void price_power(const struct pricer *pricer, struct code_op *op);

#endif
