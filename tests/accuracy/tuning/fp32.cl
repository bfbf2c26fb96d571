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

/* Moller and Trumbore's test. A triangle is a corner and two edges. */
kernel void ray_triangles(global const float4 *rays,
                          global const float4 *triangles, global float *depths,
                          int count)
{
    float3 ray = rays[get_global_id(0)].xyz;
    float nearest = INFINITY;

    for (int i = 0; i < count; i++) {
        float3 s = -triangles[3 * i].xyz;
        float3 e1 = triangles[3 * i + 1].xyz, e2 = triangles[3 * i + 2].xyz;
        float3 p = cross(ray, e2), q = cross(s, e1);
        float inverse = 1 / dot(e1, p), t = dot(e2, q) * inverse;
        float u = dot(s, p) * inverse, v = dot(ray, q) * inverse;

        if (u >= 0 && v >= 0 && u + v <= 1 && t > 0 && t < nearest)
            nearest = t;
    }
    depths[get_global_id(0)] = nearest;
}

float scene_distance(float3 p)
{
    float3 cell = (float3)(p.x - 4 * floor(p.x / 4) - 2, p.y,
                           p.z - 4 * floor(p.z / 4) - 2);
    float box = length(fmax(fabs(cell) - 0.5f, 0.0f)) - 0.1f;
    float ring = length((float2)(length(cell.xz) - 1.2f, cell.y)) - 0.2f;

    return fmin(fmin(box, ring), p.y + 1);
}

kernel void march_scene(global float *depths, int limit)
{
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), height = get_global_size(1);
    float3 ray = normalize(
        (float3)(x - 0.5f * width, 0.25f * height - y, (float)height));
    float t = 0;

    for (int i = 0; i < limit && t < 60; i++) {
        float d = scene_distance((float3)(0.3f, 2.5f, 0.0f) + t * ray);

        if (d < 0.001f)
            break;
        t += d;
    }
    depths[y * width + x] = t;
}

float permute289(float x)
{
    x = (34 * x + 1) * x;
    return x - 289 * floor(x * (1.0f / 289));
}

float corner_slope(float2 corner, float2 offset)
{
    float h = permute289(permute289(corner.x) + corner.y) * (1.0f / 41);
    float gx = 2 * (h - floor(h)) - 1;

    return gx * offset.x + (fabs(gx) - 0.5f) * offset.y;
}

kernel void gradient_noise(global float *heights, float scale, int octaves)
{
    int x = get_global_id(0), y = get_global_id(1);
    float2 p = (float2)(x, y) * scale;
    const float2 right = (float2)(1, 0), up = (float2)(0, 1);
    float sum = 0, amplitude = 0.5f;

    for (int i = 0; i < octaves; i++) {
        float2 cell = floor(p), f = p - cell;
        float2 t = f * f * f * (f * (f * 6 - 15) + 10);
        float low = mix(corner_slope(cell, f),
                        corner_slope(cell + right, f - right), t.x);
        float high = mix(corner_slope(cell + up, f - up),
                         corner_slope(cell + 1, f - 1), t.x);

        sum += amplitude * mix(low, high, t.y);
        amplitude *= 0.5f;
        p *= 2;
    }
    heights[y * get_global_size(0) + x] = sum;
}

kernel void back_project(global const float *sinogram,
                         constant float2 *directions, global float *image,
                         int views, int bins)
{
    int x = get_global_id(0), y = get_global_id(1), size = get_global_size(0);
    float2 p = (float2)(x, y) - 0.5f * size;
    float sum = 0;

    for (int view = 0; view < views; view++) {
        float t = dot(p, directions[view]) + 0.5f * bins;
        int bin = (int)t;

        if (bin >= 0 && bin < bins - 1)
            sum += mix(sinogram[view * bins + bin],
                       sinogram[view * bins + bin + 1], t - bin);
    }
    image[y * size + x] = sum * M_PI_F / views;
}

/* The orthogonal factor of a 3 by 3 matrix, by Newton's iteration. */
kernel void polar_rotation(global const float *matrices,
                           global float *rotations, int iterations)
{
    int id = get_global_id(0);
    float3 a = vload3(3 * id, matrices), b = vload3(3 * id + 1, matrices);
    float3 c = vload3(3 * id + 2, matrices);

    for (int i = 0; i < iterations; i++) {
        float3 bc = cross(b, c), ca = cross(c, a), ab = cross(a, b);
        float scale = 0.5f / dot(a, bc);

        a = 0.5f * a + scale * bc;
        b = 0.5f * b + scale * ca;
        c = 0.5f * c + scale * ab;
    }
    vstore3(a, 3 * id, rotations);
    vstore3(b, 3 * id + 1, rotations);
    vstore3(c, 3 * id + 2, rotations);
}

kernel void segment_distance(global const float4 *segments, global float *field,
                             int count)
{
    int x = get_global_id(0), y = get_global_id(1);
    float best = INFINITY;

    for (int i = 0; i < count; i++) {
        float4 s = segments[i];
        float2 along = s.zw - s.xy, p = (float2)(x, y) - s.xy;

        p -= along * clamp(dot(p, along) / dot(along, along), 0.0f, 1.0f);
        best = fmin(best, dot(p, p));
    }
    field[y * get_global_size(0) + x] = sqrt(best);
}

kernel void lucas_kanade(global const float *ix, global const float *iy,
                         global const float *it, global float2 *flow, int width)
{
    int x = get_global_id(0), y = get_global_id(1);
    float xx = 0, xy = 0, yy = 0, xt = 0, yt = 0;

    for (int v = 0; v < 9; v++) {
        for (int u = 0; u < 9; u++) {
            int i = (y + v) * (width + 8) + x + u;
            float gx = ix[i], gy = iy[i], gt = it[i];

            xx += gx * gx;
            xy += gx * gy;
            yy += gy * gy;
            xt += gx * gt;
            yt += gy * gt;
        }
    }
    flow[y * width + x] = (float2)(xy * yt - yy * xt, xy * xt - xx * yt) /
                          (xx * yy - xy * xy + 1e-6f);
}

/* Counts the candidates that overlap each box by more than a threshold. */
kernel void box_overlaps(global const float4 *boxes, global int *counts,
                         int candidates, float threshold)
{
    float4 a = boxes[get_global_id(0)];
    int count = 0;

    for (int i = 0; i < candidates; i++) {
        float4 b = boxes[i];
        float2 sides =
            fmax(fmin(a.xy + a.zw, b.xy + b.zw) - fmax(a.xy, b.xy), 0.0f);
        float shared = sides.x * sides.y;

        count += shared > threshold * (a.z * a.w + b.z * b.w - shared);
    }
    counts[get_global_id(0)] = count;
}

/* 16 inputs, one hidden layer and one output. */
kernel void tiny_network(global const float *inputs,
                         global const float *weights, global float *outputs,
                         int hidden)
{
    int id = get_global_id(0);
    float x[16], result = 0;

    for (int i = 0; i < 16; i++)
        x[i] = inputs[i * get_global_size(0) + id];
    for (int h = 0; h < hidden; h++, weights += 18) {
        float sum = weights[16];

        for (int i = 0; i < 16; i++)
            sum += weights[i] * x[i];
        result += weights[17] * fmax(sum, 0.0f);
    }
    outputs[id] = result;
}

kernel void skin_vertices(global const float4 *positions,
                          global const uchar *joints,
                          global const float *weights,
                          global const float4 *bones, global float4 *out)
{
    int i = get_global_id(0);
    float4 p = (float4)(positions[i].xyz, 1), sum = (float4)(0, 0, 0, 1);

    for (int j = 0; j < 4; j++) {
        global const float4 *m = bones + 3 * joints[4 * i + j];

        sum.xyz += weights[4 * i + j] *
                   (float3)(dot(m[0], p), dot(m[1], p), dot(m[2], p));
    }
    out[i] = sum;
}

/* Boris's scheme, for a charge in a magnetic mirror. */
kernel void boris_push(global const float4 *velocities, global float4 *out,
                       float dt, int steps)
{
    float3 v = velocities[get_global_id(0)].xyz, p = 0;

    for (int s = 0; s < steps; s++) {
        float3 t = 0.5f * dt * (float3)(-p.x * p.z, -p.y * p.z, 1 + p.z * p.z);
        float3 turned = v + cross(v, t);

        v += cross(turned, t) * (2 / (1 + dot(t, t)));
        p += dt * v;
    }
    out[get_global_id(0)] = (float4)(p, dot(v, v));
}

kernel void deferred_lights(global const float4 *positions,
                            global const float4 *normals,
                            constant float4 *lights, global float4 *out,
                            int count)
{
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float3 p = positions[i].xyz, n = normalize(normals[i].xyz), colour = 0;

    for (int l = 0; l < count; l++) {
        float3 d = lights[2 * l].xyz - p;
        float inverse = rsqrt(dot(d, d) + 0.01f);
        float facing = fmax(dot(n, d) * inverse, 0.0f);

        colour += lights[2 * l + 1].xyz * (facing * inverse * inverse);
    }
    out[i] = (float4)(colour, 1);
}

/* De Casteljau's algorithm, summed over curves of 16 control points. */
kernel void bezier_blend(global const float *parameters,
                         global const float4 *controls, global float4 *out,
                         int curves)
{
    float t = parameters[get_global_id(0)];
    float4 sum = 0;

    for (int c = 0; c < curves; c++) {
        float4 p[16];

        for (int i = 0; i < 16; i++)
            p[i] = controls[16 * c + i];
#pragma unroll
        for (int n = 15; n > 0; n--)
            for (int i = 0; i < n; i++)
                p[i] = mix(p[i], p[i + 1], t);
        sum += p[0];
    }
    out[get_global_id(0)] = sum;
}

kernel void power_iteration(global const float *tensors, global float4 *out,
                            int n, int steps)
{
    int i = get_global_id(0);
    float3 a = (float3)(tensors[i] + 3, tensors[n + i], tensors[2 * n + i]);
    float3 b = (float3)(a.y, tensors[3 * n + i] + 3, tensors[4 * n + i]);
    float3 c = (float3)(a.z, b.z, tensors[5 * n + i] + 3), v = 1;

    for (int s = 0; s < steps; s++)
        v = normalize((float3)(dot(a, v), dot(b, v), dot(c, v)));
    out[i] = (float4)(v, length((float3)(dot(a, v), dot(b, v), dot(c, v))));
}

kernel void nonlocal_means(global const float *in, global float *out, int pitch,
                           float strength)
{
    global const float *p =
        in + (get_global_id(1) + 10) * pitch + get_global_id(0) + 10;
    float sum = 0, total = 0;

    for (int y = -5; y <= 5; y++) {
        for (int x = -5; x <= 5; x++) {
            global const float *q = p + y * pitch + x;
            float error = 0;

            for (int j = -1; j <= 1; j++) {
                for (int i = -1; i <= 1; i++) {
                    float d = p[j * pitch + i] - q[j * pitch + i];

                    error += d * d;
                }
            }
            float weight = fmax(0.0f, 1 - strength * error);

            sum += weight * *q;
            total += weight;
        }
    }
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum / total;
}

kernel void flock_steering(global const float4 *positions,
                           global const float4 *velocities, global float4 *out,
                           int flock, float range)
{
    int i = get_global_id(0), first = i / flock * flock, seen = 0;
    float4 p = positions[i], centre = 0, heading = 0, away = 0;

    for (int j = first; j < first + flock; j++) {
        float4 d = positions[j] - p;
        float squared = dot(d.xyz, d.xyz);

        if (squared < range) {
            centre += d;
            heading += velocities[j];
            away -= d * (range - squared);
            seen++;
        }
    }
    out[i] = (0.01f * centre + 0.1f * heading) / seen + away;
}

/* Rusanov's flux for Euler's equations. */
kernel void euler_flux(global const float *density,
                       global const float *velocity,
                       global const float *pressure, global float4 *out, int n)
{
    int i = get_global_id(0), j = min(i + 1, n - 1);
    float2 r = (float2)(density[i], density[j]),
           u = (float2)(velocity[i], velocity[j]),
           p = (float2)(pressure[i], pressure[j]);
    float2 e = 2.5f * p + 0.5f * r * u * u, c = sqrt(1.4f * p / r);
    float speed = fmax(fabs(u.x) + c.x, fabs(u.y) + c.y);
    float2 mass = r * u, momentum = mass * u + p, energy = u * (e + p);

    out[i] =
        0.5f * (float4)(mass.x + mass.y - speed * (r.y - r.x),
                        momentum.x + momentum.y - speed * (mass.y - mass.x),
                        energy.x + energy.y - speed * (e.y - e.x), speed);
}

float4 cubic_weights(float t)
{
    return 0.5f * (float4)(t * (t * (2 - t) - 1), t * t * (3 * t - 5) + 2,
                           t * (t * (4 - 3 * t) + 1), t * t * (t - 1));
}

kernel void bicubic_upscale(global const float *in, global float *out,
                            int pitch, float scale)
{
    float x = get_global_id(0) * scale, y = get_global_id(1) * scale;
    float4 across = cubic_weights(x - floor(x)),
           down = cubic_weights(y - floor(y));
    global const float *p = in + (int)y * pitch + (int)x;
    float4 rows =
        (float4)(dot(across, vload4(0, p)), dot(across, vload4(0, p + pitch)),
                 dot(across, vload4(0, p + 2 * pitch)),
                 dot(across, vload4(0, p + 3 * pitch)));

    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
        clamp(dot(rows, down), 0.0f, 1.0f);
}

/* Counts the frusta that each bounding sphere touches. */
kernel void frustum_cull(global const float4 *spheres,
                         global const float4 *planes, global int *out,
                         int views)
{
    float4 s = spheres[get_global_id(0)];
    int visible = 0;

    for (int v = 0; v < views; v++) {
        bool inside = true;

        for (int p = 0; p < 6 && inside; p++) {
            float4 plane = planes[6 * v + p];

            inside = dot(plane.xyz, s.xyz) + plane.w > -fabs(s.w);
        }
        visible += inside;
    }
    out[get_global_id(0)] = visible;
}

kernel void ransac_inliers(global const float *models,
                           global const float4 *matches, global int *out,
                           int count, float limit)
{
    int id = get_global_id(0), inliers = 0;
    float h[9];

    for (int i = 0; i < 9; i++)
        h[i] = models[9 * id + i];
    for (int i = 0; i < count; i++) {
        float4 m = matches[i];
        float w = h[6] * m.x + h[7] * m.y + h[8];
        float dx = h[0] * m.x + h[1] * m.y + h[2] - w * m.z;
        float dy = h[3] * m.x + h[4] * m.y + h[5] - w * m.w;

        inliers += dx * dx + dy * dy < limit * w * w;
    }
    out[id] = inliers;
}

/* Levinson and Durbin's recursion, of order 16. */
kernel void linear_prediction(global const float *correlations,
                              global float *out, int n)
{
    int id = get_global_id(0);
    float r[17], a[16], next[16];

    for (int i = 0; i < 17; i++)
        r[i] = correlations[i * n + id];
    float error = r[0] + 2;

    for (int m = 0; m < 16; m++) {
        float k = r[m + 1];

        for (int i = 0; i < m; i++)
            k -= a[i] * r[m - i];
        k /= error;
        for (int i = 0; i < m; i++)
            next[i] = a[i] - k * a[m - 1 - i];
        for (int i = 0; i < m; i++)
            a[i] = next[i];
        a[m] = k;
        error *= 1 - k * k;
    }
    for (int i = 0; i < 16; i++)
        out[i * n + id] = a[i];
}

kernel void epidemic_sweep(global const float *infection,
                           global const float *recovery, global float2 *out,
                           float dt, int steps)
{
    float beta = infection[get_global_id(0)],
          gamma = recovery[get_global_id(0)];
    float s = 0.99f, e = 0, i = 0.01f, peak = 0;

    for (int t = 0; t < steps; t++) {
        float exposed = dt * beta * s * i, ill = dt * 0.2f * e;

        s -= exposed;
        e += exposed - ill;
        i += ill - dt * gamma * i;
        peak = fmax(peak, i);
    }
    out[get_global_id(0)] = (float2)(s, peak);
}
