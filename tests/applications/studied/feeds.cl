/* The kernels of feeds.c. */

kernel void ramp_filter(global const float *in, global float *out)
{
    int x = get_global_id(0), width = get_global_size(0);
    int row = get_global_id(1) * width;
    float sum = 0.25f * in[row + x];
    for (int d = 1; d < 16; d += 2)
        sum -= (in[row + max(x - d, 0)] + in[row + min(x + d, width - 1)]) /
               (9.87f * d * d);
    out[row + x] = sum;
}

kernel void smear(global const float *views, global const float2 *directions,
                  global float *slice, int count, int width)
{
    int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);
    float u = x - side / 2, v = y - side / 2, sum = 0;
    for (int a = 0; a < count; a++) {
        float t = width / 2 + u * directions[a].x + v * directions[a].y;
        int bin = t;
        sum += mix(views[a * width + bin], views[a * width + bin + 1], t - bin);
    }
    slice[y * side + x] = sum / count;
}

kernel void compress_pulse(global const float2 *in, global float2 *out,
                           constant float2 *chirp, int taps)
{
    int i = get_global_id(0), last = get_global_size(0) - 1;
    float2 sum = 0;
    for (int k = 0; k < taps; k++) {
        float2 a = in[(i + k) & last], b = chirp[k];
        sum += (float2)(a.x * b.x + a.y * b.y, a.y * b.x - a.x * b.y);
    }
    out[i] = sum;
}

kernel void integrate_pulses(global const float2 *in, global float *power,
                             int pulses)
{
    int gate = get_global_id(0), gates = get_global_size(0);
    float sum = 0;
    for (int p = 0; p < pulses; p++)
        sum += dot(in[p * gates + gate], in[p * gates + gate]);
    power[gate] = sum / pulses;
}

/* The best score of a read against an adapter, without gaps. */
kernel void find_adapter(global const uchar *reads, global int *scores,
                         int length)
{
    global const uchar *read = reads + get_global_id(0) * length;
    uint window = 0;
    int best = 0;
    for (int k = 0; k < length; k++) {
        window = window << 2 | (read[k] & 3);
        uint differs = window ^ 0xAAAA5AAA;
        best = max(best,
                   16 - (int)popcount((differs | differs >> 1) & 0x55555555));
    }
    scores[get_global_id(0)] = best;
}

kernel void count_lines(global const uchar16 *text, global uint *lines)
{
    local uint found;
    if (get_local_id(0) == 0)
        found = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint4 hits = popcount(as_uint4(text[get_global_id(0)] == (uchar16)('\n')));
    uint count = (hits.x + hits.y + hits.z + hits.w) / 8;
    if (count)
        atomic_add(&found, count);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atomic_add(lines, found);
}

kernel void enlarge(global const uchar4 *in, global uchar4 *out)
{
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0) / 2, height = get_global_size(1) / 2;
    int left = x / 2, right = min((x + 1) / 2, width - 1);
    int top = y / 2 * width, bottom = min((y + 1) / 2, height - 1) * width;
    out[y * 2 * width + x] = rhadd(hadd(in[top + left], in[top + right]),
                                   hadd(in[bottom + left], in[bottom + right]));
}

kernel void digest_pages(global const uint4 *pages, global uint *digests)
{
    uint4 sum = (uint4)(1, 2, 3, 4);
    for (int k = 0; k < 256; k++)
        sum = rotate(sum + pages[256 * get_global_id(0) + k] * 2246822519u,
                     (uint4)(13)) *
              2654435761u;
    digests[get_global_id(0)] = sum.x ^ sum.y ^ sum.z ^ sum.w;
}
