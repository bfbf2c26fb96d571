/* Seeded random programs against an oracle that applies the specification's
 * rules pair by pair, and shares no code with the simulator. */
#include "tests/support.h"

enum {
    PROGRAMS = 400,
    STEPS = 48,
    QUEUES = 4, /* the odd ones are out of order */
    NEVER = INT32_MAX
};

enum kind {
    KERNEL,
    READ,
    MARKER,
    BARRIER,
    FINISH,
    WAIT,
    USER_EVENT,
    SET
};

struct step {
    enum kind kind;
    int queue, thread, think_ns, length_ns;
    bool blocks, has_list, is_listed[STEPS];
};

struct program {
    struct step steps[STEPS];
    int64_t called[STEPS], start[STEPS], end[STEPS], returned[STEPS];
};

static bool is_command(const struct step *step)
{
    return step->kind <= BARRIER;
}

static void choose_list(GRand *random, struct step *steps, int index)
{
    for (int tries = 0; index > 0 && tries < 2; tries++) {
        int other = g_rand_int_range(random, MAX(0, index - 8), index);

        if (is_command(&steps[other]) || steps[other].kind == USER_EVENT)
            steps[index].has_list = steps[index].is_listed[other] = true;
    }
}

static void choose_steps(GRand *random, struct step *steps)
{
    static const enum kind kinds[] = {KERNEL,  KERNEL, KERNEL, KERNEL, KERNEL,
                                      READ,    READ,   MARKER, MARKER, BARRIER,
                                      BARRIER, FINISH, WAIT};
    int threads = g_rand_int_range(random, 1, 4), unset = -1;

    for (int i = 0; i < STEPS; i++) {
        struct step *step = &steps[i];

        step->kind = kinds[g_rand_int_range(random, 0, G_N_ELEMENTS(kinds))];
        step->queue = g_rand_int_range(random, 0, QUEUES);
        step->thread = g_rand_int_range(random, 0, threads);
        step->think_ns =
            g_rand_boolean(random) ? g_rand_int_range(random, 0, 900) : 0;
        if (g_rand_int_range(random, 0, unset < 0 ? 20 : 3) == 0)
            step->kind = unset < 0 ? USER_EVENT : SET;
        if (step->kind == SET)
            step->is_listed[unset] = true;
        else if (step->kind == WAIT ||
                 (is_command(step) && g_rand_boolean(random)))
            choose_list(random, steps, i);
        if (step->kind == WAIT && !step->has_list)
            step->kind = FINISH;
        unset = step->kind == USER_EVENT ? i : step->kind == SET ? -1 : unset;
        step->length_ns =
            step->kind <= READ ? g_rand_int_range(random, 1, 9000) : 0;
        step->blocks =
            step->kind == FINISH || step->kind == WAIT ||
            (step->kind == READ && g_rand_int_range(random, 0, 3) == 0);
    }
}

static void print_step(GString *text, const struct step *step, int index)
{
    static const char *const words[] = {"launch",     "read",   "marker",
                                        "barrier",    "finish", "wait",
                                        "user-event", "set"};
    const char *separator = is_command(step) ? " after=" : " ";

    g_string_append_printf(text, "thread t%d\nthink %dns\ne%d = %s",
                           step->thread, step->think_ns, index,
                           words[step->kind]);
    if (step->kind <= FINISH)
        g_string_append_printf(text, " q%d", step->queue);
    if (step->kind == KERNEL)
        g_string_append_printf(text, " k time=%dns groups=%d", step->length_ns,
                               1 + index);
    if (step->kind == READ)
        g_string_append_printf(text, " x pinned bytes=%d%s",
                               10 * step->length_ns,
                               step->blocks ? " blocking" : "");
    for (int i = 0; i < index; i++) {
        if (step->is_listed[i]) {
            g_string_append_printf(text, "%se%d", separator, i);
            separator = ",";
        }
    }
    g_string_append_c(text, '\n');
}

static const char *make_program(guint32 seed, struct program *program)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text =
        g_string_new("buffer x size=1MB\nkernel k group-size=64\n");

    *program = (struct program){0};
    choose_steps(random, program->steps);
    for (int i = 0; i < QUEUES; i++)
        g_string_append_printf(text, "queue q%d%s\n", i,
                               i % 2 ? " out-of-order" : "");
    for (int i = 0; i < STEPS; i++)
        print_step(text, &program->steps[i], i);
    return format("%s", text->str);
}

/* Whether the first must be complete before the second can go on. */
static bool precedes(const struct program *program, int first, int second)
{
    const struct step *one = &program->steps[first],
                      *other = &program->steps[second];

    if (other->kind == USER_EVENT)
        return one->kind == SET && one->is_listed[second];
    if (other->kind != SET && other->is_listed[first])
        return true;
    if (first >= second || !is_command(one) || other->kind > FINISH ||
        one->queue != other->queue)
        return false;
    return one->queue % 2 == 0 || one->kind == BARRIER ||
           other->kind == FINISH || (other->kind >= MARKER && !other->has_list);
}

static int64_t call_date(const struct program *program, int index)
{
    const struct step *step = &program->steps[index];
    int64_t date = step->think_ns;

    for (int i = 0; i < index; i++) {
        const struct step *earlier = &program->steps[i];

        if (earlier->thread == step->thread)
            date = MAX(date, program->returned[i] + step->think_ns);
        if (step->is_listed[i] ||
            (step->kind <= FINISH && earlier->kind <= FINISH &&
             earlier->queue == step->queue))
            date = MAX(date, program->called[i]);
    }
    return date;
}

/* Every date begins at NEVER and falls, so whatever is in a cycle stays
 * there. */
static void run_oracle(struct program *program)
{
    for (int i = 0; i < STEPS; i++)
        program->called[i] = program->end[i] = program->returned[i] = NEVER;
    for (int round = 0; round < STEPS; round++) {
        for (int i = 0; i < STEPS; i++) {
            const struct step *step = &program->steps[i];
            int64_t date = program->called[i] =
                MIN(NEVER, call_date(program, i));
            bool is_set = step->kind != USER_EVENT;

            for (int j = 0; j < STEPS; j++) {
                if (precedes(program, j, i)) {
                    date = MAX(date, program->end[j]);
                    is_set = true;
                }
            }
            program->start[i] = is_set ? date : NEVER;
            program->end[i] = MIN(NEVER, program->start[i] + step->length_ns);
            program->returned[i] =
                step->blocks ? program->end[i] : program->called[i];
        }
    }
}

static bool hangs(const struct program *program)
{
    for (int i = 0; i < STEPS; i++)
        if (program->returned[i] == NEVER)
            return true;
    return false;
}

TEST(ideal_gives_the_oracles_dates_and_deadlocks)
{
    int hung = 0;

    for (guint32 seed = 0; seed < PROGRAMS; seed++) {
        struct program program;
        const struct run *run = try_simulate("ideal link.bandwidth=10GB/s",
                                             make_program(seed, &program));

        run_oracle(&program);
        if (hangs(&program)) {
            assert_contains(run->error ? run->error->message : NULL,
                            "deadlock:");
            hung++;
            continue;
        }
        assert_null(run->error);
        for (int i = 0; i < STEPS; i++) {
            const struct timeline_call *times = &run->timeline->calls[i];

            assert_int_equal(times->returned_ns, program.returned[i]);
            if (is_command(&program.steps[i]))
                assert_int_equal(times->outcome ? times->end_ns : NEVER,
                                 program.end[i]);
        }
    }
    assert_in_range(hung, 5, PROGRAMS / 2);
}

static void check_invariants(const struct program *program,
                             const struct run *run)
{
    const struct timeline_call *calls = run->timeline->calls;

    for (int i = 0; i < STEPS; i++) {
        int64_t wait_ns = 0;

        if (!is_command(&program->steps[i]) ||
            calls[i].outcome == TIMELINE_NEVER_RAN)
            continue;
        for (int reason = 0; reason < TIMELINE_REASONS; reason++) {
            assert_true(timeline_wait_ns(&calls[i], reason) >= 0);
            wait_ns += timeline_wait_ns(&calls[i], reason);
        }
        assert_int_equal(wait_ns, calls[i].start_ns - calls[i].enqueued_ns);
        assert_true(calls[i].end_ns - calls[i].start_ns >=
                    calls[i].alone_ns - 1);
        for (int j = 0; j < STEPS; j++)
            if (precedes(program, j, i))
                assert_true(calls[j].end_ns <= calls[i].start_ns);
    }
}

TEST(no_device_breaks_the_rules_and_running_ahead_changes_nothing)
{
    static const char *const devices[] = {
        "h100", "h200 driver.out_of_order=overlap copy.engines=4",
        "h100 processor.channels=1 copy.engines=0",
        PLAIN " processor.channels=1 driver.marker=barrier copy.engines=1",
        PLAIN " copy.engines=6 compute.concurrent_kernels=3"};
    int finished = 0;

    for (guint32 seed = 0; seed < PROGRAMS; seed++) {
        const char *device = devices[seed % G_N_ELEMENTS(devices)];
        struct program program;
        const char *text = make_program(seed, &program);
        const struct run *run = try_simulate(device, text);
        const struct run *locked = simulate_lock_step(device, text);

        assert_int_equal(!run->error, !locked->error);
        if (run->error)
            continue;
        check_invariants(&program, run);
        assert_memory_equal(run->timeline->calls, locked->timeline->calls,
                            STEPS * sizeof(struct timeline_call));
        finished++;
    }
    assert_true(finished > PROGRAMS / 2);
}

void test_oracle(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ideal_gives_the_oracles_dates_and_deadlocks),
        cmocka_unit_test(
            no_device_breaks_the_rules_and_running_ahead_changes_nothing),
    };

    RUN_TESTS(tally, tests);
}
