/* The kernels of threads.c. */

kernel void hillshade(global const float *heights, global uchar *shades)
{
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    float dx =
        heights[y * n + min(x + 1, n - 1)] - heights[y * n + max(x - 1, 0)];
    float dy =
        heights[min(y + 1, n - 1) * n + x] - heights[max(y - 1, 0) * n + x];
    float3 normal = normalize((float3)(-dx, -dy, 2));
    shades[y * n + x] =
        convert_uchar_sat(255 * dot(normal, (float3)(-0.5f, -0.5f, 0.7071f)));
}

/* Minus the log-likelihood, with Student's errors. */
kernel void surprise(global const float2 *points, global float *out, int n,
                     float slope)
{
    local float sums[256];
    int own = get_local_id(0);
    float sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        float error = points[i].y - slope * points[i].x;
        sum += 2.5f * log(1 + 3 * error * error);
    }
    sums[own] = sum;
    for (int step = 128; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < step)
            sums[own] += sums[own + step];
    }
    if (own == 0)
        out[get_group_id(0)] = sums[0];
}

/* The scene has a running mean and variance for each pixel. */
kernel void subtract_scene(global const uchar *frame, global float2 *scene,
                           global uchar *mask, int age)
{
    int i = get_global_id(0);
    float2 model = age ? scene[i] : (float2)(frame[i], 25);
    float gap = frame[i] - model.x;
    mask[i] = gap * gap > 9 * model.y ? 255 : 0;
    scene[i] = model + 0.02f * (float2)(gap, gap * gap - model.y);
}
