/* Kernels limited by precise or native mathematical functions. */

float normal_below(float d)
{
    float k = 1 / (1 + 0.2316419f * fabs(d));
    float tail = 0.39894228f * exp(-0.5f * d * d) * k *
                 (0.31938153f +
                  k * (-0.35656378f +
                       k * (1.7814779f + k * (-1.821256f + k * 1.3302744f))));

    return d > 0 ? 1 - tail : tail;
}

kernel void black_scholes(global const float *price, global const float *strike,
                          global const float *years, global float *calls,
                          float rate, int scenarios)
{
    int i = get_global_id(0);

    for (int s = 0; s < scenarios; s++) {
        float t = years[i], spread = (0.3f + 0.02f * s) * sqrt(t);
        float d =
            (log(price[i] / strike[i]) + rate * t) / spread + 0.5f * spread;

        calls[s * get_global_size(0) + i] =
            price[i] * normal_below(d) -
            strike[i] * exp(-rate * t) * normal_below(d - spread);
    }
}

kernel void coulomb_grid(constant float4 *atoms, global float *potential,
                         float spacing, int count)
{
    int column = get_global_id(0), row = get_global_id(1);
    float x = column * spacing, y = row * spacing, sum = 0;

    for (int i = 0; i < count; i++) {
        float dx = x - atoms[i].x, dy = y - atoms[i].y;

        sum += atoms[i].w * rsqrt(dx * dx + dy * dy + atoms[i].z * atoms[i].z);
    }
    potential[row * get_global_size(0) + column] = sum;
}

kernel void haversine(global const float2 *places, global const float2 *depots,
                      global float *nearest_km, int count)
{
    float2 p = places[get_global_id(0)];
    float least = MAXFLOAT;

    for (int j = 0; j < count; j++) {
        float2 s = sin(0.5f * (depots[j] - p));
        float a = s.x * s.x + cos(p.x) * cos(depots[j].x) * s.y * s.y;

        least = fmin(least, 12742 * atan2(sqrt(a), sqrt(fabs(1 - a))));
    }
    nearest_km[get_global_id(0)] = least;
}

kernel void kernel_density(global const float *points,
                           global const float *samples, global float *density,
                           int count, float sharpness)
{
    float x = points[get_global_id(0)], sum = 0;

#pragma unroll 8
    for (int j = 0; j < count; j++) {
        float d = x - samples[j];

        sum += native_exp(-sharpness * d * d);
    }
    density[get_global_id(0)] = native_divide(sum, count);
}

kernel void exp_log_loop(global const float *in, global float *out, int steps)
{
    float x = in[get_global_id(0)];

    for (int i = 0; i < steps; i++)
        x = exp(-x) + log(1 + x);
    out[get_global_id(0)] = x;
}

kernel void softmax_rows(global const float *in, global float *out, int n)
{
    int first = get_global_id(0) * n;
    float top = -INFINITY, sum = 0;

    for (int k = 0; k < n; k++)
        top = fmax(top, in[first + k]);
    for (int k = 0; k < n; k++)
        sum += exp(in[first + k] - top);
    for (int k = 0; k < n; k++)
        out[first + k] = exp(in[first + k] - top) / sum;
}

kernel void box_muller(global const float2 *uniforms, global float2 *normals)
{
    float2 u = uniforms[get_global_id(0)];
    float radius = sqrt(-2 * log(u.x)), angle = 2 * M_PI_F * u.y;

    normals[get_global_id(0)] = radius * (float2)(cos(angle), sin(angle));
}
