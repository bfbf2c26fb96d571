/* The data that kernels are given: the same bytes on every machine. */
#ifndef TESTS_ACCURACY_INPUTS_H
#define TESTS_ACCURACY_INPUTS_H

#include <CL/cl.h>
#include <stdbool.h>
#include <stdint.h>

struct element_type {
    const char *name;
    size_t bytes;
    bool is_real;
    cl_image_format image; /* zero unless the elements are pixels */
};

struct filling;

struct generator {
    const char *name;
    int parameter_count;
    void (*fill)(struct filling *filling, size_t index);
};

struct input {
    const struct element_type *type;
    size_t count;
    const struct generator *generator; /* NULL for zeros */
    double parameters[2];
};

/* Each returns NULL for an unknown name. */
const struct element_type *inputs_type(const char *name);
const struct generator *inputs_generator(const char *name);

/* The caller frees the result. Lack of memory ends the program. */
void *inputs_generate(const struct input *input, uint64_t seed);

#endif
