/* Finds the headers of a source without a preprocessor. It follows every
 * #include, whatever the conditions around it, and saves every file that the
 * name could mean. The compiler chooses among them later. */
#include "traces/record/capture.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define BLANKS " \t"
#define MAX_EXPANSIONS 256

/* Each of these is a bundle. The texts of items tagged BUNDLE_FILE in `found`
 * are the paths to open, with any ".." still in them. */
struct search {
    const struct bytes *unit;
    struct bytes found, names, macros;
};

/* Takes out ".", ".." and doubled slashes. */
static void tidy(const char *path, char *tidied)
{
    size_t length = 0;

    while (*(path += strspn(path, "/"))) {
        size_t part = strcspn(path, "/");

        if (part == 2 && strncmp(path, "..", 2) == 0) {
            while (length > 0 && tidied[--length] != '/')
                continue;
        } else if (part != 1 || *path != '.') {
            tidied[length++] = '/';
            memcpy(tidied + length, path, part);
            length += part;
        }
        path += part;
    }
    tidied[length] = '\0';
}

static void try_file(struct search *search, const char *folder,
                     const char *name)
{
    char path[PATH_MAX], tidied[PATH_MAX];
    struct bytes text = {0};

    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= PATH_MAX)
        return;
    tidy(path, tidied);
    EACH_ITEM (known, &search->names)
        if (strcmp(known + 1, tidied) == 0)
            return;
    if (bytes_add_file(&text, path)) {
        bytes_add_item(&search->names, BUNDLE_FILE, tidied);
        bytes_add_item(&search->found, BUNDLE_FILE, path);
        bytes_add_item(&search->found, BUNDLE_TEXT, text.data);
    }
    free(text.data);
}

/* `beside` is the folder of the including file, or NULL. */
static void try_name(struct search *search, const char *name,
                     const char *beside)
{
    if (*name == '/') {
        try_file(search, "", name + 1);
        return;
    }
    if (beside)
        try_file(search, beside, name);
    EACH_ITEM (item, search->unit)
        if (*item == BUNDLE_FOLDER)
            try_file(search, item + 1, name);
}

static size_t identifier_length(const char *text)
{
    size_t length = 0;

    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

/* Tries `operand`. If macros compute it, adds each way of taking one step to
 * `left`: NAME(x) is taken to quote x, and a leading NAME is replaced. */
static void try_operand(struct search *search, const char *operand,
                        const char *beside, struct bytes *left)
{
    size_t length = identifier_length(operand);
    const char *inner = operand + length + strspn(operand + length, BLANKS);
    char text[PATH_MAX];

    if (*operand == '"' || *operand == '<') {
        snprintf(text, sizeof text, "%.*s", (int)strcspn(operand + 1, "\">"),
                 operand + 1);
        try_name(search, text, beside);
        return;
    }
    if (length && *inner == '(') {
        bytes_add_item(left, BUNDLE_TEXT,
                       inner + 1 + strspn(inner + 1, BLANKS));
        return;
    }
    snprintf(text, sizeof text, "%.*s", (int)strcspn(operand, ")" BLANKS),
             operand);
    try_name(search, text, beside);
    EACH_ITEM (macro, &search->macros) {
        const char *body;

        if (!length || identifier_length(macro + 1) != length ||
            strncmp(macro + 1, operand, length) != 0)
            continue;
        body = macro + 1 + length;
        snprintf(text, sizeof text, "%s%s", body + strspn(body, "=" BLANKS),
                 operand + length);
        bytes_add_item(left, BUNDLE_TEXT, text);
    }
}

static void follow(struct search *search, const char *operand,
                   const char *beside)
{
    struct bytes left = {0};
    char next[PATH_MAX];
    size_t at = 0;

    bytes_add_item(&left, BUNDLE_TEXT, operand);
    for (int i = 0; i < MAX_EXPANSIONS && at < left.count; i++) {
        snprintf(next, sizeof next, "%s", left.data + at + 1);
        at += strlen(left.data + at) + 1;
        try_operand(search, next, beside, &left);
    }
    free(left.data);
}

/* Copies the operand of the next such directive, and returns the text after
 * it; NULL if there is none. */
static const char *next_directive(const char *text, const char *word,
                                  char operand[PATH_MAX])
{
    while ((text = strchr(text, '#'))) {
        text += 1 + strspn(text + 1, BLANKS);
        if (strncmp(text, word, strlen(word)) == 0) {
            text += identifier_length(text);
            text += strspn(text, BLANKS);
            snprintf(operand, PATH_MAX, "%.*s", (int)strcspn(text, "\r\n"),
                     text);
            return text;
        }
    }
    return NULL;
}

static void scan(struct search *search, const char *text, const char *beside,
                 bool is_new)
{
    char operand[PATH_MAX];

    for (const char *rest = text;
         is_new && (rest = next_directive(rest, "define", operand));)
        bytes_add_item(&search->macros, BUNDLE_TEXT, operand);
    while ((text = next_directive(text, "include", operand)))
        follow(search, operand, beside);
}

/* Items from `new_from` on have not been scanned before. */
static void scan_bundle(struct search *search, const struct bytes *bundle,
                        size_t new_from)
{
    char beside[PATH_MAX];
    bool is_file = false;

    EACH_ITEM (item, bundle) {
        if (*item == BUNDLE_SOURCE || *item == BUNDLE_TEXT)
            scan(search, item + 1, is_file ? beside : NULL,
                 item >= bundle->data + new_from);
        is_file = *item == BUNDLE_FILE;
        if (is_file)
            snprintf(beside, sizeof beside, "%.*s",
                     (int)(strrchr(item, '/') - item - 1), item + 1);
    }
}

static void note_defined_options(struct search *search)
{
    bool follows_flag = false;

    EACH_ITEM (item, search->unit) {
        bool is_flag = *item == BUNDLE_OPTION && !strncmp(item + 1, "-D", 2);

        if (is_flag || follows_flag)
            bytes_add_item(&search->macros, BUNDLE_TEXT,
                           item + (is_flag ? 3 : 1));
        follows_flag = is_flag && !item[3];
    }
}

void includes_add(struct bytes *bundle)
{
    struct search search = {.unit = bundle};
    size_t scanned = 0;

    note_defined_options(&search);
    scan_bundle(&search, bundle, 0);
    /* A new header may define a macro that an earlier #include uses, so each
     * round looks at everything again. */
    while (search.found.count > scanned && !search.names.has_failed) {
        struct bytes known = {0};
        size_t new_from = scanned;

        scanned = search.found.count;
        bytes_add(&known, search.found.data, scanned);
        scan_bundle(&search, &known, new_from);
        scan_bundle(&search, bundle, bundle->count);
        search.found.has_failed |= known.has_failed;
        free(known.data);
    }
    bytes_add(bundle, search.found.data, search.found.count);
    bundle->has_failed |= search.found.has_failed;
    free(search.found.data);
    free(search.names.data);
    free(search.macros.data);
}
