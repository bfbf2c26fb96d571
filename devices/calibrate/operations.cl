/* One dependent chain in each work-item, so one warp shows the latency and a
 * full unit the throughput. In an expression, x is the latest result and y the
 * one before, so that neither can be hoisted; k is a constant of the lane, and
 * `side` carries a second chain. */

/* Glue makes the next argument wait for the result but stay in its range. */
#define GLUE_none(result) (result)
#define GLUE_fma(result) fma(result, tiny, k)
#define GLUE_logic(result) ((result) & zero ^ k)

#ifdef cl_khr_fp64
typedef double widest;
#else
typedef float widest;
#endif

#define BETWEEN(low, high, seed)                                               \
    mix((float)(low), (float)(high), hash(seed) * 0x1p-32f)

#define STEP(type, glue, expression, latest, earlier, fixed)                   \
    {                                                                          \
        type x = latest, y = earlier, k = fixed;                               \
        earlier = glue((type)(expression));                             \
    }

#define OPERATION(name, type, glue, steps, low, high, expression)              \
    KERNEL(name)                                                               \
    {                                                                          \
        type first = BETWEEN(low, high, 2 * ITEM + 1);                         \
        type second = BETWEEN(low, high, 2 * ITEM + 2);                        \
        type even = first, odd = second, tiny = 0x1p-100f;                 \
        widest side = zero;                                                    \
                                                                               \
        EACH_TRIP UNROLLED(i, steps / 2) {                                     \
            STEP(type, glue, expression, even, odd, second)                    \
            STEP(type, glue, expression, odd, even, first)                     \
        }                                                                      \
        KEEP(as_uint((float)even + (float)odd + (float)side));                 \
    }

/* Up to 31 times. A loop would be unrolled before its count is known. */
#define REPEAT(count, step) UNROLLED(i, 31) if (i < count) step

/* These read few registers, so that mixes show pipes and not register ports. */
float fmas(float x, uint count)
{
    REPEAT(count, x = fma(x, x, 0.25f));
    return x;
}

float with_logic(float x, float y)
{
    return as_float(as_uint(x) ^ as_uint(y));
}

float with_imad(float x)
{
    return as_float(as_uint(x) * as_uint(x) + 3);
}

/* A loop cannot be predicated, so this needs a real branch. */
float guarded_loop(float x, float k, bool condition)
{
    if (condition) {
        do
            x = fma(x, x, k);
        while (x < k);
    }
    return x;
}

/* The condition hangs on x, or it would be moved out of the loop. The two
 * sides differ in kind, or they would be merged. */
float if_else(float x, uint zero, uint choice, uint count)
{
    if (as_uint(x) & zero ^ choice & 1)
        return fmas(x, count);
    REPEAT(count, x *= x);
    return x;
}
