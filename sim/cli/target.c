#include "sim/cli/target.h"

#include "devices/load.h"
#include "traces/options.h"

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

char *target_describe_settings(const struct target *target)
{
    return target->settings ? g_strjoinv(" ", target->settings) : g_strdup("");
}

void target_clear(struct target *target)
{
    g_free(target->device);
    g_strfreev(target->settings);
}
