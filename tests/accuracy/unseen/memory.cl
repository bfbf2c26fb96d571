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
