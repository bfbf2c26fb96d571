/* The text form of traces. */
#include "tests/support.h"

#include "traces/format.h"

#define OBJECTS "queue q\nbuffer x size=1KiB\nkernel k time=1us\n"

static const char *canonical(const struct run *run)
{
    g_autoptr(GString) text = trace_format(run->trace);

    return format("%s", text->str);
}

TEST(repeats_unroll_and_names_look_back)
{
    const struct run *run =
        simulate("ideal", "queue q out-of-order\n"
                          "kernel k time=10us\n"
                          "repeat 2\n"
                          "  repeat 3\n"
                          "    step = launch q k after=step~2\n"
                          "  end\n"
                          "  repeat 0\n"
                          "    finish q\n"
                          "  end\n"
                          "end\n");

    /* Two interleaved chains of three. */
    assert_int_equal(run->trace->calls->len, 6);
    assert_int_equal(run->timeline->makespan_ns, 30 * US);
}

TEST(arguments_keep_their_values_between_launches)
{
    const char *text = canonical(simulate(
        "ideal", OBJECTS "launch q k args=x+16,7,local:1KiB,bytes:24,?\n"
                         "launch q k args=x+16,8\n"
                         "launch q k args=,8,local:1024\n"));

    assert_contains(text, "launch q k args=x+16,7,local:1KiB,bytes:24,?\n"
                          "launch q k args=,8\n"
                          "launch q k\n");
}

TEST(a_written_trace_reads_back_the_same)
{
    const struct run *run = simulate(
        "h100",
        "unmodelled \"a \\\"quoted\\\" # note\" count=2\n"
        "device a cpu model=\"A B\" units=2\ndevice b\n"
        "queue p device=a\nqueue q device=b out-of-order profiling\n"
        "buffer x size=1MiB initialised read-only\n"
        "buffer y size=4KiB parent=x offset=8KiB\nbuffer z size=1MB image\n"
        "kernel k function=\"k<int>\" global=64x4 group-size=8x2 registers=9\n"
        "phase ops=10.5 chain=2 slowest=30 global=4 barrier=global repeat=3\n"
        "kernel t group-time=2us local=1KiB\n"
        "kernel r groups=16 group-size=64 access=\"rw\"\n"
        "profile r-1 groups=16 group-size=64 sampled=4 spread=0.01 registers=20"
        " data-dependent load=1,1,1,1,1,1,1,1,1,1,1,1,1,1,0.5,1.5 "
        "peak=1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,9\n"
        "phase ops=int:3,exp64:2,global:1 chain=fetch:1 barrier=both line=7 "
        "idle=0.5\n"
        "traffic reads arg=0 in-step footprint=4KiB own-sectors=8 waits=2 "
        "reuse=2KiB:5\n"
        "traffic writes private own-sectors=1\nwidth 32 active=0.5\nwidth 64 "
        "active=0.25\n"
        "fault r missing-fence file=\"a b.h\" line=7 \"what \\\"it\\\" is\"\n"
        "launch p r profile=r-1\n"
        "u = user-event\nthink 3us calls=2\n"
        "w = write p x region=16x4 row-pitch=64 pinned after=u\n"
        "launch q k after=w group-size=auto offset=1x2 args=y\n"
        "launch p t global=0\nlaunch p t time=5us ran=10+20\n"
        "copy q y z to-offset=100\nfill q z offset=10 bytes=0\n"
        "marker q after=none\nmigrate q x,z to-host\nset u\nbuild 1ms\n"
        "m = map p z offset=8 discard blocking\nunmap p z\n"
        "thread other\nthink 1us from=m\ncallback w\ncommand q\npoll w\n"
        "barrier q\nrelease q\nthink 2us\n");
    const struct run *again;

    write_file("again.trace", canonical(run));
    again = simulate_file("h100", "again.trace");
    assert_string_equal(canonical(again), canonical(run));
    assert_int_equal(again->trace->calls->len, run->trace->calls->len);
    assert_memory_equal(again->timeline->calls, run->timeline->calls,
                        run->trace->calls->len * sizeof(struct timeline_call));
}

TEST(quoted_text_does_not_run_into_the_next_word)
{
    const struct trace *trace =
        simulate("ideal", "kernel k function=\"add,\" time=1us\n")->trace;

    assert_string_equal(TRACE_AT(trace, kernel, 0)->function, "add,");
}

TEST(typed_and_saved_variants_mean_the_same)
{
    static const char *const variants[] = {
        "\ufeffcpsim-trace 1\r\nqueue q\r\nbuffer x size=2MiB\r\na = write q "
        "x\r\n"
        "b = marker q\r\nthink 5us\r\nwait a,b",
        "cpsim-trace 1\rqueue q\rbuffer x size=2097152\ra=write q x\rb=marker "
        "q\r"
        "think 0.005ms\rwait a,b\r",
        "# caf\xe9\n\n CPSIM-TRACE\t1\nQueue q in-order # one\nbuffer x Size = "
        "2 MiB\n"
        "\ta\u00a0= WRITE q \"x\"\nb =marker q\nthink 5 \u00b5s\nwait a , b  "
        "\n",
    };
    const char *clean =
        canonical(simulate("ideal", "queue q\nbuffer x size=2MiB\n"
                                    "a = write q x\nb = marker q\n"
                                    "think 5us\nwait a,b\n"));

    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        write_file("variant.trace", variants[i]);
        assert_string_equal(canonical(simulate_file("ideal", "variant.trace")),
                            clean);
    }
    succeed("gzip <variant.trace >zipped.txt");
    assert_string_equal(canonical(simulate_file("ideal", "zipped.txt")), clean);
}

TEST(a_recording_without_its_end_is_cut_short)
{
    const struct run *run =
        simulate("ideal", "recorded\n" OBJECTS "launch q k\nthink 12345");

    assert_int_equal(run->trace->calls->len, 1);
    assert_contains(run->summary->warnings->pdata[0], "cut short");
    run = simulate("ideal", "recorded\n" OBJECTS "launch q k\nend-of-trace");
    assert_int_equal(run->summary->warnings->len, 0);
}

/* The objects take lines 2 to 4. */
static const char *const faults[][2] = {
    {"lunch q k", ":5: \"lunch\" is no statement; expected thread, queue"},
    {"launch p k", ":5: there is no queue \"p\"; expected one that"},
    {"launch q", ":5: \"launch\" is incomplete; expected a kernel"},
    {"launch q k aftr=e", ":5: \"aftr=\" is unknown or repeated here\n"
                          "  expected: launch QUEUE KERNEL"},
    {"launch q k blocking", ":5: \"blocking\" is unknown"},
    {"launch q k after=e", ":5: there is no event \"e\""},
    {"launch q k after=e~1\nfinish q", ":5: there is no event \"e\""},
    {"launch q k after=e~0", ":5: found e~0; expected a number from 1"},
    {"launch q k after=", ":5: found a stray \"=\""},
    {"launch q k ran=5", ":5: found ran=5; expected START+LENGTH"},
    {"launch q k args=1.5", ":5: found the argument \"1.5\""},
    {"launch q k groups=4", ":5: groups= does not say how large"},
    {"launch q k group-size=0", ":5: a work-group is empty"},
    {"launch q k global=1x2x3x4", ":5: found global=1x2x3x4; expected one to"},
    {"launch q k groups=1e15 group-size=64", ":5: over the limit of 2^53"},
    {"think 5", ":5: found \"5\"; expected a time such as 2.5us"},
    {"think -5us", ":5: found \"-5us\"; expected a time"},
    {"think 1,5us", ":5: found \"1,5us\"; expected a time"},
    {"think 1e400s", ":5: found \"1e400s\"; expected a time"},
    {"write q x bytes=1Kb", ":5: found \"1Kb\"; expected a size in bytes"},
    {"write q x offset=1 bytes=1KiB",
     ":5: the command reaches past the end of x"},
    {"read q x region=8x4 row-pitch=512",
     ":5: the command reaches past the end"},
    {"unmap q x", ":5: x is not mapped there"},
    {"queue q", ":5: queue \"q\" already exists"},
    {"queue 2q", ":5: \"2q\" cannot be a name"},
    {"a = queue p", ":5: only a call can have \"a =\""},
    {"buffer y", ":5: y has no size"},
    {"buffer y size=1KiB parent=x offset=1", ":5: y reaches past the end of x"},
    {"buffer y size=1 parent=y", ":5: a buffer cannot be its own parent"},
    {"kernel j time=1us group-time=1us",
     ":5: found both time= and group-time="},
    {"phase ops=1", ":5: kernel k already has a time"},
    {"kernel j\nphase ops=1 chain=2", ":6: the counts contradict each other"},
    {"kernel j\nphase barrier=all",
     ":6: found barrier=all; expected one of none,"},
    {"profile p\nphase ops=fp16:1",
     ":6: found the class fp16; expected one of fp32,"},
    {"profile p\nphase idle=2", ":6: idle= is a share"},
    {"profile p load=1,2", ":5: load= has another length; expected 16"},
    {"profile p\ntraffic up", ":6: found up; expected one of reads,"},
    {"profile p\ntraffic reads reuse=1KiB", ":6: found \"\"; expected"},
    {"profile p\nwidth 12", ":6: found 12; expected one of 8,"},
    {"launch q k profile=p", ":5: there is no profile \"p\""},
    {"fault k slow \"text\"",
     ":5: found slow; expected one of divergent-barrier,"},
    {"kernel j\nlaunch q j", ":6: cannot launch j: nothing says how long"},
    {"user-event", ":5: the user event has no name"},
    {"e = marker q\nset e", ":6: only user events can be set"},
    {"u = user-event\nset u\nset u", ":7: \"u\" is already set"},
    {"f = finish q\nwait f", ":6: \"f\" names a finish, which has no event"},
    {"queue p context=b\ne = marker q\nmarker p after=e",
     ":7: event \"e\" belongs to another context"},
    {"repeat 2\nfinish q", ":5: this repeat is left open"},
    {"end", ":5: \"end\" closes nothing"},
    {"repeat 1e6\nrepeat 1e6\nfinish q\nend\nend",
     ":7: the repeats take the trace over"},
    {"repeat 1e15\nend", ":6: the repeats take the trace over"},
    {"unmodelled \"open", ":5: a quote is left open"},
    {"queue caf\xe9", ":5: found another encoding; expected UTF-8"},
    {"end-of-trace\nfinish q", ":6: found \"finish\"; expected nothing after"},
    {"think 9e6s\nthink 9e6s", ": the run is over the limit of 104 days"},
};

TEST(faults_name_their_line_and_what_was_expected)
{
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        const struct run *run =
            try_simulate("h100", format(OBJECTS "%s\n", faults[i][0]));

        assert_contains(run->error ? run->error->message : faults[i][0],
                        format("test.trace%s", faults[i][1]));
    }
}

/* Longer than a batch of the thread that splits lines. */
static GString *long_trace(void)
{
    GString *text = g_string_new(OBJECTS "repeat 2\n");

    for (int i = 0; i < 9000; i++)
        g_string_append_printf(text, "e%d = write q x offset=%d bytes=1\n",
                               i % 700, i % 1000);
    return g_string_append(text, "end\n");
}

TEST(a_long_trace_is_read_whole_and_in_order)
{
    g_autoptr(GString) text = long_trace();
    g_autofree char *comment = g_strnfill(300000, '#');
    const struct trace *trace =
        simulate("ideal", format("%s%s\nwait e5\n", text->str, comment))->trace;
    const struct trace_call *wait = TRACE_AT(trace, call, 18000);

    assert_int_equal(trace->calls->len, 18001);
    for (guint i = 0; i < 18000; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        assert_int_equal(trace_transfer_of(trace, call).place.offset_bytes,
                         i % 1000);
    }
    assert_int_equal(trace_listed(trace, wait->waits, 0), 9000 + 8405);
    assert_int_equal(wait->line, 9008);
}

TEST(a_fault_far_into_a_trace_names_its_line)
{
    g_autoptr(GString) text = long_trace();

    assert_contains(
        try_simulate("ideal", format("%slaunch q j\n%s", text->str, text->str))
            ->error->message,
        ":9007: there is no kernel");
}

TEST(only_equal_launches_share_their_details)
{
    g_autoptr(GString) text = g_string_new(OBJECTS "kernel j time=2us\n");
    const struct trace *trace;

    for (int i = 0; i < 20000; i++)
        g_string_append_printf(text, "launch q %c args=%d\n", "kj"[i % 2],
                               i / 2 % 5000);
    trace = simulate("ideal", text->str)->trace;
    assert_int_equal(trace->launches->len, 2);
    for (guint i = 0; i < 20000; i++) {
        uint32_t detail = TRACE_AT(trace, call, i)->detail;

        assert_int_equal(trace_launch_at(trace, detail)->kernel, i % 2);
        assert_int_equal(*trace_arg_value(trace, detail, 0), i / 2 % 5000);
    }
}

TEST(launches_that_share_their_details_keep_their_shapes)
{
    g_autoptr(GString) text = g_string_new(OBJECTS);
    g_autoptr(GString) whole = NULL;
    const struct run *run;

    /* More than are kept modelled, and every third has the first one's size. */
    for (int i = 0; i < 20000; i++)
        g_string_append_printf(text,
                               "launch q k args=x+%d,local:%d groups=%d "
                               "group-size=%d offset=0x%d time=%dns\n",
                               i % 7, i, i % 3 ? i : 1, 1 + i % 5, i, 1 + i);
    run = simulate(PLAIN, text->str);
    assert_int_equal(run->trace->launches->len, 1);
    for (int i = 0; i < 20000; i++) {
        struct kernel_work work =
            launches_shared_work(run->launches, TRACE_AT(run->trace, call, i));

        assert_int_equal(work.groups, i % 3 ? i : 1);
        assert_int_equal(work.group_size, 1 + i % 5);
        assert_int_equal(work.footprint.local_bytes, i);
        assert_near(run->launches->times[i].alone_ns, 1 + i, 0);
    }
    write_file("whole.trace", format("cpsim-trace 1\n%s", text->str));
    whole = trace_format(read_trace("whole.trace"));
    assert_true(strcmp(canonical(run), whole->str) == 0);
}

TEST(copies_that_share_a_transfer_keep_their_offsets)
{
    const struct trace *trace =
        simulate("ideal", "queue q\nbuffer x size=1KiB\nbuffer y size=1KiB\n"
                          "read q x bytes=8 offset=1 host=2\nread q x bytes=8 "
                          "offset=3 host=4\n"
                          "read q x bytes=8 offset=5\n"
                          "copy q x y bytes=8 offset=6 to-offset=7\ncopy q x y "
                          "bytes=8 offset=8 to-offset=9\n")
            ->trace;
    const uint64_t offsets[][3] = {{1, 2, 0},
                                   {3, 4, 0},
                                   {5, TRACE_NO_HOST, 0},
                                   {6, TRACE_NO_HOST, 7},
                                   {8, TRACE_NO_HOST, 9}};

    assert_int_equal(trace->transfers->len, 2);
    for (guint i = 0; i < G_N_ELEMENTS(offsets); i++) {
        struct trace_transfer transfer =
            trace_transfer_of(trace, TRACE_AT(trace, call, i));

        assert_int_equal(transfer.place.offset_bytes, offsets[i][0]);
        assert_int_equal(transfer.host.offset_bytes, offsets[i][1]);
        assert_int_equal(transfer.destination.offset_bytes, offsets[i][2]);
    }
}

TEST(copies_that_share_a_transfer_keep_their_sizes)
{
    const struct trace *trace =
        simulate("ideal", "queue q\nbuffer x size=1KiB\nwrite q x bytes=8\n"
                          "write q x bytes=16\nwrite q x bytes=24\n")
            ->trace;

    assert_int_equal(trace->transfers->len, 1);
    for (guint i = 0; i < 3; i++)
        assert_int_equal(
            trace_transfer_of(trace, TRACE_AT(trace, call, i)).bytes,
            8 * (i + 1));
}

TEST(scalars_of_a_shared_launch_survive_a_rewrite)
{
    write_file(
        "scalars.trace",
        "cpsim-trace 1\nqueue q\nbuffer x size=1KiB\n"
        "kernel k groups=1 group-size=1 time=8us\n"
        "launch q k args=1,x,2\nlaunch q k args=3,x,4\nlaunch q k args=,,5\n"
        "launch q k args=1,,2\nlaunch q k args=3,x+8\n");
    assert_contains(
        succeed("cpsim run scalars.trace -d ideal --no-db --what-if "
                "faster=k:2@6,7 --save-trace saved.trace && cat saved.trace")
            .out,
        "launch q k args=1,x,2\nlaunch q k time=4000ns args=3,,4\nlaunch q k "
        "time=4000ns args=,,5\n"
        "launch q k args=1,,2\nlaunch q k args=3,x+8\n");
}

TEST(a_call_keeps_any_number_of_waits_of_any_length)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Trace) trace = trace_new("none");
    g_autoptr(Timeline) timeline = timeline_new(trace);

    for (int i = 0; i < 2000; i++) {
        struct timeline_call times = {.enqueued_ns = 7, .start_ns = 7};
        struct timeline_waits expected = {0}, found;

        for (int j = 0; j <= i % 9; j++) {
            enum timeline_reason reason = g_rand_int(random) % TIMELINE_REASONS;
            int64_t wait_ns = (INT64_C(1) << g_rand_int_range(random, 0, 40)) -
                              expected.ns[reason];

            expected.ns[reason] += wait_ns;
            timeline_add_wait(timeline, &times, reason, wait_ns);
        }
        found = timeline_waits_of(&times);
        assert_memory_equal(&found, &expected, sizeof found);
    }
}

TEST(other_files_are_refused)
{
    static const char *const cases[][2] = {
        {":", "bad:1: the file is empty; expected \"cpsim-trace 1\""},
        {"echo '{\"a\": 1}'", "bad:1: this is not a trace"},
        {"echo cpsim-trace 2",
         "bad:1: the trace has format 2; this cpsim reads format 1"},
        {"echo cpsim-trace 1 | iconv -t UTF-16", "bad:1: found a zero byte"},
        {"head -c 20000000 /dev/zero | tr '\\0' x",
         "bad:1: the line is over the limit"},
        {"echo cpsim-trace 1 | gzip | head -c 30", "the gzip data stops here"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct outcome outcome =
            shell("%s >bad; cpsim run bad -d h100", cases[i][0]);

        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, cases[i][1]);
    }
}

void test_trace(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeats_unroll_and_names_look_back),
        cmocka_unit_test(arguments_keep_their_values_between_launches),
        cmocka_unit_test(a_written_trace_reads_back_the_same),
        cmocka_unit_test(quoted_text_does_not_run_into_the_next_word),
        cmocka_unit_test(typed_and_saved_variants_mean_the_same),
        cmocka_unit_test(a_recording_without_its_end_is_cut_short),
        cmocka_unit_test(faults_name_their_line_and_what_was_expected),
        cmocka_unit_test(a_long_trace_is_read_whole_and_in_order),
        cmocka_unit_test(a_fault_far_into_a_trace_names_its_line),
        cmocka_unit_test(only_equal_launches_share_their_details),
        cmocka_unit_test(launches_that_share_their_details_keep_their_shapes),
        cmocka_unit_test(copies_that_share_a_transfer_keep_their_offsets),
        cmocka_unit_test(copies_that_share_a_transfer_keep_their_sizes),
        cmocka_unit_test(scalars_of_a_shared_launch_survive_a_rewrite),
        cmocka_unit_test(a_call_keeps_any_number_of_waits_of_any_length),
        cmocka_unit_test(other_files_are_refused),
    };

    RUN_TESTS(tally, tests);
}
