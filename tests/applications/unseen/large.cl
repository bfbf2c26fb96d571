/* The kernels of large.c. */

/* Velocity q is (q % 3 - 1, q / 3 - 1). */
float weight(int q)
{
    return q == 4 ? 4 / 9.0f : q & 1 ? 1 / 9.0f : 1 / 36.0f;
}

kernel void come_to_rest(global float *f)
{
    for (int q = 0; q < 9; q++)
        f[q * get_global_size(0) + get_global_id(0)] = weight(q);
}

kernel void stream_and_collide(global const float *in, global float *out,
                               float omega, float force)
{
    int x = get_global_id(0), w = get_global_size(0);
    int y = get_global_id(1), h = get_global_size(1);
    int xs[] = {x < w - 1 ? x + 1 : 0, x, x ? x - 1 : w - 1};
    int ys[] = {y < h - 1 ? y + 1 : 0, y, y ? y - 1 : h - 1};
    float f[9], density = 0, u = 0, v = 0;
#pragma unroll
    for (int q = 0; q < 9; q++) {
        f[q] = in[(q * h + ys[q / 3]) * w + xs[q % 3]];
        density += f[q];
        u += (q % 3 - 1) * f[q];
        v += (q / 3 - 1) * f[q];
    }
    u = (u + force / omega) / density;
    v /= density;
#pragma unroll
    for (int q = 0; q < 9; q++) {
        float along = 3 * ((q % 3 - 1) * u + (q / 3 - 1) * v);
        float settled =
            weight(q) * density *
            (1 + along + 0.5f * along * along - 1.5f * (u * u + v * v));
        out[(q * h + y) * w + x] = f[q] + omega * (settled - f[q]);
    }
}

/* An item sums four points of a row. */
kernel void coulomb(constant float4 *atoms, global float4 *map, int count,
                    float spacing, int layer)
{
    int x = get_global_id(0), y = get_global_id(1);
    float4 xs = spacing * (4 * x + (float4)(0, 1, 2, 3)), sum = 0;
    for (int a = 0; a < count; a++) {
        float4 atom = atoms[a], dx = xs - atom.x;
        float dy = spacing * y - atom.y, dz = spacing * layer - atom.z;
        sum += atom.w * rsqrt(dx * dx + (dy * dy + dz * dz));
    }
    map[(layer * get_global_size(1) + y) * get_global_size(0) + x] = sum;
}
