/* Reads of constant memory and of images. All that is read is 0. */

/* Warps go round a footprint of `b` words from different starts, 64 bytes at a
 * time. Lanes read `a` distinct words, `c` apart. */
#define TRIP_WORDS (16 * ACCESSES)
#define SWEEP(warp, lane, statement)                                           \
    uint at = hash(warp) % (b / TRIP_WORDS) * TRIP_WORDS, word = 0;            \
                                                                               \
    EACH_TRIP {                                                                \
        constant uint *place = table + (at + lane);                            \
                                                                               \
        UNROLLED(i, ACCESSES) statement;                                       \
        at = at + TRIP_WORDS < b ? at + TRIP_WORDS : 0;                        \
    }                                                                          \
    KEEP(word);
#define LANE (MEMBER % WARP % a * c)

#define CONSTANT_KERNELS(HEAD)                                                 \
    HEAD(loads) { SWEEP(ITEM / WARP, LANE, word ^= place[16 * i]) }            \
    HEAD(uniform_loads) { SWEEP(0, 0, word ^= place[16 * i]) }                 \
    HEAD(chain) { SWEEP(0, LANE, word = place[16 * i + word]) }

#define WITH_TABLE(name) KERNEL_WITH(name, constant uint *table)

/* A warp reads along a row, between the centres of pixels. */
#define IMAGE_KERNELS(name, filter, fold)                                      \
    constant sampler_t name =                                                  \
        CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | filter;      \
    KERNEL_WITH(name##_loads, read_only image2d_t image)                       \
    {                                                                          \
        float x = MEMBER % WARP + 0.25f, sum = 0;                              \
                                                                               \
        EACH_TRIP {                                                            \
            UNROLLED(i, ACCESSES) {                                            \
                float4 v = read_imagef(image, name, (float2)(x, i + 0.25f));   \
                sum += fold;                                                   \
            }                                                                  \
            x += zero;                                                         \
        }                                                                      \
        KEEP(as_uint(sum));                                                    \
    }                                                                          \
    KERNEL_WITH(name##_chain, read_only image2d_t image)                       \
    {                                                                          \
        float x = MEMBER % WARP + 0.25f;                                       \
                                                                               \
        EACH_TRIP UNROLLED(i, ACCESSES) {                                      \
            float4 v = read_imagef(image, name, (float2)(x, 1.25f));           \
            x += fold;                                                         \
        }                                                                      \
        KEEP(as_uint(x));                                                      \
    }

#define ALL_IMAGE_KERNELS                                                      \
    IMAGE_KERNELS(nearest_1, CLK_FILTER_NEAREST, v.x)                          \
    IMAGE_KERNELS(linear_1, CLK_FILTER_LINEAR, v.x)                            \
    IMAGE_KERNELS(nearest_4, CLK_FILTER_NEAREST, (v.x + v.y) + (v.z + v.w))    \
    IMAGE_KERNELS(linear_4, CLK_FILTER_LINEAR, (v.x + v.y) + (v.z + v.w))

/* Each warp has a stretch of 32 pixels in each of its rows. */
#define IMAGE_WRITES                                                           \
    KERNEL_WITH(writes, write_only image2d_t image)                            \
    {                                                                          \
        int2 at = (int2)(ITEM % a, ITEM / a * ACCESSES % a);                   \
                                                                               \
        EACH_TRIP UNROLLED(i, ACCESSES)                                        \
            write_imagef(image, at + (int2)(0, i), (float4)(trip));            \
    }
