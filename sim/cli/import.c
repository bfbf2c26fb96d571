/* cpsim import */
#include "traces/import/import.h"
#include "devices/load.h"
#include "sim/cli/cli.h"
#include "sim/cli/import_gpu.h"
#include "sim/cli/report.h"
#include "traces/draft.h"
#include "traces/write.h"

#include <inttypes.h>
#include <stdio.h>

struct request {
    char *output, *machine;
};

static bool adopt_machine(struct trace *trace, const struct device *machine,
                          const char *name, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(name, NULL);

    if (!machine->model)
        return FAIL(error, "%s names no model", name);
    for (guint i = 0; i < trace->devices->len; i++) {
        struct trace_device *device = TRACE_AT(trace, device, i);

        if (device->is_cpu)
            return FAIL(error, "--recorded-on: the trace is not a GPU's");
        if (device->units && device->units != machine->compute.units)
            return FAIL(error,
                        "%s has %" PRIu64 " compute units, but "
                        "the trace's GPU has %" PRIu64,
                        name, machine->compute.units, device->units);
        device->model = trace_intern(trace, machine->model);
    }
    trace->origin.machine = trace_intern(
        trace, g_file_test(name, G_FILE_TEST_IS_REGULAR) ? path : name);
    return true;
}

static bool lacks_machine(const struct trace *trace)
{
    const struct trace_device *gpu;
    g_autoptr(Device) known = NULL;

    if (!trace_is_cuda(trace) || trace->origin.machine)
        return false;
    gpu = TRACE_AT(trace, device, 0);
    /* No one file describes several kinds. */
    for (guint i = 1; i < trace->devices->len; i++)
        if (g_strcmp0(gpu[i].model, gpu->model) != 0 ||
            gpu[i].units != gpu->units)
            return false;
    known = gpu->model ? device_load_model(gpu->model) : NULL;
    return !known || (gpu->units && gpu->units != known->compute.units);
}

/* Returns the path of the device file. */
static char *adopt_own_gpu(struct trace *trace, const struct import_gpu *gpu,
                           const char *output, GError **error)
{
    g_autofree char *path = import_gpu_describe(trace, gpu, output, error);
    g_autoptr(Device) machine = path ? device_load(path, error) : NULL;

    return machine && adopt_machine(trace, machine, path, error)
               ? g_steal_pointer(&path)
               : NULL;
}

static void warn_of_times(const struct trace *trace, GPtrArray *warnings)
{
    for (guint i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);

        if (call->op == TRACE_LAUNCH && !(call->flags & TRACE_UNFINISHED) &&
            (call->ran_ns < 0 ||
             TRACE_AT(trace, device, trace_device_of(trace, call))->is_cpu)) {
            g_ptr_array_add(
                warnings,
                g_strdup("its kernels have no times from a GPU, so it can be "
                         "checked, but not run until their lines get a time="));
            return;
        }
    }
}

static void describe(const struct trace *trace, const char *path,
                     const char *own_gpu)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    guint commands = 0;

    for (guint i = 0; i < trace->calls->len; i++)
        commands += trace_is_command(TRACE_AT(trace, call, i)->op);
    printf("%s, from %s: commands %u, queues %u, threads %u, kernels %u\n",
           path, trace->origin.tool, commands, trace->queues->len,
           trace->threads->len, trace->kernels->len);
    if (own_gpu)
        printf("Its GPU is not in the catalogue. To run it on that GPU, use -d "
               "%s\n",
               own_gpu);
    summary_add_trace_warnings(trace, warnings);
    warn_of_times(trace, warnings);
    report_warnings(warnings);
}

static bool import(const struct request *request, GStrv words, GError **error)
{
    g_autoptr(Device) machine = NULL;
    g_autoptr(Trace) trace = NULL;
    g_autofree char *own_gpu = NULL;
    struct import_gpu gpu = {0};

    if (g_strv_length(words) != 1 || !request->output)
        return MISUSE(error,
                      "expected one file and -o, as in \"%s profile.json.gz -o "
                      "my.trace\"",
                      g_get_prgname());
    if (draft_would_replace(request->output, *words))
        return MISUSE(error, "-o would replace the file to import; expected "
                             "another");
    if (!trace_can_write(request->output, error) ||
        (request->machine &&
         !(machine = device_load(request->machine, error))) ||
        !(trace = import_read(*words, &gpu, error)) ||
        (machine && !adopt_machine(trace, machine, request->machine, error)) ||
        (lacks_machine(trace) &&
         !(own_gpu = adopt_own_gpu(trace, &gpu, request->output, error))) ||
        !trace_write(trace, request->output, error))
        return false;
    describe(trace, request->output, own_gpu);
    return true;
}

bool cli_import(GStrv *arguments, GError **error)
{
    struct request request = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request.output,
         "The trace to write; gzipped if it ends in .gz", "TRACE"},
        {"recorded-on", 0, 0, G_OPTION_ARG_FILENAME, &request.machine,
         "The machine that it ran on, if not the catalogue's of that GPU",
         "DEVICE"},
        G_OPTION_ENTRY_NULL};
    bool is_done = options_parse("FILE -o TRACE",
                                 "Converts a trace of PyTorch's profiler or a "
                                 "call log of cliloader, plain or gzipped.",
                                 "cpsim import profile.json.gz -o torch.trace",
                                 entries, false, arguments, error) &&
                   import(&request, *arguments, error);

    g_free(request.output);
    g_free(request.machine);
    return is_done;
}
