/* Kernels limited by single-precision arithmetic. */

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
