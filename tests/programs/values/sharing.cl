#include "compare.cl"

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

/* On a word of the work-item's own, so that order does not matter. */
#define ATOMIC(T, call)                                                        \
    WITH(T, global T *p = &INPUT(T, 8); *p = c; SAME(call) SAME(*p))           \
    WITH(T, local T *p = (local T *)&shared[ID]; *p = c; SAME(call) SAME(*p))
#define ATOMICS(name, ...)                                                     \
    ATOMIC(int, atomic_##name(__VA_ARGS__))                                    \
    ATOMIC(uint, atom_##name(__VA_ARGS__))                                     \
    ATOMIC(long, atom_##name(__VA_ARGS__))

KERNEL(atomics)
{
    local long shared[ITEMS];

    ATOMICS(add, p, a) ATOMICS(sub, p, a)
    ATOMICS(inc, p) ATOMICS(dec, p)
    ATOMICS(min, p, a) ATOMICS(max, p, a) ATOMIC(ulong, atom_max(p, a))
    ATOMICS(and, p, a) ATOMICS(or, p, a) ATOMICS(xor, p, a)
    ATOMICS(xchg, p, a) ATOMIC(float, atomic_xchg(p, a))
    ATOMICS(cmpxchg, p, ID & 1 ? c : b, a)
}

#define C11(T, call)                                                           \
    WITH(T, global atomic_##T *p = &INPUT(atomic_##T, 8); atomic_init(p, c);   \
         SAME(call) SAME(atomic_load(p)))

KERNEL(newer_atomics)
{
    global atomic_flag *flag = &INPUT(atomic_flag, 20);

    C11(int, atomic_fetch_add(p, a)) C11(ulong, atomic_fetch_sub(p, a))
    C11(int, atomic_fetch_min(p, a)) C11(uint, atomic_fetch_min(p, a))
    C11(long, atomic_fetch_max_explicit(p, a, memory_order_relaxed))
    C11(uint, atomic_fetch_or_explicit(p, a, memory_order_relaxed, memory_scope_device))
    C11(int, atomic_fetch_and(p, a)) C11(int, atomic_fetch_xor(p, a))
    C11(float, atomic_exchange(p, a)) C11(double, (atomic_store(p, a), 0))
    C11(int, (atomic_store_explicit(p, a, memory_order_release), 0))
    C11(int, atomic_load_explicit(p, memory_order_acquire))
    C11(int, (b = ID & 1 ? b : c, atomic_compare_exchange_strong(p, &b, a) ? 5 : b))
    atomic_flag_clear(flag);
    SAME((int)atomic_flag_test_and_set(flag))
    SAME((int)atomic_flag_test_and_set_explicit(flag, memory_order_acquire))
}

KERNEL(copies)
{
    local int4 tile[200];
    global int4 *whole = (global int4 *)data;
    event_t events[2];

    prefetch(whole, 200);
    events[0] = async_work_group_copy(tile, whole, 150, 0);
    events[1] = async_work_group_strided_copy(tile + 150, whole, 50, 3, 0);
    wait_group_events(2, events);
    SAME(tile[199 - ID])
    events[0] = async_work_group_strided_copy(whole + 1000, tile, ITEMS, 2, 0);
    wait_group_events(1, events);
    barrier(CLK_GLOBAL_MEM_FENCE);
    SAME(whole[1255 - ID])
    barrier(CLK_LOCAL_MEM_FENCE);
    events[0] = async_work_group_copy((local int3 *)tile, (global int3 *)data + 7, ITEMS, 0);
    wait_group_events(1, events);
    SAME(tile[ID].xyz)
}

KERNEL(reduction)
{
    local uint sums[ITEMS], total;

    total = 0;
    sums[ID] = INPUT(uint, 0);
    for (int step = ITEMS / 2; step > 0; step /= 2) {
        work_group_barrier(CLK_LOCAL_MEM_FENCE);
        if (ID < step)
            sums[ID] += sums[ID + step];
    }
    atomic_add(&total, ID);
    barrier(CLK_LOCAL_MEM_FENCE);
    SAME(sums[0]) SAME(total)
}
