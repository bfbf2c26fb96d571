/* Kernels that keep tiles or arrays in private memory. */

kernel void sgemm_4x4(global const float *a, global const float *b,
                      global float *c, int n, int depth)
{
    local float left[64][17], right[16][64];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_group_id(0) * 64 + x, row = get_group_id(1) * 64 + y;
    float sum[4][4] = {{0}};

    for (int t = 0; t < depth; t += 16) {
        for (int i = 0; i < 4; i++) {
            left[y + 16 * i][x] = a[(row + 16 * i) * depth + t + x];
            right[y][x + 16 * i] = b[(t + y) * n + column + 16 * i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    sum[i][j] += left[y + 16 * i][k] * right[k][x + 16 * j];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            c[(row + 16 * i) * n + column + 16 * j] = sum[i][j];
}

/* A 3 by 3 convolution and rectifier, eight output channels at a time. */
kernel void conv_layer(global const float *restrict in,
                       global const float *restrict weights,
                       global float *restrict out, int channels, int n)
{
    int x = get_global_id(0), y = get_global_id(1),
        first = 8 * get_global_id(2);
    float sum[8] = {0};

    for (int c = 0; c < channels; c++) {
#pragma unroll
        for (int tap = 0; tap < 9; tap++) {
            float value =
                in[(c * (n + 2) + y + tap / 3) * (n + 2) + x + tap % 3];

#pragma unroll
            for (int o = 0; o < 8; o++)
                sum[o] +=
                    value * weights[((first + o) * channels + c) * 9 + tap];
        }
    }
    for (int o = 0; o < 8; o++)
        out[((first + o) * n + y) * n + x] = fmax(sum[o], 0);
}

#define HEAD 8 /* vectors */

/* One query for each work-item, with a running softmax. */
kernel void attention(global const float4 *q, global const float4 *k,
                      global const float4 *v, global float4 *out, int length)
{
    int first = get_global_id(1) * length, me = first + get_global_id(0);
    float4 query[HEAD], sum[HEAD];
    float peak = -50, total = 0;

    for (int d = 0; d < HEAD; d++) {
        query[d] = 0.177f * q[me * HEAD + d];
        sum[d] = 0;
    }
    for (int j = first; j < first + length; j++) {
        float score = 0;

        for (int d = 0; d < HEAD; d++)
            score += dot(query[d], k[j * HEAD + d]);
        float higher = fmax(peak, score);
        float fade = exp(peak - higher), weight = exp(score - higher);

        for (int d = 0; d < HEAD; d++)
            sum[d] = sum[d] * fade + weight * v[j * HEAD + d];
        total = total * fade + weight;
        peak = higher;
    }
    for (int d = 0; d < HEAD; d++)
        out[me * HEAD + d] = sum[d] / total;
}

constant sampler_t exact =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

/* A separable transform of one 8 by 8 block for each work-item. */
kernel void dct_image(read_only image2d_t in, constant float *basis,
                      global float *out)
{
    int2 corner = 8 * (int2)(get_global_id(0), get_global_id(1));
    size_t blocks = get_global_size(0) * get_global_size(1);
    size_t block = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float rows[8][8] = {{0}};

#pragma unroll
    for (int i = 0; i < 64; i++) {
        float pixel = read_imagef(in, exact, corner + (int2)(i % 8, i / 8)).x;

        for (int u = 0; u < 8; u++)
            rows[i / 8][u] += pixel * basis[u * 8 + i % 8];
    }
#pragma unroll
    for (int i = 0; i < 64; i++) {
        float sum = 0;

        for (int y = 0; y < 8; y++)
            sum += rows[y][i % 8] * basis[i / 8 * 8 + y];
        out[i * blocks + block] = sum;
    }
}

kernel void dgemm_tile16(global const double *a, global const double *b,
                         global double *c, int n)
{
    local double tile_a[16][16], tile_b[16][16];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    double sum = 0;

    for (int t = 0; t < n; t += 16) {
        tile_a[y][x] = a[row * n + t + x];
        tile_b[y][x] = b[(t + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            sum += tile_a[y][k] * tile_b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

kernel void sgemm_2x2(global const float *a, global const float *b,
                      global float *c, int n)
{
    int column = 2 * get_global_id(0), row = 2 * get_global_id(1);
    float c00 = 0, c01 = 0, c10 = 0, c11 = 0;

    for (int k = 0; k < n; k++) {
        float a0 = a[row * n + k], a1 = a[(row + 1) * n + k];
        float b0 = b[k * n + column], b1 = b[k * n + column + 1];

        c00 += a0 * b0;
        c01 += a0 * b1;
        c10 += a1 * b0;
        c11 += a1 * b1;
    }
    c[row * n + column] = c00;
    c[row * n + column + 1] = c01;
    c[(row + 1) * n + column] = c10;
    c[(row + 1) * n + column + 1] = c11;
}

kernel void distance_matrix(global const float *points, global float *out,
                            int n, int length)
{
    local float rows[16][16], columns[16][17];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * 16, top = get_group_id(1) * 16;
    float sum = 0;

    for (int t = 0; t < length; t += 16) {
        rows[y][x] = points[(top + y) * length + t + x];
        columns[x][y] = points[(left + y) * length + t + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++) {
            float d = rows[y][k] - columns[k][x];

            sum += d * d;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[(top + y) * n + left + x] = sqrt(sum);
}
