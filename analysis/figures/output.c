#include "analysis/figures/output.h"

#include "traces/draft.h"

bool output_write(const char *path, const char *bytes, size_t length,
                  GError **error)
{
    g_auto(Draft) draft = {0};

    if (!draft_open(&draft, path, error))
        return false;
    gzfwrite(bytes, 1, length, draft.file);
    return draft_commit(&draft, error);
}
