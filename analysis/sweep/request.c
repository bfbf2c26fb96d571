#include "analysis/sweep/request.h"

#include "analysis/sweep/typed.h"
#include "traces/guess.h"

#include <string.h>

enum form {
    FORM_LIST,
    FORM_SINGLE,
    FORM_FLAG
};

#define AT(field) offsetof(struct sweep_request, field)

/* Each but the last is an option of that name too. */
static const struct field {
    const char *name;
    size_t offset;
    enum form form;
    bool has_paths, is_section;
} fields[] = {
    {"device", AT(devices), FORM_LIST, .has_paths = true},
    {"set", AT(settings), FORM_LIST, .is_section = true},
    {"what-if", AT(what_ifs), .form = FORM_LIST},
    {"vary", AT(varied), FORM_LIST, .is_section = true},
    {"sample", AT(sampled), FORM_LIST, .is_section = true},
    {"samples", AT(samples), .form = FORM_SINGLE},
    {"seed", AT(seed), .form = FORM_SINGLE},
    {"host", AT(host), FORM_SINGLE, .has_paths = true},
    {"own-hosts", AT(keeps_own_hosts), .form = FORM_FLAG},
    {"commands", AT(stores_commands), .form = FORM_FLAG},
    {"trace", AT(traces), FORM_LIST, .has_paths = true},
};

struct reader {
    struct sweep_request *request;
    const char *folder;
    const struct field *section;
    bool is_given[G_N_ELEMENTS(fields)];
};

static void *place_of(const struct sweep_request *request,
                      const struct field *field)
{
    return (char *)request + field->offset;
}

/* A name may be in the plural. */
static const struct field *find_field(const char *name)
{
    const struct field *near = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autofree char *plural = g_strconcat(fields[i].name, "s", NULL);

        if (g_ascii_strcasecmp(name, fields[i].name) == 0)
            return &fields[i];
        if (g_ascii_strcasecmp(name, plural) == 0)
            near = &fields[i];
    }
    return near;
}

/* Takes `text` over. */
static void put(const struct reader *reader, const struct field *field,
                char *text)
{
    void *place = place_of(reader->request, field);

    if (field->form == FORM_LIST) {
        GStrv *list = place;
        guint count = *list ? g_strv_length(*list) : 0;

        *list = g_renew(char *, *list, count + 2);
        (*list)[count] = text;
        (*list)[count + 1] = NULL;
    } else if (!*(char **)place) {
        *(char **)place = text;
    } else {
        g_free(text);
    }
}

/* Paths count from the experiment file. A device may have parts after it. */
static char *locate(const struct reader *reader, const struct field *field,
                    const char *name)
{
    g_autofree char *path = g_build_filename(reader->folder, name, NULL);
    g_autofree char *bare =
        g_strndup(path, strlen(path) - strlen(name) + strcspn(name, "+"));

    if (g_path_is_absolute(name) || strcmp(reader->folder, ".") == 0 ||
        (field->offset != AT(traces) &&
         !g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
         !g_file_test(bare, G_FILE_TEST_IS_REGULAR)))
        return g_strdup(name);
    return g_steal_pointer(&path);
}

static bool read_flag(const struct reader *reader, const struct field *field,
                      const char *value, GError **error)
{
    g_autofree char *word = g_ascii_strdown(value, -1);
    bool is_on = g_strv_contains((const char *[]){"yes", "true", NULL}, word);

    *(gboolean *)place_of(reader->request, field) |= is_on;
    return is_on ||
           g_strv_contains((const char *[]){"no", "false", NULL}, word) ||
           FAIL(error, "%s is \"%s\"; expected yes or no", field->name, value);
}

static bool refuse_name(const char *name, GError **error)
{
    struct guess guess = {.typed = name};

    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        guess_try(&guess, fields[i].name, fields[i].name);
    if (guess.best)
        return FAIL(error, "found \"%s\"; did you mean %s?", name, guess.best);
    return FAIL(error,
                "found \"%s\"; expected traces, devices, what-if, samples, "
                "seed, host, own-hosts or commands, or a key under [vary], "
                "[sample] or [set]",
                name);
}

static char *unquote(char *value)
{
    char *end =
        *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;

    if (!end || end[1])
        return value;
    *end = '\0';
    return value + 1;
}

static bool read_entry(struct reader *reader, const char *name,
                       const char *value, GError **error)
{
    const struct field *field = find_field(name);
    g_auto(GStrv) paths = NULL;

    if (reader->section && (!field || field->offset == AT(what_ifs))) {
        put(reader, reader->section, g_strconcat(name, "=", value, NULL));
        return true;
    }
    if (!field)
        return refuse_name(name, error);
    if (field->form != FORM_LIST && reader->is_given[field - fields])
        return FAIL(error, "%s is given twice; expected it once", field->name);
    reader->is_given[field - fields] = true;
    if (field->form == FORM_FLAG)
        return read_flag(reader, field, value, error);
    if (!field->has_paths) {
        put(reader, field, g_strdup(value));
        return true;
    }
    paths = typed_split_list(value);
    for (char **path = paths; *path; path++)
        put(reader, field, locate(reader, field, *path));
    return true;
}

static bool read_line(void *data, char *line, GError **error)
{
    struct reader *reader = data;
    char *value = g_strchug(line), *name;

    if (*value == ';')
        return true;
    if (*value == '[') {
        name = g_strstrip(g_strdelimit(value, "[]", ' '));
        reader->section = find_field(name);
        return (reader->section && reader->section->is_section) ||
               FAIL(error, "found [%s]; expected [vary], [sample] or [set]",
                    name);
    }
    name = strsep(&value, "=:");
    return value ? read_entry(reader, g_strstrip(name),
                              unquote(g_strstrip(value)), error)
                 : FAIL(error, "cannot read this line; expected \"name = "
                               "value\" or \"[section]\"");
}

bool request_read_file(struct sweep_request *request, const char *path,
                       GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    struct reader reader = {request, folder, .section = NULL};

    return typed_read_file(path, read_line, &reader, error);
}

static void add_option(GStrvBuilder *words, const char *name, const char *value)
{
    g_autofree char *option = g_strconcat("--", name, NULL);

    g_strv_builder_add_many(words, option, value, NULL);
}

GStrv request_words(const struct sweep_request *request)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    for (size_t i = 0; i + 1 < G_N_ELEMENTS(fields); i++) {
        const void *place = place_of(request, &fields[i]);

        switch (fields[i].form) {
        case FORM_LIST:
            for (char **at = *(const GStrv *)place; at && *at; at++)
                add_option(words, fields[i].name, *at);
            break;
        case FORM_SINGLE:
            if (*(char *const *)place)
                add_option(words, fields[i].name, *(char *const *)place);
            break;
        case FORM_FLAG:
            if (*(const gboolean *)place)
                add_option(words, fields[i].name, NULL);
            break;
        }
    }
    g_strv_builder_add(words, "--");
    g_strv_builder_addv(words, (const char **)request->traces);
    return g_strv_builder_end(words);
}

void request_clear(struct sweep_request *request)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (fields[i].form == FORM_LIST)
            g_strfreev(*(GStrv *)place_of(request, &fields[i]));
        else if (fields[i].form == FORM_SINGLE)
            g_free(*(char **)place_of(request, &fields[i]));
    }
}
