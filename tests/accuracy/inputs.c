#include "tests/accuracy/inputs.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

struct filling {
    const struct element_type *type;
    const double *parameters;
    char *data;
    uint64_t random;
    uint64_t total; /* of the lengths so far */
};

/* Steele, Lea and Flood's SplitMix64. */
static uint64_t random_bits(struct filling *filling)
{
    uint64_t z = filling->random += 0x9e3779b97f4a7c15;

    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

/* At least 0 and less than 1. */
static double random_fraction(struct filling *filling)
{
    return (double)(random_bits(filling) >> 11) * 0x1p-53;
}

static double between(const struct filling *filling, double fraction)
{
    const double *range = filling->parameters;

    return range[0] + fraction * (range[1] - range[0]);
}

static void store_integer(struct filling *filling, size_t index, uint64_t value)
{
    void *data = filling->data;

    if (filling->type->bytes == sizeof(uint8_t))
        ((uint8_t *)data)[index] = (uint8_t)value;
    else if (filling->type->bytes == sizeof(uint16_t))
        ((uint16_t *)data)[index] = (uint16_t)value;
    else if (filling->type->bytes == sizeof(uint32_t))
        ((uint32_t *)data)[index] = (uint32_t)value;
    else
        ((uint64_t *)data)[index] = value;
}

static void store(struct filling *filling, size_t index, double value)
{
    void *data = filling->data;

    if (!filling->type->is_real)
        store_integer(filling, index, (uint64_t)(int64_t)value);
    else if (filling->type->bytes == sizeof(float))
        ((float *)data)[index] = (float)value;
    else
        ((double *)data)[index] = value;
}

static void fill_all(struct filling *filling, size_t index)
{
    store(filling, index, filling->parameters[0]);
}

static void fill_bits(struct filling *filling, size_t index)
{
    store_integer(filling, index, random_bits(filling));
}

static void fill_uniform(struct filling *filling, size_t index)
{
    store(filling, index, between(filling, random_fraction(filling)));
}

static void fill_skewed(struct filling *filling, size_t index)
{
    double u = random_fraction(filling);

    store(filling, index, between(filling, u * u * u));
}

static void fill_near(struct filling *filling, size_t index)
{
    double period = filling->parameters[0], reach = filling->parameters[1];
    double place =
        (double)index + period + reach * (2 * random_fraction(filling) - 1);

    store_integer(filling, index, (uint64_t)place % (uint64_t)period);
}

static void fill_offsets(struct filling *filling, size_t index)
{
    store_integer(filling, index, filling->total);
    filling->total += (uint64_t)between(filling, random_fraction(filling));
}

static void fill_long_tail(struct filling *filling, size_t index)
{
    double length = filling->parameters[0] / (1 - random_fraction(filling));
    double limit = filling->parameters[1];

    store_integer(filling, index, filling->total);
    filling->total += (uint64_t)(length < limit ? length : limit);
}

/* Sattolo's shuffle, growing the cycle by an element at a time. */
static void fill_cycle(struct filling *filling, size_t index)
{
    size_t bytes = filling->type->bytes;
    size_t other = (size_t)(random_fraction(filling) * (double)index);

    memmove(filling->data + index * bytes, filling->data + other * bytes,
            bytes);
    store_integer(filling, other, index);
}

static const struct element_type types[] = {
    {"uchar", 1, false, {0}},
    {"ushort", 2, false, {0}},
    {"int", 4, false, {0}},
    {"uint", 4, false, {0}},
    {"ulong", 8, false, {0}},
    {"float", 4, true, {0}},
    {"double", 8, true, {0}},
    {"rgba8", 4, false, {CL_RGBA, CL_UNORM_INT8}},
    {"r32f", 4, true, {CL_R, CL_FLOAT}},
};

static const struct generator generators[] = {
    {"all", 1, fill_all},
    {"bits", 0, fill_bits},
    {"uniform", 2, fill_uniform},
    {"skewed", 2, fill_skewed},
    {"near", 2, fill_near},
    {"offsets", 2, fill_offsets},
    {"long_tail", 2, fill_long_tail},
    {"cycle", 0, fill_cycle},
};

const struct element_type *inputs_type(const char *name)
{
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (strcmp(types[i].name, name) == 0)
            return &types[i];
    return NULL;
}

const struct generator *inputs_generator(const char *name)
{
    for (size_t i = 0; i < sizeof generators / sizeof *generators; i++)
        if (strcmp(generators[i].name, name) == 0)
            return &generators[i];
    return NULL;
}

void *inputs_generate(const struct input *input, uint64_t seed)
{
    struct filling filling = {
        .type = input->type,
        .parameters = input->parameters,
        .data = calloc(input->count, input->type->bytes),
        .random = seed,
    };

    if (!filling.data)
        err(1, "%zu elements of %s", input->count, input->type->name);
    for (size_t i = 0; input->generator && i < input->count; i++)
        input->generator->fill(&filling, i);
    return filling.data;
}
