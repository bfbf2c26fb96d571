/* Writes JSON as it comes. An export runs to gigabytes, and a general writer
 * spends half of that time on looking for escapes in our own words.
 *
 * A key must need no escapes. It is NULL outside an object. */
#ifndef ANALYSIS_EXPORT_STREAM_H
#define ANALYSIS_EXPORT_STREAM_H

#include "traces/draft.h"

#include <stdint.h>

struct stream *stream_new(struct draft *draft);
/* Writes what is left, too. */
void stream_free(struct stream *stream);

/* `bracket` is that of an object or an array. */
void stream_open(struct stream *stream, const char *key, char bracket);
void stream_close(struct stream *stream, char bracket);

/* These two leave out a NULL. The first is for what needs no escapes. */
void stream_word(struct stream *stream, const char *key, const char *word);
void stream_text(struct stream *stream, const char *key, const char *text);

/* In thousandths if `decimals` is 3. */
void stream_fixed(struct stream *stream, const char *key, int64_t number,
                  int decimals);

#endif
