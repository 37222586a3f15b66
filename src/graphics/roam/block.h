/* Blocks: the storage of a persistent mesh. doc/roam.md has a diagram.
 *
 * A block is 8 by 8 neighbouring diamonds of one level. A diamond's index in its block is
 * row * 8 + column, and its state is that bit of the block's masks, so one operation on a mask
 * handles 64 diamonds. A block is stored in three parts, each read less often than the one before:
 *
 *     talus_block_bounds   one box and two errors for the whole block, read in every update
 *     talus_block          the masks
 *     talus_block_data     each diamond's own bounds, and its triangles' slots in the draw list
 *
 * Invariant: between updates, a block exists if and only if one of its diamonds has a triangle in
 * the mesh or is split. A directory finds the block from a diamond's centre.
 *
 * The centres of an even level make a square lattice. Those of an odd level make two, one with
 * hypotenuses along columns and one along rows, and a block holds one kind. Below the finest
 * diamonds is one more level, the terrain's cells. They are never split, and a cell's "centre" is
 * its north-west sample. */
#ifndef TALUS_GRAPHICS_ROAM_BLOCK_H
#define TALUS_GRAPHICS_ROAM_BLOCK_H

#include "graphics/roam/directory.h"

/* A level's blocks are taken in groups, of as many as a mask has bits. */
enum { TALUS_GROUP_BLOCKS = 64 };

#define TALUS_NO_SLOT UINT32_MAX

typedef uint32_t talus_diamond_id; /* block * 64 + index */
typedef uint32_t talus_half_id;    /* one of its two triangles: diamond * 2 + half */

/* One cache line. */
typedef struct talus_block {
    talus_mask valid; /* see talus_diamond_is_valid */
    talus_mask split, visible;
    /* For each half: the parent that it lies in is split. That half is then a triangle of the mesh,
     * unless the diamond is split itself. */
    talus_mask parent_split[2];
    talus_point origin;    /* the centre of diamond 0 */
    uint32_t first_sample; /* the origin's sample number */
    uint32_t position;     /* among its level's blocks; when free, the next free block */
    uint8_t level;
    uint8_t lattice; /* see talus_lattice_of */
    uint8_t shift;   /* neighbouring diamonds are 1 << shift cells apart */
    bool interior;   /* none of its triangles needs clamping */
    bool is_free;
    uint8_t drawn_count; /* for a draw list that only counts */
} talus_block;

typedef struct talus_block_data {
    float errors[TALUS_BLOCK_DIAMONDS], lows[TALUS_BLOCK_DIAMONDS], highs[TALUS_BLOCK_DIAMONDS];
    uint32_t slots[2 * TALUS_BLOCK_DIAMONDS]; /* of each half in the draw list */
} talus_block_data;

enum talus_in_frustum { TALUS_OUTSIDE_FRUSTUM, TALUS_INSIDE_FRUSTUM, TALUS_ACROSS_FRUSTUM };

/* The bounds of a group of blocks, as a structure of arrays for SIMD. See bounds_test.h. */
typedef struct talus_block_bounds {
    talus_block_id ids[TALUS_GROUP_BLOCKS];
    float x[TALUS_GROUP_BLOCKS], y[TALUS_GROUP_BLOCKS];      /* the origin */
    float low[TALUS_GROUP_BLOCKS], high[TALUS_GROUP_BLOCKS]; /* of all its heights */
    int32_t in_frustum[TALUS_GROUP_BLOCKS]; /* a talus_in_frustum, as of the last update */
    /* The largest error of its visible leaves, and the smallest of its split diamonds. When the
     * block changes, an infinite max_leaf_error marks both as stale, until the error filter finds
     * nothing to do here and measures them again. */
    float max_leaf_error[TALUS_GROUP_BLOCKS], min_split_error[TALUS_GROUP_BLOCKS];
} talus_block_bounds;

/* Where a level's diamonds lie round their parent. Half k / 2 of child k is inside the parent. */
typedef struct talus_child_geometry {
    int32_t x[TALUS_CHILDREN], y[TALUS_CHILDREN]; /* from the parent's centre to the child's */
    talus_point corners[TALUS_CHILDREN][3]; /* from the child's centre to that half's corners */
    talus_triangle steps[TALUS_CHILDREN];   /* the same, in sample numbers */
} talus_child_geometry;

/* The blocks of one level, at positions 0 to count - 1. A new one goes last. */
typedef struct talus_block_level {
    talus_block_bounds *groups;
    size_t count, group_capacity;
    int shift; /* as in talus_block */
    talus_child_geometry children;
} talus_block_level;

/* All zeros is a set that has not been opened. */
typedef struct talus_blocks {
    const talus_bintree *tree;
    talus_block *all;       /* by id */
    talus_block_data *data; /* likewise */
    size_t count, capacity;
    talus_block_id first_free;
    talus_directory directory;
    uint64_t page_revision; /* see talus_pages_next_change */
    talus_block_level levels[TALUS_MAX_LEVELS + 1];
} talus_blocks;

/* Starts with no blocks, and memory for `capacity`. */
bool talus_blocks_open(talus_blocks *blocks, const talus_bintree *tree, size_t capacity,
                       talus_error *error);
void talus_blocks_release(talus_blocks *blocks);

/* Adds the block that holds a valid diamond, with nothing split or visible. Pointers to blocks do
 * not survive it. Returns 0 on failure. */
talus_block_id talus_blocks_add(talus_blocks *blocks, int level, talus_point centre,
                                talus_error *error);

/* Nothing in it may be split or drawn. */
void talus_blocks_remove(talus_blocks *blocks, talus_block_id id);

/* Copies every block's bounds from the bintree again, after an edit. */
void talus_blocks_reload(talus_blocks *blocks);

/* Does so for the blocks whose pages have come or gone. */
void talus_blocks_follow_pages(talus_blocks *blocks);

static inline talus_block_id talus_level_block(const talus_block_level *on_level, size_t position)
{
    return on_level->groups[position / TALUS_GROUP_BLOCKS].ids[position % TALUS_GROUP_BLOCKS];
}

/* The visible leaves that have one or both halves in the mesh. */
static inline talus_mask talus_block_drawn(const talus_block *block)
{
    return (block->parent_split[0] | block->parent_split[1]) & ~block->split & block->visible;
}

static inline talus_block_bounds *talus_group_of(const talus_blocks *blocks,
                                                 const talus_block *block)
{
    return &blocks->levels[block->level].groups[block->position / TALUS_GROUP_BLOCKS];
}

/* To be called when a block's `split` or `visible` changes, so that the error filter's next bounds
 * test does not skip it. */
static inline void talus_block_mark_changed(const talus_blocks *blocks, const talus_block *block)
{
    talus_group_of(blocks, block)->max_leaf_error[block->position % TALUS_GROUP_BLOCKS] = INFINITY;
}

/* The centre of child k. `on_level` is the child's level. */
static inline talus_point talus_child_centre(const talus_block_level *on_level, talus_point parent,
                                             int k)
{
    return (talus_point){parent.x + on_level->children.x[k], parent.y + on_level->children.y[k]};
}

static inline talus_point talus_block_centre(const talus_block *block, uint32_t index)
{
    return (talus_point){block->origin.x + (int32_t)(index % TALUS_BLOCK_SIDE << block->shift),
                         block->origin.y + (int32_t)(index / TALUS_BLOCK_SIDE << block->shift)};
}

static inline talus_block *talus_block_of(const talus_blocks *blocks, talus_diamond_id id)
{
    return &blocks->all[id / TALUS_BLOCK_DIAMONDS];
}

static inline uint32_t talus_index_of(talus_diamond_id id)
{
    return id % TALUS_BLOCK_DIAMONDS;
}

static inline talus_mask talus_bit_of(talus_diamond_id id)
{
    return (talus_mask)1 << talus_index_of(id);
}

static inline talus_point talus_centre_of(const talus_blocks *blocks, talus_diamond_id id)
{
    return talus_block_centre(talus_block_of(blocks, id), talus_index_of(id));
}

/* A half's slot in the draw list, or TALUS_NO_SLOT. */
static inline uint32_t *talus_slot_of(const talus_blocks *blocks, talus_half_id id)
{
    return &blocks->data[id / 2 / TALUS_BLOCK_DIAMONDS].slots[id % (2 * TALUS_BLOCK_DIAMONDS)];
}

/* Clears the lowest set bit of a mask, which must not be empty, and returns its index. */
static inline uint32_t talus_take_bit(talus_mask *mask)
{
    const uint32_t index = (uint32_t)__builtin_ctzll(*mask);
    *mask &= *mask - 1;
    return index;
}

static inline talus_diamond_id talus_take_diamond(talus_block_id block, talus_mask *mask)
{
    return block * TALUS_BLOCK_DIAMONDS + talus_take_bit(mask);
}

#endif
