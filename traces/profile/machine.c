/* Sets a machine up for a launch. */
#include "traces/profile/machine.h"

#include "traces/profile/meter.h"

#include <fcntl.h>
#include <unistd.h>

#define MAX_GROUP_SIZE 65536

/* The mapping is private, so a kernel's writes never reach the file. */
static bool map_contents(struct machine_object *object, const char *path,
                         GError **error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);

    object->file = g_mapped_file_new_from_fd(file, TRUE, error);
    close(file);
    if (!object->file)
        return false;
    object->data = g_mapped_file_get_contents(object->file);
    object->bytes = g_mapped_file_get_length(object->file);
    return true;
}

/* Arguments that share their storage share the first one's object. */
static uint32_t object_of(const struct machine *machine, guint index)
{
    const struct inputs_arg *args = machine->args;
    guint first = 0;

    if (args[index].kind != INPUTS_BUFFER)
        return CODE_AT(machine->code, param, index)->object;
    while (args[first].kind != INPUTS_BUFFER ||
           args[first].storage != args[index].storage)
        first++;
    return CODE_AT(machine->code, param, first)->object;
}

static bool give_argument(struct machine *machine, guint index, GError **error)
{
    const struct code_param *param = CODE_AT(machine->code, param, index);
    const struct inputs_arg *arg = &machine->args[index];
    struct machine_object *object =
        &machine->objects[object_of(machine, index)];
    bool is_memory = arg->kind == INPUTS_BUFFER || arg->kind == INPUTS_IMAGE;

    if (object == machine->objects || object->file)
        return true;
    object->arg = MIN(object->arg, index);
    if (is_memory)
        object->space = CODE_GLOBAL;
    if (is_memory && arg->contents)
        return map_contents(object, arg->contents, error);
    if (is_memory || arg->kind == INPUTS_LOCAL || param->is_struct)
        object->bytes = MAX(object->bytes, arg->offset_bytes + arg->bytes);
    if (param->is_struct && arg->value)
        object->data = g_memdup2(arg->value, arg->bytes);
    return true;
}

static bool make_objects(struct machine *machine, GError **error)
{
    const struct code *code = machine->code;

    machine->objects = g_new0(struct machine_object, code->objects->len);
    for (guint i = 0; i < code->objects->len; i++) {
        const struct code_object *variable = CODE_AT(code, object, i);

        machine->objects[i] = (struct machine_object){
            variable->space, g_memdup2(variable->contents, variable->bytes),
            variable->bytes, .arg = TRACE_NONE};
    }
    for (guint i = 0; i < code->params->len; i++)
        if (!give_argument(machine, i, error))
            return false;
    for (guint i = 0; i < code->objects->len; i++) {
        struct machine_object *object = &machine->objects[i];

        if (object->data || object->bytes == 0)
            continue;
        object->data = g_try_malloc0_n(
            object->bytes, i == CODE_PRIVATE_OBJECT ? machine->group_size : 1);
        if (!object->data)
            return FAIL(error, "its memory does not fit this machine");
    }
    return true;
}

static uint64_t value_of(const struct machine *machine,
                         const struct code_value *value)
{
    const struct inputs_arg *arg = &machine->args[value->arg];
    uint64_t bits = 0;

    if (value->origin == CODE_FIXED)
        return value->constant;
    if (arg->kind != INPUTS_VALUE && arg->kind != INPUTS_SAMPLER)
        return CODE_POINTER(object_of(machine, value->arg)) + arg->offset_bytes;
    if (arg->kind == INPUTS_SAMPLER)
        return *(const uint32_t *)arg->value;
    if (arg->value && value->constant < arg->bytes)
        memcpy(&bits, (const char *)arg->value + value->constant,
               MIN(sizeof bits, arg->bytes - value->constant));
    return bits & code_mask(value->bits);
}

static void make_wavefronts(struct machine *machine)
{
    const struct code *code = machine->code;
    const uint64_t *group = machine->shape.group;

    machine->wavefront_count = (machine->group_size + LANES - 1) / LANES;
    machine->wavefronts = g_new0(struct wavefront, machine->wavefront_count);
    machine->local_ids = g_new0(lanes, 3 * machine->wavefront_count);
    for (uint32_t i = 0; i < machine->wavefront_count; i++)
        machine->wavefronts[i] = (struct wavefront){
            g_new0(lanes, code->slots - code->shared_slots),
            g_new0(uint64_t, code->blocks->len), .first_item = i * LANES};
    for (uint32_t item = 0; item < machine->group_size; item++) {
        lanes *ids = &machine->local_ids[item / LANES * 3];

        ids[0][item % LANES] = item % group[0];
        ids[1][item % LANES] = item / group[0] % group[1];
        ids[2][item % LANES] = item / group[0] / group[1];
    }
    machine->slots = g_new0(lanes, code->shared_slots);
    for (guint i = 0; i < code->values->len; i++) {
        uint64_t value = value_of(machine, CODE_AT(code, value, i));

        for (unsigned lane = 0; lane < LANES; lane++)
            machine->slots[i][lane] = value;
    }
}

struct machine *machine_new(const struct code *code,
                            const struct trace_shape *shape,
                            const struct inputs_arg *args, GArray *faults,
                            GError **error)
{
    g_autoptr(Machine) machine = g_new(struct machine, 1);
    uint64_t size = shape->group[0] * shape->group[1] * shape->group[2];

    *machine = (struct machine){.code = code,
                                .args = args,
                                .shape = *shape,
                                .group_size = (uint32_t)size,
                                .faults = faults};
    if (size > MAX_GROUP_SIZE) {
        (void)FAIL(error, "its work-groups are over the limit of %d work-items",
                   MAX_GROUP_SIZE);
        return NULL;
    }
    for (int i = 0; i < 3; i++)
        machine->group_counts[i] =
            (shape->global[i] + shape->group[i] - 1) / shape->group[i];
    for (guint i = 0; i < code->barriers->len; i++)
        machine->checked_fences |=
            ~(CODE_AT(code, barrier, i)->fence | code->fenced);
    if (!make_objects(machine, error))
        return NULL;
    make_wavefronts(machine);
    machine->meter = meter_new(machine);
    return g_steal_pointer(&machine);
}

void machine_free(struct machine *machine)
{
    if (!machine)
        return;
    meter_free(machine->meter);
    for (guint i = 0; machine->objects && i < machine->code->objects->len;
         i++) {
        if (machine->objects[i].file)
            g_mapped_file_unref(machine->objects[i].file);
        else
            g_free(machine->objects[i].data);
        g_free(machine->objects[i].words);
    }
    for (uint32_t i = 0; i < machine->wavefront_count; i++) {
        g_free(machine->wavefronts[i].slots);
        g_free(machine->wavefronts[i].pending);
    }
    g_free(machine->objects);
    g_free(machine->wavefronts);
    g_free(machine->local_ids);
    g_free(machine->slots);
    g_free(machine);
}

void machine_report(struct machine *machine, enum work_fault kind,
                    uint32_t place, const char *format, ...)
{
    const struct code_place *where = CODE_AT(machine->code, place, place);
    struct machine_fault fault = {.kind = kind, .line = where->line};
    va_list values;

    machine->has_stopped |= kind >= WORK_CRASH;
    g_strlcpy(fault.file, where->file ? where->file : "", sizeof fault.file);
    for (guint i = 0; i < machine->faults->len; i++) {
        const struct machine_fault *known =
            &g_array_index(machine->faults, struct machine_fault, i);

        if (known->kind == kind && known->line == fault.line &&
            strcmp(known->file, fault.file) == 0)
            return;
    }
    va_start(values, format);
    g_vsnprintf(fault.text, sizeof fault.text, format, values);
    va_end(values);
    g_array_append_val(machine->faults, fault);
}

void machine_add_failure(GArray *faults, const char *reason)
{
    struct machine_fault fault = {.kind = WORK_UNPROFILED};

    for (guint i = 0; i < faults->len; i++)
        if (g_array_index(faults, struct machine_fault, i).kind == fault.kind)
            return;
    g_strlcpy(fault.text, reason, sizeof fault.text);
    g_array_append_val(faults, fault);
}
