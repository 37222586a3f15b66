/* Boards: the storage of a lasting mesh. A board holds eight by eight diamonds of one level, with a
 * bit for each in a mask, as in a chess program. Boards exist only where the mesh reaches.
 *
 * The centres of an upright level make a square lattice. Those of an odd level make two, one with
 * hypotenuses along columns and one along rows, and a board holds one kind. Below the last level of
 * diamonds come the grid's cells, which are never split; a cell's "centre" is its first sample. */
#ifndef TALUS_GRAPHICS_ROAM_BOARD_H
#define TALUS_GRAPHICS_ROAM_BOARD_H

#include "graphics/roam/bintree.h"

enum { TALUS_BOARD_BITS = 3, TALUS_BOARD_SIDE = 8, TALUS_BOARD_LANES = 64, TALUS_SHELF = 64 };

#define TALUS_NO_SLOT UINT32_MAX

typedef uint64_t talus_mask;
typedef uint32_t talus_board_id;   /* 0 is none */
typedef uint32_t talus_diamond_id; /* board * 64 + lane */
typedef uint32_t talus_half_id;    /* diamond * 2 + side */

/* One cache line. */
typedef struct talus_board {
    talus_mask live, split, visible;
    talus_mask sides[2];   /* the parent on that side is split, so the mesh has that half */
    talus_point origin;    /* the centre of lane 0; the lanes go by rows */
    uint32_t first_sample; /* its number */
    uint32_t place;        /* in its tier; when free, the next free board */
    uint8_t level, lattice;
    uint8_t shift; /* from one lane to the next is 1 << shift cells */
    bool inland, is_free;
} talus_board;

/* The rest of a board. */
typedef struct talus_lanes {
    float errors[TALUS_BOARD_LANES], lows[TALUS_BOARD_LANES], highs[TALUS_BOARD_LANES];
    uint32_t slots[2 * TALUS_BOARD_LANES]; /* of each half in the list of drawn triangles */
} talus_lanes;

enum talus_seen { TALUS_SEEN_NOT, TALUS_SEEN_WHOLE, TALUS_SEEN_IN_PART };

/* Boards in outline, as many as a mask has bits. A board with nothing to do is not read at all. */
typedef struct talus_shelf {
    talus_board_id ids[TALUS_SHELF];
    float x[TALUS_SHELF], y[TALUS_SHELF], low[TALUS_SHELF], high[TALUS_SHELF];
    int32_t seen[TALUS_SHELF];
    /* No visible whole diamond has a larger error than the first, and no split one a smaller than
     * the second. The first is infinite after any change. */
    float whole_error[TALUS_SHELF], split_error[TALUS_SHELF];
} talus_shelf;

/* How a level's diamonds lie round a parent. Child k's half within it is on side k / 2. */
typedef struct talus_family {
    int32_t x[TALUS_RING], y[TALUS_RING]; /* from the parent's centre to the child's */
    talus_point corners[TALUS_RING][3];   /* from the child's centre to the corners of that half */
    talus_triangle steps[TALUS_RING];     /* the same, in sample numbers */
} talus_family;

/* The boards of one level. A new one goes last. */
typedef struct talus_tier {
    talus_shelf *shelves;
    size_t count, shelf_capacity;
    uint32_t first; /* of its entries in the directory */
    int columns, shift;
    talus_family family;
} talus_tier;

/* All zeros is a set that has not been opened. */
typedef struct talus_boards {
    const talus_bintree *tree;
    talus_board *all;
    talus_lanes *lanes;
    size_t count, capacity;
    talus_board_id first_free;
    talus_board_id *directory; /* an entry for each board that there could be */
    talus_tier tiers[TALUS_MAX_LEVELS + 1];
} talus_boards;

bool talus_boards_open(talus_boards *boards, const talus_bintree *tree, size_t room,
                       talus_error *error);
void talus_boards_release(talus_boards *boards);

/* Adds the board that holds a live diamond, with nothing split or visible. Pointers to boards do
 * not survive it. Returns 0 on failure. */
talus_board_id talus_boards_add(talus_boards *boards, int level, talus_point centre,
                                talus_error *error);

/* Nothing on it may be split or drawn. */
void talus_boards_remove(talus_boards *boards, talus_board_id id);

/* Takes every board's bounds from the bintree again. */
void talus_boards_reload(talus_boards *boards);

static inline talus_board_id talus_tier_board(const talus_tier *tier, size_t place)
{
    return tier->shelves[place / TALUS_SHELF].ids[place % TALUS_SHELF];
}

/* The diamonds that are drawn, on one side or both. */
static inline talus_mask talus_board_shown(const talus_board *board)
{
    return (board->sides[0] | board->sides[1]) & ~board->split & board->visible;
}

static inline talus_shelf *talus_shelf_of(const talus_boards *boards, const talus_board *board)
{
    return &boards->tiers[board->level].shelves[board->place / TALUS_SHELF];
}

/* To be called when a board's diamonds are split, merged, shown or hidden. */
static inline void talus_board_unsettle(const talus_boards *boards, const talus_board *board)
{
    talus_shelf_of(boards, board)->whole_error[board->place % TALUS_SHELF] = INFINITY;
}

/* 1 for the lattice whose hypotenuses lie along rows, and otherwise 0. */
static inline int talus_lattice_of(const talus_tier *tier, int level, talus_point centre)
{
    return level & ~(2 * centre.y >> tier->shift) & 1;
}

/* Where the directory lists the board that holds a live diamond. */
static inline uint32_t talus_boards_entry(const talus_boards *boards, int level, talus_point centre)
{
    const talus_tier *const tier = &boards->tiers[level];
    const int shift = tier->shift + TALUS_BOARD_BITS;
    const int square = (centre.y >> shift) * tier->columns + (centre.x >> shift);
    return tier->first + ((uint32_t)square << level % 2) +
           (uint32_t)talus_lattice_of(tier, level, centre);
}

/* `tier` is the child's. */
static inline talus_point talus_child_centre(const talus_tier *tier, talus_point parent, int k)
{
    return (talus_point){parent.x + tier->family.x[k], parent.y + tier->family.y[k]};
}

static inline uint32_t talus_lane_at(const talus_tier *tier, talus_point centre)
{
    return (uint32_t)(centre.y >> tier->shift) % TALUS_BOARD_SIDE * TALUS_BOARD_SIDE +
           (uint32_t)(centre.x >> tier->shift) % TALUS_BOARD_SIDE;
}

static inline talus_point talus_lane_centre(const talus_board *board, uint32_t lane)
{
    return (talus_point){board->origin.x + (int32_t)(lane % TALUS_BOARD_SIDE << board->shift),
                         board->origin.y + (int32_t)(lane / TALUS_BOARD_SIDE << board->shift)};
}

static inline talus_board *talus_board_of(const talus_boards *boards, talus_diamond_id id)
{
    return &boards->all[id / TALUS_BOARD_LANES];
}

static inline uint32_t talus_lane_of(talus_diamond_id id)
{
    return id % TALUS_BOARD_LANES;
}

static inline talus_mask talus_bit_of(talus_diamond_id id)
{
    return (talus_mask)1 << talus_lane_of(id);
}

static inline talus_point talus_centre_of(const talus_boards *boards, talus_diamond_id id)
{
    return talus_lane_centre(talus_board_of(boards, id), talus_lane_of(id));
}

/* Where a half is in the list of drawn triangles, or TALUS_NO_SLOT. */
static inline uint32_t *talus_slot_of(const talus_boards *boards, talus_half_id id)
{
    return &boards->lanes[id / 2 / TALUS_BOARD_LANES].slots[id % (2 * TALUS_BOARD_LANES)];
}

/* Takes the first lane out of a mask, which must not be empty. */
static inline uint32_t talus_take_lane(talus_mask *lanes)
{
    const uint32_t lane = (uint32_t)__builtin_ctzll(*lanes);
    *lanes &= *lanes - 1;
    return lane;
}

static inline talus_diamond_id talus_take_diamond(talus_board_id board, talus_mask *lanes)
{
    return board * TALUS_BOARD_LANES + talus_take_lane(lanes);
}

#endif
