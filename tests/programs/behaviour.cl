/* The kernels whose times on an H100 (driver 580.178.04) are in behaviour.csv. Those come
 * from profiling events, and so include about 5 us for an empty launch. */

#define STEP(x) x = x * 0.999f + 0.5f

/* No result is ever -1. The test keeps the chain and the local memory. */
kernel void chain(global float *out, int steps, local float *held)
{
    float x = get_global_id(0);

    for (int i = 0; i < steps; i++)
        STEP(x);
    if (x == -1)
        *out = *held;
}

kernel void empty(void) {}

#define ROUNDS(name, place, barrier_if_any)                                    \
    kernel void name(volatile global float *out, int rounds)                   \
    {                                                                          \
        volatile local float tile[1024];                                       \
        float x = get_local_id(0);                                             \
                                                                               \
        for (int i = 0; i < rounds; i++) {                                     \
            place = STEP(x);                                                   \
            barrier_if_any;                                                    \
        }                                                                      \
    }
#define FENCES(name, place)                                                    \
    ROUNDS(name, place, )                                                      \
    ROUNDS(name##_local_fence, place, barrier(CLK_LOCAL_MEM_FENCE))            \
    ROUNDS(name##_global_fence, place, barrier(CLK_GLOBAL_MEM_FENCE))

FENCES(local_store, tile[get_local_id(0)])
FENCES(global_store, out[get_global_id(0)])

/* In each of 8 phases, another of the 8 warps has 8 times the work. */
#define UNEVEN(name, barrier_if_any)                                           \
    kernel void name(global float *out, int steps)                             \
    {                                                                          \
        float x = get_global_id(0);                                            \
                                                                               \
        for (int phase = 0; phase < 8; phase++) {                              \
            int own = get_local_id(0) / 32 == phase ? steps : steps / 8;       \
                                                                               \
            for (int i = 0; i < own; i++)                                      \
                STEP(x);                                                       \
            barrier_if_any;                                                    \
        }                                                                      \
        if (x == -1)                                                           \
            *out = x;                                                          \
    }

UNEVEN(uneven, )
UNEVEN(uneven_with_barriers, barrier(CLK_LOCAL_MEM_FENCE))
