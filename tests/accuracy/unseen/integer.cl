/* Kernels limited by integer arithmetic. */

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
