/* What the two bounds tests share. A bounds test looks only at talus_block_bounds, for a group of
 * blocks in one vectorised loop, and picks out the blocks in which something may have changed. The
 * other blocks are not read at all. frustum_cull.c has one for visibility, and error_filter.c one
 * for splits and merges.
 *
 * Invariant: they are conservative. They allow for rounding, and so never skip a block in
 * which the split criterion, applied to each diamond, would change anything. */
#ifndef TALUS_GRAPHICS_ROAM_BOUNDS_TEST_H
#define TALUS_GRAPHICS_ROAM_BOUNDS_TEST_H

#include "graphics/roam/block.h"
#include "graphics/roam/bounding_volume.h"
#include "util/memory.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

/* Masks are put together in two halves, as the SIMD lanes have 32 bits. */
enum { TALUS_WORD_BITS = 32 };

/* 1 << i as a table, as not every processor can shift each SIMD lane by its own count. */
static const uint32_t TALUS_BITS[TALUS_WORD_BITS] = {
    1U << 0,  1U << 1,  1U << 2,  1U << 3,  1U << 4,  1U << 5,  1U << 6,  1U << 7,
    1U << 8,  1U << 9,  1U << 10, 1U << 11, 1U << 12, 1U << 13, 1U << 14, 1U << 15,
    1U << 16, 1U << 17, 1U << 18, 1U << 19, 1U << 20, 1U << 21, 1U << 22, 1U << 23,
    1U << 24, 1U << 25, 1U << 26, 1U << 27, 1U << 28, 1U << 29, 1U << 30, 1U << 31};

/* Consecutive blocks of one level, all in the same group. */
typedef struct talus_block_range {
    int level;
    talus_block_bounds *group;
    talus_mask members; /* which of the group's blocks */
    size_t end;         /* the position on the level after the last of them */
} talus_block_range;

/* From position `first` to the end of its group, or of the level. It prefetches the next group. */
static inline talus_block_range talus_block_range_from(const talus_blocks *blocks, int level,
                                                       size_t first)
{
    const talus_block_level *const on_level = &blocks->levels[level];
    const size_t group = first / TALUS_GROUP_BLOCKS, group_end = (group + 1) * TALUS_GROUP_BLOCKS;
    const size_t end = on_level->count < group_end ? on_level->count : group_end;
    for (size_t at = 0; end < on_level->count && at < sizeof(talus_block_bounds);
         at += TALUS_CACHE_LINE)
        __builtin_prefetch((const char *)&on_level->groups[group + 1] + at);
    const talus_mask members =
        UINT64_MAX << first % TALUS_GROUP_BLOCKS & UINT64_MAX >> (group_end - end);
    return (talus_block_range){level, &on_level->groups[group], members, end};
}

/* Bit i is set if truths[i] is. Each is 0 or -1, as a SIMD comparison gives them. */
static TALUS_INLINE talus_mask talus_mask_of(const int32_t truths[2 * TALUS_WORD_BITS])
{
#ifdef __wasm_simd128__
    talus_mask mask = 0;
    for (int i = 0; i < 2 * TALUS_WORD_BITS; i += 16) {
        const int32_t *const at = truths + i;
        const v128_t bytes = wasm_i8x16_narrow_i16x8(
            wasm_i16x8_narrow_i32x4(wasm_v128_load(at), wasm_v128_load(at + 4)),
            wasm_i16x8_narrow_i32x4(wasm_v128_load(at + 8), wasm_v128_load(at + 12)));
        mask |= (talus_mask)wasm_i8x16_bitmask(bytes) << i;
    }
    return mask;
#else
    uint32_t low = 0, high = 0;
    for (int i = 0; i < TALUS_WORD_BITS; i++) {
        low |= TALUS_BITS[i] & (uint32_t)truths[i];
        high |= TALUS_BITS[i] & (uint32_t)truths[TALUS_WORD_BITS + i];
    }
    return (talus_mask)high << TALUS_WORD_BITS | low;
#endif
}

static TALUS_INLINE void talus_prefetch_floats(const float values[TALUS_BLOCK_DIAMONDS])
{
    for (size_t i = 0; i < TALUS_BLOCK_DIAMONDS; i += TALUS_CACHE_LINE / sizeof *values)
        __builtin_prefetch(values + i);
}

/* What the blocks of a level have in common, in cells. */
typedef struct talus_block_size {
    float spacing;               /* between neighbouring diamonds */
    float to_middle;             /* from a block's origin to its middle, along either axis */
    float half_width, half_side; /* of a diamond's bounding volume */
} talus_block_size;

static TALUS_INLINE talus_block_size talus_block_size_of(const talus_blocks *blocks,
                                                         const talus_split_criterion *criterion,
                                                         int level)
{
    const float spacing = (float)(1 << blocks->levels[level].shift);
    return (talus_block_size){spacing, spacing * (TALUS_BLOCK_SIDE - 1) / 2,
                              criterion->half_width[level], criterion->half_side[level]};
}

/* From a block's origin to the centre of one of its diamonds. */
static TALUS_INLINE float talus_cells_east(talus_block_size size, int index)
{
    return size.spacing * (float)(index & (TALUS_BLOCK_SIDE - 1));
}

static TALUS_INLINE float talus_cells_south(talus_block_size size, int index)
{
    return size.spacing * (float)(index >> TALUS_BLOCK_BITS);
}

/* A box that contains the bounding volumes of all the diamonds of a group's block. */
static TALUS_INLINE talus_volume talus_block_box(const talus_split_criterion *criterion,
                                                 talus_block_size size,
                                                 const talus_block_bounds *group, int member)
{
    const float half_width = size.to_middle + size.half_width;
    return talus_volume_at(
        criterion, group->x[member] + size.to_middle, group->y[member] + size.to_middle,
        (talus_range){group->low[member], group->high[member]}, half_width, half_width);
}

#endif
