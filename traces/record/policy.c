/* Chooses the launches that get a snapshot, and keeps them within the budget.
 * docs/recording.md states these rules. */
#include "traces/record/capture.h"

/* Each kernel gets this many for each reason, and then ever fewer. */
#define UNTHINNED 128
#define CHEAP_BYTES (1 << 20)
#define MAX_COUNTED 250000
/* Each file that awaits its contents takes one of 65,530 mappings. */
#define MAX_FILES 20000

struct history {
    uint64_t wanted[POLICY_NONE];
    uint64_t bytes;
};

static struct {
    struct table kernels;
    struct table launches; /* counts, by shape and by shape with arguments */
} policy = {TABLE_OF(struct history), TABLE_OF(uint64_t)};

/* 1, 2, 3, 4, 6, 8, 12, 16, 24 and so on. */
static bool is_milestone(uint64_t count)
{
    return count >> __builtin_ctzll(count) <= 3;
}

/* Once the table is full, all that is not in it looks new. */
static uint64_t count_launch(uint64_t key)
{
    uint64_t *count = policy.launches.count < MAX_COUNTED
                          ? table_add(&policy.launches, key)
                          : table_find(&policy.launches, key);

    return count ? ++*count : 1;
}

enum policy_reason policy_judge(uint64_t identity,
                                const struct spool_launch *launch,
                                uint64_t args_hash)
{
    struct history *history = table_add(&policy.kernels, identity);
    uint64_t shape = identity, count;
    enum policy_reason reason = POLICY_NONE;

    if (!history)
        return POLICY_NONE;
    for (int i = 0; i < 3; i++)
        shape =
            inputs_hash_word(shape, launch->global[i] ^ launch->group[i] << 48 ^
                                        launch->offset[i] << 24);
    count = count_launch(shape);
    if (history->wanted[POLICY_NEW_ARGUMENTS] < UNTHINNED &&
        count_launch(inputs_hash_word(shape, args_hash)) == 1)
        reason = POLICY_NEW_ARGUMENTS;
    if (is_milestone(count))
        reason = count == 1 ? POLICY_NEW_SHAPE : POLICY_REPEAT;
    if (reason == POLICY_NONE)
        return reason;
    count = ++history->wanted[reason];
    return count <= UNTHINNED || is_milestone(count) ? reason : POLICY_NONE;
}

static bool charge(struct spool_budget *budget, uint64_t bytes,
                   uint64_t limit_bytes)
{
    uint64_t used = budget->used_bytes;

    do {
        if (bytes > limit_bytes || used > limit_bytes - bytes)
            return false;
    } while (!atomic_compare_exchange_weak(&budget->used_bytes, &used,
                                           used + bytes));
    return true;
}

/* Its small buffers are worth having even if a large one does not fit: they
 * tend to be the ones that steer a kernel. */
static uint32_t grant_first(struct spool_budget *budget, const uint64_t *sizes,
                            uint32_t count, uint64_t *bytes)
{
    uint32_t granted = 0;

    while (granted < count &&
           charge(budget, sizes[granted], budget->limit_bytes))
        *bytes += sizes[granted++];
    if (granted < count)
        budget->has_run_out = true;
    return granted;
}

uint32_t policy_grant(uint64_t identity, enum policy_reason reason,
                      const uint64_t *sizes, uint32_t count)
{
    struct spool_budget *budget = capture_settings()->budget;
    struct history *history;
    uint64_t bytes = 0;

    for (uint32_t i = 0; i < count; i++)
        bytes += sizes[i];
    if (reason == POLICY_NEW_ARGUMENTS && bytes > CHEAP_BYTES)
        return 0;
    capture_lock();
    history = table_find(&policy.kernels, identity);
    if (history->bytes == 0)
        count = grant_first(budget, sizes, count, &history->bytes);
    else if (budget->files < MAX_FILES &&
             history->bytes + bytes <= budget->limit_bytes / 4 &&
             charge(budget, bytes, budget->limit_bytes / 2))
        history->bytes += bytes;
    else
        count = 0;
    capture_unlock();
    budget->files += count;
    return count;
}
