/* Accesses to local memory and to L1, at the byte offsets in `notes`. Those of
 * one trip lie PITCH bytes apart, which keeps the pattern's alignment and is
 * too far for the compiler to merge them. */
#define OFFSET notes[ITEM % NOTES]
#define WITH_LOCAL(name) KERNEL_WITH(name, local uint4 *shared)
#define PITCH 512

/* Moving by zero keeps the accesses inside the loop. */
#define EACH_ACCESS(space, type, base, statement)                              \
    space type *place = &AT(space, type, base, OFFSET);                        \
    type sum = 0;                                                              \
                                                                               \
    EACH_TRIP {                                                                \
        UNROLLED(i, ACCESSES) {                                                \
            space type *p = &AT(space, type, place, i * PITCH);                \
            statement;                                                         \
        }                                                                      \
        place += zero;                                                         \
    }                                                                          \
    KEEP(FOLD_##type(sum));

#define WIDTH(bytes, type)                                                     \
    KERNEL(l1_load_##bytes) { EACH_ACCESS(global, type, data, sum ^= *p) }     \
    WITH_LOCAL(local_load_##bytes)                                             \
    {                                                                          \
        EACH_ACCESS(local, type, shared, sum ^= *p)                            \
    }                                                                          \
    WITH_LOCAL(local_store_##bytes)                                            \
    {                                                                          \
        EACH_ACCESS(local, type, shared, *p = trip)                            \
    }

WIDTH(4, uint)
WIDTH(8, uint2)
WIDTH(16, uint4)

/* Each word holds its own index, so a chain stays where it starts. */
#define CHAIN(next)                                                            \
    uint at = OFFSET / 4;                                                      \
                                                                               \
    EACH_TRIP UNROLLED(i, ACCESSES) at = next;                                 \
    KEEP(at);

KERNEL(number_words)
{
    data[ITEM] = ITEM;
}

KERNEL(l1_chain)
{
    CHAIN(data[at])
}

#define LOCAL_CHAIN(name, next)                                                \
    KERNEL_WITH(name, local uint *words)                                       \
    {                                                                          \
        words[OFFSET / 4] = OFFSET / 4;                                        \
        barrier(CLK_LOCAL_MEM_FENCE);                                          \
        CHAIN(next)                                                            \
    }

LOCAL_CHAIN(local_chain, words[at])
LOCAL_CHAIN(atomic_chain, atomic_add(words + at, zero))

#define ATOMIC(name, call)                                                     \
    WITH_LOCAL(name##_unused) { EACH_ACCESS(local, uint, shared, call) }       \
    WITH_LOCAL(name##_used) { EACH_ACCESS(local, uint, shared, sum ^= call) }

ATOMIC(add, atomic_add(p, MEMBER))
ATOMIC(inc, atomic_inc(p))
ATOMIC(max, atomic_max(p, MEMBER))
ATOMIC(cmpxchg, atomic_cmpxchg(p, trip, MEMBER))
