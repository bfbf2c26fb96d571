/* A quick hash that gives the same value on every machine. It needs only libc,
 * so the recorder uses it too. */
#ifndef TRACES_INPUTS_HASH_H
#define TRACES_INPUTS_HASH_H

#include <stdint.h>
#include <string.h>

/* The constants are those of SplitMix64. */
static inline uint64_t inputs_hash_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) + UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    hash = (hash ^ hash >> 27) * UINT64_C(0x94d049bb133111eb);
    return hash ^ hash >> 31;
}

static inline uint64_t inputs_hash(uint64_t hash, const void *data,
                                   size_t bytes)
{
    hash = inputs_hash_word(inputs_hash_word(0, hash), bytes);
    for (size_t at = 0; at < bytes; at += sizeof(uint64_t)) {
        uint64_t word = 0;

        memcpy(&word, (const char *)data + at,
               bytes - at < sizeof word ? bytes - at : sizeof word);
        hash = inputs_hash_word(hash, word);
    }
    return hash;
}

#endif
