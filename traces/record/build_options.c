/* Splits a build's options into the items of a bundle. */
#include "traces/record/capture.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_escaped_quote(const char *text)
{
    return text[0] == '\\' && text[1] == '"';
}

/* Ends the word with a NUL, and returns what follows. */
static char *cut_word(char *word)
{
    bool is_quoted = false;

    for (; *word && (is_quoted || !isspace((unsigned char)*word)); word++) {
        if (is_escaped_quote(word))
            word++;
        else
            is_quoted ^= *word == '"';
    }
    if (*word)
        *word++ = '\0';
    return word;
}

static void drop_quotes(char *word)
{
    char *kept = word;

    for (; *word; word++) {
        if (is_escaped_quote(word))
            *kept++ = *++word;
        else if (*word != '"')
            *kept++ = *word;
    }
    *kept = '\0';
}

static void add_folder(struct bytes *bundle, const char *folder)
{
    char current[PATH_MAX] = "", path[2 * PATH_MAX];

    if (*folder != '/' && !getcwd(current, sizeof current))
        return;
    snprintf(path, sizeof path, "%s%s%s", current, *current ? "/" : "", folder);
    bytes_add_item(bundle, BUNDLE_FOLDER, path);
}

void build_options_add(struct bytes *bundle, const char *options)
{
    char *copy = strdup(options ? options : ""), *rest = copy;
    bool is_folder = false;

    bundle->has_failed |= !copy;
    /* Drivers search the working directory first. */
    add_folder(bundle, ".");
    while (rest && *rest) {
        char *word = rest;

        rest = cut_word(word);
        if (!is_folder && strncmp(word, "-I", 2) == 0) {
            is_folder = true;
            word += 2;
        }
        if (!*word)
            continue;
        drop_quotes(word);
        if (is_folder)
            add_folder(bundle, word);
        else
            bytes_add_item(bundle, BUNDLE_OPTION, word);
        is_folder = false;
    }
    free(copy);
}
