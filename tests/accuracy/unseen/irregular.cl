/* Kernels whose addresses or amounts of work depend on their data. */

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
