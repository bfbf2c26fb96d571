#include "traces/import/scanner.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <zlib.h>

#define BLOCK_BYTES (1 << 20)
/* At least this much lies ahead of each token, unless the file ends sooner. */
#define LOOKAHEAD_BYTES (BLOCK_BYTES / 8)
#define MAX_DEPTH 256

struct scanner {
    const char *path;
    gzFile file;
    GString *block;
    const char *at, *end; /* in the block; a NUL stands at the end */
    int64_t passed_bytes; /* before the block */
    bool is_all_read, has_begun, has_key;
    size_t depth;
    char closers[MAX_DEPTH + 1];
    /* Of the latest open object's brace, or 0 if its line has more on it. */
    size_t indent;
};

int64_t scanner_offset_bytes(const struct scanner *scanner)
{
    return scanner->passed_bytes + (scanner->at - scanner->block->str);
}

static bool refuse(const struct scanner *scanner, const char *fault,
                   GError **error)
{
    return FAIL(error, "%s: byte %" PRId64 ": %s; expected whole, valid JSON",
                scanner->path, scanner_offset_bytes(scanner), fault);
}

/* At least doubles what lies ahead, so that a long string costs linear time. */
static bool read_more(struct scanner *scanner, GError **error)
{
    GString *block = scanner->block;
    size_t kept = (size_t)(scanner->end - scanner->at);
    size_t wanted = MAX(BLOCK_BYTES, kept), bytes;
    int code;
    const char *problem;

    scanner->passed_bytes = scanner_offset_bytes(scanner);
    g_string_erase(block, 0, scanner->at - block->str);
    g_string_set_size(block, kept + wanted);
    bytes = gzfread(block->str + kept, 1, wanted, scanner->file);
    g_string_truncate(block, kept + bytes);
    scanner->at = block->str;
    scanner->end = block->str + block->len;
    scanner->is_all_read = bytes < wanted;
    problem = gzerror(scanner->file, &code);
    return code == Z_OK || FAIL(error, "%s", problem);
}

struct scanner *scanner_open(const char *path, GError **error)
{
    g_autoptr(Scanner) scanner = g_new0(struct scanner, 1);

    scanner->path = path;
    scanner->block = g_string_new(NULL);
    scanner->at = scanner->end = scanner->block->str;
    if (!(scanner->file = gzopen(path, "rbe"))) {
        (void)FAIL(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    if (!read_more(scanner, error))
        return NULL;
    if (g_str_has_prefix(scanner->at, "\ufeff"))
        scanner->at += strlen("\ufeff");
    return g_steal_pointer(&scanner);
}

void scanner_free(struct scanner *scanner)
{
    if (!scanner)
        return;
    gzclose(scanner->file);
    g_string_free(scanner->block, TRUE);
    g_free(scanner);
}

static bool is_space(char letter)
{
    return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

static bool ends_value(char letter)
{
    return letter == ',' || letter == '}' || letter == ']' || letter == ':' ||
           letter == '\0';
}

static bool is_escaped(const char *quote)
{
    const char *first = quote;

    while (first[-1] == '\\')
        first--;
    return (quote - first) % 2 == 1;
}

/* A quote that more text follows on its line is part of the string. */
static const char *find_closing_quote(const struct scanner *scanner)
{
    const char *quote = scanner->at;

    while ((quote = memchr(quote + 1, '"', (size_t)(scanner->end - quote)))) {
        const char *next = quote + 1;

        while (*next == ' ')
            next++;
        if (next == scanner->end && !scanner->is_all_read)
            return NULL;
        if ((ends_value(*next) || is_space(*next)) && !is_escaped(quote))
            break;
    }
    return quote;
}

static bool take_string(struct scanner *scanner, struct token *token,
                        GError **error)
{
    const char *quote;

    while (!(quote = find_closing_quote(scanner))) {
        if (scanner->is_all_read)
            return refuse(scanner, "the file ends within a string", error);
        if (!read_more(scanner, error))
            return false;
    }
    token->text = scanner->at + 1;
    token->bytes = (size_t)(quote - token->text);
    scanner->at = quote + 1;
    return true;
}

static bool take_word(struct scanner *scanner, struct token *token,
                      GError **error)
{
    const char *end = scanner->at;

    while (!ends_value(*end) && !is_space(*end))
        end++;
    token->bytes = (size_t)(end - scanner->at);
    scanner->at = end;
    return token->bytes > 0 || refuse(scanner, "a value is missing", error);
}

static bool take_opener(struct scanner *scanner, size_t indent, GError **error)
{
    const char *brace = scanner->at++;

    if (scanner->depth == MAX_DEPTH)
        return refuse(scanner, "it is nested too deeply", error);
    scanner->closers[++scanner->depth] = *brace == '{' ? '}' : ']';
    scanner->indent = brace[1] == '\n' || brace[1] == '\r' ? indent : 0;
    return true;
}

static bool take_closer(struct scanner *scanner, GError **error)
{
    if (scanner->has_key || *scanner->at != scanner->closers[scanner->depth])
        return refuse(scanner, "this bracket is out of place", error);
    scanner->at++;
    scanner->depth--;
    scanner->indent = 0;
    return true;
}

/* Separators say nothing that the order of tokens does not. `indent` stays as
 * it is unless the next token is the first of its line. */
static bool pass_separators(struct scanner *scanner, size_t *indent,
                            GError **error)
{
    for (;;) {
        const char *at = scanner->at, *line = NULL;

        for (; is_space(*at) || *at == ',' || (*at == ':' && scanner->has_key);
             at++)
            line = *at == '\n' ? at + 1 : line;
        *indent = line ? (size_t)(at - line) : *indent;
        scanner->at = at;
        if (scanner->end - at >= LOOKAHEAD_BYTES || scanner->is_all_read)
            return true;
        if (!read_more(scanner, error))
            return false;
    }
}

bool scanner_next(struct scanner *scanner, struct token *token, GError **error)
{
    size_t indent = 0;
    char first;

    if (!pass_separators(scanner, &indent, error))
        return false;
    first = *scanner->at;
    *token = (struct token){TOKEN_END, scanner->at, 1};
    if (scanner->at == scanner->end)
        return scanner->depth == 0 ||
               refuse(scanner, "the file ends too soon", error);
    if (scanner->depth == 0 && scanner->has_begun)
        return refuse(scanner, "there is more after the end", error);
    scanner->has_begun = true;
    if (first == '}' || first == ']') {
        token->kind = TOKEN_CLOSE;
        return take_closer(scanner, error);
    }
    scanner->has_key =
        !scanner->has_key && scanner->closers[scanner->depth] == '}';
    if (scanner->has_key && first != '"')
        return refuse(scanner, "a key is missing", error);
    if (first == '{' || first == '[') {
        token->kind = TOKEN_OPEN;
        return take_opener(scanner, indent, error);
    }
    token->kind = scanner->has_key ? TOKEN_KEY : TOKEN_VALUE;
    return (first == '"' ? take_string : take_word)(scanner, token, error);
}

/* The lines up to the closing brace must all be further in. */
void scanner_hurry(struct scanner *scanner)
{
    const char *line = scanner->at;

    while (scanner->indent > 0 &&
           (line = memchr(line, '\n', (size_t)(scanner->end - line)))) {
        size_t indent = strspn(++line, " \t");

        if (indent > scanner->indent || is_space(line[indent]))
            continue;
        if (indent == scanner->indent && line[indent] == '}')
            scanner->at = line + indent;
        break;
    }
    scanner->indent = 0;
}

void scanner_decode(const struct token *token, GString *text)
{
    json_t *string = NULL;

    g_string_truncate(text, 0);
    if (memchr(token->text, '\\', token->bytes) &&
        token->text[token->bytes] == '"')
        string = json_loadb(token->text - 1, token->bytes + 2, JSON_DECODE_ANY,
                            NULL);
    if (string)
        g_string_append(text, json_string_value(string));
    else
        g_string_append_len(text, token->text, (gssize)token->bytes);
    json_decref(string);
}
