/* A quick hash that tells changed or damaged bytes. The index of a paged terrain stores its
 * results, so it is part of that format. */
#ifndef TALUS_UTIL_HASH_H
#define TALUS_UTIL_HASH_H

#include <stdint.h>
#include <string.h>

/* One to one in each argument, so a change to a single word always shows. */
static inline uint64_t talus_hash_word(uint64_t hash, uint64_t word)
{
    const uint64_t product = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return product ^ product >> 32;
}

/* Four chains take the words in turn, so that their multiplications overlap. */
static inline uint64_t talus_hash(uint64_t hash, const void *bytes, size_t size)
{
    uint64_t chains[4] = {0, 1, 2, 3}, loaded[4];
    const uint8_t *at = bytes;
    for (size_t left = size; left >= sizeof loaded; left -= sizeof loaded, at += sizeof loaded) {
        memcpy(loaded, at, sizeof loaded);
        for (int k = 0; k < 4; k++)
            chains[k] = talus_hash_word(chains[k], loaded[k]);
    }
    memset(loaded, 0, sizeof loaded);
    memcpy(loaded, at, size % sizeof loaded);
    for (int k = 0; k < 4; k++)
        hash = talus_hash_word(hash, talus_hash_word(chains[k], loaded[k]));
    return talus_hash_word(hash, size);
}

static inline uint64_t talus_hash_text(uint64_t hash, const char *text)
{
    return text ? talus_hash(hash, text, strlen(text)) : hash;
}

#endif
