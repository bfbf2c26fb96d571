/* Kernels with scattered accesses, atomics or uneven work. */

kernel void page_rank(global const int *starts, global const int *sources,
                      global const float *ranks, global const int *degrees,
                      global float *next, float damping)
{
    int page = get_global_id(0);
    float sum = 0;

    for (int e = starts[page]; e < starts[page + 1]; e++)
        sum += ranks[sources[e]] / degrees[sources[e]];
    next[page] = (1 - damping) / get_global_size(0) + damping * sum;
}

/* One round of Bellman and Ford's algorithm. */
kernel void relax_edges(global const int *from, global const int *to,
                        global const uint *lengths,
                        global const uint *distances, global uint *next)
{
    int e = get_global_id(0), target = to[e];
    uint through = distances[from[e]] + lengths[e];

    if (through < distances[target])
        atomic_min(&next[target], through);
}

/* Intersects two sorted lists, each taken relative to its first entry. */
kernel void common_neighbours(global const int *starts, global const int *lists,
                              global const int2 *pairs, global int *counts)
{
    int2 pair = pairs[get_global_id(0)];
    int i = starts[pair.x], i_end = starts[pair.x + 1];
    int j = starts[pair.y], j_end = starts[pair.y + 1];
    int i_base = lists[i], j_base = lists[j], count = 0;

    while (i < i_end && j < j_end) {
        int a = lists[i] - i_base, b = lists[j] - j_base;

        count += a == b;
        i += a <= b;
        j += b <= a;
    }
    counts[get_global_id(0)] = count;
}

kernel void bloom_query(global const uint *keys, global const uint *filter,
                        global uchar *present, uint mask, int hashes)
{
    uint key = keys[get_global_id(0)];
    uint h = key * 0x9e3779b1u, step = (key ^ key >> 15) * 0x85ebca6bu | 1;
    int i = 0;

    while (i < hashes && filter[(h & mask) >> 5] >> (h & 31) & 1) {
        h += step;
        i++;
    }
    present[get_global_id(0)] = i == hashes;
}

void add_float(volatile global float *place, float amount)
{
    volatile global uint *bits = (volatile global uint *)place;
    uint seen = *bits, expected;

    do {
        expected = seen;
        seen = atomic_cmpxchg(bits, expected,
                              as_uint(as_float(expected) + amount));
    } while (seen != expected);
}

/* Cloud-in-cell weighting. */
kernel void deposit_charge(global const float2 *particles, global float *grid,
                           int width, float charge)
{
    float2 p = particles[get_global_id(0)], t = p - floor(p);

    grid += (int)p.y * width + (int)p.x;
    add_float(grid, charge * (1 - t.x) * (1 - t.y));
    add_float(grid + 1, charge * t.x * (1 - t.y));
    add_float(grid + width, charge * (1 - t.x) * t.y);
    add_float(grid + width + 1, charge * t.x * t.y);
}

kernel void hough_lines(global const uchar *edges, constant float2 *normals,
                        global int *votes, int angles, int bins, int threshold)
{
    int x = get_global_id(0), y = get_global_id(1);

    if (edges[y * get_global_size(0) + x] <= threshold)
        return;
    for (int a = 0; a < angles; a++)
        atomic_inc(
            &votes[a * bins + bins / 2 +
                   convert_int_rte(x * normals[a].x + y * normals[a].y)]);
}

/* The residuals of a matrix factorisation at its known entries. */
kernel void rating_errors(global const int *users, global const int *items,
                          global const float *ratings,
                          global const float4 *user_factors,
                          global const float4 *item_factors,
                          global float *errors, int quads)
{
    int i = get_global_id(0), user = users[i], item = items[i];
    float sum = 0;

    for (int k = 0; k < quads; k++)
        sum +=
            dot(user_factors[user * quads + k], item_factors[item * quads + k]);
    errors[i] = ratings[i] - sum;
}

kernel void expand_runs(global const int *starts, global const int *values,
                        global int *out)
{
    int run = get_global_id(0), value = values[run], end = starts[run + 1];

    for (int i = starts[run]; i < end; i++)
        out[i] = value;
}

/* Steps through a grid until a ray meets a solid voxel or leaves. */
kernel void voxel_rays(global const uchar *voxels, global int *hits, int size,
                       int solid_below)
{
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    float3 ray = (float3)(x + 0.5f - width / 2,
                          y + 0.5f - get_global_size(1) / 2, 600.0f);
    float3 delta = 1 / fabs(ray), next = 0.5f * delta;
    int3 cell = (int3)(size / 2, size / 2, 0), step = convert_int3(sign(ray));
    int hit = -1;

    while (hit < 0) {
        if (next.x < next.y && next.x < next.z) {
            cell.x += step.x;
            next.x += delta.x;
        } else if (next.y < next.z) {
            cell.y += step.y;
            next.y += delta.y;
        } else {
            cell.z += step.z;
            next.z += delta.z;
        }
        if (any(cell < 0) || any(cell >= size))
            break;
        int i = (cell.z * size + cell.y) * size + cell.x;

        if (voxels[i] < solid_below)
            hit = i;
    }
    hits[y * width + x] = hit;
}
