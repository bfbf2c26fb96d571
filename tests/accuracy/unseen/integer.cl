/* Kernels limited by integer arithmetic. */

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
