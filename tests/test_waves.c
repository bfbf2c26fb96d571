/* The dispatcher, which merges units and skips waves, against one that follows
 * every work-group, a microsecond at a time. */
#include "tests/support.h"

enum {
    MIXES = 200,
    KERNELS = 5,
    UNITS = 4,
    SLOTS = 8,
    ITEMS = 1024,
    LOCAL_KIB = 64
};

struct kernel {
    int groups, items, local_kib, group_us, arrival_us;
    int start_us, end_us;
};

struct slot {
    const struct kernel *kernel;
    int end_us;
};

static int room_of(const struct slot *slots, const struct kernel *kernel,
                   int now_us)
{
    int groups = SLOTS, items = ITEMS, local_kib = LOCAL_KIB;

    for (int i = 0; i < SLOTS; i++) {
        if (slots[i].end_us > now_us) {
            groups--;
            items -= slots[i].kernel->items;
            local_kib -= slots[i].kernel->local_kib;
        }
    }
    return MIN(groups,
               MIN(items / kernel->items, local_kib / kernel->local_kib));
}

static bool place_one(struct slot units[][SLOTS], struct kernel *kernel,
                      int now_us)
{
    struct slot *best = units[0];

    for (int i = 1; i < UNITS; i++)
        if (room_of(units[i], kernel, now_us) > room_of(best, kernel, now_us))
            best = units[i];
    if (room_of(best, kernel, now_us) == 0)
        return false;
    while (best->end_us > now_us)
        best++;
    *best = (struct slot){kernel, now_us + kernel->group_us};
    if (kernel->end_us == 0)
        kernel->start_us = now_us;
    kernel->end_us = best->end_us;
    return true;
}

static void run_group_by_group(struct kernel *kernels)
{
    struct slot units[UNITS][SLOTS] = {{{NULL, 0}}};
    struct kernel *head = kernels;

    for (int now_us = 0; head < kernels + KERNELS; now_us++)
        while (head < kernels + KERNELS && head->arrival_us <= now_us &&
               place_one(units, head, now_us))
            head += --head->groups == 0;
}

/* With unlike groups, the result depends on which of several equally roomy
 * units takes one. So the groups of a mix are alike, or else fill all units
 * evenly. */
static const char *make_mix(guint32 seed, struct kernel *kernels)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new("queue q out-of-order\n");
    bool is_alike = seed % 2;

    for (int i = 0; i < KERNELS; i++) {
        int gap_us = g_rand_int_range(random, 0, 20);
        int groups =
            g_rand_int_range(random, 1, g_rand_boolean(random) ? 6 : 300);
        struct kernel *kernel = &kernels[i];

        *kernel = (struct kernel){
            .groups = is_alike ? groups : UNITS * groups,
            .items = 32 * g_rand_int_range(random, 1, 12),
            .local_kib = g_rand_int_range(random, 1, 24),
            .group_us = g_rand_int_range(random, 1, groups < 6 ? 200 : 12),
            .arrival_us = gap_us + (i ? kernel[-1].arrival_us : 0)};
        if (is_alike) {
            kernel->items = kernels->items;
            kernel->local_kib = kernels->local_kib;
        }
        g_string_append_printf(
            text,
            "kernel k%d groups=%d group-size=%d local=%dKiB group-time=%dus\n"
            "think %dus\nlaunch q k%d\n",
            i, kernel->groups, kernel->items, kernel->local_kib,
            kernel->group_us, gap_us, i);
    }
    return format("%s", text->str);
}

TEST(skipping_waves_gives_the_dates_of_following_every_group)
{
    for (guint32 seed = 0; seed < MIXES; seed++) {
        struct kernel kernels[KERNELS];
        const struct run *run = simulate(PLAIN, make_mix(seed, kernels));

        run_group_by_group(kernels);
        for (int i = 0; i < KERNELS; i++) {
            assert_int_equal(run->timeline->calls[i].start_ns,
                             kernels[i].start_us * US);
            assert_int_equal(run->timeline->calls[i].end_ns,
                             kernels[i].end_us * US);
        }
    }
}

void test_waves(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            skipping_waves_gives_the_dates_of_following_every_group),
    };

    RUN_TESTS(tally, tests);
}
