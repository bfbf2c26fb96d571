/* Kernels limited by the bandwidth of memory or of a cache. */

kernel void triad4(global float4 *restrict a, global const float4 *restrict b,
                   global const float4 *restrict c, float scale)
{
    size_t i = get_global_id(0);

    a[i] = b[i] + scale * c[i];
}

kernel void decimate(global const float *in, global float *out, int stride)
{
    int i = get_global_id(0);

    out[i] = in[i * stride];
}

kernel void jacobi3d(global const float *restrict u,
                     global float *restrict next, int n)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    int i = (z * n + y) * n + x;

    if (x < 1 || y < 1 || z < 1 || x > n - 2 || y > n - 2 || z > n - 2)
        return;
    next[i] = 0.4f * u[i] + 0.1f * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] +
                                    u[i - n * n] + u[i + n * n]);
}

kernel void rgb_to_grey(global const uchar *rgb, global uchar *grey)
{
    size_t i = get_global_id(0);

    grey[i] =
        (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

kernel void dot_grid_stride(global const float *x, global const float *y,
                            global float *partial, ulong n)
{
    float sum = 0;

    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        sum += x[i] * y[i];
    partial[get_global_id(0)] = sum;
}

/* The signal fits the shared cache and is read once for each delay. */
kernel void delay_and_sum(global const float *signal, constant int *delays,
                          global float *out, int count)
{
    int t = get_global_id(0);
    float sum = 0;

    for (int k = 0; k < count; k++)
        sum += signal[t + delays[k]];
    out[t] = sum / count;
}

constant sampler_t bilinear =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void rotate_image(read_only image2d_t in, write_only image2d_t out,
                         float sine, float cosine)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 centre = 0.5f * convert_float2(get_image_dim(in));
    float2 d = convert_float2(at) - centre;
    float2 from =
        (float2)(d.x * cosine - d.y * sine, d.x * sine + d.y * cosine);

    write_imagef(out, at, read_imagef(in, bilinear, from + centre));
}

kernel void vector_add(global const float *a, global const float *b,
                       global float *c, int n)
{
    int i = get_global_id(0);

    if (i < n)
        c[i] = a[i] + b[i];
}

kernel void fill4(global uint4 *out, uint value)
{
    out[get_global_id(0)] = value;
}

kernel void stencil27(global const float *in, global float *out, int n)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    float sum = 0;

    if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1)
        return;
    for (int k = -1; k <= 1; k++)
        for (int j = -1; j <= 1; j++)
            for (int i = -1; i <= 1; i++)
                sum += in[((z + k) * n + y + j) * n + x + i];
    out[(z * n + y) * n + x] = sum * (1.0f / 27);
}

kernel void scale_tiny_groups(global const float2 *in, global float2 *out,
                              float factor)
{
    size_t i = get_global_id(0);

    out[i] = factor * in[i];
}

kernel void floyd_step(global const int *distance, global int *next, int n,
                       int k)
{
    int j = get_global_id(0), i = get_global_id(1);

    next[i * n + j] =
        min(distance[i * n + j], distance[i * n + k] + distance[k * n + j]);
}
