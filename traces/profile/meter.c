/* Each warp has a clock, and issues its ops in order. The time for which it
 * waits is put down to the class of the op that it waits for. */
#include "traces/profile/meter.h"

#include "traces/profile/streams.h"

#include <CL/cl.h>

#define WARPS (LANES / WORK_LANES) /* in a wavefront */
#define ROUTINE_SLOTS 16
#define WORD_BYTES 4
#define TAGS_PER_PASS 4
/* Other widths are measured on one request in this many; a prime, so that it
 * does not fall in step with a loop. */
#define WIDTH_SAMPLING 13

struct result {
    uint64_t ready;
    enum work_class cause;
};

struct warp {
    uint64_t now;
    uint64_t ops[WORK_CLASSES], stalls[WORK_CLASSES]; /* within the phase */
    struct result *results;                           /* by slot */
    struct result access;                             /* of the current op */
    /* Of the fetches since it last waited for one, the stream that is likeliest
     * to miss a cache. */
    uint32_t fetched_stream;
    unsigned fetched_pages;
};

struct meter {
    const struct machine *machine;
    struct streams *streams;
    struct tally *tally;
    struct warp *warps;
    uint32_t warp_count;
    uint64_t phase_start, requests;
    double figures[WORK_FIGURES]; /* of the current phase */
};

#define FOR_WARPS(warp, half, wavefront, mask)                                 \
    for (unsigned half = 0; half < WARPS; half++)                              \
        for (struct warp *warp =                                               \
                 &meter->warps[(wavefront)->first_item / WORK_LANES + half];   \
             warp && (uint32_t)((mask) >> half * WORK_LANES); warp = NULL)

struct meter *meter_new(const struct machine *machine)
{
    struct meter *meter = g_new0(struct meter, 1);

    meter->machine = machine;
    meter->streams = streams_new(machine);
    meter->warp_count = (machine->group_size + WORK_LANES - 1) / WORK_LANES;
    meter->warps = g_new0(struct warp, meter->warp_count + 1);
    for (uint32_t i = 0; i < meter->warp_count; i++)
        meter->warps[i].results = g_new0(struct result, machine->code->slots);
    return meter;
}

void meter_free(struct meter *meter)
{
    if (!meter)
        return;
    for (uint32_t i = 0; i < meter->warp_count; i++)
        g_free(meter->warps[i].results);
    streams_free(meter->streams);
    g_free(meter->warps);
    g_free(meter->tally);
    g_free(meter);
}

struct streams *meter_streams(const struct meter *meter)
{
    return meter->streams;
}

void meter_start_group(struct meter *meter)
{
    const struct code *code = meter->machine->code;
    size_t phases = code->barriers->len + 1;
    struct tally *tally = g_malloc0(
        sizeof *tally + phases * sizeof *tally->phases +
        (size_t)code->objects->len * WORK_DIRECTIONS * sizeof *tally->streams);

    tally->phases = (struct trace_phase *)(tally + 1);
    tally->streams = (struct trace_stream *)(tally->phases + phases);
    meter->tally = tally;
    streams_start_group(meter->streams, tally->streams);
}

static void await(struct meter *meter, struct warp *warp, struct result result)
{
    uint64_t stall = result.ready - MIN(result.ready, warp->now);

    warp->stalls[result.cause] += stall;
    warp->now += stall;
    if (result.cause == WORK_FETCH && stall > 0) {
        double *sums = meter->tally->streams[warp->fetched_stream].figures;

        sums[WORK_WAITS] += (double)stall / (code_latency(WORK_FETCH) - 1);
        sums[WORK_WAIT_PAGES] += warp->fetched_pages;
        warp->fetched_pages = 0;
    }
}

static void issue(struct warp *warp, enum work_class class, unsigned slots)
{
    warp->ops[class] += slots;
    warp->now += class < WORK_FIRST_ROUTINE ? slots : ROUTINE_SLOTS;
}

/* A routine skips its work for operands that fit 32 bits. */
static enum work_class class_of(const struct meter *meter,
                                const struct wavefront *wavefront,
                                const struct code_op *op, uint64_t mask)
{
    uint64_t bits = 0;

    if (op->class != WORK_QUOTIENT_64)
        return op->class;
    FOR_LANES (lane, mask)
        bits |= machine_slot(meter->machine, wavefront, op->inputs[0])[lane] |
                machine_slot(meter->machine, wavefront, op->inputs[1])[lane];
    return bits >> 32 ? WORK_QUOTIENT_64 : WORK_QUOTIENT;
}

void meter_op(struct meter *meter, const struct wavefront *wavefront,
              const struct code_op *op, uint64_t mask)
{
    enum work_class class = class_of(meter, wavefront, op, mask);

    FOR_WARPS (warp, half, wavefront, mask) {
        struct result result = {0};

        for (unsigned i = 0; i < op->input_count; i++)
            if (warp->results[op->inputs[i]].ready > result.ready)
                result = warp->results[op->inputs[i]];
        if (op->slots > 0) {
            await(meter, warp, result);
            result = code_accesses_memory(op)
                         ? warp->access
                         : (struct result){
                               code_latency(class) * (op->depth + 1U), class};
            /* With all its lanes off, it still takes a pass. */
            if (code_accesses_memory(op) && result.ready == 0)
                meter->figures[op->space == CODE_LOCAL ? WORK_LOCAL_PASSES
                                                       : WORK_CACHE_PASSES] +=
                    class != WORK_CONSTANT;
            meter->figures[WORK_TEXELS] += op->action == CODE_IMAGE_FIGURE;
            warp->access.ready = 0;
            result.ready += warp->now;
            issue(warp, class, op->slots);
            if (code_has_branches(op))
                await(meter, warp, result);
        }
        for (unsigned i = 0; i < op->output_count; i++)
            warp->results[op->outputs[i]] = result;
    }
}

void meter_copies(struct meter *meter, const struct wavefront *wavefront,
                  const struct code_edge *edge, uint64_t mask)
{
    FOR_WARPS (warp, half, wavefront, mask) {
        for (guint i = 0; i < edge->copies->len; i++) {
            struct code_copy copy =
                g_array_index(edge->copies, struct code_copy, i);

            warp->results[copy.to] = warp->results[copy.from];
            /* Other copies cost nothing, since both ends get one register. */
            if (copy.from < meter->machine->code->values->len)
                issue(warp, WORK_INT, 1);
        }
    }
}

static void count_lanes(struct tally *tally, const struct code_block *block,
                        uint64_t mask)
{
    double ops = block->ops->len + 1;

    tally->active_lanes += ops * __builtin_popcountll(mask);
    for (unsigned i = 0; i < WORK_WIDTHS; i++)
        for (unsigned first = 0; first < LANES; first += WORK_WIDTH(i))
            if (mask >> first & code_mask(WORK_WIDTH(i)))
                tally->widths[i][WORK_ACTIVE] += ops * WORK_WIDTH(i);
}

void meter_exit(struct meter *meter, const struct wavefront *wavefront,
                const struct code_block *block, uint64_t mask, uint64_t taken)
{
    count_lanes(meter->tally, block, mask);
    FOR_WARPS (warp, half, wavefront, mask) {
        bool splits = (uint32_t)(taken >> half * WORK_LANES) &&
                      (uint32_t)((mask & ~taken) >> half * WORK_LANES);

        issue(warp, WORK_INT,
              block->extra_slots + (block->exit == CODE_BARRIER));
        meter->figures[WORK_OPERANDS] += block->operands;
        if (block->exit != CODE_BRANCH)
            continue;
        await(meter, warp, warp->results[block->condition]);
        await(meter, warp,
              (struct result){warp->results[block->condition].ready +
                                  CODE_CONDITION_CYCLES,
                              WORK_BRANCH});
        /* The lanes that part take a second branch to meet again. */
        for (unsigned i = 0; i <= splits; i++) {
            issue(warp, WORK_BRANCH, 1);
            await(meter, warp,
                  (struct result){warp->now - 1 + code_latency(WORK_BRANCH),
                                  WORK_BRANCH});
        }
    }
}

static void end_phase(struct meter *meter, struct trace_phase *phase)
{
    const struct warp *slowest = meter->warps;

    for (uint32_t i = 1; i < meter->warp_count; i++)
        slowest =
            meter->warps[i].now > slowest->now ? &meter->warps[i] : slowest;
    for (enum work_class i = 0; i < WORK_CLASSES; i++) {
        phase->chain[i] +=
            (double)slowest->stalls[i] /
            (code_latency(i) - (i < WORK_FIRST_ROUTINE ? 1 : ROUTINE_SLOTS));
        phase->figures[WORK_SLOWEST_OPS] += (double)slowest->ops[i];
    }
    for (uint32_t i = 0; i < meter->warp_count; i++) {
        struct warp *warp = &meter->warps[i];

        for (int j = 0; j < WORK_CLASSES; j++) {
            phase->ops[j] += (double)warp->ops[j];
            warp->ops[j] = warp->stalls[j] = 0;
        }
        meter->figures[WORK_IDLE] +=
            (double)(slowest->now - warp->now) /
            (double)MAX(1, slowest->now - meter->phase_start);
        meter->tally->work += (double)(warp->now - meter->phase_start);
    }
    for (int i = 0; i < WORK_FIGURES; i++)
        phase->figures[i] += meter->figures[i];
    memset(meter->figures, 0, sizeof meter->figures);
    phase->repeat++;
    meter->tally->duration += (double)(slowest->now - meter->phase_start);
    meter->phase_start = slowest->now;
}

void meter_barrier(struct meter *meter, uint32_t barrier)
{
    end_phase(meter, &meter->tally->phases[barrier]);
    /* Results that were nearly ready come in while a warp waits. */
    meter->phase_start += code_latency(WORK_BRANCH);
    for (uint32_t i = 0; i < meter->warp_count; i++)
        meter->warps[i].now = meter->phase_start;
}

struct tally *meter_end_group(struct meter *meter)
{
    meter_barrier(meter, meter->machine->code->barriers->len);
    streams_end_group(meter->streams);
    return g_steal_pointer(&meter->tally);
}

static const struct machine_object *object_of(const struct meter *meter,
                                              const struct request *request)
{
    uint64_t address = request->addresses[__builtin_ctzll(request->mask)];

    return &meter->machine->objects[address >> CODE_OBJECT_SHIFT];
}

static void note_fetch(const struct meter *meter, struct warp *warp,
                       struct streams_outcome outcome)
{
    if (warp->fetched_pages > 0 && outcome.stream != warp->fetched_stream) {
        if (streams_extent_bytes(meter->streams, outcome.stream) * 2 <
            streams_extent_bytes(meter->streams, warp->fetched_stream))
            return;
        if (streams_extent_bytes(meter->streams, outcome.stream) >
            streams_extent_bytes(meter->streams, warp->fetched_stream) * 2)
            warp->fetched_pages = 0;
    }
    warp->fetched_stream = outcome.stream;
    warp->fetched_pages += outcome.late_pages;
}

/* Four channels take twice as long as one. */
static unsigned texel_passes(const struct meter *meter,
                             const struct request *request)
{
    const struct machine *machine = meter->machine;
    uint32_t order =
        machine->args[object_of(meter, request)->arg].image.channel_order;

    return order >= CL_RGBA && order <= CL_ARGB ? 2 : 1;
}

static void access_cache(struct meter *meter, struct warp *warp,
                         const struct request *request)
{
    const struct code_op *op = request->op;
    struct request_line lines[LANES];
    unsigned count = banks_list_lines(request, lines);
    uint64_t start = MAX(warp->now, warp->results[op->inputs[0]].ready);
    struct streams_outcome outcome =
        streams_touch(meter->streams, request, lines, count, start);

    if (op->action == CODE_WRITE_IMAGE)
        meter->figures[WORK_PIXEL_BYTES] += request->bytes;
    else if (op->class == WORK_IMAGE)
        meter->figures[WORK_TEXELS] += texel_passes(meter, request);
    else
        meter->figures[WORK_CACHE_PASSES] +=
            MAX(banks_passes(request, false).count,
                (count + TAGS_PER_PASS - 1) / TAGS_PER_PASS);
    if (op->output_count > 0 &&
        outcome.stream / WORK_DIRECTIONS != CODE_PRIVATE_OBJECT &&
        outcome.arrival > start + warp->access.ready) {
        warp->access = (struct result){
            MIN(outcome.arrival - start, code_latency(WORK_FETCH)), WORK_FETCH};
        note_fetch(meter, warp, outcome);
    }
}

/* What all lanes share comes as an operand, with no pass. */
static void access_constant(struct meter *meter, const struct request *request)
{
    unsigned addresses = banks_count_places(request, 1);

    if (addresses == 1)
        return;
    meter->figures[WORK_CONSTANT_PASSES] += addresses;
    meter->figures[WORK_CONSTANT_BLOCKS] +=
        banks_count_places(request, WORK_BLOCK_BYTES);
}

static void access_local(struct meter *meter, const struct request *request)
{
    struct banks_passes passes = banks_passes(request, true);

    meter->figures[WORK_LOCAL_BYTES] +=
        (double)request->bytes * __builtin_popcountll(request->mask);
    meter->figures[WORK_LOCAL_PASSES] += passes.count;
    meter->figures[WORK_CONFLICTS] += passes.count - passes.least;
}

/* The work-items' copies of a private word lie side by side in one line, and
 * go through the caches like global memory. */
static void access_private(struct meter *meter, struct warp *warp,
                           struct request request)
{
    uint64_t start = CODE_POINTER(CODE_PRIVATE_OBJECT), addresses[WORK_LANES];
    uint64_t warp_bytes =
        WORK_LANES * meter->machine->objects[CODE_PRIVATE_OBJECT].bytes;
    const uint64_t *given = request.addresses;
    unsigned words = (request.bytes + WORD_BYTES - 1) / WORD_BYTES;

    request.addresses = addresses;
    request.bytes = MIN(request.bytes, WORD_BYTES);
    FOR_LANES (lane, request.mask)
        if (given[lane] >> CODE_OBJECT_SHIFT != CODE_PRIVATE_OBJECT)
            return;
    for (unsigned i = 0; i < words; i++) {
        FOR_LANES (lane, request.mask)
            addresses[lane] =
                start + (uint64_t)(warp - meter->warps) * warp_bytes +
                ((given[lane] - start) / WORD_BYTES + i) * WORK_LINE_BYTES +
                lane * WORD_BYTES;
        access_cache(meter, warp, &request);
    }
}

static void compare_widths(struct meter *meter, struct request request)
{
    enum code_space space = object_of(meter, &request)->space;
    uint64_t mask = request.mask;
    struct request_line lines[LANES];

    for (unsigned i = 0; i < WORK_WIDTHS; i++) {
        for (unsigned first = 0; first < LANES; first += WORK_WIDTH(i)) {
            request.mask = mask & code_mask(WORK_WIDTH(i)) << first;
            if (request.mask && space == CODE_LOCAL)
                meter->tally->widths[i][WORK_PASSES] +=
                    banks_passes(&request, true).count;
            else if (request.mask && space == CODE_GLOBAL)
                meter->tally->widths[i][WORK_REQUESTS] +=
                    banks_list_lines(&request, lines);
        }
    }
}

void meter_access(struct meter *meter, const struct wavefront *wavefront,
                  const struct code_op *op, uint64_t mask,
                  const uint64_t *addresses, unsigned bytes)
{
    enum work_class class = op->class == WORK_ATOMIC && op->space == CODE_LOCAL
                                ? WORK_LOCAL
                                : op->class;

    if (mask && meter->requests++ % WIDTH_SAMPLING == 0)
        compare_widths(meter, (struct request){op, addresses, mask, bytes});
    FOR_WARPS (warp, half, wavefront, op->slots > 0 ? mask : 0) {
        struct request request = {op, addresses + half * WORK_LANES,
                                  (uint32_t)(mask >> half * WORK_LANES), bytes};

        warp->access = (struct result){code_latency(class), class};
        switch (object_of(meter, &request)->space) {
        case CODE_GLOBAL:
            meter->figures[WORK_GLOBAL_BYTES] +=
                (double)bytes * __builtin_popcountll(request.mask);
            access_cache(meter, warp, &request);
            break;
        case CODE_LOCAL:
            access_local(meter, &request);
            break;
        case CODE_CONSTANT:
            access_constant(meter, &request);
            break;
        case CODE_PRIVATE:
            access_private(meter, warp, request);
            break;
        }
    }
}
