/* Atomics on global memory, within `a` + 1 words. */
#define ATOMIC(name, condition, index, statement)                              \
    KERNEL(name)                                                               \
    {                                                                          \
        uint state = hash(ITEM + hash(serial)), count = ITEM, sum = 0;         \
                                                                               \
        if (!(condition))                                                      \
            return;                                                            \
        EACH_TRIP UNROLLED(i, ACCESSES) {                                      \
            global uint *p = data + (index);                                   \
                                                                               \
            statement;                                                         \
            state = next_random(state);                                        \
            count += ITEMS;                                                    \
        }                                                                      \
        KEEP(sum);                                                             \
    }

#define ADDRESSES(name, condition, index)                                      \
    ATOMIC(name##_add_unused, condition, index, atomic_add(p, 1))              \
    ATOMIC(name##_add_used, condition, index, sum ^= atomic_add(p, 1))         \
    ATOMIC(name##_cmpxchg, condition, index,                                   \
           sum ^= atomic_cmpxchg(p, trip, MEMBER))

ADDRESSES(coalesced, true, count & a)
ADDRESSES(random, true, mul_hi(state, a + 1))
ADDRESSES(uniform, true, 0)
ADDRESSES(by_member, true, MEMBER & a)
ADDRESSES(one_lane, MEMBER % WARP == 0, 0)

#define CHAIN(name, call)                                                      \
    KERNEL(name)                                                               \
    {                                                                          \
        uint at = MEMBER & a;                                                  \
                                                                               \
        EACH_TRIP UNROLLED(i, ACCESSES) at ^= call & zero;                     \
        KEEP(at);                                                              \
    }

CHAIN(add_chain, atomic_add(data + at, 1))
CHAIN(cmpxchg_chain, atomic_cmpxchg(data + at, trip, MEMBER))
