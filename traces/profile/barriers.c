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
    machine->is_split = false;
}

static uint32_t count_items(uint64_t mask)
{
    return (uint32_t)__builtin_popcountll(mask);
}

/* The work-items at the earliest barrier in the code, and the rest. */
struct meeting {
    uint32_t first_block, last_block;
    uint32_t arrived, present;
};

static const struct code_barrier *barrier_after(const struct machine *machine,
                                                uint32_t block)
{
    return CODE_AT(machine->code, barrier,
                   CODE_AT(machine->code, block, block)->barrier);
}

/* The group is out of step from then on, so later barriers get no blame. */
static void report_split(struct machine *machine, struct meeting meeting)
{
    const uint64_t *id = machine->group_id;
    uint32_t place = barrier_after(machine, meeting.first_block)->place;
    uint32_t other = barrier_after(machine, meeting.last_block)->place;
    char others[64] = "";

    if (other != place)
        g_snprintf(others, sizeof others, ", while others wait at line %u",
                   CODE_AT(machine->code, place, other)->line);
    machine_report(
        machine, WORK_DIVERGENT_BARRIER, place,
        "only %u of the %u work-items of group (%" PRIu64 ", %" PRIu64
        ", %" PRIu64 ") reach this barrier%s; all of them must",
        meeting.arrived, meeting.present, id[0], id[1], id[2], others);
    machine->is_split = true;
}

static void pass(struct machine *machine, struct meeting meeting)
{
    const struct code_barrier *barrier =
        barrier_after(machine, meeting.first_block);

    if (meeting.arrived < meeting.present && !machine->is_split)
        report_split(machine, meeting);
    machine->last_barrier = barrier->place;
    machine->epoch++;
    for (unsigned i = 0; i < 2; i++)
        if (barrier->fence & WORK_FENCE_LOCAL << i)
            machine->fenced_epochs[i] = machine->epoch;
    meter_barrier(machine->meter,
                  CODE_AT(machine->code, block, meeting.first_block)->barrier);
}

static void arrive(struct meeting *meeting, uint32_t block, uint64_t mask)
{
    if (block < meeting->first_block)
        meeting->arrived = 0;
    meeting->first_block = MIN(meeting->first_block, block);
    meeting->last_block = MAX(meeting->last_block, block);
    if (block == meeting->first_block)
        meeting->arrived += count_items(mask);
}

/* Work-items at different barriers all go on, so that the kernel still gets a
 * profile. */
bool barriers_release(struct machine *machine)
{
    struct meeting meeting = {.first_block = TRACE_NONE};

    for (uint32_t i = 0; i < machine->wavefront_count; i++) {
        struct wavefront *wavefront = &machine->wavefronts[i];

        meeting.present += count_items(wavefront->present);
        for (unsigned j = 0; j < wavefront->parked_count; j++) {
            uint32_t block = wavefront->parked[j].block;
            uint32_t next =
                CODE_AT(machine->code, block, block)->edges[0].block;

            arrive(&meeting, block, wavefront->parked[j].mask);
            wavefront->pending[next] |= wavefront->parked[j].mask;
            wavefront->earliest = MIN(wavefront->earliest, next);
        }
        wavefront->parked_count = 0;
    }
    if (meeting.arrived > 0)
        pass(machine, meeting);
    return meeting.arrived > 0;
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

    /* This is what atomic_load becomes. */
    if (op->action == CODE_ATOMIC && op->detail == CODE_ATOMIC_OR)
        return;
    /* Only the pages that the samples write are ever given memory. */
    if (!object->words && code_writes_memory(op))
        object->words =
            g_new0(struct fence_word, object->bytes / WORD_BYTES + 1);
    while (object->words && offset_bytes < end_bytes) {
        struct fence_word *word = &object->words[offset_bytes / WORD_BYTES];
        unsigned skipped = offset_bytes % WORD_BYTES;
        unsigned count =
            (unsigned)MIN(WORD_BYTES - skipped, end_bytes - offset_bytes);
        uint8_t bytes = (uint8_t)(code_mask(count) << skipped);

        if (code_writes_memory(op))
            *word = (struct fence_word){machine->epoch, (uint16_t)item, bytes};
        else if (word->bytes & bytes)
            check_read(machine, word, op, item, object->space == CODE_GLOBAL);
        offset_bytes += count;
    }
}
