/* The kernels of copies.c. */

kernel void turn(global const float *in, global float *out)
{
    local float tile[16][17];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * 16, top = get_group_id(1) * 16;
    tile[y][x] = in[(top + y) * get_global_size(0) + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + y) * get_global_size(1) + top + x] = tile[x][y];
}

constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

/* Brown's radial model. */
kernel void undistort(read_only image2d_t in, write_only image2d_t out,
                      float k1, float k2)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 centre = 0.5f * (float2)(get_global_size(0), get_global_size(1));
    float2 d = convert_float2(at) + 0.5f - centre;
    float r2 = dot(d, d) / dot(centre, centre);
    write_imagef(
        out, at,
        read_imagef(in, smooth, centre + d * (1 + r2 * (k1 + r2 * k2))));
}

kernel void accumulate(global float4 *sum, global const float4 *term)
{
    sum[get_global_id(0)] += term[get_global_id(0)];
}
