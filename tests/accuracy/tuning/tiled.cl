/* Kernels that keep tiles or arrays in private memory. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/* The first matrix is stored transposed. */
kernel __attribute__((reqd_work_group_size(16, 16, 1))) void
sgemm_8x8(global const float *restrict a, global const float *restrict b,
          global float *restrict c, int n, int depth)
{
    local float left[8][128], right[8][128];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_group_id(0) * 128, row = get_group_id(1) * 128;
    float sum[8][8] = {{0}};

    for (int t = 0; t < depth; t += 8) {
        for (int i = y * 16 + x; i < 1024; i += 256) {
            left[i / 128][i % 128] = a[(t + i / 128) * n + row + i % 128];
            right[i / 128][i % 128] = b[(t + i / 128) * n + column + i % 128];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < 8; k++)
#pragma unroll
            for (int i = 0; i < 8; i++)
#pragma unroll
                for (int j = 0; j < 8; j++)
                    sum[i][j] += left[k][8 * y + i] * right[k][x + 16 * j];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int i = 0; i < 8; i++)
#pragma unroll
        for (int j = 0; j < 8; j++)
            c[(row + 8 * y + i) * n + column + x + 16 * j] = sum[i][j];
}

/* Sizes count vectors. The caches stand in for local memory. */
kernel void sgemm_vectors(global const float4 *a, global const float4 *b,
                          global float4 *c, int width, int depth)
{
    int x = get_global_id(0), row = 4 * get_global_id(1);
    float4 sum[4] = {0};

    for (int k = 0; k < depth; k++) {
        float4 b0 = b[4 * k * width + x], b1 = b[(4 * k + 1) * width + x];
        float4 b2 = b[(4 * k + 2) * width + x], b3 = b[(4 * k + 3) * width + x];

        for (int i = 0; i < 4; i++) {
            float4 v = a[(row + i) * depth + k];

            sum[i] += v.x * b0 + v.y * b1 + v.z * b2 + v.w * b3;
        }
    }
    for (int i = 0; i < 4; i++)
        c[(row + i) * width + x] = sum[i];
}

/* The first `sources` bodies attract all the others. */
kernel void gravity_by_four(global const float4 *bodies,
                            global float4 *accelerations, int sources)
{
    size_t id = get_global_id(0), stride = get_global_size(0);
    float3 mine[4], sum[4];

    for (int i = 0; i < 4; i++) {
        mine[i] = bodies[id + i * stride].xyz;
        sum[i] = 0;
    }
    for (int j = 0; j < sources; j++) {
        float4 other = bodies[j];

        for (int i = 0; i < 4; i++) {
            float3 d = other.xyz - mine[i];
            float inverse = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + 1e-3f);

            sum[i] += other.w * inverse * inverse * inverse * d;
        }
    }
    for (int i = 0; i < 4; i++)
        accelerations[id + i * stride] = (float4)(sum[i], 0);
}

/* A 7 by 7 convolution in which a work-item makes eight rows. */
kernel void conv7_strips(global const float *restrict in, constant float *mask,
                         global float *restrict out, int width)
{
    int x = get_global_id(0), top = 8 * get_global_id(1);
    float sum[8] = {0};

#pragma unroll
    for (int row = 0; row < 14; row++) {
#pragma unroll
        for (int i = 0; i < 7; i++) {
            float value = in[(top + row) * (width + 6) + x + i];

#pragma unroll
            for (int o = 0; o < 8; o++)
                if (row >= o && row - o < 7)
                    sum[o] += value * mask[(row - o) * 7 + i];
        }
    }
    for (int o = 0; o < 8; o++)
        out[(top + o) * width + x] = sum[o];
}

/* An insertion sort, whose indices keep the window out of registers. */
kernel void median5(global const float *in, global float *out, int width)
{
    int x = get_global_id(0), y = get_global_id(1);
    float window[25];

    for (int i = 0; i < 25; i++) {
        float value = in[(y + i / 5) * (width + 4) + x + i % 5];
        int j = i;

        for (; j > 0 && window[j - 1] > value; j--)
            window[j] = window[j - 1];
        window[j] = value;
    }
    out[y * width + x] = window[12];
}

kernel void dgemm_4x2(global const double *a, global const double *b,
                      global double *c, int n, int depth)
{
    local double left[32][32], right[32][64];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_group_id(0) * 64 + x, row = get_group_id(1) * 32;
    double2 sum[4] = {0};

    for (int t = 0; t < depth; t += 32) {
        for (int i = y; i < 32; i += 8) {
            left[i][x] = a[(row + i) * depth + t + x];
            right[i][x] = b[(t + i) * n + column];
            right[i][x + 32] = b[(t + i) * n + column + 32];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 32; k++) {
            double2 pair = (double2)(right[k][x], right[k][x + 32]);

            for (int i = 0; i < 4; i++)
                sum[i] += left[4 * y + i][k] * pair;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 4; i++) {
        c[(row + 4 * y + i) * n + column] = sum[i].x;
        c[(row + 4 * y + i) * n + column + 32] = sum[i].y;
    }
}

/* `b` is transposed. */
kernel void sgemm_tile32(global const float *a, global const float *b,
                         global float *c, int n)
{
    local float tile_a[32][33], tile_b[32][33];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * 32, top = get_group_id(1) * 32;
    float sum = 0;

    for (int t = 0; t < n; t += 32) {
        tile_a[y][x] = a[(top + y) * n + t + x];
        tile_b[y][x] = b[(left + y) * n + t + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 32; k++)
            sum += tile_a[y][k] * tile_b[x][k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[(top + y) * n + left + x] = sum;
}

kernel void sgemm_8x1(global const float *a, global const float *b,
                      global float *c, int n)
{
    local float tile_a[32][32], tile_b[32][32];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_group_id(1) * 32 + y;
    float sums[8] = {0};

    for (int t = 0; t < n; t += 32) {
        for (int w = 0; w < 8; w++) {
            tile_a[y + 4 * w][x] = a[(row + 4 * w) * n + t + x];
            tile_b[y + 4 * w][x] = b[(t + y + 4 * w) * n + column];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 32; k++)
            for (int w = 0; w < 8; w++)
                sums[w] += tile_a[y + 4 * w][k] * tile_b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int w = 0; w < 8; w++)
        c[(row + 4 * w) * n + column] = sums[w];
}

kernel void transpose_unpadded(global const float *in, global float *out, int n)
{
    local float tile[32][32];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * 32, top = get_group_id(1) * 32;

    for (int j = 0; j < 32; j += 8)
        tile[y + j][x] = in[(top + y + j) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < 32; j += 8)
        out[(left + y + j) * n + top + x] = tile[x][y + j];
}

kernel void box_blur_by_four(global const float *in, global float *out,
                             int width)
{
    int x = 4 * get_global_id(0), y = get_global_id(1);
    float sums[8] = {0};

    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 8; i++)
            sums[i] += in[(y + j) * (width + 4) + x + i];
    for (int i = 0; i < 4; i++)
        out[y * width + x + i] = 0.04f * (sums[i] + sums[i + 1] + sums[i + 2] +
                                          sums[i + 3] + sums[i + 4]);
}
