/* The arithmetic of a kernel, done for many work-items at once. */
#ifndef TRACES_PROFILE_COMPUTE_H
#define TRACES_PROFILE_COMPUTE_H

#include "traces/profile/code.h"

#include <string.h>

#define LANES 64
#define ALL_LANES UINT64_MAX

#define FOR_LANES(lane, mask)                                                  \
    for (uint64_t rest_ = (mask), lane;                                        \
         rest_ && (lane = (uint64_t)__builtin_ctzll(rest_), true);             \
         rest_ &= rest_ - 1)

/* Each lane holds the bits of one scalar, with zeros above them. */
typedef uint64_t lanes[LANES];

/* For an action before CODE_ID. It never traps. `out` is none of the inputs. */
void compute(const struct code_op *op, uint64_t mask, uint64_t *restrict out,
             const uint64_t *restrict a, const uint64_t *restrict b,
             const uint64_t *restrict c);

double compute_from_half(uint64_t bits);
uint64_t compute_to_half(double real);

static inline int64_t compute_signed(uint64_t value, unsigned bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline double compute_real(uint64_t value, unsigned bits)
{
    uint32_t word = (uint32_t)value;
    double wide;
    float narrow;

    memcpy(&wide, &value, sizeof wide);
    memcpy(&narrow, &word, sizeof narrow);
    return bits == 32 ? narrow : bits == 64 ? wide : compute_from_half(value);
}

static inline uint64_t compute_bits(double real, unsigned bits)
{
    float narrow = (float)real;
    uint64_t value;
    uint32_t word;

    memcpy(&value, &real, sizeof value);
    memcpy(&word, &narrow, sizeof word);
    return bits == 32 ? word : bits == 64 ? value : compute_to_half(real);
}

#endif
