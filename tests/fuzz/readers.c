/* libFuzzer's entry to the readers; CPSIM_FUZZ_READER chooses one. A trace that
 * is accepted must also survive being written and read again. */
#include "devices/load.h"
#include "traces/import/import.h"
#include "traces/read.h"
#include "traces/write.h"

#include <stdint.h>

/* libFuzzer keeps the input on an abort, but not on g_error's trap. */
static void abort_with(const GError *error)
{
    g_printerr("%s\n", error->message);
    g_abort();
}

static void check_round_trip(const struct trace *trace)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Trace) again = NULL;

    if (!trace_write(trace, "written.trace", &error) ||
        !(again = trace_read("written.trace", false, &error)))
        abort_with(error);
    g_assert_cmpuint(again->calls->len, ==, trace->calls->len);
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *reader = g_getenv("CPSIM_FUZZ_READER"), *path = "./input";
    g_autoptr(GError) error = NULL;
    g_autoptr(Device) device = NULL;
    g_autoptr(Trace) trace = NULL;

    if (!g_file_set_contents_full(path, (const char *)data, (gssize)size,
                                  G_FILE_SET_CONTENTS_NONE, 0600, &error))
        abort_with(error);
    if (g_strcmp0(reader, "device") == 0)
        device = device_load(path, &error);
    else if (g_strcmp0(reader, "trace") == 0)
        trace = trace_read_compact(path, false, &error);
    else
        trace = import_read(path, &(struct import_gpu){0}, &error);
    g_assert_true((device || trace) != (error != NULL));
    if (trace)
        check_round_trip(trace);
    return 0;
}
