/* Kernels limited by the bandwidth of memory or of a cache. */

typedef struct {
    float x, y, z;
    float vx, vy, vz;
    float mass, age;
} particle;

kernel void move_particles(global particle *p, float dt, int n)
{
    int i = get_global_id(0);

    if (i >= n)
        return;
    p[i].x += p[i].vx * dt;
    p[i].y += p[i].vy * dt;
    p[i].z += p[i].vz * dt;
    p[i].age += dt;
}

kernel void gemv_rows(global const float *a, global const float *x,
                      global float *y, int columns)
{
    local float partial[128];
    int lane = get_local_id(0);
    global const float *row = a + get_group_id(0) * columns;
    float sum = 0;

    for (int j = lane; j < columns; j += 128)
        sum += row[j] * x[j];
    partial[lane] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int width = 64; width > 0; width >>= 1) {
        if (lane < width)
            partial[lane] += partial[lane + width];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lane == 0)
        y[get_group_id(0)] = partial[0];
}

kernel void hotspot(global const float *heat, global const float *power,
                    global float *next, int width, int height, float rate)
{
    int x = get_global_id(0), y = get_global_id(1);
    float here = heat[y * width + x];
    float north = heat[max(y - 1, 0) * width + x];
    float south = heat[min(y + 1, height - 1) * width + x];
    float west = heat[y * width + max(x - 1, 0)];
    float east = heat[y * width + min(x + 1, width - 1)];

    next[y * width + x] =
        here + rate * (power[y * width + x] + north + south + west + east -
                       4 * here + 0.01f * (300 - here));
}

kernel void copy_offset(global const float *in, global float *out, int offset)
{
    int i = get_global_id(0) + offset;

    out[i] = in[i];
}

constant int lbm_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
constant int lbm_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};

/* The side, `n`, is a power of two. */
kernel void lbm_d2q9(global const float *in, global float *out, int n,
                     float omega)
{
    int x = get_global_id(0), y = get_global_id(1);
    float f[9], density = 0, u = 0, v = 0;

    for (int k = 0; k < 9; k++) {
        int from_x = (x - lbm_x[k]) & (n - 1);
        int from_y = (y - lbm_y[k]) & (n - 1);

        f[k] = in[(k * n + from_y) * n + from_x];
        density += f[k];
        u += lbm_x[k] * f[k];
        v += lbm_y[k] * f[k];
    }
    u /= density;
    v /= density;
    for (int k = 0; k < 9; k++) {
        float weight = k == 0 ? 4.0f / 9 : k < 5 ? 1.0f / 9 : 1.0f / 36;
        float e = 3 * (lbm_x[k] * u + lbm_y[k] * v);
        float rest = 1 + e + 0.5f * e * e - 1.5f * (u * u + v * v);

        out[(k * n + y) * n + x] =
            f[k] + omega * (weight * density * rest - f[k]);
    }
}
