/* The rules follow the experiments "local", "l1" and "local-atomics" of
 * cpsim-calibrate. */
#include "traces/profile/banks.h"

#define BANKS 32
#define BANK_BYTES 4

static bool is_uniform(const struct request *request)
{
    uint64_t first = request->addresses[__builtin_ctzll(request->mask)];

    FOR_LANES (lane, request->mask)
        if (request->addresses[lane] != first)
            return false;
    return true;
}

/* Compilers make one atomic of those that a warp aims at a single address. */
static bool takes_turns(const struct request *request)
{
    const struct code_op *op = request->op;

    return op->action == CODE_ATOMIC &&
           (op->detail == CODE_ATOMIC_COMPARE ||
            op->detail == CODE_ATOMIC_EXCHANGE || !is_uniform(request));
}

/* An access of several words is aligned, so its first bank stands for all. */
static unsigned count_passes(const struct request *request, uint64_t mask,
                             bool shares_words)
{
    uint64_t words[BANKS][LANES];
    uint8_t depths[BANKS] = {0};
    unsigned passes = 0;

    FOR_LANES (lane, mask) {
        uint64_t word = request->addresses[lane] / BANK_BYTES;
        unsigned bank = word % BANKS, row = shares_words ? 0 : depths[bank];

        while (row < depths[bank] && words[bank][row] != word)
            row++;
        words[bank][row] = word;
        depths[bank] = (uint8_t)MAX(depths[bank], row + 1);
        passes = MAX(passes, depths[bank]);
    }
    return passes;
}

static bool is_paired(const struct request *request, unsigned distance)
{
    FOR_LANES (lane, request->mask)
        if ((request->mask >> (lane ^ distance) & 1) &&
            request->addresses[lane] != request->addresses[lane ^ distance])
            return false;
    return true;
}

struct banks_passes banks_passes(const struct request *request, bool is_local)
{
    const struct code_op *op = request->op;
    bool shares_words = !is_local || op->only_counts || !takes_turns(request);
    unsigned width = WORK_ROW_BYTES / CLAMP(request->bytes, BANK_BYTES, 16);
    unsigned rounds =
        op->action == CODE_ATOMIC && op->detail == CODE_ATOMIC_COMPARE ? 2 : 1;
    struct banks_passes passes = {0};

    /* Wide accesses go a half or a quarter of a warp at a time, but a load
     * serves two lanes at once if they all pair up. */
    if (width < BANKS && is_local && op->action == CODE_LOAD &&
        (is_paired(request, 1) || is_paired(request, 2)))
        width *= 2;
    for (unsigned first = 0; first < LANES; first += width) {
        uint64_t mask = request->mask & code_mask(width) << first;

        if (mask) {
            passes.count += rounds * count_passes(request, mask, shares_words);
            passes.least += rounds;
        }
    }
    return passes;
}

/* How many lanes, up to and including this one, have its address. */
static unsigned count_same(const struct request *request, uint64_t last,
                           unsigned bytes)
{
    unsigned count = 0;

    FOR_LANES (lane, request->mask & code_mask((unsigned)last + 1))
        count += (request->addresses[lane] ^ request->addresses[last]) < bytes;
    return count;
}

unsigned banks_turns(const struct request *request, uint64_t line)
{
    unsigned depths[WORK_LINE_BYTES / BANK_BYTES] = {0};
    unsigned turns[WORK_LINE_BYTES / WORK_SECTOR_BYTES] = {0};
    unsigned total = 0;

    if (!takes_turns(request))
        return 0;
    FOR_LANES (lane, request->mask) {
        uint64_t address = request->addresses[lane];
        uint64_t byte = address % WORK_LINE_BYTES;
        unsigned *most = &turns[byte / WORK_SECTOR_BYTES];

        if (address / WORK_LINE_BYTES == line &&
            ++depths[byte / BANK_BYTES] > *most)
            total += (*most)++ > 0;
    }
    return total;
}

unsigned banks_count_places(const struct request *request, unsigned bytes)
{
    unsigned count = 0;

    if (is_uniform(request))
        return 1;
    FOR_LANES (lane, request->mask)
        count += count_same(request, lane, bytes) == 1;
    return count;
}

unsigned banks_list_lines(const struct request *request,
                          struct request_line lines[LANES])
{
    uint64_t bytes = code_mask(MIN(request->bytes, WORK_SECTOR_BYTES));
    /* By a line's low bits, the latest that has them, counting from 1. Most
     * searches end at once. */
    uint8_t latest[UINT8_MAX + 1] = {0};
    unsigned count = 0;

    FOR_LANES (lane, request->mask) {
        uint64_t address = request->addresses[lane];
        uint8_t *start = &latest[(uint8_t)(address / WORK_LINE_BYTES)];
        unsigned at = *start;

        while (at > 0 && lines[at - 1].number != address / WORK_LINE_BYTES)
            at--;
        if (at == 0) {
            lines[count] =
                (struct request_line){address / WORK_LINE_BYTES, {0}};
            at = *start = (uint8_t)++count;
        }
        lines[at - 1].bytes[address % WORK_LINE_BYTES / WORK_SECTOR_BYTES] |=
            (uint32_t)(bytes << address % WORK_SECTOR_BYTES);
    }
    return count;
}
