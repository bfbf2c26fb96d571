/* Kernels whose counts Oclgrind checks. All lanes take part in each of their
 * floating-point operations, since a profile counts those by warp. */
#define ID get_local_id(0)
#define ITEM get_global_id(0)
#define SIDE 16

kernel void scale(global const float4 *in, global float4 *out)
{
    out[ITEM] = in[ITEM] * 3;
}

kernel void gather(global const uint *places, global const float *in,
                   global float *out)
{
    out[ITEM] = in[places[ITEM]] - in[ITEM];
}

kernel void multiply(global const float *a, global const float *b,
                     global float *c, int n)
{
    local float rows[SIDE][SIDE], columns[SIDE][SIDE];
    int x = get_local_id(0), y = get_local_id(1);
    float sum = 0;

    for (int k = 0; k < n; k += SIDE) {
        rows[y][x] = a[get_global_id(1) * n + k + x];
        columns[y][x] = b[(k + y) * n + ITEM];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < SIDE; i++)
            sum += rows[y][i] * columns[i][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[get_global_id(1) * n + ITEM] = sum;
}

kernel void reduce(global const uint *in, global uint *out, local uint *sums)
{
    sums[ID] = in[ITEM];
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (ID < step)
            sums[ID] += sums[ID + step];
    }
    if (ID == 0)
        out[get_group_id(0)] = sums[0];
}

/* Each group takes as many steps as its number. */
kernel void staircase(global double *x)
{
    double value = x[ITEM];

    for (int i = 0; i < get_group_id(0); i++)
        value = value * value + 0.25;
    x[ITEM] = value;
}
