/* Hashing for small tables that remember recent answers. */
#ifndef TRACES_HASH_H
#define TRACES_HASH_H

#include <stdint.h>

/* A step of Fibonacci hashing, whose top bits are the good ones. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    return (hash + value) * UINT64_C(0x9e3779b97f4a7c15);
}

#endif
