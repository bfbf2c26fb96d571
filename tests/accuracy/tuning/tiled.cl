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

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/* A work-group makes 128 rows by 64 columns of max(X W' + b, 0). */
kernel void linear_relu(global const float *x, global const float *w,
                        global const float *bias, global float *y, int outputs,
                        int inputs)
{
    local float xs[16][129], ws[16][65];
    int tx = get_local_id(0), ty = get_local_id(1);
    int row = get_group_id(1) * 128, column = get_group_id(0) * 64;
    float sums[8][4] = {{0}};

    for (int first = 0; first < inputs; first += 16) {
        for (int i = ty; i < 128; i += 16)
            xs[tx][i] = x[(row + i) * inputs + first + tx];
        for (int j = ty; j < 64; j += 16)
            ws[tx][j] = w[(column + j) * inputs + first + tx];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 4; j++)
                    sums[i][j] += xs[k][ty + 16 * i] * ws[k][tx + 16 * j];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 8; i++) {
        for (int j = 0; j < 4; j++) {
            int c = column + tx + 16 * j;

            y[(row + ty + 16 * i) * outputs + c] =
                fmax(sums[i][j] + bias[c], 0.0f);
        }
    }
}

/* One product of 24 by 24 matrices for each work-group. */
kernel void batched_products(global const float *a, global const float *b,
                             global float *c)
{
    local float as[24][24], bs[24][24];
    int x = get_local_id(0), y = get_local_id(1), first = get_group_id(2) * 576;
    float3 sum = 0;

    for (int row = y; row < 24; row += 8) {
        as[row][x] = a[first + row * 24 + x];
        bs[row][x] = b[first + row * 24 + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 24; k++)
        sum += (float3)(as[y][k], as[y + 8][k], as[y + 16][k]) * bs[k][x];
    c[first + y * 24 + x] = sum.x;
    c[first + (y + 8) * 24 + x] = sum.y;
    c[first + (y + 16) * 24 + x] = sum.z;
}

kernel void int8_product(global const char4 *a, global const char4 *b,
                         global int *c, int n, int quads)
{
    local char4 as[32][17], bs[32][17];
    int x = get_local_id(0), y = get_local_id(1);
    int row = get_group_id(1) * 32, column = get_group_id(0) * 32;
    int sums[2][2] = {{0}};

    for (int first = 0; first < quads; first += 16) {
        for (int i = y; i < 32; i += 16) {
            as[i][x] = a[(row + i) * quads + first + x];
            bs[i][x] = b[(column + i) * quads + first + x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++) {
            for (int i = 0; i < 2; i++) {
                for (int j = 0; j < 2; j++) {
                    int4 p = convert_int4(as[y + 16 * i][k]) *
                             convert_int4(bs[x + 16 * j][k]);

                    sums[i][j] += p.x + p.y + p.z + p.w;
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            c[(row + y + 16 * i) * n + column + x + 16 * j] = sums[i][j];
}

kernel void depthwise5(global const float *in, global const float *filters,
                       global float *out, int size, int channels)
{
    local float tile[20][20], taps[25];
    int x = get_local_id(0), y = get_local_id(1), plane = get_global_id(2);
    int left = get_group_id(0) * 16, top = get_group_id(1) * 16,
        id = y * 16 + x;
    float sum = 0;

    for (int i = id; i < 400; i += 256) {
        int u = left + i % 20 - 2, v = top + i / 20 - 2;
        bool inside = u >= 0 && u < size && v >= 0 && v < size;

        tile[i / 20][i % 20] = inside ? in[(plane * size + v) * size + u] : 0;
    }
    if (id < 25)
        taps[id] = filters[plane % channels * 25 + id];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 5; i++)
            sum += taps[j * 5 + i] * tile[y + j][x + i];
    out[(plane * size + top + y) * size + left + x] = clamp(sum, 0.0f, 6.0f);
}

/* Marches along z with a plane in local memory and a column in registers. */
kernel void diffusion_sweep(global const float *in, global float *out, int nx,
                            int ny, int nz, float rate)
{
    local float tile[10][34];
    int x = get_local_id(0) + 1, y = get_local_id(1) + 1, plane = nx * ny;
    int i = plane + (get_global_id(1) + 1) * nx + get_global_id(0) + 1;
    float below = in[i - plane], here = in[i];

    for (int z = 1; z < nz - 1; z++, i += plane) {
        float above = in[i + plane];

        tile[y][x] = here;
        if (x == 1)
            tile[y][0] = in[i - 1];
        if (x == 32)
            tile[y][33] = in[i + 1];
        if (y == 1)
            tile[0][x] = in[i - nx];
        if (y == 8)
            tile[9][x] = in[i + nx];
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] =
            here + rate * (tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] +
                           tile[y + 1][x] + below + above - 6 * here);
        barrier(CLK_LOCAL_MEM_FENCE);
        below = here;
        here = above;
    }
}

/* Normalised correlation with a 16 by 16 pattern of zero mean. */
kernel void match_template(global const float *image, constant float *pattern,
                           global float *scores, int width)
{
    local float tile[32][32];
    int x = get_local_id(0), y = get_local_id(1);
    int gx = get_global_id(0), gy = get_global_id(1);
    float sum = 0, squares = 0, product = 0;

    for (int j = 0; j < 32; j += 16)
        for (int i = 0; i < 32; i += 16)
            tile[y + j][x + i] = image[(gy + j) * (width + 16) + gx + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < 16; j++) {
        for (int i = 0; i < 16; i++) {
            float value = tile[y + j][x + i];

            sum += value;
            squares += value * value;
            product += value * pattern[j * 16 + i];
        }
    }
    scores[gy * width + gx] =
        product * rsqrt(squares - sum * sum / 256 + 1e-6f);
}

/* Differentiates an element of 8 by 8 by 8 nodes along each axis. */
kernel void spectral_gradient(global const double *u,
                              global const double *derivative,
                              global double *gradient)
{
    local double nodes[8][8][8], d[8][8];
    int i = get_local_id(0), j = get_local_id(1), k = get_local_id(2);
    int at = (get_global_id(2) * 8 + j) * 8 + i,
        total = 64 * get_global_size(2);
    double r = 0, s = 0, t = 0;

    nodes[k][j][i] = u[at];
    if (k == 0)
        d[j][i] = derivative[j * 8 + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int m = 0; m < 8; m++) {
        r += d[m][i] * nodes[k][j][m];
        s += d[m][j] * nodes[k][m][i];
        t += d[m][k] * nodes[m][j][i];
    }
    gradient[at] = r;
    gradient[total + at] = s;
    gradient[2 * total + at] = t;
}

/* A work-item makes four samples of four output channels. */
kernel void dilated_conv1d(global const float *in, global const float4 *weights,
                           global float *out, int channels, int length,
                           int dilation)
{
    int t = 4 * get_global_id(0), quad = get_global_id(1),
        quads = get_global_size(1);
    float4 a = 0, b = 0, c = 0, d = 0;

    for (int channel = 0; channel < channels; channel++) {
        for (int tap = 0; tap < 3; tap++) {
            float4 x = vload4(0, in + channel * (length + 2 * dilation) + t +
                                     tap * dilation);
            float4 w = weights[(channel * 3 + tap) * quads + quad];

            a += w.x * x;
            b += w.y * x;
            c += w.z * x;
            d += w.w * x;
        }
    }
    out += 4 * quad * length + t;
    vstore4(a, 0, out);
    vstore4(b, 0, out + length);
    vstore4(c, 0, out + 2 * length);
    vstore4(d, 0, out + 3 * length);
}

/* The nearest point of the other cloud, for a batch of pairs of clouds. */
kernel void chamfer_nearest(global const float *from, global const float *to,
                            global float *distances, global int *nearest,
                            int points)
{
    local float tile[3 * 512];
    int cloud = get_global_id(1), id = cloud * points + get_global_id(0),
        place = 0;
    float3 p = vload3(id, from);
    float best = INFINITY;

    for (int first = 0; first < points; first += 512) {
        for (int i = get_local_id(0); i < 3 * 512; i += get_local_size(0))
            tile[i] = to[3 * (cloud * points + first) + i];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 512; i++) {
            float3 d = vload3(i, tile) - p;
            float square = dot(d, d);

            if (square < best) {
                best = square;
                place = first + i;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    distances[id] = best;
    nearest[id] = place;
}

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
