#include "compare.cl"

typedef struct { char tag; double weight; short3 place; int list[5]; } record;
typedef struct __attribute__((packed)) { char a; int b; short c; } tight;
typedef union { float real; uint word; uchar bytes[4]; long both; } mixed;

constant int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
constant float2 corners[2][2] = {{{0, 1}, {2, 3}}, {{4, 5}, {6, 7}}};
constant record records[] = {{1, 0.5, {1, 2, 3}, {9, 8}}, {2, -4, {4, 5, 6}}};
constant char word[] = "profile";
constant int *constant ends[] = {primes + 1, &primes[7]};

inline record changed(record old, int by)
{
    old.list[by % 5] += by;
    old.place.y = by;
    return old;
}

void swap(int *a, int *b)
{
    int kept = *a;

    *a = *b;
    *b = kept;
}

KERNEL(structures)
{
    record own = changed(records[ID & 1], ID), zeros[3] = {0};
    mixed both = {.both = INPUT(long, 0)};
    tight packed = INPUT(tight, 1);

    SAME(own.list[ID / 5 % 5]) SAME(own.weight) SAME(own.place)
    zeros[ID % 3] = own;
    INPUT(record, 2) = zeros[1];
    SAME(INPUT(record, 2).list[1]) SAME(INPUT(record, 2).tag)
    both.bytes[ID & 3] = 7;
    SAME(both.real) SAME(both.both)
    SAME(packed.a + packed.b + packed.c)
    SAME(primes[ID & 7]) SAME(corners[ID & 1][ID >> 1 & 1])
    SAME(word[ID & 7]) SAME(*ends[ID & 1])
    SAME((ulong)(&INPUT(int, ID % 9) - &INPUT(int, 2)))
    SAME(*(global int *)((uintptr_t)&INPUT(char, ID) & ~(uintptr_t)3))
#if __OPENCL_C_VERSION__ >= 120
    if (ID == 1000)
        printf("%d %s %v2f\n", ID, "never", corners[0][0]);
#endif
}

KERNEL(arrays)
{
    int list[24], copy[24] = {1, 2, 3}, count = ID % 24;

    for (int i = 0; i < 24; i++)
        list[i] = INPUT(int, i);
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && list[j - 1] > list[j]; j--)
            swap(&list[j - 1], &list[j]);
    for (int i = 0; i < count; i++)
        copy[i] = list[i];
    for (int i = 0; i < count / 2; i++)
        list[i] = 0;
    SAME(copy[ID / 3 % 24]) SAME(list[ID / 7])
    __builtin_memset(copy, ID, count);
    __builtin_memcpy(list, copy, ID % 50);
    SAME(list[ID % 13])
    __builtin_memmove((char *)list + ID % 7, (char *)list + 3, count);
    SAME(list[ID % 3])
}

KERNEL(branches)
{
    uint a = INPUT(uint, 0), b = ID, c = 1, steps = 0;

    switch (ID % 11) {
    case 0: a += 3;
    case 1: a *= 5; break;
    case 4: case 5: a = INPUT(uint, 3); break;
    case 9: for (int i = 0; i < ID; i++) a ^= a << 3; break;
    default: a--;
    }
    SAME(a)
    switch (a & 3) {
    case 0: c = 17; break;
    case 1: c = 4; break;
    case 2: c = 99; break;
    case 3: c = 23; break;
    }
    /* A loop with two ways in. */
    if (a & 4)
        goto middle;
top:
    a = a * 3 + c;
middle:
    a ^= a >> 5;
    if (++steps < ID % 9)
        goto top;
    SAME(a) SAME(steps)
    /* Values that change places, and ways out of two loops. */
    for (int i = 0; i < ID % 13; i++) {
        uint kept = a;

        a = b, b = c, c = kept;
        for (int j = 0; j < i; j++) {
            if ((a + j) % 5 == 0)
                continue;
            if ((b + j) % 23 == 0)
                goto out;
            if ((c + j) % 7 == 0)
                break;
            steps += j;
        }
    }
out:
    SAME((uint4)(a, b, c, steps))
    SAME(get_global_id(ID % 3) + get_global_size(ID % 3) * 1000 + get_work_dim())
    SAME(get_num_groups(ID % 3) + get_local_size(ID % 3) * 9 + get_group_id(0))
}

KERNEL(pointers)
{
    local float shared[ITEMS];
    float own;

#if __OPENCL_C_VERSION__ != 200 /* where PoCL lacks these */
    MODEST(float, SAME(modf(a, &own)) SAME(own))
    MODEST(float, SAME(modf(a, &shared[ID])) SAME(shared[ID]))
    SAME(vload2(0, &INPUT(int, 1)))
#endif
    SAME(vload4(0, primes + ID % 4))
    SAME(atomic_inc(&INPUT(int, 1)))
#if __OPENCL_C_VERSION__ >= 200
    SAME(get_global_linear_id() + get_local_linear_id())
    SAME(get_enqueued_local_size(0))
#endif
}

/* PoCL has no generic pointers, so it is given the answers. */
#if __OPENCL_C_VERSION__ >= 200 && !defined POCL_DEVICE_ADDRESS_BITS &&        \
    defined __opencl_c_generic_address_space
global int counts[ITEMS] = {[5] = 9};

float twice(float *anywhere)
{
    float whole;

    vstore2((float2)(*anywhere, 1.5f), 0, anywhere);
    return 2 * *anywhere + fract(anywhere[1], anywhere) + modf(1.5f, &whole);
}

KERNEL(generic_pointers)
{
    local float shared[2 * ITEMS];
    float own[2] = {ID};
    float *choices[] = {own, &shared[2 * ID], &INPUT(float, 0)};

    shared[2 * ID] = INPUT(float, 0) = ID;
    SAME(twice(choices[ID % 3])) SAME(*choices[ID % 3])
    counts[ID] += ID;
    SAME(counts[ID])
}
#else
KERNEL(generic_pointers)
{
    SAME(2.0f * ID + 1) SAME(1.0f) SAME(ID == 5 ? 14 : ID)
}
#endif
