/* Looking over many boards at once, for sight.c and sieve.c. Bounds for a whole board settle nearly
 * all of its diamonds, so that few are left for the rule to look at one by one. */
#ifndef TALUS_GRAPHICS_ROAM_SURVEY_H
#define TALUS_GRAPHICS_ROAM_SURVEY_H

#include "graphics/roam/board.h"
#include "graphics/roam/prism.h"
#include "util/memory.h"

enum { TALUS_WORD = 32 }; /* lanes whose bits are gathered at once */

/* A table, as not every processor can shift each lane of a vector by its own count. */
static const uint32_t TALUS_BITS[TALUS_WORD] = {
    1U << 0,  1U << 1,  1U << 2,  1U << 3,  1U << 4,  1U << 5,  1U << 6,  1U << 7,
    1U << 8,  1U << 9,  1U << 10, 1U << 11, 1U << 12, 1U << 13, 1U << 14, 1U << 15,
    1U << 16, 1U << 17, 1U << 18, 1U << 19, 1U << 20, 1U << 21, 1U << 22, 1U << 23,
    1U << 24, 1U << 25, 1U << 26, 1U << 27, 1U << 28, 1U << 29, 1U << 30, 1U << 31};

/* Boards of one level of diamonds that share a shelf. */
typedef struct talus_stretch {
    int level;
    talus_shelf *shelf;
    talus_mask places;
    size_t end; /* the place in the tier after the last of them */
} talus_stretch;

/* From the `first` of a tier's boards to the end of its shelf, or of the tier. It starts to fetch
 * the next shelf. */
static inline talus_stretch talus_stretch_from(const talus_boards *boards, int level, size_t first)
{
    const talus_tier *const tier = &boards->tiers[level];
    const size_t shelf = first / TALUS_SHELF, shelf_end = (shelf + 1) * TALUS_SHELF;
    const size_t end = tier->count < shelf_end ? tier->count : shelf_end;
    for (size_t at = 0; end < tier->count && at < sizeof(talus_shelf); at += TALUS_CACHE_LINE)
        __builtin_prefetch((const char *)&tier->shelves[shelf + 1] + at);
    const talus_mask places = UINT64_MAX << first % TALUS_SHELF & UINT64_MAX >> (shelf_end - end);
    return (talus_stretch){level, &tier->shelves[shelf], places, end};
}

/* Each of `truths` is 0 or -1, as a comparison of vectors gives them. */
static TALUS_INLINE talus_mask talus_mask_of(const int32_t truths[TALUS_BOARD_LANES])
{
    uint32_t low = 0, high = 0;
    for (int i = 0; i < TALUS_WORD; i++) {
        low |= TALUS_BITS[i] & (uint32_t)truths[i];
        high |= TALUS_BITS[i] & (uint32_t)truths[TALUS_WORD + i];
    }
    return (talus_mask)high << TALUS_WORD | low;
}

static TALUS_INLINE void talus_lanes_foresee(const float values[TALUS_BOARD_LANES])
{
    for (size_t lane = 0; lane < TALUS_BOARD_LANES; lane += TALUS_CACHE_LINE / sizeof *values)
        __builtin_prefetch(values + lane);
}

/* What the boards of a level have in common, in cells. */
typedef struct talus_board_size {
    float spacing, to_middle; /* from a board's first lane to the next, and to the middle */
    float reach, shoulder;    /* of a diamond's prism */
} talus_board_size;

static TALUS_INLINE talus_board_size talus_board_size_of(const talus_boards *boards,
                                                         const talus_rule *rule, int level)
{
    const float spacing = (float)(1 << boards->tiers[level].shift);
    return (talus_board_size){spacing, spacing * (TALUS_BOARD_SIDE - 1) / 2, rule->reach[level],
                              rule->shoulder[level]};
}

/* From a board's first lane to another, eastwards and southwards. */
static TALUS_INLINE float talus_lane_east(talus_board_size size, int lane)
{
    return size.spacing * (float)(lane & (TALUS_BOARD_SIDE - 1));
}

static TALUS_INLINE float talus_lane_south(talus_board_size size, int lane)
{
    return size.spacing * (float)(lane >> TALUS_BOARD_BITS);
}

/* A box that holds the prisms of all a board's diamonds. */
static TALUS_INLINE talus_prism talus_board_box(const talus_rule *rule, talus_board_size size,
                                                const talus_shelf *shelf, int place)
{
    const float reach = size.to_middle + size.reach;
    return talus_prism_at(rule, shelf->x[place] + size.to_middle, shelf->y[place] + size.to_middle,
                          (talus_range){shelf->low[place], shelf->high[place]}, reach, reach);
}

#endif
