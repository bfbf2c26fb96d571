#include "tests/accuracy/suite.h"

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The part of a line that is still to be read. */
struct cursor {
    const char *path;
    size_t line;
    char *text;
};

static void expect(const struct cursor *at, bool is_met, const char *what)
{
    if (!is_met)
        errx(1, "%s:%zu: expected %s", at->path, at->line, what);
}

static char peek(struct cursor *at)
{
    at->text += strspn(at->text, " ");
    return *at->text;
}

static bool take(struct cursor *at, const char *text)
{
    if (!peek(at) || strncmp(at->text, text, strlen(text)) != 0)
        return false;
    at->text += strlen(text);
    return true;
}

static void read_word(struct cursor *at, char word[SUITE_MAX_NAME])
{
    size_t length = peek(at) ? strcspn(at->text, " ,[") : 0;

    expect(at, length > 0 && length < SUITE_MAX_NAME, "a name");
    memcpy(word, at->text, length);
    word[length] = '\0';
    at->text += length;
}

static double read_number(struct cursor *at)
{
    const char *start = at->text;
    double number = strtod(start, &at->text);

    expect(at, at->text != start, "a number");
    if (*at->text == 'K' || *at->text == 'M')
        number *= *at->text++ == 'K' ? 1 << 10 : 1 << 20;
    return number;
}

/* Returns the product of the sizes. */
static size_t read_shape(struct cursor *at, struct shape *shape)
{
    double product = 1;

    do {
        double size = read_number(at);

        product *= size;
        expect(at, size >= 1 && product <= INT_MAX && shape->dimensions < 3,
               "one to three positive sizes, with a product under 2048M");
        shape->sizes[shape->dimensions++] = (size_t)size;
    } while (take(at, "x"));
    return (size_t)product;
}

static void read_array(struct cursor *at, struct argument *argument)
{
    struct input *input = &argument->input;
    char word[SUITE_MAX_NAME];

    argument->form = ARGUMENT_ARRAY;
    input->count = read_shape(at, &argument->shape);
    expect(at, take(at, "]"), "]");
    if (input->type->image.image_channel_order)
        expect(at, argument->shape.dimensions == 2, "a width and a height");
    else
        argument->is_cleared = take(at, "cleared");
    if (argument->is_cleared || !peek(at) || peek(at) == ',')
        return;
    read_word(at, word);
    input->generator = inputs_generator(word);
    expect(at, input->generator != NULL, "a generator");
    for (int i = 0; i < input->generator->parameter_count; i++)
        input->parameters[i] = read_number(at);
}

static void read_argument(struct cursor *at, struct argument *argument)
{
    struct input *input = &argument->input;
    char word[SUITE_MAX_NAME];

    if (take(at, "local")) {
        argument->form = ARGUMENT_LOCAL;
        input->count = read_shape(at, &argument->shape);
        return;
    }
    read_word(at, word);
    input->type = inputs_type(word);
    expect(at, input->type != NULL, "a type");
    if (take(at, "[")) {
        read_array(at, argument);
        return;
    }
    argument->form = ARGUMENT_SCALAR;
    input->count = 1;
    input->generator = inputs_generator("all");
    input->parameters[0] = read_number(at);
}

static void read_arguments(struct cursor *at, struct launch *launch)
{
    do {
        expect(at, launch->argument_count < SUITE_MAX_ARGUMENTS,
               "fewer arguments");
        read_argument(at, &launch->arguments[launch->argument_count++]);
    } while (take(at, ","));
}

static void read_heading(struct cursor *at, struct launch *launch)
{
    read_word(at, launch->name);
    read_word(at, launch->kind);
    read_shape(at, &launch->global);
    if (take(at, "any"))
        return;
    read_shape(at, &launch->group);
    expect(at, launch->group.dimensions == launch->global.dimensions,
           "as many group sizes as global sizes");
}

static void read_line(struct cursor *at, struct suite *suite)
{
    bool is_indented = *at->text == ' ';

    if (!peek(at) || peek(at) == '#')
        return;
    if (is_indented) {
        expect(at, suite->launch_count > 0, "a kernel before its arguments");
        read_arguments(at, &suite->launches[suite->launch_count - 1]);
    } else {
        expect(at, suite->launch_count < SUITE_MAX_LAUNCHES, "fewer kernels");
        read_heading(at, &suite->launches[suite->launch_count++]);
    }
    expect(at, !peek(at), "the end of the line");
}

static char *read_file(const char *path)
{
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t capacity = 0;

    if (!file)
        err(1, "%s", path);
    if (getdelim(&text, &capacity, '\0', file) < 0)
        errx(1, "%s: expected text", path);
    fclose(file);
    return text;
}

struct suite *suite_read(const char *folder)
{
    struct suite *suite = calloc(1, sizeof *suite);
    char path[PATH_MAX];
    struct cursor at = {.path = path};
    char *text, *rest;

    if (!suite)
        err(1, "%s", folder);
    suite->folder = folder;
    snprintf(path, sizeof path, "%s/launches.txt", folder);
    rest = text = read_file(path);
    while ((at.text = strsep(&rest, "\n"))) {
        at.line++;
        read_line(&at, suite);
    }
    free(text);
    return suite;
}

const struct launch *suite_find(const struct suite *suite, const char *name)
{
    for (size_t i = 0; i < suite->launch_count; i++)
        if (strcmp(suite->launches[i].name, name) == 0)
            return &suite->launches[i];
    errx(1, "%s: no kernel is named %s", suite->folder, name);
}

char *suite_source(const struct suite *suite, const struct launch *launch)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/%s.cl", suite->folder, launch->kind);
    return read_file(path);
}
