/* Kernels limited by single-precision arithmetic. */

kernel void horner(global const float4 *in, constant float *coefficients,
                   global float4 *out, int count)
{
    float4 x = in[get_global_id(0)], y = 0;

    for (int k = 0; k < count; k++)
        y = y * x + coefficients[k];
    out[get_global_id(0)] = y;
}

kernel void mad_chains(global float *out, float a, float b, int steps)
{
    float x[8], sum = 0;

    for (int k = 0; k < 8; k++)
        x[k] = get_local_id(0) + k;
#pragma unroll 4
    for (int i = 0; i < steps; i++)
        for (int k = 0; k < 8; k++)
            x[k] = mad(x[k], a, b);
    for (int k = 0; k < 8; k++)
        sum += x[k];
    out[get_global_id(0)] = sum;
}

kernel void trace_spheres(constant float4 *spheres, global float *depth,
                          int count)
{
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    float3 eye = (float3)(0, 0, -10);
    float3 ray = normalize(
        (float3)(x - 0.5f * width, y - 0.5f * get_global_size(1), width));
    float nearest = 100;

    for (int i = 0; i < count; i++) {
        float3 to = spheres[i].xyz - eye;
        float radius = 0.2f * spheres[i].w, along = dot(to, ray);
        float inside = along * along - dot(to, to) + radius * radius;

        if (inside > 0) {
            float t = along - sqrt(inside);

            if (t > 0 && t < nearest)
                nearest = t;
        }
    }
    depth[y * width + x] = nearest;
}

#define FEATURES 8

kernel void kmeans_assign(global const float *points, constant float *centres,
                          global int *cluster, int n, int k)
{
    int id = get_global_id(0), best = 0;
    float point[FEATURES], least = FLT_MAX;

    for (int f = 0; f < FEATURES; f++)
        point[f] = points[f * n + id];
    for (int c = 0; c < k; c++) {
        float sum = 0;

        for (int f = 0; f < FEATURES; f++) {
            float d = point[f] - centres[c * FEATURES + f];

            sum += d * d;
        }
        if (sum < least) {
            least = sum;
            best = c;
        }
    }
    cluster[id] = best;
}

/* Neighbouring work-items take different loops. */
kernel void four_paths(global const int *path, global const float *in,
                       global float *out, int steps)
{
    size_t id = get_global_id(0);
    float x = in[id], y = 0.1f;

    switch (path[id]) {
    case 0:
        for (int i = 0; i < steps; i++)
            x = 0.9f * x + 0.3f;
        break;
    case 1:
        for (int i = 0; i < steps; i++)
            x = 1 - 1.7f * x * x;
        break;
    case 2:
        for (int i = 0; i < steps; i++) {
            x += 0.01f * y;
            y -= 0.01f * x;
        }
        break;
    default:
        for (int i = 0; i < steps; i++)
            x = fabs(1.9f * x - 1);
    }
    out[id] = x + y;
}

kernel void fir_filter(global const float *in, constant float *taps,
                       global float *out, uint count)
{
    uint t = get_global_id(0);
    float sum = 0;

    for (uint k = 0; k < count; k++)
        sum += taps[k] * in[t + k];
    out[t] = sum;
}

/* Izhikevich's model. */
kernel void spiking_neurons(global const float *current, global int *spikes,
                            float dt, int steps)
{
    int id = get_global_id(0), count = 0;
    float v = -65, u = -13, input = current[id];

    for (int t = 0; t < steps; t++) {
        v += dt * (0.04f * v * v + 5 * v + 140 - u + input);
        u += dt * 0.02f * (0.2f * v - u);
        if (v >= 30) {
            v = -65;
            u += 8;
            count++;
        }
    }
    spikes[id] = count;
}

kernel void julia(global int *counts, float cx, float cy, int limit)
{
    int column = get_global_id(0), row = get_global_id(1), k = 0;
    int width = get_global_size(0), height = get_global_size(1);
    float x = 3.0f * column / width - 1.5f, y = 2.0f * row / height - 1;

    while (k < limit && x * x + y * y < 4) {
        float next = x * x - y * y + cx;

        y = 2 * x * y + cy;
        x = next;
        k++;
    }
    counts[row * width + column] = k;
}

kernel void nbody_direct(global const float4 *bodies, global float4 *forces,
                         int n)
{
    float3 me = bodies[get_global_id(0)].xyz, sum = 0;

    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float3 d = other.xyz - me;
        float inverse = rsqrt(dot(d, d) + 0.01f);

        sum += d * (other.w * inverse * inverse * inverse);
    }
    forces[get_global_id(0)] = (float4)(sum, 0);
}

kernel void convolve2d(global const float *in, constant float *mask,
                       global float *out, int side)
{
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), pitch = width + side - 1;
    float sum = 0;

    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++)
            sum += mask[j * side + i] * in[(y + j) * pitch + x + i];
    out[y * width + x] = sum;
}

kernel void sobel(global const uchar *in, global uchar *out, int w, int h)
{
    int x = get_global_id(0), y = get_global_id(1), i = y * w + x;

    if (x == 0 || y == 0 || x == w - 1 || y == h - 1)
        return;
    float gx = in[i - w + 1] + 2.0f * in[i + 1] + in[i + w + 1] -
               in[i - w - 1] - 2.0f * in[i - 1] - in[i + w - 1];
    float gy = in[i + w - 1] + 2.0f * in[i + w] + in[i + w + 1] -
               in[i - w - 1] - 2.0f * in[i - w] - in[i - w + 1];

    out[i] = convert_uchar_sat(sqrt(gx * gx + gy * gy));
}

kernel void even_and_odd(global const float *in, global float *out, int steps)
{
    int i = get_global_id(0);
    float x = in[i];

    if (i % 2 == 0) {
        for (int k = 0; k < steps; k++)
            x = x * 0.99f + 0.01f;
    } else {
        for (int k = 0; k < steps; k++)
            x = (1 - x) * x + 0.2f;
    }
    out[i] = x;
}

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
