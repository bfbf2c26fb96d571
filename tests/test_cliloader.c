/* cliloader's call logs. Part of the group "import". */
#include "tests/support.h"

#define QUEUE                                                                  \
    "clCreateCommandQueue: context = 0x1, device = NVIDIA H100 80GB HBM3 "     \
    "(CL_DEVICE_TYPE_GPU) (0x2), properties = "                                \
    "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE (1)|: returned 0x10"
#define BUFFER(flags, handle)                                                  \
    "clCreateBuffer: context = 0x1, flags = " flags " (1), size = 4096, "      \
    "host_ptr = (nil)|: returned " handle
#define LAUNCH(rest)                                                           \
    "clEnqueueNDRangeKernel( k ): queue = 0x10, kernel = 0x30, "               \
    "global_work_size = < 64 x 2 >, local_work_size = < 8 x 1 >" rest
#define WRITE(rest)                                                            \
    "clEnqueueWriteBuffer: queue = 0x10, buffer = 0x20, non-blocking, offset " \
    "= 96, " rest

/* A call is "ENTRY|RETURN". They take 2 us, 10 us apart, and have their place
 * as their counter. Other lines go in as they are. */
static struct outcome import_calls(const char *const *calls)
{
    g_autoptr(GString) log = g_string_new("the program's own output\r\n");

    for (int i = 0; calls[i]; i++) {
        const char *bar = strchr(calls[i], '|');

        if (!bar) {
            g_string_append_printf(log, "%s\r\n", calls[i]);
            continue;
        }
        g_string_append_printf(
            log,
            ">>>> Time: %d TID = 1 %.*s; EnqueueCounter: %d\r\n"
            "<<<< Time: %d TID = 1 %.*s%s%s\r\n",
            10 * i, (int)(bar - calls[i]), calls[i], i, 10 * i + 2,
            (int)strcspn(calls[i], "(:|"), calls[i], bar + 1,
            strstr(bar, "->") ? "" : " -> CL_SUCCESS");
    }
    write_file("log.txt", log->str);
    return shell("cpsim import log.txt -o c.trace && cat c.trace");
}

#define IMPORT(...) import_calls((const char *const[]){__VA_ARGS__, NULL})

TEST(the_time_of_logging_is_not_the_programs_own_work)
{
    g_autoptr(GString) log = g_string_new(NULL);

    /* A line costs 2 us, or 3 with the device's times. Only the last gap has
     * work in it, of 100 us. */
    for (int i = 0, date = 0; i <= 60; i++) {
        const char *call = i ? "clFinish: queue = 0x10" : QUEUE;

        if (i > 30)
            g_string_append(log, "Device Timeline for k\n");
        date += 2 + 3 * (i > 30) + 100 * (i == 60);
        g_string_append_printf(log,
                               ">>>> Time: %d %s\n<<<< Time: %d %.*s: returned "
                               "0x10 -> CL_SUCCESS\n",
                               date, call, date, (int)strcspn(call, ":"), call);
    }
    write_file("log.txt", log->str);
    assert_string_equal(succeed("cpsim import log.txt -o c.trace >&2 && grep "
                                "'^think [1-9]' c.trace")
                            .out,
                        "think 100000ns\n");
}

TEST(a_launch_has_its_arguments_its_wait_list_and_the_devices_times)
{
    const char *trace =
        IMPORT(
            QUEUE, BUFFER("CL_MEM_READ_WRITE", "0x20"),
            WRITE("cb = 4000, ptr = 0x1000| created event = 0x40"),
            "clSetKernelArg( k ): kernel = 0x30, index = 0, size = 8, value "
            "= 0x20|",
            "clSetKernelArg( k ): kernel = 0x30, index = 1, size = 4, value "
            "= 0x7|",
            LAUNCH(", event_wait_list = ( size = 1 )[ 0x40 ]|"),
            "clFinish: queue = 0x10|",
            "Device Timeline for w (enqueue 2) = 1 ns (queued), 2 ns "
            "(submit), 9000 ns (start), 9500 ns (end)",
            "Device Timeline for k SLM=256 (enqueue 5) = 1 ns (queued), 2 ns "
            "(submit), 10000 ns (start), 60000 ns (end)")
            .out;

    assert_contains(trace, "queue q out-of-order device=gpu\n");
    assert_contains(trace, "kernel k global=64x2 group-size=8 local=256B\n");
    assert_contains(trace, "e1 = write q b offset=96B bytes=4000B host=4096 "
                           "event ran=0+500\nthink 24000ns calls=2\n"
                           "launch q k args=b,7 after=e1 ran=1000+50000\n");
    assert_int_equal(simulate_file("h100", "c.trace")
                         ->summary->launch_counts[LAUNCH_MEASURED],
                     1);
}

TEST(handles_are_used_again_and_failed_calls_do_nothing)
{
    const char *trace =
        IMPORT(QUEUE, BUFFER("CL_MEM_READ_WRITE", "0x20"),
               "clRetainMemObject: [ ref count = 1 ] mem = 0x20|",
               "clReleaseMemObject: [ ref count = 2 ] mem = 0x20|",
               WRITE("cb = 9999, ptr = 0x1000| -> CL_INVALID_VALUE"),
               "clReleaseMemObject: [ ref count = 1 ] mem = 0x20|",
               BUFFER("CL_MEM_READ_ONLY", "0x20"), WRITE("cb = 4, ptr = 0x1|"))
            .out;

    assert_contains(trace, "calls=3\nfree b\n");
    assert_contains(trace, "write q b.2 ");
}

TEST(mapped_host_memory_is_pinned)
{
    const char *trace =
        IMPORT(
            QUEUE, BUFFER("CL_MEM_READ_WRITE", "0x20"),
            BUFFER("CL_MEM_ALLOC_HOST_PTR", "0x21"),
            "clEnqueueMapBuffer: [ map count = 0 ] queue = 0x10, buffer = "
            "0x21, blocking, map_flags = CL_MAP_WRITE (2), offset = 0, cb = "
            "4096|: [ map count = 1 ] returned 0x1000",
            WRITE("cb = 4, ptr = 0x1010|"), WRITE("cb = 4, ptr = 0x2000|"),
            "clEnqueueUnmapMemObject: [ map count = 1 ] queue = 0x10, memobj "
            "= 0x21, mapped_ptr = 0x1000|")
            .out;

    assert_contains(trace, "map q b.2 for-write blocking\n");
    assert_contains(trace, "host=4112 pinned\n");
    assert_contains(trace, "host=8192\n");
    assert_contains(trace, "unmap q b.2 offset=0\n");
}

TEST(pointers_decide_the_direction_of_a_copy)
{
    const char *trace =
        IMPORT(
            QUEUE,
            "clDeviceMemAllocINTEL: context = 0x1, size = 256|: returned "
            "0x1000",
            "clHostMemAllocINTEL: context = 0x1, size = 256|: returned 0x2000",
            "clEnqueueMemcpyINTEL: queue = 0x10, blocking, dst_ptr = 0x2000, "
            "src_ptr = 0x1010, size = 16|",
            "clEnqueueSVMMemcpy: queue = 0x10, non-blocking, dst_ptr = "
            "0x1000, src_ptr = 0x9000, size = 8|")
            .out;

    assert_contains(
        trace, "read q b offset=16B bytes=16B host=8192 pinned blocking\n");
    assert_contains(trace, "write q b bytes=8B host=36864\n");
}

#define QUERY                                                                  \
    "clGetEventInfo: event = 0x40, param_name = "                              \
    "CL_EVENT_COMMAND_EXECUTION_STATUS (000011D3)|"

TEST(a_loop_of_queries_is_one_poll_even_if_it_flushes)
{
    assert_contains(IMPORT(QUEUE, LAUNCH("| created event = 0x40"), QUERY,
                           QUERY, QUERY, "clFinish: queue = 0x10|")
                        .out,
                    "think 8000ns\npoll e1\nthink 8000ns\nfinish q\n");
    assert_contains(IMPORT(QUEUE, LAUNCH("| created event = 0x40"), QUERY,
                           "clFlush: queue = 0x10|", QUERY,
                           "clFlush: queue = 0x10|", QUERY)
                        .out,
                    "flush q\npoll e1\nend-of-trace");
}

TEST(a_call_that_never_returns_is_kept_for_the_checker)
{
    assert_contains(
        IMPORT(
            QUEUE, "clCreateUserEvent: context = 0x1|: returned 0x40",
            "clEnqueueBarrierWithWaitList: queue = 0x10, event_wait_list = ( "
            "size = 1 )[ 0x40 ]|",
            ">>>> Time: 50 TID = 1 clFinish: queue = 0x10; EnqueueCounter: 3")
            .err,
        "cut short");
    assert_contains(read_file("c.trace"),
                    "barrier q after=e1\nthink 28000ns\nfinish q\n");
}

TEST(what_the_log_cannot_tell_is_named)
{
    assert_contains(IMPORT(QUEUE, "clEnqueueFillImage: queue = 0x10|").err,
                    "not modelled: the time of clEnqueueFillImage");
    assert_contains(IMPORT(QUEUE, LAUNCH("|")).err, "no times from a GPU");
    assert_contains(
        IMPORT(
            QUEUE, BUFFER("CL_MEM_READ_WRITE", "0x20"),
            "clEnqueueReadBufferRect: queue = 0x10, buffer = 0x20, blocking, "
            "region = < 4, 2, 1 >, ptr = 0x1|")
            .out,
        "no-buffers");
}

TEST(a_broken_log_is_refused_with_its_line)
{
    assert_contains(IMPORT(QUEUE, BUFFER("CL_MEM_READ_WRITE", "0x20"),
                           WRITE("cb = 9999, ptr = 0x1|"))
                        .err,
                    "log.txt:6: clEnqueueWriteBuffer reaches past the end");
    assert_contains(IMPORT(QUEUE, WRITE("ptr = 0x1|")).err, "with a size");
    assert_contains(IMPORT(LAUNCH("|")).err, "creates a command queue");
    assert_contains(IMPORT(">>>> clFinish: queue = 0x10",
                           ">>>> clFlush: queue = 0x10",
                           "<<<< clFinish -> CL_SUCCESS")
                        .err,
                    "needs cliloader's --tid");
    assert_contains(IMPORT(QUEUE, "CLIntercept (64-bit) is loading...").err,
                    "a second process");
    assert_contains(IMPORT(">>>> clFlush: queue = 0x10",
                           "Device Timeline for k (enqueue 0) = 1 ns (queued), "
                           "2 ns (submit), 3 ns (start), 4 ns (end)")
                        .err,
                    "no counters");
}

/* The log is of examples/pipeline on PoCL, less the lines with paths. */
TEST(a_real_log_has_the_commands_that_cpsim_records)
{
    const struct trace *traces[2];
    g_autoptr(GString) texts = g_string_new(NULL);
    gsize half = 0;

    succeed(
        "cpsim import " SOURCE_FOLDER
        "/tests/cliloader-pipeline.txt.gz -o c.trace && cpsim check c.trace");
    traces[0] = read_trace("c.trace");
    traces[1] = read_trace(EXAMPLES "/pipeline-marker-out-of-order.trace");
    for (int n = 0; n < 2; n++) {
        half = texts->len;
        for (guint i = 0; i < traces[n]->calls->len; i++) {
            const struct trace_call *call = TRACE_AT(traces[n], call, i);

            if (trace_is_command(call->op))
                g_string_append_printf(
                    texts, "%s %u %u;", trace_op_word(call->op),
                    call->waits.count,
                    call->flags & (TRACE_PINNED | TRACE_BLOCKING));
        }
    }
    assert_true(half > 0);
    assert_string_equal(format("%.*s", (int)half, texts->str),
                        texts->str + half);
}

void test_cliloader(struct tally *tally)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_time_of_logging_is_not_the_programs_own_work),
        cmocka_unit_test(
            a_launch_has_its_arguments_its_wait_list_and_the_devices_times),
        cmocka_unit_test(handles_are_used_again_and_failed_calls_do_nothing),
        cmocka_unit_test(mapped_host_memory_is_pinned),
        cmocka_unit_test(pointers_decide_the_direction_of_a_copy),
        cmocka_unit_test(a_loop_of_queries_is_one_poll_even_if_it_flushes),
        cmocka_unit_test(a_call_that_never_returns_is_kept_for_the_checker),
        cmocka_unit_test(what_the_log_cannot_tell_is_named),
        cmocka_unit_test(a_broken_log_is_refused_with_its_line),
        cmocka_unit_test(a_real_log_has_the_commands_that_cpsim_records),
    };

    RUN_TESTS(tally, tests);
}
