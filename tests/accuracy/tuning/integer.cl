/* Kernels limited by integer arithmetic. */

uint murmur_finish(uint h)
{
    h = (h ^ (h >> 16)) * 0x85ebca6b;
    h = (h ^ (h >> 13)) * 0xc2b2ae35;
    return h ^ (h >> 16);
}

kernel void min_hash(global const uint *keys, global uint *out, int seeds)
{
    uint key = keys[get_global_id(0)], least = UINT_MAX;

    for (int seed = 0; seed < seeds; seed++)
        least = min(least, murmur_finish(key + seed * 0x9e3779b9));
    out[get_global_id(0)] = least;
}

kernel void philox(global uint4 *out, uint seed, int draws)
{
    uint4 sum = 0;

    for (int draw = 0; draw < draws; draw++) {
        uint4 c = (uint4)(get_global_id(0), draw, 0, 0);
        uint2 key = (uint2)(seed, ~seed);

        for (int pass = 0; pass < 10; pass++) {
            c = (uint4)(mul_hi(0xcd9e8d57u, c.z) ^ c.y ^ key.x,
                        0xcd9e8d57u * c.z,
                        mul_hi(0xd2511f53u, c.x) ^ c.w ^ key.y,
                        0xd2511f53u * c.x);
            key += (uint2)(0x9e3779b9u, 0xbb67ae85u);
        }
        sum += c;
    }
    out[get_global_id(0)] = sum;
}

kernel void euclid(global const uint *x, global const uint *y,
                   global uint *divisor)
{
    int i = get_global_id(0);
    uint a = x[i], b = y[i];

    while (b != 0) {
        uint rest = a % b;

        a = b;
        b = rest;
    }
    divisor[i] = a;
}

kernel void hamming_match(global const ulong4 *restrict queries,
                          global const ulong4 *restrict known,
                          global int *restrict nearest, int count)
{
    ulong4 query = queries[get_global_id(0)];
    int best = 0, least = 257;

    for (int j = 0; j < count; j++) {
        ulong4 bits = popcount(query ^ known[j]);
        int apart = bits.x + bits.y + bits.z + bits.w;

        if (apart < least) {
            least = apart;
            best = j;
        }
    }
    nearest[get_global_id(0)] = best;
}

kernel void splitmix64(global const ulong *seeds, global ulong *out, int draws)
{
    ulong state = seeds[get_global_id(0)], sum = 0;

    for (int i = 0; i < draws; i++) {
        ulong z = state += 0x9e3779b97f4a7c15UL;

        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9UL;
        z = (z ^ (z >> 27)) * 0x94d049bb133111ebUL;
        sum += z ^ (z >> 31);
    }
    out[get_global_id(0)] = sum;
}

#define QUARTER(a, b, c, d)                                                    \
    a += b;                                                                    \
    d = rotate(d ^ a, 16u);                                                    \
    c += d;                                                                    \
    b = rotate(b ^ c, 12u);                                                    \
    a += b;                                                                    \
    d = rotate(d ^ a, 8u);                                                     \
    c += d;                                                                    \
    b = rotate(b ^ c, 7u)

kernel void chacha20(constant uint *state, global uint *stream)
{
    size_t id = get_global_id(0);
    uint x[16];

    for (int i = 0; i < 16; i++)
        x[i] = state[i];
    x[12] += id;
    for (int pass = 0; pass < 10; pass++) {
        QUARTER(x[0], x[4], x[8], x[12]);
        QUARTER(x[1], x[5], x[9], x[13]);
        QUARTER(x[2], x[6], x[10], x[14]);
        QUARTER(x[3], x[7], x[11], x[15]);
        QUARTER(x[0], x[5], x[10], x[15]);
        QUARTER(x[1], x[6], x[11], x[12]);
        QUARTER(x[2], x[7], x[8], x[13]);
        QUARTER(x[3], x[4], x[9], x[14]);
    }
    x[12] += id;
    for (int i = 0; i < 16; i++)
        stream[i * get_global_size(0) + id] = x[i] + state[i];
}

kernel void crc_table(global const uint *words, constant uint *table,
                      global uint *out, int count)
{
    int i = get_global_id(0), n = get_global_size(0);
    uint crc = ~0u;

    for (int k = 0; k < count; k++) {
        crc ^= words[k * n + i];
        for (int byte = 0; byte < 4; byte++)
            crc = table[crc & 255] ^ (crc >> 8);
    }
    out[i] = ~crc;
}

kernel void trial_division(global uchar *is_prime, uint first)
{
    uint n = first + 2 * get_global_id(0);
    uchar prime = 1;

    for (uint d = 3; d * d <= n; d += 2) {
        if (n % d == 0) {
            prime = 0;
            break;
        }
    }
    is_prime[get_global_id(0)] = prime;
}

kernel void wang_hash(global uint *out, int rounds)
{
    uint x = get_global_id(0);

    for (int i = 0; i < rounds; i++) {
        x = (x ^ 61) ^ (x >> 16);
        x *= 9;
        x ^= x >> 4;
        x *= 0x27d4eb2d;
        x ^= x >> 15;
    }
    out[get_global_id(0)] = x;
}

kernel void modular_power(global const uint *exponents, global uint *out,
                          uint modulus)
{
    ulong base = get_global_id(0) + 2, result = 1;

    for (uint e = exponents[get_global_id(0)]; e; e >>= 1) {
        if (e & 1)
            result = result * base % modulus;
        base = base * base % modulus;
    }
    out[get_global_id(0)] = result;
}
