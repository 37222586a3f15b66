/* The AVX2 copies are for the instruction that counts bits, which comes with AVX2. */
#include "util/number_set.h"

#include "platform/simd.h"
#include "util/memory.h"

#include <string.h>

bool talus_number_set_begin(talus_number_set *set, size_t limit, talus_error *error)
{
    const size_t words = limit / TALUS_SET_WORD_BITS + 1;
    if (!talus_reserve(&set->words, &set->capacity, words, sizeof *set->words, error))
        return false;
    set->word_count = words;
    memset(set->words, 0, words * sizeof *set->words);
    return true;
}

static TALUS_INLINE size_t count_members(talus_number_set set)
{
    uint32_t rank = 0;
    for (size_t i = 0; i < set.word_count; i++) {
        set.words[i].rank = rank;
        rank += (uint32_t)__builtin_popcount(set.words[i].bits);
    }
    return rank;
}

static TALUS_AVX2 size_t count_members_avx2(talus_number_set set)
{
    return count_members(set);
}

size_t talus_number_set_count(const talus_number_set *set, talus_compute compute)
{
    return talus_use_avx2(compute) ? count_members_avx2(*set) : count_members(*set);
}

static TALUS_INLINE void find_ranks(const talus_set_word *restrict words,
                                    const uint32_t *restrict numbers, size_t count,
                                    uint32_t *restrict ranks)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const talus_set_word *const word = &words[numbers[i] / TALUS_SET_WORD_BITS];
        const uint32_t up_to_number = word->bits << ~numbers[i] % TALUS_SET_WORD_BITS;
        ranks[i] = word->rank + (uint32_t)__builtin_popcount(up_to_number) - 1;
    }
}

static TALUS_AVX2 void find_ranks_avx2(const talus_set_word *words, const uint32_t *numbers,
                                       size_t count, uint32_t *ranks)
{
    find_ranks(words, numbers, count, ranks);
}

void talus_number_set_ranks(const talus_number_set *set, const uint32_t *numbers, size_t count,
                            uint32_t *ranks, talus_compute compute)
{
    if (talus_use_avx2(compute))
        find_ranks_avx2(set->words, numbers, count, ranks);
    else
        find_ranks(set->words, numbers, count, ranks);
}

size_t talus_number_set_list(const talus_number_set *set, size_t begin, size_t end,
                             uint32_t *members)
{
    size_t rank = set->words[begin].rank;
    /* Two words at a time, as the end of each inner loop is mispredicted. */
    for (size_t i = begin; i < end; i += 2) {
        const uint64_t next = i + 1 < end ? set->words[i + 1].bits : 0;
        for (uint64_t bits = set->words[i].bits | next << TALUS_SET_WORD_BITS; bits;
             bits &= bits - 1)
            members[rank++] = (uint32_t)(i * TALUS_SET_WORD_BITS) + (uint32_t)__builtin_ctzll(bits);
    }
    return rank;
}
