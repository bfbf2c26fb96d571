#include "traces/profile/compute.h"

#include "traces/profile/builtins.h"

#include <math.h>

#define SOME(value)                                                            \
    FOR_LANES (i, mask)                                                        \
        out[i] = (value);                                                      \
    return

/* The plain loop is the one that compilers turn into vector instructions. */
#define EACH(value)                                                            \
    if (mask != ALL_LANES) {                                                   \
        SOME(value);                                                           \
    }                                                                          \
    for (unsigned i = 0; i < LANES; i++)                                       \
        out[i] = (value);                                                      \
    return

#define PARAMETERS                                                             \
    const struct code_op *op, uint64_t mask, uint64_t *restrict out,           \
        const uint64_t *restrict a, const uint64_t *restrict b,                \
        const uint64_t *restrict c

double compute_from_half(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 1023);
    double size = exponent == 31  ? (fraction > 0 ? NAN : INFINITY)
                  : exponent == 0 ? ldexp(fraction, -24)
                                  : ldexp(1024 + fraction, exponent - 25);

    return bits >> 15 ? -size : size;
}

uint64_t compute_to_half(double real)
{
    uint64_t sign = signbit(real) ? 0x8000 : 0;
    double size = fmin(fabs(real), 0x1p16);
    int exponent = MAX(ilogb(size), -14);

    if (isnan(real))
        return 0x7e00;
    /* The leading bit of the fraction carries into the exponent. */
    return sign + ((uint64_t)(exponent + 14) << 10) +
           (uint64_t)rint(ldexp(size, 10 - exponent));
}

static uint64_t divide(const struct code_op *op, uint64_t a, uint64_t b)
{
    int64_t divisor = compute_signed(b, op->bits);

    if (b == 0)
        return UINT64_MAX;
    if (!op->is_signed)
        return a / b;
    return divisor == -1 ? -a
                         : (uint64_t)(compute_signed(a, op->bits) / divisor);
}

static uint64_t funnel(uint64_t high, uint64_t low, uint64_t left,
                       unsigned bits)
{
    return left == bits ? low
           : left == 0  ? high
                        : high << left | low >> (bits - left);
}

static uint64_t reverse(uint64_t value, unsigned bits, unsigned piece_bits)
{
    uint64_t reversed = 0;

    for (unsigned at = 0; at < bits; at += piece_bits)
        reversed =
            reversed << piece_bits | (value >> at & code_mask(piece_bits));
    return reversed;
}

static uint64_t from_real(const struct code_op *op, double real)
{
    double limit =
        (double)(UINT64_C(1) << (op->bits - 1)) * (2 - op->is_signed);

    if (real >= limit)
        return code_mask(op->bits) >> op->is_signed;
    if (op->is_signed && !isnan(real))
        return (uint64_t)(int64_t)fmax(real, -limit);
    return real > 0 ? (uint64_t)real : 0;
}

/* By way of a double, a float would be rounded twice. */
static uint64_t to_real(const struct code_op *op, uint64_t value)
{
    int64_t number = compute_signed(value, op->input_bits);

    if (op->bits == 32)
        return compute_bits(op->is_signed ? (float)number : (float)value, 32);
    return compute_bits(op->is_signed ? (double)number : (double)value,
                        op->bits);
}

#define OUTCOME(x, y)                                                          \
    (((x) == (y)) * CODE_EQUAL | ((x) > (y)) * CODE_GREATER |                  \
     ((x) < (y)) * CODE_LESS)

static inline unsigned compare_reals(double x, double y)
{
    unsigned outcome = (unsigned)OUTCOME(x, y);

    return outcome ? outcome : CODE_UNORDERED;
}

/* Inlined for each size, which then costs no test. */
static inline __attribute__((always_inline)) void compute_reals(PARAMETERS,
                                                                unsigned bits)
{
#define REAL(operand) compute_real((operand)[i], bits)
    unsigned outcomes = op->detail;

    /* A double holds the product of two floats exactly. */
    if (op->action == CODE_REAL_FMA && bits == 64) {
        EACH(compute_bits(fma(REAL(a), REAL(b), REAL(c)), bits));
    }
    if (op->action == CODE_REAL_FMA) {
        EACH(compute_bits(REAL(a) * REAL(b) + REAL(c), bits));
    }
    if (op->action == CODE_REAL_ADD) {
        EACH(compute_bits(REAL(a) + REAL(b), bits));
    }
    if (op->action == CODE_REAL_MULTIPLY) {
        EACH(compute_bits(REAL(a) * REAL(b), bits));
    }
    if (op->action == CODE_REAL_SUBTRACT) {
        EACH(compute_bits(REAL(a) - REAL(b), bits));
    }
    if (op->action == CODE_REAL_DIVIDE) {
        EACH(compute_bits(REAL(a) / REAL(b), bits));
    }
    EACH((compare_reals(REAL(a), REAL(b)) & outcomes) != 0);
#undef REAL
}

static void compute_any_reals(PARAMETERS)
{
    if (op->input_bits == 32)
        compute_reals(op, mask, out, a, b, c, 32);
    else if (op->input_bits == 64)
        compute_reals(op, mask, out, a, b, c, 64);
    else
        compute_reals(op, mask, out, a, b, c, 16);
}

/* The actions that are too rare to deserve a loop of their own. */
static uint64_t compute_one(const struct code_op *op, uint64_t a, uint64_t b,
                            uint64_t c)
{
    unsigned bits = op->bits, from = op->input_bits;

    switch (op->action) {
    case CODE_DIVIDE:
        return divide(op, a, b);
    case CODE_REMAINDER:
        return a - divide(op, a, b) * b;
    case CODE_FUNNEL_LEFT:
        return funnel(a, b, c % bits, bits);
    case CODE_FUNNEL_RIGHT:
        return funnel(a, b, bits - c % bits, bits);
    case CODE_COUNT_ONES:
        return (uint64_t)__builtin_popcountll(a);
    case CODE_LEADING_ZEROS:
        return a ? bits - g_bit_storage(a) : bits;
    case CODE_TRAILING_ZEROS:
        return a ? (uint64_t)__builtin_ctzll(a) : bits;
    case CODE_REVERSE:
        return reverse(a, bits, op->detail);
    case CODE_REAL_RESIZE:
        return compute_bits(compute_real(a, from), bits);
    case CODE_TO_REAL:
        return to_real(op, a);
    case CODE_FROM_REAL:
        return from_real(op, compute_real(a, from));
    default:
        return builtins_apply(op, a, b);
    }
}

void compute(PARAMETERS)
{
    uint64_t keep = code_mask(op->bits), scale = op->constant;
    /* Flipping the sign bit makes signed numbers compare as unsigned ones. */
    uint64_t sign = (uint64_t)op->is_signed << (op->input_bits - 1);
    unsigned outcomes = op->detail, from = op->input_bits;

    switch (op->action) {
    case CODE_COPY:
        EACH(a[i] & keep);
    case CODE_EXTEND_SIGN:
        EACH(((a[i] ^ sign) - sign) & keep);
    case CODE_ADD:
        EACH((a[i] + b[i]) & keep);
    case CODE_SUBTRACT:
        EACH((a[i] - b[i]) & keep);
    case CODE_MULTIPLY:
        EACH((a[i] * b[i]) & keep);
    case CODE_AND:
        EACH(a[i] & b[i]);
    case CODE_OR:
        EACH(a[i] | b[i]);
    case CODE_XOR:
        EACH(a[i] ^ b[i]);
    case CODE_SHIFT_LEFT:
        EACH(a[i] << (b[i] & 63) & keep);
    case CODE_SHIFT_RIGHT:
        EACH(sign ? (uint64_t)(compute_signed(a[i], from) >> (b[i] & 63)) & keep
                  : a[i] >> (b[i] & 63));
    case CODE_MIN:
        EACH((a[i] ^ sign) < (b[i] ^ sign) ? a[i] : b[i]);
    case CODE_MAX:
        EACH((a[i] ^ sign) > (b[i] ^ sign) ? a[i] : b[i]);
    case CODE_COMPARE:
        EACH(((unsigned)OUTCOME(a[i] ^ sign, b[i] ^ sign) & outcomes) != 0);
    case CODE_SELECT:
        EACH((b[i] & -a[i]) | (c[i] & (a[i] - 1)));
    case CODE_INDEX:
        EACH(a[i] + ((b[i] ^ sign) - sign) * scale);
    case CODE_REAL_ADD:
    case CODE_REAL_SUBTRACT:
    case CODE_REAL_MULTIPLY:
    case CODE_REAL_DIVIDE:
    case CODE_REAL_FMA:
    case CODE_REAL_COMPARE:
        compute_any_reals(op, mask, out, a, b, c);
        return;
    default:
        SOME(compute_one(op, a[i], b[i], c[i]) & keep);
    }
}
