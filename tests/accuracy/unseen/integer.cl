/* Kernels limited by integer arithmetic. */

kernel void sha1_search(constant uint *block, global uint *out)
{
    uint w[16];
    uint a = 0x67452301, b = 0xefcdab89, c = 0x98badcfe, d = 0x10325476,
         e = 0xc3d2e1f0;

    for (int i = 0; i < 16; i++)
        w[i] = block[i];
    w[0] ^= get_global_id(0);
#pragma unroll
    for (int t = 0; t < 80; t++) {
        uint f;

        if (t >= 16)
            w[t & 15] = rotate(w[(t - 3) & 15] ^ w[(t - 8) & 15] ^
                                   w[(t - 14) & 15] ^ w[t & 15],
                               1u);
        if (t < 20)
            f = bitselect(d, c, b) + 0x5a827999;
        else if (t < 40)
            f = (b ^ c ^ d) + 0x6ed9eba1;
        else if (t < 60)
            f = ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc;
        else
            f = (b ^ c ^ d) + 0xca62c1d6;
        f += rotate(a, 5u) + e + w[t & 15];
        e = d;
        d = c;
        c = rotate(b, 30u);
        b = a;
        a = f;
    }
    out[get_global_id(0)] = a ^ b ^ c ^ d ^ e;
}

kernel void fermat_test(global const uint *candidates, global uchar *is_prime)
{
    size_t i = get_global_id(0);
    ulong n = candidates[i] | 1, base = 2, power = 1;

    for (uint exponent = n - 1; exponent; exponent >>= 1) {
        if (exponent & 1)
            power = power * base % n;
        base = base * base % n;
    }
    is_prime[i] = power == 1;
}

kernel void xtea_encrypt(global const uint2 *plain, global uint2 *cipher,
                         constant uint *key, int rounds)
{
    uint2 v = plain[get_global_id(0)];
    uint sum = 0;

    for (int i = 0; i < rounds; i++) {
        v.x += (((v.y << 4) ^ (v.y >> 5)) + v.y) ^ (sum + key[sum & 3]);
        sum += 0x9e3779b9;
        v.y += (((v.x << 4) ^ (v.x >> 5)) + v.x) ^ (sum + key[(sum >> 11) & 3]);
    }
    cipher[get_global_id(0)] = v;
}

kernel void crc32_bitwise(global const uint *words, global uint *sums,
                          int length)
{
    uint id = get_global_id(0), packets = get_global_size(0), crc = ~0u;

    for (int i = 0; i < length; i++) {
        crc ^= words[i * packets + id];
        for (int bit = 0; bit < 32; bit++)
            crc = (crc >> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    sums[id] = ~crc;
}

kernel void fnv1a(global const uchar *keys, global uint *hashes, int length)
{
    int i = get_global_id(0);
    uint hash = 2166136261u;

    for (int k = 0; k < length; k++)
        hash = (hash ^ keys[i * length + k]) * 16777619u;
    hashes[i] = hash;
}

kernel void count_bits(global const ulong *in, global int *out)
{
    int count = 0;

    for (ulong x = in[get_global_id(0)]; x; x &= x - 1)
        count++;
    out[get_global_id(0)] = count;
}

kernel void digit_sums(global uint *out, int count)
{
    uint first = get_global_id(0) * count, sum = 0;

    for (int k = 0; k < count; k++)
        for (uint x = first + k; x; x /= 10)
            sum += x % 10;
    out[get_global_id(0)] = sum;
}
