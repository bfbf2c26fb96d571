/* The kernels of stages.c. */

/* A work-group takes the cosine transform of a block of 8 by 8. */
kernel void code_block(global const uchar *in, global short *out,
                       global const float *basis, float step)
{
    local float block[8][8], rows[8][9];
    int x = get_local_id(0), y = get_local_id(1);
    int at = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float sum = 0;
    block[y][x] = in[at] - 128;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 8; k++)
        sum += basis[8 * x + k] * block[y][k];
    rows[y][x] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = 0;
    for (int k = 0; k < 8; k++)
        sum += basis[8 * y + k] * rows[k][x];
    out[at] = convert_short_rte(sum / (step + x + y));
}

kernel void place_returns(global const float *ranges, global float4 *points,
                          float yaw)
{
    int column = get_global_id(0), beam = get_global_id(1);
    int columns = get_global_size(0), at = beam * columns + column;
    float turn = yaw + 2 * M_PI_F * column / columns,
          dip = 0.05f + 0.003f * beam;
    points[at] = ranges[at] * (float4)(cos(dip) * cos(turn),
                                       cos(dip) * sin(turn), -sin(dip), 0);
}

kernel void ground_slope(global const float4 *points, global float *slopes)
{
    int x = get_global_id(0), w = get_global_size(0);
    int y = get_global_id(1), h = get_global_size(1);
    float4 along =
        points[y * w + (x + 1) % w] - points[y * w + (x + w - 1) % w];
    float4 away =
        points[min(y + 1, h - 1) * w + x] - points[max(y - 1, 0) * w + x];
    float4 normal = cross(along, away);
    slopes[y * w + x] = atan2(length(normal.xy), fabs(normal.z));
}

kernel void pool_bags(global const float *table, global const uint *keys,
                      global float *out, int size)
{
    int d = get_global_id(0), dimension = get_global_size(0);
    int bag = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < size; k++)
        sum += table[keys[bag * size + k] * dimension + d];
    out[bag * dimension + d] = sum;
}
