/* Loads, stores and atomics. */
#include "traces/profile/machine.h"
#include "traces/profile/meter.h"
#include "traces/profile/streams.h"

#include <inttypes.h>

struct access {
    struct machine *machine;
    struct wavefront *wavefront;
    const struct code_op *op;
    unsigned word_count, word_bytes;
    uint64_t *words[CODE_MAX_OUTPUTS]; /* what it loads or stores */
};

/* A pointer that a kernel loads from shared virtual memory is the host's. */
static uint64_t from_host(const struct machine *machine, uint64_t address)
{
    for (guint i = 0; i < machine->code->objects->len; i++) {
        const struct machine_object *object = &machine->objects[i];
        uint64_t start = object->arg == TRACE_NONE
                             ? 0
                             : machine->args[object->arg].svm_address;

        if (start && address - start < object->bytes)
            return CODE_POINTER(i) + address - start;
    }
    return address;
}

/* A GPU lets a stray access near a buffer pass, so the kernel goes on. */
static void report_stray(const struct access *access, uint64_t address)
{
    struct machine *machine = access->machine;
    const struct code_op *op = access->op;
    const char *verb = code_writes_memory(op) ? "writes" : "reads";
    uint64_t index = address >> CODE_OBJECT_SHIFT;
    const struct machine_object *object;
    int64_t first_stray;
    char what[32] = "an array";

    if (index == 0 || index >= machine->code->objects->len) {
        machine_report(machine, WORK_CRASH, op->place,
                       "it %s through %s pointer, 0x%" PRIx64, verb,
                       address < UINT32_MAX ? "a null" : "an invalid", address);
        return;
    }
    object = &machine->objects[index];
    first_stray = (int64_t)(address - CODE_POINTER(index));
    if (first_stray >= 0)
        first_stray = MAX(first_stray, (int64_t)object->bytes);
    if (object->arg != TRACE_NONE)
        g_snprintf(what, sizeof what, "argument %u", object->arg);
    machine_report(machine, WORK_OUT_OF_BOUNDS, op->place,
                   "it %s at byte %" PRId64 " of %s, which holds %" PRIu64,
                   verb, first_stray, what, object->bytes);
}

/* NULL if the bytes are not all within one object. */
static inline char *locate(const struct access *access, uint64_t address,
                           uint64_t lane)
{
    struct machine *machine = access->machine;
    uint64_t index = address >> CODE_OBJECT_SHIFT;
    uint64_t offset_bytes = address - CODE_POINTER(index);
    uint32_t item = access->wavefront->first_item + (uint32_t)lane;
    struct machine_object *object =
        &machine->objects[index < machine->code->objects->len ? index : 0];

    if (offset_bytes >= object->bytes ||
        object->bytes - offset_bytes < access->word_count * access->word_bytes)
        return NULL;
    if (index == CODE_PRIVATE_OBJECT)
        return object->data + item * object->bytes + offset_bytes;
    if (machine->checked_fences &
            (object->space == CODE_LOCAL ? WORK_FENCE_LOCAL
                                         : WORK_FENCE_GLOBAL) &&
        (code_writes_memory(access->op) || object->words))
        barriers_watch(machine, object, access->op, item, offset_bytes);
    return object->data + offset_bytes;
}

/* A copy of a known size is one instruction. */
static inline uint64_t read_word(const char *data, unsigned bytes)
{
    uint64_t word = 0;
    uint32_t half;

    if (bytes != sizeof half) {
        memcpy(&word, data, bytes);
        return word;
    }
    memcpy(&half, data, sizeof half);
    return half;
}

static void write_word(const struct access *access, char *data, uint64_t word)
{
    if (read_word(data, access->word_bytes) == word)
        return;
    memcpy(data, &word, access->word_bytes);
    access->machine->memory_changes++;
}

static uint64_t combine(const struct access *access, uint64_t old,
                        uint64_t lane)
{
    static const enum code_action actions[] = {
        [CODE_ATOMIC_ADD] = CODE_ADD, [CODE_ATOMIC_SUBTRACT] = CODE_SUBTRACT,
        [CODE_ATOMIC_MIN] = CODE_MIN, [CODE_ATOMIC_MAX] = CODE_MAX,
        [CODE_ATOMIC_AND] = CODE_AND, [CODE_ATOMIC_OR] = CODE_OR,
        [CODE_ATOMIC_XOR] = CODE_XOR};
    struct code_op op = *access->op;
    uint64_t given =
        machine_slot(access->machine, access->wavefront, op.inputs[1])[lane];
    uint64_t result = given;

    if (op.detail == CODE_ATOMIC_COMPARE)
        return old == given ? machine_slot(access->machine, access->wavefront,
                                           op.inputs[2])[lane]
                            : old;
    op.action = actions[op.detail];
    if (op.detail != CODE_ATOMIC_EXCHANGE)
        compute(&op, 1, &result, &old, &given, NULL);
    return result;
}

static inline void move_words(const struct access *access, char *data,
                              uint64_t lane)
{
    enum code_action action = access->op->action;

    for (unsigned i = 0; i < access->word_count;
         i++, data += access->word_bytes) {
        uint64_t *word = &access->words[i][lane];

        if (action != CODE_STORE)
            *word = read_word(data, access->word_bytes);
        if (action != CODE_LOAD)
            write_word(access, data,
                       action == CODE_STORE ? *word
                                            : combine(access, *word, lane));
    }
}

static void note_attempt(struct wavefront *wavefront, uint64_t address,
                         bool has_failed)
{
    wavefront->is_waiting =
        has_failed && wavefront->contested_address == address;
    wavefront->contested_address = has_failed ? address : 0;
}

/* One that expects a value which the kernel has worked out, and not a constant
 * or an argument, is tried again until it succeeds. */
static bool is_swap(const struct code *code, const struct code_op *op)
{
    return op->action == CODE_ATOMIC && op->detail == CODE_ATOMIC_COMPARE &&
           op->space == CODE_GLOBAL && op->inputs[1] >= code->values->len;
}

/* It asks for global data early, so that the host awaits all misses at once. */
static void find_addresses(const struct access *access, uint64_t mask,
                           uint64_t *addresses)
{
    const struct machine *machine = access->machine;
    const struct code_op *op = access->op;
    const uint64_t *bases =
        machine_slot(machine, access->wavefront, op->inputs[0]);

    FOR_LANES (lane, mask) {
        uint64_t address = addresses[lane] = bases[lane] + op->constant;
        uint64_t index = address >> CODE_OBJECT_SHIFT;
        uint64_t offset_bytes = address - CODE_POINTER(index);

        if (op->space == CODE_GLOBAL && index < machine->code->objects->len &&
            offset_bytes < machine->objects[index].bytes)
            __builtin_prefetch(machine->objects[index].data + offset_bytes);
    }
}

void access_memory(struct machine *machine, struct wavefront *wavefront,
                   const struct code_op *op, uint64_t mask)
{
    struct access access = {
        machine, wavefront, op, code_word_count(op), code_word_bytes(op),
        {NULL}};
    uint64_t changes = machine->memory_changes;
    lanes addresses;

    for (unsigned i = 0; i < access.word_count; i++)
        access.words[i] = machine_slot(
            machine, wavefront,
            op->action == CODE_STORE ? op->inputs[1 + i] : op->outputs[i]);
    find_addresses(&access, mask, addresses);
    FOR_LANES (lane, mask) {
        char *data = locate(&access, addresses[lane], lane);

        if (!data)
            data = locate(&access,
                          addresses[lane] = from_host(machine, addresses[lane]),
                          lane);
        if (data) {
            move_words(&access, data, lane);
            continue;
        }
        report_stray(&access, addresses[lane]);
        for (unsigned i = 0; i < MIN(op->output_count, access.word_count); i++)
            access.words[i][lane] = 0;
        mask &= ~(UINT64_C(1) << lane);
    }
    if (op->action == CODE_ATOMIC && mask &&
        (op->detail == CODE_ATOMIC_COMPARE ||
         op->detail == CODE_ATOMIC_EXCHANGE))
        note_attempt(wavefront, addresses[__builtin_ctzll(mask)],
                     changes == machine->memory_changes);
    if (mask && is_swap(machine->code, op))
        streams_note_swaps(meter_streams(machine->meter),
                           addresses[__builtin_ctzll(mask)], mask,
                           machine->memory_changes - changes);
    meter_access(machine->meter, wavefront, op, mask, addresses,
                 access.word_count * access.word_bytes);
}
