/* The folders of a recording, apart from what the converter puts in them. */
#ifndef TRACES_RECORD_LAUNCHER_FOLDERS_H
#define TRACES_RECORD_LAUNCHER_FOLDERS_H

#include "traces/error.h"

/* With all that is in it. Links are not followed. */
void folders_remove(const char *folder);

/* Makes a private folder within `parent` for the inputs, and `parent` too if
 * need be. The caller frees the path, which is absolute. */
char *folders_new_draft(const char *parent, GError **error);
/* Gives the draft its final name, in place of an earlier recording's inputs. */
bool folders_publish(const char *draft, GError **error);

/* The user's private folder for the sources of binaries, or NULL if there can
 * be none. The caller frees the path. */
char *folders_open_cache(void);
void folders_trim_cache(const char *cache);

#endif
