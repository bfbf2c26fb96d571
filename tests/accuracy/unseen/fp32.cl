/* Kernels limited by single-precision arithmetic. */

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
