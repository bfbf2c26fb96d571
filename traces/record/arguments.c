/* Keeps what each kernel object is set to, for choosing and taking snapshots.
 */
#include "traces/record/capture.h"

#include <stdlib.h>

struct known_arg {
    uint64_t hash;
    struct handles_object memory; /* all 0 for anything else */
};

struct known_kernel {
    uint64_t identity; /* the same for a function of equal programs */
    uint64_t args_hash;
    struct known_arg *args;
    uint32_t count;
};

static struct table kernels = TABLE_OF(struct known_kernel);

/* The caller holds the lock. */
static void remember(cl_kernel kernel, struct known_kernel like)
{
    struct known_kernel *known = table_add(&kernels, HANDLE(kernel));
    struct known_arg *args;

    if (!known)
        return;
    args = calloc(like.count + 1, sizeof *args);
    if (args && like.args)
        memcpy(args, like.args, like.count * sizeof *args);
    free(known->args);
    *known = (struct known_kernel){like.identity, like.args_hash, args,
                                   args ? like.count : 0};
}

void arguments_add_kernel(cl_kernel kernel, uint64_t identity, uint32_t count)
{
    if (!capture_settings()->is_on)
        return;
    capture_lock();
    remember(kernel,
             (struct known_kernel){.identity = identity, .count = count});
    capture_unlock();
}

void arguments_clone(cl_kernel clone, cl_kernel original)
{
    const struct known_kernel *known;

    capture_lock();
    if ((known = table_find(&kernels, HANDLE(original))))
        remember(clone, *known);
    capture_unlock();
}

void arguments_set(struct spool_fact *fact, const void *value)
{
    uint32_t index = fact->arg.index;
    const struct handles_object *object = NULL;
    struct known_kernel *kernel;
    struct known_arg arg = {.hash = inputs_hash_word(index, 0)};

    arg.hash = value ? inputs_hash(arg.hash, value, fact->arg.bytes)
                     : inputs_hash_word(arg.hash, fact->arg.bytes);
    capture_lock();
    if (fact->arg.bytes == sizeof(void *))
        object = handles_find(fact->arg.value, fact->arg.is_svm);
    if (object && object->kind == HANDLES_SAMPLER) {
        fact->arg.is_sampler = true;
        fact->arg.value = object->figure;
    } else if (object) {
        arg.memory = *object;
        arg.hash = inputs_hash_word(arg.hash, object->serial);
    }
    kernel = table_find(&kernels, fact->handle);
    if (kernel && index < kernel->count) {
        kernel->args_hash ^= kernel->args[index].hash ^ arg.hash;
        kernel->args[index] = arg;
    }
    capture_unlock();
}

struct arguments_choice arguments_choose(const struct spool_launch *launch)
{
    struct arguments_choice choice = {.reason = POLICY_NONE};
    const struct known_kernel *kernel;

    capture_lock();
    kernel = table_find(&kernels, launch->kernel);
    if (kernel && kernel->count) {
        choice.identity = kernel->identity;
        choice.reason =
            policy_judge(kernel->identity, launch, kernel->args_hash);
        if (choice.reason != POLICY_NONE)
            choice.memories = calloc(kernel->count, sizeof *choice.memories);
    }
    for (uint32_t i = 0; choice.memories && i < kernel->count; i++) {
        const struct handles_object *set = &kernel->args[i].memory;
        const struct handles_object *live =
            handles_find(set->handle, set->kind == HANDLES_SVM);

        /* A kernel may ignore an argument that the program has released. */
        if (live && live->serial == set->serial)
            choice.memories[choice.count++] =
                (struct arguments_memory){i, *live};
    }
    capture_unlock();
    return choice;
}
