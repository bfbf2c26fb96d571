/* Passes barriers, and finds the two ways in which kernels misuse them. */
#include "traces/profile/machine.h"
#include "traces/profile/meter.h"

#include <inttypes.h>

#define WORD_BYTES 4

/* The latest write to a word. */
struct fence_word {
    uint32_t epoch;
    uint16_t item;
    uint8_t bytes; /* a bit for each */
};

void barriers_start_group(struct machine *machine)
{
    machine->fenced_epochs[0] = machine->fenced_epochs[1] = ++machine->epoch;
}

static uint32_t count_items(uint64_t mask)
{
    return (uint32_t)__builtin_popcountll(mask);
}

static void pass(struct machine *machine, const struct code_block *block,
                 uint32_t arrived, uint32_t present)
{
    const struct code_barrier *barrier =
        CODE_AT(machine->code, barrier, block->barrier);
    const uint64_t *id = machine->group_id;

    if (arrived < present)
        machine_report(machine, WORK_DIVERGENT_BARRIER, barrier->place,
                       "only %u of the %u work-items of group (%" PRIu64
                       ", %" PRIu64 ", %" PRIu64
                       ") reach this barrier; all of them must",
                       arrived, present, id[0], id[1], id[2]);
    machine->last_barrier = barrier->place;
    machine->epoch++;
    for (unsigned i = 0; i < 2; i++)
        if (barrier->fence & WORK_FENCE_LOCAL << i)
            machine->fenced_epochs[i] = machine->epoch;
    meter_barrier(machine->meter, block->barrier);
}

/* Work-items at different barriers all go on, so that the kernel still gets a
 * profile. */
bool barriers_release(struct machine *machine)
{
    const struct code_block *first = NULL;
    uint32_t arrived = 0, present = 0;

    for (uint32_t i = 0; i < machine->wavefront_count; i++) {
        struct wavefront *wavefront = &machine->wavefronts[i];

        present += count_items(wavefront->present);
        for (unsigned j = 0; j < wavefront->parked_count; j++) {
            const struct code_block *block =
                CODE_AT(machine->code, block, wavefront->parked[j].block);
            uint32_t next = block->edges[0].block;

            first = first ? first : block;
            arrived +=
                block == first ? count_items(wavefront->parked[j].mask) : 0;
            wavefront->pending[next] |= wavefront->parked[j].mask;
            wavefront->earliest = MIN(wavefront->earliest, next);
        }
        wavefront->parked_count = 0;
    }
    if (first)
        pass(machine, first, arrived, present);
    return first != NULL;
}

static void check_read(struct machine *machine, const struct fence_word *word,
                       const struct code_op *op, uint32_t item, bool is_global)
{
    if (word->item != item && word->epoch < machine->epoch &&
        word->epoch >= machine->fenced_epochs[is_global])
        machine_report(
            machine, WORK_MISSING_FENCE, machine->last_barrier,
            "after this barrier, line %u reads %s memory that another "
            "work-item wrote before it, but its flags lack %s",
            CODE_AT(machine->code, place, op->place)->line,
            is_global ? "global" : "local",
            is_global ? "CLK_GLOBAL_MEM_FENCE" : "CLK_LOCAL_MEM_FENCE");
}

void barriers_watch(struct machine *machine, struct machine_object *object,
                    const struct code_op *op, uint32_t item,
                    uint64_t offset_bytes)
{
    uint64_t end_bytes =
        offset_bytes + code_word_count(op) * code_word_bytes(op);

    /* Only the pages that the samples write are ever given memory. */
    if (!object->words && op->action == CODE_STORE)
        object->words =
            g_new0(struct fence_word, object->bytes / WORD_BYTES + 1);
    while (object->words && offset_bytes < end_bytes) {
        struct fence_word *word = &object->words[offset_bytes / WORD_BYTES];
        unsigned skipped = offset_bytes % WORD_BYTES;
        unsigned count =
            (unsigned)MIN(WORD_BYTES - skipped, end_bytes - offset_bytes);
        uint8_t bytes = (uint8_t)(code_mask(count) << skipped);

        if (op->action == CODE_STORE)
            *word = (struct fence_word){machine->epoch, (uint16_t)item, bytes};
        else if (word->bytes & bytes)
            check_read(machine, word, op, item, object->space == CODE_GLOBAL);
        offset_bytes += count;
    }
}
