/* The checker's parts against brute force. */
#include "analysis/check/check.h"
#include "analysis/check/dependencies.h"
#include "analysis/check/precedence.h"
#include "tests/random_programs.h"

/* Asks each command about every `stride`th other. */
static void compare_order(const struct oracle *oracle,
                          const struct order *order, uint32_t stride)
{
    const struct trace *trace = oracle->trace;
    g_autoptr(Precedence) precedence =
        precedence_new(trace, order, (struct precedence_options){0});
    struct precedence_step step;

    while (precedence_next(precedence, &step))
        for (uint32_t i = step.call % stride;
             TRACE_AT(trace, call, step.call)->op < TRACE_FLUSH &&
             i < trace->calls->len;
             i += stride)
            if (trace_is_command(TRACE_AT(trace, call, i)->op))
                assert_int_equal(precedence_is_before(precedence, i),
                                 oracle_is_before(oracle, i, step.call));
}

/* Every pair that it reports races, and it reports some if any does. */
static bool compare_races(const struct oracle *oracle,
                          const struct findings *findings)
{
    bool races = false, finds = false;

    for (uint32_t i = 0; i < oracle->trace->calls->len; i++)
        for (uint32_t j = 0; j < i; j++)
            races |= oracle_is_race(oracle, i, j);
    for (guint i = 0; i < findings->all->len; i++) {
        const struct finding *finding = findings->all->pdata[i];

        if (g_str_equal(finding->kind, "race")) {
            assert_true(
                oracle_is_race(oracle, finding->calls[0], finding->calls[1]));
            finds = true;
        }
    }
    assert_int_equal(finds, races);
    return races;
}

/* The edges, followed as far as they go, join every ordered conflict. */
static void compare_dependencies(const struct oracle *oracle,
                                 const struct order *order)
{
    uint32_t count = oracle->trace->calls->len;
    g_autoptr(Order) data = dependencies_new(oracle->trace, order, NULL);

    for (uint32_t to = 0; to < count; to++) {
        uint32_t reached[RANDOM_MAX_CALLS] = {to}, length = 1;
        bool is_reached[RANDOM_MAX_CALLS] = {false};

        for (uint32_t i = 0; i < length; i++)
            for (uint32_t j = data->firsts[reached[i]];
                 j < data->firsts[reached[i] + 1]; j++)
                if (!is_reached[data->edges[j].from])
                    is_reached[reached[length++] = data->edges[j].from] = true;
        assert_false(is_reached[to]);
        for (uint32_t from = 0; from < count; from++)
            assert_true(is_reached[from] ||
                        !oracle_conflict(oracle, from, to) ||
                        !oracle_is_before(oracle, from, to));
    }
}

TEST(random_programs_agree_with_brute_force)
{
    static struct oracle oracle;
    int racy = 0, hanging = 0, seeds = 1500;

    for (int seed = 0; seed < seeds; seed++, support_release()) {
        const struct trace *trace = random_program(
            (guint32)seed,
            (struct random_style){seed % 10 ? 4 + seed % 20 : 250, 1,
                                  seed % 3 == 0});
        g_autoptr(Order) order = order_new(trace);
        g_autoptr(Findings) findings =
            check_all(&(struct check){trace, .order = order});
        bool finds_hang = false;

        oracle_init(&oracle, trace);
        for (guint i = 0; i < findings->all->len; i++)
            finds_hang |=
                strstr(((struct finding *)findings->all->pdata[i])->message,
                       "cannot happen until") != NULL;
        assert_int_equal(finds_hang, oracle_hangs(&oracle));
        hanging += finds_hang;
        if (finds_hang)
            continue;
        compare_order(&oracle, order, 1);
        compare_dependencies(&oracle, order);
        racy += compare_races(&oracle, findings);
    }
    assert_in_range(racy, seeds / 5, seeds * 4 / 5);
    assert_in_range(hanging, 10, seeds / 5);
}

/* Many unordered streams make many chains, and so clocks of several levels. */
static const struct trace *wide_program(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text =
        g_string_new("cpsim-trace 1\nqueue q0 out-of-order\nqueue q1 "
                     "out-of-order\nbuffer a size=64\ne = marker q0\n");
    int listed = g_rand_int_range(random, 1, 50);

    for (int i = 1; i < RANDOM_MAX_CALLS; i++) {
        bool is_marker = g_rand_int_range(random, 0, 40) == 0;

        g_string_append_printf(text,
                               is_marker ? "e = marker q%d" : "e = fill q%d a",
                               g_rand_int_range(random, 0, 2));
        for (int j = 0; !is_marker && g_rand_int_range(random, 0, 60) < listed;
             j++)
            g_string_append_printf(text, "%se~%d", j ? "," : " after=",
                                   g_rand_int_range(random, 1, i + 1));
        g_string_append_c(text, '\n');
    }
    write_file("wide.trace", text->str);
    return read_trace("wide.trace");
}

TEST(wide_programs_agree_with_brute_force)
{
    static struct oracle oracle;

    for (guint32 seed = 0; seed < 60; seed++, support_release()) {
        const struct trace *trace = wide_program(seed);
        g_autoptr(Order) order = order_new(trace);

        oracle_init(&oracle, trace);
        /* Many questions make it give up deferring. */
        compare_order(&oracle, order, 1);
        compare_order(&oracle, order, 7);
        compare_order(&oracle, order, 31);
    }
}

void test_check_at_random(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_programs_agree_with_brute_force),
        cmocka_unit_test(wide_programs_agree_with_brute_force),
    };

    RUN_TESTS(tally, tests);
}
