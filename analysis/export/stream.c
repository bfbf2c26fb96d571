#include "analysis/export/stream.h"

#include <string.h>
#include <yajl/yajl_gen.h>

#define BLOCK_BYTES (256 << 10)

struct stream {
    struct draft *draft;
    yajl_gen escaper;
    size_t used_bytes;
    bool needs_comma;
    char block[BLOCK_BYTES];
};

struct stream *stream_new(struct draft *draft)
{
    struct stream *stream = g_new0(struct stream, 1);

    stream->draft = draft;
    stream->escaper = yajl_gen_alloc(NULL);
    return stream;
}

static void drain(struct stream *stream)
{
    draft_write(stream->draft, stream->block, stream->used_bytes);
    stream->used_bytes = 0;
}

void stream_free(struct stream *stream)
{
    if (!stream)
        return;
    drain(stream);
    yajl_gen_free(stream->escaper);
    g_free(stream);
}

static inline void put(struct stream *stream, const void *text, size_t bytes)
{
    if (stream->used_bytes + bytes > BLOCK_BYTES) {
        drain(stream);
        draft_write(stream->draft, text, bytes);
        return;
    }
    memcpy(stream->block + stream->used_bytes, text, bytes);
    stream->used_bytes += bytes;
}

static inline void begin_value(struct stream *stream, const char *key)
{
    if (stream->needs_comma)
        put(stream, ",", 1);
    stream->needs_comma = true;
    if (!key)
        return;
    put(stream, "\"", 1);
    put(stream, key, strlen(key));
    put(stream, "\":", 2);
}

void stream_open(struct stream *stream, const char *key, char bracket)
{
    begin_value(stream, key);
    put(stream, &bracket, 1);
    stream->needs_comma = false;
}

void stream_close(struct stream *stream, char bracket)
{
    put(stream, &bracket, 1);
    stream->needs_comma = true;
}

void stream_word(struct stream *stream, const char *key, const char *word)
{
    if (!word)
        return;
    begin_value(stream, key);
    put(stream, "\"", 1);
    put(stream, word, strlen(word));
    put(stream, "\"", 1);
}

static bool needs_escapes(const char *text)
{
    while ((guchar)*text >= ' ' && *text != '"' && *text != '\\')
        text++;
    return *text != '\0';
}

void stream_text(struct stream *stream, const char *key, const char *text)
{
    const unsigned char *escaped;
    size_t bytes;

    if (!text || !needs_escapes(text)) {
        stream_word(stream, key, text);
        return;
    }
    yajl_gen_clear(stream->escaper);
    yajl_gen_reset(stream->escaper, NULL);
    yajl_gen_string(stream->escaper, (const unsigned char *)text, strlen(text));
    yajl_gen_get_buf(stream->escaper, &escaped, &bytes);
    begin_value(stream, key);
    put(stream, escaped, bytes);
}

/* printf would take most of the time. */
void stream_fixed(struct stream *stream, const char *key, int64_t number,
                  int decimals)
{
    char digits[32], *first = digits + sizeof digits;
    uint64_t rest = (uint64_t)ABS(number);

    for (int place = 0; place < decimals; place++, rest /= 10)
        *--first = (char)('0' + rest % 10);
    if (decimals > 0)
        *--first = '.';
    do
        *--first = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (number < 0)
        *--first = '-';
    begin_value(stream, key);
    put(stream, first, (size_t)(digits + sizeof digits - first));
}
