/* The kernels of fresh.c. */

kernel void halve(global const float *in, global float *out)
{
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    int i = 4 * y * n + 2 * x;
    out[y * n + x] =
        0.25f * (in[i] + in[i + 1] + in[i + 2 * n] + in[i + 2 * n + 1]);
}

kernel void blend_up(global const float *small, global float *large)
{
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    large[y * n + x] =
        mix(large[y * n + x], small[y / 2 * (n / 2) + x / 2], 0.25f);
}

kernel void convolve(global const float *in, global const float *taps,
                     global float *out, int count)
{
    int i = get_global_id(0);
    float sum = 0;
    for (int t = 0; t < count; t++)
        sum += taps[t] * in[max(i - t, 0)];
    out[i] = sum;
}

/* A state is an angle and its rate. */
kernel void swing(global float2 *states, int steps)
{
    float2 s = states[get_global_id(0)];
    for (int i = 0; i < steps; i++) {
        s.y -= 0.001f * sin(s.x);
        s.x += 0.001f * s.y;
    }
    states[get_global_id(0)] = s;
}

kernel void conduct(global const float *in, global float *out)
{
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    int i = y * n + x;
    out[i] = 0.2f * (in[i] + in[i - (x > 0)] + in[i + (x < n - 1)] +
                     in[y ? i - n : i] + in[y < n - 1 ? i + n : i]);
}

kernel void logistic(global const float *cases, global const float *weights,
                     global float *risks, int features)
{
    int i = get_global_id(0), n = get_global_size(0);
    float sum = 0;
    for (int f = 0; f < features; f++)
        sum += weights[f] * cases[f * n + i];
    risks[i] = 1 / (1 + exp(-sum));
}

kernel void schwarz_layer(global float *out, int z)
{
    int x = get_global_id(0), y = get_global_id(1);
    out[y * get_global_size(0) + x] =
        cos(0.1f * x) + cos(0.1f * y) + cos(0.1f * z);
}
