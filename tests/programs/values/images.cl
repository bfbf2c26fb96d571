#include "compare.cl"

#define COLOR(value, tolerance)                                                \
    NEAR(dot(value, (float4)(1, 2, 4, 8)), tolerance)
#define OWN (int2)(ID % 16, ID / 16)

constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

KERNEL(formats, image2d_t unorm8_2d, image2d_t unorm16_2d, image2d_t snorm8_2d,
       image2d_t int8_2d, image2d_t uint16_2d, image2d_t uint32_2d,
       image2d_t half_2d, image2d_t float_2d, image2d_t bgra_2d,
       image2d_t argb_2d, image2d_t alpha_2d)
{
    COLOR(read_imagef(unorm8_2d, OWN), 1e-5)
    COLOR(read_imagef(unorm16_2d, OWN), 1e-5)
    COLOR(read_imagef(snorm8_2d, OWN), 1e-5)
    SAME(read_imagei(int8_2d, OWN))
    SAME(read_imageui(uint16_2d, OWN)) SAME(read_imageui(uint32_2d, OWN))
    SAME(read_imagef(half_2d, OWN))
    SAME(read_imagef(float_2d, OWN))
    COLOR(read_imagef(bgra_2d, OWN), 1e-5)
    COLOR(read_imagef(argb_2d, OWN), 1e-5)
    COLOR(read_imagef(alpha_2d, OWN), 1e-5)
    SAME(get_image_channel_order(bgra_2d))
    SAME(get_image_channel_data_type(half_2d))
}

#define SAMPLED(how, at)                                                       \
    {                                                                          \
        const sampler_t sampler = how;                                         \
        COLOR(read_imagef(unorm8_2d, sampler, at), 1e-3)                       \
    }
#define FILTERED(how, at)                                                      \
    SAMPLED(how | CLK_FILTER_NEAREST, at) SAMPLED(how | CLK_FILTER_LINEAR, at)

KERNEL(samplers, image2d_t unorm8_2d)
{
    float2 at = (float2)(ID * 0.37f - 12.005f, ID % 17 * 0.9f - 3.03f);

    FILTERED(CLK_ADDRESS_CLAMP_TO_EDGE, at)
    FILTERED(CLK_ADDRESS_CLAMP, at)
    FILTERED(CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE, at / 16)
    FILTERED(CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT, at / 8)
    FILTERED(CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT, at / 8)
    SAMPLED(CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, convert_int2(at))
}

KERNEL(kinds, image1d_t uint16_1d, image1d_array_t uint16_rows,
       image2d_array_t uint16_planes, image3d_t unorm8_3d)
{
    const sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    int4 at = (int4)(ID % 19 - 1, ID % 11 - 1, ID % 5 - 1, 0);

    SAME(read_imageui(uint16_1d, nearest, at.x))
    SAME(read_imageui(uint16_rows, nearest, at.xz))
    SAME(read_imageui(uint16_planes, nearest, at))
    COLOR(read_imagef(unorm8_3d, nearest, at), 1e-5)
    COLOR(read_imagef(unorm8_3d, linear, convert_float4(at) * 0.9f), 1e-3)
    SAME(get_image_width(uint16_1d)) SAME(get_image_height(uint16_planes))
    SAME(get_image_dim(unorm8_3d)) SAME(get_image_depth(unorm8_3d))
    SAME(get_image_array_size(uint16_rows))
    SAME(get_image_array_size(uint16_planes))
}

KERNEL(writes, read_write image2d_t unorm8_2d, read_write image2d_t snorm16_2d,
       read_write image2d_t int8_2d, read_write image2d_t uint16_2d,
       read_write image2d_t half_2d, read_write image3d_t int32_3d)
{
    float4 color = (float4)(ID, -ID, 64 - ID, 3) / 101;

    write_imagef(unorm8_2d, OWN, color);
    write_imagef(snorm16_2d, OWN, color);
    write_imagef(half_2d, OWN, color);
    write_imagei(int8_2d, OWN, INPUT(int4, 0) >> 22);
    write_imageui(uint16_2d, OWN, INPUT(uint4, 0) >> 15);
    write_imagei(int32_3d, (int4)(OWN, 2, 0), INPUT(int4, 0));
    COLOR(read_imagef(unorm8_2d, OWN), 1e-5)
    COLOR(read_imagef(snorm16_2d, OWN), 1e-5)
    COLOR(read_imagef(half_2d, OWN), 1e-2)
    SAME(read_imagei(int8_2d, OWN))
    SAME(read_imageui(uint16_2d, OWN))
    SAME(read_imagei(int32_3d, (int4)(OWN, 2, 0)))
}
