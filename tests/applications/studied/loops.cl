/* The kernels of loops.c. */

float group_sum(local float *parts, float mine)
{
    int me = get_local_id(0);
    parts[me] = mine;
    for (int span = get_local_size(0) / 2; span; span /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < span)
            parts[me] += parts[me + span];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return parts[0];
}

kernel void dot_parts(global const float *a, global const float *b,
                      global float *sums, int count)
{
    local float parts[256];
    float sum = 0;
    for (int i = get_global_id(0); i < count; i += get_global_size(0))
        sum += a[i] * b[i];
    sum = group_sum(parts, sum);
    if (get_local_id(0) == 0)
        sums[get_group_id(0)] = sum;
}

/* A particle on a periodic lattice with a random potential. */
kernel void hop(global const float *in, global const float *potential,
                global float *out, int side)
{
    int i = get_global_id(0), last = get_global_size(0) - 1;
    out[i] = potential[i] * in[i] - in[(i + 1) & last] - in[(i - 1) & last] -
             in[(i + side) & last] - in[(i - side) & last];
}

kernel void combine(global float *y, global const float *x, float a, float b)
{
    int i = get_global_id(0);
    y[i] = b * y[i] + a * x[i];
}

kernel void burgers(global const float *in, global float *out, float ratio)
{
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    float u = in[y * n + x], west = in[y * n + (x + n - 1) % n];
    float south = in[(y + n - 1) % n * n + x];
    out[y * n + x] =
        u - 0.5f * ratio * (2 * u * u - west * west - south * south);
}

/* The bits of positive floats are ordered as the floats are. */
kernel void fastest(global const float *speeds, global uint *top, int count)
{
    local uint most;
    float mine = 0;
    if (get_local_id(0) == 0)
        most = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < count; i += get_global_size(0))
        mine = fmax(mine, speeds[i]);
    atomic_max(&most, as_uint(mine));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atomic_max(top, most);
}

/* A smooth fit to noisy samples. */
kernel void fit_slope(global const float *x, global const float *samples,
                      global float *slope)
{
    int i = get_global_id(0), last = get_global_size(0) - 1;
    slope[i] = x[i] - samples[i] +
               2 * (2 * x[i] - x[(i + 1) & last] - x[(i - 1) & last]);
}

kernel void fit_cost(global const float *x, global const float *samples,
                     global const float *slope, global float *sums, float step,
                     int count)
{
    local float parts[256];
    float sum = 0;
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        int j = (i + 1) & (count - 1);
        float here = x[i] - step * slope[i], next = x[j] - step * slope[j];
        sum += (here - samples[i]) * (here - samples[i]) +
               2 * (next - here) * (next - here);
    }
    sum = group_sum(parts, sum);
    if (get_local_id(0) == 0)
        sums[get_group_id(0)] = sum;
}

kernel void nearest_offsets(global const float4 *cloud,
                            global const float4 *model, constant float4 *shift,
                            global float4 *offsets, int count)
{
    float3 p = cloud[get_global_id(0)].xyz + shift->xyz, best = 0;
    float least = INFINITY;
    for (int m = 0; m < count; m++) {
        float3 d = model[m].xyz - p;
        float square = d.x * d.x + d.y * d.y + d.z * d.z;
        if (square < least) {
            least = square;
            best = d;
        }
    }
    offsets[get_global_id(0)] = (float4)(best, least);
}

kernel void bellman(global const float *value, global const uint4 *moves,
                    global float *next)
{
    uint4 to = moves[get_global_id(0)];
    next[get_global_id(0)] = 1 + 0.9f * fmax(fmax(value[to.x], value[to.y]),
                                             fmax(value[to.z], value[to.w]));
}

kernel void rastrigin(global const float *genes, global float *costs,
                      int length)
{
    float sum = 0;
    for (int k = 0; k < length; k++) {
        float x = genes[get_global_id(0) * length + k];
        sum += x * x + 10 - 10 * cospi(2 * x);
    }
    costs[get_global_id(0)] = sum;
}

kernel void breed(global const float *genes, global const uint2 *parents,
                  global float *children)
{
    uint k = get_global_id(0), child = get_global_id(1),
         length = get_global_size(0);
    uint2 pair = parents[child];
    uint from = (k + 31 * child) * 2654435761u >> 31 ? pair.x : pair.y;
    children[child * length + k] = genes[from * length + k];
}
