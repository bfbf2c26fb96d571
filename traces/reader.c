#include "traces/reader.h"

#include "traces/hash.h"

#include <string.h>

#define LEAST_RECENT_BITS 8
#define MOST_RECENT_BITS 20

static const char *const namespace_words[READER_NAMESPACES] = {
    "device",  "queue", "buffer", "kernel",
    "profile", "site",  "thread", "event"};

void reader_fail(struct reader *reader, const char *format, ...)
{
    va_list values;

    if (reader->error)
        return;
    va_start(values, format);
    reader->error =
        g_error_new_valist(CPSIM_ERROR, CPSIM_ERROR_FAILED, format, values);
    va_end(values);
    g_prefix_error(&reader->error, "%s:%u: ", reader->trace->path,
                   reader->statement->line);
}

static const char *take(struct reader *reader, unsigned part)
{
    reader->used_parts |= 1U << part;
    return reader->statement->parts[part].value;
}

const char *reader_word(struct reader *reader, const char *what)
{
    uint32_t left = reader->statement->bare_parts & ~reader->used_parts;

    if (left)
        return take(reader, (unsigned)__builtin_ctz(left));
    reader_fail(reader, "\"%s\" is incomplete; expected %s",
                reader->statement->verb, what);
    return "";
}

const char *reader_search_options(struct reader *reader, const char *key)
{
    const struct statement *statement = reader->statement;

    for (uint32_t left =
             ~statement->bare_parts & ((1U << statement->part_count) - 1);
         left; left &= left - 1) {
        unsigned part = (unsigned)__builtin_ctz(left);

        if (statement_is_word(statement->parts[part].key, key))
            return take(reader, part);
    }
    return NULL;
}

bool reader_has_word(struct reader *reader, const char *word)
{
    for (uint32_t left = reader->statement->bare_parts & ~reader->used_parts;
         left; left &= left - 1) {
        unsigned part = (unsigned)__builtin_ctz(left);
        const char *value = reader->statement->parts[part].value;

        if (statement_is_word(value, word) ||
            ((*value | ' ') == *word && g_ascii_strcasecmp(value, word) == 0))
            return take(reader, part) != NULL;
    }
    return false;
}

unsigned reader_flags(struct reader *reader, const struct words_flag *table,
                      unsigned allowed)
{
    unsigned flags = 0;

    for (; table->word && (reader->statement->bare_parts & ~reader->used_parts);
         table++)
        if ((table->flag & allowed) && reader_has_word(reader, table->word))
            flags |= table->flag;
    return flags;
}

void reader_refuse_leftovers(struct reader *reader)
{
    unsigned first = (unsigned)__builtin_ctz(~reader->used_parts);
    const struct statement_part *part;

    if (first >= reader->statement->part_count)
        return;
    part = &reader->statement->parts[first];
    reader_fail(reader, "\"%.80s%s\" is unknown or repeated here",
                part->key ? part->key : part->value, part->key ? "=" : "");
}

double reader_parse(struct reader *reader, const char *text,
                    enum quantity quantity)
{
    double value;

    if (quantity_parse(text, quantity, &value))
        return value;
    reader_fail(reader, "found \"%.80s\"; expected %s", text,
                quantity_expected(quantity));
    return 0;
}

bool reader_dimensions(struct reader *reader, const char *key, uint64_t rest,
                       uint64_t sizes[3])
{
    const char *text = reader_option(reader, key);
    char copy[64];
    char *next = copy;
    bool is_valid;
    double product = 1;

    if (!text)
        return false;
    is_valid = g_strlcpy(copy, text, sizeof copy) < sizeof copy;
    for (int i = 0; i < 3; i++) {
        double size = (double)rest;

        if (next && !quantity_parse(strsep(&next, "xX"), QUANTITY_COUNT, &size))
            is_valid = false;
        sizes[i] = is_valid ? (uint64_t)size : 1;
        product *= (double)sizes[i];
    }
    if (!is_valid || next || (rest && product > QUANTITY_MAX))
        reader_fail(reader,
                    "found %s=%.80s; expected one to three whole numbers such "
                    "as 256 or 16x16, with a product up to 2^53",
                    key, text);
    return true;
}

bool reader_next_item(struct reader *reader, const char **list,
                      char item[READER_MAX_NAME_BYTES + 1])
{
    const char *text = *list;
    size_t length = 0;

    if (!text || reader->error)
        return false;
    for (; text[length] && text[length] != ','; length++) {
        if (length == READER_MAX_NAME_BYTES) {
            reader_fail(reader, "a name is over the limit of %d bytes",
                        READER_MAX_NAME_BYTES);
            return false;
        }
        item[length] = text[length];
    }
    item[length] = '\0';
    *list = text[length] ? text + length + 1 : NULL;
    return true;
}

/* A name of up to 8 bytes as a number, or 0. */
static uint64_t letters_of(const char *name)
{
    uint64_t letters = 0;

    for (int i = 0; name[i]; i++) {
        if (i == sizeof letters)
            return 0;
        letters = letters << 8 | (guchar)name[i];
    }
    return letters;
}

void reader_size_recent(struct reader *reader, enum reader_namespace space)
{
    guint count = g_hash_table_size(reader->names[space]);
    unsigned bits =
        CLAMP(g_bit_storage(count) + 2, LEAST_RECENT_BITS, MOST_RECENT_BITS);

    if (bits == reader->recent_bits[space])
        return;
    g_free(reader->recent[space]);
    reader->recent[space] = g_new0(struct reader_recent, 1U << bits);
    reader->recent_bits[space] = bits;
}

uint32_t reader_lookup(struct reader *reader, enum reader_namespace space,
                       const char *name)
{
    uint64_t letters = letters_of(name);
    struct reader_recent *recent =
        &reader->recent[space][hash_mix(0, letters) >>
                               (64 - reader->recent_bits[space])];
    uint32_t index;

    if (letters && recent->letters == letters)
        return recent->index;
    /* Indices are stored plus one, so that "absent" wraps to TRACE_NONE. */
    index =
        GPOINTER_TO_UINT(g_hash_table_lookup(reader->names[space], name)) - 1;
    if (index != TRACE_NONE)
        *recent = (struct reader_recent){letters, index};
    return index;
}

uint32_t reader_find(struct reader *reader, enum reader_namespace space,
                     const char *name)
{
    uint32_t index = reader_lookup(reader, space, name);

    if (index == TRACE_NONE)
        reader_fail(reader,
                    "there is no %s \"%.80s\"; expected one that an earlier "
                    "line names",
                    namespace_words[space], name);
    return index;
}

static bool is_name(const char *name)
{
    size_t length = 0;

    for (; name[length]; length++)
        if (!g_ascii_isalnum(name[length]) && !(name[length] & 0x80) &&
            !strchr("_-.", name[length]))
            return false;
    return length > 0 && length <= READER_MAX_NAME_BYTES &&
           !g_ascii_isdigit(*name) && *name != '-' && *name != '.' &&
           strcmp(name, "none") != 0;
}

const char *reader_bind(struct reader *reader, enum reader_namespace space,
                        const char *name, uint32_t index)
{
    const char *copy = trace_intern(reader->trace, name);
    bool is_new = g_hash_table_insert(reader->names[space], (char *)copy,
                                      GUINT_TO_POINTER(index + 1));

    reader_size_recent(reader, space);
    if (is_new && !is_name(name))
        reader_fail(reader,
                    "\"%.80s\" cannot be a name; expected a letter or _, then "
                    "letters, digits, _, - or . (up to %d bytes, and not "
                    "\"none\")",
                    name, READER_MAX_NAME_BYTES);
    if (!is_new)
        reader_fail(reader, "%s \"%s\" already exists; expected a new name",
                    namespace_words[space], name);
    return copy;
}
