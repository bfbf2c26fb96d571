/* The kernels of buffering.c. */

/* Bilinear, from twelve bits in the order RGGB. */
kernel void demosaic(global const ushort *raw, global uchar4 *out)
{
    int x = get_global_id(0), w = get_global_size(0);
    int y = get_global_id(1), h = get_global_size(1);
    int l = x ? x - 1 : 1, r = x < w - 1 ? x + 1 : x - 1;
    int u = (y ? y - 1 : 1) * w, d = (y < h - 1 ? y + 1 : y - 1) * w;
    float own = raw[y * w + x];
    float across = 0.5f * (raw[y * w + l] + raw[y * w + r]);
    float down = 0.5f * (raw[u + x] + raw[d + x]);
    float corners = 0.25f * (raw[u + l] + raw[u + r] + raw[d + l] + raw[d + r]);
    float3 c = (x ^ y) & 1 ? (float3)(across, own, down)
                           : (float3)(own, 0.5f * (across + down), corners);
    c = 255 * sqrt((y & 1 ? c.zyx : c) / 4095);
    out[y * w + x] = convert_uchar4_sat((float4)(c, 255));
}

kernel void decimate(global const short2 *in, global float2 *out,
                     constant float *taps, int count, int step)
{
    int i = get_global_id(0);
    float2 sum = 0;
    for (int t = 0; t < count; t++)
        sum += taps[t] * convert_float2(in[max(i * step - t, 0)]);
    out[i] = sum;
}

kernel void discriminate(global const float2 *in, global float *out)
{
    int i = get_global_id(0);
    float2 a = in[i], b = in[max(i - 1, 0)];
    out[i] = atan2(a.y * b.x - a.x * b.y, dot(a, b));
}

/* P and Q of RAID 6, by Horner's rule in GF(256). */
kernel void syndromes(global const uint4 *data, global uint4 *parity, int disks)
{
    int i = get_global_id(0), n = get_global_size(0);
    uint4 p = 0, q = 0;
    for (int d = disks - 1; d >= 0; d--) {
        uint4 word = data[d * n + i];
        q = ((q << 1) & 0xfefefefeu) ^ (((q >> 7) & 0x01010101u) * 0x1du) ^
            word;
        p ^= word;
    }
    parity[i] = p;
    parity[n + i] = q;
}
