#include "compare.cl"

KERNEL(operators)
{
    WITH(uchar3, SAME(a + b * c - (a ^ ~b | c & a))) WITH(ulong, SAME(a * b - c))
    INTEGERS(SAME(a / (b & (type)63 | (type)2)) SAME(a % (b & (type)63 | (type)2)))
    WITH(int, SAME(a / (b & ~1 | 2)) SAME(a % (b & ~1 | 2)) SAME(a / 7) SAME(a % -7))
    WITH(ulong, SAME(a / (b | 1)) SAME(a % (b | 1)) SAME(a / 10))
    INTEGERS(SAME(a << b) SAME(a >> b))
    INTEGERS(SAME(a < b) SAME(a >= b ? a : c) SAME(!a || b && c))
    WITH(int, SAME((a > b) - (a < b)))
    WITH(uint, SAME((a > b) - (a < b)) SAME((ulong)a * b > UINT_MAX))
    WITH(ulong, SAME(a && a * b / a != b) SAME(a + b < a))
    WITH(uint, SAME(a << 24 | a >> 24 | (a & 0xff00) << 8 | a >> 8 & 0xff00))
}

KERNEL(sums)
{
    ulong sum = 0, squares = 0;

    /* LLVM works these out in 65 bits and more. */
    for (long i = 0; i < INPUT(ushort, 0); i++)
        sum += i;
    for (ulong i = 0; i < (INPUT(ulong, 1) & 1023); i++)
        squares += i * i * i;
    SAME(sum) SAME(squares)
    WITH(ulong, SAME((ulong)((__uint128_t)a * b + c - 1 >> 61)))
    WITH(ulong, SAME((ulong)(((__uint128_t)a << 13) * b >> 64)))
}

KERNEL(functions)
{
    INTEGERS(SAME(abs(a | (type)1)))
    INTEGERS(SAME(abs_diff(a >> 1, b >> 1)))
    INTEGERS(SAME(add_sat(a, b)))
    INTEGERS(SAME(sub_sat(a, b)))
    INTEGERS(SAME(hadd(a, b)) SAME(rhadd(a, b)))
    INTEGERS(SAME(clamp(a, min(b, c), max(b, c))))
    INTEGERS(SAME(clz(a)))
    INTEGERS(SAME(ctz(a)))
    INTEGERS(SAME(popcount(a)))
    INTEGERS(SAME(mul_hi(a, b)))
    INTEGERS(SAME(mad_hi(a, b, c)))
    WITH(short2, SAME(mad_sat(a, b, c))) WITH(int, SAME(mad_sat(a, b, c)))
    WITH(uint, SAME(mad_sat(a, b, c))) WITH(ulong, SAME(mad_sat(a, b, c)))
    INTEGERS(SAME(rotate(a, b)))
    INTEGERS(SAME(bitselect(a, b, c)) SAME(select(a, b, c)))
    SIGNED(SAME(any(a)) SAME(all(a)))
    WITH(int2, SAME(mul24(a >> 8, b >> 8)) SAME(mad24(a >> 8, b >> 8, c)))
    WITH(uint, SAME(mad24(a >> 8, b >> 8, c)) SAME(upsample((int)a, b)))
    WITH(uchar4, SAME(upsample(a, b)))
}

KERNEL(vectors)
{
    WITH(uchar16, SAME(a.sfedc3210 + b.even - c.odd) SAME(as_uint4(a) >> 3))
    WITH(short8, a.s71 = b.s02; SAME(a) SAME(as_long2(a)) SAME(any(a > b)))
    WITH(char16, SAME(all(a > b | a < c)) SAME(a.s0 + a.s1 + a.s2 + a.s3))
    WITH(long16, SAME(a * b))
    WITH(int8, SAME(shuffle(a, as_uint8(b).lo)))
    WITH(uchar4, SAME(shuffle2(a, b, INPUT(uchar8, 3))))
    WITH(float4, SAME(shuffle2(a, b, as_uint4(c))))
    WITH(double2, SAME(shuffle(a, as_ulong2(b))) SAME(as_ushort8(a)))
    WITH(int4, a[ID & 3] = b[ID >> 2 & 3]; SAME(a))
}
