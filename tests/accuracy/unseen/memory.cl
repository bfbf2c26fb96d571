/* Kernels limited by the bandwidth of global memory. */

kernel void adam_update(global float *weight, global const float *gradient,
                        global float *mean, global float *variance, float rate,
                        int n)
{
    int i = get_global_id(0);

    if (i >= n)
        return;
    float g = gradient[i];
    float m = 0.9f * mean[i] + 0.1f * g;
    float v = 0.999f * variance[i] + 0.001f * g * g;

    mean[i] = m;
    variance[i] = v;
    weight[i] -= rate * m / (sqrt(v) + 1e-8f);
}

kernel void fdtd_magnetic(global const float *ez, global float *hx,
                          global float *hy, int width, int height,
                          float courant)
{
    int x = get_global_id(0), y = get_global_id(1), i = y * width + x;

    if (y < height - 1)
        hx[i] -= courant * (ez[i + width] - ez[i]);
    if (x < width - 1)
        hy[i] += courant * (ez[i + 1] - ez[i]);
}

kernel void nv12_to_rgba(global const uchar *luma, global const uchar2 *chroma,
                         global uchar4 *out, int width)
{
    int x = get_global_id(0), y = get_global_id(1);
    float l = 1.164f * (luma[y * width + x] - 16);
    float2 c = convert_float2(chroma[y / 2 * (width / 2) + x / 2]) - 128.0f;

    out[y * width + x] = convert_uchar4_sat(
        (float4)(l + 1.596f * c.y, l - 0.392f * c.x - 0.813f * c.y,
                 l + 2.017f * c.x, 255.0f));
}

/* A 3 by 3 window, a stride of 2 and a padding of 1. */
kernel void max_pool(global const float *in, global float *out, int size)
{
    int x = get_global_id(0), y = get_global_id(1), plane = get_global_id(2);
    float best = -INFINITY;

    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            int u = 2 * x + dx, v = 2 * y + dy;

            if (u >= 0 && u < size && v >= 0 && v < size)
                best = fmax(best, in[(plane * size + v) * size + u]);
        }
    }
    out[(plane * (size / 2) + y) * (size / 2) + x] = best;
}

kernel void residual_batch_norm(global const float4 *in,
                                global const float4 *skip,
                                global const float *scale,
                                global const float *shift, global float4 *out,
                                int plane, int channels)
{
    int i = get_global_id(0), channel = i / plane % channels;

    out[i] = fmax(in[i] * scale[channel] + shift[channel] + skip[i], 0.0f);
}

/* Eighth order in space and second order in time. */
kernel void acoustic_wave(global const float *now, global const float *before,
                          global const float *speed, global float *next, int nx,
                          int ny, int nz)
{
    const float weights[5] = {-8.541667f, 1.6f, -0.2f, 0.025397f, -0.001786f};
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);

    if (x < 4 || y < 4 || z < 4 || x >= nx - 4 || y >= ny - 4 || z >= nz - 4)
        return;
    int plane = nx * ny, i = z * plane + y * nx + x;
    float sum = weights[0] * now[i];

    for (int r = 1; r <= 4; r++)
        sum += weights[r] *
               (now[i - r] + now[i + r] + now[i - r * nx] + now[i + r * nx] +
                now[i - r * plane] + now[i + r * plane]);
    next[i] = 2 * now[i] - before[i] + speed[i] * sum;
}

kernel void cast_to_half(global const float4 *in, global half *out, float scale,
                         uint n)
{
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        vstore_half4(in[i] * scale, i, out);
}

kernel void resize_bilinear(read_only image2d_t in, write_only image2d_t out)
{
    const sampler_t sampler = CLK_NORMALIZED_COORDS_TRUE |
                              CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 from =
        (convert_float2(at) + 0.5f) / convert_float2(get_image_dim(out));

    write_imagef(out, at, read_imagef(in, sampler, from));
}

kernel void image_to_columns(global const float *image, global float *columns,
                             int size, int taps)
{
    int i = get_global_id(0), x = i % size, y = i / size % size;
    int channel = i / (size * size);

    columns += (channel * taps * taps * size + y) * size + x;
    for (int dy = 0; dy < taps; dy++) {
        for (int dx = 0; dx < taps; dx++) {
            int u = x + dx - taps / 2, v = y + dy - taps / 2;
            bool inside = u >= 0 && u < size && v >= 0 && v < size;

            *columns = inside ? image[(channel * size + v) * size + u] : 0;
            columns += size * size;
        }
    }
}
