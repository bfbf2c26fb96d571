/* Steps that ask as much of two parts of a unit as each can do in a cycle or a
 * few. All that is read is 0. */

#define STEPS 16
#define ROW 64 /* words */

/* Each load is of another row, and an fma adds it to the chain. */
#define MIX(name, locals, wides, fmas, sines, wide_fmas)                       \
    KERNEL(name)                                                               \
    {                                                                          \
        local float shared[ROW * (2 * STEPS + 1)];                             \
        volatile local float *near = shared + MEMBER % WARP;                   \
        global float4 *far = (global float4 *)notes + MEMBER % WARP;           \
        float x = MEMBER, side = MEMBER;                                       \
        WIDE wide = MEMBER;                                                    \
                                                                               \
        for (uint i = MEMBER; i < ROW * (2 * STEPS + 1); i += MEMBERS)         \
            shared[i] = zero;                                                  \
        barrier(CLK_LOCAL_MEM_FENCE);                                          \
        EACH_TRIP {                                                            \
            UNROLLED(step, STEPS) {                                            \
                UNROLLED(i, locals) x = fma(x, 0.5f, near[ROW * (2 * step + i)]); \
                UNROLLED(i, wides) {                                           \
                    float4 v = far[WARP * step];                               \
                                                                               \
                    x = x + v.x + v.y + v.z + v.w;                             \
                }                                                              \
                UNROLLED(i, fmas) x = fma(x, x, 0.125f);                       \
                UNROLLED(i, sines) side = native_sin(side);                    \
                UNROLLED(i, wide_fmas) wide = fma(wide, wide, (WIDE)0.125f);   \
            }                                                                  \
            far += zero;                                                       \
        }                                                                      \
        KEEP(as_uint(x + side + (float)wide));                                 \
    }

#ifdef cl_khr_fp64
#define WIDE double
#else
#define WIDE float
#endif

MIX(local_alone, 1, 0, 0, 0, 0)
MIX(local_fma, 1, 0, 2, 0, 0)
MIX(local_sine, 2, 0, 0, 1, 0)
MIX(local_fp64, 2, 0, 0, 0, 4)
MIX(l1_alone, 0, 1, 0, 0, 0)
MIX(l1_fma, 0, 1, 11, 0, 0)
MIX(l1_sine, 0, 1, 0, 2, 0)
MIX(l1_fp64, 0, 1, 0, 0, 8)
MIX(sine_fma, 0, 0, 6, 1, 0)
MIX(fp64_fma, 0, 0, 2, 0, 2)

KERNEL(fma_chain)
{
    float x = MEMBER;

    EACH_TRIP UNROLLED(step, STEPS) x = fma(x, x, 0.125f);
    KEEP(as_uint(x));
}

KERNEL(local_chain)
{
    local uint ring[WARP];
    uint at = MEMBER % WARP;

    if (MEMBER < WARP)
        ring[MEMBER] = MEMBER + zero;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_TRIP UNROLLED(step, STEPS) at = ring[at];
    KEEP(at);
}
