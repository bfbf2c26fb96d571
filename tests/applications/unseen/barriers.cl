/* The kernels of barriers.c. */

/* The signs of the steps choose forward or backward differences. */
kernel void add_curl(global float *field, global const float *b,
                     global const float *c, int step_b, int step_c)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    int n = get_global_size(0), i = (z * n + y) * n + x;
    if (min(x, min(y, z)) > 0 && max(x, max(y, z)) < n - 1)
        field[i] -= 0.5f * (c[i + step_b] - c[i] - b[i + step_c] + b[i]);
}

kernel void moments(global const float *column, global float2 *out, int n)
{
    local float2 sums[128];
    int own = get_local_id(0);
    float2 sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        sum += (float2)(column[i], column[i] * column[i]);
    sums[own] = sum;
    for (int step = 64; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < step)
            sums[own] += sums[own + step];
    }
    if (own == 0)
        out[get_group_id(0)] = sums[0] / n;
}

kernel void z_score(global float *column, global const float2 *moments,
                    int parts)
{
    local float2 total;
    int i = get_global_id(0);
    if (get_local_id(0) == 0) {
        float2 sum = 0;
        for (int p = 0; p < parts; p++)
            sum += moments[p];
        total = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    column[i] = (column[i] - total.x) * rsqrt(total.y - total.x * total.x);
}

/* Each tree is a heap from index 1, whose odd leaves say yes. */
kernel void cast_votes(global const float *samples, global const uint *tests,
                       global const float *limits, global uint *votes,
                       int trees, int nodes)
{
    int i = get_global_id(0), n = get_global_size(0), yes = 0;
    for (int root = 0; root < trees * nodes; root += nodes) {
        int at = 1;
        while (at < nodes)
            at = 2 * at +
                 (samples[tests[root + at] * n + i] > limits[root + at]);
        yes += at & 1;
    }
    atomic_add(&votes[i], yes);
}
