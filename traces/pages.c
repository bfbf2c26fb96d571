#include "traces/pages.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

void pages_prepare(void *start, size_t bytes)
{
    char *page = (char *)start - (uintptr_t)start % (uintptr_t)getpagesize();

    for (size_t done = 0; done + PAGES_STEP_BYTES <= bytes;
         done += PAGES_STEP_BYTES)
        madvise(page + done, PAGES_STEP_BYTES, MADV_POPULATE_WRITE);
}

void pages_keep_freed(void)
{
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
}
