/* Kernels limited by local memory and barriers. */

kernel void rms_norm(global const float *in, global const float *gains,
                     global float *out, int width, local float *sums)
{
    int id = get_local_id(0), n = get_local_size(0),
        first = get_group_id(0) * width;
    float sum = 0;

    for (int i = id; i < width; i += n)
        sum += in[first + i] * in[first + i];
    sums[id] = sum;
    for (int s = n / 2; s > 0; s /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < s)
            sums[id] += sums[id + s];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float scale = rsqrt(sums[0] / width + 1e-6f);

    for (int i = id; i < width; i += n)
        out[first + i] = in[first + i] * scale * gains[i];
}

kernel void odd_even_sort(global const int *in, global int *out)
{
    local int keys[128];
    int id = get_local_id(0), first = get_group_id(0) * 128;

    keys[id] = in[first + id];
    keys[id + 64] = in[first + id + 64];
    for (int pass = 0; pass < 128; pass++) {
        int i = 2 * id + pass % 2;

        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < 127 && keys[i] > keys[i + 1]) {
            int t = keys[i];

            keys[i] = keys[i + 1];
            keys[i + 1] = t;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[first + id] = keys[id];
    out[first + id + 64] = keys[id + 64];
}

kernel void gauss_jordan(global const float *in, global float *out)
{
    local float a[16][17];
    int x = get_local_id(0), y = get_local_id(1), i = get_global_id(1) * 16 + x;

    a[y][x] = in[i] + (x == y ? 16 : 0);
    for (int k = 0; k < 16; k++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        float pivot = 1 / a[k][k], row = x == k ? pivot : a[k][x] * pivot;
        float v = y == k ? row : (x == k ? 0 : a[y][x]) - a[y][k] * row;

        barrier(CLK_LOCAL_MEM_FENCE);
        a[y][x] = v;
    }
    out[i] = a[y][x];
}

kernel void number_transform(global const uint *in, global const uint *roots,
                             global uint *out)
{
    local uint a[512];
    uint id = get_local_id(0), first = get_group_id(0) * 512;

    a[id] = in[first + id];
    a[id + 256] = in[first + id + 256];
    for (uint span = 256; span > 0; span /= 2) {
        uint block = id / span, i = id + block * span;

        barrier(CLK_LOCAL_MEM_FENCE);
        uint u = a[i], v = a[i + span] * roots[256 / span + block] % 12289;

        a[i] = (u + v) % 12289;
        a[i + span] = (u + 12289 - v) % 12289;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[first + id] = a[id];
    out[first + id + 256] = a[id + 256];
}

/* Packs each group's positive values at the front of its block. */
kernel void compact_blocks(global const float *in, global float *out,
                           global int *counts)
{
    local int places[256];
    int id = get_local_id(0);
    float v = in[get_global_id(0)];

    places[id] = v > 0;
    for (int d = 1; d < 256; d *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int before = id >= d ? places[id - d] : 0;

        barrier(CLK_LOCAL_MEM_FENCE);
        places[id] += before;
    }
    if (v > 0)
        out[get_group_id(0) * 256 + places[id] - 1] = v;
    if (id == 255)
        counts[get_group_id(0)] = places[id];
}

kernel void label_tiles(global const uchar *image, global ushort *out)
{
    local int labels[18][18], changed;
    int x = get_local_id(0) + 1, y = get_local_id(1) + 1,
        i = get_global_id(1) * get_global_size(0) + get_global_id(0),
        id = get_local_id(1) * 16 + get_local_id(0);
    int own = image[i] ? id : 999;

    for (int k = id; k < 18 * 18; k += 256)
        labels[k / 18][k % 18] = 999;
    for (bool again = true; again;) {
        barrier(CLK_LOCAL_MEM_FENCE);
        labels[y][x] = own;
        if (id == 0)
            changed = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        int least = min(min(labels[y - 1][x], labels[y + 1][x]),
                        min(labels[y][x - 1], labels[y][x + 1]));

        if (own != 999 && least < own) {
            own = least;
            atomic_or(&changed, 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        again = changed;
    }
    out[i] = own;
}

kernel void vibrating_strings(global const float *in, global float *out,
                              float courant, int steps)
{
    local float u[2][130];
    int i = get_local_id(0) + 1;
    float now = in[get_global_id(0)], before = now;

    if (i <= 2)
        u[i - 1][0] = u[i - 1][129] = 0;
    for (int s = 0; s < steps; s++) {
        u[s & 1][i] = now;
        barrier(CLK_LOCAL_MEM_FENCE);
        float next = 2 * now - before +
                     courant * (u[s & 1][i - 1] - 2 * now + u[s & 1][i + 1]);

        before = now;
        now = next;
    }
    out[get_global_id(0)] = now;
}

kernel void joint_histogram(global const uchar *a, global const uchar *b,
                            global uint *out, int n)
{
    local uint bins[4096];

    for (int i = get_local_id(0); i < 4096; i += 256)
        bins[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&bins[a[i] / 4 * 64 + b[i] / 4]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < 4096; i += 256)
        if (bins[i])
            atomic_add(&out[i], bins[i]);
}

kernel void farthest_points(global const float4 *clouds, global int *out,
                            int count)
{
    local float4 points[256];
    local float gaps[256];
    local int owners[256];
    int id = get_local_id(0), last = 0;
    float gap = INFINITY;

    points[id] = clouds[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int c = 0; c < count; c++) {
        float3 d = points[id].xyz - points[last].xyz;

        gaps[id] = gap = fmin(gap, dot(d, d));
        owners[id] = id;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int s = 128; s > 0; s >>= 1) {
            if (id < s && gaps[id + s] > gaps[id]) {
                gaps[id] = gaps[id + s];
                owners[id] = owners[id + s];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        last = owners[0];
        if (id == 0)
            out[get_group_id(0) * count + c] = last;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

kernel void autocorrelate_frames(global const float *in, global float *out,
                                 local float *frame, int length)
{
    int lag = get_local_id(0), n = get_local_size(0);
    float sum = 0;

    for (int i = lag; i < length + n; i += n)
        frame[i] = i < length ? in[get_group_id(0) * length + i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < length; i++)
        sum += frame[i] * frame[i + lag];
    out[get_global_id(0)] = sum;
}

/* Merges runs by searching for each key's place in the other run. */
kernel void merge_sort_blocks(global const uint *in, global uint *out)
{
    local uint keys[512];
    int id = get_local_id(0);

    keys[id] = in[get_global_id(0)];
    for (int run = 1; run < 512; run *= 2) {
        int other = (id & -run) ^ run, low = 0, high = run;

        barrier(CLK_LOCAL_MEM_FENCE);
        uint key = keys[id];

        while (low < high) {
            int middle = (low + high) / 2;
            uint v = keys[other + middle];

            if (v < key || (v == key && other < id))
                low = middle + 1;
            else
                high = middle;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        keys[(id & -2 * run) + (id & (run - 1)) + low] = key;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = keys[id];
}

kernel void erode_square(global const uchar *in, global uchar *out, int pitch)
{
    local uchar tile[16][40], rows[16][32];
    int x = get_local_id(0), y = get_local_id(1);
    global const uchar *corner =
        in + get_group_id(1) * 8 * pitch + get_group_id(0) * 32;

    for (int j = y; j < 16; j += 8)
        for (int i = x; i < 40; i += 32)
            tile[j][i] = corner[j * pitch + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = y; j < 16; j += 8) {
        uchar least = 255;

        for (int i = 0; i < 9; i++)
            least = min(least, tile[j][x + i]);
        rows[j][x] = least;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uchar least = 255;

    for (int j = 0; j < 9; j++)
        least = min(least, rows[y + j][x]);
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = least;
}

/* Counts what is left of each segment after striking out multiples. */
kernel void segmented_sieve(global const uint *divisors, global int *out,
                            int count)
{
    local uint struck[1024];
    local int total;
    uint id = get_local_id(0), first = (get_group_id(0) + 1) * 32768, left = 0;

    for (int i = id; i < 1024; i += 256)
        struck[i] = 0;
    if (id == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = id; k < count; k += 256) {
        uint p = divisors[k] + 31;

        for (uint i = (p - first % p) % p; i < 32768; i += p)
            atomic_or(&struck[i / 32], 1u << i % 32);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = id; i < 1024; i += 256)
        left += popcount(~struck[i]);
    atomic_add(&total, left);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0)
        out[get_group_id(0)] = total;
}
