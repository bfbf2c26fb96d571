#include "sim/cli/target.h"

#include "analysis/what_if/what_if.h"
#include "devices/load.h"
#include "sim/cli/report.h"
#include "traces/options.h"
#include "traces/read.h"

static bool check_request(const struct target *target, GStrv words,
                          GError **error)
{
    if (g_strv_length(words) != 1)
        return MISUSE(error,
                      "expected one trace, as in \"%s my.trace -d h100\"",
                      g_get_prgname());
    return target->device ||
           MISUSE(error, "no device is named; expected such as \"-d h100\"");
}

struct device *target_load(const struct target *target, GStrv words,
                           GError **error)
{
    g_autoptr(Device) device = check_request(target, words, error)
                                   ? device_load(target->device, error)
                                   : NULL;

    for (char **setting = target->settings; device && setting && *setting;
         setting++) {
        if (!device_override(device, *setting, error)) {
            g_prefix_error(error, "--set: ");
            (*error)->code = CPSIM_ERROR_MISUSED;
            return NULL;
        }
    }
    return g_steal_pointer(&device);
}

struct trace *target_read_trace(const struct target *target,
                                const struct device *device, const char *path,
                                bool with_hash, GError **error)
{
    g_autoptr(WhatIf) what_if =
        what_if_parse((const char *const *)target->what_ifs, error);
    g_autoptr(Trace) trace =
        what_if ? trace_read_compact(path, with_hash, error) : NULL;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

    if (!what_if) {
        g_prefix_error(error, "--what-if: ");
        (*error)->code = CPSIM_ERROR_MISUSED;
    }
    if (!trace || !what_if_apply(what_if, trace, device,
                                 (struct what_if_log){NULL, warnings}, error))
        return NULL;
    report_warnings(warnings);
    return g_steal_pointer(&trace);
}

char *target_describe_settings(const struct target *target)
{
    GString *text = g_string_new(NULL);

    for (char **word = target->settings; word && *word; word++)
        g_string_append_printf(text, "%s%s", text->len ? " " : "", *word);
    for (char **word = target->what_ifs; word && *word; word++)
        g_string_append_printf(text, "%swhat-if=%s", text->len ? " " : "",
                               *word);
    return g_string_free(text, FALSE);
}

void target_clear(struct target *target)
{
    g_free(target->device);
    g_strfreev(target->settings);
    g_strfreev(target->what_ifs);
}
