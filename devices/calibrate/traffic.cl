/* Traffic to L2 and DRAM. Addresses wrap round, so any count of groups or trips
 * is safe. */
#define WRAPPED(type, index)                                                   \
    ((global type *)data)[(index) % (DATA_BYTES / sizeof(type))]

/* Far from where the last few launches began, and aligned to 4096 elements. */
#define FRESH_START (serial * 0x9e3779b9u >> 16 << 12)

#define NOISE_uint hash(ITEM)
#define NOISE_uint4                                                            \
    (hash(ITEM) * (uint4)(1, 0x7feb352du, 0x846ca68bu, 0x9e3779b9u))

/* Keeps a kernel within the registers that the largest group can have. */
#define LARGE __attribute__((reqd_work_group_size(MAX_GROUP, 1, 1)))

/* One pass over `a` vectors. */
KERNEL(read_once)
{
    uint4 sum = 0;

#pragma unroll 4
    for (uint i = ITEM; i < a; i += ITEMS)
        sum ^= ((global uint4 *)data)[i];
    KEEP(FOLD_uint4(sum));
}

/* Every group goes round all `a` vectors, from evenly spaced starts. */
LARGE KERNEL(read_all)
{
    uint row = a / MEMBERS * get_group_id(0) / get_num_groups(0);
    uint at = row * MEMBERS + MEMBER;
    uint4 sum = 0;

    EACH_TRIP UNROLLED(i, ACCESSES) {
        sum ^= ((global uint4 *)data)[at];
        at += MEMBERS;
        at -= at >= a ? a : 0;
    }
    KEEP(FOLD_uint4(sum));
}

/* Runs of `a` lanes, `b` bytes apart, each in a random slot. */
#define RANDOM(name, type, slot, statement)                                    \
    LARGE KERNEL(name)                                                         \
    {                                                                          \
        uint state = hash(ITEM / a + hash(serial));                            \
        global char *lane = (global char *)data + ITEM % a * b;                \
        type sum = 0, noise = NOISE_##type;                                    \
                                                                               \
        EACH_TRIP UNROLLED(i, ACCESSES) {                                      \
            global type *p = &AT(global, type, lane, slot * (a * b));          \
                                                                               \
            statement;                                                         \
            state = next_random(state);                                        \
        }                                                                      \
        KEEP(FOLD_##type(sum));                                                \
    }

/* One of 2^c slots. It is cheaper than one of c, and 4-byte loads need that. */
#define BY_BITS (state >> 32 - c)

RANDOM(random_read_4, uint, BY_BITS, sum ^= *p)
RANDOM(random_read_16, uint4, BY_BITS, sum ^= *p)
RANDOM(random_write_4, uint, BY_BITS, *p = noise)
RANDOM(random_write_16, uint4, BY_BITS, *p = noise)
RANDOM(read_anywhere, uint4, mul_hi(state, c), sum ^= *p)

#define STREAM(n) WRAPPED(uint4, FRESH_START + ITEM + n * (DATA_BYTES / 16 / 4))

KERNEL(stream_read)
{
    uint4 v = STREAM(0);

    KEEP(FOLD_uint4(v));
}

KERNEL(stream_write)
{
    STREAM(0) = NOISE_uint4;
}

KERNEL(stream_copy)
{
    STREAM(2) = STREAM(0);
}

KERNEL(stream_add)
{
    STREAM(2) = STREAM(0) + STREAM(1);
}

KERNEL(stream_update)
{
    STREAM(0) += 1;
}

/* Words that lie `a` apart. */
#define STRIDED(name, statement)                                               \
    KERNEL(name)                                                               \
    {                                                                          \
        uint first = (ITEM - MEMBER) * ACCESSES + MEMBER, sum = 0;             \
                                                                               \
        UNROLLED(i, ACCESSES) {                                                \
            global uint *p =                                                   \
                &WRAPPED(uint, FRESH_START + (first + i * MEMBERS) * a);       \
            statement;                                                         \
        }                                                                      \
        KEEP(sum);                                                             \
    }

STRIDED(strided_read, sum ^= *p)
STRIDED(strided_write, *p = NOISE_uint)

/* A warp waits for all the loads of one trip before it starts the next. */
#define IN_FLIGHT(bytes, type, loads)                                          \
    KERNEL(in_flight_##bytes##_##loads)                                        \
    {                                                                          \
        uint at = FRESH_START + ITEM;                                          \
                                                                               \
        EACH_TRIP {                                                            \
            type sum = 0;                                                      \
                                                                               \
            UNROLLED(i, loads) sum ^= WRAPPED(type, at + i * ITEMS);           \
            at += loads * ITEMS + (FOLD_##type(sum) & zero);                   \
        }                                                                      \
        KEEP(at);                                                              \
    }

IN_FLIGHT(4, uint, 1)
IN_FLIGHT(4, uint, 2)
IN_FLIGHT(4, uint, 4)
IN_FLIGHT(4, uint, 8)
IN_FLIGHT(16, uint4, 1)
IN_FLIGHT(16, uint4, 4)

/* Each lane fills 8 words, `a` apart, of a record of its own. Records are `b`
 * words apart, and `c` words in all. A warp has `gap` dependent operations
 * between two stores. */
#define FILL_RECORDS(gap)                                                      \
    KERNEL(fill_records_##gap)                                                 \
    {                                                                          \
        uint place = ITEM * b, noise = ITEM;                                   \
                                                                               \
        EACH_TRIP                                                              \
        {                                                                      \
            place = (place + ITEMS * b) & (c - 1);                             \
            UNROLLED(i, 8)                                                     \
            {                                                                  \
                UNROLLED(j, gap) noise = noise * noise + serial;               \
                data[place + i * a] = noise;                                   \
            }                                                                  \
        }                                                                      \
    }
FILL_RECORDS(0)
FILL_RECORDS(8)
FILL_RECORDS(32)
