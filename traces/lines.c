#include "traces/lines.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

#define BLOCK_BYTES (64 << 10)

struct lines {
    const char *path;
    gzFile file;
    GChecksum *checksum;
    GString *buffer;
    size_t taken_bytes; /* of `buffer`, as earlier lines */
    uint32_t number;
    bool is_drained, is_truncated, follows_return;
};

struct lines *lines_open(const char *path, GChecksum *checksum, GError **error)
{
    gzFile file = gzopen(path, "rbe");
    struct lines *lines;

    if (!file) {
        (void)FAIL(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    lines = g_new(struct lines, 1);
    *lines = (struct lines){.path = path,
                            .file = file,
                            .checksum = checksum,
                            .buffer = g_string_new(NULL)};
    return lines;
}

struct lines *lines_open_text(const char *name, const char *text)
{
    struct lines *lines = g_new(struct lines, 1);

    *lines = (struct lines){
        .path = name, .buffer = g_string_new(text), .is_drained = true};
    return lines;
}

void lines_close(struct lines *lines)
{
    if (!lines)
        return;
    gzclose(lines->file);
    g_string_free(lines->buffer, TRUE);
    g_free(lines);
}

static bool read_block(struct lines *lines, GError **error)
{
    GString *buffer = lines->buffer;
    size_t kept_bytes = buffer->len - lines->taken_bytes;
    int bytes, status;
    const char *problem;

    g_string_erase(buffer, 0, (gssize)lines->taken_bytes);
    lines->taken_bytes = 0;
    g_string_set_size(buffer, kept_bytes + BLOCK_BYTES);
    bytes = gzread(lines->file, buffer->str + kept_bytes, BLOCK_BYTES);
    problem = gzerror(lines->file, &status);
    if (bytes < 0)
        return FAIL(error, "%s", problem);
    g_string_truncate(buffer, kept_bytes + (size_t)bytes);
    lines->is_drained = bytes == 0;
    lines->is_truncated |= status == Z_BUF_ERROR;
    if (lines->checksum)
        g_checksum_update(lines->checksum, (guchar *)buffer->str + kept_bytes,
                          bytes);
    return true;
}

/* Reads on until the next line is whole in the buffer. */
static bool find_line(struct lines *lines, size_t *bytes, GError **error)
{
    for (*bytes = 0;;) {
        size_t left_bytes = lines->buffer->len - lines->taken_bytes;
        const char *start = lines->buffer->str + lines->taken_bytes;

        if (lines->follows_return && left_bytes > 0) {
            lines->follows_return = false;
            lines->taken_bytes += *start == '\n';
            continue;
        }
        *bytes += strcspn(start + *bytes, "\r\n");
        if (*bytes < left_bytes && start[*bytes] == '\0')
            return FAIL(error,
                        "%s:%u: found a zero byte, as in a binary or UTF-16 "
                        "file; expected UTF-8 text",
                        lines->path, lines->number + 1);
        if (*bytes > LINES_MAX_BYTES)
            return FAIL(error, "%s:%u: the line is over the limit of %d MiB",
                        lines->path, lines->number + 1, LINES_MAX_BYTES >> 20);
        if (*bytes < left_bytes || lines->is_drained)
            return left_bytes > 0;
        if (!read_block(lines, error))
            return false;
    }
}

bool lines_next(struct lines *lines, struct line *line, GError **error)
{
    size_t bytes;
    char *end;

    if (!find_line(lines, &bytes, error))
        return false;
    line->text = lines->buffer->str + lines->taken_bytes;
    end = line->text + bytes;
    line->number = ++lines->number;
    line->is_ended = *end != '\0';
    lines->follows_return = *end == '\r';
    lines->taken_bytes += bytes + line->is_ended;
    *end = '\0';
    if (line->number == 1 && g_str_has_prefix(line->text, "\ufeff"))
        line->text += strlen("\ufeff");
    line->bytes = (size_t)(end - line->text);
    return true;
}

bool lines_were_truncated(const struct lines *lines)
{
    return lines->is_truncated;
}
