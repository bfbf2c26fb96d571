/* Runs one work-group. Wavefronts take turns block by block, and each runs the
 * earliest block that any of its lanes has reached. */
#include "traces/profile/machine.h"
#include "traces/profile/meter.h"

#include <inttypes.h>

/* What starting an op costs, in lanes. */
#define OP_EFFORT 12
#define ROUNDS_BETWEEN_WATCHES 16384
#define WATCHED_ROUNDS 64

/* The part of an id that is the same for the whole group. */
static uint64_t uniform_id(const struct machine *machine, enum code_id id,
                           uint64_t dimension)
{
    const struct trace_shape *shape = &machine->shape;

    if (id == CODE_DIMENSIONS)
        return shape->global[2] > 1 ? 3 : shape->global[1] > 1 ? 2 : 1;
    if (dimension > 2)
        return id >= CODE_GLOBAL_SIZE && id <= CODE_GROUP_COUNT;

    const uint64_t figures[] = {
        [CODE_GLOBAL_ID] =
            shape->offset[dimension] +
            machine->group_id[dimension] * shape->group[dimension],
        [CODE_GROUP_ID] = machine->group_id[dimension],
        [CODE_GLOBAL_SIZE] = shape->global[dimension],
        [CODE_LOCAL_SIZE] = shape->group[dimension],
        [CODE_GROUP_COUNT] = machine->group_counts[dimension],
        [CODE_GLOBAL_OFFSET] = shape->offset[dimension]};

    return figures[id];
}

static uint64_t find_id(const struct machine *machine, uint32_t item,
                        enum code_id id, uint64_t dimension)
{
    lanes *local = &machine->local_ids[item / LANES * 3];
    uint64_t linear = 0;

    if (id == CODE_LOCAL_LINEAR_ID)
        return item;
    if (id != CODE_GLOBAL_LINEAR_ID)
        return uniform_id(machine, id, dimension) +
               (id <= CODE_LOCAL_ID && dimension < 3
                    ? local[dimension][item % LANES]
                    : 0);
    for (int i = 2; i >= 0; i--)
        linear = linear * machine->shape.global[i] + local[i][item % LANES] +
                 machine->group_id[i] * machine->shape.group[i];
    return linear;
}

static uint64_t lanes_that_hold(const uint64_t *conditions, uint64_t mask)
{
    uint64_t holding = 0;

    FOR_LANES (lane, mask)
        holding |= (conditions[lane] & 1) << lane;
    return holding;
}

static void run_op(struct machine *machine, struct wavefront *wavefront,
                   const struct code_op *op, uint64_t mask)
{
#define SLOT(slot) machine_slot(machine, wavefront, slot)
    if (op->action < CODE_ID) {
        compute(op, mask, SLOT(op->outputs[0]), SLOT(op->inputs[0]),
                SLOT(op->inputs[1]), SLOT(op->inputs[2]));
    } else if (op->action == CODE_ID) {
        uint64_t *ids = SLOT(op->outputs[0]);

        FOR_LANES (lane, mask)
            ids[lane] = (uint32_t)find_id(
                machine, wavefront->first_item + (uint32_t)lane, op->detail,
                SLOT(op->inputs[0])[lane]);
    } else if (op->class == WORK_IMAGE || op->action == CODE_IMAGE_FIGURE) {
        images_access(machine, wavefront, op, mask);
    } else {
        access_memory(
            machine, wavefront, op,
            op->is_guarded
                ? lanes_that_hold(SLOT(op->inputs[op->input_count - 1]), mask)
                : mask);
    }
    meter_op(machine->meter, wavefront, op, mask);
}

static void follow(struct machine *machine, struct wavefront *wavefront,
                   const struct code_edge *edge, uint64_t mask)
{
    static const struct code_op move = {.bits = 64, .input_bits = 64};

    if (!mask)
        return;
    for (guint i = 0; i < edge->copies->len; i++) {
        struct code_copy copy =
            g_array_index(edge->copies, struct code_copy, i);

        if (copy.to != copy.from)
            compute(&move, mask, SLOT(copy.to), SLOT(copy.from), NULL, NULL);
    }
    meter_copies(machine->meter, wavefront, edge, mask);
    wavefront->pending[edge->block] |= mask;
    wavefront->earliest = MIN(wavefront->earliest, edge->block);
}

/* False if all of its lanes have ended or are at barriers. */
static bool find_block(const struct code *code, struct wavefront *wavefront)
{
    for (;; wavefront->earliest++) {
        if (wavefront->earliest == code->blocks->len) {
            if (!wavefront->has_stepped_aside)
                return false;
            wavefront->has_stepped_aside = false;
            wavefront->earliest = 0;
        }
        if (wavefront->pending[wavefront->earliest])
            return true;
    }
}

static void leave_block(struct machine *machine, struct wavefront *wavefront,
                        uint64_t mask, uint64_t taken)
{
    uint32_t index = wavefront->earliest;
    const struct code_block *block = CODE_AT(machine->code, block, index);

    follow(machine, wavefront, &block->edges[0], taken);
    follow(machine, wavefront, &block->edges[1], mask & ~taken);
    if (wavefront->is_waiting && wavefront->pending[wavefront->earliest]) {
        wavefront->is_waiting = false;
        wavefront->has_stepped_aside = true;
        wavefront->earliest = index + 1;
    }
}

/* Returns the block, or TRACE_NONE if there was none to run. */
static uint32_t run_block(struct machine *machine, struct wavefront *wavefront)
{
    const struct code *code = machine->code;
    const struct code_block *block;
    uint64_t mask, taken;
    uint32_t index;

    if (!find_block(code, wavefront))
        return TRACE_NONE;
    index = wavefront->earliest;
    block = CODE_AT(code, block, index);
    mask = wavefront->pending[index];
    wavefront->pending[index] = 0;
    for (guint i = 0; i < block->ops->len; i++)
        run_op(machine, wavefront, CODE_AT(block, op, i), mask);
    machine->effort += (block->ops->len + 1) *
                       (uint64_t)(OP_EFFORT + __builtin_popcountll(mask));
    taken = block->exit == CODE_BRANCH
                ? lanes_that_hold(SLOT(block->condition), mask)
                : mask;
    meter_exit(machine->meter, wavefront, block, mask, taken);
    if (block->exit == CODE_BARRIER) {
        wavefront->parked[wavefront->parked_count].block = index;
        wavefront->parked[wavefront->parked_count++].mask = mask;
    } else if (block->exit != CODE_RETURN) {
        leave_block(machine, wavefront, mask, taken);
    }
    return index;
#undef SLOT
}

static uint64_t mix(uint64_t hash, const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ words[i] ^ hash >> 29) * UINT64_C(0x9e3779b97f4a7c15);
    return hash;
}

static uint64_t hash_state(const struct machine *machine)
{
    const struct code *code = machine->code;
    uint64_t hash = machine->memory_changes;

    for (uint32_t i = 0; i < machine->wavefront_count; i++) {
        hash = mix(hash, machine->wavefronts[i].pending, code->blocks->len);
        hash = mix(hash, (uint64_t *)machine->wavefronts[i].slots,
                   (size_t)(code->slots - code->shared_slots) * LANES);
    }
    return hash;
}

/* A group that comes back to a state that it was in will do so for ever. */
static void watch_for_spin(struct machine *machine, uint64_t round,
                           uint64_t effort, uint64_t *watched, uint32_t block)
{
    uint32_t place = CODE_AT(machine->code, block, block)->place;
    uint64_t turn = round % ROUNDS_BETWEEN_WATCHES;

    if (effort > machine->effort_limit)
        machine_report(machine, WORK_SPIN, place,
                       "a work-group was still running after %" PRIu64
                       " operations, which is the profiler's limit",
                       machine->effort_limit);
    if (round < ROUNDS_BETWEEN_WATCHES || turn > WATCHED_ROUNDS)
        return;
    if (turn == 0)
        *watched = hash_state(machine);
    else if (*watched == hash_state(machine))
        machine_report(machine, WORK_SPIN, place,
                       "a work-group spins; it never ends, or waits for a "
                       "later group or for the host");
}

static void start_group(struct machine *machine, uint64_t group)
{
    for (int i = 0; i < 3; i++) {
        machine->group_id[i] = group % machine->group_counts[i];
        group /= machine->group_counts[i];
    }
    for (uint32_t item = 0; item < machine->group_size; item++) {
        struct wavefront *wavefront = &machine->wavefronts[item / LANES];
        bool is_present = true;

        /* The last groups may be smaller than the others. */
        for (unsigned i = 0; i < 3; i++)
            is_present &=
                machine->group_id[i] * machine->shape.group[i] +
                    machine->local_ids[item / LANES * 3 + i][item % LANES] <
                machine->shape.global[i];
        wavefront->pending[0] |= (uint64_t)is_present << item % LANES;
        wavefront->present = wavefront->pending[0];
        wavefront->earliest = 0;
        wavefront->contested_address = 0;
        wavefront->is_waiting = false;
    }
    barriers_start_group(machine);
    meter_start_group(machine->meter);
}

struct tally *machine_run(struct machine *machine, uint64_t group)
{
    uint64_t effort_before = machine->effort, watched = 0;

    start_group(machine, group);
    for (uint64_t round = 0; !machine->has_stopped; round++) {
        uint32_t block = TRACE_NONE;

        for (uint32_t i = 0; i < machine->wavefront_count; i++) {
            uint32_t ran = run_block(machine, &machine->wavefronts[i]);

            block = MIN(block, ran);
        }
        if (block != TRACE_NONE)
            watch_for_spin(machine, round, machine->effort - effort_before,
                           &watched, block);
        else if (!barriers_release(machine) && !machine->has_stopped)
            return meter_end_group(machine->meter);
    }
    return NULL;
}
