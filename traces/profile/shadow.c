#include "traces/profile/shadow.h"

#include <stdlib.h>
#include <sys/mman.h>

/* A huge page, where pages have 4 KiB. */
#define BLOCK_BYTES (2 << 20)

struct shadow shadow_new(uint64_t buffer_bytes)
{
    return (struct shadow){
        g_new0(struct shadow_page **,
               buffer_bytes / WORK_PAGE_BYTES / SHADOW_TABLE_PAGES + 1)};
}

void *shadow_pool_take(struct shadow_pool *pool, size_t bytes)
{
    if (pool->left_bytes < bytes) {
        pool->next = aligned_alloc(BLOCK_BYTES, BLOCK_BYTES);
        if (!pool->next)
            g_error("out of memory");
        madvise(pool->next, BLOCK_BYTES, MADV_HUGEPAGE);
        pool->blocks = g_slist_prepend(pool->blocks, pool->next);
        pool->left_bytes = BLOCK_BYTES;
    }
    pool->left_bytes -= bytes;
    pool->next += bytes;
    return memset(pool->next - bytes, 0, bytes);
}

void shadow_pool_clear(struct shadow_pool *pool)
{
    g_slist_free_full(pool->blocks, free);
}
