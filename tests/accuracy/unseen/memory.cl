/* Kernels limited by the bandwidth of global memory. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/* The two vector updates of a conjugate-gradient iteration. */
kernel void cg_update(global const float *p, global const float *ap,
                      global float *x, global float *r, float alpha, int n)
{
    int i = get_global_id(0);

    if (i < n) {
        x[i] += alpha * p[i];
        r[i] -= alpha * ap[i];
    }
}

kernel void alpha_composite(global const uchar4 *front,
                            global const uchar4 *back, global uchar4 *out,
                            int width)
{
    int i = get_global_id(1) * width + get_global_id(0);
    uint4 f = convert_uint4(front[i]), b = convert_uint4(back[i]);

    out[i] = convert_uchar4((f * f.w + b * (255 - f.w) + 127) / 255);
}

kernel void dropout_backward(global const float *gradient,
                             global const uchar *kept, global float *out,
                             float scale)
{
    size_t i = get_global_id(0);

    out[i] = gradient[i] * kept[i] * scale;
}

kernel void split_coordinates(global const float *points, global float *planes,
                              int n)
{
    int i = get_global_id(0);

    for (int c = 0; c < 3; c++)
        planes[c * n + i] = points[3 * i + c];
}

kernel void pixel_shuffle(global const float *in, global float *out, int side)
{
    int x = get_global_id(0), y = get_global_id(1), c = get_global_id(2);
    int plane = 4 * c + 2 * (y & 1) + (x & 1);

    out[(c * 2 * side + y) * 2 * side + x] =
        in[(plane * side + y / 2) * side + x / 2];
}

/* Full weighting, from a fine multigrid level to the next. */
kernel void restrict_grid(global const double *fine, global double *coarse,
                          int pitch)
{
    int x = get_global_id(0), y = get_global_id(1);
    global const double *p = fine + (2 * y + 1) * pitch + 2 * x + 1;
    double edges = p[-1] + p[1] + p[-pitch] + p[pitch];
    double corners =
        p[-pitch - 1] + p[-pitch + 1] + p[pitch - 1] + p[pitch + 1];

    coarse[y * get_global_size(0) + x] = p[0] / 4 + edges / 8 + corners / 16;
}

kernel void rank_two_update(global float *a, global const float *u1,
                            global const float *v1, global const float *u2,
                            global const float *v2, int n)
{
    int j = get_global_id(0), i = get_global_id(1);

    if (i < n && j < n)
        a[i * n + j] += u1[i] * v1[j] + u2[i] * v2[j];
}

kernel void unpack_nibbles(global const uint *packed,
                           global const float *scales, global float8 *out)
{
    int i = get_global_id(0);
    uint8 codes =
        ((uint8)packed[i] >> (uint8)(0, 4, 8, 12, 16, 20, 24, 28)) & 15;

    out[i] = (convert_float8(codes) - 8) * scales[i / 16];
}

kernel void stack_statistics(global const float *frames, global float *mean,
                             global float *variance, int count)
{
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0),
        size = get_global_size(0) * get_global_size(1);
    float sum = 0, squares = 0;

    for (int f = 0; f < count; f++) {
        float v = frames[f * size + i];

        sum += v;
        squares += v * v;
    }
    mean[i] = sum / count;
    variance[i] = (squares - sum * sum / count) / (count - 1);
}

kernel void relax_red_cells(global float *u, global const float *f, int width,
                            int height, float omega)
{
    int y = get_global_id(1), x = 2 * get_global_id(0) + (y & 1),
        i = y * width + x;

    if (x == 0 || y == 0 || x == width - 1 || y == height - 1)
        return;
    float average =
        0.25f * (u[i - 1] + u[i + 1] + u[i - width] + u[i + width] - f[i]);

    u[i] += omega * (average - u[i]);
}

/* A seven-point operator stored by diagonals. */
kernel void banded_product(global const float *bands, global const float *x,
                           global float *y, int n, int side)
{
    int row = get_global_id(0);
    int offsets[7] = {-side * side, -side, -1, 0, 1, side, side * side};
    float sum = 0;

    if (row >= n)
        return;
    for (int d = 0; d < 7; d++) {
        int column = row + offsets[d];

        if (column >= 0 && column < n)
            sum += bands[d * n + row] * x[column];
    }
    y[row] = sum;
}

kernel void sharpen_image(read_only image2d_t in, write_only image2d_t out,
                          float amount)
{
    const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE |
                           CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 centre = read_imagef(in, edge, p);
    float4 around = read_imagef(in, edge, p + (int2)(1, 0)) +
                    read_imagef(in, edge, p - (int2)(1, 0)) +
                    read_imagef(in, edge, p + (int2)(0, 1)) +
                    read_imagef(in, edge, p - (int2)(0, 1));

    write_imagef(out, p, centre + amount * (4 * centre - around));
}

/* From [batch][token][head][depth] to [batch][head][token][depth]. */
kernel void split_heads(global const float *in, global float *out, int tokens,
                        int heads, int depth)
{
    int i = get_global_id(0), d = i % depth, t = i / depth % tokens;
    int h = i / (depth * tokens) % heads, b = i / (depth * tokens * heads);

    out[i] = in[((b * tokens + t) * heads + h) * depth + d];
}
