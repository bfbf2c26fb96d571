/* Reads and writes images, by section 8 of the OpenCL 1.2 specification. */
#include "traces/profile/machine.h"
#include "traces/profile/meter.h"

#include <CL/cl.h>
#include <math.h>

/* The bits of a sampler in OpenCL C. */
#define NORMALIZED 1
#define ADDRESSING 14
#define CLAMP_TO_BORDER 4
#define REPEAT 6
#define MIRROR 8
#define LINEAR 0x20

#define RED_GREEN_BLUE_ALPHA "rgba"

struct image {
    const struct inputs_image *format;
    const char *channels; /* in the order of a pixel's */
    unsigned channel_bits, dimensions;
    bool is_layered, is_signed, is_real, is_normalized;
    char *data;
    uint64_t pointer, bytes;
};

static const char *channels_of(uint32_t order)
{
    switch (order) {
    case CL_A:
        return "a";
    case CL_RG:
        return "rg";
    case CL_RA:
        return "ra";
    case CL_BGRA:
        return "bgra";
    case CL_ARGB:
        return "argb";
    case CL_RGBA:
    case CL_sRGBA:
        return RED_GREEN_BLUE_ALPHA;
    default:
        return "r";
    }
}

static struct image open_image(const struct machine_object *object,
                               const struct inputs_image *format,
                               uint64_t pointer)
{
    uint32_t type = format->type, channel = format->channel_type;
    struct image image = {
        .format = format,
        .channels = channels_of(format->channel_order),
        .dimensions = type == CL_MEM_OBJECT_IMAGE3D ? 3
                      : type == CL_MEM_OBJECT_IMAGE2D ||
                              type == CL_MEM_OBJECT_IMAGE2D_ARRAY
                          ? 2
                          : 1,
        .is_layered = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ||
                      type == CL_MEM_OBJECT_IMAGE2D_ARRAY,
        .is_signed = channel <= CL_SNORM_INT16 ||
                     (channel >= CL_SIGNED_INT8 && channel <= CL_SIGNED_INT32),
        .is_real = channel == CL_HALF_FLOAT || channel == CL_FLOAT,
        .is_normalized = channel < CL_SIGNED_INT8,
        .data = object->data,
        .pointer = pointer,
        .bytes = object->bytes};

    image.channel_bits = (unsigned)CLAMP(
        8 * format->pixel_bytes / strlen(image.channels), 8, 32);
    return image;
}

/* The offset of a pixel, or UINT64_MAX if there is none there. */
static uint64_t find_pixel(const struct image *image, const int64_t at[3])
{
    const struct inputs_image *format = image->format;
    uint64_t pixel = 0, offset_bytes;

    for (int i = 2; i >= 0; i--) {
        if ((uint64_t)at[i] >= MAX(1, format->size[i]))
            return UINT64_MAX;
        pixel = pixel * MAX(1, format->size[i]) + (uint64_t)at[i];
    }
    offset_bytes = pixel * format->pixel_bytes + image->pointer -
                   CODE_POINTER(image->pointer >> CODE_OBJECT_SHIFT);
    return offset_bytes < image->bytes &&
                   image->bytes - offset_bytes >=
                       strlen(image->channels) * image->channel_bits / 8
               ? offset_bytes
               : UINT64_MAX;
}

static double full_scale(const struct image *image)
{
    return (double)code_mask(image->channel_bits - image->is_signed);
}

static size_t color_index(char channel)
{
    return strcspn(RED_GREEN_BLUE_ALPHA, (char[]){channel, '\0'});
}

static void add_pixel(const struct image *image, uint64_t offset_bytes,
                      double weight, double color[4])
{
    unsigned bits = image->channel_bits;

    for (unsigned i = 0; offset_bytes != UINT64_MAX && image->channels[i];
         i++) {
        double *channel = &color[color_index(image->channels[i])], value;
        uint64_t word = 0;

        memcpy(&word, image->data + offset_bytes + i * bits / 8, bits / 8);
        value = image->is_real     ? compute_real(word, bits)
                : image->is_signed ? (double)compute_signed(word, bits)
                                   : (double)word;
        if (image->is_normalized)
            value = fmax(value / full_scale(image), -1);
        /* A sum would lose the sign of a zero. */
        *channel = weight == 1 ? value : *channel + weight * value;
    }
}

static int64_t wrap(double position, uint64_t size, uint64_t sampler)
{
    double length = (double)MAX(1, size);
    double period = (sampler & ADDRESSING) == MIRROR ? 2 * length : length;

    position = fmin(fmax(position, -0x1p31), 0x1p31);
    if ((sampler & ADDRESSING) == CLAMP_TO_BORDER)
        return (int64_t)position;
    if ((sampler & ADDRESSING) < REPEAT)
        return (int64_t)CLAMP(position, 0, length - 1);
    position -= floor(position / period) * period;
    return (int64_t)fmin(position, 2 * length - 1 - position);
}

/* Those that the format lacks. */
static void fill_channels(const struct image *image, double color[4])
{
    uint32_t order = image->format->channel_order;

    if (order == CL_INTENSITY || order == CL_LUMINANCE)
        color[1] = color[2] = color[0];
    if (!strchr(image->channels, 'a'))
        color[3] = order == CL_INTENSITY ? color[0] : 1;
}

/* Returns the offset of the first pixel that it reads. */
static uint64_t sample(const struct image *image, uint64_t sampler,
                       const double position[3], double color[4])
{
    const uint64_t *size = image->format->size;
    unsigned corners = sampler & LINEAR ? 1U << image->dimensions : 1;
    uint64_t first = UINT64_MAX;

    for (unsigned corner = 0; corner < corners; corner++) {
        int64_t at[3] = {0};
        double weight = 1;

        for (unsigned i = 0; i < image->dimensions; i++) {
            double exact =
                position[i] * (sampler & NORMALIZED ? (double)size[i] : 1) -
                (corners > 1 ? 0.5 : 0);
            double fraction = corners > 1 ? exact - floor(exact) : 0;

            weight *= corner >> i & 1 ? fraction : 1 - fraction;
            at[i] = wrap(floor(exact) + (corner >> i & 1), size[i], sampler);
        }
        if (image->is_layered)
            at[image->dimensions] = wrap(rint(position[image->dimensions]),
                                         size[image->dimensions], 0);
        add_pixel(image, find_pixel(image, at), weight, color);
        first = MIN(first, find_pixel(image, at));
    }
    fill_channels(image, color);
    return first;
}

#define INPUT(index) machine_slot(machine, wavefront, op->inputs[index])[lane]
#define OUTPUT(index) machine_slot(machine, wavefront, op->outputs[index])[lane]

static uint64_t read_lane(struct machine *machine, struct wavefront *wavefront,
                          const struct code_op *op, const struct image *image,
                          uint64_t lane)
{
    double position[3], color[4] = {0};
    uint64_t offset_bytes;

    for (int i = 0; i < 3; i++)
        position[i] = op->detail ? compute_real(INPUT(2 + i), 32)
                                 : (double)compute_signed(INPUT(2 + i), 32);
    offset_bytes = sample(image, INPUT(1), position, color);
    for (int i = 0; i < 4; i++)
        OUTPUT(i) = image->is_real || image->is_normalized
                        ? compute_bits(color[i], 32)
                        : (uint32_t)(int64_t)fmax(color[i], -0x1p31);
    return offset_bytes;
}

static uint64_t write_lane(struct machine *machine, struct wavefront *wavefront,
                           const struct code_op *op, const struct image *image,
                           uint64_t lane)
{
    unsigned bits = image->channel_bits;
    int64_t at[3] = {0}, most = (int64_t)full_scale(image);
    uint64_t offset_bytes;

    for (unsigned i = 0; i < image->dimensions + image->is_layered; i++)
        at[i] = compute_signed(INPUT(1 + i), 32);
    offset_bytes = find_pixel(image, at);
    for (unsigned i = 0; offset_bytes != UINT64_MAX && image->channels[i];
         i++) {
        uint64_t word = INPUT(4 + color_index(image->channels[i]));
        double real = compute_real(word, 32);

        if (image->is_real)
            word = compute_bits(real, bits);
        else if (image->is_normalized)
            word = (uint64_t)llrint(fmin(fmax(real, -image->is_signed), 1) *
                                    full_scale(image));
        else if (image->is_signed)
            word = (uint64_t)CLAMP(compute_signed(word, 32), -most - 1, most);
        else
            word = MIN(word, (uint64_t)most);
        memcpy(image->data + offset_bytes + i * bits / 8, &word, bits / 8);
    }
    return offset_bytes;
}

static uint64_t figure_of(const struct image *image,
                          enum code_image_figure figure)
{
    if (figure == CODE_IMAGE_CHANNEL_TYPE)
        return image->format->channel_type;
    if (figure == CODE_IMAGE_CHANNEL_ORDER)
        return image->format->channel_order;
    return image->format
        ->size[figure == CODE_IMAGE_LAYERS ? MIN(2, image->dimensions)
                                           : figure];
}

void images_access(struct machine *machine, struct wavefront *wavefront,
                   const struct code_op *op, uint64_t mask)
{
    uint64_t pointer =
        machine_slot(machine, wavefront, op->inputs[0])[__builtin_ctzll(mask)];
    uint64_t index = pointer >> CODE_OBJECT_SHIFT;
    const struct machine_object *object =
        &machine->objects[index < machine->code->objects->len ? index : 0];
    struct image image;
    lanes addresses;

    if (object->arg == TRACE_NONE ||
        machine->args[object->arg].kind != INPUTS_IMAGE) {
        machine_report(machine, WORK_CRASH, op->place,
                       "it uses an invalid image");
        return;
    }
    image = open_image(object, &machine->args[object->arg].image, pointer);
    FOR_LANES (lane, mask) {
        uint64_t offset_bytes = UINT64_MAX;

        if (op->action == CODE_IMAGE_FIGURE)
            OUTPUT(0) = figure_of(&image, op->detail);
        else
            offset_bytes =
                (op->action == CODE_READ_IMAGE ? read_lane : write_lane)(
                    machine, wavefront, op, &image, lane);
        addresses[lane] = CODE_POINTER(index) + offset_bytes;
        if (offset_bytes == UINT64_MAX)
            mask &= ~(UINT64_C(1) << lane);
    }
    if (op->action != CODE_IMAGE_FIGURE)
        meter_access(machine->meter, wavefront, op, mask, addresses,
                     (unsigned)CLAMP(image.format->pixel_bytes, 1, 16));
}
