/* The steps from a program's bitcode to code that the machine can run. */
#ifndef TRACES_PROFILE_COMPILE_H
#define TRACES_PROFILE_COMPILE_H

#include "traces/profile/code.h"

/* All the steps below, in order. `modules` is what clang_compile returns. */
struct code *compile_kernel(const GPtrArray *modules, const char *name,
                            bool is_relaxed, GError **error);

/* offsets.c: lets accesses add small constants themselves. */
void offsets_fold(struct code *code);

/* halves.c: says, by value, whether its upper half is used. The caller frees
 * the array. */
bool *halves_find_wide(const struct code *code);

/* price.c: says which instructions each op would be. */
void price_code(struct code *code);

/* predicate.c: does without the branches around short stretches. */
void predicate_code(struct code *code);

/* varying.c: says, by value, whether each work-item has its own. The caller
 * frees the array. */
bool *varying_find(const struct code *code, bool do_joins_vary);

/* overheads.c: counts the instructions that no op stands for. */
void overheads_count(struct code *code);

/* flow.c: finds which parameters are read, written, and steer the kernel's
 * branches and addresses. Returns, by value, the objects that it may point
 * into. The caller frees the array. */
uint64_t *flow_analyse(struct code *code);

/* The last bit stands for all later objects too. */
static inline uint64_t flow_bit(uint64_t object)
{
    return UINT64_C(1) << MIN(object, 63);
}

static inline uint64_t flow_targets(const uint64_t *origins,
                                    const struct code_op *op)
{
    return origins[op->inputs[0]] ? origins[op->inputs[0]] : UINT64_MAX;
}

/* schedule.c: orders each block to hide latency, and estimates the registers.
 */
void schedule_code(struct code *code, const uint64_t *origins);

/* operands.c: counts the registers that each block reads. */
void operands_count(struct code *code);

/* slots.c: gives each value a place in the machine. */
void slots_assign(struct code *code);

#endif
