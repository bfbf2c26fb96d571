#include "compare.cl"

#define ROUNDED(name, x)                                                       \
    SAME(name(x)) SAME(name##_rte(x)) SAME(name##_rtz(x))                      \
    SAME(name##_rtp(x)) SAME(name##_rtn(x))
#define SATURATED(x)                                                           \
    SAME(convert_char_sat(x)) SAME(convert_ushort_sat(x))                      \
    SAME(convert_int_sat(x)) SAME(convert_uint_sat(x))                         \
    SAME(convert_long_sat(x)) SAME(convert_ulong_sat(x))

KERNEL(conversions)
{
    WITH(char, SATURATED(a)) WITH(uint, SATURATED(a))
    WITH(long, SATURATED(a)) WITH(ulong, SATURATED(a))
    WITH(float, SATURATED(a == a ? a : 0))
    WITH(double, SATURATED(a == a ? a : 0))
    MODEST(float, ROUNDED(convert_int, b) ROUNDED(convert_uchar_sat, a * 64))
    MODEST(double, ROUNDED(convert_long, b) ROUNDED(convert_short_sat, a * 8192))
    WITH(int, ROUNDED(convert_float, a >> 1))
    WITH(uint, ROUNDED(convert_float, a >> 1))
    WITH(long, ROUNDED(convert_float, a >> 1) ROUNDED(convert_double, a >> 1))
    WITH(ulong, SAME((float)a) SAME((double)a))
    SAME((float)((1L << 60) + (1L << 36) + ID))
    MODEST(double, ROUNDED(convert_float, a))
    WITH(float, SAME((double)a)) WITH(double, SAME((float)a))
    WITH(short8, SAME(convert_uchar8_sat(a)) SAME(convert_float8(a)))
    WITH(uchar3, SAME(convert_int3(a)) SAME(convert_char3(a)))
}

#define HALVES(store, x)                                                       \
    store(x, 0, (half *)words); SAME(words[0])

KERNEL(moves)
{
    local float shared[4 * ITEMS];
    global uchar *spare = data + 8192 + 512 * (ID / 8) + 256 + 8 * (ID % 8);
    ushort words[16] __attribute__((aligned(32))) = {0};

    SAME(vload3(ID, data + 1)) SAME(vload16(ID, (global short *)data + 1))
    SAME(vload2(ID, (global double *)data)) SAME(vload8(ID, (global int *)data))
    WITH(float3, vstore3(a, ID, shared); SAME(vload3(ID, shared)))
    WITH(ushort8, vstore8(a, 0, words + ID % 8); SAME(vload16(0, words)))
    WITH(uchar4, vstore4(a, 0, spare + 1); SAME(*(global uint2 *)spare))
    SAME(vload_half(ID, (global half *)data))
    SAME(vload_half3(ID, (global half *)data))
    SAME(vloada_half3(ID, (global half *)data))
    SAME(vload_half8(0, (half *)words))
    WITH(float, HALVES(vstore_half, a == a ? a : 0))
    MODEST(float, HALVES(vstore_half_rte, a) HALVES(vstore_half, a * 1e-6f))
    MODEST(float, HALVES(vstore_half_rtz, a))
    MODEST(float, HALVES(vstore_half_rtp, a) HALVES(vstore_half_rtn, a))
    MODEST(double, HALVES(vstore_half, b * 9000))
    MODEST(float, HALVES(vstorea_half4, (float4)(a, b, c, 1)) SAME(vload4(0, words)))
}
