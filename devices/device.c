#include "devices/device.h"

#include "devices/keys.h"
#include "traces/guess.h"

#include <string.h>

struct device *device_new(void)
{
    struct device *device = g_new0(struct device, 1);

    device->strings = g_string_chunk_new(4096);
    device->settings = g_new0(struct device_setting, device_key_count + 1);
    for (size_t i = 0; i < device_key_count; i++)
        device->settings[i].key = device_keys[i].name;
    return device;
}

void device_free(struct device *device)
{
    if (!device)
        return;
    g_string_chunk_free(device->strings);
    g_free(device->original);
    g_free(device->settings);
    g_free(device);
}

static bool is_whole(const struct device_key *key)
{
    return key->quantity == QUANTITY_COUNT || key->quantity == QUANTITY_SIZE;
}

static void put(struct device *device, const struct device_key *key,
                double value)
{
    void *field = (char *)device + key->offset;

    if (key->choices[0])
        *(bool *)field = value != 0;
    else if (is_whole(key))
        *(uint64_t *)field = (uint64_t)value;
    else
        *(double *)field = value;
}

void device_put_figure(struct device *device, size_t key, double value)
{
    put(device, &device_keys[key], value);
}

double device_figure(const struct device *device, size_t key)
{
    const void *field = (const char *)device + device_keys[key].offset;

    if (device_keys[key].choices[0])
        return *(const bool *)field;
    return is_whole(&device_keys[key]) ? (double)*(const uint64_t *)field
                                       : *(const double *)field;
}

size_t device_key_index(const char *name)
{
    size_t key = 0;

    while (key < device_key_count && strcmp(device_keys[key].name, name) != 0)
        key++;
    g_assert(key < device_key_count);
    return key;
}

static const char *guess_key(const char *typed)
{
    const char *dot = strrchr(typed, '.');
    struct guess whole = {.typed = typed};
    struct guess bare = {.typed = dot ? dot + 1 : typed};

    guess_try(&whole, "link.bandwidth", "link.bandwidth");
    for (size_t i = 0; i < device_key_count; i++) {
        const char *name = device_keys[i].name;

        guess_try(&whole, name, name);
        guess_try(&bare, name, strchr(name, '.') + 1);
    }
    return dot && whole.best ? whole.best : bare.best;
}

static bool refuse_key(const char *name, GError **error)
{
    size_t section_length = strcspn(name, ".") + 1;
    g_autoptr(GString) known = g_string_new(NULL);
    const char *meant = guess_key(name);

    if (meant)
        return FAIL(error, "there is no key \"%s\"; did you mean %s?", name,
                    meant);
    if (g_ascii_strncasecmp(name, "link.", section_length) == 0)
        g_string_append(known, ", link.bandwidth");
    for (size_t i = 0; i < device_key_count; i++)
        if (g_ascii_strncasecmp(device_keys[i].name, name, section_length) == 0)
            g_string_append_printf(known, ", %s", device_keys[i].name);
    if (known->len > 0)
        return FAIL(error, "there is no key \"%s\"; expected one of %s", name,
                    known->str + 2);
    return FAIL(error,
                "there is no key \"%s\"; expected one that \"cpsim devices "
                "h100\" lists, such as compute.units",
                name);
}

static bool store_choice(bool *field, const struct device_key *key,
                         const char *text, GError **error)
{
    bool is_second = g_ascii_strcasecmp(text, key->choices[1]) == 0;

    if (!is_second && g_ascii_strcasecmp(text, key->choices[0]) != 0)
        return FAIL(error, "%s is \"%s\"; expected %s or %s", key->name, text,
                    key->choices[0], key->choices[1]);
    *field = is_second;
    return true;
}

static bool store(struct device *device, const struct device_key *key,
                  const char *text, GError **error)
{
    void *field = (char *)device + key->offset;
    double value;

    if (key->choices[0])
        return store_choice(field, key, text, error);
    if (!quantity_parse(text, key->quantity, &value))
        return FAIL(error, "%s is \"%s\"; expected %s", key->name, text,
                    quantity_expected(key->quantity));
    if (value < key->least || value > key->most)
        return FAIL(error, "%s is %s; expected %s", key->name, text,
                    key->range);
    put(device, key, value);
    return true;
}

static bool is_link_rate(const struct device_key *key)
{
    return g_str_has_prefix(key->name, "link.") &&
           key->quantity == QUANTITY_RATE;
}

static bool runs_kernels_alike(const struct device *before,
                               const struct device *other)
{
    struct device one;
    size_t from = offsetof(struct device, compute);
    size_t bytes = offsetof(struct device, processor) - from;

    memcpy(&one, before, sizeof one);
    /* Capacity decides what fits, not how long it takes. */
    one.memory.bytes = other->memory.bytes;
    one.memory.max_allocation_bytes = other->memory.max_allocation_bytes;
    /* NOLINTNEXTLINE(*memory-comparison): zeroed padding, and no NaN. */
    return memcmp((const char *)&one + from, (const char *)other + from,
                  bytes) == 0;
}

bool device_set(struct device *device, struct device_setting setting,
                GError **error)
{
    GStringChunk *strings = device->strings;
    g_autofree char *name = g_ascii_strdown(setting.key, -1);
    bool is_both_ways = strcmp(name, "link.bandwidth") == 0, is_known = false;

    for (size_t i = 0; i < device_key_count; i++) {
        struct device_key key;
        struct device before;

        if (is_both_ways ? !is_link_rate(&device_keys[i])
                         : *name != *device_keys[i].name ||
                               strcmp(name, device_keys[i].name) != 0)
            continue;
        key = device_keys[i];
        key.name = setting.key;
        memcpy(&before, device, sizeof before);
        if (!store(device, &key, setting.value, error))
            return false;
        if (!device->original && !runs_kernels_alike(&before, device))
            device->original = g_memdup2(&before, sizeof before);
        device->settings[i] = (struct device_setting){
            device_keys[i].name, g_string_chunk_insert(strings, setting.value),
            setting.origin, g_string_chunk_insert(strings, setting.source)};
        is_known = true;
    }
    return is_known || refuse_key(setting.key, error);
}
