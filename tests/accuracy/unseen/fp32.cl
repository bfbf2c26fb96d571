/* Kernels limited by single-precision arithmetic. */

float3 lorenz(float3 p)
{
    return (float3)(10 * (p.y - p.x), p.x * (28 - p.z) - p.y,
                    p.x * p.y - 2.6667f * p.z);
}

kernel void lorenz_rk4(global const float4 *start, global float4 *end, float h,
                       int steps)
{
    float3 p = start[get_global_id(0)].xyz;

    for (int i = 0; i < steps; i++) {
        float3 k1 = lorenz(p);
        float3 k2 = lorenz(p + 0.5f * h * k1);
        float3 k3 = lorenz(p + 0.5f * h * k2);
        float3 k4 = lorenz(p + h * k3);

        p += h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
    }
    end[get_global_id(0)] = (float4)(p, 0);
}

float2 complex_times(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

kernel void newton_fractal(global uchar *picture, float pixel, int limit)
{
    int x = get_global_id(0), y = get_global_id(1), k;
    float2 z = (float2)(x + 0.5f - get_global_size(0) / 2,
                        y + 0.5f - get_global_size(1) / 2) *
               pixel;

    for (k = 0; k < limit; k++) {
        float2 square = complex_times(z, z);
        float2 f = complex_times(square, z) - (float2)(1, 0);

        if (dot(f, f) < 1e-6f)
            break;
        z -= complex_times(f, (float2)(square.x, -square.y)) /
             (3 * dot(square, square) + 1e-9f);
    }
    picture[y * get_global_size(0) + x] = k;
}

kernel void winding_number(global const float2 *points,
                           global const float2 *polygon, global int *winding,
                           int edges)
{
    float2 p = points[get_global_id(0)];
    int turns = 0;

    for (int e = 0; e < edges; e++) {
        float2 a = polygon[e], b = polygon[e + 1];
        float side = (b.x - a.x) * (p.y - a.y) - (p.x - a.x) * (b.y - a.y);

        if (a.y <= p.y && b.y > p.y && side > 0)
            turns++;
        else if (a.y > p.y && b.y <= p.y && side < 0)
            turns--;
    }
    winding[get_global_id(0)] = turns;
}

kernel void monte_carlo_pi(global int *hits, int samples)
{
    uint state = get_global_id(0) * 2654435761u;
    int inside = 0;

    for (int i = 0; i < samples; i++) {
        state = state * 1664525u + 1013904223u;
        float x = (state >> 8) * 0x1p-24f;

        state = state * 1664525u + 1013904223u;
        float y = (state >> 8) * 0x1p-24f;

        if (x * x + y * y <= 1)
            inside++;
    }
    hits[get_global_id(0)] = inside;
}

kernel void taylor_exp(global const float *in, global float *out, int terms)
{
    float x = in[get_global_id(0)], term = 1, sum = 1;

    for (int k = 1; k < terms; k++) {
        term *= x / k;
        sum += term;
    }
    out[get_global_id(0)] = sum;
}
