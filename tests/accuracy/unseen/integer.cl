/* Kernels limited by integer and bit operations. */

/* Checks the MD5 digest of every eight-byte counter against a wanted one. */
kernel void md5_counters(constant uint *sines, constant uint *wanted,
                         global uint *match)
{
    const uint shifts[16] = {7, 12, 17, 22, 5, 9,  14, 20,
                             4, 11, 16, 23, 6, 10, 15, 21};
    const uint4 start = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    uint words[16] = {get_global_id(0), 0, 0x80};
    uint a = start.x, b = start.y, c = start.z, d = start.w;

    words[14] = 64;
#pragma unroll
    for (int i = 0; i < 64; i++) {
        uint f = i < 16   ? bitselect(d, c, b)
                 : i < 32 ? bitselect(c, b, d)
                 : i < 48 ? b ^ c ^ d
                          : c ^ (b | ~d);
        int g = i < 16 ? i : i < 32 ? 5 * i + 1 : i < 48 ? 3 * i + 5 : 7 * i;

        f += a + sines[i] + words[g % 16];
        a = d;
        d = c;
        c = b;
        b += rotate(f, shifts[i / 16 * 4 + i % 4]);
    }
    if (all(start + (uint4)(a, b, c, d) == vload4(0, wanted)))
        *match = get_global_id(0);
}

uint aes_column(global const uint *table, uint a, uint b, uint c, uint d)
{
    return table[a >> 24] ^ table[256 + (b >> 16 & 255)] ^
           table[512 + (c >> 8 & 255)] ^ table[768 + (d & 255)];
}

/* AES-128 in counter mode. The last round has the second set of tables. */
kernel void aes_counter_mode(global const uint4 *plain,
                             global const uint *tables, constant uint4 *keys,
                             global uint4 *cipher)
{
    uint i = get_global_id(0);
    uint4 s = (uint4)(0, 0, 0, i) ^ keys[0];

    for (int r = 1; r <= 10; r++) {
        global const uint *t = r < 10 ? tables : tables + 1024;

        s = keys[r] ^ (uint4)(aes_column(t, s.x, s.y, s.z, s.w),
                              aes_column(t, s.y, s.z, s.w, s.x),
                              aes_column(t, s.z, s.w, s.x, s.y),
                              aes_column(t, s.w, s.x, s.y, s.z));
    }
    cipher[i] = plain[i] ^ s;
}

void keccak_round(ulong *s)
{
    ulong parity[5], moving;
    int x = 1, y = 0;

#pragma unroll
    for (int i = 0; i < 5; i++)
        parity[i] = s[i] ^ s[i + 5] ^ s[i + 10] ^ s[i + 15] ^ s[i + 20];
#pragma unroll
    for (int i = 0; i < 25; i++)
        s[i] ^= parity[(i + 4) % 5] ^ rotate(parity[(i + 1) % 5], 1ul);
    moving = s[1];
#pragma unroll
    for (int t = 0; t < 24; t++) {
        int next_y = (2 * x + 3 * y) % 5;
        ulong displaced = s[y + 5 * next_y];

        s[y + 5 * next_y] = rotate(moving, (ulong)((t + 1) * (t + 2) / 2));
        moving = displaced;
        x = y;
        y = next_y;
    }
#pragma unroll
    for (int row = 0; row < 25; row += 5) {
        ulong old[5] = {s[row], s[row + 1], s[row + 2], s[row + 3], s[row + 4]};

#pragma unroll
        for (int i = 0; i < 5; i++)
            s[row + i] = old[i] ^ (~old[(i + 1) % 5] & old[(i + 2) % 5]);
    }
}

/* One level of a Merkle tree of Keccak-256 digests. */
kernel void keccak_parents(global const ulong *children,
                           constant ulong *round_constants,
                           global ulong *parents)
{
    size_t node = get_global_id(0);
    ulong s[25] = {0};

    for (int i = 0; i < 8; i++)
        s[i] = children[8 * node + i];
    s[8] = 1;
    s[16] = 1ul << 63;
    for (int r = 0; r < 24; r++) {
        keccak_round(s);
        s[0] ^= round_constants[r];
    }
    for (int i = 0; i < 4; i++)
        parents[4 * node + i] = s[i];
}

/* Hashes the key columns of each row with MurmurHash3, to choose its shard. */
kernel void murmur_shards(global const uint *columns, global uint *shard,
                          int column_count, uint shards)
{
    size_t row = get_global_id(0);
    uint h = 42;

    for (int c = 0; c < column_count; c++) {
        h ^= rotate(columns[c * get_global_size(0) + row] * 0xcc9e2d51, 15u) *
             0x1b873593;
        h = rotate(h, 13u) * 5 + 0xe6546b64;
        h ^= 4;
        h = (h ^ h >> 16) * 0x85ebca6b;
        h = (h ^ h >> 13) * 0xc2b2ae35;
        h ^= h >> 16;
    }
    shard[row] = h % shards;
}

kernel void geohash_points(global const float *latitude,
                           global const float *longitude, global ulong *hashes,
                           int bits_per_axis)
{
    size_t i = get_global_id(0);
    uint y = convert_uint_sat((latitude[i] + 90) / 180 * 0x1p32f);
    uint x = convert_uint_sat((longitude[i] + 180) / 360 * 0x1p32f);
    ulong hash = 0;

    for (int b = 31; b > 31 - bits_per_axis; b--)
        hash = hash << 2 | (x >> b & 1) << 1 | (y >> b & 1);
    hashes[i] = hash;
}

/* L'Ecuyer's combined multiple recursive generator. */
kernel void mrg32k3a_streams(global const uint *seeds, global float *out,
                             int draws)
{
    const long m1 = 4294967087, m2 = 4294944443;
    size_t i = get_global_id(0), streams = get_global_size(0);
    long3 a = convert_long3(vload3(2 * i, seeds)),
          b = convert_long3(vload3(2 * i + 1, seeds));

    for (int k = 0; k < draws; k++) {
        long p = (1403580 * a.y - 810728 * a.x) % m1,
             q = (527612 * b.z - 1370589 * b.x) % m2;

        a = (long3)(a.yz, p < 0 ? p + m1 : p);
        b = (long3)(b.yz, q < 0 ? q + m2 : q);
        out[k * streams + i] =
            (a.z > b.z ? a.z - b.z : a.z - b.z + m1) * 0x1p-32f;
    }
}

/* The query most like each molecule, by fingerprints of 1024 bits. */
kernel void tanimoto_screen(global const ulong *library,
                            constant ulong *queries, global int *closest,
                            int query_count)
{
    size_t i = get_global_id(0);
    ulong own[16];
    int best = 0, best_both = 0, best_either = 1;

    for (int w = 0; w < 16; w++)
        own[w] = library[w * get_global_size(0) + i];
    for (int q = 0; q < query_count; q++) {
        int both = 0, either = 0;

        for (int w = 0; w < 16; w++) {
            both += popcount(own[w] & queries[16 * q + w]);
            either += popcount(own[w] | queries[16 * q + w]);
        }
        if (both * best_either > best_both * either) {
            best = q;
            best_both = both;
            best_either = either;
        }
    }
    closest[i] = best;
}

/* Writes cents as right-aligned text with a decimal point. */
kernel void format_amounts(global const ulong *cents, global uchar *text)
{
    ulong left = cents[get_global_id(0)];
    global uchar *field = text + 16 * get_global_id(0);
    int at = 15;

    while (at >= 0 && (left || at > 11)) {
        if (at == 13)
            field[at--] = '.';
        field[at--] = '0' + left % 10;
        left /= 10;
    }
    while (at >= 0)
        field[at--] = ' ';
}

/* Counts the solutions that begin with each placing of four queens. */
kernel void count_queens(global uint *solutions, int n)
{
    uint code = get_global_id(0), board = (1 << n) - 1, count = 0;
    uint columns[16] = {0}, left[16] = {0}, right[16] = {0}, untried[16];

    solutions[code] = 0;
    for (int row = 0; row < 4; row++, code /= n) {
        uint bit = 1 << code % n;

        if (bit & (columns[0] | left[0] | right[0]))
            return;
        columns[0] |= bit;
        left[0] = (left[0] | bit) << 1;
        right[0] = (right[0] | bit) >> 1;
    }
    untried[0] = board & ~(columns[0] | left[0] | right[0]);
    for (int d = 0; d >= 0;) {
        uint bit = untried[d] & -untried[d];

        if (!bit) {
            count += columns[d--] == board;
            continue;
        }
        untried[d] ^= bit;
        columns[d + 1] = columns[d] | bit;
        left[d + 1] = (left[d] | bit) << 1;
        right[d + 1] = (right[d] | bit) >> 1;
        d++;
        untried[d] = board & ~(columns[d] | left[d] | right[d]);
    }
    solutions[get_global_id(0)] = count;
}

int4 transform_four(int4 v)
{
    int2 sum = v.xy + v.wz, difference = v.xy - v.wz;

    return (int4)(sum.x + sum.y, 2 * difference.x + difference.y, sum.x - sum.y,
                  difference.x - 2 * difference.y);
}

/* The 4x4 integer transform and quantizer of H.264. */
kernel void code_residuals(global const uchar4 *frame,
                           global const uchar4 *predicted, constant int4 *scale,
                           global short4 *levels, int shift)
{
    int x = get_global_id(0), y = get_global_id(1), blocks = get_global_size(0);
    int4 r[4];

    for (int k = 0; k < 4; k++) {
        int i = (4 * y + k) * blocks + x;

        r[k] =
            transform_four(convert_int4(frame[i]) - convert_int4(predicted[i]));
    }
    int4 c[4] = {r[0] + r[1] + r[2] + r[3], 2 * (r[0] - r[3]) + r[1] - r[2],
                 r[0] - r[1] - r[2] + r[3], r[0] - r[3] - 2 * (r[1] - r[2])};

    for (int k = 0; k < 4; k++) {
        int4 size =
            (convert_int4(abs(c[k])) * scale[k] + (1 << shift) / 6) >> shift;

        levels[4 * (y * blocks + x) + k] =
            convert_short4(select(size, -size, c[k] < 0));
    }
}

/* The Poly1305 accumulator of each packet, in five limbs of 26 bits. */
kernel void poly1305_packets(global const uint4 *blocks,
                             global const uint *keys, global uint *sums,
                             int length)
{
    const uint mask = (1 << 26) - 1;
    size_t packet = get_global_id(0);
    uint r[5], h[5] = {0};

    for (int k = 0; k < 5; k++)
        r[k] = keys[5 * packet + k];
    for (int b = 0; b < length; b++) {
        uint4 m = blocks[packet * length + b];
        uint a[5] = {h[0] + (m.x & mask),
                     h[1] + ((m.x >> 26 | m.y << 6) & mask),
                     h[2] + ((m.y >> 20 | m.z << 12) & mask),
                     h[3] + ((m.z >> 14 | m.w << 18) & mask),
                     h[4] + (m.w >> 8 | 1 << 24)};
        ulong carry = 0;

        for (int i = 0; i < 5; i++) {
            for (int j = 0; j < 5; j++)
                carry += (ulong)a[j] * (j <= i ? r[i - j] : 5 * r[5 + i - j]);
            h[i] = carry & mask;
            carry >>= 26;
        }
        carry = 5 * carry + h[0];
        h[0] = carry & mask;
        h[1] += carry >> 26;
    }
    for (int k = 0; k < 5; k++)
        sums[5 * packet + k] = h[k];
}

#define GOLDILOCKS 0xffffffff00000001ul

ulong field_add(ulong a, ulong b)
{
    return a >= GOLDILOCKS - b ? a - (GOLDILOCKS - b) : a + b;
}

ulong field_multiply(ulong a, ulong b)
{
    ulong low = a * b, high = mul_hi(a, b);
    ulong rest = low - (high >> 32) - (low < high >> 32 ? 0xffffffff : 0);

    return field_add(rest >= GOLDILOCKS ? rest - GOLDILOCKS : rest,
                     (high & 0xffffffff) * 0xffffffff);
}

/* A Feistel hash with a seventh power, as used in zero-knowledge proofs. */
kernel void mimc_pairs(global const ulong2 *in, constant ulong *round_constants,
                       global ulong *out, int rounds)
{
    ulong2 s = in[get_global_id(0)];

    for (int r = 0; r < rounds; r++) {
        ulong t = field_add(s.x, round_constants[r]),
              square = field_multiply(t, t);
        ulong seventh = field_multiply(field_multiply(square, square),
                                       field_multiply(square, t));

        s = (ulong2)(field_add(s.y, seventh), s.x);
    }
    out[get_global_id(0)] = s.x;
}

/* The best gapless local alignment on each diagonal of a protein search. */
kernel void score_diagonals(constant uchar *query, global const uchar *database,
                            global const int *substitution, global int *scores,
                            int query_length, int database_length)
{
    int start = get_global_id(0), running = 0, best = 0;
    int length = min(query_length, database_length - start);

    for (int k = 0; k < length; k++) {
        running =
            max(0, running + substitution[20 * query[k] + database[start + k]]);
        best = max(best, running);
    }
    scores[start] = best;
}

bool has_straight(uint ranks)
{
    uint r = ranks << 1 | ranks >> 12;

    return r & r >> 1 & r >> 2 & r >> 3 & r >> 4;
}

/* From 0 for a high card to 8 for a straight flush. A suit has 16 bits. */
int hand_class(ulong hand)
{
    uint4 s = convert_uint4(as_ushort4(hand));
    uint twice = (s.x & s.y) | (s.z & s.w) | ((s.x | s.y) & (s.z | s.w));
    uint thrice = (s.x & s.y & (s.z | s.w)) | (s.z & s.w & (s.x | s.y));
    uint4 flushes = select((uint4)0, s, popcount(s) >= 5);
    uint flush = flushes.x | flushes.y | flushes.z | flushes.w;

    if (flush)
        return has_straight(flush) ? 8 : 5;
    if (s.x & s.y & s.z & s.w)
        return 7;
    if (thrice && popcount(twice) > 1)
        return 6;
    if (has_straight(s.x | s.y | s.z | s.w))
        return 4;
    return thrice ? 3 : min(popcount(twice), 2u);
}

kernel void deal_poker_hands(global const uint *seeds, global int *totals,
                             ulong held, int deals)
{
    uint state = seeds[get_global_id(0)];
    int total = 0;

    for (int d = 0; d < deals; d++) {
        ulong hand = held;

        while (popcount(hand) < 7) {
            state = 1664525 * state + 1013904223;
            uint card = mul_hi(state, 52u);

            hand |= 1ul << (card / 13 * 16 + card % 13);
        }
        total += hand_class(hand);
    }
    totals[get_global_id(0)] = total;
}

/* Satellite acquisition on one-bit samples, by delay, code and Doppler bin. */
kernel void acquire_codes(global const uint2 *samples, global const uint *codes,
                          global int *power, int words)
{
    int delay = get_global_id(0), code = get_global_id(1),
        bin = get_global_id(2);
    global const uint2 *from = samples + bin * (2 * words + 1) + delay / 32;
    uint shift = delay % 32;
    uint2 differing = 0;

    for (int w = 0; w < words; w++) {
        uint2 window =
            shift ? from[w] >> shift | from[w + 1] << (32 - shift) : from[w];

        differing += popcount(window ^ codes[code * words + w]);
    }
    int2 sum = 32 * words - 2 * convert_int2(differing);

    power[(bin * get_global_size(1) + code) * get_global_size(0) + delay] =
        sum.x * sum.x + sum.y * sum.y;
}

/* The Paeth filter of PNG. */
kernel void paeth_filter(global const uchar *in, global uchar *out, int stride,
                         int pixel_bytes)
{
    int x = get_global_id(0), y = get_global_id(1), i = y * stride + x;
    int a = x >= pixel_bytes ? in[i - pixel_bytes] : 0;
    int b = y ? in[i - stride] : 0;
    int c = y && x >= pixel_bytes ? in[i - stride - pixel_bytes] : 0;
    uint pa = abs(b - c), pb = abs(a - c), pc = abs(a + b - 2 * c);

    out[i] = in[i] - (pa <= pb && pa <= pc ? a : pb <= pc ? b : c);
}

/* The interest on loans that repay evenly, rounded to a cent each month. */
kernel void amortize_cents(global const long *principal,
                           global const int *basis_points,
                           global const int *months, global long *interest,
                           long rate_divisor)
{
    size_t loan = get_global_id(0);
    long owed = principal[loan], total = 0;

    for (int left = months[loan]; left > 0; left--) {
        total += (owed * basis_points[loan] + rate_divisor / 2) / rate_divisor;
        owed -= owed / left;
    }
    interest[loan] = total;
}

/* Looks for pairs of variants that are commoner in cases than in controls. */
kernel void epistasis_pairs(global const uint2 *genotypes,
                            constant uint *is_case, global int *contrast,
                            int words)
{
    int a = get_global_id(0), b = get_global_id(1),
        variants = get_global_size(0);
    int4 cases = 0, controls = 0;

    if (a >= b)
        return;
    for (int w = 0; w < words; w++) {
        uint4 both =
            genotypes[w * variants + a].xxyy & genotypes[w * variants + b].xyxy;

        cases += as_int4(popcount(both & is_case[w]));
        controls += as_int4(popcount(both & ~is_case[w]));
    }
    int4 gap =
        (cases - controls) * (cases - controls) * 256 / (cases + controls + 1);

    contrast[b * variants + a] = gap.x + gap.y + gap.z + gap.w;
}

constant int2 ring[16] = {
    {0, -3}, {1, -3}, {2, -2}, {3, -1}, {3, 0},  {3, 1},   {2, 2},   {1, 3},
    {0, 3},  {-1, 3}, {-2, 2}, {-3, 1}, {-3, 0}, {-3, -1}, {-2, -2}, {-1, -3}};

bool has_arc_of_nine(uint bits)
{
    bits |= bits << 16;
    for (int k = 0; k < 8; k++)
        bits &= bits >> 1;
    return bits;
}

kernel void fast_corners(global const uchar *image, global uchar *is_corner,
                         int width, int height, int threshold)
{
    int x = get_global_id(0), y = get_global_id(1);
    uint brighter = 0, darker = 0;

    if (x < 3 || y < 3 || x >= width - 3 || y >= height - 3)
        return;
    int centre = image[y * width + x];

    for (int k = 0; k < 16; k++) {
        int value = image[(y + ring[k].y) * width + x + ring[k].x];

        brighter |= (value > centre + threshold) << k;
        darker |= (value < centre - threshold) << k;
    }
    is_corner[y * width + x] =
        has_arc_of_nine(brighter) || has_arc_of_nine(darker);
}

/* The longest prefix that matches each address, by trying every route. */
kernel void match_routes(global const uint *addresses, constant uint2 *routes,
                         constant uchar *prefix_bits, global uint *next_hop,
                         int route_count, uint default_hop)
{
    uint address = addresses[get_global_id(0)], hop = default_hop, longest = 0;

    for (int r = 0; r < route_count; r++)
        if (prefix_bits[r] > longest &&
            clz(address ^ routes[r].x) >= prefix_bits[r]) {
            longest = prefix_bits[r];
            hop = routes[r].y;
        }
    next_hop[get_global_id(0)] = hop;
}
