/* Kernels that reuse data from tiles in local memory or registers. */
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
