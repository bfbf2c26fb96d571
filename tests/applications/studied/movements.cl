/* The kernels of movements.c. */

kernel void accumulate_power(global const float *samples, global float *power)
{
    int i = get_global_id(0);
    power[i] += samples[i] * samples[i];
}

/* The payment on a loan. */
kernel void payments(global const float *rate, global const float *amount,
                     global float *out, int months)
{
    int i = get_global_id(0);
    float r = 0.001f + 0.01f * rate[i];
    out[i] = amount[i] * r / (1 - pown(1 + r, -months));
}

kernel void smooth_slab(global const float *in, global float *out, int width)
{
    int i = get_global_id(0), last = get_global_size(0) - 1;
    out[i] = 0.2f * (in[i] + in[max(i - 1, 0)] + in[min(i + 1, last)] +
                     in[max(i - width, 0)] + in[min(i + width, last)]);
}

constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

kernel void draw_map(read_only image2d_t atlas, write_only image2d_t view,
                     float pan)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(view, at,
                 read_imagef(atlas, smooth, convert_float2(at) / 2500 + pan));
}

/* Weighs the cached values of a conversation. */
kernel void attend(global const float *cache, global float *out, int tokens)
{
    int i = get_global_id(0), width = get_global_size(0);
    float sum = 0;
    for (int t = 0; t < tokens; t++)
        sum += cache[t * width + i];
    out[i] = sum / tokens;
}

kernel void leap(global const float *now, global float *other)
{
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    int i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        other[i] = now[i] - other[i] +
                   0.25f * (now[i - 1] + now[i + 1] + now[i - n] + now[i + n]);
}
