/* Streams Kineto's JSON. Most of a file is operators and Python frames, which
 * are dropped as they pass. */
#include "traces/import/kineto.h"

#include "traces/import/scanner.h"
#include "traces/quantity.h"

#include <inttypes.h>
#include <math.h>

/* In 2096. Two such dates can be added. */
#define MAX_DATE_US 4e15
#define MAX_UNITS 1e6

enum field_type {
    FIELD_IGNORED,
    FIELD_NUMBER,
    FIELD_ID,
    FIELD_TIME,
    FIELD_RATIO,
    FIELD_TRIPLE,
    FIELD_NAME,
    FIELD_CATEGORY
};

/* An element of either list. */
struct element {
    struct kineto_event event;
    struct kineto_device device;
    double groups_per_unit;
};

#define FIELD(key, type, member)                                               \
    {                                                                          \
        key, sizeof(key) - 1, type, offsetof(struct element, member)           \
    }

struct field {
    const char *key;
    size_t key_bytes;
    enum field_type type;
    size_t offset;
};

static const struct field no_fields[] = {{0}};

static const struct field event_fields[] = {
    FIELD("cat", FIELD_CATEGORY, event.category),
    FIELD("name", FIELD_NAME, event.name),
    FIELD("pid", FIELD_ID, event.process),
    FIELD("tid", FIELD_ID, event.thread),
    FIELD("ts", FIELD_TIME, event.start_ns),
    FIELD("dur", FIELD_TIME, event.length_ns),
    {0}};

static const struct field argument_fields[] = {
    FIELD("correlation", FIELD_NUMBER, event.correlation),
    FIELD("device", FIELD_NUMBER, event.device),
    FIELD("inDevice", FIELD_NUMBER, event.device),
    FIELD("stream", FIELD_NUMBER, event.stream),
    FIELD("wait_on_stream", FIELD_NUMBER, event.awaited_stream),
    FIELD("wait_on_cuda_event_record_corr_id", FIELD_NUMBER,
          event.awaited_record),
    FIELD("bytes", FIELD_NUMBER, event.bytes),
    FIELD("size", FIELD_NUMBER, event.bytes),
    FIELD("registers per thread", FIELD_NUMBER, event.registers),
    FIELD("shared memory", FIELD_NUMBER, event.local_bytes),
    FIELD("grid", FIELD_TRIPLE, event.grid),
    FIELD("block", FIELD_TRIPLE, event.block),
    FIELD("blocks per SM", FIELD_RATIO, groups_per_unit),
    {0}};

static const struct field device_fields[] = {
    FIELD("id", FIELD_NUMBER, device.id),
    FIELD("name", FIELD_NAME, device.name),
    FIELD("numSms", FIELD_NUMBER, device.units),
    FIELD("warpSize", FIELD_NUMBER, device.gpu.simd_width),
    FIELD("maxThreadsPerMultiprocessor", FIELD_NUMBER,
          device.gpu.items_per_unit),
    FIELD("regsPerMultiprocessor", FIELD_NUMBER, device.gpu.registers_per_unit),
    FIELD("sharedMemPerMultiprocessor", FIELD_NUMBER,
          device.gpu.local_per_unit_bytes),
    FIELD("totalGlobalMem", FIELD_NUMBER, device.gpu.memory_bytes),
    {0}};

/* The capitalised ones are those of older versions. */
static const struct {
    const char *word;
    enum kineto_category category;
} categories[] = {{"kernel", KINETO_KERNEL},     {"Kernel", KINETO_KERNEL},
                  {"gpu_memcpy", KINETO_COPY},   {"Memcpy", KINETO_COPY},
                  {"gpu_memset", KINETO_FILL},   {"Memset", KINETO_FILL},
                  {"cuda_runtime", KINETO_CALL}, {"Runtime", KINETO_CALL},
                  {"cuda_driver", KINETO_CALL},  {"cuda_sync", KINETO_SYNC}};

/* The depth of an element's keys. A bare list counts as within an object. */
#define ELEMENT_DEPTH 3

struct parser {
    struct kineto_file *file;
    struct scanner *scanner;
    const struct field *list; /* the fields of the open list's elements */
    const struct field *field;
    struct element element;
    GString *name;
    unsigned depth, position;
    bool is_in_arguments, is_out_of_range;
};

static bool is_word(const struct token *token, const char *word)
{
    return strlen(word) == token->bytes &&
           memcmp(token->text, word, token->bytes) == 0;
}

/* Returns how many digits it took, which is too few to overflow. */
static size_t parse_digits(const char *text, int64_t *number)
{
    size_t count = 0;

    for (*number = 0; count < 18 && text[count] >= '0' && text[count] <= '9';)
        *number = *number * 10 + (text[count++] - '0');
    return count;
}

/* Dates since 1970 have more digits than a double. */
static bool parse_time(const struct token *token, int64_t *time_ns)
{
    int64_t whole_us, fraction_ns = 0;
    const char *at = token->text + parse_digits(token->text, &whole_us);
    char *end;
    double time_us;

    if (*at == '.')
        for (int64_t scale = 100; g_ascii_isdigit(*++at); scale /= 10)
            fraction_ns += scale * (*at - '0');
    if (at == token->text + token->bytes && (double)whole_us < MAX_DATE_US) {
        *time_ns = 1000 * whole_us + fraction_ns;
        return true;
    }
    time_us = g_ascii_strtod(token->text, &end);
    if (end == token->text || !(time_us >= 0 && time_us < MAX_DATE_US))
        return false;
    *time_ns = (int64_t)(time_us * 1000);
    return true;
}

/* ROCm's numbers can come in quotes. Leaves `number` as it is for a word. */
static bool parse_number(const struct token *token, int64_t *number)
{
    int64_t value;
    char *end = NULL;

    if (parse_digits(token->text, &value) < token->bytes)
        value = g_ascii_strtoll(token->text, &end, 10);
    if (end == token->text)
        return false;
    *number = value;
    return true;
}

/* Older versions name their processes and threads. */
static void parse_id(const struct token *token, int64_t *id)
{
    g_autofree char *text = NULL;

    if (parse_number(token, id))
        return;
    text = g_strndup(token->text, token->bytes);
    *id = g_str_hash(text);
}

static void take_category(struct parser *parser, const struct token *token)
{
    for (size_t i = 0; i < G_N_ELEMENTS(categories); i++) {
        if (is_word(token, categories[i].word)) {
            parser->element.event.category = categories[i].category;
            return;
        }
    }
    scanner_hurry(parser->scanner);
}

static void take_value(struct parser *parser, const struct token *token)
{
    void *member = (char *)&parser->element + parser->field->offset;
    int64_t number = 0;

    switch (parser->field->type) {
    case FIELD_IGNORED:
        break;
    case FIELD_NUMBER:
        parse_number(token, member);
        break;
    case FIELD_ID:
        parse_id(token, member);
        break;
    case FIELD_TIME:
        parser->is_out_of_range |= !parse_time(token, member);
        break;
    case FIELD_RATIO:
        if (parser->file->units == 0)
            *(double *)member = g_ascii_strtod(token->text, NULL);
        break;
    case FIELD_TRIPLE:
        parse_number(token, &number);
        if (number < 0 || number > UINT32_MAX)
            parser->is_out_of_range = true;
        else if (parser->position < 3)
            ((uint32_t *)member)[parser->position++] = (uint32_t)number;
        break;
    case FIELD_NAME:
        scanner_decode(token, parser->name);
        break;
    case FIELD_CATEGORY:
        take_category(parser, token);
        break;
    }
}

static void take_key(struct parser *parser, const struct token *key)
{
    const struct field *field = no_fields;

    if (parser->depth == 1) {
        parser->list = is_word(key, "traceEvents")        ? event_fields
                       : is_word(key, "deviceProperties") ? device_fields
                                                          : no_fields;
    } else if (parser->depth == ELEMENT_DEPTH) {
        parser->is_in_arguments = is_word(key, "args");
        field = parser->list;
    } else if (parser->depth == ELEMENT_DEPTH + 1 && parser->is_in_arguments) {
        field = argument_fields;
    }
    while (field->key && (field->key_bytes != key->bytes ||
                          memcmp(field->key, key->text, key->bytes) != 0))
        field++;
    parser->field = field;
    parser->position = 0;
}

static void take_opener(struct parser *parser, const struct token *bracket)
{
    if (parser->depth == 0 && *bracket->text == '[') {
        parser->list = event_fields;
        parser->depth++;
    }
    if (++parser->depth != ELEMENT_DEPTH)
        return;
    parser->element = (struct element){.event = {.start_ns = -1,
                                                 .length_ns = -1,
                                                 .correlation = -1,
                                                 .device = -1,
                                                 .stream = -1,
                                                 .awaited_stream = -1,
                                                 .awaited_record = -1,
                                                 .category = KINETO_IGNORED}};
    parser->is_out_of_range = false;
    g_string_truncate(parser->name, 0);
}

static bool is_size(int64_t number)
{
    return number >= 0 && (double)number < QUANTITY_MAX / 2;
}

/* For files that have lost their deviceProperties. The ratio has six decimals,
 * which is enough even for one group. */
static void count_units(struct parser *parser)
{
    const struct element *element = &parser->element;
    double units =
        round(kineto_groups(&element->event) / element->groups_per_unit);

    if (units >= 1 && units <= MAX_UNITS)
        parser->file->units = (int64_t)units;
}

static bool keep_event(struct parser *parser, GError **error)
{
    struct kineto_event *event = &parser->element.event;

    if (parser->is_out_of_range || event->start_ns < 0 ||
        !is_size(event->length_ns) || !is_size(event->bytes) ||
        !is_size(event->registers) || !is_size(event->local_bytes))
        return FAIL(error,
                    "%s: byte %" PRId64 ": the event \"%.80s\" lacks its ts or "
                    "dur, or has a negative or enormous number",
                    parser->file->path, scanner_offset_bytes(parser->scanner),
                    parser->name->str);
    if (event->category == KINETO_CALL)
        event->role = kineto_role_of(parser->name->str);
    if (event->category == KINETO_CALL && event->role == KINETO_NO_ROLE)
        return true;
    if (parser->element.groups_per_unit > 0)
        count_units(parser);
    /* "No stream" is written as either. */
    if (event->stream == UINT32_MAX)
        event->stream = -1;
    event->name =
        g_string_chunk_insert_const(parser->file->names, parser->name->str);
    g_array_append_vals(parser->file->events, event, 1);
    return true;
}

static bool take_closer(struct parser *parser, GError **error)
{
    struct kineto_device *device = &parser->element.device;

    parser->field = no_fields;
    if (parser->depth-- != ELEMENT_DEPTH)
        return true;
    if (parser->list == device_fields) {
        device->units = is_size(device->units) ? device->units : 0;
        device->name =
            g_string_chunk_insert(parser->file->names, parser->name->str);
        g_array_append_vals(parser->file->devices, device, 1);
    }
    return parser->element.event.category == KINETO_IGNORED ||
           keep_event(parser, error);
}

bool kineto_parse(struct kineto_file *file, GError **error)
{
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(Scanner) scanner = scanner_open(file->path, error);
    struct parser parser = {file, scanner, no_fields, no_fields, .name = name};
    struct token token;

    while (scanner && scanner_next(scanner, &token, error)) {
        switch (token.kind) {
        case TOKEN_OPEN:
            take_opener(&parser, &token);
            break;
        case TOKEN_CLOSE:
            if (!take_closer(&parser, error))
                return false;
            break;
        case TOKEN_KEY:
            take_key(&parser, &token);
            break;
        case TOKEN_VALUE:
            take_value(&parser, &token);
            break;
        case TOKEN_END:
            return true;
        }
    }
    return false;
}
