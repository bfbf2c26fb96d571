/* Splits a stream of JSON into tokens, as Kineto really writes it.
 *
 * A JSON library would refuse many profiles. Kineto has written N/A as a number
 * and control characters in strings (see _preprocess_file of its TensorBoard
 * plugin), and until its commit eba157ad it left the quotes in names bare. */
#ifndef TRACES_IMPORT_SCANNER_H
#define TRACES_IMPORT_SCANNER_H

#include "traces/error.h"

#include <stdint.h>

enum token_kind {
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_KEY,
    TOKEN_VALUE,
    TOKEN_END
};

/* The text lasts until the next call. A string's has its escapes, but not its
 * quotes. */
struct token {
    enum token_kind kind;
    const char *text;
    size_t bytes;
};

/* The file may be gzipped. It borrows `path`. */
struct scanner *scanner_open(const char *path, GError **error);
void scanner_free(struct scanner *scanner);
typedef struct scanner Scanner;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scanner, scanner_free)

/* Fails unless brackets match and each value of an object has a key. */
bool scanner_next(struct scanner *scanner, struct token *token, GError **error);

/* Goes to the end of the object that was opened last, unread, if its
 * indentation shows where that is. */
void scanner_hurry(struct scanner *scanner);

int64_t scanner_offset_bytes(const struct scanner *scanner);

/* Puts what a string stands for in `text`. */
void scanner_decode(const struct token *token, GString *text);

#endif
