/* A set of numbers below a limit, as a bit for each, that tells a member's rank: how many members
 * are smaller. For a dense set it does a hash table's job several times as fast. */
#ifndef TALUS_UTIL_NUMBER_SET_H
#define TALUS_UTIL_NUMBER_SET_H

#include "talus/base.h"

enum { TALUS_SET_WORD_BITS = 32 };

typedef struct talus_set_word {
    uint32_t bits;
    uint32_t rank; /* the members in the words before */
} talus_set_word;

/* All zeros is a set that has not been begun. Free `words` when done. */
typedef struct talus_number_set {
    talus_set_word *words;
    size_t word_count, capacity;
} talus_number_set;

/* Empties the set, for numbers below `limit`. */
bool talus_number_set_begin(talus_number_set *set, size_t limit, talus_error *error);

static inline void talus_number_set_add(const talus_number_set *set, uint32_t number)
{
    set->words[number / TALUS_SET_WORD_BITS].bits |= UINT32_C(1) << number % TALUS_SET_WORD_BITS;
}

/* Goes between the last addition and the first rank. Returns the number of members. */
size_t talus_number_set_count(const talus_number_set *set, talus_compute compute);

/* Writes the rank of each of some members. */
void talus_number_set_ranks(const talus_number_set *set, const uint32_t *numbers, size_t count,
                            uint32_t *ranks, talus_compute compute);

/* Writes the members in the words from `begin` up to `end`, each at its rank in `members`. Returns
 * the rank after the last. */
size_t talus_number_set_list(const talus_number_set *set, size_t begin, size_t end,
                             uint32_t *members);

#endif
