#include "traces/profile/unused.h"

#include <stdbool.h>
#include <string.h>

/* The start of a kernel, at that of a line. Brackets nest in attributes. */
#define HEAD                                                                   \
    "^[ \\t]*(?:__)?kernel(?:\\s+(?:void|__attribute__\\s*"                    \
    "(\\((?:[^()]++|(?1))*+\\))))+\\s+(?<name>\\w+)\\s*\\("

static GHashTable *new_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static GHashTable *find_repeated_words(const char *text)
{
    g_autoptr(GHashTable) seen = new_set();
    GHashTable *repeated = new_set();

    while (*text) {
        size_t length = 0;

        while (g_ascii_isalnum(text[length]) || text[length] == '_')
            length++;
        if (length > 0 && !g_hash_table_add(seen, g_strndup(text, length)))
            g_hash_table_add(repeated, g_strndup(text, length));
        text += MAX(length, 1);
    }
    return repeated;
}

char *unused_mark(const char *source, const char *const *launched)
{
    g_autoptr(GRegex) head =
        g_regex_new(HEAD, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) names = new_set();
    g_autoptr(GHashTable) repeated = find_repeated_words(source);
    g_autoptr(GString) marked = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int copied = 0, start;

    for (g_regex_match(head, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        char *name = g_match_info_fetch_named(match, "name");

        /* A name that appears again may be called, or be a macro. */
        if (!g_strv_contains(launched, name) &&
            !g_hash_table_contains(repeated, name)) {
            g_match_info_fetch_pos(match, 0, &start, NULL);
            g_string_append_len(marked, source + copied, start - copied);
            /* Some programs define "inline" as "static". */
            g_string_append(marked, "__inline__ ");
            copied = start;
        }
        g_hash_table_add(names, name);
    }
    /* One that was not found may be any of them, named by a header's macro. */
    for (const char *const *name = launched; *name; name++)
        if (!g_hash_table_contains(names, *name))
            return NULL;
    return marked->len ? g_strconcat(marked->str, source + copied, NULL) : NULL;
}
