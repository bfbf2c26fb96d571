/* The kernels of forks.c. */

kernel void gradient_products(global const uchar *in, global float *xx,
                              global float *yy, global float *xy)
{
    int x = get_global_id(0), w = get_global_size(0);
    int y = get_global_id(1), h = get_global_size(1), at = y * w + x;
    float dx = in[y * w + min(x + 1, w - 1)] - in[y * w + max(x - 1, 0)];
    float dy = in[min(y + 1, h - 1) * w + x] - in[max(y - 1, 0) * w + x];
    xx[at] = dx * dx;
    yy[at] = dy * dy;
    xy[at] = dx * dy;
}

constant float weights[] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

kernel void binomial(global const float *in, global float *out, int dx, int dy)
{
    int x = get_global_id(0), w = get_global_size(0);
    int y = get_global_id(1), h = get_global_size(1);
    float sum = 0;
    for (int k = -2; k <= 2; k++)
        sum +=
            weights[k + 2] *
            in[clamp(y + k * dy, 0, h - 1) * w + clamp(x + k * dx, 0, w - 1)];
    out[y * w + x] = sum;
}

kernel void pick_corners(global const float *xx, global const float *yy,
                         global const float *xy, global uint *found,
                         global uint *count)
{
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float trace = xx[i] + yy[i];
    if (xx[i] * yy[i] - xy[i] * xy[i] - 0.04f * trace * trace > 5e7f)
        found[atomic_inc(count)] = i;
}

kernel void add_quarters(global const float *in, global float *out, int first,
                         int second, int sign)
{
    int i = get_global_id(0), n = get_global_size(0);
    out[i] = in[first * n + i] + sign * in[second * n + i];
}

kernel void multiply(global const float *a, global const float *b,
                     global float *c)
{
    local float left[16][16], right[16][16];
    int x = get_local_id(0), y = get_local_id(1), n = get_global_size(0);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int t = 0; t < n; t += 16) {
        left[y][x] = a[row * n + t + x];
        right[y][x] = b[(t + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

kernel void join_quarters(global const float *m1, global const float *m2,
                          global const float *m3, global const float *m4,
                          global const float *m5, global const float *m6,
                          global const float *m7, global float *c)
{
    int i = get_global_id(0), n = get_global_size(0);
    c[i] = m1[i] + m4[i] - m5[i] + m7[i];
    c[n + i] = m3[i] + m5[i];
    c[2 * n + i] = m2[i] + m4[i];
    c[3 * n + i] = m1[i] - m2[i] + m3[i] + m6[i];
}

kernel void repel(global const float4 *beads, global const uint *lists,
                  global float4 *forces, int count)
{
    int i = get_global_id(0), n = get_global_size(0);
    float4 own = beads[i], force = 0;
    for (int k = 0; k < count; k++) {
        float4 d = own - beads[lists[k * n + i]];
        float r2 = dot(d, d);
        if (r2 > 0 && r2 < 2.25f)
            force += d * (rsqrt(r2) - 1 / 1.5f);
    }
    forces[i] = force;
}

/* A polymer has 64 beads. */
kernel void pull_bonds(global const float4 *beads, global float4 *forces)
{
    int i = get_global_id(0);
    float4 force = 0;
    for (int j = max(i - 1, i & ~63); j <= min(i + 1, i | 63); j++)
        if (j != i) {
            float4 d = beads[j] - beads[i];
            force += 10 * d * (1 - rsqrt(dot(d, d)));
        }
    forces[i] = force;
}

kernel void move_beads(global float4 *beads, global const float4 *near,
                       global const float4 *bonds)
{
    int i = get_global_id(0);
    beads[i] += 0.002f * (near[i] + bonds[i]);
}
