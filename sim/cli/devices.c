/* cpsim devices */
#include "devices/catalogue.h"
#include "devices/load.h"
#include "sim/cli/cli.h"

#include <stdio.h>

/* The output is itself a device file. */
static bool show(const char *name, GError **error)
{
    g_autoptr(Device) device = device_load(name, error);

    if (!device)
        return false;
    printf("format = %d\nname = %s\n", DEVICE_FORMAT, device->name);
    if (device->model && !device->original)
        printf("model = %s\n", device->model);
    for (const struct device_setting *setting = device->settings; setting->key;
         setting++)
        printf("%-26s = %-13s (%s: %s)\n", setting->key, setting->value,
               setting->origin, setting->source);
    return true;
}

static bool list(GError **error)
{
    for (const struct catalogue_entry *entry = catalogue_entries; entry->name;
         entry++) {
        g_autoptr(Device) device = device_load(entry->name, error);

        if (!device)
            return false;
        printf("%-8s %s%s\n", entry->name, device->model,
               device->has_contention ? ""
                                      : ", without overheads or contention");
    }
    return true;
}

bool cli_devices(GStrv *arguments, GError **error)
{
    const GOptionEntry entries[] = {G_OPTION_ENTRY_NULL};

    if (!options_parse(
            "[DEVICE]",
            "Lists the catalogue, or shows each figure of one device "
            "with its source.",
            entries, false, arguments, error))
        return false;
    if (g_strv_length(*arguments) > 1)
        return MISUSE(error, "expected at most one device");
    return **arguments ? show(**arguments, error) : list(error);
}
