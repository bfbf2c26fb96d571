/* The kernels of solvers.c. */

float group_sum(local float *sums, float own)
{
    int i = get_local_id(0);
    sums[i] = own;
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < step)
            sums[i] += sums[i + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return sums[0];
}

kernel void inner(global const float *a, global const float *b,
                  global float *partial, int n)
{
    local float sums[256];
    float sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        sum += a[i] * b[i];
    sum = group_sum(sums, sum);
    if (get_local_id(0) == 0)
        partial[get_group_id(0)] = sum;
}

kernel void transport(global const float *in, global float *out)
{
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    int i = y * n + x;
    out[i] = 4.25f * in[i] - (x ? 1.1f * in[i - 1] : 0) -
             (x < n - 1 ? 0.9f * in[i + 1] : 0) - (y ? in[i - n] : 0) -
             (y < n - 1 ? in[i + n] : 0);
}

kernel void combine(global float *x, float a, global const float *y, float b,
                    global const float *z, float c)
{
    int i = get_global_id(0);
    x[i] = a * x[i] + b * y[i] + c * z[i];
}

kernel void gibbs(global const float2 *from, global const float2 *to,
                  global float *out)
{
    int x = get_global_id(0), y = get_global_id(1);
    float2 d = from[y] - to[x];
    out[y * get_global_size(0) + x] = exp(-20 * dot(d, d));
}

/* A work-group for each row. */
kernel void rescale(global const float *matrix, global const float *in,
                    global float *out, int n)
{
    local float sums[64];
    int row = get_group_id(0);
    float sum = 0;
    for (int i = get_local_id(0); i < n; i += 64)
        sum += matrix[row * n + i] * in[i];
    sum = group_sum(sums, sum);
    if (get_local_id(0) == 0)
        out[row] = 1 / (n * sum);
}

/* No two vertices have the same. */
uint priority(uint v)
{
    v = (v ^ v >> 16) * 0x7feb352du;
    v = (v ^ v >> 15) * 0x846ca68bu;
    return v ^ v >> 16;
}

/* A colour is a bit, and 0 is none. */
kernel void colour(global const uint *edges, global const uint *in,
                   global uint *out, global uint *left, int degree)
{
    local uint waiting;
    uint v = get_global_id(0), n = get_global_size(0), own = in[v], used = 0;
    if (get_local_id(0) == 0)
        waiting = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!own) {
        bool is_first = true;
        for (int k = 0; k < degree; k++) {
            uint other = edges[k * n + v], taken = in[other];
            used |= taken;
            is_first &= taken || priority(other) < priority(v);
        }
        if (is_first)
            own = ~used & (used + 1);
        else
            atomic_inc(&waiting);
    }
    out[v] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0 && waiting)
        atomic_add(left, waiting);
}
