/* Kernels whose addresses or amounts of work depend on their data. */

kernel void spmv_uneven(global const int *restrict starts,
                        global const int *restrict columns,
                        global const float *restrict values,
                        global const float *restrict x,
                        global float *restrict y)
{
    int row = get_global_id(0);
    float sum = 0;

    for (int j = starts[row]; j < starts[row + 1]; j++)
        sum += values[j] * x[columns[j]];
    y[row] = sum;
}

kernel void bfs_level(global const int *starts, global const int *edges,
                      global const int *levels, global int *reached, int level)
{
    int vertex = get_global_id(0);

    if (levels[vertex] != level)
        return;
    for (int e = starts[vertex]; e < starts[vertex + 1]; e++) {
        int neighbour = edges[e];

        if (levels[neighbour] > level)
            atomic_or(&reached[neighbour], 1);
    }
}

/* A few counters take much of the traffic. */
kernel void count_words(global const uint *words, global uint *counts)
{
    atomic_inc(&counts[words[get_global_id(0)]]);
}

kernel void select_rows(global const float *values, global int *selected,
                        global int *total, float limit)
{
    local int count, first;
    int row = get_global_id(0), place = -1;

    if (get_local_id(0) == 0)
        count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (values[row] < limit)
        place = atomic_inc(&count);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        first = atomic_add(total, count);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (place >= 0)
        selected[first + place] = row;
}

kernel void embedding_bag(global const float *table, global const int *starts,
                          global const int *words, global float *out)
{
    size_t feature = get_global_id(0), bag = get_global_id(1),
           width = get_global_size(0);
    float sum = 0;

    for (int j = starts[bag]; j < starts[bag + 1]; j++)
        sum += table[words[j] * width + feature];
    out[bag * width + feature] = sum;
}

kernel void collatz(global const uint *starts, global ushort *lengths)
{
    ulong n = starts[get_global_id(0)];
    ushort steps = 0;

    for (; n != 1; steps++) {
        if (n % 2 == 0)
            n /= 2;
        else
            n = 3 * n + 1;
    }
    lengths[get_global_id(0)] = steps;
}

kernel void permute_records(global const uint *places, global const float4 *in,
                            global float4 *out)
{
    size_t i = get_global_id(0);

    out[places[i]] = in[i];
}

kernel void spmv_ell(global const int *columns, global const float *values,
                     global const float *x, global float *y, int rows,
                     int width)
{
    int row = get_global_id(0);
    float sum = 0;

    for (int k = 0; k < width; k++)
        sum += values[k * rows + row] * x[columns[k * rows + row]];
    y[row] = sum;
}

kernel void histogram_global(global const uint *in, global uint *bins)
{
    atomic_inc(&bins[in[get_global_id(0)] % 1024]);
}

kernel void bitonic_step(global const uint *in, global uint *out, uint size,
                         uint stride)
{
    uint i = get_global_id(0), partner = i ^ stride;

    if (partner < i)
        return;
    uint a = in[i], b = in[partner];

    if ((a > b) == ((i & size) == 0)) {
        out[i] = b;
        out[partner] = a;
    } else {
        out[i] = a;
        out[partner] = b;
    }
}

kernel void private_counts(global const uchar *in, global int *modes, int count)
{
    int i = get_global_id(0), n = get_global_size(0), mode = 0;
    int counts[32] = {0};

    for (int k = 0; k < count; k++)
        counts[in[k * n + i]]++;
    for (int k = 1; k < 32; k++)
        if (counts[k] > counts[mode])
            mode = k;
    modes[i] = mode;
}

kernel void insertion_sort(global const float *in, global float *out)
{
    int i = get_global_id(0), n = get_global_size(0);
    float keys[16];

    for (int k = 0; k < 16; k++) {
        float key = in[k * n + i];
        int j = k;

        for (; j > 0 && keys[j - 1] > key; j--)
            keys[j] = keys[j - 1];
        keys[j] = key;
    }
    for (int k = 0; k < 16; k++)
        out[k * n + i] = keys[k];
}

/* 32 work-items share each row. */
kernel void spmv_vector(global const int *starts, global const int *columns,
                        global const float *values, global const float *x,
                        global float *y)
{
    local float partial[128];
    int id = get_local_id(0), lane = id % 32, row = get_global_id(0) / 32;
    float sum = 0;

    for (int j = starts[row] + lane; j < starts[row + 1]; j += 32)
        sum += values[j] * x[columns[j]];
    partial[id] = sum;
    for (int width = 16; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < width)
            partial[id] += partial[id + width];
    }
    if (lane == 0)
        y[row] = partial[id];
}

kernel void hash_insert(global const uint *keys, volatile global uint *table,
                        uint bits)
{
    uint key = keys[get_global_id(0)], mask = (1u << bits) - 1;
    uint slot = key * 2654435761u >> (32 - bits);

    for (uint probe = 0; probe <= mask; probe++) {
        uint old = atomic_cmpxchg(&table[slot], 0, key);

        if (old == 0 || old == key)
            break;
        slot = (slot + 1) & mask;
    }
}

kernel void neighbour_forces(global const float4 *positions,
                             global const int *neighbours,
                             global float4 *forces, int count, float cutoff2)
{
    int i = get_global_id(0), atoms = get_global_size(0);
    float3 here = positions[i].xyz, force = 0;

    for (int k = 0; k < count; k++) {
        float3 d = here - positions[neighbours[k * atoms + i]].xyz;
        float r2 = dot(d, d) + 0.05f;

        if (r2 < cutoff2) {
            float inverse = 1 / r2, r6 = inverse * inverse * inverse;

            force += d * inverse * r6 * (12 * r6 - 6);
        }
    }
    forces[i] = (float4)(force, 0);
}

kernel void scatter(global const int *places, global const float *in,
                    global float *out)
{
    int i = get_global_id(0);

    out[places[i]] = in[i];
}

kernel void spmv_csr(global const int *starts, global const int *columns,
                     global const float *values, global const float *x,
                     global float *y)
{
    int row = get_global_id(0);
    float sum = 0;

    for (int k = starts[row]; k < starts[row + 1]; k++)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}
