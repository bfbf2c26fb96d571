/* The kernels of maps.c. */

kernel void count_greys(global const uchar4 *in, global uint *counts, int n)
{
    local uint own[256];
    int g = get_local_id(0);
    own[g] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        uchar4 p = in[i];
        atomic_inc(&own[p.x]);
        atomic_inc(&own[p.y]);
        atomic_inc(&own[p.z]);
        atomic_inc(&own[p.w]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own[g])
        atomic_add(&counts[g], own[g]);
}

kernel void apply_curve(global uchar4 *pixels, global const uint *curve)
{
    uchar4 p = pixels[get_global_id(0)];
    pixels[get_global_id(0)] =
        convert_uchar4((uint4)(curve[p.x], curve[p.y], curve[p.z], curve[p.w]));
}

/* Verlet's step, with springs to eight neighbours. The first row is held. */
kernel void drape(global const float4 *last, global const float4 *now,
                  global float4 *next)
{
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    float4 own = now[y * n + x], push = (float4)(0, 0, -1e-4f, 0);
    for (int v = max(y - 1, 0); v <= min(y + 1, n - 1); v++)
        for (int u = max(x - 1, 0); u <= min(x + 1, n - 1); u++) {
            float4 d = now[v * n + u] - own;
            float rest = u != x && v != y ? M_SQRT2_F : 1;
            if (u != x || v != y)
                push += 0.1f * d * (1 - rest * rsqrt(dot(d, d)));
        }
    next[y * n + x] = y ? own + (own - last[y * n + x]) + push : own;
}

kernel void black_scholes(global const float *spots,
                          global const float *strikes,
                          global const float *terms, global float *values)
{
    int i = get_global_id(0);
    float spread = 0.3f * sqrt(terms[i]), growth = 0.02f * terms[i];
    float d = (log(spots[i] / strikes[i]) + growth) / spread + spread / 2;
    values[i] =
        0.5f * (spots[i] * erfc(-d * M_SQRT1_2_F) -
                strikes[i] * exp(-growth) * erfc((spread - d) * M_SQRT1_2_F));
}
