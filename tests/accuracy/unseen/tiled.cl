/* Kernels that reuse data through tiles in local memory or registers. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void complex_product(global const float2 *a, global const float2 *b,
                            global float2 *c, int n, int depth)
{
    local float2 ta[32][16], tb[16][16];
    int x = get_local_id(0), y = get_local_id(1),
        row = get_group_id(1) * 32 + y, column = get_global_id(0);
    float2 sum[2] = {0, 0};

    for (int t = 0; t < depth; t += 16) {
        ta[y][x] = a[row * depth + t + x];
        ta[y + 16][x] = a[(row + 16) * depth + t + x];
        tb[y][x] = b[(t + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++) {
            float2 v = tb[k][x];

            for (int r = 0; r < 2; r++)
                sum[r] += ta[y + 16 * r][k].x * v +
                          ta[y + 16 * r][k].y * (float2)(-v.y, v.x);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int r = 0; r < 2; r++)
        c[(row + 16 * r) * n + column] = sum[r];
}

kernel void min_plus_product(global const int *a, global const int4 *b,
                             global int4 *c, int n)
{
    local int ta[64][17];
    local int4 tb[16][16];
    int x = get_local_id(0), y = get_local_id(1), row = 4 * get_global_id(1);
    int4 best[4];

    for (int r = 0; r < 4; r++)
        best[r] = INT_MAX;
    for (int t = 0; t < n; t += 16) {
        for (int r = 0; r < 4; r++)
            ta[4 * y + r][x] = a[(row + r) * n + t + x];
        tb[y][x] = b[(t + y) * (n / 4) + get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            for (int r = 0; r < 4; r++)
                best[r] = min(best[r], ta[4 * y + r][k] + tb[k][x]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int r = 0; r < 4; r++)
        c[(row + r) * (n / 4) + get_global_id(0)] = best[r];
}

kernel void lower_gram(global const double *a, global double *c, int n,
                       int depth)
{
    local double rows[16][17], columns[16][17];
    int x = get_local_id(0), y = get_local_id(1);
    double sum = 0;

    if (get_group_id(0) > get_group_id(1))
        return;
    for (int t = 0; t < depth; t += 16) {
        rows[y][x] = a[get_global_id(1) * depth + t + x];
        columns[y][x] = a[(get_group_id(0) * 16 + y) * depth + t + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            sum += rows[y][k] * columns[x][k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (get_global_id(0) <= get_global_id(1))
        c[get_global_id(1) * n + get_global_id(0)] = sum;
}

kernel void pointwise_layer(global const float *in, global const float *weights,
                            global float *out, int channels, int pixels)
{
    int p = get_global_id(0), first = 8 * get_global_id(1),
        base = get_global_id(2) * channels * pixels + p;
    float sum[8] = {0};

    for (int c = 0; c < channels; c++) {
        float v = in[base + c * pixels];

        for (int o = 0; o < 8; o++)
            sum[o] += v * weights[(first + o) * channels + c];
    }
    for (int o = 0; o < 8; o++)
        out[base + (first + o) * pixels] = clamp(sum[o], 0.0f, 6.0f);
}

/* The input transform of Winograd's F(2x2, 3x3). */
kernel void winograd_input(global const float *in, global float *out, int side)
{
    int tile = (get_global_id(2) * get_global_size(1) + get_global_id(1)) *
                   get_global_size(0) +
               get_global_id(0),
        tiles = get_global_size(0) * get_global_size(1) * get_global_size(2);
    global const float *p =
        in + (get_global_id(2) * side + 2 * get_global_id(1)) * side +
        2 * get_global_id(0);
    float4 a = vload4(0, p), b = vload4(0, p + side),
           c = vload4(0, p + 2 * side), d = vload4(0, p + 3 * side);
    float4 t[4] = {a - c, b + c, c - b, b - d};

    for (int r = 0; r < 4; r++) {
        out[4 * r * tiles + tile] = t[r].x - t[r].z;
        out[(4 * r + 1) * tiles + tile] = t[r].y + t[r].z;
        out[(4 * r + 2) * tiles + tile] = t[r].z - t[r].y;
        out[(4 * r + 3) * tiles + tile] = t[r].y - t[r].w;
    }
}

kernel void gaussian_columns(global const float *in, constant float *taps,
                             global float *out, int width)
{
    local float tile[96][32];
    int x = get_local_id(0), y = get_local_id(1), top = get_group_id(1) * 64;

    for (int j = y; j < 96; j += 8)
        tile[j][x] = in[(top + j) * width + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = y; j < 64; j += 8) {
        float sum = 0;

#pragma unroll
        for (int k = 0; k < 33; k++)
            sum += taps[k] * tile[j + k][x];
        out[(top + j) * width + get_global_id(0)] = sum;
    }
}

kernel void binary_layer(global const uint *a, global const uint *b,
                         global int *c, int n, int words)
{
    local uint ta[32][17], tb[32][17];
    int x = get_local_id(0), y = get_local_id(1), row = get_group_id(1) * 32,
        column = get_group_id(0) * 32, sum[2][2] = {{0}};

    for (int t = 0; t < words; t += 16) {
        for (int j = y; j < 32; j += 16) {
            ta[j][x] = a[(row + j) * words + t + x];
            tb[j][x] = b[(column + j) * words + t + x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            for (int j = 0; j < 2; j++)
                for (int i = 0; i < 2; i++)
                    sum[j][i] +=
                        popcount(ta[y + 16 * j][k] ^ tb[x + 16 * i][k]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++)
            c[(row + y + 16 * j) * n + column + x + 16 * i] =
                32 * words - 2 * sum[j][i];
}

kernel void stereo_disparity(global const uchar *left,
                             global const uchar *right, global uchar *out,
                             int pitch)
{
    local int a[12][36], b[12][84];
    int x = get_local_id(0), y = get_local_id(1),
        corner = get_group_id(1) * 8 * pitch + get_group_id(0) * 32,
        best = INT_MAX, chosen = 0;

    for (int j = y; j < 12; j += 8) {
        for (int i = x; i < 36; i += 32)
            a[j][i] = left[corner + j * pitch + i];
        for (int i = x; i < 84; i += 32)
            b[j][i] = right[corner + j * pitch + i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = 0; d < 48; d++) {
        int cost = 0;

        for (int j = 0; j < 5; j++)
            for (int i = 0; i < 5; i++)
                cost += abs(a[y + j][x + i] - b[y + j][x + i + d]);
        if (cost < best) {
            best = cost;
            chosen = d;
        }
    }
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = chosen;
}

kernel void harris_corners(global const float *in, global float *out, int pitch)
{
    local float tile[22][22];
    local float2 slopes[20][20];
    int x = get_local_id(0), y = get_local_id(1), id = 16 * y + x;
    float xx = 0, xy = 0, yy = 0;

    for (int i = id; i < 22 * 22; i += 256)
        tile[i / 22][i % 22] = in[(get_group_id(1) * 16 + i / 22) * pitch +
                                  get_group_id(0) * 16 + i % 22];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = id; i < 400; i += 256) {
        int v = i / 20, u = i % 20;

        slopes[v][u] = (float2)(tile[v + 1][u + 2] - tile[v + 1][u],
                                tile[v + 2][u + 1] - tile[v][u + 1]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < 5; j++) {
        for (int i = 0; i < 5; i++) {
            float2 g = slopes[y + j][x + i];

            xx += g.x * g.x;
            xy += g.x * g.y;
            yy += g.y * g.y;
        }
    }
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
        xx * yy - xy * xy - 0.04f * (xx + yy) * (xx + yy);
}

kernel void half_weight_product(global const half *a, global const half *b,
                                global float4 *c, int depth, int n)
{
    int column = get_global_id(0), row = 8 * get_global_id(1);
    float4 sum[8];

    for (int r = 0; r < 8; r++)
        sum[r] = 0;
    for (int k = 0; k < depth; k++) {
        float4 w = vload_half4(k * (n / 4) + column, b);

        for (int r = 0; r < 8; r++)
            sum[r] += vload_half((row + r) * depth + k, a) * w;
    }
    for (int r = 0; r < 8; r++)
        c[(row + r) * (n / 4) + column] = sum[r];
}

kernel void filter_volume(global const float *in, constant float *taps,
                          global float *out, int side)
{
    int x = get_global_id(0), y = get_global_id(1), z = 4 * get_global_id(2);
    float sum[4] = {0};

    for (int j = 0; j < 5; j++) {
        for (int i = 0; i < 5; i++) {
            float column[8];

            for (int k = 0; k < 8; k++)
                column[k] = in[((z + k) * side + y + j) * side + x + i];
            for (int k = 0; k < 5; k++)
                for (int o = 0; o < 4; o++)
                    sum[o] += taps[(k * 5 + j) * 5 + i] * column[o + k];
        }
    }
    for (int o = 0; o < 4; o++)
        out[((z + o) * get_global_size(1) + y) * get_global_size(0) + x] =
            sum[o];
}

/* A support-vector machine with a cubic kernel. */
kernel void svm_decision(global const float4 *samples,
                         global const float4 *vectors,
                         global const float *alphas, global float *out,
                         int count)
{
    local float4 tile[128 * 4];
    local float weights[128];
    int id = get_local_id(0);
    float4 x[4];
    float sum = 0;

    for (int k = 0; k < 4; k++)
        x[k] = samples[4 * get_global_id(0) + k];
    for (int t = 0; t < count; t += 128) {
        for (int k = 0; k < 4; k++)
            tile[128 * k + id] = vectors[4 * t + 128 * k + id];
        weights[id] = alphas[t + id];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int v = 0; v < 128; v++) {
            float d = 1;

            for (int k = 0; k < 4; k++)
                d += dot(x[k], tile[4 * v + k]);
            sum += weights[v] * d * d * d;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}

/* Four steps of Gray and Scott's model on a tile with a shrinking halo. */
kernel void react_and_diffuse(global const float2 *in, global float2 *out,
                              int pitch, int width)
{
    local float2 tile[32][32];
    int x = get_local_id(0), y = get_local_id(1),
        column = get_group_id(0) * 24 + x, row = get_group_id(1) * 24 + y;
    float2 c = in[row * pitch + column];

    for (int s = 1; s <= 4; s++) {
        tile[y][x] = c;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (min(x, y) >= s && max(x, y) < 32 - s) {
            float2 around = tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] +
                            tile[y][x + 1];
            float rate = c.x * c.y * c.y;

            c += (float2)(0.16f, 0.08f) * (around - 4 * c) +
                 (float2)(0.035f * (1 - c.x) - rate, rate - 0.1f * c.y);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (min(x, y) >= 4 && max(x, y) < 28)
        out[(row - 4) * width + column - 4] = c;
}
