/* Kernels with too little parallel work to hide their latencies. */

kernel void graph_walk(global const int *starts, global const int *edges,
                       global int *path, int steps)
{
    int id = get_global_id(0), node = id * 97;
    uint random = id * 2654435761u + 1;

    for (int i = 0; i < steps; i++) {
        int first = starts[node];
        uint degree = starts[node + 1] - first;

        random = random * 1664525u + 1013904223u;
        node = edges[first + mul_hi(random, degree)];
        path[i * get_global_size(0) + id] = node;
    }
}

/* A constant-velocity model, one track for each work-item. */
kernel void kalman_filter(global const float *measured, global float *filtered,
                          int steps, float dt, float q, float r)
{
    int id = get_global_id(0), tracks = get_global_size(0);
    float x = 0, v = 0, pxx = 1, pxv = 0, pvv = 1;

    for (int t = 0; t < steps; t++) {
        x += dt * v;
        pxx += dt * (2 * pxv + dt * pvv) + q;
        pxv += dt * pvv;
        pvv += q;
        float error = measured[t * tracks + id] - x;
        float kx = pxx / (pxx + r), kv = pxv / (pxx + r);

        x += kx * error;
        v += kv * error;
        pvv -= kv * pxv;
        pxv -= kx * pxv;
        pxx -= kx * pxx;
        filtered[t * tracks + id] = x;
    }
}

/* Dynamic time warping, with a row of the table in global memory. */
kernel void time_warp(global const float *series, global const float *query,
                      global float *row, global float *cost, int length)
{
    int id = get_global_id(0), n = get_global_size(0);
    float left = 0;

    for (int j = 0; j < length; j++)
        row[j * n + id] = FLT_MAX;
    for (int i = 0; i < length; i++) {
        float sample = series[i * n + id], diagonal = i ? FLT_MAX : 0;

        left = FLT_MAX;
        for (int j = 0; j < length; j++) {
            float above = row[j * n + id];

            left = fabs(sample - query[j]) + fmin(diagonal, fmin(left, above));
            row[j * n + id] = left;
            diagonal = above;
        }
    }
    cost[id] = left;
}

kernel void adpcm_decode(global const uchar *codes, constant int *steps,
                         global short *samples, int bytes)
{
    int block = get_global_id(0), value = 0, index = 0;

    for (int i = 0; i < 2 * bytes; i++) {
        int code = codes[block * bytes + i / 2] >> (i % 2 * 4) & 15;
        int size = code & 7, change = (2 * size + 1) * steps[index] >> 3;

        value =
            clamp(code & 8 ? value - change : value + change, -32768, 32767);
        index = clamp(index + (size < 4 ? -1 : 2 * size - 6), 0, 88);
        samples[2 * block * bytes + i] = value;
    }
}

/* One system for each work-group. The matrices have unit diagonals and are
 * stored by columns. */
kernel void forward_substitute(global const float *lower, global const float *b,
                               global float *x, int n)
{
    int id = get_local_id(0), size = get_local_size(0),
        system = get_group_id(0);

    lower += system * n * n;
    x += system * n;
    for (int i = id; i < n; i += size)
        x[i] = b[system * n + i];
    for (int j = 0; j < n - 1; j++) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        float known = x[j];

        for (int i = j + 1 + id; i < n; i += size)
            x[i] -= lower[j * n + i] * known;
    }
}

kernel void heap_top_k(global const float *scores, global float *top, int count)
{
    int id = get_global_id(0), n = get_global_size(0);
    float heap[16];

    for (int i = 0; i < 16; i++)
        heap[i] = -INFINITY;
    for (int i = 0; i < count; i++) {
        float score = scores[i * n + id];
        int at = 0;

        if (score <= heap[0])
            continue;
        for (int child = 1; child < 16; child = 2 * at + 1) {
            if (child < 15 && heap[child + 1] < heap[child])
                child++;
            if (heap[child] >= score)
                break;
            heap[at] = heap[child];
            at = child;
        }
        heap[at] = score;
    }
    for (int i = 0; i < 16; i++)
        top[id * 16 + i] = heap[i];
}

float2 velocity_at(global const float2 *field, int size, float2 p)
{
    float2 q = clamp(p, 0.0f, size - 1.5f), t = q - floor(q);
    int i = (int)q.y * size + (int)q.x;

    return mix(mix(field[i], field[i + 1], t.x),
               mix(field[i + size], field[i + size + 1], t.x), t.y);
}

kernel void streamlines(global const float2 *field, global const float2 *seeds,
                        global float2 *lines, int size, int steps, float dt)
{
    int id = get_global_id(0);
    float2 p = seeds[id];

    for (int i = 0; i < steps; i++) {
        float2 middle = p + 0.5f * dt * velocity_at(field, size, p);

        p += dt * velocity_at(field, size, middle);
        lines[id * steps + i] = p;
    }
}

/* Queries of a Fenwick tree. */
kernel void range_sums(global const int *tree, global const int2 *ranges,
                       global int *sums, int count)
{
    for (int q = get_global_id(0); q < count; q += get_global_size(0)) {
        int2 range = ranges[q];
        int sum = 0;

        for (int i = max(range.x, range.y); i > 0; i &= i - 1)
            sum += tree[i];
        for (int i = min(range.x, range.y); i > 0; i &= i - 1)
            sum -= tree[i];
        sums[q] = sum;
    }
}

kernel void double_pendulum(global const float2 *angles, global float4 *out,
                            float dt, int steps)
{
    float2 a = angles[get_global_id(0)], w = 0;

    for (int i = 0; i < steps; i++) {
        float c, s = sincos(a.x - a.y, &c);
        float upper = -w.y * w.y * s - 19.62f * sin(a.x);
        float lower = w.x * w.x * s - 9.81f * sin(a.y);

        w += dt / (2 - c * c) *
             (float2)(upper - c * lower, 2 * lower - c * upper);
        a += dt * w;
    }
    out[get_global_id(0)] = (float4)(a, w);
}
