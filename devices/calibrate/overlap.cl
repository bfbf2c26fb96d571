/* Steps that ask as much of several parts of a unit as each can do in the same
 * time. All that is read is 0. */

#ifdef cl_khr_fp64
#define WIDE double
#else
#define WIDE float
#endif

#define MIX(name, logics, doubles, sines, locals, vectors, fmas)               \
    KERNEL(name)                                                               \
    {                                                                          \
        local float shared[WARP * 4 * STEPS];                                  \
        volatile local float *near = shared + MEMBER % WARP;                   \
        global float4 *far = (global float4 *)notes + MEMBER % WARP;           \
        float x = MEMBER, sum = 0, angle = MEMBER;                             \
        uint bits = MEMBER;                                                    \
        WIDE wide = MEMBER;                                                    \
                                                                               \
        for (uint i = MEMBER; i < WARP * 4 * STEPS; i += MEMBERS)              \
            shared[i] = zero;                                                  \
        barrier(CLK_LOCAL_MEM_FENCE);                                          \
        EACH_TRIP {                                                            \
            UNROLLED(step, STEPS) {                                            \
                UNROLLED(i, locals) sum += near[WARP * (4 * step + i)];        \
                UNROLLED(i, vectors) {                                         \
                    float4 v = far[WARP * step];                               \
                                                                               \
                    sum = sum + v.x + v.y + v.z + v.w;                         \
                }                                                              \
                UNROLLED(i, logics) bits >>= zero;                             \
                UNROLLED(i, doubles) wide = fma(wide, wide, (WIDE)0.125f);     \
                UNROLLED(i, sines) angle = native_sin(angle);                  \
                UNROLLED(i, fmas) x = fma(x, x, 0.125f);                       \
            }                                                                  \
            far += zero;                                                       \
        }                                                                      \
        KEEP(as_uint(x + sum + angle + (float)wide) ^ bits);                   \
    }

KERNEL(fma_chain)
{
    float x = MEMBER;

    EACH_TRIP UNROLLED(i, ACCESSES) x = fma(x, x, 0.125f);
    KEEP(as_uint(x));
}

KERNEL(local_chain)
{
    local uint ring[WARP];
    uint at = MEMBER % WARP;

    if (MEMBER < WARP)
        ring[MEMBER] = MEMBER + zero;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_TRIP UNROLLED(i, ACCESSES) at = ring[at];
    KEEP(at);
}
