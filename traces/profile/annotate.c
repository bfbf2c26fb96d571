#include "traces/profile/annotate.h"

#include "traces/profile/clang.h"
#include "traces/profile/machine.h"
#include "traces/profile/workers.h"
#include "traces/sharing.h"

#define BORROWING "the own work of "

/* By kernel: the calls that launch it and need a profile. */
static GPtrArray *list_launches(const struct trace *trace)
{
    GPtrArray *lists =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    for (guint i = 0; i < trace->kernels->len; i++)
        g_ptr_array_add(lists, g_array_new(FALSE, FALSE, sizeof(uint32_t)));
    for (uint32_t i = 0; i < trace->calls->len; i++) {
        const struct trace_call *call = TRACE_AT(trace, call, i);
        const struct trace_launch *launch =
            call->op == TRACE_LAUNCH ? trace_launch_of(trace, call) : NULL;

        if (launch && !launch->shape.is_empty &&
            TRACE_AT(trace, kernel, launch->kernel)->profile == TRACE_NONE)
            g_array_append_val((GArray *)lists->pdata[launch->kernel], i);
    }
    return lists;
}

static bool is_wanted(const struct survey_request *request,
                      const GPtrArray *lists,
                      const struct inputs_program *program)
{
    return ((GArray *)lists->pdata[request->kernel])->len > 0 &&
           inputs_program_of(request->inputs, request->kernel) == program;
}

/* The caller frees the array, but not the names. */
static const char **list_functions(struct survey_request request,
                                   const GPtrArray *lists,
                                   const struct inputs_program *program)
{
    const char **names = g_new0(const char *, lists->len + 1), **name = names;

    for (; request.kernel < lists->len; request.kernel++)
        if (is_wanted(&request, lists, program))
            *name++ = TRACE_AT(request.trace, kernel, request.kernel)->function;
    return names;
}

/* Surveys a kernel and the later ones of its program, which clang reads once.
 */
static void survey_program(struct survey_request request,
                           const GPtrArray *lists, struct survey **surveys,
                           struct workers *workers)
{
    const struct inputs_program *program =
        inputs_program_of(request.inputs, request.kernel);
    g_autoptr(GError) error = NULL;
    g_autofree const char **launched = list_functions(request, lists, program);
    g_autoptr(GPtrArray) modules = clang_compile(program, launched, &error);

    request.modules = modules;
    for (; request.kernel < lists->len; request.kernel++) {
        if (!is_wanted(&request, lists, program))
            continue;
        request.calls = lists->pdata[request.kernel];
        surveys[request.kernel] = survey_new();
        if (modules)
            workers_start(workers, &request, surveys[request.kernel]);
        else
            machine_add_failure(surveys[request.kernel]->faults,
                                error->message);
    }
}

static void add_profiles(struct trace *trace, const char *kernel_name,
                         const struct trace *findings)
{
    for (guint i = 0; i < findings->profiles->len; i++) {
        struct trace_profile profile = *TRACE_AT(findings, profile, i);
        g_autofree char *name = g_strdup_printf("%s-%u", kernel_name, i + 1);

        profile.name = trace_intern(trace, name);
        profile.phases.first += trace->phases->len;
        profile.streams.first += trace->streams->len;
        g_array_append_val(trace->profiles, profile);
    }
    g_array_append_vals(trace->phases, findings->phases->data,
                        findings->phases->len);
    g_array_append_vals(trace->streams, findings->streams->data,
                        findings->streams->len);
}

static void add_faults(struct trace *trace, uint32_t kernel,
                       const GArray *faults)
{
    for (guint i = 0; i < faults->len; i++) {
        const struct machine_fault *found =
            &g_array_index(faults, struct machine_fault, i);
        struct trace_fault fault = {
            trace_intern(trace, found->text),
            trace_intern(trace, *found->file ? found->file : NULL), kernel,
            found->line, found->kind};

        g_array_append_val(trace->faults, fault);
    }
}

static void add_survey(struct trace *trace, uint32_t index, const GArray *calls,
                       const struct survey *survey, uint32_t *profiles)
{
    struct trace_kernel *kernel = TRACE_AT(trace, kernel, index);

    for (guint i = 0; i < survey->choices->len; i++) {
        uint32_t choice = g_array_index(survey->choices, uint32_t, i);

        if (choice != TRACE_NONE)
            profiles[g_array_index(calls, uint32_t, i)] =
                trace->profiles->len + choice;
    }
    add_profiles(trace, kernel->name, survey->findings);
    add_faults(trace, index, survey->faults);
    if (survey->access->len > 0)
        kernel->access = trace_intern(trace, survey->access->data);
    if (survey->borrowers->len > 0) {
        g_autofree char *text = g_strdup_printf(
            BORROWING "%u of the %u launches of %s; too many differ, so "
                      "they take the profiles of the launches nearest to them",
            survey->borrowers->len, calls->len, kernel->function);

        trace_add_note(trace, text, 1);
    }
}

struct linker {
    const struct trace *trace;
    const uint32_t *profiles; /* by call */
};

static void link_profile(void *data, uint32_t call, struct trace_launch *launch)
{
    const struct linker *linker = data;

    launch->profile =
        MIN(linker->profiles[call],
            TRACE_AT(linker->trace, kernel, launch->kernel)->profile);
}

static void forget_findings(struct trace *trace)
{
    /* A profile with no name and no kernel is not written. */
    for (guint i = 0; i < trace->profiles->len; i++)
        TRACE_AT(trace, profile, i)->name = NULL;
    for (guint i = trace->notes->len; i-- > 0;)
        if (g_str_has_prefix(TRACE_AT(trace, note, i)->text, BORROWING))
            g_array_remove_index(trace->notes, i);
    g_array_set_size(trace->faults, 0);
}

void annotate_trace(struct trace *trace, struct inputs *inputs,
                    uint64_t effort_limit)
{
    g_autoptr(GPtrArray) lists = list_launches(trace);
    g_autofree struct survey **surveys = g_new0(struct survey *, lists->len);
    g_autofree uint32_t *profiles = trace_new_indices(trace->calls->len);
    struct workers *workers = workers_new();

    for (uint32_t i = 0; i < lists->len; i++)
        if (!surveys[i] && ((GArray *)lists->pdata[i])->len > 0)
            survey_program(
                (struct survey_request){trace, inputs, i,
                                        .effort_limit = effort_limit},
                lists, surveys, workers);
    workers_finish(workers);
    forget_findings(trace);
    for (uint32_t i = 0; i < lists->len; i++) {
        if (surveys[i]) {
            add_survey(trace, i, lists->pdata[i], surveys[i], profiles);
            survey_free(surveys[i]);
        }
    }
    sharing_edit_launches(trace, link_profile,
                          &(struct linker){trace, profiles});
}
