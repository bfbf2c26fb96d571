/* Asks for memory that will soon be read. */
#ifndef TRACES_PREFETCH_H
#define TRACES_PREFETCH_H

/* GCC takes a function that only prefetches to have no effect, and drops the
 * calls to it. The empty instruction stops that. */
static inline void prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}

#endif
