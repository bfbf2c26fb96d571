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

#define RIGHT(x, n) rotate(x, 32u - n)

/* The initial state and the round constants are arguments. */
kernel void sha256_blocks(global const uint *blocks, constant uint *state,
                          constant uint *k, global uint8 *digests)
{
    int id = get_global_id(0);
    uint8 start = vload8(0, state), s = start;
    uint w[16];

    for (int i = 0; i < 16; i++)
        w[i] = blocks[i * get_global_size(0) + id];
#pragma unroll
    for (int i = 0; i < 64; i++) {
        if (i >= 16) {
            uint a = w[(i + 1) & 15], b = w[(i + 14) & 15];

            w[i & 15] += (RIGHT(a, 7) ^ RIGHT(a, 18) ^ a >> 3) +
                         w[(i + 9) & 15] +
                         (RIGHT(b, 17) ^ RIGHT(b, 19) ^ b >> 10);
        }
        uint t = s.s7 + (RIGHT(s.s4, 6) ^ RIGHT(s.s4, 11) ^ RIGHT(s.s4, 25)) +
                 bitselect(s.s6, s.s5, s.s4) + k[i] + w[i & 15];
        uint u = (RIGHT(s.s0, 2) ^ RIGHT(s.s0, 13) ^ RIGHT(s.s0, 22)) +
                 bitselect(s.s0, s.s1, s.s0 ^ s.s2);

        s = (uint8)(t + u, s.s012, s.s3 + t, s.s456);
    }
    digests[id] = start + s;
}

ulong4 sip_round(ulong4 v)
{
    v.x += v.y;
    v.z += v.w;
    v.y = rotate(v.y, 13ul) ^ v.x;
    v.w = rotate(v.w, 16ul) ^ v.z;
    v.x = rotate(v.x, 32ul) + v.w;
    v.z += v.y;
    v.y = rotate(v.y, 17ul) ^ v.z;
    v.w = rotate(v.w, 21ul) ^ v.x;
    v.z = rotate(v.z, 32ul);
    return v;
}

kernel void siphash(global const ulong *words, global ulong *hashes, ulong k0,
                    ulong k1, int length)
{
    int id = get_global_id(0);
    ulong4 v = (ulong4)(k0 ^ 0x736f6d6570736575, k1 ^ 0x646f72616e646f6d,
                        k0 ^ 0x6c7967656e657261, k1 ^ 0x7465646279746573);

    for (int i = 0; i <= length; i++) {
        ulong m = i < length ? words[id * length + i] : (ulong)length << 59;

        v.w ^= m;
        v = sip_round(sip_round(v));
        v.x ^= m;
    }
    v.z ^= 0xff;
    for (int i = 0; i < 4; i++)
        v = sip_round(v);
    hashes[id] = v.x ^ v.y ^ v.z ^ v.w;
}

kernel void hilbert_index(global const ushort2 *points, global uint *indices,
                          int order)
{
    ushort2 point = points[get_global_id(0)];
    uint x = point.x, y = point.y, index = 0;

    for (uint side = 1u << (order - 1); side > 0; side >>= 1) {
        uint rx = (x & side) != 0, ry = (y & side) != 0;

        index += side * side * (3 * rx ^ ry);
        if (!ry) {
            uint old = rx ? ~x : x;

            x = rx ? ~y : y;
            y = old;
        }
    }
    indices[get_global_id(0)] = index;
}

/* A work-group compares a macroblock at 256 displacements. */
kernel void motion_search(global const uchar *frame,
                          global const uchar *reference, global ushort *costs,
                          int width)
{
    int x = get_global_id(0), y = get_global_id(1);
    uint cost = 0;

    frame += 16 * (get_group_id(1) * width + get_group_id(0));
    for (int j = 0; j < 16; j++)
        for (int i = 0; i < 16; i++)
            cost += abs_diff(frame[j * width + i],
                             reference[(y + j) * (width + 16) + x + i]);
    costs[y * width + x] = cost;
}

/* Bit-parallel edit distance to a pattern of 64 symbols. */
kernel void myers_distance(global const uchar *reads,
                           global const ulong *matches, global int *distances,
                           int length)
{
    int id = get_global_id(0), score = 64, best = 64;
    ulong plus = ~0ul, minus = 0;

    for (int i = 0; i < length; i++) {
        ulong equal = matches[reads[i * get_global_size(0) + id]];
        ulong xv = equal | minus, xh = (((equal & plus) + plus) ^ plus) | equal;
        ulong up = minus | ~(xh | plus), down = plus & xh;

        score += (int)(up >> 63) - (int)(down >> 63);
        plus = down << 1 | ~(xv | up << 1);
        minus = up << 1 & xv;
        best = min(best, score);
    }
    distances[id] = best;
}

/* Schoolbook products of 1024-bit numbers. */
kernel void multiply_1024(global const uint *a, global const uint *b,
                          global uint *product)
{
    int id = get_global_id(0), n = get_global_size(0);
    uint x[32], sum[32];

    for (int j = 0; j < 32; j++) {
        x[j] = a[j * n + id];
        sum[j] = 0;
    }
    for (int i = 0; i < 32; i++) {
        uint y = b[i * n + id];
        ulong t = (ulong)x[0] * y + sum[0];

        product[i * n + id] = (uint)t;
        for (int j = 1; j < 32; j++) {
            t = (ulong)x[j] * y + sum[j] + (t >> 32);
            sum[j - 1] = (uint)t;
        }
        sum[31] = t >> 32;
    }
    for (int j = 0; j < 32; j++)
        product[(32 + j) * n + id] = sum[j];
}

kernel void sobol_points(global const uint *directions, global float *points)
{
    uint i = get_global_id(0), dimension = get_global_id(1), x = 0;

    for (uint gray = i ^ i >> 1, bit = 0; gray; gray >>= 1, bit++)
        if (gray & 1)
            x ^= directions[dimension * 32 + bit];
    points[dimension * get_global_size(0) + i] = x * 0x1p-32f;
}

/* Packs the year, month, day, hour and minute of each timestamp. */
kernel void civil_dates(global const ulong *stamps, global uint *packed,
                        uint ticks_per_second)
{
    ulong seconds = stamps[get_global_id(0)] / ticks_per_second;
    uint days = seconds / 86400 + 719468, minutes = seconds % 86400 / 60;
    uint era = days / 146097, day = days % 146097;
    uint year = (day - day / 1460 + day / 36524 - day / 146096) / 365;

    day -= 365 * year + year / 4 - year / 100;
    uint month = (5 * day + 2) / 153;

    day -= (153 * month + 2) / 5;
    month = month < 10 ? month + 3 : month - 9;
    year += era * 400 + (month <= 2);
    packed[get_global_id(0)] = year << 20 | month << 16 | (day + 1) << 11 |
                               minutes / 60 << 6 | minutes % 60;
}

/* Reed-Solomon parity, on four bytes of GF(256) at a time. */
kernel void erasure_parity(global const uint *data, constant uchar *matrix,
                           global uint *parity, int disks, int spares)
{
    int id = get_global_id(0), n = get_global_size(0);

    for (int p = 0; p < spares; p++) {
        uint sum = 0;

        for (int d = 0; d < disks; d++) {
            uint word = data[d * n + id], factor = matrix[p * disks + d];

            for (int bit = 0; bit < 8; bit++) {
                sum ^= factor >> bit & 1 ? word : 0;
                word =
                    (word & 0x7f7f7f7f) << 1 ^ (word >> 7 & 0x01010101) * 0x1d;
            }
        }
        parity[p * n + id] = sum;
    }
}

kernel void blake2s_nonces(constant uint *message, global uint *out)
{
    uint4 a = (uint4)(0x6b08e647, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a);
    uint4 b = (uint4)(0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19);
    uint4 c = a, d = b ^ (uint4)((uint)get_global_id(0), 0, ~0u, 0);

    /* BLAKE2s rounds, with a rotating message schedule. */
    for (int r = 0; r < 20; r++) {
        a += b + vload4(r % 4, message);
        d = rotate(d ^ a, (uint4)16);
        c += d;
        b = rotate(b ^ c, (uint4)20);
        a += b + vload4((r + 1) % 4, message);
        d = rotate(d ^ a, (uint4)24);
        c += d;
        b = rotate(b ^ c, (uint4)25);
        b = r & 1 ? b.wxyz : b.yzwx;
        c = c.zwxy;
        d = r & 1 ? d.yzwx : d.wxyz;
    }
    out[get_global_id(0)] = a.x ^ b.y ^ c.z ^ d.w;
}

kernel void speck_encrypt(global const ulong2 *in, constant ulong *keys,
                          global ulong2 *out)
{
    ulong2 v = in[get_global_id(0)];

    for (int r = 0; r < 32; r++) {
        v.x = (rotate(v.x, 56ul) + v.y) ^ keys[r];
        v.y = rotate(v.y, 3ul) ^ v.x;
    }
    out[get_global_id(0)] = v;
}

/* Pollard's sequence and its running product, in Montgomery form. */
kernel void montgomery_rho(global const uint *seeds, global uint *out,
                           uint modulus, uint inverse, int steps)
{
    uint x = seeds[get_global_id(0)], first = x, product = 1;

    for (int s = 0; s < steps; s++) {
        ulong t = (ulong)x * x;

        x = ((t + (ulong)((uint)t * inverse) * modulus) >> 32) + 1;
        x -= x >= modulus ? modulus : 0;
        t = (ulong)product * abs_diff(x, first);
        product = (t + (ulong)((uint)t * inverse) * modulus) >> 32;
        product -= product >= modulus ? modulus : 0;
    }
    out[get_global_id(0)] = product;
}

kernel void census_transform(global const uchar *in, global ulong *out,
                             int pitch)
{
    int x = get_global_id(0), y = get_global_id(1);
    uchar centre = in[(y + 3) * pitch + x + 4];
    ulong code = 0;

    for (int j = 0; j < 7; j++)
        for (int i = 0; i < 9; i++)
            code = code << 1 | (in[(y + j) * pitch + x + i] < centre);
    out[y * get_global_size(0) + x] = code;
}

kernel void reversi_mobility(global const ulong *taken,
                             global const ulong *colours, global int *moves)
{
    const int shifts[4] = {1, 7, 8, 9};
    ulong all_discs = taken[get_global_id(0)],
          own = all_discs & colours[get_global_id(0)], legal = 0;

    for (int d = 0; d < 4; d++) {
        int s = shifts[d];
        ulong other =
            (all_discs ^ own) & (s == 8 ? ~0ul : 0x7e7e7e7e7e7e7e7eul);
        ulong up = other & own << s, down = other & own >> s;

        for (int i = 0; i < 5; i++) {
            up |= other & up << s;
            down |= other & down >> s;
        }
        legal |= up << s | down >> s;
    }
    moves[get_global_id(0)] = popcount(legal & ~all_discs);
}

constant int arctangents[10] = {843314857, 497837829, 263043837, 133525159,
                                67021687,  33543516,  16775851,  8388437,
                                4194283,   2097149};

kernel void cordic_rotate(global const int *angles, global int2 *out, int count)
{
    int x = 652032874, y = 0, z = angles[get_global_id(0)];

    for (int i = 0; i < count; i++) {
        int sign = z < 0 ? -1 : 1, next = x - sign * (y >> i);

        y += sign * (x >> i);
        x = next;
        z -= sign * (i < 10 ? arctangents[i] : 1 << (30 - i));
    }
    out[get_global_id(0)] = (int2)(x, y);
}

kernel void modular_inverse(global const int *in, global int *out, int modulus)
{
    int r = modulus, next_r = in[get_global_id(0)], t = 0, next_t = 1;

    while (next_r > 1) {
        int q = r / next_r, rest = r - q * next_r, u = t - q * next_t;

        r = next_r;
        next_r = rest;
        t = next_t;
        next_t = u;
    }
    out[get_global_id(0)] = next_t < 0 ? next_t + modulus : next_t;
}

kernel void adler_checksum(global const uchar4 *data, global uint *out,
                           int words)
{
    int id = get_global_id(0), n = get_global_size(0);
    uint a = 1, b = 0;

    for (int w = 0; w < words; w++) {
        uint4 v = convert_uint4(data[w * n + id]);

        b = (b + 4 * (a + v.x) + 3 * v.y + 2 * v.z + v.w) % 65521;
        a = (a + v.x + v.y + v.z + v.w) % 65521;
    }
    out[id] = b << 16 | a;
}

/* The permutation of a given rank, four bits to an element. */
kernel void unrank_permutation(global const uint *ranks, global ulong *out,
                               int n)
{
    uint rank = ranks[get_global_id(0)];
    ulong left = 0xfedcba9876543210ul, chosen = 0;

    for (int i = n; i > 0; i--) {
        uint shift = 4 * (rank % i);
        ulong below = (1ul << shift) - 1;

        rank /= i;
        chosen = chosen << 4 | (left >> shift & 15);
        left = (left & below) | (left >> 4 & ~below);
    }
    out[get_global_id(0)] = chosen;
}

kernel void nearest_palette(global const uchar4 *image,
                            constant uchar4 *palette, global uchar *out,
                            int colours)
{
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0),
        best = INT_MAX, chosen = 0;
    int4 p = convert_int4(image[i]);

    for (int c = 0; c < colours; c++) {
        int4 d = p - convert_int4(palette[c]);
        int error = 2 * d.x * d.x + 4 * d.y * d.y + 3 * d.z * d.z;

        if (error < best) {
            best = error;
            chosen = c;
        }
    }
    out[i] = chosen;
}

/* Counts the three-literal clauses that each assignment satisfies. */
kernel void count_clauses(global const uint *assignments,
                          global const uint *literals, global uint *out,
                          int clauses)
{
    uint truth = assignments[get_global_id(0)], satisfied = 0;

    for (int c = 0; c < clauses; c++) {
        uint3 l = vload3(c, literals);
        uint3 v = ((uint3)truth >> (l & 31)) ^ (l >> 31);

        satisfied += (v.x | v.y | v.z) & 1;
    }
    out[get_global_id(0)] = satisfied;
}

/* The least hash among the canonical k-mers of a circle of 32 bases. */
kernel void read_minimizers(global const ulong *reads, global ulong *out, int k,
                            int bases)
{
    ulong text = reads[get_global_id(0)], mask = (1ul << 2 * k) - 1;
    ulong forward = 0, backward = 0, best = ULONG_MAX;

    for (int i = 0; i < 2 * bases; i++) {
        ulong base = text >> 2 * (i % bases) & 3;

        forward = (forward << 2 | base) & mask;
        backward = backward >> 2 | (3 - base) << 2 * (k - 1);
        if (i >= k - 1) {
            ulong h = min(forward, backward);

            h = (h ^ h >> 33) * 0xff51afd7ed558ccdul;
            h = (h ^ h >> 33) * 0xc4ceb9fe1a85ec53ul;
            best = min(best, h ^ h >> 33);
        }
    }
    out[get_global_id(0)] = best;
}

kernel void base64_encode(global const uchar *in, global uchar4 *out)
{
    int3 b = convert_int3(vload3(get_global_id(0), in));
    int4 v = ((int4)(b.x << 16 | b.y << 8 | b.z) >> (int4)(18, 12, 6, 0)) & 63;
    int4 c = v + 'A';

    c = select(c, v + 'a' - 26, v >= 26);
    c = select(c, v + '0' - 52, v >= 52);
    c = select(c, (int4)'+', v == 62);
    c = select(c, (int4)'/', v == 63);
    out[get_global_id(0)] = convert_uchar4(c);
}
