/* Kernels limited by local memory and barriers. */

kernel void scan_tree(global const float *in, global float *out,
                      local float *tree)
{
    int id = get_local_id(0), n = 2 * get_local_size(0), offset = 1;
    size_t at = 2 * get_global_id(0);

    tree[2 * id] = in[at];
    tree[2 * id + 1] = in[at + 1];
    for (int active = n / 2; active > 0; active /= 2, offset *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active)
            tree[offset * (2 * id + 2) - 1] += tree[offset * (2 * id + 1) - 1];
    }
    if (id == 0)
        tree[n - 1] = 0;
    for (int active = 1; active < n; active *= 2) {
        offset /= 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active) {
            int right = offset * (2 * id + 2) - 1;
            float left = tree[right - offset];

            tree[right - offset] = tree[right];
            tree[right] += left;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[at] = tree[2 * id];
    out[at + 1] = tree[2 * id + 1];
}

/* Each work-group recomputes a margin that shrinks by a column a row. */
kernel void pathfinder(global const int *wall, global int *result, int columns,
                       int rows)
{
    local int above[256];
    int id = get_local_id(0);
    int x = get_group_id(0) * (256 - 2 * rows) + id;
    int cost = wall[x];

    for (int row = 1; row <= rows; row++) {
        above[id] = cost;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id >= row && id < 256 - row)
            cost = min(above[id], min(above[id - 1], above[id + 1])) +
                   wall[row * columns + x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id >= rows && id < 256 - rows)
        result[x] = cost;
}

/* All shortest paths within each graph of 32 vertices. */
kernel void floyd_blocks(global const int *weights, global int *paths)
{
    local int cost[32][32];
    int j = get_local_id(0), i = get_local_id(1);
    size_t at = get_global_id(1) * 32 + j;

    cost[i][j] = weights[at];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 32; k++) {
        int through = cost[i][k] + cost[k][j];

        if (through < cost[i][j])
            cost[i][j] = through;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    paths[at] = cost[i][j];
}

kernel void histogram_local(global const uchar *in, global uint *bins, int n)
{
    local uint counts[64];
    int id = get_local_id(0);

    if (id < 64)
        counts[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[in[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < 64)
        atomic_add(&bins[id], counts[id]);
}

kernel void moving_average(global const float *in, global float *out)
{
    local float window[256 + 32];
    int id = get_local_id(0), i = get_global_id(0);
    float sum = 0;

    window[id] = in[i];
    if (id < 32)
        window[id + 256] = in[i + 256];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k <= 32; k++)
        sum += window[id + k];
    out[i] = sum / 33;
}
